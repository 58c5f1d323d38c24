// SPDX-License-Identifier: GPL-2.0-only
/*
 * random_test for the DesignWare driver: mixes operations with known traffic,
 * and checks every event after each step. It needs the machine "dwc", and
 * takes the same PCIE_PMU_SEED and PCIE_PMU_STEPS.
 * It expects every lane to count, so it is not for "--set per-lane=on".
 */
#include <err.h>

#include "cpu_hotplug.h"
#include "dwc_pmu.h"
#include "fixture.h"
#include "rng.h"
#include "suspend.h"

#define MAX_EVENTS	12
#define ID_OF(code)	((code) & 0xffff)

struct tally {
	bool open, enabled, revoked;
	bool must_run;
	unsigned int code;
	int fd;
	struct reading last;
};

static struct tally tallies[MAX_EVENTS];
static struct pmu *dwc;
static struct rng rng;
static unsigned long step, exact_gains;
static int steps_left_dead;

/* What the step did, for the checks after it. */
static struct {
	unsigned int lane_event;
	unsigned int payload_event;	/* 0 for a link event */
	__u64 times, bytes;
	struct tally *reset;
	bool rescheduled, died;
} done;

static bool wants_to_run(const struct tally *t)
{
	return t->open && t->enabled && !t->revoked;
}

static bool is_time_based(unsigned int code)
{
	return code == ID_OF(code);
}

static bool need_one_counter(unsigned int a, unsigned int b)
{
	return a != b && (ID_OF(a) == ID_OF(b) || (is_time_based(a) && is_time_based(b)));
}

static bool is_contended(void)
{
	for (struct tally *a = tallies; a < tallies + MAX_EVENTS; a++)
		for (struct tally *b = tallies; b < a; b++)
			if (wants_to_run(a) && wants_to_run(b) &&
			    need_one_counter(a->code, b->code))
				return true;
	return false;
}

/* Mostly a few events, so that they share. The rest churn the core's claims. */
static unsigned int pick_lane_event(void)
{
	static const unsigned int usual[] = {
		DWC_RX_MEMORY_WRITE, DWC_TX_MEMORY_WRITE, DWC_RX_DUPLICATE,
	};

	if (rng_one_in(&rng, 3))
		return dwc_nth_lane_event(rng_below(&rng, DWC_NR_LANE_EVENTS));
	return usual[rng_below(&rng, ARRAY_SIZE(usual))];
}

static void step_open_or_close(struct tally *t)
{
	unsigned int lane = rng_one_in(&rng, 6) ? rng_below(&rng, DWC_LANES) : 0;

	if (t->open) {
		close(t->fd);
		t->open = false;
	} else if (!steps_left_dead) {
		*t = (struct tally){ .open = true, .enabled = !rng_one_in(&rng, 4) };
		if (rng_one_in(&rng, 3))
			t->code = rng_one_in(&rng, 4) ? DWC_TX_PAYLOAD : DWC_RX_PAYLOAD;
		else
			t->code = DWC_LANE_EVENT(pick_lane_event(), lane);
		t->fd = event_open(dwc, EVENT(.code = t->code, .disabled = !t->enabled), NO_GROUP);
		done.rescheduled = t->enabled;
	}
}

static void step_toggle(struct tally *t)
{
	if (!t->open || t->revoked)
		return;
	t->enabled = !t->enabled;
	(t->enabled ? event_enable : event_disable)(t->fd);
	done.rescheduled = t->enabled;
}

static void step_reset(struct tally *t)
{
	if (!t->open || t->revoked)
		return;
	event_reset(t->fd);
	done.reset = t;
}

/* Billions only for a counter that is read next: no link is fast enough to wrap one unread. */
static __u64 pick_times(void)
{
	bool is_read = false;

	for (struct tally *t = tallies; t < tallies + MAX_EVENTS; t++)
		is_read |= t->open && t->must_run && ID_OF(t->code) == done.lane_event;

	return 1 + rng_below(&rng, is_read && rng_one_in(&rng, 2) ? 1U << 31 : 100);
}

static void step_send(struct tally *unused)
{
	bool received = !rng_one_in(&rng, 3);

	done.lane_event = received ? DWC_RX_MEMORY_WRITE : DWC_TX_MEMORY_WRITE;
	done.payload_event = received ? DWC_RX_PAYLOAD : DWC_TX_PAYLOAD;
	done.times = pick_times();
	done.bytes = 16 * (1 + rng_below(&rng, 256));
	injector_send(PACKET(.kind = received ? INJ_RX_MWR : INJ_TX_MWR, .port = dwc->pci.id,
			     .length = done.bytes / 4), done.times);
}

