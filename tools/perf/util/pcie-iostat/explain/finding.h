/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_FINDING_H
#define __PERF_PCIE_IOSTAT_FINDING_H

#include <stdbool.h>

struct pcie_evidence;

#define PCIE_MAX_FINDINGS	17

enum pcie_finding_kind {
	/* The evidence shows that this limits the device. */
	PCIE_FINDING,
	/* A setting that may. */
	PCIE_NOTE,
	/* It could not be checked, and @evidence says why. */
	PCIE_UNCHECKED,
};

struct pcie_finding {
	enum pcie_finding_kind kind;
	/* Programs rely on these. */
	const char *id;
	const char *summary;
	char evidence[640];
	/* If it has a second line, that is a command. */
	char advice[480];
	/* The address of the function that the evidence points to, or NULL. */
	const char *address;
};

/* Each kind is in order, worst first. */
struct pcie_findings {
	struct pcie_finding list[PCIE_MAX_FINDINGS];
	int nr;
	char verdict[320];
};

void pcie_findings__make(struct pcie_findings *findings, const struct pcie_evidence *evidence);
const struct pcie_finding *pcie_findings__next(const struct pcie_findings *findings,
					       enum pcie_finding_kind kind,
					       const struct pcie_finding *previous);

#endif /* __PERF_PCIE_IOSTAT_FINDING_H */
