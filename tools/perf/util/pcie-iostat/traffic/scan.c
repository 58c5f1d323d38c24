// SPDX-License-Identifier: GPL-2.0
/* Looks at the machine, at the start and after each change, and fits the rows to what is there. */
#include "scan.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "../source/kernel.h"
#include "../source/plan.h"
#include "choice.h"
#include "monitor.h"
#include "util/debug.h"

/* For the output, the workload's pipes, and reading sysfs. */
#define SPARE_FILES	10

/* Takes over @machine. The old one is left for the caller, since rows still point into it. */
static int inherit_history(struct pcie_monitor *monitor, struct pcie_machine *machine)
{
	struct pcie_history *history = calloc(machine->nr_devs + 1, sizeof(*history));

	for (int i = 0; history && monitor->machine && i < monitor->machine->nr_devs; i++) {
		const struct pcie_dev *old = &monitor->machine->devs[i];
		const struct pcie_dev *dev = pcie_machine__find(machine, old->name);

		if (dev)
			history[dev->index] = monitor->history[i];
		else
			pcie_history__exit(&monitor->history[i]);
	}
	free(monitor->history);
	monitor->history = history;
	monitor->machine = machine;
	return history ? 0 : -ENOMEM;
}

/* Gives a row to each chosen function that has none yet. */
static int add_rows(struct pcie_monitor *monitor, const struct pcie_choice *choices)
{
	struct list_head *rows = &monitor->rows;
	struct pcie_row *next = list_first_entry(rows, struct pcie_row, node);

	for (struct pcie_dev *dev = monitor->machine->devs; dev; dev = dev->next) {
		struct pcie_row *row;

		while (&next->node != rows && pcie_address__cmp(&next->address, &dev->address) < 0)
			next = list_next_entry(next, node);
		if (!choices[dev->index].has_row ||
		    (&next->node != rows && !pcie_address__cmp(&next->address, &dev->address)))
			continue;

		row = pcie_row__new(dev);
		if (!row)
			return -ENOMEM;

		row->id = monitor->nr_rows++;
		row->is_neighbour = choices[dev->index].is_neighbour;
		row->is_pmu_only = pcie_request__needs_pmu(&monitor->request);
		pcie_row__note_change(row);
		/* This starts the row's clock. */
		pcie_monitor__read_row(monitor, row);
		list_add_tail(&row->node, &next->node);
	}
	return 0;
}

static bool has_pmu(const struct pcie_monitor *monitor, const struct pcie_row *row)
{
	const struct pcie_pmu *pmu;

	/* A neighbour takes a PMU's counters from the targets only if a view has asked for that. */
	if (row->is_neighbour && monitor->request.rows != PCIE_ROWS_WITH_NEIGHBOURS)
		return false;
	if (!row->dev ||
	    !pcie_pmus__can_count(&monitor->pmus, row->dev, monitor->request.measures, NULL))
		return false;

	/* While the real PMU is unbound, an unused one is left with its port, and would count 0. */
	pmu = pcie_pmus__cover(&monitor->pmus, row->dev)->pmu;
	return !pmu->may_be_unused || !row->plan || pmu == row->plan->pmu;
}

static int follow_pmu(struct pcie_monitor *monitor, struct pcie_row *row)
{
	struct pcie_plan *plan;

	row->can_open = false;
	if (!has_pmu(monitor, row)) {
		pcie_monitor__close_events(monitor, row);
		row->pmu_is_down = row->dev && !row->is_empty && row->plan;
		return 0;
	}

	plan = pcie_plan__new(&monitor->pmus, row->dev, monitor->request.measures);
	if (!plan)
		return -ENOMEM;

	row->pmu_is_down = false;
	row->can_open = plan->nr_events;
	if (pcie_plan__equals(plan, row->plan)) {
		free(plan);
		return 0;
	}
	pcie_monitor__close_events(monitor, row);
	return pcie_row__set_plan(row, plan);
}

static void watch(struct pcie_monitor *monitor, struct pcie_row *row)
{
	monitor->history[row->dev->index].row = row;
	/* Reading its own link would make each interval of --rate dearer, for nothing. */
	if (row->is_neighbour && !monitor->request.samples)
		return;

	for (const struct pcie_dev *dev = row->dev; dev; dev = pcie_dev__walk(row->dev, dev))
		monitor->history[dev->index].is_watched = true;
	for (const struct pcie_dev *dev = row->dev->parent; dev; dev = dev->parent)
		monitor->history[dev->index].is_watched = true;
}

