/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_EXPLANATION_H
#define __PERF_PCIE_IOSTAT_EXPLANATION_H

#include <stdio.h>

struct pcie_evidence;
struct pcie_findings;
struct record;

void pcie_explanation__print_text(const struct pcie_evidence *evidence,
				  const struct pcie_findings *findings, FILE *out);
void pcie_explanation__print_json(const struct pcie_evidence *evidence,
				  const struct pcie_findings *findings, struct record *record);

#endif /* __PERF_PCIE_IOSTAT_EXPLANATION_H */
