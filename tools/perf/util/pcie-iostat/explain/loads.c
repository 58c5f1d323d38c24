// SPDX-License-Identifier: GPL-2.0
/* The rules about traffic, and the verdict on a device that has no finding. */
#include "rule.h"

#include <linux/kernel.h>
#include <math.h>

#include "../base/names.h"

static const char * const direction_names[] = {
	[PCIE_TO_HOST]		= "to the host",
	[PCIE_TO_DEVICE]	= "to the device",
};

static bool is_idle(const struct pcie_evidence *evidence)
{
	return evidence->bytes < pcie_thresholds.busy_bytes;
}

static bool lacks_traffic(struct pcie_finding *finding, const struct pcie_evidence *evidence)
{
	const struct pcie_figures *figures = &evidence->figures;

	if (!isnan(evidence->bytes) || evidence->had_zeroes)
		return false;

	if (!pcie_figures__are_sound(figures))
		pcie_finding__say(finding, "The figures of its traffic are %s.",
				  pcie_status__name(figures->status));
	else if (figures->status == PCIE_UNSUPPORTED)
		pcie_finding__say(finding, "Neither a PMU nor the kernel counts its traffic.");
	else
		pcie_finding__say(finding, "Its traffic was not counted (%s).",
				  pcie_status__name(figures->status));
	return true;
}

static void say_when(struct pcie_finding *finding, const struct pcie_load *load)
{
	if (load->share_full >= pcie_thresholds.least_share)
		pcie_finding__say(finding,
				  "It was full for %.0f%% of the time, and the mean is %.0f%%.",
				  100 * load->share_full, 100 * load->mean);
}

static bool has_full_line(const struct pcie_evidence *evidence)
{
	return evidence->line_loads[PCIE_TO_HOST].is_full ||
	       evidence->line_loads[PCIE_TO_DEVICE].is_full;
}

void pcie_check_line_rate(struct pcie_finding *finding, const struct pcie_evidence *evidence)
{
	for (int way = 0; way < PCIE_NR_DIRECTIONS; way++) {
		if (!evidence->line_loads[way].is_full)
			continue;

		pcie_finding__say(finding, "%s %s at up to %.0f%% of its line rate of %g Gb/s.",
				  evidence->dev->name, way == PCIE_TO_HOST ? "received" : "sent",
				  100 * fmin(evidence->line_loads[way].peak, 1),
				  evidence->line_rate * 8 / 1e9);
		say_when(finding, &evidence->line_loads[way]);
		pcie_finding__find(finding, evidence->dev,
				   "PCIe is not the limit. Use a faster network port, or more ports.");
	}
}

/* The functions of one card cannot be moved apart. */
static bool is_shared_with_others(const struct pcie_evidence *evidence,
				  const struct pcie_load *load)
{
	return load->neighbour &&
	       pcie_dev__own_link(load->neighbour) != pcie_dev__own_link(evidence->dev);
}

/* Whether that link is full, and the device could otherwise go faster. */
bool pcie_evidence__is_limit(const struct pcie_evidence *evidence, const struct pcie_hop *hop,
			     int direction)
{
	const struct pcie_load *load = &hop->loads[direction];

	/* The spare port of a NIC is not held back when the other one runs at its line rate. */
	if (load->neighbour_fills_line && !is_shared_with_others(evidence, load) &&
	    !(load->own >= pcie_thresholds.least_load))
		return false;
	return load->is_full && !evidence->line_loads[direction].is_full;
}

/* Returns the fullest link that limits the device and that @fits, or NULL. */
static const struct pcie_hop *
find_limit(const struct pcie_evidence *evidence, int *direction,
	   bool (*fits)(const struct pcie_evidence *evidence, const struct pcie_load *load))
{
	const struct pcie_hop *fullest = NULL;

	*direction = PCIE_TO_HOST;
	for (int i = 0; i < evidence->nr_hops; i++) {
		const struct pcie_hop *hop = &evidence->hops[i];

		for (int way = 0; way < PCIE_NR_DIRECTIONS; way++) {
			if (!pcie_evidence__is_limit(evidence, hop, way) ||
			    !fits(evidence, &hop->loads[way]) ||
			    (fullest && hop->loads[way].peak <= fullest->loads[*direction].peak))
				continue;

			fullest = hop;
			*direction = way;
		}
	}
	return fullest;
}

