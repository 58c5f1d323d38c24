/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_ERRORS_H
#define __PERF_PCIE_IOSTAT_ERRORS_H

struct pcie_monitor;

void pcie_monitor__read_errors(struct pcie_monitor *monitor);

#endif /* __PERF_PCIE_IOSTAT_ERRORS_H */
