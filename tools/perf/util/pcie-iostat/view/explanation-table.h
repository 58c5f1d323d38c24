/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_EXPLANATION_TABLE_H
#define __PERF_PCIE_IOSTAT_EXPLANATION_TABLE_H

#include <stdio.h>

#include "util/strbuf.h"

struct pcie_explanation;

/* The whole machine at a glance. It starts as all zeros. */
struct pcie_overview {
	struct strbuf lines;
	/* The notes, and what was not checked, each with the devices that it holds for. */
	struct overview_remark *remarks;
	int nr_remarks;
	int nr_left_out;
};

void pcie_overview__add(struct pcie_overview *overview, const struct pcie_explanation *explanation);
void pcie_overview__print_table(const struct pcie_overview *overview, FILE *out);
void pcie_overview__print_remarks(const struct pcie_overview *overview, FILE *out);
void pcie_overview__exit(struct pcie_overview *overview);

#endif /* __PERF_PCIE_IOSTAT_EXPLANATION_TABLE_H */
