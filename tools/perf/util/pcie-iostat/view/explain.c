// SPDX-License-Identifier: GPL-2.0
/* perf iostat --explain: watches a run, and then says what holds each device back. */
#include <linux/kernel.h>

#include "aer.h"
#include "evidence.h"
#include "explanation.h"
#include "finding.h"
#include "link.h"
#include "monitor.h"
#include "options.h"
#include "record.h"
#include "util/evlist.h"
#include "view.h"

static bool has_nodes;

/* An endpoint that is a target, or is below one. */
static bool is_subject(const struct pcie_dev *dev)
{
	if (dev->is_bridge)
		return false;

	while (dev && !dev->target)
		dev = dev->parent;
	return dev;
}

static const char *check(const struct pcie_options *options)
{
	if (options->rate || options->latency || options->inbound)
		return "--explain chooses what to count. Leave out other options that do.";
	if (options->interval)
		return "--explain reports once, so it cannot take -I. Use --timeout or a command.";
	if (options->separator)
		return "--explain has no CSV. Use -j.";
	return NULL;
}

static void watch(struct pcie_monitor *monitor)
{
	struct pcie_topology *topo = monitor->topo;

	topo->sample++;
	for (int i = 0; i < topo->nr_devs; i++) {
		struct pcie_dev *dev = is_subject(&topo->devs[i]) ? &topo->devs[i] : NULL;

		for (; dev && dev->parent; dev = dev->parent) {
			struct pcie_link *fastest = &dev->parent->first_child->history.fastest_link;
			struct pcie_link link;

			if (pcie_dev__is_downstream_port(dev))
				continue;

			link = pcie_dev__link(topo, dev);
			if (pcie_link__capacity(link) > pcie_link__capacity(*fastest))
				*fastest = link;
		}
	}
}

static int start(struct pcie_monitor *monitor)
{
	struct pcie_topology *topo = monitor->topo;

	has_nodes = pcie_locality__init(evlist__workload_pid(monitor->evlist));
	for (int i = 0; has_nodes && i < topo->nr_devs; i++) {
		struct pcie_dev *dev = &topo->devs[i];

		if (is_subject(dev))
			dev->history.interrupts = pcie_locality__of_interrupts(topo, dev);
	}
	pcie_rows__read_errors(&monitor->rows, topo);
	watch(monitor);
	return 0;
}

/* Of a target that the run ended without, there is nothing left to look at. */
static void print_absent(const struct pcie_monitor *monitor, struct record *record)
{
	const struct pcie_row *row;

	list_for_each_entry(row, &monitor->rows, node) {
		if (!row->is_named || (!row->is_removed && !row->is_empty))
			continue;

		if (monitor->options->json) {
			record__text(record, "address", row->name);
			record__names(record, "devices", row->total.names);
			record__text(record, "status", row->is_removed ? "removed" : "empty");
			record__end(record);
		} else {
			fprintf(record->out, row->is_removed ?
				"\nThe device at or below %s was removed.\n" :
				"\nThere is no device below %s.\n", row->name);
		}
	}
}

static void total(struct pcie_monitor *monitor, struct record *record, double timestamp)
{
	struct pcie_topology *topo = monitor->topo;
	struct pcie_evidence evidence;
	struct pcie_findings findings;

	pcie_rows__read_errors(&monitor->rows, topo);
	for (int i = 0; i < topo->nr_devs; i++) {
		if (!is_subject(&topo->devs[i]))
			continue;

		pcie_evidence__gather(&evidence, monitor, &topo->devs[i], has_nodes);
		pcie_findings__make(&findings, &evidence);
		if (monitor->options->json) {
			pcie_explanation__print_json(&evidence, &findings, record);
			record__number(record, "timestamp", 3, timestamp);
			record__end(record);
		} else {
			pcie_explanation__print_text(&evidence, &findings, record->out);
		}
	}
	print_absent(monitor, record);
	pcie_locality__exit();
}

const struct pcie_view pcie_explain_view = {
	.check = check,
	.start = start,
	.watch = watch,
	.total = total,
};
