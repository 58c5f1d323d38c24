// SPDX-License-Identifier: GPL-2.0
/* The causes of a slow device that perf iostat --explain knows, and how it tells each. */
#include "../explain/finding.h"

#include <linux/kernel.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "../machine/aer.h"
#include "../explain/evidence.h"
#include "../traffic/figures.h"
#include "../machine/link.h"
#include "../base/names.h"
#include "../source/pmu.h"
#include "util/strlist.h"

/* perf-iostat(1) gives the reason for each. */
static const struct {
	double busy_bytes;
	double full_link, busy_neighbour, own_share;
	double bulk_flow, own_packets, small_writes, ample_payload, small_reads;
	double remote, interrupts, busy_command;
} thresholds = {
	.busy_bytes	= 1 << 20,	/* inbound payload below which a device is idle */
	.full_link	= 0.85,		/* of the link, with headers */
	.busy_neighbour	= 0.25,		/* of the link */
	.own_share	= 0.5,		/* of a full link's traffic */
	.bulk_flow	= 0.25,		/* of the device's inbound payload */
	.own_packets	= 0.8,		/* of the port's payload in that flow */
	.small_writes	= 0.6,		/* of the possible payload, up to ample_payload */
	.ample_payload	= 256,		/* bytes */
	.small_reads	= 192,		/* bytes */
	.remote		= 0.5,		/* of interrupts, or of the command's CPU time */
	.interrupts	= 10,		/* the fewest that show where they go */
	.busy_command	= 0.01,		/* CPU time, of the length of the run */
};

static const char * const direction_names[] = {
	[PCIE_TO_HOST]		= "to the host",
	[PCIE_TO_DEVICE]	= "to the device",
};

/* Adds a sentence to the evidence. */
static __printf(2, 3) void say(struct pcie_finding *finding, const char *fmt, ...)
{
	size_t len = strlen(finding->evidence), size = sizeof(finding->evidence);
	va_list args;

	len += scnprintf(finding->evidence + len, size - len, "%s", len ? " " : "");
	va_start(args, fmt);
	vscnprintf(finding->evidence + len, size - len, fmt, args);
	va_end(args);
}

static __printf(3, 4) void find(struct pcie_finding *finding, const struct pcie_dev *dev,
				const char *advice, ...)
{
	va_list args;

	finding->is_found = true;
	finding->address = dev ? dev->name : NULL;
	va_start(args, advice);
	vscnprintf(finding->advice, sizeof(finding->advice), advice, args);
	va_end(args);
}

static double inbound_bytes(const struct pcie_evidence *evidence)
{
	return evidence->figures.values[PCIE_INBOUND_READ] +
	       evidence->figures.values[PCIE_INBOUND_WRITE];
}

static bool is_idle(const struct pcie_evidence *evidence)
{
	double port_rate = evidence->port_rates[PCIE_TO_HOST] +
			   evidence->port_rates[PCIE_TO_DEVICE];

	return fmin(inbound_bytes(evidence), port_rate * evidence->figures.seconds) <
	       thresholds.busy_bytes;
}

static bool lacks_traffic(struct pcie_finding *finding, const struct pcie_evidence *evidence)
{
	if (!isnan(inbound_bytes(evidence)))
		return false;

	if (evidence->figures.status == PCIE_UNSUPPORTED ||
		 evidence->figures.percent_counted > 0)
		say(finding, "The PMU cannot tell its traffic from that of its neighbours.");
	else
		say(finding, "Its traffic was not counted (%s).",
		    pcie_status__name(evidence->figures.status));
	return true;
}

static bool lacks_link(struct pcie_finding *finding, struct pcie_rate link)
{
	if (!link.width)
		say(finding, "Its link is not known. It may be asleep, or not PCI Express.");
	return !link.width;
}

static void check_slow_slot(struct pcie_finding *finding, const struct pcie_evidence *evidence)
{
	struct pcie_rate limit = evidence->max_link;
	const struct pcie_dev *hop = NULL;

	if (lacks_link(finding, evidence->max_link))
		return;

	for (const struct pcie_dev *dev = evidence->dev; dev && dev->link; dev = pcie_dev__next_link(dev)) {
		struct pcie_rate best = pcie_link__best_rate(dev->link);

		if (best.width && pcie_rate__capacity(best) < pcie_rate__capacity(limit)) {
			limit = best;
			hop = pcie_rate__is_below(best, pcie_dev__max_rate(dev)) ?
			      dev->parent : dev;
		}
	}
	if (!hop)
		return;

	say(finding, "The device can do %g GT/s x%d, but %s %s allows %g GT/s x%d: %.0f%% of that.",
	    evidence->max_link.speed, evidence->max_link.width,
	    hop->parent ? "switch port" : "root port", hop->name, limit.speed, limit.width,
	    100 * pcie_rate__capacity(limit) / pcie_rate__capacity(evidence->max_link));
	find(finding, hop, "Move the device to a slot that has %g GT/s x%d all the way up.",
	     evidence->max_link.speed, evidence->max_link.width);
}

