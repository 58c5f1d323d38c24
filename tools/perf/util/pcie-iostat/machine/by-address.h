/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_BY_ADDRESS_H
#define __PERF_PCIE_IOSTAT_BY_ADDRESS_H

#include <stddef.h>

struct intlist;
struct pcie_dev;

void *pcie_by_address__find(struct intlist *list, const struct pcie_dev *dev);
void *pcie_by_address__findnew(struct intlist *list, const struct pcie_dev *dev, size_t size);
void pcie_by_address__delete(struct intlist *list);

#endif /* __PERF_PCIE_IOSTAT_BY_ADDRESS_H */
