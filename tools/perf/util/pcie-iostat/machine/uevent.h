/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_UEVENT_H
#define __PERF_PCIE_IOSTAT_UEVENT_H

enum pcie_uevent_kind {
	/* A PCI function was added or removed. */
	PCIE_UEVENT_FUNCTION,
	PCIE_UEVENT_PMU_REMOVED,
	PCIE_UEVENT_PMU_DIED,
	/* Something else that a new look at sysfs would show. */
	PCIE_UEVENT_OTHER,
	/* Some uevents were dropped, so anything may have happened. */
	PCIE_UEVENT_OVERRUN,
};

/* @path is that of the device in sysfs. */
typedef void (*pcie_uevent_fn)(enum pcie_uevent_kind kind, const char *path, void *data);

int pcie_uevents__open(void);
void pcie_uevents__drain(int fd, pcie_uevent_fn fn, void *data);

#endif /* __PERF_PCIE_IOSTAT_UEVENT_H */
