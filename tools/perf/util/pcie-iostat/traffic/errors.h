/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_ERRORS_H
#define __PERF_PCIE_IOSTAT_ERRORS_H

#include "../machine/aer.h"

struct pcie_monitor;

/* The kernel's counts for one function. */
struct pcie_error_counts {
	u64 last_read[PCIE_NR_ERROR_COUNTS];
	/* With each advisory error counted once: before the run, in it, and in the last reading. */
	u64 before[PCIE_NR_ERROR_COUNTS], during[PCIE_NR_ERROR_COUNTS], new[PCIE_NR_ERROR_COUNTS];
};

void pcie_monitor__read_errors(struct pcie_monitor *monitor);

#endif /* __PERF_PCIE_IOSTAT_ERRORS_H */