static int follow(struct pcie_monitor *monitor, struct pcie_row *row,
		  const struct pcie_choice *choices)
{
	const struct pcie_dev *dev = pcie_machine__find(monitor->machine, row->name);
	const struct pcie_choice *choice = dev ? &choices[dev->index] : NULL;
	int err = pcie_row__set_dev(row, dev);

	if (dev) {
		row->is_named |= choice->is_named;
		row->is_neighbour &= !choice->has_row || choice->is_neighbour;
		watch(monitor, row);
	}
	/* A named port that is no longer chosen has gained neighbours of its target. */
	row->is_whole_port = dev && (choice->stands_in ||
				     (row->is_named && !choice->has_row && dev->nr_endpoints > 1));
	return err ?: follow_pmu(monitor, row) ?: pcie_kernel_counters__follow(&row->kernel, dev);
}

/* Rows for whose events there are no files stay uncounted. */
static void reserve_files(struct pcie_monitor *monitor, struct pcie_refusal *refusal)
{
	unsigned long others = max(monitor->uevents, 2) + 1 + SPARE_FILES, events = 0;
	const struct pcie_row *row;
	struct rlimit limit;

	pcie_monitor__for_each_row(monitor, row)
		events += row->can_open ? row->plan->nr_events : 0;

	getrlimit(RLIMIT_NOFILE, &limit);
	/* Files that stay open get numbers above the events', and must leave as many free again. */
	if (limit.rlim_cur < others + 3 * events) {
		limit.rlim_cur = limit.rlim_max;
		setrlimit(RLIMIT_NOFILE, &limit);
	}
	sysfs_files__keep_below(min_t(rlim_t, limit.rlim_cur, INT_MAX) - events - SPARE_FILES);

	if (limit.rlim_cur >= others + events) {
		monitor->max_events = INT_MAX;
		return;
	}
	if (monitor->max_events == INT_MAX)
		pcie_refusal__add(refusal, -EMFILE,
				  "This needs %lu open files, but their limit is %lu. %s",
				  others + events, (unsigned long)limit.rlim_max,
				  "Raise it with 'ulimit -n', or name fewer targets.");
	monitor->max_events = limit.rlim_max - others;
}

static int fit_rows(struct pcie_monitor *monitor, struct pcie_refusal *refusal)
{
	struct pcie_choice *choices;
	struct pcie_row *row;
	int err = 0;

	if (monitor->request.source != PCIE_KERNEL_SOURCE)
		err = pcie_pmus__scan(&monitor->pmus, monitor->machine);
	if (err)
		return err;

	pcie_pmus__check_permission(&monitor->pmus);
	choices = pcie_monitor__choose(monitor, refusal);
	err = choices ? add_rows(monitor, choices) : -ENOMEM;
	pcie_monitor__for_each_row(monitor, row)
		err = err ?: follow(monitor, row, choices);
	free(choices);
	return err ?: pcie_monitor__prepare_loads(monitor);
}

/* Returns -1, after a message, if the run cannot go on. @refusal is NULL once it has begun. */
int pcie_monitor__scan(struct pcie_monitor *monitor, struct pcie_refusal *refusal)
{
	struct pcie_machine *old = monitor->machine, *machine;
	struct pcie_refusal failure = {};
	struct pcie_row *row;
	int err;

	monitor->needs_scan = false;
	machine = pcie_machine__new(monitor->request.sysfs, &failure);
	if (!machine)
		return pcie_refusal__print(&failure);

	err = inherit_history(monitor, machine) ?: fit_rows(monitor, refusal);
	pcie_monitor__for_each_row(monitor, row) {
		if (old && !err && pcie_kernel_counters__rewind_new(row->kernel, old))
			pcie_monitor__read_row(monitor, row);
	}
	pcie_machine__delete(old);
	if (err) {
		errno = -err;
		pr_err("Cannot read the devices and PMUs in %s: %m\n", monitor->request.sysfs);
		return err;
	}

	reserve_files(monitor, refusal ?: &failure);
	pcie_refusal__print(&failure);
	return 0;
}
