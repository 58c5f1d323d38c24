/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_LOCALITY_H
#define __PERF_PCIE_IOSTAT_LOCALITY_H

#include <stdbool.h>
#include <sys/types.h>

struct pcie_dev;
struct pcie_machine;
struct perf_cpu_map;
struct perf_evsel;

/* How much of something happened on a function's NUMA node, and how much elsewhere. */
struct pcie_locality {
	double near, far;
};

/* Where the program that makes the load runs. */
struct pcie_placement {
	/* The machine has several nodes. Otherwise nothing is watched. */
	bool has_nodes;
	/* A command is timed on each CPU from its start. */
	struct perf_evsel *task_clock;
	struct perf_cpu_map *cpus;
	/* A program that runs already is sampled. These are its seconds on each CPU. */
	pid_t program;
	double *seconds;
};

/* NAN if nothing happened. */
static inline double pcie_locality__percent_far(struct pcie_locality sum)
{
	return 100 * sum.far / (sum.near + sum.far);
}

void pcie_placement__init(struct pcie_placement *placement, const struct pcie_machine *machine,
			  pid_t command, pid_t program);
void pcie_placement__sample(struct pcie_placement *placement, double seconds);
struct pcie_locality pcie_placement__locality(const struct pcie_placement *placement, int node);
void pcie_placement__exit(struct pcie_placement *placement);

struct pcie_locality pcie_locality__of_interrupts(const struct pcie_machine *machine,
						  const struct pcie_dev *dev);
double pcie_node__share_of_cpus(int node);
bool pcie_process__is_alive(pid_t pid);

#endif /* __PERF_PCIE_IOSTAT_LOCALITY_H */
