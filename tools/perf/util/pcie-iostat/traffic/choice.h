/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_CHOICE_H
#define __PERF_PCIE_IOSTAT_CHOICE_H

#include <stdbool.h>

struct pcie_monitor;
struct pcie_refusal;
struct pcie_request;

/* What becomes of one function in the report. */
struct pcie_choice {
	bool has_row;
	/* The user asked for it, or for a device that its row counts. */
	bool is_named;
	/* See pcie_row::is_whole_port. */
	bool stands_in;
	/* See pcie_row::is_neighbour. */
	bool is_neighbour;
	/* Only in a root port: it or a function below it has a row. */
	bool is_in_use;
	/* Only in a root port: every endpoint below it has a row. */
	bool has_neighbours;
};

bool pcie_request__needs_pmu(const struct pcie_request *request);
struct pcie_choice *pcie_monitor__choose(struct pcie_monitor *monitor,
					 struct pcie_refusal *refusal);

#endif /* __PERF_PCIE_IOSTAT_CHOICE_H */
