// SPDX-License-Identifier: GPL-2.0
/* Made-up HiSilicon PMUs and their root ports. */
#include "hisi.h"

#include <errno.h>
#include <linux/kernel.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fixture.h"
#include "util/pcie-iostat/source/pmu.h"

static struct {
	int first_id, last_id;
} ranges[8];

static void put_number(const char *dir, const char *file, int number)
{
	char text[16];

	scnprintf(text, sizeof(text), "%#04x", number);
	fake_sysfs__put(dir, file, text);
}

static void describe_self(const char *dir, int first_id, int last_id)
{
	char file[32];

	fake_sysfs__put(dir, "events/dma_read_bytes", "event=1");
	fake_sysfs__put(dir, "events/dma_write_bytes", "event=2");
	fake_sysfs__put(dir, "events/mmio_read_bytes", "event=3");
	fake_sysfs__put(dir, "events/mmio_write_bytes", "event=4");
	for (int id = first_id; id <= last_id; id += 8) {
		scnprintf(file, sizeof(file), "ports/0000:%02x:%02x.0", id >> 8, id >> 3 & 31);
		put_number(dir, file, 1 << (id - first_id) / 4);
	}
}

void fake_hisi__add_pmu(enum hisi_form form, int core, int first_id, int last_id)
{
	char dir[64];

	ranges[core].first_id = first_id;
	ranges[core].last_id = last_id;

	scnprintf(dir, sizeof(dir), PMUS "/hisi_pcie0_core%d", core);
	fake_sysfs__put(dir, "format/port", "config2:0-15");
	fake_sysfs__put(dir, "format/bdf", "config2:16-31");
	fake_sysfs__put(dir, "events/rx_mwr_latency", "config=0x10");
	fake_sysfs__put(dir, "events/rx_mwr_cnt", "config=0x10010");
	fake_sysfs__put(dir, "events/unpaired_latency", "config=0x11");
	put_number(dir, "bus", first_id >> 8);
	if (form != HISI_6_1)
		fake_sysfs__put(dir, "format/len_mode", "config1:10-11");
	if (form >= HISI_6_12) {
		put_number(dir, "bdf_min", first_id);
		put_number(dir, "bdf_max", last_id);
	}
	if (form == HISI_SELF_DESCRIBED)
		describe_self(dir, first_id, last_id);
}

/* With a device below it, on the bus that is one above the port's device number. */
void fake_hisi__add_port(int domain, int id)
{
	char port[64], dev[128];

	scnprintf(port, sizeof(port), "devices/pci%04x:%02x/%04x:%02x:%02x.0", domain, id >> 8,
		  domain, id >> 8, id >> 3 & 31);
	scnprintf(dev, sizeof(dev), "%s/%04x:%02x:00.0", port, domain,
		  (id >> 8) + 1 + (id >> 3 & 31));
	fake_sysfs__add_function(port, BRIDGE);
	fake_sysfs__add_function(dev, ENDPOINT);
	fake_sysfs__put(port, "current_link_speed", "Unknown");
	fake_sysfs__put(dev, "current_link_speed", "Unknown");
}

/* What the older forms make of a root port as requester. They do not check 0. */
int fake_hisi__probe(struct pcie_pmu *pmu, const char *terms)
{
	const char *filter = strstr(terms, "bdf=");
	int core = pmu->name[strlen(pmu->name) - 1] - '0';
	int id = filter ? strtol(filter + strlen("bdf="), NULL, 0) : 0;

	return !id || (id >= ranges[core].first_id && id <= ranges[core].last_id) ? 0 : -EINVAL;
}
