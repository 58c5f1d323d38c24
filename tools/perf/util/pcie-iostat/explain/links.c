// SPDX-License-Identifier: GPL-2.0
/* The rules about the speed and width of links. */
#include "rule.h"

#include <linux/pci_ids.h>
#include <math.h>

#define COUNT_LANES \
	"See how many lanes the slot is wired for, and how the firmware divides them. "
/* See pcie_set_target_speed(). */
#define LIFT_CAP \
	"Look for the slot's speed limit in the firmware's settings. Linux sets one too, to cool a device or for a link that fails to train, so read the kernel log before you lift it. "

bool pcie_finding__lacks_link(struct pcie_finding *finding, const struct pcie_evidence *evidence)
{
	if (evidence->has_unread_link)
		pcie_finding__say(finding, "Its link is down, or asleep and was not woken.");
	else if (!evidence->nr_hops && evidence->has_nominal_link)
		pcie_finding__say(finding, "The speed and width of its link are only nominal.");
	else if (!evidence->nr_hops)
		pcie_finding__say(finding, "No PCI Express link leads to it from a port.");
	else
		return false;
	return true;
}

/* Whether @hop at @rate carries less than @demand, or has shown that more is wanted. */
static bool holds_back(const struct pcie_evidence *evidence, const struct pcie_hop *hop,
		       struct pcie_rate rate, double demand)
{
	return pcie_rate__capacity(rate) < demand ||
	       pcie_evidence__is_limit(evidence, hop, PCIE_TO_HOST) ||
	       pcie_evidence__is_limit(evidence, hop, PCIE_TO_DEVICE);
}

/* The link that at its best is narrowest, if that is below what the card can do. */
static const struct pcie_hop *slow_slot(const struct pcie_evidence *evidence)
{
	double limit = pcie_rate__capacity(evidence->hops->facts.max);
	const struct pcie_hop *slowest = NULL;

	for (int i = 0; i < evidence->nr_hops; i++) {
		double capacity = pcie_rate__capacity(evidence->hops[i].facts.best);

		if (capacity && capacity < limit) {
			limit = capacity;
			slowest = &evidence->hops[i];
		}
	}
	return slowest;
}

static const struct pcie_dev *say_slot(struct pcie_finding *finding, const struct pcie_hop *card,
				       const struct pcie_hop *hop)
{
	struct pcie_rate best = hop->facts.best, max = card->facts.max;
	const struct pcie_dev *end = pcie_rate__is_below(best, hop->facts.max) ? hop->link->port :
										 hop->link->dev;

	pcie_finding__say(finding,
			  "The device can do %g GT/s x%d, but %s %s allows %g GT/s x%d: %.0f%% of that.",
			  max.speed, max.width, end->parent ? "switch port" : "root port",
			  end->name, best.speed, best.width,
			  100 * pcie_rate__capacity(best) / pcie_rate__capacity(max));
	return end;
}

void pcie_check_slow_slot(struct pcie_finding *finding, const struct pcie_evidence *evidence)
{
	const struct pcie_hop *card = evidence->hops, *hop = slow_slot(evidence);

	if (pcie_finding__lacks_link(finding, evidence) || !hop ||
	    !holds_back(evidence, hop, hop->facts.best, card->facts.demand))
		return;

	pcie_finding__find(finding, say_slot(finding, card, hop),
			   "Move the device to a slot that has %g GT/s x%d all the way up, if there is one.",
			   card->facts.max.speed, card->facts.max.width);
}

static bool is_capped(const struct pcie_hop *hop)
{
	return hop->rate.speed < hop->facts.best.speed &&
	       hop->rate.speed == hop->facts.port_settings.target_speed;
}

/*
 * A device that saves power lowers its link's speed, and perhaps its width too.
 * A GPU does so in steps, and under a light load. Others go to the lowest speed.
 * Captures of idle GPUs show that their ports keep their target speeds.
 */
