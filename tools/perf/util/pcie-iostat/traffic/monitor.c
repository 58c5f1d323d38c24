// SPDX-License-Identifier: GPL-2.0
/* Keeps each row counting, while devices, PMUs and CPUs come and go. */
#include "monitor.h"

#include <errno.h>
#include <limits.h>
#include <linux/time64.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "../machine/peers.h"
#include "../machine/uevent.h"
#include "../source/events.h"
#include "../source/kernel.h"
#include "../source/plan.h"
#include "../source/turns.h"
#include "errors.h"
#include "load.h"
#include "scan.h"

/* A PMU that has run none of our events for this long counts nothing. */
#define MAX_SILENCE_NS	(500 * NSEC_PER_MSEC)

/* Like the kernel's clock for events, this one is not slewed. */
static u64 read_clock(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC_RAW, &now);
	return (u64)now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

/* Nanoseconds since pcie_monitor__begin(). */
u64 pcie_monitor__now(const struct pcie_monitor *monitor)
{
	return read_clock() - monitor->origin;
}

/* Brings @row up to now. What was counted while counting is disabled is dropped. */
void pcie_monitor__read_row(struct pcie_monitor *monitor, struct pcie_row *row)
{
	u64 now = read_clock();
	struct pcie_reading reading = { .elapsed = row->read_began ? now - row->read_began : 0 };
	int i;

	/* In this order, the PMU has seen all that the kernel has counted. */
	pcie_kernel_counters__read(row->kernel, reading.elapsed, row->events, &reading.kernel);
	if (row->events) {
		pcie_events__read(row->events, now - row->read_ended, &reading);
		row->read_ended = read_clock();
	}
	row->read_began = now;

	/* The figures that settled a dispute stay for its message. */
	if (!pcie_row__is_disputed(row))
		pcie_check__add(&row->check, &reading);
	if (monitor->is_enabled && reading.elapsed)
		pcie_row__add(row, &reading);
	else if (reading.fault == PCIE_FAULT_DEAD)
		pcie_row__set_pmu_died(row, true);
	memcpy(row->in_flight, reading.kernel.in_flight, sizeof(row->in_flight));

	for_each_set_bit(i, &reading.measures, PCIE_NR_MEASURES) {
		if (reading.counts[i].running)
			row->plan->pmu->ran_at = now;
	}
	if (reading.fault >= PCIE_FAULT_STOPPED) {
		pcie_events__close(row->events);
		row->events = NULL;
	}
}

void pcie_monitor__close_events(struct pcie_monitor *monitor, struct pcie_row *row)
{
	if (!row->events)
		return;

	pcie_monitor__read_row(monitor, row);
	pcie_events__close(row->events);
	row->events = NULL;
}

/* A row whose events do not open shows that, and tries again at the next update. */
static void open_events(struct pcie_monitor *monitor, struct pcie_row *row,
			struct pcie_refusal *refusal)
{
	int err;

	/* Book the time without events first. */
	pcie_monitor__read_row(monitor, row);
	err = pcie_events__open(&row->events, row->plan);

	/* ENOENT is from a PMU that is in sysfs, but not yet or no longer registered. */
	row->pmu_is_down = err == -ENODEV || err == -ENOENT;
	if (err == -ENODEV)
		pcie_row__set_pmu_died(row, true);
	if (!err || row->pmu_is_down || err == -EMFILE)
		return;

	row->can_open = false;
	errno = -err;
	pcie_refusal__add(row->is_pmu_only ? refusal : &monitor->pmus.hint, err,
			  "PMU %s refuses to count %s: %m.", row->plan->pmu->name, row->name);
}

static void open_all_events(struct pcie_monitor *monitor, struct pcie_refusal *refusal)
{
	int room = monitor->max_events;
	struct pcie_row *row;

	pcie_monitor__for_each_row(monitor, row)
		room -= row->events ? row->plan->nr_events : 0;

	pcie_monitor__for_each_row(monitor, row) {
		if (row->events || !row->can_open || row->plan->nr_events > room)
			continue;

		open_events(monitor, row, refusal);
		room -= row->events ? row->plan->nr_events : 0;
	}
}

