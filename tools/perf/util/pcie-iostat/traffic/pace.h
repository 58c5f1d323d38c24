/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_PACE_H
#define __PERF_PCIE_IOSTAT_PACE_H

#include <stdbool.h>

/* What the earlier samples of one counter tell about its next. */
struct pcie_pace {
	/* The rates of the last sample and of the one before it. */
	float last, before;
	/* The seconds since the counter last moved. */
	float silence;
	bool has_moved;
	/* It last moved after a silence, and @last is the mean since it moved before that. */
	bool has_stepped;
};

double pcie_pace__of_steady_counter(struct pcie_pace *pace, double rate);
double pcie_pace__of_interface(struct pcie_pace *pace, double rate, double seconds);

#endif /* __PERF_PCIE_IOSTAT_PACE_H */