static bool has_busy_neighbour(const struct pcie_evidence *evidence, const struct pcie_load *load)
{
	return is_shared_with_others(evidence, load) &&
	       load->neighbours_own >= pcie_thresholds.busy_neighbour;
}

/* Otherwise its neighbours are the whole story. */
static bool has_part_in(const struct pcie_evidence *evidence, const struct pcie_load *load)
{
	if (is_idle(evidence) && is_shared_with_others(evidence, load))
		return false;
	return !has_busy_neighbour(evidence, load) || load->own >= load->neighbours_own;
}

static void say_own_share(struct pcie_finding *finding, const struct pcie_evidence *evidence,
			  const struct pcie_load *load)
{
	if (is_shared_with_others(evidence, load) && !isnan(load->own))
		pcie_finding__say(finding, "This device takes %.0f%%.", 100 * load->own);
}

void pcie_check_busy_neighbour(struct pcie_finding *finding, const struct pcie_evidence *evidence)
{
	char names[PCIE_ABRIDGED_SIZE];
	const struct pcie_load *load;
	const struct pcie_hop *hop;
	int way;

	hop = find_limit(evidence, &way, has_busy_neighbour);
	if (!hop) {
		if (evidence->nr_hops > 1 && evidence->shares_port &&
		    !lacks_traffic(finding, evidence) &&
		    evidence->hops[evidence->nr_hops - 1].lacks_some)
			pcie_finding__say(finding,
					  "The traffic of some neighbours is not counted.");
		return;
	}

	load = &hop->loads[way];
	pcie_finding__say(finding, "%s (%s) takes %.0f%% of the link below %s, %s.",
			  load->neighbour->names ?
			  pcie_names__abridge(load->neighbour->names, names, sizeof(names)) :
			  "A function", load->neighbour->name, 100 * load->neighbours_own,
			  hop->link->port->name, direction_names[way]);
	say_own_share(finding, evidence, load);
	say_when(finding, load);
	pcie_finding__find(finding, load->neighbour,
			   "Move one of the two to another root port, or run their work at different times.");
}

void pcie_check_full_link(struct pcie_finding *finding, const struct pcie_evidence *evidence)
{
	const struct pcie_load *load;
	const struct pcie_hop *hop;
	int way;

	hop = find_limit(evidence, &way, has_part_in);
	if (!hop) {
		if (pcie_finding__lacks_link(finding, evidence))
			return;

		if (evidence->had_zeroes)
			pcie_finding__say(finding,
					  "Some writes were too fast for the link, and are left out. Either they were requests to write zeroes, which carry no data, or the link is nominal.");
		else if (isnan(pcie_evidence__peak(evidence, /*if_split=*/false)))
			lacks_traffic(finding, evidence);
		return;
	}

	load = &hop->loads[way];
	pcie_finding__say(finding,
			  "Payload and headers take up to %.0f%% of the link below %s (%g GT/s x%d), %s.",
			  100 * load->peak, hop->link->port->name, hop->rate.speed, hop->rate.width,
			  direction_names[way]);
	if (load->peak < pcie_thresholds.full_link)
		pcie_finding__say(finding,
				  "That fills it if the host splits completions into 64 or 128 bytes, as many do.");
	if (way == PCIE_TO_DEVICE && evidence->may_have_zeroes)
		pcie_finding__say(finding,
				  "This holds unless the writes were requests to write zeroes, which the kernel counts as data.");
	say_own_share(finding, evidence, load);
	say_when(finding, load);
	if (hop == evidence->hops && !pcie_rate__is_below(hop->rate, hop->facts.max))
		pcie_finding__find(finding, hop->link->port,
				   "The device has the best link that it can use. For more, spread the work over more devices, or use one with a faster link.");
	else
		pcie_finding__find(finding, hop->link->port,
				   "Use a faster or wider link, or spread the work over more root ports.");
}

