/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_LOAD_H
#define __PERF_PCIE_IOSTAT_LOAD_H

#include "figures.h"

struct pcie_monitor;

void pcie_monitor__read_links(struct pcie_monitor *monitor);
double pcie_row__capacity(const struct pcie_row *row, enum pcie_span span);
double pcie_row__payload_share(const struct pcie_row *row, enum pcie_span span,
			       const struct pcie_figures *figures, enum pcie_direction direction);

#endif /* __PERF_PCIE_IOSTAT_LOAD_H */
