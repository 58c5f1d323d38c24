/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_FINDING_H
#define __PERF_PCIE_IOSTAT_FINDING_H

#include <stdbool.h>

struct pcie_evidence;

#define PCIE_MAX_FINDINGS	8

struct pcie_finding {
	/* Programs rely on these. */
	const char *id;
	/* If not, @evidence says why it could not be checked. */
	bool is_found;
	const char *summary;
	char evidence[400];
	char advice[240];
	/* The address of the function that the evidence points to, or NULL. */
	const char *address;
};

/* What was found, worst first, and after that what could not be checked. */
struct pcie_findings {
	struct pcie_finding list[PCIE_MAX_FINDINGS];
	int nr, nr_found;
	char verdict[200];
};

void pcie_findings__make(struct pcie_findings *findings, const struct pcie_evidence *evidence);

#endif /* __PERF_PCIE_IOSTAT_FINDING_H */
