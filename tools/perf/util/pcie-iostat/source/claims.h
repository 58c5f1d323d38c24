/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_CLAIMS_H
#define __PERF_PCIE_IOSTAT_CLAIMS_H

#include <linux/types.h>
#include <stdbool.h>

struct pcie_dev;
struct pcie_machine;
struct pcie_pmu;
struct pcie_pmus;

/* The root ports that one PMU says it covers. A description's claim_ports() fills this in. */
struct pcie_claims {
	const struct pcie_machine *machine;
	struct pcie_pmus *pmus;
	struct pcie_pmu *pmu;

	struct pcie_claim {
		const struct pcie_dev *port;
		struct pcie_pmu *pmu;
		/* The value that selects @port, or 0 if that is not known. */
		u64 filter;
	} *list;
	int nr;
};

void pcie_claims__add(struct pcie_claims *claims, const struct pcie_dev *port, u64 filter);
int pcie_claims__select_die(struct pcie_claims *claims, int die, int cpu);
bool pcie_claims__read_domain(const struct pcie_claims *claims, u32 *domain);
void pcie_claims__grant(const struct pcie_claims *claims);

#endif /* __PERF_PCIE_IOSTAT_CLAIMS_H */
