/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_MODEL_H
#define __PERF_PCIE_IOSTAT_MODEL_H

#include <linux/types.h>

struct pcie_dev;

/* What a function is called by those who made it. Text that is not known is empty. */
struct pcie_model {
	u16 vendor_id, device_id;
	char vendor[128], name[256];
	/* Of its disks, if they are all alike. */
	char disk[64], firmware[32];
};

char *pcie_ids__read(void);
void pcie_dev__model(const struct pcie_dev *dev, const char *ids, struct pcie_model *model);

#endif /* __PERF_PCIE_IOSTAT_MODEL_H */