static bool may_save_power(const struct pcie_evidence *evidence, const struct pcie_hop *hop)
{
	/* A GPU's sound function shares its link. */
	int class = evidence->dev->link->dev->class >> 8;
	double peak = fmax(hop->loads[PCIE_TO_HOST].peak, hop->loads[PCIE_TO_DEVICE].peak);

	if (hop->rate.speed >= hop->facts.best.speed || is_capped(hop))
		return false;
	if (hop == evidence->hops &&
	    (class == PCI_BASE_CLASS_DISPLAY || class == PCI_BASE_CLASS_ACCELERATOR))
		return !(peak >= pcie_thresholds.busy_gpu);
	return !hop->is_busy && hop->rate.speed == PCIE_LOWEST_SPEED;
}

static void say_rate(struct pcie_finding *finding, const struct pcie_hop *hop)
{
	pcie_finding__say(finding,
			  "The link above %s ran at %g GT/s x%d%s, and both ends can do %g GT/s x%d.",
			  hop->link->dev->name, hop->rate.speed, hop->rate.width,
			  hop->is_busy ? " under load" : "",
			  hop->facts.best.speed, hop->facts.best.width);
	if (is_capped(hop))
		pcie_finding__say(finding, "The target speed of port %s caps it at %g GT/s.",
				  hop->link->port->name, hop->rate.speed);
}

static void advise_on_rate(struct pcie_finding *finding, const struct pcie_hop *hop)
{
	bool lacks_lanes = hop->rate.width < hop->facts.best.width;
	const char *reseat = RESEAT, *speed = "";

	if (is_capped(hop)) {
		speed = LIFT_CAP;
		reseat = lacks_lanes ? RESEAT : "A faster link draws more power.";
	} else if (hop->rate.speed < hop->facts.best.speed && hop->facts.port_settings.state) {
		speed = "Run as root first, to see whether a target speed caps the link. ";
	}
	pcie_finding__find(finding, hop->link->dev, "%s%s%s", speed,
			   lacks_lanes ? COUNT_LANES : "", reseat);
}

void pcie_check_degraded_link(struct pcie_finding *finding, const struct pcie_evidence *evidence)
{
	const struct pcie_hop *resting = NULL;

	if (pcie_finding__lacks_link(finding, evidence))
		return;

	for (int i = 0; i < evidence->nr_hops; i++) {
		const struct pcie_hop *hop = &evidence->hops[i];

		if (!pcie_rate__is_below(hop->rate, hop->facts.best) ||
		    !holds_back(evidence, hop, hop->rate, hop->facts.demand))
			continue;

		if (may_save_power(evidence, hop)) {
			resting = resting ?: hop;
			continue;
		}
		say_rate(finding, hop);
		if (!finding->address)
			advise_on_rate(finding, hop);
	}

	if (resting && !finding->address) {
		say_rate(finding, resting);
		pcie_finding__say(finding,
				  "But no load was seen, and some devices slow their link when idle.");
	}
}

void pcie_check_narrow_link(struct pcie_finding *finding, const struct pcie_evidence *evidence)
{
	const struct pcie_hop *hop = slow_slot(evidence);
	const struct pcie_dev *where = NULL;

	if (hop && !holds_back(evidence, hop, hop->facts.best, evidence->hops->facts.demand))
		where = say_slot(finding, evidence->hops, hop);

	for (hop = evidence->hops; hop < evidence->hops + evidence->nr_hops; hop++) {
		if (pcie_rate__is_below(hop->rate, hop->facts.best) &&
		    !holds_back(evidence, hop, hop->rate, hop->facts.demand)) {
			say_rate(finding, hop);
			where = where ?: hop->link->dev;
		}
	}
	if (!where)
		return;

	pcie_finding__say(finding, "That carries all that the devices below it can use now.");
	pcie_finding__find(finding, where,
			   "Look again if you add devices, or bring up more or faster network ports.");
}
