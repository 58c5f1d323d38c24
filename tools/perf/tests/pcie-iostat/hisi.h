/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TESTS_PCIE_IOSTAT_HISI_H
#define __PERF_TESTS_PCIE_IOSTAT_HISI_H

struct pcie_pmu;

/* The forms of the driver in drivers/perf/hisilicon, and the one on the PCIe PMU core. */
enum hisi_form { HISI_6_1, HISI_OPENEULER, HISI_6_12, HISI_SELF_DESCRIBED };

void fake_hisi__add_pmu(enum hisi_form form, int core, int first_id, int last_id);
void fake_hisi__add_port(int domain, int id);
int fake_hisi__probe(struct pcie_pmu *pmu, const char *terms);

#endif /* __PERF_TESTS_PCIE_IOSTAT_HISI_H */
