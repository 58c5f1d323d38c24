// SPDX-License-Identifier: GPL-2.0
/* Opens and reads the events of a plan, and spots the faults that drivers pass off as counts. */
#include "events.h"

#include <errno.h>
#include <linux/kernel.h>
#include <linux/perf_event.h>
#include <linux/time64.h>
#include <linux/zalloc.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "description.h"
#include "encode.h"
#include "plan.h"
#include "pmu.h"
#include "turns.h"
#include "util/debug.h"

/* No link moves this much. A counter that was cleared or reads all ones seems to. */
#define JUMP		BIT_ULL(58)
/* A heartbeat is expected to tick many times in this. */
#define HEARTBEAT_NS	(500 * NSEC_PER_USEC)
/* The kernel's clock for events may be this much slower than ours. */
#define CLOCK_DRIFT	0.001

struct open_event {
	int fd;
	double scale;
	/* As last read. */
	u64 value;
	/* The group that it leads, if @group.nr_events is not 0. */
	struct pcie_group group;
};

struct pcie_events {
	const struct pcie_plan *plan;
	/* In the order of the plan. */
	int nr;
	struct open_event list[];
};

/* What read() gives for a group. */
struct group_values {
	u64 nr, enabled, running;
	u64 values[PCIE_NR_MEASURES];
};

/* Opens the plan's next event, in *@group if possible, and updates *@group. */
static int open_next(struct pcie_events *events, struct pcie_group **group)
{
	const struct pcie_event *planned = &events->plan->events[events->nr];
	struct open_event *event = &events->list[events->nr];
	struct pcie_pmu *pmu = planned->pmu;
	struct perf_event_attr attr;
	int err = pcie_pmu__encode(pmu, planned->terms, &attr, &event->scale);

	pr_debug("Opening %s/%s/\n", pmu->name, planned->terms);
	if (err)
		return err;
	if (planned->measures & PCIE_PAYLOADS)
		event->scale *= pmu->desc->bytes_per_count;

	attr.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED |
			   PERF_FORMAT_TOTAL_TIME_RUNNING;
	event->fd = planned->starts_group ? -EINVAL : pcie_pmu__open(pmu, &attr, (*group)->leader);

	/* If the PMU has too few counters for the whole group, its parts take turns. */
	if (event->fd == -EINVAL) {
		event->fd = pcie_pmu__open(pmu, &attr, -1);
		*group = &event->group;
	}
	if (event->fd < 0)
		return event->fd;

	if (!(*group)->nr_events++) {
		(*group)->pmu = pmu;
		(*group)->plan = events->plan;
		(*group)->leader = event->fd;
		list_add_tail(&(*group)->node, &pmu->groups);
	}
	(*group)->counters += planned->takes_counter;
	events->nr++;
	return 0;
}

/* They are disabled until pcie_pmus__switch(). @plan must outlast them. */
int pcie_events__open(struct pcie_events **events, const struct pcie_plan *plan)
{
	struct pcie_events *new = zalloc(sizeof(*new) + plan->nr_events * sizeof(*new->list));
	struct pcie_group *group = NULL;
	int err = 0;

	if (!new)
		return -ENOMEM;

	new->plan = plan;
	while (!err && new->nr < plan->nr_events)
		err = open_next(new, &group);

	/* Some drivers refuse this last event at random, and the others are of use without it. */
	if (err == -ENOSPC && plan->events[new->nr].measures == BIT(PCIE_DUPLICATES))
		err = 0;

	if (err)
		pcie_events__close(new);
	else
		*events = new;
	return err;
}

static u64 advance(u64 *last, u64 now)
{
	u64 increase = now - *last;

	*last = now;
	return increase;
}

/* Fails if the PMU was unregistered, or the group was broken up as its CPU went offline. */
static bool read_values(const struct pcie_group *group, struct group_values *values)
{
	return read(group->leader, values, sizeof(*values)) > 0 &&
	       values->nr == (u64)group->nr_events;
}

/* Tells events that have migrated from those that a CPU took offline with it. */
static bool is_advancing(const struct pcie_group *group)
{
	struct group_values values;

	return read_values(group, &values) && values.enabled > group->enabled;
}

/* A group that lacks running time may be multiplexed, or its PMU may be gone. Opening tells. */
static enum pcie_fault check_pmu(const struct pcie_event *event)
{
	int err = pcie_pmu__try_terms(event->pmu, event->terms);

	/* ENOENT is from a PMU that is being unregistered. */
	return err == -ENODEV ? PCIE_FAULT_DEAD :
	       err == -ENOENT ? PCIE_FAULT_STOPPED : PCIE_FAULT_NONE;
}

