// SPDX-License-Identifier: GPL-2.0-only
/*
 * CPU hotplug, and migrating a PMU's events.
 *
 * If a group is on a CPU when that goes offline, perf leaves its members pointing
 * at a leader that can then be freed. So no group of ours may stay behind, even
 * after its driver is unbound.
 */
#include <linux/iopoll.h>

#include "layer.h"

/* A bit of perf_event::attach_state that perf does not use, as software events need it too */
#define COMPAT_WAS_DISABLED	BIT(30)

enum cpuhp_state compat_cpuhp_state;

static int (*compat_core_online)(unsigned int cpu, struct hlist_node *node);
static int (*compat_core_offline)(unsigned int cpu, struct hlist_node *node);

/* Whether an event has chosen @cpu, but perf_event_open() has yet to install it. */
static bool compat_opening_on(struct compat_pmu *compat, int cpu)
{
	struct compat_event *tracked;
	bool opening = false;

	mutex_lock(&compat->events_lock);
	list_for_each_entry(tracked, &compat->events, node)
		opening |= !READ_ONCE(tracked->event->ctx) && tracked->event->cpu == cpu;
	mutex_unlock(&compat->events_lock);

	return opening;
}

/* Marks the disabled events of the PMU's context on @cpu. Returns the number of all its events. */
static unsigned int compat_mark_disabled(struct pmu *pmu, int cpu)
{
	struct perf_event_context *ctx = compat_event_context(compat_context(pmu, cpu));
	struct perf_event *event;
	unsigned int count = 0;

	if (!ctx)
		return 0;

	guard(mutex)(&ctx->mutex);

	raw_spin_lock_irq(&ctx->lock);
	list_for_each_entry(event, &ctx->event_list, event_entry) {
		if (compat_context_pmu(event) != pmu)
			continue;

		count++;
		if (event->state == PERF_EVENT_STATE_OFF)
			event->attach_state |= COMPAT_WAS_DISABLED;
		else
			event->attach_state &= ~COMPAT_WAS_DISABLED;
	}
	raw_spin_unlock_irq(&ctx->lock);

	return count;
}

/*
 * perf enables each event that it migrates, and then reschedules the new CPU.
 * This runs in between, under perf's locks, so the event gains no time, and an
 * ioctl that has waited for the migration comes afterwards.
 */
void compat_keep_arrivals_disabled(struct pmu *pmu)
{
	int cpu = smp_processor_id();
	struct perf_event_context *ctx;
	struct perf_event *event;

	if (READ_ONCE(to_compat_pmu(pmu)->migrating_to) != cpu)
		return;

	ctx = compat_event_context(compat_context(pmu, cpu));
	if (!ctx)
		return;

	lockdep_assert_held(&ctx->lock);
	list_for_each_entry(event, &ctx->event_list, event_entry) {
		if (event->attach_state & COMPAT_WAS_DISABLED) {
			event->attach_state &= ~COMPAT_WAS_DISABLED;
			event->state = PERF_EVENT_STATE_OFF;
		}
	}
}

void compat_pmu_migrate_context(struct pmu *pmu, int from, int to)
{
	struct compat_pmu *compat = to_compat_pmu(pmu);
	unsigned int calls;
	bool opening;

	/* Taken for writing, to wait until every event that chose @from is in the list. */
	down_write(&compat->bound_lock);
	up_write(&compat->bound_lock);
	if (!READ_ONCE(compat->was_used))
		return;

	/*
	 * Such an event would arrive after the others have left, and never run.
	 * The wait has a limit because an open can itself wait for the hotplug.
	 */
	read_poll_timeout(compat_opening_on, opening, !opening, USEC_PER_MSEC, USEC_PER_SEC, false,
			  compat, from);

	/* Some kernels migrate only one group with each call. */
	WRITE_ONCE(compat->migrating_to, to);
	calls = compat_mark_disabled(pmu, from);
	while (calls--) {
		(perf_pmu_migrate_context)(pmu, from, to);
		if (!compat_mark_disabled(pmu, from))
			break;
	}
	WRITE_ONCE(compat->migrating_to, -1);
}

static struct compat_pmu *compat_of_node(struct hlist_node *node)
{
	return container_of(node, struct compat_pmu, core.cpuhp_node);
}

static int compat_cpu_online(unsigned int cpu, struct hlist_node *node)
{
	return compat_of_node(node)->disowned ? 0 : compat_core_online(cpu, node);
}

static int compat_cpu_offline(unsigned int cpu, struct hlist_node *node)
{
	struct compat_pmu *compat = compat_of_node(node);
	struct pcie_pmu_core *core = &compat->core;

	if (!compat->disowned)
		return compat_core_offline(cpu, node);

	/* These events never run again, so any CPU will do. */
	if (cpu == core->cpu) {
		WRITE_ONCE(core->cpu, cpumask_any_but(cpu_online_mask, cpu));
		compat_pmu_migrate_context(&core->perf, cpu, core->cpu);
	}

	return 0;
}

/* A module cannot add to enum cpuhp_state, so the core's state is a dynamic one. */
int compat_cpuhp_setup(enum cpuhp_state unused, const char *name,
		       int (*online)(unsigned int, struct hlist_node *),
		       int (*offline)(unsigned int, struct hlist_node *))
{
	int state;

	compat_core_online = online;
	compat_core_offline = offline;
	state = (cpuhp_setup_state_multi)(CPUHP_AP_ONLINE_DYN, name, compat_cpu_online,
					  compat_cpu_offline);
	if (state < 0)
		return state;

	compat_cpuhp_state = state;

	return 0;
}

void compat_cpuhp_remove(struct compat_pmu *compat)
{
	(cpuhp_state_remove_instance_nocalls)(compat_cpuhp_state, &compat->core.cpuhp_node);
}

/* The core is done with hotplug. If perf has the PMU, the layer carries on until its release. */
void compat_cpuhp_disown(enum cpuhp_state unused, struct hlist_node *node)
{
	struct compat_pmu *compat = compat_of_node(node);

	cpus_read_lock();
	compat->disowned = true;
	cpus_read_unlock();

	if (!compat->bound)
		compat_cpuhp_remove(compat);
}
