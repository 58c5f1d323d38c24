/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_HOST_H
#define __PERF_PCIE_IOSTAT_HOST_H

/* What tells a reader which machine a report is about. Text that is not known is empty. */
struct pcie_host {
	char name[80];
	/* Its maker and product, and the version of its firmware. */
	char model[160], firmware[80];
	/* As 'uname -r' prints it. */
	char kernel[80];
};

void pcie_host__read(struct pcie_host *host, const char *sysfs);

#endif /* __PERF_PCIE_IOSTAT_HOST_H */
