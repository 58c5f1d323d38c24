// SPDX-License-Identifier: GPL-2.0
/* Follows the errors on the way to each row's devices. */
#include "errors.h"

#include "monitor.h"

static void read_function(struct pcie_history *history, const struct pcie_dev *dev)
{
	u64 totals[PCIE_NR_SEVERITIES];
	bool is_read = !history->lacks_errors && pcie_dev__read_errors(dev, totals);

	for (int i = 0; i < PCIE_NR_SEVERITIES; i++) {
		u64 last = history->knows_errors ? history->errors[i] : totals[i];

		/* A function that was removed and added again starts from 0. */
		history->new_errors[i] = !is_read ? 0 : totals[i] < last ? totals[i] : totals[i] - last;
		history->errors_of_run[i] += history->new_errors[i];
		history->errors[i] = is_read ? totals[i] : history->errors[i];
	}
	history->knows_errors |= is_read;
	history->lacks_errors = !history->knows_errors;
}

static void add_errors(struct pcie_row *row, const struct pcie_history *history)
{
	row->knows_errors |= history->knows_errors;
	for (int i = 0; i < PCIE_NR_SEVERITIES; i++)
		row->errors[i] += history->new_errors[i];
}

/* Adds to each row the errors since the last call, of all functions at, above and below it. */
void pcie_monitor__read_errors(struct pcie_monitor *monitor)
{
	struct pcie_row *row;

	pcie_machine__for_each_dev(monitor->machine, dev) {
		if (monitor->history[dev->index].is_watched)
			read_function(&monitor->history[dev->index], dev);
	}

	pcie_monitor__for_each_row(monitor, row) {
		pcie_dev__for_each_within(row->dev, dev)
			add_errors(row, &monitor->history[dev->index]);
		for (const struct pcie_dev *dev = row->dev; dev && dev->parent; dev = dev->parent)
			add_errors(row, &monitor->history[dev->parent->index]);
	}
}
