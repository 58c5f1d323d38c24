/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_ESTIMATE_H
#define __PERF_PCIE_IOSTAT_ESTIMATE_H

#include <linux/types.h>
#include <stdbool.h>

struct pcie_count;

/* What the kernel counted of one measure, during one reading. */
struct pcie_witness {
	double bytes;
	/* The bytes that were in flight at the reading's two ends. */
	double in_flight;
};

/* The readings of one measure over some time, as much as is needed to estimate it. */
struct pcie_sum {
	/* As in struct pcie_count. */
	double value;
	u64 enabled, running;

	/* The kernel's bytes during all the time, and during the time that the PMU counted. */
	double kernel, kernel_counted;
	/* How far @kernel_counted may be off: errors that add up, and squares of chance ones. */
	double bias, noise;
	/* The PMU counted all of the last reading. */
	bool last_was_whole;

	/* For the spread of the rate among the turns. */
	double value_squares, value_times, time_squares;
	int nr_turns;
};

/* What a PMU has counted since an interface's counter last moved, and how long ago that began. */
struct pcie_lag {
	double bytes;
	u64 age;
};

bool pcie_lag__shows(struct pcie_lag *lag, const struct pcie_count *count, double kernel_bytes);
void pcie_sum__add(struct pcie_sum *sum, const struct pcie_count *count,
		   const struct pcie_witness *witness);
double pcie_sum__beyond_kernel(const struct pcie_sum *sum, bool may_be_less);
double pcie_sum__beyond_late_kernel(const struct pcie_sum *sum);
double pcie_sum__error(const struct pcie_sum *sum);

#endif /* __PERF_PCIE_IOSTAT_ESTIMATE_H */
