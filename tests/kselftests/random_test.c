// SPDX-License-Identifier: GPL-2.0-only
/*
 * Mixes every operation with known traffic, and compares each event with a
 * reference tally after each step. From the environment:
 *
 *   PCIE_PMU_SEED    repeats a run, given the same number of steps
 *   PCIE_PMU_STEPS   how many steps to take (10000)
 */
#include <err.h>

#include "cpu_hotplug.h"
#include "expected_count.h"
#include "fixture.h"
#include "pci_removal.h"
#include "pci_reset.h"
#include "rng.h"
#include "suspend.h"

#define MAX_EVENTS	20
#define MAX_PINNED	4
/* perf's clock is not read at the same moments, and stops in a suspend. */
#define TIME_SLACK_US	1000000000

enum trigger { ARMED, FIRED, UNKNOWN };

/* An open event, and what the test knows about it. */
struct tally {
	struct event_config config;
	struct tally *leader;		/* NULL in an unused entry */
	int fd;
	bool software;
	bool enabled;
	bool revoked;			/* its PMU was removed */
	bool was_wanted;		/* wants_to_run() after the step before */
	bool must_run;
	enum trigger trigger;
	unsigned long first_group;	/* which outlasts the leader */
	struct reading last;
};

static struct tally tallies[MAX_EVENTS];
static struct rng rng;
static unsigned long step;
static const char *step_name;
static unsigned long exact_checks, exact_gains;

/* What the step did, for the checks after it. */
static struct {
	struct packet packet;
	__u64 times;
	struct tally *reset;
	bool rescheduled;
	bool reprogrammed;
	bool died;
} done;

static int steps_left_dead;

/* Returns the first open event from @t on, or NULL. */
static struct tally *open_from(struct tally *t)
{
	while (t < tallies + MAX_EVENTS && !t->leader)
		t++;
	return t < tallies + MAX_EVENTS ? t : NULL;
}

static struct tally *pick_tally(void)
{
	return open_from(&tallies[rng_below(&rng, MAX_EVENTS)]) ?: open_from(tallies);
}

static bool wants_to_run(const struct tally *t)
{
	return t->enabled && t->leader->enabled && !t->revoked && !t->software;
}

static bool same_slot(const struct tally *a, const struct tally *b)
{
	struct perf_event_attr x = event_attr(0, &a->config), y = event_attr(0, &b->config);

	return !((x.config ^ y.config) & ~COMPANION) && x.config1 == y.config1 &&
	       x.config2 == y.config2 && (!a->config.trig_len || a->first_group == b->first_group);
}

/* How many slots the events that @counts selects would need. */
static int slots_needed(bool (*counts)(const struct tally *t, const void *data), const void *data)
{
	const struct tally *slots[MAX_EVENTS];
	int needed = 0;

	for (struct tally *t = open_from(tallies); t; t = open_from(t + 1)) {
		int slot = 0;

		if (!counts(t, data))
			continue;
		while (slot < needed && !same_slot(slots[slot], t))
			slot++;
		slots[slot] = t;
		needed += slot == needed;
	}
	return needed;
}

static bool is_wanted(const struct tally *t, const void *unused)
{
	return wants_to_run(t);
}

static bool is_in_group(const struct tally *t, const void *leader)
{
	return t->leader == leader && !t->software;
}

static bool is_contended(void)
{
	for (struct tally *t = open_from(tallies); t; t = open_from(t + 1))
		if (t->config.exclusive && t->enabled && !t->revoked)
			return true;
	return slots_needed(is_wanted, NULL) > PMU_SLOTS;
}

static unsigned int port_latency(unsigned int port)
{
	return LATENCY + (port >> 3 & 7);
}

/* Few enough choices that events often share a slot. */
static void pick_config(struct event_config *config)
{
	static const unsigned int codes[] = {
		RX_MWR_FLUX, RX_MWR_FLUX, RX_MWR_FLUX, TX_CPL_FLUX, RX_MRD_FLUX,
		RX_MWR_LATENCY, RX_MWR_LATENCY, RX_MRD_LATENCY,
	};
	struct tally *model = pick_tally();

	if (model && !model->software && rng_one_in(&rng, 2)) {
		*config = model->config;
	} else {
		*config = *EVENT(.code = codes[rng_below(&rng, ARRAY_SIZE(codes))]);
		for (int i = 0; i < NR_QUIET_PORTS; i++)
			if (rng_one_in(&rng, 2) || (!config->port && i == NR_QUIET_PORTS - 1))
				config->port |= quiet[i].mask;
		if (!is_latency(config)) {
			config->len_mode = LEN_PAYLOAD + rng_below(&rng, 3);
			config->thr_len = rng_one_in(&rng, 4) ? 1 + rng_below(&rng, 10) : 0;
			config->thr_mode = config->thr_len && rng_one_in(&rng, 2);
			config->trig_len = rng_one_in(&rng, 3) ? 1 + rng_below(&rng, 9) : 0;
			config->trig_mode = config->trig_len && rng_one_in(&rng, 2);
		}
	}
	config->code &= ~COMPANION;
	config->code |= rng_one_in(&rng, is_latency(config) ? 2 : 8) ? COMPANION : 0;
	config->disabled = rng_one_in(&rng, 4);
	config->pinned = false;
	config->exclusive = false;
}

