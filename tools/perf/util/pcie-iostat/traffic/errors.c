// SPDX-License-Identifier: GPL-2.0
/* Follows the errors on the way to each row's devices. */
#include "errors.h"

#include <linux/string.h>
#include <string.h>

#include "monitor.h"

/* NULL if the kernel does not count them. */
static struct pcie_error_counts *begin_errors(const struct pcie_dev *dev)
{
	struct pcie_error_counts counts = {};

	if (!pcie_dev__has_aer_service(dev) || !pcie_dev__read_errors(dev, counts.last_read))
		return NULL;

	memcpy(counts.before, counts.last_read, sizeof(counts.before));
	pcie_errors__count_once(counts.before);
	return memdup(&counts, sizeof(counts));
}

static void read_function(struct pcie_error_counts *counts, const struct pcie_dev *dev)
{
	u64 totals[PCIE_NR_ERROR_COUNTS], *last = counts->last_read;

	if (!pcie_dev__read_errors(dev, totals))
		memcpy(totals, last, sizeof(totals));

	/* A function that was removed and added again starts from 0. */
	for (int i = 0; i < PCIE_NR_ERROR_COUNTS; i++)
		counts->new[i] = totals[i] < last[i] ? totals[i] : totals[i] - last[i];
	memcpy(last, totals, sizeof(totals));

	pcie_errors__count_once(counts->new);
	for (int i = 0; i < PCIE_NR_ERROR_COUNTS; i++)
		counts->during[i] += counts->new[i];
}

static void add_errors(struct pcie_row *row, const struct pcie_history *history)
{
	row->knows_errors |= !!history->errors;
	for (int i = 0; history->errors && i < PCIE_NR_SEVERITIES; i++)
		row->errors[i] += history->errors->new[i];
}

/* Adds to each row the errors since the last call, of all functions at, above and below it. */
void pcie_monitor__read_errors(struct pcie_monitor *monitor)
{
	struct pcie_row *row;

	for (struct pcie_dev *dev = monitor->machine->devs; dev; dev = dev->next) {
		struct pcie_history *history = &monitor->history[dev->index];

		if (history->errors) {
			read_function(history->errors, dev);
		} else if (history->is_watched && !history->lacks_errors) {
			history->errors = begin_errors(dev);
			history->lacks_errors = !history->errors;
		}
	}

	pcie_monitor__for_each_row(monitor, row) {
		const struct pcie_dev *dev;

		for (dev = row->dev; dev; dev = pcie_dev__walk(row->dev, dev))
			add_errors(row, &monitor->history[dev->index]);
		for (dev = row->dev; dev && dev->parent; dev = dev->parent)
			add_errors(row, &monitor->history[dev->parent->index]);
	}
}
