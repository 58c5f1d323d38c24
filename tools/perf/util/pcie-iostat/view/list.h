/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_LIST_H
#define __PERF_PCIE_IOSTAT_LIST_H

#include <stdbool.h>

struct pcie_machine;
struct pcie_pmus;
struct record;

/* What 'perf iostat list' is to show. */
struct pcie_listing {
	const struct pcie_machine *machine;
	const struct pcie_pmus *pmus;
	/* For each function, or NULL if there are no targets. */
	const bool *is_target;
	/* Also the functions on root buses that move no data. */
	bool is_complete;
	/* Prints a table to the file of @record, in place of records. */
	bool is_table;
	struct record *record;
};

void pcie_listing__print(const struct pcie_listing *listing);

#endif /* __PERF_PCIE_IOSTAT_LIST_H */
