// SPDX-License-Identifier: GPL-2.0
/* Settles which PMU covers each root port, where drivers may say too little or too much. */
#include "claims.h"

#include <errno.h>
#include <limits.h>

#include "../base/sysfs.h"
#include "../machine/machine.h"
#include "description.h"
#include "pmu.h"

void pcie_claims__add(struct pcie_claims *claims, const struct pcie_dev *port, u64 filter)
{
	/* The list has room for each function once, but a faulty mapping can repeat a port. */
	if (claims->nr < claims->machine->nr_devs)
		claims->list[claims->nr++] = (struct pcie_claim){ port, claims->pmu, filter };
}

/*
 * For a name in sysfs that stands for a PMU on each die, where the CPU that an
 * event is opened on picks one. The next claims are those of @die's.
 */
int pcie_claims__select_die(struct pcie_claims *claims, int die, int cpu)
{
	claims->pmu = pcie_pmus__get(claims->pmus, claims->pmu->dir, claims->pmu->desc, die);
	if (!claims->pmu)
		return -ENOMEM;

	claims->pmu->cpu = cpu;
	return 0;
}

/* Finds the domain of the PMU's parent device. Older kernels give a PMU no parent. */
bool pcie_claims__read_domain(const struct pcie_claims *claims, u32 *domain)
{
	const struct pcie_dev *dev;
	char name[NAME_MAX + 1];

	sysfs_dir__read_link(claims->pmu->dir, "device", name, sizeof(name));
	dev = pcie_machine__find(claims->machine, name);
	if (dev)
		*domain = dev->address.domain;
	return dev;
}

/* A port that two PMUs claim gets a rival, unless only one of the two can be in use. */
void pcie_claims__grant(const struct pcie_claims *claims)
{
	const struct pcie_pmu_description *desc = claims->pmu->desc;
	const struct pcie_claim *first = claims->list, *end = first + claims->nr;
	bool spans_domains = false;

	for (const struct pcie_claim *claim = first; desc->may_omit_domain && claim < end; claim++)
		spans_domains |= claim->port->address.domain != first->port->address.domain;

	for (const struct pcie_claim *claim = first; claim < end; claim++) {
		struct pcie_cover *covers = claims->pmus->covers[claim->port->index];
		struct pcie_cover *cover = &covers[desc->is_second];
		struct pcie_pmu *pmu = claim->pmu;

		if (!cover->pmu || (cover->pmu->may_be_unused && !pmu->may_be_unused)) {
			cover->pmu = pmu;
			cover->filter = claim->filter;
			/* Only one of the ports is the PMU's, and nothing tells which. */
			cover->rival = spans_domains ? pmu : NULL;
		} else if (cover->pmu->may_be_unused || !pmu->may_be_unused) {
			cover->rival = pmu;
		}
	}
}
