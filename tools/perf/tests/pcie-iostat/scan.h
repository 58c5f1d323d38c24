/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TESTS_PCIE_IOSTAT_SCAN_H
#define __PERF_TESTS_PCIE_IOSTAT_SCAN_H

#include "util/pcie-iostat/traffic/monitor.h"

typedef int (*probe_fn)(struct pcie_pmu *pmu, const char *terms);

int fake_monitor__scan(struct pcie_monitor *monitor, const char *targets, unsigned long measures,
		       probe_fn probe);
void fake_monitor__exit(struct pcie_monitor *monitor);
bool covers_are(probe_fn probe, const char *prefix, const char *expected);

#endif /* __PERF_TESTS_PCIE_IOSTAT_SCAN_H */
