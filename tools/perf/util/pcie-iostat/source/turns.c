// SPDX-License-Identifier: GPL-2.0
/*
 * Lets groups take turns on a PMU that cannot count them all.
 *
 * perf would rotate them by itself, but at a fixed period. Timers, polling and
 * paced senders fall in step with that, and are then seen always or never. Turns
 * of random length have no period. They also let the kernel's counters be read
 * at each change, which tells how much traffic fell outside a group's turns.
 */
#include "turns.h"

#include <linux/kernel.h>
#include <linux/perf_event.h>
#include <linux/time64.h>
#include <stdlib.h>
#include <sys/ioctl.h>

#include "description.h"
#include "pmu.h"

#define TURNS_PER_REPORT	20
#define MIN_TURN_NS		(4 * NSEC_PER_MSEC)
#define MAX_TURN_NS		(100 * NSEC_PER_MSEC)

/* Returns the nanoseconds of the next turn, if a report is expected to cover @horizon. */
u64 pcie_turn__length(u64 horizon)
{
	u64 mean = max_t(u64, horizon / TURNS_PER_REPORT, MIN_TURN_NS);

	mean = min_t(u64, mean, MAX_TURN_NS);
	return mean / 2 + random() % mean;
}

/* Returns the first group that does not fit beside those before it, or NULL. */
static const struct pcie_group *first_left_out(const struct pcie_pmu *pmu)
{
	const struct pcie_group *group, *first = NULL;
	int counters = 0;

	list_for_each_entry(group, &pmu->groups, node) {
		if (!group->counters)
			continue;

		counters += group->counters;
		if (first && (counters > pmu->desc->counters ||
			      (pmu->desc->one_filter_at_a_time && group->plan != first->plan)))
			return group;
		first = first ?: group;
	}
	return NULL;
}

/* A description may underrate a PMU, so this also takes the sight of a group that did not run. */
bool pcie_pmu__takes_turns(const struct pcie_pmu *pmu)
{
	return pmu->is_crowded && first_left_out(pmu);
}

static void set(struct pcie_group *group, bool is_on)
{
	if (group->is_on == is_on)
		return;

	ioctl(group->leader, is_on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
	group->is_on = is_on;
	group->has_switched = true;
}

static void switch_groups(struct pcie_pmu *pmu, bool is_enabled, bool ends_turn)
{
	const struct pcie_group *left_out = pmu->is_crowded ? first_left_out(pmu) : NULL;
	struct pcie_group *group;
	bool fits = true;

	if (left_out && ends_turn) {
		while (list_first_entry(&pmu->groups, struct pcie_group, node) != left_out)
			list_rotate_left(&pmu->groups);
		left_out = first_left_out(pmu);
	}

	/* Free the counters before they are taken again. */
	list_for_each_entry(group, &pmu->groups, node) {
		fits &= group != left_out;
		group->has_turn = is_enabled && (fits || !group->counters);
		if (!group->has_turn)
			set(group, false);
	}
	list_for_each_entry(group, &pmu->groups, node)
		set(group, group->has_turn);
}

/* Enables the groups whose turn it is, and no others. Returns whether any PMU takes turns. */
bool pcie_pmus__switch(struct pcie_pmus *pmus, bool is_enabled, bool ends_turn)
{
	bool takes_turns = false;
	struct pcie_pmu *pmu;

	list_for_each_entry(pmu, &pmus->list, node) {
		switch_groups(pmu, is_enabled, ends_turn);
		takes_turns |= is_enabled && pcie_pmu__takes_turns(pmu);
	}
	return takes_turns;
}
