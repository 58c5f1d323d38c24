// SPDX-License-Identifier: GPL-2.0-only
/* Opening and rescheduling a PMU's events. */
#include <linux/cred.h>
#include <linux/delay.h>
#include <linux/sched/task.h>

#include "layer.h"

/* Marks the event that compat_pmu_resched_cpu() opens. It counts nothing, so this never runs. */
static void compat_resched_marker(struct perf_event *event, struct perf_sample_data *data,
				  struct pt_regs *regs)
{
}

static bool compat_is_resched_event(struct perf_event *event)
{
	return event->overflow_handler == compat_resched_marker;
}

static void compat_revoke(struct compat_event *tracked)
{
	if (tracked->destroy)
		tracked->destroy(tracked->event);
	tracked->destroy = NULL;
}

/* Has the core let go of events that will never run again, so that their port can sleep. */
void compat_revoke_events(struct compat_pmu *compat)
{
	struct compat_event *tracked;

	guard(mutex)(&compat->events_lock);

	list_for_each_entry(tracked, &compat->events, node)
		compat_revoke(tracked);
}

static void compat_event_destroy(struct perf_event *event)
{
	struct compat_pmu *compat = to_compat_pmu(event->pmu);
	struct compat_event *tracked = to_compat_event(event);

	mutex_lock(&compat->events_lock);
	list_del(&tracked->node);
	compat_revoke(tracked);
	mutex_unlock(&compat->events_lock);

	kfree(tracked);
	atomic_dec(&compat->nr_events);
}

static int compat_init_and_track(struct compat_pmu *compat, struct perf_event *event)
{
	struct compat_event *tracked;
	int ret;

	tracked = kzalloc_node(sizeof(*tracked), GFP_KERNEL, dev_to_node(event->pmu->parent));
	if (!tracked)
		return -ENOMEM;

	ret = compat->callbacks.event_init(event);
	if (ret) {
		kfree(tracked);
		return ret;
	}

	tracked->event = event;
	tracked->destroy = event->destroy;
	event->hw.event_base = (unsigned long)tracked;
	event->destroy = compat_event_destroy;
	atomic_inc(&compat->nr_events);

	mutex_lock(&compat->events_lock);
	list_add(&tracked->node, &compat->events);
	compat->was_used = true;
	mutex_unlock(&compat->events_lock);

	return 0;
}

static bool compat_is_in_cgroup(struct perf_event *event)
{
#ifdef CONFIG_CGROUP_PERF
	return event->cgrp;
#else
	return false;
#endif
}

/* perf moves a group of software events into the context of its first hardware member. */
static void compat_prepare_software_group(struct pmu *pmu, struct perf_event *leader)
{
	struct perf_event *sibling;

	/* A migration makes perf forget that it has done so, and 6.1 would deadlock on the move. */
	if (compat_context_pmu(leader) == pmu) {
		leader->group_caps &= ~PERF_EV_CAP_SOFTWARE;
		return;
	}

	/* The move enables or disables each event according to its attributes. */
	leader->attr.disabled = leader->state <= PERF_EVENT_STATE_OFF;
	for_each_sibling_event(sibling, leader)
		sibling->attr.disabled = sibling->state <= PERF_EVENT_STATE_OFF;
}

/* If the event joins a group, perf holds the mutex of the leader's context. */
static int compat_event_init(struct perf_event *event)
{
	struct compat_pmu *compat = to_compat_pmu(event->pmu);
	struct perf_event *leader = event->group_leader;
	int ret = -ENOENT;

	if (compat_is_resched_event(event))
		return 0;
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	/* Some kernels would not migrate its group, which would stop at full running time. */
	if (compat_is_in_cgroup(leader))
		return -EOPNOTSUPP;
	/* A leader whose CPU has been offline would be freed under its new member. */
	if (leader != event && !(leader->attach_state & PERF_ATTACH_GROUP))
		return -ENODEV;

	down_read(&compat->bound_lock);
	if (compat->bound)
		ret = compat_init_and_track(compat, event);
	up_read(&compat->bound_lock);

	if (!ret && leader->group_caps & PERF_EV_CAP_SOFTWARE)
		compat_prepare_software_group(event->pmu, leader);

	return ret;
}

