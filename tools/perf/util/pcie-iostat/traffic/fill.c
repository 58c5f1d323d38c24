// SPDX-License-Identifier: GPL-2.0
/* How full links were during an interval or a run, for the views that show it as it happens. */
#include "fill.h"

#include <math.h>

#include "monitor.h"
#include "row-flux.h"

static const struct pcie_fill unknown = { .share = NAN };

/* The part of @link that @flux takes. */
struct pcie_fill pcie_link__fill_by(const struct pcie_link *link,
				    const struct pcie_monitor *monitor, enum pcie_span span,
				    const struct pcie_flux *flux)
{
	const struct pcie_link_use *use = pcie_monitor__link_use(monitor, link);
	struct pcie_rate rate = span == PCIE_TOTAL ? pcie_link_use__rate(use) : link->rate;
	double share = pcie_flux__load(flux, rate);

	if (isnan(share) || !pcie_monitor__believes_link(monitor, link))
		return unknown;

	/* Headers are estimated, and can make the traffic seem to exceed the link. */
	return (struct pcie_fill){
		.share = fmin(share, 1),
		.link = link,
		.is_full = pcie_flux__fills(flux, rate),
	};
}

/* With the traffic of every function below @link. */
struct pcie_fill pcie_link__fill(const struct pcie_link *link, const struct pcie_monitor *monitor,
				 enum pcie_span span, enum pcie_direction direction)
{
	const struct pcie_link_use *use = pcie_monitor__link_use(monitor, link);
	double capacity = pcie_rate__capacity(use->fastest);
	struct pcie_fill fill;

	if (!use->has_some ||
	    (direction == PCIE_TO_DEVICE && use->is_indirect &&
	     pcie_dev__writes_zeroes(link->port, use->flux[direction].payload, capacity)))
		return unknown;

	fill = pcie_link__fill_by(link, monitor, span, &use->flux[direction]);
	fill.is_partial = fill.link && use->lacks_some;
	return fill;
}

/* The fullest of the links that all of the row's traffic crosses. It is partial if any is. */
struct pcie_fill pcie_row__fullest(const struct pcie_row *row, const struct pcie_monitor *monitor,
				   enum pcie_span span, enum pcie_direction direction)
{
	const struct pcie_link *link = row->dev ? pcie_dev__lowest_link(row->dev) : NULL;
	struct pcie_fill fullest = unknown;
	bool is_partial = false;

	for (; link; link = link->above) {
		struct pcie_fill fill = pcie_link__fill(link, monitor, span, direction);

		is_partial |= fill.is_partial;
		if (!fullest.link || fill.share > fullest.share)
			fullest = fill;
	}
	fullest.is_partial = is_partial;
	return fullest;
}
