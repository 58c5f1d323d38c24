/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_SCAN_H
#define __PERF_PCIE_IOSTAT_SCAN_H

struct pcie_monitor;
struct pcie_refusal;

int pcie_monitor__scan(struct pcie_monitor *monitor, struct pcie_refusal *refusal);

#endif /* __PERF_PCIE_IOSTAT_SCAN_H */
