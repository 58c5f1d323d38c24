/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_LOOKUP_H
#define __PERF_PCIE_IOSTAT_LOOKUP_H

#include <stdbool.h>
#include <stddef.h>

/* A mounted file system. */
struct pcie_mount {
	char type[64];
	/* Its sources, and then any layers and further disks, separated by colons. */
	char paths[4096];
};

bool pcie_lookup__device(const char *sysfs, const char *name, char *dir, size_t size);
bool pcie_lookup__disk_of_file(const char *sysfs, const char *path, char *dir, size_t size);
bool pcie_lookup__is_node(const char *path);
void pcie_lookup__mount(const char *path, struct pcie_mount *mount);

#endif /* __PERF_PCIE_IOSTAT_LOOKUP_H */
