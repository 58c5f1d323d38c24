/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_NAMES_H
#define __PERF_PCIE_IOSTAT_NAMES_H

#include <stdbool.h>
#include <stddef.h>

/* Enough for what pcie_names__abridge() keeps. */
#define PCIE_ABRIDGED_SIZE	272

int pcie_names__add(char **names, const char *more);
bool pcie_names__has(const char *names, const char *name);
const char *pcie_names__next(const char *names, char *name, size_t size);
char *pcie_names__abridge(const char *names, char *text, size_t size);

#endif /* __PERF_PCIE_IOSTAT_NAMES_H */