static struct tally *new_tally(struct tally *leader)
{
	for (struct tally *t = tallies; t < tallies + MAX_EVENTS; t++) {
		if (t->leader)
			continue;
		*t = (struct tally){ .first_group = leader ? leader->first_group : step };
		pick_config(&t->config);
		t->leader = leader ?: t;
		t->enabled = !t->config.disabled;
		return t;
	}
	return NULL;
}

static int count_tallies(bool pinned_only)
{
	int count = 0;

	for (struct tally *t = open_from(tallies); t; t = open_from(t + 1))
		count += !pinned_only || t->config.pinned;
	return count;
}

/* The number of events drifts, so that slots are at times plenty and at times scarce. */
static bool has_room(void)
{
	return !steps_left_dead && count_tallies(false) + 2 <= 6 + step / 500 % (MAX_EVENTS - 5);
}

static void open_sibling(struct tally *leader)
{
	struct tally *t = new_tally(leader);
	bool fits = slots_needed(is_in_group, leader) <= PMU_SLOTS;

	t->fd = event_try_open(pmu, &t->config, leader->fd);
	if (fits ? t->fd < 0 : t->fd != -EINVAL)
		errx(1, "step %lu: a sibling that %s opened with %d", step,
		     fits ? "fits" : "does not fit", t->fd);
	done.rescheduled = fits && wants_to_run(t);
	if (!fits)
		t->leader = NULL;
}

static void step_open(void)
{
	struct tally *t = has_room() ? new_tally(NULL) : NULL;

	if (!t)
		return;
	if (rng_one_in(&rng, 8)) {
		t->software = true;
		t->fd = software_leader_open(pmu, EVENT(.disabled = t->config.disabled));
		open_sibling(t);
		return;
	}
	t->config.pinned = rng_one_in(&rng, 8) && count_tallies(true) < MAX_PINNED;
	t->config.exclusive = !t->config.pinned && rng_one_in(&rng, 100);
	t->fd = open_alone(&t->config);
	done.rescheduled = t->enabled;
}

static void step_join(void)
{
	struct tally *t = pick_tally();

	/* Pinned events stay alone, so that they always fit. */
	if (t && has_room() && !t->leader->revoked && !t->leader->config.pinned)
		open_sibling(t->leader);
}

static void step_close(void)
{
	struct tally *closed = pick_tally();

	if (!closed || (has_room() && rng_one_in(&rng, 2)))
		return;
	close(closed->fd);
	for (struct tally *t = open_from(tallies); t; t = open_from(t + 1))
		if (t->leader == closed)
			t->leader = t;
	closed->leader = NULL;
}

static void step_enable(void)
{
	struct tally *t = pick_tally();

	if (!t || t->revoked)
		return;
	event_enable(t->fd);
	/* perf does nothing for a sibling whose leader is waiting for its turn. */
	done.rescheduled = !t->enabled && t->leader == t;
	t->enabled = true;
}

static void step_disable(void)
{
	struct tally *t = pick_tally();

	if (!t || t->revoked)
		return;
	event_disable(t->fd);
	t->enabled = false;
}

static void step_reset(void)
{
	struct tally *t = pick_tally();

	if (!t || t->revoked)
		return;
	event_reset(t->fd);
	done.reset = t;
}

static void step_send(void)
{
	static const enum inj_kind kinds[] = { INJ_RX_MWR, INJ_RX_MWR, INJ_RX_MRD, INJ_TX_CPL };

	done.packet.kind = rng_one_in(&rng, 8) ? rng_below(&rng, INJ_NR_KINDS) :
						 kinds[rng_below(&rng, ARRAY_SIZE(kinds))];
	done.packet.port = quiet[rng_below(&rng, NR_QUIET_PORTS)].id;
	done.packet.length = 1 + rng_below(&rng, 1 << rng_below(&rng, 11));
	done.times = 1 + rng_below(&rng, rng_one_in(&rng, 50) ? 1U << 31 : 100);
	injector_send(&done.packet, done.times);
}