static void check_small_writes(struct pcie_finding *finding, const struct pcie_evidence *evidence)
{
	const struct pcie_sizes *sizes = &evidence->settings.sizes;
	double mean = evidence->mean_sizes[PCIE_INBOUND_WRITE];

	/* Every device can do 128 bytes. */
	if (mean > pcie_thresholds.small_writes * fmin(sizes->possible_payload ?: 128,
						       pcie_thresholds.ample_payload))
		return;

	pcie_finding__say(finding, "Its writes carry %.0f bytes on average.", mean);
	if (sizes->payload < sizes->possible_payload &&
	    mean > pcie_thresholds.small_writes * sizes->payload)
		pcie_finding__advise_payload(finding, evidence->dev);
	else
		pcie_finding__find(finding, evidence->dev, "Use larger requests or frames.");

	if (sizes->payload)
		pcie_finding__say(finding, "The maximum payload is set to %d, and %d is possible.",
				  sizes->payload, sizes->possible_payload);
}

/* pcie_set_readrq() keeps the size down where a larger one is fatal, and sysfs does not say so. */
static void check_small_reads(struct pcie_finding *finding, const struct pcie_evidence *evidence)
{
	double mean = evidence->mean_sizes[PCIE_INBOUND_READ];
	int limit = evidence->settings.sizes.read_request;

	if (mean >= pcie_thresholds.small_reads)
		return;

	pcie_finding__say(finding, "Its read requests ask for %.0f bytes on average.", mean);
	if (limit)
		pcie_finding__say(finding, "The maximum read request is set to %d.", limit);

	if (limit && limit < pcie_thresholds.small_reads)
		pcie_finding__find(finding, evidence->dev,
				   "Raise the maximum read request%s in the settings of the firmware or the driver. Do not write the register: Linux keeps it low on some hosts, and with pci=pcie_bus_perf, where more causes fatal errors.",
				   evidence->is_virtual_function ?
				   " of its physical function" : "");
	else if (!finding->address)
		pcie_finding__find(finding, evidence->dev, "Use larger requests or frames.");
}

void pcie_check_small_packets(struct pcie_finding *finding, const struct pcie_evidence *evidence)
{
	const double *rates = evidence->dma_rates;
	const char *doubt = NULL;

	if (!(pcie_evidence__peak(evidence, /*if_split=*/false) >= pcie_thresholds.nearly_full) ||
	    has_full_line(evidence) || is_idle(evidence) || lacks_traffic(finding, evidence))
		return;

	for (int flow = PCIE_INBOUND_WRITE; flow >= PCIE_INBOUND_READ; flow--) {
		/* Commands and interrupts are small, and are all there is against the data. */
		if (rates[flow] <= pcie_thresholds.bulk_flow *
				   (rates[PCIE_INBOUND_READ] + rates[PCIE_INBOUND_WRITE]))
			continue;

		if (isnan(evidence->mean_sizes[flow]))
			doubt = "No PMU counted its packets.";
		else if (evidence->port_shares[flow] < pcie_thresholds.own_packets)
			doubt = "The PMU counts the whole port's packets, and others were busy.";
		else if (flow == PCIE_INBOUND_WRITE)
			check_small_writes(finding, evidence);
		else
			check_small_reads(finding, evidence);
	}
	if (doubt && !finding->address)
		pcie_finding__say(finding, "%s", doubt);
}

/* Says so if at least @least of something happened, and it kept away from the device's node. */
static bool say_if_far(struct pcie_finding *finding, const struct pcie_evidence *evidence,
		       struct pcie_locality where, double least, const char *verb,
		       const char *object)
{
	double all = where.near + where.far;

	if (!(all >= least && where.near < pcie_thresholds.local * evidence->node_share * all))
		return false;

	pcie_finding__say(finding, "Other nodes %s %.0f%% of %s.", verb, 100 * where.far / all,
			  object);
	return true;
}

void pcie_check_remote_node(struct pcie_finding *finding, const struct pcie_evidence *evidence)
{
	const struct pcie_thresholds *limits = &pcie_thresholds;
	double own_peak = fmax(evidence->peak_rates[PCIE_TO_HOST],
			       evidence->peak_rates[PCIE_TO_DEVICE]);
	double work = fmax(limits->busy_command * evidence->seconds, limits->command_seconds);
	bool has_far_interrupts;

	if (!evidence->has_nodes || is_idle(evidence) || has_full_line(evidence) ||
	    own_peak < limits->least_load * evidence->capacity || lacks_traffic(finding, evidence))
		return;

	if (evidence->node < 0) {
		pcie_finding__say(finding,
				  "The firmware does not say which node the device is on.");
		return;
	}

	has_far_interrupts = say_if_far(finding, evidence, evidence->interrupts, limits->interrupts,
					"handled", "its interrupts");
	say_if_far(finding, evidence, evidence->command, work, "ran", "the program's CPU time");
	say_if_far(finding, evidence, evidence->dma, limits->busy_bytes, "hold",
		   "the memory of its DMA");
	if (!*finding->evidence)
		return;

	pcie_finding__say(finding, "The device is on node %d.", evidence->node);
	pcie_finding__find(finding, evidence->dev,
			   "%s It then has only that node's CPUs and memory. Start it from this shell:\nnumactl -N %d -m %d \"$SHELL\"",
			   has_far_interrupts ? "Keep the work and the interrupts on that node." :
			   "Keep the work on that node.", evidence->node, evidence->node);
}

