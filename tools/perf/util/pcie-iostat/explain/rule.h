/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_RULE_H
#define __PERF_PCIE_IOSTAT_RULE_H

#include <linux/compiler.h>

#include "../traffic/evidence.h"
#include "../traffic/thresholds.h"
#include "finding.h"

#define RESEAT	"With the power off, reseat the device and check its riser or cable."

/* A rule says nothing, or says its evidence and finds, or only says why it cannot tell. */
typedef void pcie_rule(struct pcie_finding *finding, const struct pcie_evidence *evidence);

void pcie_finding__say(struct pcie_finding *finding, const char *fmt, ...) __printf(2, 3);
void pcie_finding__find(struct pcie_finding *finding, const struct pcie_dev *dev,
			const char *advice, ...) __printf(3, 4);

/* links.c */
pcie_rule pcie_check_degraded_link, pcie_check_slow_slot, pcie_check_narrow_link;
bool pcie_finding__lacks_link(struct pcie_finding *finding, const struct pcie_evidence *evidence);

/* loads.c */
pcie_rule pcie_check_line_rate, pcie_check_busy_neighbour, pcie_check_full_link;
pcie_rule pcie_check_small_packets, pcie_check_remote_node;
bool pcie_evidence__is_limit(const struct pcie_evidence *evidence, const struct pcie_hop *hop,
			     int direction);
void pcie_evidence__judge_load(const struct pcie_evidence *evidence, char *text, size_t size);

/* errors.c */
pcie_rule pcie_check_bad_errors, pcie_check_mild_errors, pcie_check_earlier_errors;

/* settings.c */
pcie_rule pcie_check_aspm, pcie_check_iommu, pcie_check_payload, pcie_check_tags;
pcie_rule pcie_check_ordering, pcie_check_acs;
void pcie_finding__advise_payload(struct pcie_finding *finding, const struct pcie_dev *dev);

#endif /* __PERF_PCIE_IOSTAT_RULE_H */