static void step_near_wrap(void)
{
	injector_set(INJ_START_MAIN, -(__u64)rng_below(&rng, 2000));
	injector_set(INJ_START_COMPANION, -(__u64)rng_below(&rng, 200));
}

static void step_interrupt(void)
{
	injector_set(INJ_IRQ_DELIVERY, rng_one_in(&rng, 2) ? rng_below(&rng, 3) : INJ_IRQ_PROMPT);
	if (rng_one_in(&rng, 2))
		injector_command(INJ_SPURIOUS_IRQ);
	else
		injector_write(INJ_FLAG_OVERFLOW, rng_below(&rng, 1 << PMU_SLOTS));
}

static void step_function_reset(void)
{
	reset_function(pmu);
	done.reprogrammed = true;
}

static void step_fatal_error(void)
{
	fatal_error(pmu);
	done.reprogrammed = true;
}

static void step_nonfatal_error(void)
{
	nonfatal_error(pmu);
}

static void step_suspend(void)
{
	suspend_devices(pmu);
	done.reprogrammed = true;
}

static void step_migrate(void)
{
	bounce_owner(pmu);
	run_on_cpu(pmu->cpu);
	done.reprogrammed = true;
}

static void step_die(void)
{
	injector_set(INJ_HEALTH, INJ_DEAD);
	done.died = true;
	steps_left_dead = 2 + rng_below(&rng, 30);
}

static void step_revive(void)
{
	injector_set(INJ_HEALTH, INJ_ALIVE);
	step_function_reset();
}

static void step_remove(void)
{
	if (rng_one_in(&rng, 2)) {
		unbind_driver(pmu);
		bind_driver(pmu);
	} else {
		remove_function(pmu);
		rescan_function(pmu);
	}
	run_on_cpu(pmu->cpu);
	for (struct tally *t = open_from(tallies); t; t = open_from(t + 1))
		t->revoked = true;
}

struct step {
	const char *name;
	void (*take)(void);
	unsigned int weight;
};

#define STEP(name, weight)	{ #name, step_##name, weight }

static const struct step quick_steps[] = {
	STEP(send, 45), STEP(open, 9), STEP(join, 7), STEP(close, 12), STEP(enable, 12),
	STEP(disable, 6), STEP(reset, 4), STEP(near_wrap, 2), STEP(interrupt, 3),
};

static const struct step slow_steps[] = {
	STEP(function_reset, 1), STEP(fatal_error, 1), STEP(nonfatal_error, 1), STEP(suspend, 1),
	STEP(migrate, 1), STEP(die, 1), STEP(remove, 1),
};

static const struct step revival = STEP(revive, 1);

/* The choice depends on the seed alone, never on what the kernel did. */
static const struct step *pick_step(unsigned long nr_steps)
{
	/* Each slow step takes as long as thousands of the others. */
	unsigned long period = nr_steps < 100000 ? 300 : 3000;
	unsigned int choice = rng_below(&rng, 100);
	const struct step *next = quick_steps;

	if (steps_left_dead && !--steps_left_dead)
		return &revival;
	if (step % period == 0 && !steps_left_dead) {
		/* In turn at first, so that even a short run has each. */
		choice = step / period <= ARRAY_SIZE(slow_steps) ? step / period : choice;
		return &slow_steps[choice % ARRAY_SIZE(slow_steps)];
	}
	for (; choice >= next->weight; next++)
		choice -= next->weight;
	return next;
}

static void fail(const struct tally *t, const struct reading *now, const char *reason)
{
	struct perf_event_attr attr = event_attr(0, &t->config);

	warnx("event %#llx/%#llx/%#llx: count, enabled and running went",
	      attr.config, attr.config1, attr.config2);
	warnx("from %llu %llu %llu to %llu %llu %llu", t->last.count, t->last.enabled,
	      t->last.running, now->count, now->enabled, now->running);
	errx(1, "seed %lu, step %lu (%s): %s", rng.seed, step, step_name, reason);
}

