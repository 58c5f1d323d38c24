// SPDX-License-Identifier: GPL-2.0
/* Chooses the functions that get a row. */
#include "choice.h"

#include <errno.h>
#include <linux/zalloc.h>
#include <stdlib.h>

#include "../machine/classdev.h"
#include "../machine/target.h"
#include "../source/description.h"
#include "monitor.h"
#include "util/strlist.h"

struct chooser {
	struct pcie_monitor *monitor;
	struct pcie_choice *choices;
	bool has_targets;
	/* Why no PMU can count a target, or a port that one covers. */
	struct pcie_refusal no_pmu;
	bool has_any, lacks_cover;
};

/* Whether the kernel's counters may not, or cannot, stand in for a PMU. */
bool pcie_request__needs_pmu(const struct pcie_request *request)
{
	return request->source == PCIE_PMU_SOURCE || !(request->measures & PCIE_PAYLOADS);
}

static void give_row(struct chooser *chooser, const struct pcie_dev *dev, bool is_named)
{
	chooser->choices[dev->index].has_row = true;
	chooser->choices[dev->index].is_named |= is_named;
	chooser->choices[dev->index].is_neighbour = false;
	chooser->choices[dev->root->index].is_in_use = true;
	chooser->has_any = true;
}

static void give_neighbour_row(struct chooser *chooser, const struct pcie_dev *dev)
{
	struct pcie_choice *choice = &chooser->choices[dev->index];

	choice->is_neighbour |= !choice->has_row;
	choice->has_row = true;
}

/* Returns the cover of the port above @dev, or NULL if no PMU can count there. */
static const struct pcie_cover *find_cover(struct chooser *chooser, const struct pcie_dev *dev)
{
	struct pcie_pmus *pmus = &chooser->monitor->pmus;
	const struct pcie_cover *cover = pcie_pmus__cover(pmus, dev);
	unsigned long measures = chooser->monitor->request.measures;

	if (pcie_pmus__can_count(pmus, dev, measures,
				 cover->pmu || chooser->has_targets ? &chooser->no_pmu : NULL))
		return cover;

	if (cover->pmu)
		pcie_pmus__can_count(pmus, dev, measures, &pmus->hint);
	chooser->lacks_cover |= !cover->pmu;
	return NULL;
}

/* A port's own counts have every column, so a device that has its port to itself gets that row. */
static void choose_target(struct chooser *chooser, const struct pcie_dev *dev)
{
	const struct pcie_cover *cover = find_cover(chooser, dev);
	const struct pcie_dev *port = dev->root;
	bool is_alone = dev->nr_endpoints == port->nr_endpoints;
	bool stands_in = cover && !is_alone && dev->nr_endpoints &&
			 !cover->pmu->desc->requester_filter;

	if (!cover && pcie_request__needs_pmu(&chooser->monitor->request))
		return;

	if ((is_alone || stands_in) && (!cover || cover->filter || !port->nr_endpoints) &&
	    (cover || pcie_dev__is_root_port(port))) {
		chooser->choices[port->index].stands_in |= stands_in;
		give_row(chooser, port, chooser->has_targets);
		return;
	}

	for (const struct pcie_dev *below = dev; below; below = pcie_dev__walk(dev, below)) {
		if (dev->nr_endpoints ? !below->is_bridge : below == dev)
			give_row(chooser, below, chooser->has_targets);
	}
}

static void choose_with_neighbours(struct chooser *chooser, const struct pcie_dev *dev)
{
	const struct pcie_cover *cover = find_cover(chooser, dev);
	const struct pcie_dev *port = dev->root;
	bool has_one_row = port->nr_endpoints <= 1 && (!cover || cover->filter);

	if (has_one_row || dev == port)
		give_row(chooser, port, true);
	else if (cover)
		give_neighbour_row(chooser, port);

	for (const struct pcie_dev *below = dev; below; below = pcie_dev__walk(dev, below)) {
		if (dev->nr_endpoints ? !has_one_row && dev != port && !below->is_bridge :
					below == dev)
			give_row(chooser, below, true);
	}

	/* Each port is visited once, however many targets it has. */
	if (has_one_row || chooser->choices[port->index].has_neighbours)
		return;

	chooser->choices[port->index].has_neighbours = true;
	for (const struct pcie_dev *below = port; below; below = pcie_dev__walk(port, below)) {
		if (!below->is_bridge)
			give_neighbour_row(chooser, below);
	}
}

/*
 * The load of a shared link is that of all the functions below it. A port's row
 * has their sum, so they then need rows only for the peaks of their own links.
 */
