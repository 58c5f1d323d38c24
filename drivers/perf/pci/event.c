// SPDX-License-Identifier: GPL-2.0-only
/*
 * PCIe PMU core: perf's callbacks.
 *
 * An event counts how far its counter's total has moved from the event's own
 * baseline. Events that share a counter therefore cannot disturb each other.
 */
#include <linux/pci.h>
#include <linux/pm_runtime.h>
#include <linux/slab.h>

#include "core.h"

/* The core's part of an event, in perf_event::pmu_private */
struct pcie_pmu_event {
	struct pcie_pmu_encoding encoding;
	u64 group;			/* the ID of its group's first leader */
	struct pcie_pmu_claim *claim;	/* valid from add to del */
	u64 baseline;			/* the counter's total at the last update */
	struct pci_dev *port;		/* the port that it keeps awake, or NULL */
};

static struct pcie_pmu_claim *pcie_pmu_claim_for(struct pcie_pmu_core *core,
						 struct pcie_pmu_claims *claims,
						 const struct pcie_pmu_event *priv)
{
	const struct pcie_pmu_encoding *encoding = &priv->encoding;

	return pcie_pmu_get_claim(claims, encoding->word, encoding->triggered ? priv->group : 0,
				  core->pmu->fixed_slots ? encoding->slot : -1);
}

static bool pcie_pmu_member_fits(struct pcie_pmu_core *core, struct pcie_pmu_claims *claims,
				 struct perf_event *member)
{
	if (member->pmu != &core->perf)
		return is_software_event(member);

	return pcie_pmu_claim_for(core, claims, member->pmu_private);
}

/* Checks that the group of @leader, with @newcomer in it, would fit an idle PMU. */
static int pcie_pmu_validate_group(struct pcie_pmu_core *core, struct perf_event *leader,
				   const struct pcie_pmu_event *newcomer)
{
	struct pcie_pmu_claims *claims __free(kfree) =
		kmalloc_node(sizeof(*claims), GFP_KERNEL, NUMA_NO_NODE);
	struct perf_event *sibling;

	if (!claims)
		return -ENOMEM;

	pcie_pmu_init_claims(claims, core->pmu->nr_slots);
	if (!pcie_pmu_member_fits(core, claims, leader))
		return -EINVAL;

	for_each_sibling_event(sibling, leader)
		if (!pcie_pmu_member_fits(core, claims, sibling))
			return -EINVAL;

	return pcie_pmu_claim_for(core, claims, newcomer) ? 0 : -EINVAL;
}

/* A group outlives its leader: a sibling takes over, and passes the old ID on to newcomers. */
static u64 pcie_pmu_group_id(struct perf_event *event)
{
	struct perf_event *leader = event->group_leader;
	struct pcie_pmu_event *priv = leader->pmu_private;

	return leader != event && leader->pmu == event->pmu ? priv->group : leader->id;
}

static void pcie_pmu_event_destroy(struct perf_event *event)
{
	struct pcie_pmu_event *priv = event->pmu_private;

	if (priv->port) {
		pm_runtime_put(&priv->port->dev);
		pci_dev_put(priv->port);
	}
	kfree(priv);
}

static int pcie_pmu_event_init(struct perf_event *event)
{
	struct pcie_pmu_core *core = to_pcie_pmu_core(event->pmu);
	struct pcie_pmu *pmu = core->pmu;
	struct pcie_pmu_event priv = { .port = pmu->port };
	int ret;

	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (is_sampling_event(event) || event->attach_state & PERF_ATTACH_TASK)
		return -EOPNOTSUPP;
	if (READ_ONCE(core->error) == -ENODEV)
		return -ENODEV;

	ret = pmu->ops->encode(pmu, &event->attr, &priv.encoding);
	if (ret)
		return ret;
	if (priv.encoding.counter >= PCIE_PMU_SLOT_COUNTERS || priv.encoding.slot >= pmu->nr_slots)
		return -EINVAL;

	priv.group = pcie_pmu_group_id(event);
	if (event->group_leader != event) {
		ret = pcie_pmu_validate_group(core, event->group_leader, &priv);
		if (ret)
			return ret;
	}

	event->pmu_private = kmemdup(&priv, sizeof(priv), GFP_KERNEL);
	if (!event->pmu_private)
		return -ENOMEM;

	/*
	 * A port that sleeps may lose its counters. Waking it cannot wait until
	 * add, which runs with interrupts off.
	 */
	if (priv.port) {
		pci_dev_get(priv.port);
		pm_runtime_get_sync(&priv.port->dev);
	}

	event->destroy = pcie_pmu_event_destroy;
	event->hw.state = PERF_HES_STOPPED;
	event->cpu = READ_ONCE(core->cpu);

	return 0;
}

