// SPDX-License-Identifier: GPL-2.0
/* Follows the errors on the way to each row's devices. */
#include "errors.h"

#include <string.h>

#include "monitor.h"

static bool begin_errors(struct pcie_history *history, const struct pcie_dev *dev)
{
	u64 *totals = history->earlier_errors;

	if (!pcie_dev__read_errors(dev, totals))
		return false;

	memcpy(history->errors, totals, sizeof(history->errors));
	pcie_errors__count_once(totals);
	return pcie_dev__has_aer_service(dev);
}

static void read_function(struct pcie_history *history, const struct pcie_dev *dev)
{
	u64 totals[PCIE_NR_ERROR_COUNTS], *new = history->new_errors;

	if (!history->knows_errors) {
		history->knows_errors = !history->lacks_errors && begin_errors(history, dev);
		history->lacks_errors = !history->knows_errors;
		return;
	}

	if (!pcie_dev__read_errors(dev, totals))
		memcpy(totals, history->errors, sizeof(totals));

	/* A function that was removed and added again starts from 0. */
	for (int i = 0; i < PCIE_NR_ERROR_COUNTS; i++)
		new[i] = totals[i] - (totals[i] < history->errors[i] ? 0 : history->errors[i]);
	memcpy(history->errors, totals, sizeof(totals));

	pcie_errors__count_once(new);
	for (int i = 0; i < PCIE_NR_ERROR_COUNTS; i++)
		history->errors_of_run[i] += new[i];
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
