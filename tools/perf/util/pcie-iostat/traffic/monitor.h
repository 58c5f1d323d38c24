/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_MONITOR_H
#define __PERF_PCIE_IOSTAT_MONITOR_H

#include <linux/list.h>
#include <linux/types.h>
#include <stdbool.h>

#include "../machine/aer.h"
#include "../machine/link.h"
#include "../machine/locality.h"
#include "../source/pmu.h"
#include "errors.h"
#include "load.h"
#include "row.h"

struct strlist;

enum pcie_rows {
	/* A row for each target. With no target, a PMU counts whole ports. */
	PCIE_ROW_PER_PORT,
	/* The same, but with no target each device has a row. */
	PCIE_ROW_PER_DEVICE,
	/* Rows for each target's port and for every function that shares it. */
	PCIE_ROWS_WITH_NEIGHBOURS,
};

/* What the user and the views want counted. */
struct pcie_request {
	const char *sysfs;
	/* Empty for every device that moves data. */
	struct strlist *targets;
	enum pcie_source source;
	unsigned long measures;
	enum pcie_rows rows;
	/* The nanoseconds between reports, or 0 if there is only one. */
	u64 interval;
	/* Whether to read the links and the errors for each report. */
	bool links, errors;
	/* Whether to take ten samples a second, and read the links for each. */
	bool samples;
};

/* What the run knows about one function. It is handed on from one scan to the next. */
struct pcie_history {
	/* NULL unless it has a row of its own. */
	struct pcie_row *row;
	/* The targets stand for it. */
	bool is_target;
	/* It is at, above or below a row's address. */
	bool is_watched;

	/* The kernel does not count its errors. */
	bool lacks_errors;
	/* Its status bits before the run, if it lacks those counts. */
	bool has_error_bits;
	struct pcie_error_bits error_bits;
	struct pcie_pace paces[PCIE_NR_DIRECTIONS];

	/* A machine can have thousands of functions, so each of these is NULL unless needed. */
	struct pcie_error_counts *errors;
	/* Of the link below it, and of the samples of its row. */
	struct pcie_link_use *below;
	struct pcie_row_use *use;
	/* Its interrupts before the run. */
	struct pcie_locality interrupts;
};

struct pcie_monitor {
	struct pcie_request request;
	struct pcie_machine *machine;
	/* For each function of @machine. */
	struct pcie_history *history;
	struct pcie_pmus pmus;
	/* In address order. A row stays until the end, whatever becomes of its devices. */
	struct list_head rows;
	int nr_rows;
	/* The first row that showed its PMU to be wrong, or NULL. */
	const struct pcie_row *disputing_row;

	/* A descriptor to poll for news of devices, or -1. */
	int uevents;
	bool needs_scan;
	/* As many as there can be open files for, or INT_MAX if that is no limit. */
	int max_events;

	bool is_enabled, has_ended;
	/* In pcie_monitor__now()'s time: the last update, and the end of the turn or UINT64_MAX. */
	u64 updated_at, turn_ends;
	/* The clock when counting began. */
	u64 origin;
};

#define pcie_monitor__for_each_row(monitor, row) list_for_each_entry(row, &(monitor)->rows, node)

int pcie_monitor__init(struct pcie_monitor *monitor, const struct pcie_request *request);
void pcie_monitor__look(struct pcie_monitor *monitor);
int pcie_monitor__begin(struct pcie_monitor *monitor, bool is_enabled);
int pcie_monitor__enable(struct pcie_monitor *monitor, bool is_enabled);
int pcie_monitor__update(struct pcie_monitor *monitor);
void pcie_monitor__end_turn(struct pcie_monitor *monitor);
bool pcie_monitor__has_news(struct pcie_monitor *monitor);
void pcie_monitor__end_span(struct pcie_monitor *monitor, enum pcie_span span);
void pcie_monitor__restart_span(struct pcie_monitor *monitor, enum pcie_span span);
void pcie_monitor__end(struct pcie_monitor *monitor);
void pcie_monitor__exit(struct pcie_monitor *monitor);

u64 pcie_monitor__now(const struct pcie_monitor *monitor);
bool pcie_monitor__pmu_is_up(const struct pcie_monitor *monitor, const struct pcie_row *row);

/* For scan.c. */
void pcie_history__exit(struct pcie_history *history);
void pcie_monitor__read_row(struct pcie_monitor *monitor, struct pcie_row *row);
void pcie_monitor__close_events(struct pcie_monitor *monitor, struct pcie_row *row);

#endif /* __PERF_PCIE_IOSTAT_MONITOR_H */
