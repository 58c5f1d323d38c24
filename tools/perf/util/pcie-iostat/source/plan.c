// SPDX-License-Identifier: GPL-2.0
/* Chooses the events that count for one function. */
#include "plan.h"

#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/zalloc.h>
#include <stdlib.h>
#include <string.h>

#include "../machine/machine.h"
#include "description.h"
#include "pmu.h"

#define MAX_EVENTS	(PCIE_PMUS_PER_PORT * PCIE_NR_MEASURES)

enum { STARTS_GROUP = 1, TAKES_COUNTER = 2 };

/* The part of a plan that one PMU counts. */
struct part {
	struct pcie_plan *plan;
	struct pcie_pmu *pmu;
	char filter[64];
};

static size_t plan_size(int nr_events)
{
	return sizeof(struct pcie_plan) + nr_events * sizeof(struct pcie_event);
}

static void add_event(const struct part *part, unsigned long measures, int flags,
		      const char *terms, const char *suffix)
{
	struct pcie_event *event = &part->plan->events[part->plan->nr_events];

	event->pmu = part->pmu;
	event->measures = measures;
	event->starts_group = flags & STARTS_GROUP || !part->plan->nr_events ||
			      event[-1].pmu != part->pmu;
	event->takes_counter = flags & TAKES_COUNTER;
	scnprintf(event->terms, sizeof(event->terms), "%s%s%s", terms, suffix, part->filter);
	part->plan->nr_events++;
}

/* A group has one filter, because some drivers confuse equal events within a group. */
static void add_events(const struct part *part, unsigned long measures)
{
	const struct pcie_pmu_description *desc = part->pmu->desc;
	int flow;

	for_each_set_bit(flow, &measures, PCIE_NR_FLOWS) {
		add_event(part, BIT(flow), TAKES_COUNTER, desc->flows[flow], "");
		if (flow < PCIE_NR_INBOUND_FLOWS && desc->remote_flows[flow])
			add_event(part, BIT(flow) | (measures & BIT(PCIE_REMOTE)), TAKES_COUNTER,
				  desc->remote_flows[flow], "");
	}

	/* Older drivers take one event of packets at a time, and never run a group with two. */
	for (int i = 0; i < PCIE_NR_DIRECTIONS; i++) {
		if (measures & BIT(PCIE_PAYLOAD(i)))
			add_event(part, BIT(PCIE_PAYLOAD(i)), STARTS_GROUP | TAKES_COUNTER,
				  desc->directions[i], "");
		if (measures & BIT(PCIE_REQUESTS(i)))
			add_event(part, BIT(PCIE_REQUESTS(i)), 0, desc->requests[i], "");
	}

	/* Small groups leave no counter idle, but packets must cover the same time as bytes. */
	for (int i = 0; i < PCIE_MAX_LATENCIES && measures & PCIE_LATENCY(i); i++) {
		add_event(part, BIT(PCIE_CYCLES(i)),
			  TAKES_COUNTER | (measures & PCIE_FLOWS ? 0 : STARTS_GROUP),
			  part->pmu->latencies[i], "_latency");
		add_event(part, BIT(PCIE_PACKETS(i)), 0, part->pmu->latencies[i], "_cnt");
	}

	if (measures && desc->heartbeat)
		add_event(part, 0, measures & BIT(PCIE_INBOUND_READ) ? 0 : TAKES_COUNTER,
			  desc->heartbeat, "");
	if (measures & BIT(PCIE_DUPLICATES))
		add_event(part, BIT(PCIE_DUPLICATES), STARTS_GROUP, desc->duplicates, "");
}

static void add_part(struct pcie_plan *plan, const struct pcie_cover *cover,
		     const struct pcie_dev *dev, unsigned long wanted)
{
	struct part part = { .plan = plan, .pmu = cover->pmu };
	unsigned long measures = pcie_pmu__measures(cover->pmu, wanted);
	const struct pcie_pmu_description *desc = cover->pmu->desc;

	plan->port_measures |= measures;
	if (!dev->nr_endpoints) {
		/* Nothing is there to make traffic, so leave the counters to others. */
		plan->measures |= measures;
		return;
	}

	if (dev == dev->root && cover->filter) {
		if (desc->port_filter)
			scnprintf(part.filter, sizeof(part.filter), ",%s=%#llx", desc->port_filter,
				  (unsigned long long)cover->filter);
	} else if (!dev->is_bridge && pcie_pmu__filters_requester(cover->pmu) &&
		   (dev->parent == dev->root || pcie_dev__is_express(dev))) {
		/*
		 * A device is the requester of its inbound traffic only, and a
		 * conventional PCI device borrows the ID of its bridge even for that.
		 */
		measures &= PCIE_INBOUND | BIT(PCIE_REMOTE);
		scnprintf(part.filter, sizeof(part.filter), ",%s=%#x", desc->requester_filter,
			  dev->address.id);
	} else {
		return;
	}

	plan->measures |= measures;
	add_events(&part, measures);
}

/* Plans as many of @measures as can be counted for @dev, whose root port has a PMU. */
struct pcie_plan *pcie_plan__new(const struct pcie_pmus *pmus, const struct pcie_dev *dev,
				 unsigned long measures)
{
	const struct pcie_cover *covers = pcie_pmus__cover(pmus, dev);
	struct pcie_plan *draft = zalloc(plan_size(MAX_EVENTS)), *plan;

	if (!draft)
		return NULL;

	draft->pmu = covers->pmu;
	for (int i = 0; i < PCIE_PMUS_PER_PORT && covers[i].pmu; i++)
		add_part(draft, &covers[i], dev, measures);

	plan = memdup(draft, plan_size(draft->nr_events));
	free(draft);
	return plan;
}

/* Either may be NULL. */
bool pcie_plan__equals(const struct pcie_plan *plan, const struct pcie_plan *other)
{
	if (!plan || !other)
		return plan == other;
	return plan->nr_events == other->nr_events &&
	       !memcmp(plan, other, plan_size(plan->nr_events));
}
