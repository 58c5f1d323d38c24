// SPDX-License-Identifier: GPL-2.0
/* Puts the evidence about one device to every rule, and gives the verdict. */
#include "rule.h"

#include <linux/kernel.h>
#include <stdarg.h>
#include <string.h>

/* Worst first: faults, then what caps the throughput, then what takes a part of it. */
static const struct {
	enum pcie_finding_kind kind;
	const char *id;
	pcie_rule *check;
	const char *summary;
} rules[PCIE_MAX_FINDINGS] = {
	{ PCIE_FINDING, "link-errors", pcie_check_bad_errors, "The link has errors" },
	{ PCIE_FINDING, "degraded-link", pcie_check_degraded_link,
	  "A link runs below what both ends can do" },
	{ PCIE_FINDING, "slow-slot", pcie_check_slow_slot,
	  "The slot or a switch is slower than the device" },
	{ PCIE_FINDING, "line-rate", pcie_check_line_rate, "The network port is the limit" },
	{ PCIE_FINDING, "busy-neighbour", pcie_check_busy_neighbour,
	  "A neighbour fills a shared link" },
	{ PCIE_FINDING, "full-link", pcie_check_full_link, "The link is nearly full" },
	{ PCIE_FINDING, "link-errors", pcie_check_mild_errors, "The link has errors" },
	{ PCIE_FINDING, "small-packets", pcie_check_small_packets, "Packets are small" },
	{ PCIE_FINDING, "remote-node", pcie_check_remote_node,
	  "The work runs on another NUMA node" },

	{ PCIE_NOTE, "earlier-errors", pcie_check_earlier_errors,
	  "The link had errors before this run" },
	{ PCIE_NOTE, "narrow-link", pcie_check_narrow_link,
	  "A link is below the card's best, but it is enough" },
	{ PCIE_NOTE, "aspm", pcie_check_aspm,
	  "The link sleeps to save power, which adds latency" },
	{ PCIE_NOTE, "iommu-strict", pcie_check_iommu,
	  "Each unmap waits for the IOMMU, for more isolation" },
	{ PCIE_NOTE, "small-payload", pcie_check_payload,
	  "Packets carry 128 bytes, and could carry more" },
	{ PCIE_NOTE, "extended-tags", pcie_check_tags,
	  "They are off, so only 32 reads can be in flight" },
	{ PCIE_NOTE, "relaxed-ordering", pcie_check_ordering,
	  "It is off, so packets wait for each other" },
	{ PCIE_NOTE, "acs-redirect", pcie_check_acs,
	  "For isolation, peers talk through the root port" },
};

/* Adds a sentence to the evidence. */
void pcie_finding__say(struct pcie_finding *finding, const char *fmt, ...)
{
	size_t len = strlen(finding->evidence), size = sizeof(finding->evidence);
	va_list args;

	len += scnprintf(finding->evidence + len, size - len, "%s", len ? " " : "");
	va_start(args, fmt);
	vscnprintf(finding->evidence + len, size - len, fmt, args);
	va_end(args);
}

/* Says that the rule holds, where, and what to do about it. */
void pcie_finding__find(struct pcie_finding *finding, const struct pcie_dev *dev,
			const char *advice, ...)
{
	va_list args;

	finding->address = dev->name;
	va_start(args, advice);
	vscnprintf(finding->advice, sizeof(finding->advice), advice, args);
	va_end(args);
}

/* Returns the next of that @kind, the first if @previous is NULL, or NULL. */
const struct pcie_finding *pcie_findings__next(const struct pcie_findings *findings,
					       enum pcie_finding_kind kind,
					       const struct pcie_finding *previous)
{
	for (int i = previous ? previous - findings->list + 1 : 0; i < findings->nr; i++) {
		if (findings->list[i].kind == kind)
			return &findings->list[i];
	}
	return NULL;
}

void pcie_findings__make(struct pcie_findings *findings, const struct pcie_evidence *evidence)
{
	const struct pcie_finding *worst;

	findings->nr = 0;
	for (size_t i = 0; i < ARRAY_SIZE(rules); i++) {
		struct pcie_finding *finding = &findings->list[findings->nr];

		*finding = (struct pcie_finding){ .id = rules[i].id, .summary = rules[i].summary };
		rules[i].check(finding, evidence);
		finding->kind = finding->address ? rules[i].kind : PCIE_UNCHECKED;
		findings->nr += !!*finding->evidence;
	}

	worst = pcie_findings__next(findings, PCIE_FINDING, NULL);
	if (worst)
		scnprintf(findings->verdict, sizeof(findings->verdict), "%s.", worst->summary);
	else
		pcie_evidence__judge_load(evidence, findings->verdict, sizeof(findings->verdict));
}
