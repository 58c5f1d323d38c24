// SPDX-License-Identifier: GPL-2.0
/* Which functions get a row, and which of a PMU's events count for them. */
#include <errno.h>
#include <linux/kernel.h>

#include "debug.h"
#include "fixture.h"
#include "hisi.h"
#include "scan.h"
#include "suite.h"
#include "util/pcie-iostat/source/plan.h"

#define BUS	"devices/pci0000:00/"
#define SWITCH	BUS "0000:00:04.0/0000:05:00.0"
#define TO_HOST	(BIT(PCIE_INBOUND_WRITE) | BIT(PCIE_PAYLOAD(PCIE_TO_HOST)))

static const struct plan_case {
	const char *targets;
	unsigned long measures;
	/* Each row's address and events. A brace starts each group. */
	const char *expected;
	int err;
} cases[] = {
	/* A PMU that describes itself: a lone device, a device of several, and a switch. */
	{ "03:00.0,00:02.0", PCIE_PAYLOADS, .expected =
	  "0000:00:02.0{dma_read_bytes,port=0x10 dma_write_bytes,port=0x10 mmio_read_bytes,port=0x10 mmio_write_bytes,port=0x10"
	},
	{ "07:00.0", PCIE_PAYLOADS,
	  .expected = "0000:07:00.0{dma_read_bytes,bdf=0x700 dma_write_bytes,bdf=0x700" },
	{ "06:00.0", TO_HOST, .expected = "0000:07:00.0{dma_write_bytes,bdf=0x700" },
	{ "05:00.0", TO_HOST, .expected = "0000:00:04.0{dma_write_bytes,port=0x100" },
	{ "00:04.0", PCIE_LATENCIES,
	  .expected = "0000:00:04.0{rx_mwr_latency,port=0x100 rx_mwr_cnt,port=0x100" },
	{ "07:00.0", PCIE_LATENCIES, .expected = "0000:07:00.0" },
	/* A conventional PCI device, an empty port, and a port with no PMU. */
	{ "08:01.0", PCIE_PAYLOADS, .expected = "0000:08:01.0" },
	{ "00:06.0", PCIE_PAYLOADS, .expected = "0000:00:06.0" },
	{ "00:1c.0", PCIE_PAYLOADS, .err = -ENXIO },

	/* The three forms of the older HiSilicon driver. */
	{ "a0:02.0", PCIE_PAYLOADS, .expected =
	  "0000:a0:02.0{event=0x1005,port=0x10 event=0x104,port=0x10 event=0x2004,port=0x10 event=0x105,port=0x10 event=0x11005,port=0x10"
	},
	{ "b0:02.0", PCIE_INBOUND, .expected =
	  "0000:b0:02.0{event=0x1005,len_mode=1,port=0x10 event=0x104,len_mode=1,port=0x10 event=0x11005,len_mode=1,port=0x10"
	},
	{ "c0:02.0", PCIE_LATENCIES, .expected =
	  "0000:c0:02.0{rx_mwr_latency,port=0x10 rx_mwr_cnt,port=0x10 event=0x11005,len_mode=1,port=0x10"
	},
	/* A port whose bit is not known is counted by its device. */
	{ "d0:02.0", PCIE_PAYLOADS, .expected =
	  "0000:d3:00.0{event=0x1005,bdf=0xd300 event=0x104,bdf=0xd300 event=0x11005,bdf=0xd300" },

	/* DesignWare has no filter and no flows, and its directions take turns. */
	{ "34:00.1", PCIE_PAYLOADS,
	  .expected = "0000:30:03.0 (whole port){eventid=0x21,type=0{eventid=0x20,type=0" },
	{ "30:03.0", TO_HOST, .expected = "0000:30:03.0{eventid=0x21,type=0" },
	{ "30:03.0", PCIE_INBOUND, .err = -EOPNOTSUPP },
	{ "30:03.0", PCIE_LATENCIES, .err = -EOPNOTSUPP },
};

static void add_all_kinds(void)
{
	fake_hisi__add_pmu(HISI_SELF_DESCRIBED, 4, 0, 0x38);
	fake_hisi__add_port(0, 0x10);
	fake_hisi__add_port(0, 0xe0);
	fake_sysfs__add_function(BUS "0000:00:06.0", BRIDGE);
	fake_sysfs__put(BUS "0000:00:06.0", "current_link_speed", "Unknown");

	fake_hisi__add_port(0, 0x20);
	fake_sysfs__put(SWITCH, "class", BRIDGE);
	fake_sysfs__add_function(SWITCH "/0000:06:00.0", BRIDGE);
	fake_sysfs__add_function(SWITCH "/0000:06:00.0/0000:07:00.0", ENDPOINT);
	fake_sysfs__put(SWITCH "/0000:06:00.0/0000:07:00.0", "current_link_speed", "Unknown");
	fake_sysfs__add_function(SWITCH "/0000:06:01.0", BRIDGE);
	fake_sysfs__add_function(SWITCH "/0000:06:01.0/0000:08:01.0", ENDPOINT);

	for (enum hisi_form form = HISI_6_1; form <= HISI_6_12; form++) {
		int first_id = 0xa000 + 0x1000 * form;

		fake_hisi__add_pmu(form, form, first_id, first_id + 0x38);
		fake_hisi__add_port(0, first_id);
		fake_hisi__add_port(0, first_id + 0x10);
	}
	fake_hisi__add_pmu(HISI_6_1, 3, 0xd008, 0xd038);
	fake_hisi__add_port(0, 0xd010);

	fake_hisi__add_port(0, 0x3018);
	fake_sysfs__add_function("devices/pci0000:30/0000:30:03.0/0000:34:00.1", ENDPOINT);
	fake_sysfs__put(PMUS "/dwc_rootport_3018", "format/eventid", "config:0-15");
	fake_sysfs__put(PMUS "/dwc_rootport_3018", "format/type", "config:16-19");
}

static bool plans_as_expected(const struct plan_case *plan_case)
{
	struct pcie_monitor monitor;
	const struct pcie_row *row;
	char text[512] = "";
	int len = 0, err;

	err = fake_monitor__scan(&monitor, plan_case->targets, plan_case->measures,
				 fake_hisi__probe);
	pcie_monitor__for_each_row(&monitor, row) {
		len += scnprintf(text + len, sizeof(text) - len, "%s%s", row->name,
				 row->is_whole_port ? " (whole port)" : "");
		for (int i = 0; row->plan && i < row->plan->nr_events; i++)
			len += scnprintf(text + len, sizeof(text) - len, "%s%s",
					 row->plan->events[i].starts_group ? "{" : " ",
					 row->plan->events[i].terms);
	}
	fake_monitor__exit(&monitor);
	return same_text(plan_case->targets, text, plan_case->expected ?: "") &&
	       err == plan_case->err;
}

static int check_plans(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		TEST_ASSERT_VAL(cases[i].targets, plans_as_expected(&cases[i]));
	return TEST_OK;
}

int test__pcie_iostat_plans(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return fake_sysfs__run(add_all_kinds, check_plans);
}
