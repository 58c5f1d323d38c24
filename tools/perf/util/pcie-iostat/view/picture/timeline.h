/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_TIMELINE_H
#define __PERF_PCIE_IOSTAT_TIMELINE_H

#include "../../source/reading.h"

struct pcie_monitor;

#define PCIE_TIMELINE_POINTS	128

/* The payload one way during some samples. It is not known if @seconds is 0. */
struct pcie_point {
	double bytes, seconds;
	/* The bytes a second of the highest sample. */
	double peak;
};

struct pcie_series {
	struct pcie_point points[PCIE_NR_DIRECTIONS][PCIE_TIMELINE_POINTS];
};

/* The traffic of each row over a run of any length. It starts as all zeros. */
struct pcie_timeline {
	/* By pcie_row::id. That of a row which was never counted is NULL. */
	struct pcie_series **series;
	int nr_series;
	/* When each point ends, in seconds since the start. */
	double ends[PCIE_TIMELINE_POINTS];
	int nr_points;
	/* A point stands for 1 << @order samples. */
	int order;
	u64 nr_samples;
};

int pcie_timeline__add_sample(struct pcie_timeline *timeline, const struct pcie_monitor *monitor);
const struct pcie_series *pcie_timeline__series(const struct pcie_timeline *timeline, int row_id);
void pcie_timeline__exit(struct pcie_timeline *timeline);

#endif /* __PERF_PCIE_IOSTAT_TIMELINE_H */