static void check_degraded_link(struct pcie_finding *finding, const struct pcie_evidence *evidence)
{
	const struct pcie_dev *first = NULL;

	if (lacks_link(finding, evidence->link))
		return;

	for (const struct pcie_dev *dev = evidence->dev; dev && dev->link; dev = pcie_dev__next_link(dev)) {
		struct pcie_rate link = pcie_evidence__fastest(evidence, dev);
		struct pcie_rate best = pcie_link__best_rate(dev->link);

		if (!pcie_rate__is_below(link, best))
			continue;

		first = first ?: dev;
		say(finding,
		    "The link above %s ran at %g GT/s x%d, and both ends can do %g GT/s x%d.",
		    dev->name, link.speed, link.width, best.speed, best.width);
	}

	if (!first)
		return;

	if (is_idle(evidence)) {
		say(finding, "But no load was seen, and some devices slow their link when idle.");
		return;
	}
	if (isnan(inbound_bytes(evidence)))
		say(finding, "Its load is not known. If it was idle, this may be to save power.");
	find(finding, first, "Reseat the device, check its riser or cable, and %s",
	     "look for a limit in the firmware's settings.");
}

static const struct pcie_load *busy_neighbour(const struct pcie_evidence *evidence)
{
	const struct pcie_load *busiest = NULL;

	for (int i = 0; i < PCIE_NR_DIRECTIONS; i++) {
		const struct pcie_load *load = &evidence->loads[i];

		if (load->all >= thresholds.full_link &&
		    load->neighbours_own >= thresholds.busy_neighbour &&
		    (!busiest || load->neighbours_own > busiest->neighbours_own))
			busiest = load;
	}
	return busiest;
}

static void check_busy_neighbour(struct pcie_finding *finding, const struct pcie_evidence *evidence)
{
	const struct pcie_load *load = busy_neighbour(evidence);
	char names[PCIE_ABRIDGED_SIZE];

	if (!evidence->shares_port || lacks_traffic(finding, evidence) ||
	    lacks_link(finding, evidence->link) || !load)
		return;

	say(finding, "%s (%s) takes %.0f%% of the link below %s, %s. This device takes %.0f%%.",
	    !(load->neighbour->names) ? "A function" :
	    pcie_names__abridge(load->neighbour->names, names, sizeof(names)),
	    load->neighbour->name, 100 * load->neighbours_own, load->link->parent->name,
	    direction_names[load->direction], 100 * load->own);
	find(finding, load->neighbour,
	     "Move one of the two to another root port, or run their work at different times.");
}

/* NULL if that is not known, as when the port has enough to fill a link that is not measured. */
static const struct pcie_load *fullest_link(const struct pcie_evidence *evidence)
{
	const struct pcie_load *load = pcie_evidence__fullest(evidence);

	if (load && load->all < thresholds.full_link &&
	    evidence->unknown_load >= thresholds.full_link)
		return NULL;
	return load;
}

static void check_full_link(struct pcie_finding *finding, const struct pcie_evidence *evidence)
{
	const struct pcie_load *load = fullest_link(evidence);
	struct pcie_rate link;

	if ((!load && lacks_traffic(finding, evidence)) || lacks_link(finding, evidence->link) ||
	    !load || load->all < thresholds.full_link)
		return;

	/* Otherwise the neighbour is the whole story. */
	if (load == busy_neighbour(evidence) && load->own < thresholds.own_share * load->all)
		return;

	link = pcie_evidence__fastest(evidence, load->link);
	say(finding, "Payload and headers take %.0f%% of the link below %s (%g GT/s x%d), %s.",
	    100 * load->all, load->link->parent->name, link.speed, link.width,
	    direction_names[load->direction]);
	if (load->neighbour)
		say(finding, "This device takes %.0f%%.", 100 * load->own);
	find(finding, load->link->parent,
	     "Use a faster or wider link, or spread the work over more root ports.");
}

