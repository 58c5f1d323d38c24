/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_CONFIG_H
#define __PERF_PCIE_IOSTAT_CONFIG_H

#include <linux/pci_regs.h>
#include <linux/types.h>
#include <stdbool.h>

struct pcie_dev;

int pcie_config__open(const struct pcie_dev *dev);
bool pcie_config__read(int config, int offset, u32 *dword);
int pcie_config__find_capability(int config, int id);
int pcie_config__next_extended(int config, int start, int id);

#endif /* __PERF_PCIE_IOSTAT_CONFIG_H */