/* Adds to an event's count what its counter has gained. The core must be marked as busy. */
static void pcie_pmu_update(struct pcie_pmu_core *core, struct perf_event *event, bool once)
{
	struct pcie_pmu_event *priv = event->pmu_private;
	u64 total;

	/* An NMI can read an event just before its add. A lost event waits for its next add. */
	if (event->hw.state & (PERF_HES_STOPPED | PERF_HES_LOST))
		return;

	if (!pcie_pmu_refresh(core, priv->claim, priv->encoding.counter, once)) {
		event->hw.state |= PERF_HES_LOST;
		return;
	}

	total = priv->claim->counters[priv->encoding.counter].total;
	local64_add(total - priv->baseline, &event->count);
	priv->baseline = total;
}

static void pcie_pmu_read(struct perf_event *event)
{
	struct pcie_pmu_core *core = to_pcie_pmu_core(event->pmu);

	/* A read that has interrupted the core gets the count as it stands. */
	if (READ_ONCE(core->busy))
		return;

	pcie_pmu_set_busy(core, true);
	pcie_pmu_update(core, event, core->group_read);
	pcie_pmu_set_busy(core, false);
}

static int pcie_pmu_add(struct perf_event *event, int flags)
{
	struct pcie_pmu_core *core = to_pcie_pmu_core(event->pmu);
	struct pcie_pmu_event *priv = event->pmu_private;
	struct pcie_pmu_counter *counter;

	priv->claim = pcie_pmu_claim_for(core, &core->claims, priv);
	if (!priv->claim)
		return -EAGAIN;

	WRITE_ONCE(core->batch_cpu, event->cpu);
	counter = &priv->claim->counters[priv->encoding.counter];
	counter->used = true;

	/* What the counter has gained so far belongs to its other users. */
	pcie_pmu_set_busy(core, true);
	pcie_pmu_refresh(core, priv->claim, priv->encoding.counter, true);
	priv->baseline = counter->total;
	event->hw.state = 0;
	pcie_pmu_set_busy(core, false);

	perf_event_update_userpage(event);

	return 0;
}

static void pcie_pmu_del(struct perf_event *event, int flags)
{
	struct pcie_pmu_core *core = to_pcie_pmu_core(event->pmu);
	struct pcie_pmu_event *priv = event->pmu_private;

	WRITE_ONCE(core->batch_cpu, event->cpu);

	pcie_pmu_set_busy(core, true);
	pcie_pmu_update(core, event, true);
	event->hw.state |= PERF_HES_STOPPED;
	pcie_pmu_set_busy(core, false);

	pcie_pmu_put_claim(&core->claims, priv->claim);
	perf_event_update_userpage(event);
}

/*
 * perf stops a counting event only to throttle the samples of its group, and
 * books that time as running. So the event has to go on counting.
 */
static void pcie_pmu_keep_counting(struct perf_event *event, int flags)
{
}

/*
 * Keeps perf from adding events while the PMU cannot count. Failing the add
 * instead would put pinned events into the error state for good.
 */
static bool pcie_pmu_filter(struct pmu *perf, int cpu)
{
	return cpu != READ_ONCE(to_pcie_pmu_core(perf)->ready_cpu);
}

/* perf calls this when it has finished adding and deleting events, which ends the batch. */
static void pcie_pmu_enable(struct pmu *perf)
{
	struct pcie_pmu_core *core = to_pcie_pmu_core(perf);

	/* perf also calls it on CPUs that used to own the PMU. */
	if (READ_ONCE(core->batch_cpu) != smp_processor_id())
		return;

	pcie_pmu_set_busy(core, true);
	pcie_pmu_sync_slots(core);
	core->batch++;
	WRITE_ONCE(core->batch_cpu, -1);
	pcie_pmu_set_busy(core, false);
}

/* Reading a group is a batch too, so members that share a counter cost one access. */
static void pcie_pmu_start_txn(struct pmu *perf, unsigned int flags)
{
	if (flags == PERF_PMU_TXN_READ)
		to_pcie_pmu_core(perf)->group_read = true;
}

static int pcie_pmu_commit_txn(struct pmu *perf)
{
	struct pcie_pmu_core *core = to_pcie_pmu_core(perf);

	if (core->group_read) {
		core->group_read = false;
		core->batch++;
	}

	return 0;
}

/* The counters run on while perf reschedules, and perf deletes a group that it cannot add. */
static void pcie_pmu_nop(struct pmu *perf)
{
}

void pcie_pmu_init_events(struct pcie_pmu_core *core)
{
	struct pmu *perf = &core->perf;

	core->batch = 1;	/* so that no new counter counts as read */
	core->batch_cpu = -1;

	perf->event_init = pcie_pmu_event_init;
	perf->add = pcie_pmu_add;
	perf->del = pcie_pmu_del;
	perf->start = pcie_pmu_keep_counting;
	perf->stop = pcie_pmu_keep_counting;
	perf->read = pcie_pmu_read;
	perf->filter = pcie_pmu_filter;
	perf->pmu_disable = pcie_pmu_nop;
	perf->pmu_enable = pcie_pmu_enable;
	perf->start_txn = pcie_pmu_start_txn;
	perf->commit_txn = pcie_pmu_commit_txn;
	perf->cancel_txn = pcie_pmu_nop;
}
