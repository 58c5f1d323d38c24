/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_CONFIG_H
#define __PERF_PCIE_IOSTAT_CONFIG_H

#include <linux/pci_regs.h>
#include <linux/types.h>
#include <stdbool.h>

struct pcie_dev;

#define PCIE_MAX_READ_REQUEST	4096

/* The limits on a function's packets, in bytes. All are 0 if they are not known. */
struct pcie_sizes {
	int payload;
	/* The most that the function and every bridge above it support. */
	int possible_payload;
	int read_request;
};

int pcie_config__open(const struct pcie_dev *dev);
bool pcie_config__read(int config, int offset, u32 *dword);
int pcie_config__find_capability(int config, int id);
int pcie_config__next_extended(int config, int start, int id);

struct pcie_sizes pcie_dev__sizes(const struct pcie_dev *dev);

#endif /* __PERF_PCIE_IOSTAT_CONFIG_H */
