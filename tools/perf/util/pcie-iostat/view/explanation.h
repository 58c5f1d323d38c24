/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_EXPLANATION_H
#define __PERF_PCIE_IOSTAT_EXPLANATION_H

#include <linux/compiler.h>
#include <stdio.h>

#include "../explain/finding.h"
#include "../machine/model.h"
#include "../traffic/evidence.h"

struct pcie_head;
struct record;
struct strlist;

#define PCIE_LINE_WIDTH	79

/* Where pcie_print_wrapped() breaks lines. --live sets it to the width of its screen. */
extern int pcie_wrap_width;

/* All that --explain has to say about one device. */
struct pcie_explanation {
	struct pcie_evidence evidence;
	struct pcie_findings findings;
	struct pcie_model model;
};

void pcie_explanation__print_json(const struct pcie_explanation *explanation,
				  const struct pcie_head *head, double timestamp,
				  struct record *record);
void pcie_explanation__print_text(const struct pcie_explanation *explanation, struct strlist *told,
				  FILE *out);
void pcie_explanation__print_remarks(const struct pcie_explanation *explanation, FILE *out);
bool pcie_explanation__has_news(const struct pcie_explanation *explanation, struct strlist *told);
void pcie_print_wrapped(FILE *out, const char *label, int indent, const char *fmt, ...)
	__printf(4, 5);

#endif /* __PERF_PCIE_IOSTAT_EXPLANATION_H */
