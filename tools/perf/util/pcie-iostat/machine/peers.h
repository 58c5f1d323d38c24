/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_PEERS_H
#define __PERF_PCIE_IOSTAT_PEERS_H

#include <stdbool.h>

struct pcie_dev;

bool pcie_dev__may_bypass_root_port(const struct pcie_dev *top);
bool pcie_dev__may_write_zeroes(const struct pcie_dev *top);

#endif /* __PERF_PCIE_IOSTAT_PEERS_H */
