/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_TARGET_H
#define __PERF_PCIE_IOSTAT_TARGET_H

#include <stdbool.h>

struct pcie_machine;
struct pcie_refusal;
struct strlist;

bool pcie_target__is_device(const char *sysfs, const char *word);
bool pcie_target__exists(const char *sysfs, const char *word);
int pcie_targets__add(struct strlist *targets, const char *sysfs, const char *word);
bool *pcie_targets__resolve(struct strlist *targets, const struct pcie_machine *machine,
			    struct pcie_refusal *refusal);

#endif /* __PERF_PCIE_IOSTAT_TARGET_H */
