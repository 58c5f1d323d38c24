/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_WORKLOAD_H
#define __PERF_PCIE_IOSTAT_WORKLOAD_H

#include <stdbool.h>
#include <sys/types.h>

struct evlist;

struct pcie_workload {
	const char *name;
	/* 0 unless it has started, and has yet to be reaped. */
	pid_t pid;
	/* As a shell would give it. */
	int status;
};

bool pcie_workload__exists(const char *word);
int pcie_workload__prepare(struct evlist *evlist, const char **command);
void pcie_workload__start(struct pcie_workload *workload, struct evlist *evlist, const char *name);
int pcie_workload__start_script(struct pcie_workload *workload, const char *script);
void pcie_workload__signal(const struct pcie_workload *workload, int signo);
bool pcie_workload__reap(struct pcie_workload *workload);

#endif /* __PERF_PCIE_IOSTAT_WORKLOAD_H */
