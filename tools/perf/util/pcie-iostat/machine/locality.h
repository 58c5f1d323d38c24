/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_LOCALITY_H
#define __PERF_PCIE_IOSTAT_LOCALITY_H

#include <stdbool.h>
#include <sys/types.h>

struct pcie_dev;
struct pcie_machine;

/* How much of something happened on a function's NUMA node, and how much elsewhere. */
struct pcie_locality {
	double near, far;
};

/* NAN if nothing happened. */
static inline double pcie_locality__percent_far(struct pcie_locality sum)
{
	return 100 * sum.far / (sum.near + sum.far);
}

bool pcie_locality__init(pid_t command);
struct pcie_locality pcie_locality__of_interrupts(const struct pcie_machine *machine,
						  const struct pcie_dev *dev);
struct pcie_locality pcie_locality__of_command(const struct pcie_dev *dev);
void pcie_locality__exit(void);

#endif /* __PERF_PCIE_IOSTAT_LOCALITY_H */