/* Adds the counts of a group to @reading. Returns false if they cannot be true. */
static bool add_counts(struct pcie_events *events, int first, const struct group_values *values,
		       struct pcie_count times, struct pcie_reading *reading)
{
	bool has_heartbeat = false, has_moved = false;
	int measure;

	for (u64 i = 0; i < values->nr; i++) {
		unsigned long measures = events->plan->events[first + i].measures;
		struct open_event *event = &events->list[first + i];
		u64 increase = advance(&event->value, values->values[i]);

		if (increase >= JUMP)
			return false;

		/* Going from all ones to 0 adds one count. */
		has_moved |= increase > 1;
		has_heartbeat |= !measures;
		for_each_set_bit(measure, &measures, PCIE_NR_MEASURES) {
			struct pcie_count *count = &reading->counts[measure];

			times.value = reading->measures & BIT(measure) ? count->value : 0;
			times.value += increase * event->scale;
			*count = times;
		}
		reading->measures |= measures;
	}
	if (has_moved || !has_heartbeat)
		return true;

	/* A time that is too short to tell a dead PMU from a live one was not counted. */
	for_each_set_bit(measure, &reading->measures, PCIE_NR_MEASURES)
		reading->counts[measure].running = 0;
	return times.running < HEARTBEAT_NS;
}

/*
 * Whether the group was enabled for less time than has passed. A read waits while
 * its events migrate, so a gap can lie within the last one, outside @certain.
 */
static bool has_gap(struct pcie_group *group, u64 enabled, u64 certain, u64 elapsed)
{
	group->lag = fmax(certain * (1 - CLOCK_DRIFT), group->lag + elapsed * (1 - CLOCK_DRIFT)) -
		     enabled;
	return group->lag > 0;
}

static enum pcie_fault read_group(struct pcie_events *events, int first, u64 certain,
				  struct pcie_reading *reading)
{
	struct pcie_group *group = &events->list[first].group;
	bool was_on_throughout = group->is_on && !group->has_switched;
	enum pcie_fault fault = PCIE_FAULT_NONE;
	struct pcie_count times = {};
	struct group_values values;

	if (!read_values(group, &values))
		return PCIE_FAULT_UNREADABLE;

	times.enabled = advance(&group->enabled, values.enabled);
	times.running = advance(&group->running, values.running);
	/* Some kernels take running time back when a PMU turns out to have died. */
	if ((s64)times.running < 0)
		times.running = 0;

	group->pmu->is_crowded |= times.running < times.enabled;
	/* Older kernels enable a disabled event as they migrate it. */
	group->is_on |= times.enabled && !group->has_switched;
	group->has_switched = false;

	if (was_on_throughout && has_gap(group, times.enabled, certain, reading->elapsed))
		fault = is_advancing(group) ? PCIE_FAULT_GAP : PCIE_FAULT_STOPPED;
	else if (was_on_throughout && times.running < times.enabled)
		fault = check_pmu(&events->plan->events[first]);

	if (!was_on_throughout || fault == PCIE_FAULT_GAP) {
		times.enabled = max(times.running + 1, reading->elapsed);
		group->lag = -INFINITY;
	}
	return add_counts(events, first, &values, times, reading) ? fault : PCIE_FAULT_DEAD;
}

/*
 * Fills in the PMU's part of @reading, whose elapsed time is set. Of that time,
 * @certain nanoseconds lie for sure between the last read of the events and this.
 */
void pcie_events__read(struct pcie_events *events, u64 certain, struct pcie_reading *reading)
{
	for (int i = 0; i < events->nr; i += events->list[i].group.nr_events) {
		enum pcie_fault fault = read_group(events, i, certain, reading);

		reading->fault = max(reading->fault, fault);
	}
	if (reading->fault >= PCIE_FAULT_UNREADABLE)
		reading->measures = 0;
}

bool pcie_events__have_switched(const struct pcie_events *events)
{
	for (int i = 0; i < events->nr; i += events->list[i].group.nr_events) {
		if (events->list[i].group.has_switched)
			return true;
	}
	return false;
}

bool pcie_events__take_turns(const struct pcie_events *events)
{
	for (int i = 0; i < events->nr; i += events->list[i].group.nr_events) {
		if (pcie_pmu__takes_turns(events->list[i].group.pmu))
			return true;
	}
	return false;
}

void pcie_events__close(struct pcie_events *events)
{
	/* A leader goes after its members, or they would start to count alone. */
	while (events && events->nr) {
		struct open_event *event = &events->list[--events->nr];

		if (event->group.nr_events)
			list_del(&event->group.node);
		close(event->fd);
	}
	free(events);
}
