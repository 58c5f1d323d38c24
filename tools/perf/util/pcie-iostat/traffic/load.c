// SPDX-License-Identifier: GPL-2.0
/* The capacity and the load of links. Every view takes them from here, so no two disagree. */
#include "load.h"

#include <math.h>

#include "monitor.h"

/* Bytes a second, each way, of the narrowest link that all of @dev's traffic crosses, or 0. */
static double narrowest_capacity(const struct pcie_dev *dev)
{
	double narrowest = 0;

	for (const struct pcie_link *link = pcie_dev__lowest_link(dev); link; link = link->above) {
		double capacity = pcie_rate__capacity(link->rate);

		if (capacity && (!narrowest || capacity < narrowest))
			narrowest = capacity;
	}
	return narrowest;
}

/* Reads the links at, above and below each row. */
void pcie_monitor__read_links(struct pcie_monitor *monitor)
{
	struct pcie_row *row;

	for (int i = 0; i < monitor->machine->nr_links; i++) {
		struct pcie_link *link = &monitor->machine->links[i];
		struct pcie_history *history = &monitor->history[link->port->index];

		if (!history->is_watched)
			continue;

		pcie_link__read(link);
		if (pcie_rate__capacity(link->rate) > pcie_rate__capacity(history->fastest_below))
			history->fastest_below = link->rate;
	}

	pcie_monitor__for_each_row(monitor, row) {
		double capacity = row->dev ? narrowest_capacity(row->dev) : 0;

		/* Some devices slow their link while idle, so go by the fastest that was seen. */
		pcie_row__for_each_tally(row, tally)
			tally->capacity = fmax(tally->capacity, capacity);
	}
}

/* In bytes a second, each way, or NAN. */
double pcie_row__capacity(const struct pcie_row *row, enum pcie_span span)
{
	return row->tallies[span].capacity ?: NAN;
}

/* The share of that capacity which the row's own payload takes, or NAN. */
double pcie_row__payload_share(const struct pcie_row *row, enum pcie_span span,
			       const struct pcie_figures *figures, enum pcie_direction direction)
{
	return pcie_figures__rate(figures, PCIE_PAYLOAD(direction)) / pcie_row__capacity(row, span);
}