static void report_errors(struct pcie_finding *finding, const struct pcie_evidence *evidence)
{
	const struct pcie_dev *first = NULL;

	for (const struct pcie_dev *dev = evidence->dev; dev; dev = dev->parent) {
		for (int i = PCIE_NR_SEVERITIES - 1; i >= 0; i--) {
			unsigned long long count = evidence->history[dev->index].errors_of_run[i];

			if (!count)
				continue;

			first = first ?: dev;
			say(finding, "%s reported %llu %s error%s.", dev->name, count,
			    pcie_severity_names[i], count > 1 ? "s" : "");
		}
	}
	if (evidence->duplicates > 0)
		say(finding, "Root port %s received about %.0f duplicate TLPs, %s",
		    evidence->dev->root->name, evidence->duplicates,
		    "which its link sends when an acknowledgment is lost or late.");

	if (first || evidence->duplicates > 0)
		find(finding, first ?: evidence->dev->root, "%s%s",
		     first ? "See the kernel log for their kind. " : "",
		     "Reseat the device, and check its riser or cable.");
}

static bool has_uncorrectable_errors(const struct pcie_evidence *evidence)
{
	return evidence->errors[PCIE_NONFATAL] || evidence->errors[PCIE_FATAL];
}

static void check_bad_errors(struct pcie_finding *finding, const struct pcie_evidence *evidence)
{
	if (has_uncorrectable_errors(evidence))
		report_errors(finding, evidence);
}

static void check_mild_errors(struct pcie_finding *finding, const struct pcie_evidence *evidence)
{
	if (!evidence->knows_errors && !(evidence->duplicates > 0))
		say(finding, "The kernel has no AER counters for it. The firmware may keep them.");
	else if (!has_uncorrectable_errors(evidence))
		report_errors(finding, evidence);
}

static void check_small_writes(struct pcie_finding *finding, const struct pcie_evidence *evidence)
{
	const struct pcie_sizes *sizes = &evidence->sizes;
	double mean = evidence->mean_sizes[PCIE_INBOUND_WRITE];

	/* Every device can do 128 bytes. */
	if (mean > thresholds.small_writes * fmin(sizes->possible_payload ?: 128,
						  thresholds.ample_payload))
		return;

	say(finding, "Its writes carry %.0f bytes on average.", mean);
	if (sizes->payload)
		say(finding, "The maximum payload is set to %d, and %d is possible.",
		    sizes->payload, sizes->possible_payload);

	if (sizes->payload < sizes->possible_payload &&
	    mean > thresholds.small_writes * sizes->payload)
		find(finding, evidence->dev, "Raise the maximum payload in the firmware's %s",
		     "settings, or boot with pci=pcie_bus_perf.");
	else
		find(finding, evidence->dev, "Use larger requests or frames.");
}

static void check_small_reads(struct pcie_finding *finding, const struct pcie_evidence *evidence)
{
	double mean = evidence->mean_sizes[PCIE_INBOUND_READ];
	int limit = evidence->sizes.read_request;

	if (mean >= thresholds.small_reads)
		return;

	say(finding, "Its read requests ask for %.0f bytes on average.", mean);
	if (limit)
		say(finding, "The maximum read request is set to %d, and %d is possible.", limit,
		    PCIE_MAX_READ_REQUEST);

	if (limit && limit < thresholds.small_reads)
		find(finding, evidence->dev,
		     "Raise the maximum read request to 512: setpci -s %s CAP_EXP+8.w=2000:7000",
		     evidence->dev->name);
	else if (!finding->is_found)
		find(finding, evidence->dev, "Use larger requests or frames.");
}

static void check_small_packets(struct pcie_finding *finding, const struct pcie_evidence *evidence)
{
	const char *doubt = NULL;

	if (lacks_traffic(finding, evidence))
		return;
	if (is_idle(evidence))
		doubt = "There was too little traffic to tell.";

	for (int flow = PCIE_INBOUND_WRITE; !doubt && flow >= PCIE_INBOUND_READ; flow--) {
		/* Commands and interrupts are small, and are all there is against the data. */
		if (evidence->figures.values[flow] < thresholds.bulk_flow * inbound_bytes(evidence))
			continue;

		if (isnan(evidence->mean_sizes[flow]))
			doubt = "The PMU did not count its packets.";
		else if (evidence->port_shares[flow] < thresholds.own_packets)
			doubt = "The PMU counts the whole port's packets, and others were busy.";
		else if (flow == PCIE_INBOUND_WRITE)
			check_small_writes(finding, evidence);
		else
			check_small_reads(finding, evidence);
	}
	if (!doubt && !evidence->sizes.payload)
		doubt = "Its limits are not known, so only the smallest packets show. Run as root.";
	if (doubt && !finding->is_found)
		say(finding, "%s", doubt);
}

