/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_QUIRKS_H
#define __PERF_PCIE_IOSTAT_QUIRKS_H

#include "link.h"

enum pcie_link_kind pcie_link__find_kind(const struct pcie_link *link);

#endif /* __PERF_PCIE_IOSTAT_QUIRKS_H */
