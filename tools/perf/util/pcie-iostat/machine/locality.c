// SPDX-License-Identifier: GPL-2.0
/* On which NUMA nodes a device's interrupts are handled, and the workload runs. */
#include "locality.h"

#include <limits.h>
#include <linux/kernel.h>
#include <linux/perf_event.h>
#include <linux/time64.h>
#include <perf/cpumap.h>
#include <perf/evsel.h>
#include <perf/threadmap.h>
#include <stdlib.h>
#include <string.h>

#include "../base/sysfs.h"
#include "identity.h"
#include "machine.h"
#include "util/cpumap.h"

/* In a task's stat file, the CPU comes this many fields after the state. */
#define STATE_TO_CPU	36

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

static void time_command(struct pcie_placement *placement, pid_t pid)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_TASK_CLOCK,
		.inherit = 1,
		.disabled = 1,
		.enable_on_exec = 1,
		/* This needs no privilege, and the clock runs in the kernel all the same. */
		.exclude_kernel = 1,
	};
	struct perf_thread_map *thread = perf_thread_map__new_array(1, &pid);

	placement->cpus = perf_cpu_map__new_online_cpus();
	placement->task_clock = thread && placement->cpus ? perf_evsel__new(&attr) : NULL;
	if (placement->task_clock &&
	    perf_evsel__open(placement->task_clock, placement->cpus, thread))
		pcie_placement__exit(placement);
	perf_thread_map__put(thread);
}

/* Watches a @command that has yet to start, a running @program, or with 0 for both nothing. */
void pcie_placement__init(struct pcie_placement *placement, const struct pcie_machine *machine,
			  pid_t command, pid_t program)
{
	*placement = (struct pcie_placement){ .program = program };
	/* perf would complain about a kernel without NUMA. */
	if (!sysfs_dir__has(machine->sysfs, "devices/system/node") || cpu__setup_cpunode_map())
		return;

	for (struct perf_cpu cpu = {}; cpu.cpu < cpu__max_cpu().cpu; cpu.cpu++)
		placement->has_nodes |= cpu__get_node(cpu) > 0;

	if (placement->has_nodes && command)
		time_command(placement, command);
	else if (placement->has_nodes && program)
		placement->seconds = calloc(cpu__max_cpu().cpu, sizeof(*placement->seconds));
}

void pcie_placement__exit(struct pcie_placement *placement)
{
	if (placement->task_clock) {
		perf_evsel__close(placement->task_clock);
		perf_evsel__delete(placement->task_clock);
	}
	perf_cpu_map__put(placement->cpus);
	free(placement->seconds);
	*placement = (struct pcie_placement){ .has_nodes = placement->has_nodes };
}

/* Returns the state of the task whose directory is @dir, or 0, and sets the CPU that it is on. */
static char read_task(const char *dir, int *cpu)
{
	char text[1024], *state, *field;

	sysfs_dir__read(dir, "stat", text, sizeof(text));
	/* The task's name comes before, in parentheses, and can hold anything. */
	state = strrchr(text, ')');
	field = state ? strchr(state, ' ') : NULL;
	for (int i = 0; field && i < STATE_TO_CPU; i++)
		field = strchr(field + 1, ' ');
	if (!field)
		return 0;

	*cpu = atoi(field);
	return state[2];
}

static int visit_threads(pid_t pid, sysfs_entry_fn fn, void *data)
{
	char dir[32];

	scnprintf(dir, sizeof(dir), "/proc/%d", pid);
	return sysfs_dir__for_each(dir, "task", fn, data);
}

static int is_alive(const char *path, const char *name __maybe_unused, void *data __maybe_unused)
{
	int cpu;

	/* This finds a state of 0 too. */
	return !strchr("ZX", read_task(path, &cpu));
}

/* A process that has ended is still there until its parent reaps it. */
bool pcie_process__is_alive(pid_t pid)
{
	return visit_threads(pid, is_alive, NULL) > 0;
}

struct sample {
	double *seconds, length;
};

/* A database may do its work in child processes, so those count too. */
static int sample_thread(const char *path, const char *name __maybe_unused, void *data)
{
	char text[4096], *rest = text;
	struct sample *sample = data;
	pid_t child;
	int cpu;

	if (read_task(path, &cpu) == 'R' && cpu >= 0 && cpu < cpu__max_cpu().cpu)
		sample->seconds[cpu] += sample->length;

	sysfs_dir__read(path, "children", text, sizeof(text));
	while ((child = strtol(rest, &rest, 10)) && *rest == ' ')
		visit_threads(child, sample_thread, sample);
	return 0;
}

/* Timing a running program would take an event for each of its threads on each CPU. */
void pcie_placement__sample(struct pcie_placement *placement, double seconds)
{
	struct sample sample = { .seconds = placement->seconds, .length = seconds };

	if (placement->seconds)
		visit_threads(placement->program, sample_thread, &sample);
}

/* In seconds of CPU time. Both are 0 if nothing was watched. */
struct pcie_locality pcie_placement__locality(const struct pcie_placement *placement, int node)
{
	struct pcie_locality sum = {};

	for (int i = 0; placement->task_clock && i < (int)perf_cpu_map__nr(placement->cpus); i++) {
		struct perf_counts_values time;

		if (!perf_evsel__read(placement->task_clock, i, 0, &time))
			add(&sum, node, perf_cpu_map__cpu(placement->cpus, i),
			    (double)time.val / NSEC_PER_SEC);
	}
	for (int cpu = 0; placement->seconds && cpu < cpu__max_cpu().cpu; cpu++)
		add(&sum, node, (struct perf_cpu){ .cpu = cpu }, placement->seconds[cpu]);
	return sum;
}

/* How much of all work would be on @node if it were spread evenly. */
double pcie_node__share_of_cpus(int node)
{
	double near = 0, all = 0;

	for (struct perf_cpu cpu = {}; cpu.cpu < cpu__max_cpu().cpu; cpu.cpu++) {
		near += cpu__get_node(cpu) == node;
		all += cpu__get_node(cpu) >= 0;
	}
	return near / all;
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
