/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_CLASSDEV_H
#define __PERF_PCIE_IOSTAT_CLASSDEV_H

#include <stdbool.h>

struct pcie_dev;
struct pcie_machine;

int pcie_machine__add_classdevs(struct pcie_machine *machine);
void pcie_dev__delete_classdevs(struct pcie_dev *dev);
int pcie_dev__add_names_within(const struct pcie_dev *top, char **names);
bool pcie_dev__moves_data(const struct pcie_dev *dev);

#endif /* __PERF_PCIE_IOSTAT_CLASSDEV_H */
