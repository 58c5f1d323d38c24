/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_QUIRKS_H
#define __PERF_PCIE_IOSTAT_QUIRKS_H

#include "link.h"

enum pcie_link_kind pcie_link__find_kind(const struct pcie_link *link);
bool pcie_dev__overstates_link(const struct pcie_dev *dev);
bool pcie_dev__has_hidden_uplink(const struct pcie_dev *port);

#endif /* __PERF_PCIE_IOSTAT_QUIRKS_H */
