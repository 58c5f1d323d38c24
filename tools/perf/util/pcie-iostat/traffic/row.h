/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_ROW_H
#define __PERF_PCIE_IOSTAT_ROW_H

#include <linux/list.h>
#include <stdbool.h>

#include "../machine/aer.h"
#include "../machine/machine.h"
#include "../source/reading.h"
#include "check.h"
#include "estimate.h"

struct pcie_events;
struct pcie_kernel_counter;
struct pcie_plan;

/* The times that a row has figures for: since the last sample, the last report, and the start. */
enum pcie_span { PCIE_SAMPLE, PCIE_INTERVAL, PCIE_TOTAL, PCIE_NR_SPANS };

/* What became of a row during a span. */
struct pcie_tally {
	/* The nanoseconds for which counting was enabled, and those that the kernel counted. */
	u64 elapsed, kernel_time;
	double kernel[PCIE_NR_DIRECTIONS];
	/* Those that a PMU was to count. */
	unsigned long measures;

	/* For some of the time, the PMU's events were not open or stood still. */
	bool interrupted;
	/* A device came or went. */
	bool changed;
	bool pmu_died;
	bool pmu_was_down;
	/* See pcie_row__names(). */
	char *names;
	/* The bytes a second that fit each way, or 0. */
	double capacity;
};

/* What a PMU has counted of one measure. */
struct pcie_measure {
	struct pcie_sum spans[PCIE_NR_SPANS];
	/* The latest intervals, until the PMU has counted enough of them for an estimate. */
	struct pcie_sum unsettled;
	/* What the earlier intervals' figures had beyond the kernel's bytes. */
	double settled;
	struct pcie_lag lag;
};

/* All that is measured under one address. */
struct pcie_row {
	struct list_head node;
	/* From 0 in the order of adding, for a view that keeps something about each row. */
	int id;
	struct pcie_address address;
	char name[PCIE_ADDRESS_SIZE];
	/* The user asked for it. */
	bool is_named;
	/* It is counted only for the loads of links, and is not listed. */
	bool is_neighbour;
	/* The kernel's counters only check the PMU, and give no figure. */
	bool is_pmu_only;

	/* How things are now. @dev is NULL if the function is no longer there. */
	const struct pcie_dev *dev;
	char *names;
	bool is_empty;
	bool is_removed;
	/* The PMU cannot filter by device, so this row includes its target's neighbours. */
	bool is_whole_port;
	bool pmu_is_down;
	/* The plan has events, and its PMU is there and has not refused them. */
	bool can_open;

	/* Each may be NULL. A plan stays while its PMU is down. */
	struct pcie_plan *plan;
	struct pcie_events *events;
	struct pcie_kernel_counter *kernel;
	/* The clock before and after the last reading, and what was in flight then. */
	u64 read_began, read_ended;
	double in_flight[PCIE_NR_DIRECTIONS];

	struct pcie_tally tallies[PCIE_NR_SPANS];
	/* As many as its plans have needed. */
	struct pcie_measure *measures;
	int nr_measures;
	struct pcie_check check;
	/* The kernel counts for an interface, and that has been seen to lag behind the PMU. */
	bool has_interface, kernel_lags;
	/* For the intervals so far: payloads that never fall, and the time that a PMU counted. */
	double running_bytes[PCIE_NR_PAYLOADS];
	u64 running_counted;

	/* Since the start, if any function on its path has AER counters. */
	bool knows_errors;
	u64 errors[PCIE_NR_SEVERITIES];
};

struct pcie_row *pcie_row__new(const struct pcie_dev *dev);
void pcie_row__delete(struct pcie_row *row);
int pcie_row__set_dev(struct pcie_row *row, const struct pcie_dev *dev);
void pcie_row__note_change(struct pcie_row *row);
void pcie_row__set_pmu_died(struct pcie_row *row, bool has_died);
int pcie_row__set_plan(struct pcie_row *row, struct pcie_plan *plan);
void pcie_row__add(struct pcie_row *row, const struct pcie_reading *reading);
void pcie_row__settle(struct pcie_row *row);
void pcie_row__restart(struct pcie_row *row, enum pcie_span span);

const char *pcie_row__names(const struct pcie_row *row, enum pcie_span span);
bool pcie_row__is_disputed(const struct pcie_row *row);
double pcie_row__value(const struct pcie_row *row, enum pcie_span span, int measure);
int pcie_row__nr_latencies(const struct pcie_row *row);

#endif /* __PERF_PCIE_IOSTAT_ROW_H */
