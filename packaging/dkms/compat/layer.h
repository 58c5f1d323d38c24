/* SPDX-License-Identifier: GPL-2.0-only */
/* What the layer keeps for each PMU, and what it knows of perf's contexts. */
#ifndef _PCIE_PMU_COMPAT_LAYER_H
#define _PCIE_PMU_COMPAT_LAYER_H

#include <linux/kref.h>
#include <linux/rwsem.h>

#include "../core/core.h"

struct compat_pmu {
	struct pcie_pmu_core core;
	struct pmu callbacks;		/* the core's own, which events.c wraps */
	struct kref ref;		/* one for the device, and one for perf */
	struct list_head node;		/* in the list of names */
	char *name;

	struct rw_semaphore bound_lock;
	bool bound;			/* from registration to unbind */
	bool was_used;
	atomic_t nr_events;		/* from event_init to destroy */

	struct mutex events_lock;	/* guards the list, and the destroy of its events */
	struct list_head events;

	bool disowned;			/* the core no longer follows hotplug */
	int migrating_to;		/* a CPU, or -1 */
};

struct compat_event {
	struct perf_event *event;
	struct list_head node;
	void (*destroy)(struct perf_event *event);	/* the core's own */

	u64 tstamp;			/* when perf had last booked its times */
	u64 running;			/* the last running times that a reader was given */
	u64 leader_running;
};

/* The core has pmu_private, and leaves this field of the driver's unused. */
static inline struct compat_event *to_compat_event(struct perf_event *event)
{
	return (struct compat_event *)event->hw.event_base;
}

static inline struct compat_pmu *to_compat_pmu(struct pmu *pmu)
{
	return container_of(pmu, struct compat_pmu, core.perf);
}

/*
 * A PMU has a context on each CPU. Besides its own events, that holds software
 * events that are grouped with them, or once were.
 */
#if defined(HAVE_PMU_CONTEXT_POINTER)
#define compat_context(pmu, cpu)	(*per_cpu_ptr((pmu)->cpu_pmu_context, cpu))
#define compat_context_is_held(context)	(atomic_read(&(context)->epc.refcount) > 1)
#elif defined(HAVE_PMU_CONTEXT)
#define compat_context(pmu, cpu)	per_cpu_ptr((pmu)->cpu_pmu_context, cpu)
#define compat_context_is_held(context)	READ_ONCE((context)->epc.ctx)
#else
#define compat_context(pmu, cpu)	per_cpu_ptr((pmu)->pmu_cpu_context, cpu)
#define compat_context_is_held(context)	(refcount_read(&(context)->ctx.refcount) > 1)
#endif

/* Since Linux 6.2, the list of a context's events is shared with the other PMUs of that CPU. */
#ifdef HAVE_PMU_CONTEXT
#define compat_event_context(context)	READ_ONCE((context)->epc.ctx)
#define compat_context_pmu(event)	((event)->pmu_ctx->pmu)
#else
#define compat_event_context(context)	(&(context)->ctx)
#define compat_context_pmu(event)	((event)->ctx->pmu)
#endif

/* From local_clock() to the time of perf_event::tstamp */
#ifdef HAVE_TIMEOFFSET
#define compat_time_offset(ctx)		READ_ONCE((ctx)->timeoffset)
#else
#define compat_time_offset(ctx)		READ_ONCE((ctx)->time.offset)
#endif

/* times.c */
void compat_save_times(struct perf_event *event);
void compat_save_unbooked_times(struct perf_event *event);
void compat_times_after_read(struct perf_event *event);
void compat_times_after_del(struct perf_event *event);

/* hotplug.c */
void compat_keep_arrivals_disabled(struct pmu *pmu);
void compat_cpuhp_remove(struct compat_pmu *compat);

/* events.c */
void compat_wrap_callbacks(struct pmu *pmu);
void compat_revoke_events(struct compat_pmu *compat);
bool compat_pmu_in_use(struct pmu *pmu);

#endif /* _PCIE_PMU_COMPAT_LAYER_H */
