// SPDX-License-Identifier: GPL-2.0
/* On which NUMA nodes a device's interrupts are handled, and the workload runs. */
#include "locality.h"

#include <limits.h>
#include <linux/kernel.h>
#include <linux/perf_event.h>
#include <perf/cpumap.h>
#include <perf/evsel.h>
#include <perf/threadmap.h>
#include <stdlib.h>
#include <string.h>

#include "../base/sysfs.h"
#include "identity.h"
#include "machine.h"
#include "util/cpumap.h"

/* The workload's time on each CPU. */
static struct perf_evsel *task_clock;
static struct perf_cpu_map *watched_cpus;

struct interrupts {
	const char *sysfs;
	int node;
	struct pcie_locality sum;
};

static void add(struct pcie_locality *sum, int node, struct perf_cpu cpu, double amount)
{
	if (cpu__get_node(cpu) == node)
		sum->near += amount;
	else
		sum->far += amount;
}

static void watch_command(pid_t pid)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_TASK_CLOCK,
		.inherit = 1,
		.disabled = 1,
		.enable_on_exec = 1,
	};
	struct perf_thread_map *thread = perf_thread_map__new_array(1, &pid);

	watched_cpus = perf_cpu_map__new_online_cpus();
	task_clock = thread && watched_cpus ? perf_evsel__new(&attr) : NULL;
	if (task_clock && perf_evsel__open(task_clock, watched_cpus, thread))
		pcie_locality__exit();
	perf_thread_map__put(thread);
}

/* @command has yet to start, or is not above 0. Returns whether there are several nodes. */
bool pcie_locality__init(pid_t command)
{
	bool has_nodes = false;

	if (cpu__setup_cpunode_map())
		return false;

	for (struct perf_cpu cpu = {}; cpu.cpu < cpu__max_cpu().cpu; cpu.cpu++)
		has_nodes |= cpu__get_node(cpu) > 0;

	if (has_nodes && command > 0)
		watch_command(command);
	return has_nodes;
}

void pcie_locality__exit(void)
{
	if (task_clock) {
		perf_evsel__close(task_clock);
		perf_evsel__delete(task_clock);
		task_clock = NULL;
	}
	perf_cpu_map__put(watched_cpus);
	watched_cpus = NULL;
}

/* In nanoseconds of CPU time. Both are 0 if there is no command, or it cannot be watched. */
struct pcie_locality pcie_locality__of_command(const struct pcie_dev *dev)
{
	struct pcie_locality sum = {};
	int node = pcie_dev__node(dev);

	for (int i = 0; task_clock && i < (int)perf_cpu_map__nr(watched_cpus); i++) {
		struct perf_counts_values time;

		if (!perf_evsel__read(task_clock, i, 0, &time))
			add(&sum, node, perf_cpu_map__cpu(watched_cpus, i), time.val);
	}
	return sum;
}

static int add_interrupt(const char *path __maybe_unused, const char *irq, void *data)
{
	struct interrupts *interrupts = data;
	char file[PATH_MAX], text[1 << 16], *rest = text, *count;
	struct perf_cpu cpu = {};

	scnprintf(file, sizeof(file), "kernel/irq/%s/per_cpu_count", irq);
	sysfs_dir__read(interrupts->sysfs, file, text, sizeof(text));
	for (; cpu.cpu < cpu__max_cpu().cpu && (count = strsep(&rest, ",")); cpu.cpu++)
		add(&interrupts->sum, interrupts->node, cpu, strtod(count, NULL));
	return 0;
}

/*
 * Since they were set up. Their affinities would not do: a device with a queue
 * for each CPU has interrupts on every node, and uses those where the work is.
 */
struct pcie_locality pcie_locality__of_interrupts(const struct pcie_machine *machine,
						  const struct pcie_dev *dev)
{
	struct interrupts interrupts = { .sysfs = machine->sysfs, .node = pcie_dev__node(dev) };
	char irq[16];

	if (sysfs_dir__has(dev->dir, "msi_irqs"))
		sysfs_dir__for_each(dev->dir, "msi_irqs", add_interrupt, &interrupts);
	else if (sysfs_dir__read(dev->dir, "irq", irq, sizeof(irq)) && atoi(irq))
		add_interrupt(NULL, irq, &interrupts);
	return interrupts.sum;
}
