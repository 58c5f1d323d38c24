/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_ENCODE_H
#define __PERF_PCIE_IOSTAT_ENCODE_H

struct pcie_pmu;
struct perf_event_attr;

int pcie_pmu__encode(struct pcie_pmu *pmu, const char *terms, struct perf_event_attr *attr,
		     double *scale);
void pcie_pmu__forget_formats(struct pcie_pmu *pmu);
int pcie_pmu__open(const struct pcie_pmu *pmu, struct perf_event_attr *attr, int leader);
int pcie_pmu__try_terms(struct pcie_pmu *pmu, const char *terms);

#endif /* __PERF_PCIE_IOSTAT_ENCODE_H */
