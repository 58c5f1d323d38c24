/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_REFUSAL_H
#define __PERF_PCIE_IOSTAT_REFUSAL_H

#include <linux/compiler.h>

#define PCIE_SEE_LIST	"See 'perf iostat list' for what can be measured."

/*
 * The first reason why something cannot be done. The caller decides what that
 * means: an unknown target ends a run at its start, but not later on, when
 * devices come and go.
 */
struct pcie_refusal {
	/* A negative errno, or 0 if nothing was refused. */
	int err;
	/* Safe for a terminal. */
	char text[640];
};

void pcie_refusal__add(struct pcie_refusal *refusal, int err, const char *fmt, ...) __printf(3, 4);
int pcie_refusal__print(const struct pcie_refusal *refusal);

#endif /* __PERF_PCIE_IOSTAT_REFUSAL_H */
