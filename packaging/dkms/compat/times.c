// SPDX-License-Identifier: GPL-2.0-only
/*
 * Taking the time for which a count is lost off an event's running time.
 *
 * perf books that time before the core can find the loss. So the layer remembers
 * the last running time that a reader was given, and goes back to it.
 */
#include <linux/sched/clock.h>

#include "layer.h"

void compat_save_times(struct perf_event *event)
{
	struct compat_event *tracked = to_compat_event(event);

	tracked->tstamp = event->tstamp;
	tracked->running = event->total_time_running;
	tracked->leader_running = event->group_leader->total_time_running;
}

static u64 compat_running_now(struct perf_event *event)
{
	u64 now = local_clock() + compat_time_offset(event->ctx);

	return event->total_time_running + now - event->tstamp;
}

/* Samples, BPF and the user page are given times that perf has not booked yet. */
void compat_save_unbooked_times(struct perf_event *event)
{
	struct compat_event *tracked = to_compat_event(event);

	tracked->running = compat_running_now(event);
	tracked->leader_running = compat_running_now(event->group_leader);
}

static void compat_restore_times(struct perf_event *event)
{
	struct compat_event *tracked = to_compat_event(event);
	struct perf_event *leader = event->group_leader;

	tracked->tstamp = event->tstamp;
	event->total_time_running = tracked->running;

	/*
	 * A group reports its leader's times, and the leader may have lost nothing.
	 * One that is read alone or mapped keeps its time, which a reader may have seen.
	 */
	if (leader == event || !(leader->attr.read_format & PERF_FORMAT_GROUP) || leader->rb)
		return;

	leader->total_time_running = min(leader->total_time_running, tracked->leader_running);
	if (leader->pmu == event->pmu)
		to_compat_event(leader)->running = min(to_compat_event(leader)->running,
						       leader->total_time_running);
}

void compat_times_after_read(struct perf_event *event)
{
	/* A read() books the times first, and other readers do not. */
	if (event->tstamp == to_compat_event(event)->tstamp)
		compat_save_unbooked_times(event);
	else if (event->hw.state & PERF_HES_LOST)
		compat_restore_times(event);
	else
		compat_save_times(event);
}

void compat_times_after_del(struct perf_event *event)
{
	if (!(event->hw.state & PERF_HES_LOST))
		return;

	compat_restore_times(event);
	/* perf sets this state next, but would first book the lost time as running. */
	event->state = PERF_EVENT_STATE_INACTIVE;
	perf_event_update_userpage(event);
}
