/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_PROMETHEUS_H
#define __PERF_PCIE_IOSTAT_PROMETHEUS_H

#include <stdbool.h>
#include <stdio.h>

#include "../source/reading.h"

struct pcie_link;
struct pcie_monitor;
struct pcie_recent;

/* The series of one metric that have one address. */
struct pcie_series {
	FILE *out;
	const char *name, *address;
};

/* Names and values in turn. */
#define PCIE_LABELS(...) ((const char * const []){ __VA_ARGS__, NULL })

struct pcie_series pcie_metric__begin(FILE *out, const char *name, const char *type,
				      const char *help);
void pcie_series__print(const struct pcie_series *series, const char * const *labels, int decimals,
			double value);

void pcie_prometheus__print_rows(FILE *out, const struct pcie_monitor *monitor);
void pcie_prometheus__print_links(FILE *out, const struct pcie_recent *recent);
bool pcie_prometheus__has_link(const struct pcie_monitor *monitor, const struct pcie_link *link);

static inline const char *pcie_direction__label(enum pcie_direction direction)
{
	return direction == PCIE_TO_HOST ? "to_host" : "to_device";
}

#endif /* __PERF_PCIE_IOSTAT_PROMETHEUS_H */