/* Reads again the rows that were switched, so that their next readings are of whole turns. */
static void switch_events(struct pcie_monitor *monitor, bool is_enabled, bool ends_turn)
{
	bool takes_turns = pcie_pmus__switch(&monitor->pmus, is_enabled, ends_turn);
	struct pcie_row *row;
	u64 now;

	pcie_monitor__for_each_row(monitor, row) {
		if (row->events && pcie_events__have_switched(row->events))
			pcie_monitor__read_row(monitor, row);
	}

	if (!takes_turns) {
		monitor->turn_ends = UINT64_MAX;
	} else if (ends_turn || monitor->turn_ends == UINT64_MAX) {
		now = pcie_monitor__now(monitor);
		monitor->turn_ends = now + pcie_turn__length(monitor->request.interval ?: now);
	}
}

/* Only reading the events after they were enabled shows whether they need to take turns. */
static void start_events(struct pcie_monitor *monitor, bool is_enabled)
{
	switch_events(monitor, is_enabled, /*ends_turn=*/false);
	switch_events(monitor, is_enabled, /*ends_turn=*/false);
}

void pcie_monitor__end_turn(struct pcie_monitor *monitor)
{
	struct pcie_row *row;

	pcie_monitor__for_each_row(monitor, row) {
		if (row->events && pcie_events__take_turns(row->events))
			pcie_monitor__read_row(monitor, row);
	}
	switch_events(monitor, monitor->is_enabled, /*ends_turn=*/true);
}

/* Opens the events, disabled. Whether or not this fails, call pcie_monitor__exit(). */
int pcie_monitor__init(struct pcie_monitor *monitor, const struct pcie_request *request)
{
	struct pcie_refusal refusal = {};

	*monitor = (struct pcie_monitor){
		.request = *request,
		.rows = LIST_HEAD_INIT(monitor->rows),
		/* Before the scan, so that no change falls between the two. */
		.uevents = pcie_uevents__open(),
		.max_events = INT_MAX,
		.turn_ends = UINT64_MAX,
	};
	pcie_pmus__init(&monitor->pmus);

	if (pcie_monitor__scan(monitor, &refusal))
		return -1;
	if (!refusal.err)
		open_all_events(monitor, &refusal);
	return pcie_refusal__print(&refusal);
}

static void note_uevent(enum pcie_uevent_kind kind, const char *path, void *data)
{
	struct pcie_monitor *monitor = data;
	struct pcie_row *row;

	monitor->needs_scan = true;
	if (kind == PCIE_UEVENT_OTHER || monitor->has_ended)
		return;

	pcie_monitor__for_each_row(monitor, row) {
		bool is_own_pmu = row->plan && !strcmp(basename(path), row->plan->pmu->name);

		if (kind == PCIE_UEVENT_PMU_REMOVED && is_own_pmu)
			pcie_monitor__close_events(monitor, row);

		if (kind == PCIE_UEVENT_OVERRUN ||
		    (kind == PCIE_UEVENT_FUNCTION && strstr(path, row->name)))
			pcie_row__note_change(row);
		/* A PMU can look dead on its way out, but what comes back is a new one. */
		else if (is_own_pmu && row->plan->nr_events)
			pcie_row__set_pmu_died(row, kind == PCIE_UEVENT_PMU_DIED);
	}
}

/* Whether something has happened that should not wait for the next update. */
bool pcie_monitor__has_news(struct pcie_monitor *monitor)
{
	pcie_uevents__drain(monitor->uevents, note_uevent, monitor);
	return monitor->needs_scan;
}

static void judge_pmu(struct pcie_monitor *monitor, struct pcie_row *row)
{
	/* The kernel also counts the reads that fail as a disk goes. */
	if (row->tallies[PCIE_INTERVAL].changed || !row->dev) {
		row->check.shortfall = 0;
	} else if (pcie_dev__may_bypass_root_port(row->dev)) {
		row->check.is_excused = true;
	} else {
		row->plan->pmu->is_disputed = true;
		monitor->disputing_row = monitor->disputing_row ?: row;
	}
}

/* Brings every row up to now, follows what has changed, and opens the events that had a fault. */
int pcie_monitor__update(struct pcie_monitor *monitor)
{
	struct pcie_row *row;

	pcie_monitor__for_each_row(monitor, row)
		pcie_monitor__read_row(monitor, row);
	monitor->updated_at = pcie_monitor__now(monitor);

	/*
	 * The kernel announces a device before that can make traffic, so look
	 * after reading. A target that has gone is no error by now.
	 */
	if (pcie_monitor__has_news(monitor) && pcie_monitor__scan(monitor, /*refusal=*/NULL))
		return -1;

	pcie_monitor__for_each_row(monitor, row) {
		if (pcie_check__has_failed(&row->check) && !pcie_row__is_disputed(row))
			judge_pmu(monitor, row);
	}
	open_all_events(monitor, /*refusal=*/NULL);
	start_events(monitor, monitor->is_enabled);
	return 0;
}

