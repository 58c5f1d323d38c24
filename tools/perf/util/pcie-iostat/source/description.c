// SPDX-License-Identifier: GPL-2.0
/* Finds the description of a PMU. Only the files in vendor/ name a vendor. */
#include "description.h"

#include <errno.h>
#include <stdlib.h>

#include "../base/refusal.h"
#include "../base/sysfs.h"
#include "../machine/machine.h"
#include "claims.h"
#include "pmu.h"
#include "util/string2.h"

static LIST_HEAD(families);

void pcie_pmu_families__add(struct pcie_pmu_family *family)
{
	list_add_tail(&family->node, &families);
}

static int claim_listed_port(const char *path, const char *name, void *data)
{
	struct pcie_claims *claims = data;
	const struct pcie_dev *port = pcie_machine__find(claims->machine, name);
	char filter[32];

	if (port && sysfs_dir__read("", path, filter, sizeof(filter)))
		pcie_claims__add(claims, port, strtoull(filter, NULL, 0));
	return 0;
}

static int claim_listed_ports(struct pcie_claims *claims)
{
	return sysfs_dir__for_each(claims->pmu->dir, "ports", claim_listed_port, claims);
}

/* For any PMU that describes itself in sysfs, as those on the kernel's PCIe PMU core can. */
static const struct pcie_pmu_description self_described = {
	.files = {
		"ports", "format/port", "events/dma_read_bytes", "events/dma_write_bytes",
		"events/mmio_read_bytes", "events/mmio_write_bytes",
	},
	.claim_ports = claim_listed_ports,
	.port_filter = "port",
	.requester_filter = "bdf",
	.flows = {
		[PCIE_INBOUND_READ]	= "dma_read_bytes",
		[PCIE_INBOUND_WRITE]	= "dma_write_bytes",
		[PCIE_OUTBOUND_READ]	= "mmio_read_bytes",
		[PCIE_OUTBOUND_WRITE]	= "mmio_write_bytes",
	},
	.bytes_per_count = 1,
	.packets = { [PCIE_INBOUND_READ] = "rx_mrd", [PCIE_INBOUND_WRITE] = "rx_mwr" },
	/* sysfs does not say. If the PMU has more, its events fit and never take turns. */
	.counters = 8,
};

static bool applies(const struct pcie_pmu_description *desc, const char *dir)
{
	for (size_t i = 0; i < ARRAY_SIZE(desc->files) && desc->files[i]; i++) {
		if (!sysfs_dir__has(dir, desc->files[i]))
			return false;
	}
	return true;
}

/* For the PMU @name, whose directory in sysfs is @dir. */
const struct pcie_pmu_description *pcie_pmu_description__find(const char *name, const char *dir,
							      struct pcie_refusal *hint)
{
	const struct pcie_pmu_family *family;

	if (applies(&self_described, dir))
		return &self_described;

	list_for_each_entry(family, &families, node) {
		if (!strglobmatch(name, family->pattern))
			continue;

		for (size_t i = 0; i < family->nr_descriptions; i++) {
			if (applies(&family->descriptions[i], dir))
				return &family->descriptions[i];
		}
		pcie_refusal__add(hint, -EOPNOTSUPP, "PMU %s is not used: %s", name,
				  "its files in sysfs are not those of any driver that is known.");
	}
	return NULL;
}

static int has_name(const char *path __maybe_unused, const char *name, void *pattern)
{
	return strglobmatch(name, pattern);
}

static void find_uncovered_port(const struct pcie_pmu_family *family,
				const struct pcie_machine *machine, struct pcie_pmus *pmus)
{
	for (struct pcie_dev *dev = machine->devs; dev; dev = dev->next) {
		if (!pmus->hint.err && dev->nr_endpoints && !pcie_pmus__cover(pmus, dev)->pmu &&
		    pcie_dev__is_root_port(dev) && family->should_cover(dev))
			pcie_refusal__add(&pmus->hint, -ENXIO,
					  "Root port %s has %s, which is not used. %s", dev->name,
					  family->title, family->why_not_covered);
	}
}

static void find_unregistered(const struct pcie_pmu_family *family,
			      const struct pcie_machine *machine, struct pcie_refusal *hint)
{
	for (struct pcie_dev *dev = machine->devs; dev; dev = dev->next) {
		if (!hint->err && !dev->parent && family->shows_hardware(dev))
			pcie_refusal__add(hint, -ENXIO,
					  "This machine has %s, which is not in use. %s%s'%s%s.",
					  family->title, "To enable it, run 'modprobe ",
					  family->module,
					  family->package ? ", or install the DKMS package " : "",
					  family->package ?: "");
	}
}

/* Says in the hint of @pmus why a PMU that the machine has is not in use. */
void pcie_pmu_families__find_unused(const struct pcie_machine *machine, struct pcie_pmus *pmus)
{
	const struct pcie_pmu_family *family;

	list_for_each_entry(family, &families, node) {
		bool is_registered = sysfs_dir__for_each(machine->sysfs, PCIE_PMUS_DIR, has_name,
							 (void *)family->pattern);

		if (is_registered && family->should_cover)
			find_uncovered_port(family, machine, pmus);
		else if (!is_registered && family->shows_hardware)
			find_unregistered(family, machine, &pmus->hint);
	}
}
