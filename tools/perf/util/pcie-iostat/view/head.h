/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_HEAD_H
#define __PERF_PCIE_IOSTAT_HEAD_H

#include "../machine/host.h"

struct pcie_report;
struct record;

/* Where, when and by what a report of --explain was made. */
struct pcie_head {
	struct pcie_host host;
	const char *version;
	/* For people: the host's name, what it is and runs, and the run. These are printable. */
	char title[512], machine[1024], run[160];
};

void pcie_head__init(struct pcie_head *head, const struct pcie_report *report);
void pcie_head__print_json(const struct pcie_head *head, struct record *record);

#endif /* __PERF_PCIE_IOSTAT_HEAD_H */