static int compat_add(struct perf_event *event, int flags)
{
	int ret;

	if (compat_is_resched_event(event))
		return 0;

	compat_save_times(event);
	ret = to_compat_pmu(event->pmu)->callbacks.add(event, flags);
	/* The core has written the times to the user page, if there is one. */
	if (!ret && READ_ONCE(event->rb))
		compat_save_unbooked_times(event);

	return ret;
}

static void compat_read(struct perf_event *event)
{
	if (compat_is_resched_event(event))
		return;

	to_compat_pmu(event->pmu)->callbacks.read(event);
	compat_times_after_read(event);
}

static void compat_del(struct perf_event *event, int flags)
{
	if (compat_is_resched_event(event))
		return;

	to_compat_pmu(event->pmu)->callbacks.del(event, flags);
	compat_times_after_del(event);
}

/* perf has just written the times to the user page. */
static void compat_event_mapped(struct perf_event *event, struct mm_struct *mm)
{
	struct perf_event_context *ctx = READ_ONCE(event->ctx);
	unsigned long flags;

	raw_spin_lock_irqsave(&ctx->lock, flags);
	if (event->ctx == ctx && event->state == PERF_EVENT_STATE_ACTIVE)
		compat_save_unbooked_times(event);
	raw_spin_unlock_irqrestore(&ctx->lock, flags);
}

static void compat_pmu_disable(struct pmu *pmu)
{
	compat_keep_arrivals_disabled(pmu);
	to_compat_pmu(pmu)->callbacks.pmu_disable(pmu);
}

#ifndef HAVE_PMU_FILTER
static int compat_filter_match(struct perf_event *event)
{
	return !event->pmu->filter(event->pmu, smp_processor_id());
}
#endif

void compat_wrap_callbacks(struct pmu *pmu)
{
	to_compat_pmu(pmu)->callbacks = *pmu;
	pmu->event_init = compat_event_init;
	pmu->add = compat_add;
	pmu->read = compat_read;
	pmu->del = compat_del;
	pmu->event_mapped = compat_event_mapped;
	pmu->pmu_disable = compat_pmu_disable;
#ifndef HAVE_PMU_FILTER
	pmu->filter_match = compat_filter_match;
#endif
}

bool compat_pmu_in_use(struct pmu *pmu)
{
	int cpu;

	if (atomic_read_acquire(&to_compat_pmu(pmu)->nr_events))
		return true;

	for_each_possible_cpu(cpu)
		if (compat_context_is_held(compat_context(pmu, cpu)))
			return true;

	return false;
}

/* To install a pinned event, perf schedules all others of the PMU out, and offers them again. */
void compat_pmu_resched_cpu(struct pmu *pmu, int cpu)
{
	struct perf_event_attr attr = { .type = pmu->type, .size = sizeof(attr), .pinned = 1 };
	const struct cred *kernels, *callers;
	struct perf_event *event;

	if (!READ_ONCE(to_compat_pmu(pmu)->bound) || !compat_pmu_in_use(pmu))
		return;

	/* perf asks for CAP_PERFMON, which whoever resets or unbinds the device may lack. */
	kernels = get_task_cred(&init_task);
	callers = override_creds(kernels);

	/* The core cannot go on while its events are scheduled. */
	for (;;) {
		event = perf_event_create_kernel_counter(&attr, cpu, NULL, compat_resched_marker,
							 NULL);
		if (event != ERR_PTR(-ENOMEM))
			break;
		msleep(20);
	}
	revert_creds(callers);
	put_cred(kernels);

	/* It fails while the driver is being unloaded, when that has no events. */
	if (!IS_ERR(event))
		perf_event_release_kernel(event);
}
