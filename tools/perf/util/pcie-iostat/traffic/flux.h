/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_FLUX_H
#define __PERF_PCIE_IOSTAT_FLUX_H

#include <stdbool.h>

#include "../machine/link.h"
#include "../machine/settings.h"
#include "../source/reading.h"

/* What travels one way in a second. */
struct pcie_flux {
	/* In bytes. */
	double payload;
	/* Packets. @split is the number of completions if the host splits them as far as it may. */
	double requests, completions, split;
};

void pcie_flux__from_rates(struct pcie_flux flux[PCIE_NR_DIRECTIONS],
			   const double rates[PCIE_NR_FLOWS], const struct pcie_sizes *limits,
			   const double mean_sizes[PCIE_NR_INBOUND_FLOWS]);
void pcie_flux__add(struct pcie_flux *sum, const struct pcie_flux *flux);
double pcie_flux__load(const struct pcie_flux *flux, struct pcie_rate rate);
double pcie_flux__load_if_split(const struct pcie_flux *flux, struct pcie_rate rate);
bool pcie_flux__fills(const struct pcie_flux *flux, struct pcie_rate rate);
bool pcie_flux__fills_line(const struct pcie_flux *flux, double line_rate);

#endif /* __PERF_PCIE_IOSTAT_FLUX_H */
