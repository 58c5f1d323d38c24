/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_AER_H
#define __PERF_PCIE_IOSTAT_AER_H

#include <linux/types.h>
#include <stdbool.h>

struct pcie_dev;

enum pcie_severity { PCIE_CORRECTABLE, PCIE_NONFATAL, PCIE_FATAL, PCIE_NR_SEVERITIES };

/* After the count of each severity comes that of the correctable errors which were advisory. */
#define PCIE_ADVISORY		PCIE_NR_SEVERITIES
#define PCIE_NR_ERROR_COUNTS	(PCIE_ADVISORY + 1)

/* A bit for each kind of error that a function has seen since its status was last cleared. */
struct pcie_error_bits {
	u32 correctable, uncorrectable;
};

extern const char * const pcie_severity_names[PCIE_NR_SEVERITIES];

bool pcie_dev__read_errors(const struct pcie_dev *dev, u64 totals[PCIE_NR_ERROR_COUNTS]);
bool pcie_dev__has_aer_service(const struct pcie_dev *dev);
void pcie_errors__count_once(u64 counts[PCIE_NR_ERROR_COUNTS]);

struct pcie_error_bits pcie_error_bits__parse(int config);
struct pcie_error_bits pcie_dev__error_bits(const struct pcie_dev *dev);

#endif /* __PERF_PCIE_IOSTAT_AER_H */
