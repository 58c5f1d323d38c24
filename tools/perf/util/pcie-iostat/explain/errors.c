// SPDX-License-Identifier: GPL-2.0
/* The rules about errors. */
#include "rule.h"

/* An advisory error, such as a harmless Unsupported Request, says nothing about the link. */
static u64 of_link(const u64 *counts, int severity)
{
	u64 advisory = severity == PCIE_CORRECTABLE ? counts[PCIE_ADVISORY] : 0;

	return counts[severity] > advisory ? counts[severity] - advisory : 0;
}

/* Says which errors there were, in the run or @before it. Returns the first to have any. */
static const struct pcie_dev *say_errors(struct pcie_finding *finding,
					 const struct pcie_evidence *evidence, bool before)
{
	const struct pcie_dev *first = NULL;

	for (int i = 0; i < evidence->nr_reporters; i++) {
		const struct pcie_reporter *reporter = &evidence->reporters[i];
		struct pcie_error_bits bits = before ? reporter->old_bits : reporter->new_bits;

		for (int severity = PCIE_FATAL; severity >= 0; severity--) {
			unsigned long long count = of_link(before ? reporter->counts.before :
							   reporter->counts.during, severity);

			if (count)
				pcie_finding__say(finding, "%s reported %llu %s error%s.",
						  reporter->dev->name, count,
						  pcie_severity_names[severity],
						  count > 1 ? "s" : "");
		}
		if (bits.correctable || bits.uncorrectable)
			pcie_finding__say(finding, "The status bits of %s show %s error.",
					  reporter->dev->name, bits.uncorrectable ?
					  "an uncorrectable" : "a correctable");
		if (*finding->evidence && !first)
			first = reporter->dev;
	}
	return first;
}

static void report_errors(struct pcie_finding *finding, const struct pcie_evidence *evidence)
{
	const struct pcie_dev *first = say_errors(finding, evidence, /*before=*/false);

	if (evidence->duplicates > 0) {
		pcie_finding__say(finding,
				  "Root port %s received about %.0f duplicate TLPs, which its link sends when an acknowledgment is lost or late.",
				  evidence->dev->root->name, evidence->duplicates);
		pcie_finding__find(finding, evidence->dev->root, RESEAT);
	}
	if (first)
		pcie_finding__find(finding, first,
				   "See the %s log for their kind. If they are of the physical or data link layer, turn the power off, reseat the device and check its riser or cable.",
				   evidence->knows_errors ? "kernel" : "firmware's");
}

static bool has_uncorrectable_errors(const struct pcie_evidence *evidence)
{
	for (int i = 0; i < evidence->nr_reporters; i++) {
		if (evidence->reporters[i].new_bits.uncorrectable)
			return true;
	}
	return evidence->errors[PCIE_NONFATAL] || evidence->errors[PCIE_FATAL];
}

void pcie_check_bad_errors(struct pcie_finding *finding, const struct pcie_evidence *evidence)
{
	if (has_uncorrectable_errors(evidence))
		report_errors(finding, evidence);
}

void pcie_check_mild_errors(struct pcie_finding *finding, const struct pcie_evidence *evidence)
{
	if (has_uncorrectable_errors(evidence))
		return;

	report_errors(finding, evidence);
	if (!finding->address && !evidence->knows_errors && evidence->dev->link)
		pcie_finding__say(finding,
				  "The kernel does not count its errors. The firmware may.%s",
				  evidence->settings.state == PCIE_CONFIG_DENIED ?
				  " Only root can read its status bits." : "");
}

void pcie_check_earlier_errors(struct pcie_finding *finding, const struct pcie_evidence *evidence)
{
	const struct pcie_dev *first = say_errors(finding, evidence, /*before=*/true);

	if (first)
		pcie_finding__find(finding, first,
				   "A link can have a few as it trains. Measure for longer, to see whether more come.");
}
