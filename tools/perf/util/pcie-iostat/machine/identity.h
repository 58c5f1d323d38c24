/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_IDENTITY_H
#define __PERF_PCIE_IOSTAT_IDENTITY_H

#include <limits.h>
#include <linux/types.h>
#include <stdbool.h>

struct pcie_dev;
struct pcie_machine;

/* What tells a user which device this is. Text that is not known is empty. */
struct pcie_identity {
	char vendor_id[8], device_id[8];
	char driver[NAME_MAX + 1];
	/* The label of the physical slot. */
	char slot[NAME_MAX + 1];
	/* -1 if it is not known. */
	int node;
};

int pcie_machine__add_slots(struct pcie_machine *machine);
u16 pcie_dev__vendor(const struct pcie_dev *dev);
u16 pcie_dev__device(const struct pcie_dev *dev);
int pcie_dev__node(const struct pcie_dev *dev);
bool pcie_dev__is_external(const struct pcie_dev *dev);
void pcie_dev__identify(const struct pcie_machine *machine, const struct pcie_dev *dev,
			struct pcie_identity *identity);

#endif /* __PERF_PCIE_IOSTAT_IDENTITY_H */