/* By how much of itself the load may be too low. */
static double doubt_of(const struct pcie_figures *figures)
{
	if (figures->source == PCIE_KERNEL_SOURCE)
		return pcie_thresholds.doubt_of_kernel;
	if (figures->status == PCIE_EXACT)
		return 0;
	return fmax(2 * figures->error, pcie_thresholds.doubt_of_estimate);
}

/* What the loads of the links do not cover. */
static const char *blind_spot(const struct pcie_evidence *evidence)
{
	if (evidence->has_nominal_link || evidence->has_unread_link)
		return "the limit of a link on its way is not known";
	if (evidence->hops[evidence->nr_hops - 1].lacks_some)
		return "the traffic of some neighbours is not counted";
	if (isnan(evidence->hops->loads->share_full) &&
	    evidence->seconds > pcie_thresholds.least_seconds)
		return "it was counted too seldom to show bursts";
	return NULL;
}

static void judge_room(const struct pcie_evidence *evidence, char *text, size_t size)
{
	const struct pcie_hop *up = pcie_evidence__fullest(evidence, PCIE_TO_HOST);
	const struct pcie_hop *down = pcie_evidence__fullest(evidence, PCIE_TO_DEVICE);
	int way = down->loads[PCIE_TO_DEVICE].peak_if_split > up->loads[PCIE_TO_HOST].peak_if_split;
	const struct pcie_hop *hop = way == PCIE_TO_HOST ? up : down;
	const struct pcie_load *load = &hop->loads[way];
	double doubt = doubt_of(&evidence->figures), room = 1 - load->peak_if_split;
	const char *about = load->peak_if_split > load->peak + 0.01 ? "at least " :
			    doubt ? "about " : "";
	int len;

	if (load->peak_if_split * (1 + doubt) >= pcie_thresholds.full_link) {
		scnprintf(text, size,
			  "PCIe may be the limit. The link is about %.0f%% full at its peak, %s, and %.0f%% on average.",
			  100 * load->peak_if_split, direction_names[way],
			  100 * load->mean * load->peak_if_split / load->peak);
		return;
	}

	if (blind_spot(evidence))
		len = scnprintf(text, size, "Nothing was found, but %s.", blind_spot(evidence));
	else
		len = scnprintf(text, size, "PCIe is not the limit%s%s.", is_idle(evidence) ?
				" of this run, in which the device was nearly idle" : "",
				evidence->figures.source == PCIE_KERNEL_SOURCE ?
				", going by the kernel's counters" : "");

	if (is_idle(evidence))
		scnprintf(text + len, size - len, " Measure again under load.");
	else
		scnprintf(text + len, size - len,
			  " %s, %s, the link has %s%.0f%% left: %.0f MiB/s.%s",
			  isnan(load->share_full) ? "On average" : "At its peak",
			  direction_names[way], about, 100 * room,
			  room * pcie_rate__capacity(hop->rate) / MIB, evidence->has_hidden_uplink ?
			  " That leaves out the chipset's shared uplink, which is not shown." : "");
}

void pcie_evidence__judge_load(const struct pcie_evidence *evidence, char *text, size_t size)
{
	if (!evidence->nr_hops)
		scnprintf(text, size,
			  "Nothing was found, but what its link can carry is not known.");
	else if (evidence->had_zeroes ||
		 isnan(evidence->hops->loads[PCIE_TO_HOST].peak +
		       evidence->hops->loads[PCIE_TO_DEVICE].peak))
		scnprintf(text, size, "Nothing was found, but the link's load is not known.");
	else
		judge_room(evidence, text, size);
}
