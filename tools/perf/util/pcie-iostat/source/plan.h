/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_PLAN_H
#define __PERF_PCIE_IOSTAT_PLAN_H

#include <linux/types.h>
#include <stdbool.h>

struct pcie_dev;
struct pcie_pmu;
struct pcie_pmus;

struct pcie_event {
	struct pcie_pmu *pmu;
	/* The set of measures that its count is added to. A heartbeat has none. */
	unsigned long measures;
	/* The events of a group count over the same time. */
	bool starts_group;
	/* It takes one of pcie_pmu_description::counters. */
	bool takes_counter;
	char terms[94];
};

/* How a PMU counts for one function. It does not point into a machine, so it can outlive one. */
struct pcie_plan {
	/* The first of the port's PMUs. */
	struct pcie_pmu *pmu;
	/* The measures that were asked for, and that can be counted for a whole port. */
	unsigned long port_measures;
	/* Those that get a figure for this function. With no events, they are known to be 0. */
	unsigned long measures;
	int nr_events;
	struct pcie_event events[];
};

struct pcie_plan *pcie_plan__new(const struct pcie_pmus *pmus, const struct pcie_dev *dev,
				 unsigned long measures);
bool pcie_plan__equals(const struct pcie_plan *plan, const struct pcie_plan *other);

#endif /* __PERF_PCIE_IOSTAT_PLAN_H */
