/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_RUN_H
#define __PERF_PCIE_IOSTAT_RUN_H

struct pcie_options;
struct pcie_request;
struct pcie_view;

/* @views ends with NULL. Each of these returns the exit status. */
int pcie_iostat__run(const struct pcie_options *options, const struct pcie_request *request,
		     struct pcie_view * const *views);
int pcie_iostat__list(const struct pcie_options *options, const struct pcie_request *request);

#endif /* __PERF_PCIE_IOSTAT_RUN_H */