/* Starts or stops counting. */
int pcie_monitor__enable(struct pcie_monitor *monitor, bool is_enabled)
{
	struct pcie_row *row;

	if (is_enabled == monitor->is_enabled)
		return 0;
	if ((!is_enabled || pcie_monitor__has_news(monitor)) && pcie_monitor__update(monitor))
		return -1;

	monitor->is_enabled = false;
	start_events(monitor, is_enabled);
	pcie_monitor__for_each_row(monitor, row) {
		if (is_enabled && (!row->events || pcie_events__take_turns(row->events)))
			pcie_monitor__read_row(monitor, row);
	}
	monitor->is_enabled = is_enabled;
	return 0;
}

static void read_health(struct pcie_monitor *monitor, enum pcie_span span)
{
	if (span == PCIE_SAMPLE ? monitor->request.samples : monitor->request.links)
		pcie_monitor__read_links(monitor);
	if (monitor->request.errors && span == PCIE_INTERVAL)
		pcie_monitor__read_errors(monitor);
}

/* Reads the links and errors that were asked for, so that the views have them from the start. */
void pcie_monitor__look(struct pcie_monitor *monitor)
{
	read_health(monitor, PCIE_SAMPLE);
	read_health(monitor, PCIE_INTERVAL);
}

/* Starts the clock, and the counting unless that is to wait for pcie_monitor__enable(). */
int pcie_monitor__begin(struct pcie_monitor *monitor, bool is_enabled)
{
	struct pcie_row *row;

	if (pcie_monitor__has_news(monitor) && pcie_monitor__update(monitor))
		return -1;

	pcie_monitor__for_each_row(monitor, row) {
		for (int span = 0; span < PCIE_NR_SPANS; span++) {
			row->tallies[span].changed = false;
			row->tallies[span].pmu_died = false;
		}
	}

	monitor->origin = read_clock();
	return pcie_monitor__enable(monitor, is_enabled);
}

/* Completes the figures of a sample or an interval, which an update has just brought up to now. */
void pcie_monitor__end_span(struct pcie_monitor *monitor, enum pcie_span span)
{
	struct pcie_row *row;

	read_health(monitor, span);
	pcie_monitor__for_each_row(monitor, row) {
		if (span == PCIE_INTERVAL)
			pcie_row__settle(row);
	}
	if (monitor->request.links || monitor->request.samples)
		pcie_monitor__add_loads(monitor, span);
}

void pcie_monitor__restart_span(struct pcie_monitor *monitor, enum pcie_span span)
{
	struct pcie_row *row;

	pcie_monitor__for_each_row(monitor, row)
		pcie_row__restart(row, span);
}

/* For a row that has a plan: whether its PMU is there, counts, and is believed. */
bool pcie_monitor__pmu_is_up(const struct pcie_monitor *monitor, const struct pcie_row *row)
{
	const struct pcie_pmu *pmu = row->plan->pmu;
	bool is_silent = monitor->is_enabled && row->events &&
			 row->read_began > max(pmu->ran_at, monitor->origin) + MAX_SILENCE_NS;

	return !row->pmu_is_down && !row->tallies[PCIE_INTERVAL].pmu_died && !is_silent &&
	       !pmu->is_disputed;
}

/* Leaves the counters to others. The figures stay as they are, whatever happens from now on. */
void pcie_monitor__end(struct pcie_monitor *monitor)
{
	struct pcie_row *row;

	monitor->has_ended = true;
	pcie_monitor__for_each_row(monitor, row) {
		pcie_events__close(row->events);
		row->events = NULL;
	}
}

void pcie_history__exit(struct pcie_history *history)
{
	free(history->errors);
	free(history->below);
	free(history->use);
}

void pcie_monitor__exit(struct pcie_monitor *monitor)
{
	struct pcie_row *row, *next;

	list_for_each_entry_safe(row, next, &monitor->rows, node)
		pcie_row__delete(row);
	pcie_pmus__exit(&monitor->pmus);
	for (int i = 0; monitor->history && i < monitor->machine->nr_devs; i++)
		pcie_history__exit(&monitor->history[i]);
	pcie_machine__delete(monitor->machine);
	free(monitor->history);
	close(monitor->uevents);
}
