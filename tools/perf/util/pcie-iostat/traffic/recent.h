/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_RECENT_H
#define __PERF_PCIE_IOSTAT_RECENT_H

#include "evidence.h"

struct intlist;

/* The recent past of a view that is left running. It is judged in windows of a few seconds. */
struct pcie_recent {
	struct pcie_monitor *monitor;
	/* In nanoseconds: the length of a window, and for how long what it showed is recent. */
	u64 window, memory;

	/* By the monitor's clock: when the last sample, interval and window ended. */
	u64 sampled_at, reported_at, judged_at;
	unsigned int nr_windows;
	struct pcie_placement placement;
	/* What is known of each port's link, each row and each device, by address. */
	struct intlist *links, *rows, *interrupts;
};

/* One direction of a link. Loads are shares of it, with headers. */
struct pcie_recent_load {
	/* The highest within pcie_recent::memory, or NAN. */
	double peak;
	/* Since the start: the load times its seconds, and the seconds for which it was full. */
	double load_seconds, full_seconds;
};

typedef void pcie_judge_fn(const struct pcie_evidence *evidence, void *data);

int pcie_recent__init(struct pcie_recent *recent, struct pcie_monitor *monitor);
void pcie_recent__add_sample(struct pcie_recent *recent);
bool pcie_recent__add_interval(struct pcie_recent *recent);
void pcie_recent__end_window(struct pcie_recent *recent, pcie_judge_fn *judge, void *data);
void pcie_recent__exit(struct pcie_recent *recent);

bool pcie_recent__judges(const struct pcie_recent *recent, const struct pcie_dev *dev);
bool pcie_recent__load(const struct pcie_recent *recent, const struct pcie_link *link,
		       enum pcie_direction direction, struct pcie_recent_load *load);
struct pcie_rate pcie_recent__best_rate(const struct pcie_recent *recent,
					const struct pcie_link *link);

/* Whether what a window that ended at @time showed still counts. */
static inline bool pcie_recent__includes(const struct pcie_recent *recent, u64 time)
{
	return time + recent->memory > recent->judged_at;
}

#endif /* __PERF_PCIE_IOSTAT_RECENT_H */