static void check_remote_node(struct pcie_finding *finding, const struct pcie_evidence *evidence)
{
	double interrupts = evidence->interrupts.near + evidence->interrupts.far;
	double time = evidence->command.near + evidence->command.far;
	bool far_interrupts = interrupts >= thresholds.interrupts &&
			      evidence->interrupts.far > thresholds.remote * interrupts;
	bool is_work = time > thresholds.busy_command * evidence->nanoseconds && !is_idle(evidence);
	bool far_command = is_work && evidence->command.far > thresholds.remote * time;

	if (!evidence->has_nodes)
		return;

	if (evidence->node < 0)
		say(finding, "The firmware does not say which node the device is on.");
	else if (!is_work && interrupts < thresholds.interrupts)
		say(finding, "No command kept it busy, and there were too few interrupts.");
	if (!far_interrupts && !far_command)
		return;

	say(finding, "The device is on node %d.", evidence->node);
	if (far_interrupts)
		say(finding, "Other nodes handled %.0f%% of its interrupts.",
		    100 * evidence->interrupts.far / interrupts);
	if (far_command)
		say(finding, "The command spent %.0f%% of its time on other nodes.",
		    100 * evidence->command.far / time);
	find(finding, evidence->dev, "Run the work under 'numactl -N %d -m %d'%s", evidence->node,
	     evidence->node, far_interrupts ? ", and keep the interrupts on that node." : ".");
}

/* Worst first: faults, then what caps the throughput, then what takes a part of it. */
static const struct {
	const char *id, *summary;
	void (*check)(struct pcie_finding *finding, const struct pcie_evidence *evidence);
} rules[PCIE_MAX_FINDINGS] = {
	{ "link-errors", "The link has errors", check_bad_errors },
	{ "degraded-link", "A link trained below what both ends can do", check_degraded_link },
	{ "slow-slot", "The slot or a switch is slower than the device", check_slow_slot },
	{ "busy-neighbour", "A neighbour fills a shared link", check_busy_neighbour },
	{ "full-link", "The link is nearly full", check_full_link },
	{ "link-errors", "The link has errors", check_mild_errors },
	{ "small-packets", "Packets are small", check_small_packets },
	{ "remote-node", "The work runs on another NUMA node", check_remote_node },
};

static void give_verdict(struct pcie_findings *findings, const struct pcie_evidence *evidence)
{
	const struct pcie_load *load = fullest_link(evidence);
	char *text = findings->verdict;
	size_t size = sizeof(findings->verdict);

	if (findings->nr_found)
		scnprintf(text, size, "%s.", findings->list[0].summary);
	else if (!load)
		scnprintf(text, size, "Nothing was found, but the link's load is not known.");
	else if (is_idle(evidence))
		scnprintf(text, size, "%s The link has %.0f%% left. Measure again under load.",
			  "PCIe is not the limit of this run, in which the device was nearly idle.",
			  100 * (1 - load->all));
	else if (evidence->unknown_load > load->all)
		scnprintf(text, size, "PCIe is not the limit. Each link has at least %.0f%% left.",
			  100 * (1 - evidence->unknown_load));
	else
		scnprintf(text, size,
			  "PCIe is not the limit. At its fullest, %s, the link has %.0f%% left: %.0f MiB/s.",
			  direction_names[load->direction], 100 * (1 - load->all),
			  (1 - load->all) / MIB *
			  pcie_rate__capacity(pcie_evidence__fastest(evidence, load->link)));
}

void pcie_findings__make(struct pcie_findings *findings, const struct pcie_evidence *evidence)
{
	findings->nr = 0;
	findings->nr_found = 0;

	for (size_t i = 0; i < ARRAY_SIZE(rules); i++) {
		struct pcie_finding finding = { .id = rules[i].id, .summary = rules[i].summary };
		int place = findings->nr;

		rules[i].check(&finding, evidence);
		if (!*finding.evidence)
			continue;

		if (finding.is_found)
			place = findings->nr_found++;
		memmove(&findings->list[place + 1], &findings->list[place],
			(findings->nr++ - place) * sizeof(finding));
		findings->list[place] = finding;
	}
	give_verdict(findings, evidence);
}