/* Checks what the step's packets added. @always says that the event ran throughout. */
static void check_gain(struct tally *t, const struct reading *now, bool always)
{
	__u64 gain = now->count - t->last.count;
	__u64 full = done.times * packet_adds(&t->config, &done.packet,
					      port_latency(done.packet.port));
	bool fires = fires_trigger(&t->config, &done.packet);
	bool may_count = fires || t->trigger != ARMED;
	bool must_count = always && (fires || t->trigger == FIRED);

	if (gain != (may_count ? full : 0) && gain != (must_count ? full : 0))
		fail(t, now, TEXT("expected a gain of %llu", may_count ? full : 0));
	exact_gains += must_count && full;
	if (fires)
		t->trigger = always ? FIRED : UNKNOWN;
}

static void check_tally(struct tally *t)
{
	struct reading now = event_read(t->fd);
	__u64 ran = now.running - t->last.running;
	bool always = ran && ran == now.enabled - t->last.enabled;

	if (done.reset == t)
		t->last.count = 0;
	if (now.count < t->last.count || now.running < t->last.running)
		fail(t, &now, "it went back");
	if (ran && steps_left_dead && !done.died)
		fail(t, &now, "it ran on a dead PMU");

	if (done.times && t->must_run && !steps_left_dead && !always)
		fail(t, &now, "it did not run, though it had a slot");
	if (done.times && ran && !wants_to_run(t))
		fail(t, &now, "it ran while it was disabled or removed");

	if (is_time(&t->config)) {
		if (now.count > now.enabled / 1000 + TIME_SLACK_US)
			fail(t, &now, "it is far ahead of the clock");
	} else if (done.times && ran && event_sees(pmu, &t->config, &done.packet)) {
		check_gain(t, &now, always);
	} else if (now.count != t->last.count) {
		fail(t, &now, "it gained without traffic");
	}
	exact_checks++;
	t->last = now;
}

/* A trigger keeps its state for as long as some event of its group holds the slot. */
static enum trigger trigger_to_inherit(const struct tally *newcomer)
{
	for (struct tally *t = open_from(tallies); t; t = open_from(t + 1))
		if (t->was_wanted && same_slot(t, newcomer))
			return t->must_run ? t->trigger : UNKNOWN;
	return ARMED;
}

/* Works out who has a slot for certain. Where events take turns, nobody does. */
static void follow_scheduling(void)
{
	bool contended = is_contended();

	for (struct tally *t = open_from(tallies); t; t = open_from(t + 1))
		if (!t->was_wanted && wants_to_run(t))
			t->trigger = trigger_to_inherit(t);

	for (struct tally *t = open_from(tallies); t; t = open_from(t + 1)) {
		bool sure = t->config.pinned || (!contended && (t->must_run || done.rescheduled));

		t->was_wanted = wants_to_run(t);
		t->must_run = t->was_wanted && sure;
		if (done.reprogrammed)
			t->trigger = ARMED;
		/* A time event does not show what its slot's trigger does. */
		if (!t->must_run || is_time(&t->config))
			t->trigger = UNKNOWN;
	}
}

FIXTURE(random) {
	struct pmu pmu;
};

FIXTURE_SETUP(random)
{
	model_setup(_metadata, &self->pmu);
}

FIXTURE_TEARDOWN_PARENT(random)
{
	model_teardown(_metadata, &self->pmu);
}

TEST_F_TIMEOUT(random, steps_match_the_tally, 3600)
{
	unsigned long nr_steps = number_from_env("PCIE_PMU_STEPS", 10000);

	if (nr_cpus() < 2 || !sysfs_exists(AER_INJECT) || !sysfs_exists(PM_TEST_DELAY))
		SKIP(return, "needs two CPUs, CONFIG_PCIEAER_INJECT and CONFIG_PM_DEBUG");
	rng = rng_from_env();
	TH_LOG("PCIE_PMU_SEED=%lu PCIE_PMU_STEPS=%lu repeats this run", rng.seed, nr_steps);

	for (int i = 0; i < NR_QUIET_PORTS; i++)
		injector_set(INJ_PORT_LATENCY + (quiet[i].id >> 3) - (pmu->bdf_min >> 3),
			     port_latency(quiet[i].id));
	/* On the owner, no packet can fall into the middle of a rotation. */
	run_on_cpu(pmu->cpu);

	for (step = 1; step <= nr_steps; step++) {
		const struct step *next = pick_step(nr_steps);

		memset(&done, 0, sizeof(done));
		step_name = next->name;
		next->take();
		for (struct tally *t = open_from(tallies); t; t = open_from(t + 1))
			if (!t->software)
				check_tally(t);
		follow_scheduling();
	}

	TH_LOG("%lu comparisons, %lu of them with a certain gain", exact_checks, exact_gains);
	EXPECT_LE(nr_steps / 20, exact_gains);
}

TEST_HARNESS_MAIN
