/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_CHECK_H
#define __PERF_PCIE_IOSTAT_CHECK_H

#include <linux/types.h>
#include <stdbool.h>

struct pcie_reading;

/* Compares what a PMU and the kernel count of one row's payload to the host. */
struct pcie_check {
	/* The bytes that the PMU should have seen by now and has not. Below 0, it is ahead. */
	double shortfall;
	/* What each has counted since the PMU last kept up. */
	double by_pmu, by_kernel;
	/* For how long the PMU has counted without a break. */
	u64 unbroken;
	/* The row's data need not pass the PMU, so a shortfall proves nothing. */
	bool is_excused;
};

void pcie_check__add(struct pcie_check *check, const struct pcie_reading *reading);
bool pcie_check__has_failed(const struct pcie_check *check);

#endif /* __PERF_PCIE_IOSTAT_CHECK_H */
