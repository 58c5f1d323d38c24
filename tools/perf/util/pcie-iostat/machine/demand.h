/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_DEMAND_H
#define __PERF_PCIE_IOSTAT_DEMAND_H

struct pcie_dev;
struct pcie_link;

double pcie_dev__line_rate(const struct pcie_dev *dev);
double pcie_link__demand(const struct pcie_link *link);

#endif /* __PERF_PCIE_IOSTAT_DEMAND_H */
