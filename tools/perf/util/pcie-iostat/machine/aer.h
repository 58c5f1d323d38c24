/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_AER_H
#define __PERF_PCIE_IOSTAT_AER_H

#include <linux/types.h>
#include <stdbool.h>

struct pcie_dev;

enum pcie_severity { PCIE_CORRECTABLE, PCIE_NONFATAL, PCIE_FATAL, PCIE_NR_SEVERITIES };

extern const char * const pcie_severity_names[PCIE_NR_SEVERITIES];

bool pcie_dev__read_errors(const struct pcie_dev *dev, u64 totals[PCIE_NR_SEVERITIES]);

#endif /* __PERF_PCIE_IOSTAT_AER_H */