static void step_raise(struct tally *unused)
{
	done.lane_event = pick_lane_event();
	done.times = pick_times();
	injector_raise(done.lane_event, done.times);
}

static void step_suspend(struct tally *unused)
{
	suspend_devices(dwc);
}

static void step_migrate(struct tally *unused)
{
	bounce_owner(dwc);
	run_on_cpu(dwc->cpu);
}

static void step_die(struct tally *unused)
{
	injector_set(INJ_HEALTH, INJ_DEAD);
	done.died = true;
	steps_left_dead = 2 + rng_below(&rng, 30);
}

static void step_rebind(struct tally *unused)
{
	dwc_unbind(dwc);
	injector_set(INJ_HEALTH, INJ_ALIVE);
	dwc_bind(dwc);
	for (struct tally *t = tallies; t < tallies + MAX_EVENTS; t++)
		t->revoked = true;
}

typedef void step_fn(struct tally *t);

/* The choice depends on the seed alone, never on what the kernel did. */
static step_fn *pick_step(unsigned long nr_steps)
{
	static step_fn *const quick[] = {
		step_send, step_send, step_send, step_raise, step_open_or_close,
		step_open_or_close, step_toggle, step_reset,
	};
	static step_fn *const slow[] = { step_die, step_rebind, step_migrate, step_suspend };
	unsigned long period = nr_steps / 8 < 3000 ? nr_steps / 8 + 40 : 3000;

	if (steps_left_dead && !--steps_left_dead)
		return step_rebind;
	if (step % period == 0)
		return slow[step / period % ARRAY_SIZE(slow)];
	return quick[rng_below(&rng, ARRAY_SIZE(quick))];
}

static __u64 full_gain(const struct tally *t)
{
	if (is_time_based(t->code))
		return t->code == done.payload_event ? done.times * done.bytes : 0;
	return ID_OF(t->code) == done.lane_event ? done.times : 0;
}

/* Returns NULL, or what is wrong. */
static const char *judge(struct tally *t, const struct reading *now)
{
	__u64 gain = now->count - t->last.count, ran = now->running - t->last.running;
	bool always = ran && ran == now->enabled - t->last.enabled;

	if (now->count < t->last.count || now->running < t->last.running)
		return "it went back";
	if (ran && steps_left_dead && !done.died)
		return "it ran on a dead PMU";
	if (done.times && t->must_run && !steps_left_dead && !always)
		return "it did not run, though its counter was free";
	if (done.times && ran && !wants_to_run(t))
		return "it ran while it was disabled or removed";
	if (gain != (ran ? full_gain(t) : 0) && (gain || always))
		return "its gain is not the traffic";

	exact_gains += always && gain;
	return NULL;
}

static void check_tallies(void)
{
	bool contended = is_contended();

	for (struct tally *t = tallies; t < tallies + MAX_EVENTS; t++) {
		struct reading now;
		const char *fault;

		if (!t->open)
			continue;
		if (done.reset == t)
			t->last.count = 0;
		now = event_read(t->fd);
		fault = judge(t, &now);
		if (fault)
			errx(1, "seed %lu, step %lu: event %#x went from %llu to %llu: %s",
			     rng.seed, step, t->code, t->last.count, now.count, fault);
		t->last = now;
		t->must_run = wants_to_run(t) && !contended && (t->must_run || done.rescheduled);
	}
}

FIXTURE(dwc_random) {
	struct pmu pmu;
};

FIXTURE_SETUP(dwc_random)
{
	dwc_select(&self->pmu, DWC_SPARE_PORT);
}

FIXTURE_TEARDOWN_PARENT(dwc_random)
{
	dwc_restore(&self->pmu);
}

TEST_F_TIMEOUT(dwc_random, steps_match_the_tally, 3600)
{
	unsigned long nr_steps = number_from_env("PCIE_PMU_STEPS", 10000);

	dwc = &self->pmu;
	rng = rng_from_env();
	TH_LOG("PCIE_PMU_SEED=%lu PCIE_PMU_STEPS=%lu repeats this run", rng.seed, nr_steps);

	injector_set(INJ_D3HOT_CLEARS, INJ_CLEARS_CONTROL | INJ_CLEARS_COUNTERS);
	/* On the owner, no packet can fall into the middle of a rotation or a poll. */
	run_on_cpu(dwc->cpu);

	for (step = 1; step <= nr_steps; step++) {
		step_fn *take = pick_step(nr_steps);

		memset(&done, 0, sizeof(done));
		take(&tallies[rng_below(&rng, MAX_EVENTS)]);
		check_tallies();
	}

	TH_LOG("%lu comparisons with a certain gain", exact_gains);
	EXPECT_LE(nr_steps / 20, exact_gains);
}

TEST_HARNESS_MAIN
