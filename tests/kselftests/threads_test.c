// SPDX-License-Identifier: GPL-2.0-only
/*
 * Threads use the PMU at random while traffic flows, and check the bounds of
 * each count. PCIE_PMU_SEED and PCIE_PMU_STEPS work as in random_test.c, but
 * a seed repeats only each thread's choices, not their timing.
 */
#include <err.h>
#include <pthread.h>

#include "cpu_hotplug.h"
#include "fixture.h"
#include "pci_reset.h"
#include "rng.h"
#include "traffic.h"

#define NR_THREADS		4
#define EVENTS_PER_THREAD	3

FIXTURE(threads) {
	struct pmu pmu;
};

FIXTURE_VARIANT(threads) {
	int nr_words;
	bool lossless;
	bool disrupted;
};

/* Somebody holds every slot throughout, so nothing may be lost. */
FIXTURE_VARIANT_ADD(threads, steady_slots) {
	.nr_words = PMU_SLOTS,
	.lossless = true,
};

FIXTURE_VARIANT_ADD(threads, scarce_slots) {
	.nr_words = NR_WORDS,
};

FIXTURE_VARIANT_ADD(threads, disrupted) {
	.nr_words = NR_WORDS,
	.disrupted = true,
};

FIXTURE_SETUP(threads)
{
	if (variant->disrupted && (nr_cpus() < 2 || !sysfs_exists(AER_INJECT)))
		SKIP(return, "needs two CPUs and CONFIG_PCIEAER_INJECT");
	model_setup(_metadata, &self->pmu);
}

FIXTURE_TEARDOWN_PARENT(threads)
{
	model_teardown(_metadata, &self->pmu);
}

/* How many writes have been started, and how many are known to be through. */
static __u64 started, finished;
static bool stop_disrupting;
/* The steps alone can all fit into the first reset, when nothing counts. */
static int disruptions_to_await;

static __u64 load(const __u64 *writes)
{
	return __atomic_load_n(writes, __ATOMIC_SEQ_CST);
}

static void send_one_write(void)
{
	__atomic_add_fetch(&started, 1, __ATOMIC_SEQ_CST);
	injector_write(INJ_SEND, 1);
	__atomic_add_fetch(&finished, 1, __ATOMIC_SEQ_CST);
}

/* The bounds of the writes up to some moment within an operation. */
struct moment {
	__u64 earliest, latest;
};

struct user {
	int fd;
	bool enabled;
	struct moment since;
	__u64 last, least, most;
};

struct worker {
	FIXTURE_VARIANT(threads) variant;
	unsigned long nr_steps;
	struct rng rng;
	pthread_t thread;
	__u64 counted;
};

/* Adds the stretch that ended at @now to the bounds, and starts the next. */
static void pass_time(struct user *user, struct moment now)
{
	if (user->enabled) {
		if (now.earliest > user->since.latest)
			user->least += now.earliest - user->since.latest;
		user->most += now.latest - user->since.earliest;
	}
	user->since = now;
}

static void check_bounds(struct worker *worker, struct user *user)
{
	struct moment now = { .earliest = load(&finished) };
	__u64 count = event_count(user->fd), writes = count / WRITE_DW;
	struct user bounds = *user;

	now.latest = load(&started);
	pass_time(&bounds, now);
	if (!worker->variant.lossless)
		bounds.least = 0;
	if (count % WRITE_DW || writes < user->last ||
	    writes < bounds.least || writes > bounds.most)
		errx(1, "%llu DW after %llu writes, expected %llu to %llu writes",
		     count, user->last, bounds.least, bounds.most);
	worker->counted += writes - user->last;
	user->last = writes;
}

