/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_FILL_H
#define __PERF_PCIE_IOSTAT_FILL_H

#include "load.h"

/* How full one direction of a link was. */
struct pcie_fill {
	/* Of the link, with headers, up to 1. NAN if that is not known, and @link is then NULL. */
	double share;
	const struct pcie_link *link;
	bool is_full;
	/* Some functions below the link were not counted, so @share may be too low. */
	bool is_partial;
};

/* Call these after pcie_monitor__add_up() for @span. */
struct pcie_fill pcie_link__fill(const struct pcie_link *link, const struct pcie_monitor *monitor,
				 enum pcie_span span, enum pcie_direction direction);
struct pcie_fill pcie_link__fill_by(const struct pcie_link *link,
				    const struct pcie_monitor *monitor, enum pcie_span span,
				    const struct pcie_flux *flux);
struct pcie_fill pcie_row__fullest(const struct pcie_row *row, const struct pcie_monitor *monitor,
				   enum pcie_span span, enum pcie_direction direction);

#endif /* __PERF_PCIE_IOSTAT_FILL_H */
