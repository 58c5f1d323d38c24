/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_TURNS_H
#define __PERF_PCIE_IOSTAT_TURNS_H

#include <linux/list.h>
#include <linux/types.h>
#include <stdbool.h>

struct pcie_plan;
struct pcie_pmu;
struct pcie_pmus;

/* Events that perf schedules and reads together. */
struct pcie_group {
	/* In pcie_pmu::groups. */
	struct list_head node;
	struct pcie_pmu *pmu;
	const struct pcie_plan *plan;
	/* The descriptor of the first event. */
	int leader;
	int nr_events;
	/* How many of pcie_pmu_description::counters it takes. */
	int counters;

	bool is_on, has_turn;
	/* It was enabled or disabled since it was last read. */
	bool has_switched;
	/* As last read. */
	u64 enabled, running;
	/* The least by which @enabled has fallen behind the clock, in nanoseconds. */
	double lag;
};

bool pcie_pmu__takes_turns(const struct pcie_pmu *pmu);
bool pcie_pmus__switch(struct pcie_pmus *pmus, bool is_enabled, bool ends_turn);
u64 pcie_turn__length(u64 horizon);

#endif /* __PERF_PCIE_IOSTAT_TURNS_H */