static void take_step(struct worker *worker, struct user *user)
{
	unsigned int choice = rng_below(&worker->rng, 8);
	struct moment now = { .earliest = load(&finished) };
	bool enabled = user->enabled, restart = false;

	if (user->fd < 0 || choice == 0) {
		int word = rng_below(&worker->rng, worker->variant.nr_words);

		close(user->fd);
		user->fd = event_try_open(pmu, NTH_WORD(word), NO_GROUP);
		if (user->fd < 0)
			errx(1, "cannot open an event: %s", strerror(-user->fd));
		enabled = true;
		restart = true;
	} else if (choice == 1) {
		event_reset(user->fd);
		restart = true;
	} else if (choice <= 4) {
		enabled = choice != 2;
		event_ioctl(user->fd, enabled ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE);
	} else {
		return;
	}

	now.latest = load(&started);
	pass_time(user, now);
	if (restart)
		*user = (struct user){ .fd = user->fd, .since = now };
	user->enabled = enabled;
}

static bool goes_on(struct worker *worker, unsigned long step)
{
	return step < worker->nr_steps ||
	       __atomic_load_n(&disruptions_to_await, __ATOMIC_SEQ_CST) > 0;
}

static void *work(void *data)
{
	struct user users[EVENTS_PER_THREAD];
	struct worker *worker = data;

	for (int i = 0; i < EVENTS_PER_THREAD; i++)
		users[i] = (struct user){ .fd = -1 };

	for (unsigned long step = 0; goes_on(worker, step); step++) {
		struct user *user = &users[rng_below(&worker->rng, EVENTS_PER_THREAD)];

		take_step(worker, user);
		send_one_write();
		if (user->fd >= 0)
			check_bounds(worker, user);
	}
	return NULL;
}

static void *disrupt(void *unused)
{
	struct pmu copy = *pmu;

	do {
		reset_function(&copy);
		bounce_owner(&copy);
		fatal_error(&copy);
		__atomic_sub_fetch(&disruptions_to_await, 1, __ATOMIC_SEQ_CST);
	} while (!__atomic_load_n(&stop_disrupting, __ATOMIC_SEQ_CST) && !usleep(50000));
	return NULL;
}

TEST_F_TIMEOUT(threads, counts_stay_in_bounds, 3600)
{
	unsigned long nr_steps = number_from_env("PCIE_PMU_STEPS", 10000);
	unsigned long seed = rng_from_env().seed;
	struct worker workers[NR_THREADS];
	int anchors[PMU_SLOTS];
	pthread_t disrupter;
	__u64 counted = 0;

	TH_LOG("PCIE_PMU_SEED=%lu PCIE_PMU_STEPS=%lu", seed, nr_steps);
	injector_set(INJ_START_MAIN, -20 * WRITE_DW);
	injector_load(PACKET(.kind = INJ_RX_MWR, .port = quiet[0].id, .length = WRITE_DW));
	for (int n = 0; n < PMU_SLOTS && variant->lossless; n++)
		anchors[n] = open_alone(NTH_WORD(n));

	if (variant->disrupted) {
		disruptions_to_await = 2;
		ASSERT_EQ(0, pthread_create(&disrupter, NULL, disrupt, NULL));
	}
	for (int i = 0; i < NR_THREADS; i++) {
		workers[i] = (struct worker){
			.variant = *variant,
			.nr_steps = nr_steps / NR_THREADS,
			.rng = rng_from_seed(seed * NR_THREADS + i),
		};
		ASSERT_EQ(0, pthread_create(&workers[i].thread, NULL, work, &workers[i]));
	}
	for (int i = 0; i < NR_THREADS; i++) {
		pthread_join(workers[i].thread, NULL);
		counted += workers[i].counted;
	}
	__atomic_store_n(&stop_disrupting, true, __ATOMIC_SEQ_CST);
	if (variant->disrupted)
		pthread_join(disrupter, NULL);

	EXPECT_LT(0, counted);
	for (int n = 0; n < PMU_SLOTS && variant->lossless; n++)
		EXPECT_EQ(finished * WRITE_DW, event_count(anchors[n]));
}

TEST_HARNESS_MAIN