static void choose_for_loads(struct chooser *chooser)
{
	const struct pcie_monitor *monitor = chooser->monitor;

	for (struct pcie_dev *dev = monitor->machine->devs; dev; dev = dev->next) {
		const struct pcie_choice *port = &chooser->choices[dev->root->index];

		if (port->is_in_use && (!port->has_row || monitor->request.samples) &&
		    dev->root->nr_endpoints > 1 && pcie_dev__moves_data(dev))
			give_neighbour_row(chooser, dev);
	}
}

static bool has_row_below(const struct pcie_monitor *monitor, const struct pcie_dev *port)
{
	for (const struct pcie_dev *dev = port; dev; dev = pcie_dev__walk(port, dev)) {
		if (dev != port && monitor->history[dev->index].row)
			return true;
	}
	return false;
}

/*
 * With no target, a PMU counts whole ports, and every other device has its own
 * row. When a PMU comes or goes the rows stay as they are, so no byte is in two.
 */
static bool is_default_target(struct chooser *chooser, const struct pcie_dev *dev)
{
	const struct pcie_monitor *monitor = chooser->monitor;
	const struct pcie_dev *port = dev->root;

	if (monitor->request.rows != PCIE_ROW_PER_PORT)
		return pcie_dev__moves_data(dev);

	if (monitor->history[port->index].row)
		return dev == port;
	if (dev == port && find_cover(chooser, port) && !has_row_below(monitor, port))
		return true;
	return !chooser->choices[port->index].has_row && pcie_dev__moves_data(dev);
}

static void explain_lack_of_pmu(struct chooser *chooser, struct pcie_refusal *refusal)
{
	const struct pcie_request *request = &chooser->monitor->request;
	struct pcie_pmus *pmus = &chooser->monitor->pmus;
	const struct pcie_refusal *reason = pmus->hint.err ? &pmus->hint : &chooser->no_pmu;
	const char *need = request->measures & PCIE_PAYLOADS ? "" :
			   "Latencies need a PCIe PMU that can time packets. ";

	if (!pcie_request__needs_pmu(request)) {
		if (!chooser->has_any)
			pcie_refusal__add(refusal, -ENXIO, "No PCI device here moves data. %s",
					  PCIE_SEE_LIST);
	} else if (list_empty(&pmus->list) && !pmus->hint.err) {
		pcie_refusal__add(refusal, -ENXIO,
				  "%sThere is no PCIe PMU that perf iostat can use.", need);
	} else if (chooser->no_pmu.err || (reason->err && !chooser->has_any)) {
		pcie_refusal__add(refusal, reason->err, "%s%s", need, reason->text);
	} else if (!chooser->has_any) {
		pcie_refusal__add(refusal, -ENXIO, "%sNo PMU covers any root port. %s", need,
				  PCIE_SEE_LIST);
	}
}

/* Returns an array to free, with the choice for each function, and sets pcie_history::is_target. */
struct pcie_choice *pcie_monitor__choose(struct pcie_monitor *monitor, struct pcie_refusal *refusal)
{
	const struct pcie_request *request = &monitor->request;
	bool *is_named = pcie_targets__resolve(request->targets, monitor->machine, refusal);
	struct chooser chooser = {
		.monitor = monitor,
		.choices = calloc(monitor->machine->nr_devs + 1, sizeof(*chooser.choices)),
		.has_targets = !strlist__empty(request->targets),
	};

	for (struct pcie_dev *dev = monitor->machine->devs; dev; dev = dev->next) {
		struct pcie_history *history = &monitor->history[dev->index];
		bool is_target;

		if (!is_named || !chooser.choices)
			break;

		is_target = chooser.has_targets ? is_named[dev->index] :
						  is_default_target(&chooser, dev);
		/* Unbinding a driver removes a name such as nvme0n1, so remember the address. */
		history->is_target |= is_target;
		if (request->rows == PCIE_ROWS_WITH_NEIGHBOURS && history->is_target)
			choose_with_neighbours(&chooser, dev);
		else if (is_target)
			choose_target(&chooser, dev);
	}

	if (request->links && chooser.has_any)
		choose_for_loads(&chooser);
	if (chooser.lacks_cover && request->source != PCIE_KERNEL_SOURCE)
		pcie_pmu_families__find_unused(monitor->machine, &monitor->pmus);
	explain_lack_of_pmu(&chooser, refusal);
	if (!is_named)
		zfree(&chooser.choices);
	free(is_named);
	return chooser.choices;
}
