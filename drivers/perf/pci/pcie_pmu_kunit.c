// SPDX-License-Identifier: GPL-2.0-only
/*
 * KUnit tests for the PCIe PMU core, over a fake PMU.
 *
 * Kernel counters cannot form groups, so most tests stand in for perf and make
 * the calls that kernel/events/core.c makes, on the CPU that owns the PMU.
 */
#include <kunit/device.h>
#include <kunit/test.h>
#include <linux/delay.h>
#include <linux/module.h>
#include <linux/sched.h>

#include "core.h"

#define FAKE_SLOTS	3
/* If the slots are fixed, a word's upper digit is its slot. */
#define WORDS_PER_SLOT	0x10

/* In config, above the word */
#define WORD_MASK	0xff
#define COMPANION	BIT(8)
#define NO_SUCH_COUNTER	BIT(9)
#define TRIGGER		BIT(10)
#define REFUSED		BIT(11)

struct fake_slot {
	u64 word;		/* 0 if free */
	u64 value[PCIE_PMU_SLOT_COUNTERS];
};

struct fake_pmu {
	struct pcie_pmu pmu;
	struct perf_event_context ctx;
	struct kunit *test;
	struct fake_slot slots[FAKE_SLOTS];
	u64 last_id;
	unsigned int disable_count;
	bool running;
	bool dead;
	bool cleared;		/* reads fail until the next reset */
	/* Traffic that arrives right after each read */
	u64 racing_traffic;
	/* An event that is read in the middle of each access, as by an NMI */
	struct perf_event *sampled;
	unsigned int reads, writes, programs, misuses;
};

static struct fake_pmu *to_fake(struct pcie_pmu *pmu)
{
	return container_of(pmu, struct fake_pmu, pmu);
}

/* The main counters of @word gain @amount, and its companions gain 1. */
static void traffic(struct fake_pmu *fake, u64 word, u64 amount)
{
	for (int i = 0; i < FAKE_SLOTS; i++) {
		if (fake->running && fake->slots[i].word == word) {
			fake->slots[i].value[0] += amount;
			fake->slots[i].value[1]++;
		}
	}
}

static int fake_encode(struct pcie_pmu *pmu, const struct perf_event_attr *attr,
		       struct pcie_pmu_encoding *encoding)
{
	encoding->word = attr->config & WORD_MASK;
	encoding->counter = (attr->config & (COMPANION | NO_SUCH_COUNTER)) / COMPANION;
	encoding->triggered = attr->config & TRIGGER;

	if (pmu->fixed_slots)
		encoding->slot = encoding->word / WORDS_PER_SLOT;

	return attr->config & REFUSED ? -ERANGE : 0;
}

static u64 fake_port_mask(struct pcie_pmu *pmu, struct pci_dev *port)
{
	return 0;
}

static int fake_reset(struct pcie_pmu *pmu)
{
	struct fake_pmu *fake = to_fake(pmu);

	if (READ_ONCE(fake->dead))
		return -ENODEV;

	fake->running = false;
	fake->cleared = false;
	memset(fake->slots, 0, sizeof(fake->slots));

	return 0;
}

static void fake_start(struct pcie_pmu *pmu)
{
	to_fake(pmu)->running = true;
	to_fake(pmu)->writes++;
}

static void fake_stop(struct pcie_pmu *pmu)
{
	to_fake(pmu)->running = false;
	to_fake(pmu)->writes++;
}

static void fake_program_slot(struct pcie_pmu *pmu, unsigned int slot, u64 word)
{
	struct fake_pmu *fake = to_fake(pmu);

	fake->writes++;
	fake->programs++;
	if (fake->running || slot >= FAKE_SLOTS || fake->slots[slot].word) {
		fake->misuses++;
		return;
	}
	/* Close to the top, so that nearly every test sees a wrap. */
	fake->slots[slot] = (struct fake_slot) { word, { U64_MAX - 5, U64_MAX - 1 } };
}

static void fake_free_slot(struct pcie_pmu *pmu, unsigned int slot, u64 word)
{
	struct fake_pmu *fake = to_fake(pmu);

	fake->writes++;
	fake->misuses += fake->running || fake->slots[slot].word != word;
	fake->slots[slot].word = 0;
}

static int fake_read_counter(struct pcie_pmu *pmu, unsigned int slot, unsigned int counter,
			     u64 *value)
{
	struct fake_pmu *fake = to_fake(pmu);

	*value = fake->slots[slot].value[counter];
	fake->reads++;
	fake->misuses += !fake->slots[slot].word;
	if (fake->racing_traffic)
		traffic(fake, fake->slots[slot].word, fake->racing_traffic);
	if (fake->sampled)
		fake->sampled->pmu->read(fake->sampled);

	if (fake->dead)
		return -ENODEV;

	return fake->cleared ? -EIO : 0;
}

static const struct pcie_pmu_ops fake_ops = {
	.encode = fake_encode,
	.port_mask = fake_port_mask,
	.reset = fake_reset,
	.start = fake_start,
	.stop = fake_stop,
	.program_slot = fake_program_slot,
	.free_slot = fake_free_slot,
	.read_counter = fake_read_counter,
};

static struct pmu *perf_of(struct fake_pmu *fake)
{
	return &fake->pmu.core->perf;
}

static struct perf_event *alloc_event(struct fake_pmu *fake, u64 config, struct perf_event *leader)
{
	struct perf_event *event = kunit_kzalloc(fake->test, sizeof(*event), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(fake->test, event);
	event->pmu = perf_of(fake);
	event->attr.type = event->pmu->type;
	event->attr.config = config;
	event->ctx = &fake->ctx;
	event->id = ++fake->last_id;
	event->group_leader = leader ?: event;
	INIT_LIST_HEAD(&event->sibling_list);

	return event;
}

static struct perf_event *software_leader(struct fake_pmu *fake)
{
	struct perf_event *event = alloc_event(fake, 0, NULL);

	event->pmu = NULL;
	event->event_caps = PERF_EV_CAP_SOFTWARE;

	return event;
}

static void destroy_event(void *data)
{
	struct perf_event *event = data;

	event->destroy(event);
}

static int init_event(struct fake_pmu *fake, struct perf_event *event)
{
	int ret;

	scoped_guard(mutex, &fake->ctx.mutex)
		ret = event->pmu->event_init(event);
	if (ret)
		return ret;

	if (event->group_leader != event)
		list_add_tail(&event->sibling_list, &event->group_leader->sibling_list);

	return kunit_add_action_or_reset(fake->test, destroy_event, event);
}

static struct perf_event *open_event(struct fake_pmu *fake, u64 config, struct perf_event *leader)
{
	struct perf_event *event = alloc_event(fake, config, leader);

	KUNIT_ASSERT_EQ(fake->test, init_event(fake, event), 0);

	return event;
}

static void begin(struct fake_pmu *fake)
{
	guard(irqsave)();
	if (!fake->disable_count++)
		perf_of(fake)->pmu_disable(perf_of(fake));
}

static void end(struct fake_pmu *fake)
{
	guard(irqsave)();
	if (!--fake->disable_count)
		perf_of(fake)->pmu_enable(perf_of(fake));
}

static int add(struct fake_pmu *fake, struct perf_event *event)
{
	int ret;

	begin(fake);
	scoped_guard(irqsave)
		ret = event->pmu->add(event, PERF_EF_START);
	event->state = ret ? PERF_EVENT_STATE_INACTIVE : PERF_EVENT_STATE_ACTIVE;
	end(fake);

	return ret;
}

static void del(struct fake_pmu *fake, struct perf_event *event)
{
	begin(fake);
	scoped_guard(irqsave)
		event->pmu->del(event, 0);
	end(fake);
}

static struct perf_event *run_event(struct fake_pmu *fake, u64 config, struct perf_event *leader)
{
	struct perf_event *event = open_event(fake, config, leader);

	KUNIT_ASSERT_EQ(fake->test, add(fake, event), 0);

	return event;
}

static u64 final_count(struct perf_event *event)
{
	return local64_read(&event->count);
}

static u64 count(struct perf_event *event)
{
	guard(irqsave)();
	event->pmu->read(event);

	return final_count(event);
}

static struct fake_pmu *alloc_fake(struct kunit *test)
{
	static struct attribute *no_attrs[] = { NULL };
	static const struct attribute_group events = { .name = "events", .attrs = no_attrs };
	struct fake_pmu *fake = kunit_kzalloc(test, sizeof(*fake), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, fake);
	fake->test = test;
	mutex_init(&fake->ctx.mutex);
	fake->pmu = (struct pcie_pmu) {
		.name = "pcie_pmu_fake",
		.ops = &fake_ops,
		.nr_slots = FAKE_SLOTS,
		.events = &events,
	};

	return fake;
}

static int register_fake(struct fake_pmu *fake, const char *device_name)
{
	struct device *dev = kunit_device_register(fake->test, device_name);

	KUNIT_ASSERT_NOT_ERR_OR_NULL(fake->test, dev);

	return devm_pcie_pmu_register(dev, &fake->pmu);
}

static int pcie_pmu_test_init(struct kunit *test)
{
	struct fake_pmu *fake = alloc_fake(test);

	test->priv = fake;

	return register_fake(fake, "pcie_pmu_test") ?:
	       set_cpus_allowed_ptr(current, cpumask_of(fake->pmu.core->cpu));
}

static void pcie_pmu_test_exit(struct kunit *test)
{
	struct fake_pmu *fake = test->priv;

	if (fake)
		KUNIT_EXPECT_EQ(test, fake->misuses, 0);
}

static void pair_shares_a_slot_and_stops_separately(struct kunit *test)
{
	struct fake_pmu *fake = test->priv;
	struct perf_event *flux = run_event(fake, 1, NULL);
	struct perf_event *companion = run_event(fake, 1 | COMPANION, flux);

	KUNIT_EXPECT_EQ(test, fake->programs, 1);
	traffic(fake, 1, 100);
	del(fake, flux);
	traffic(fake, 1, 100);
	KUNIT_EXPECT_EQ(test, final_count(flux), 100);
	KUNIT_EXPECT_EQ(test, count(companion), 2);

	del(fake, companion);
	KUNIT_EXPECT_FALSE(test, fake->running);
	KUNIT_EXPECT_EQ(test, fake->slots[0].word, 0);
}

static void second_user_has_own_baseline_and_writes_nothing(struct kunit *test)
{
	struct fake_pmu *fake = test->priv;
	struct perf_event *second, *first = run_event(fake, 1, NULL);

	fake->writes = 0;
	traffic(fake, 1, 3);
	second = run_event(fake, 1, NULL);
	traffic(fake, 1, 40);
	del(fake, second);
	traffic(fake, 1, 500);

	KUNIT_EXPECT_EQ(test, count(first), 543);
	KUNIT_EXPECT_EQ(test, final_count(second), 40);
	KUNIT_EXPECT_EQ(test, fake->writes, 0);
}

static void companion_joins_a_running_slot(struct kunit *test)
{
	struct fake_pmu *fake = test->priv;
	struct perf_event *companion;

	run_event(fake, 1, NULL);
	KUNIT_EXPECT_EQ(test, fake->reads, 1);
	traffic(fake, 1, 100);
	companion = run_event(fake, 1 | COMPANION, NULL);
	traffic(fake, 1, 100);
	KUNIT_EXPECT_EQ(test, count(companion), 1);
}

static void trigger_is_shared_only_within_its_group(struct kunit *test)
{
	struct fake_pmu *fake = test->priv;
	struct perf_event *leader = run_event(fake, 1 | TRIGGER, NULL);
	struct perf_event *sibling = run_event(fake, 1 | TRIGGER | COMPANION, leader);

	KUNIT_EXPECT_EQ(test, fake->programs, 1);
	run_event(fake, 1 | TRIGGER, NULL);
	KUNIT_EXPECT_EQ(test, fake->programs, 2);

	/* The leader closes, and the sibling leads a group that grows. */
	del(fake, leader);
	list_del_init(&sibling->sibling_list);
	sibling->group_leader = sibling;
	run_event(fake, 1 | TRIGGER, sibling);
	KUNIT_EXPECT_EQ(test, fake->programs, 2);
}

static void rescheduling_loses_nothing_and_writes_nothing(struct kunit *test)
{
	struct fake_pmu *fake = test->priv;
	struct perf_event *event = run_event(fake, 1 | TRIGGER, NULL);

	fake->reads = 0;
	fake->writes = 0;
	fake->racing_traffic = 7;
	begin(fake);
	del(fake, event);
	KUNIT_EXPECT_EQ(test, add(fake, event), 0);
	end(fake);
	fake->racing_traffic = 0;

	KUNIT_EXPECT_EQ(test, fake->reads, 1);
	KUNIT_EXPECT_EQ(test, fake->writes, 0);
	KUNIT_EXPECT_EQ(test, count(event), 7);
}

/* A newcomer that is added first must take the slot of the one that stays out. */
static void newcomer_displaces_only_one(struct kunit *test)
{
	struct fake_pmu *fake = test->priv;
	struct perf_event *newcomer, *events[FAKE_SLOTS];
	int i;

	for (i = 0; i < FAKE_SLOTS; i++)
		events[i] = run_event(fake, i + 1, NULL);

	fake->programs = 0;
	begin(fake);
	for (i = 0; i < FAKE_SLOTS; i++)
		del(fake, events[i]);
	newcomer = run_event(fake, 9, NULL);
	for (i = 0; i < FAKE_SLOTS; i++)
		KUNIT_EXPECT_EQ(test, add(fake, events[i]), i < FAKE_SLOTS - 1 ? 0 : -EAGAIN);
	end(fake);

	traffic(fake, 9, 90);
	traffic(fake, 1, 10);
	KUNIT_EXPECT_EQ(test, fake->programs, 1);
	KUNIT_EXPECT_EQ(test, count(newcomer), 90);
	KUNIT_EXPECT_EQ(test, count(events[0]), 10);
}

static void all_slots_change_in_one_batch(struct kunit *test)
{
	struct fake_pmu *fake = test->priv;
	struct perf_event *events[FAKE_SLOTS] = {};

	for (int word = 1; word < 8 * FAKE_SLOTS; word += FAKE_SLOTS) {
		begin(fake);
		for (int i = 0; i < FAKE_SLOTS; i++) {
			if (events[i])
				del(fake, events[i]);
			events[i] = run_event(fake, word + i, NULL);
		}
		end(fake);

		for (int i = 0; i < FAKE_SLOTS; i++) {
			traffic(fake, word + i, 10 + i);
			KUNIT_EXPECT_EQ(test, count(events[i]), 10 + i);
		}
	}
}

static void rolled_back_event_gains_nothing(struct kunit *test)
{
	struct fake_pmu *fake = test->priv;
	struct perf_event *event, *earlier = run_event(fake, 1, NULL);

	traffic(fake, 1, 100);
	del(fake, earlier);

	fake->reads = 0;
	fake->writes = 0;
	begin(fake);
	event = run_event(fake, 2, NULL);
	del(fake, event);
	end(fake);

	KUNIT_EXPECT_EQ(test, final_count(event), 0);
	KUNIT_EXPECT_EQ(test, fake->reads + fake->writes, 0);
}

static void group_read_takes_each_register_once(struct kunit *test)
{
	struct fake_pmu *fake = test->priv;
	struct perf_event *leader = run_event(fake, 1, NULL);
	struct perf_event *twin = run_event(fake, 1, leader);
	struct perf_event *companion = run_event(fake, 1 | COMPANION, leader);
	struct pmu *perf = perf_of(fake);

	traffic(fake, 1, 20);
	fake->reads = 0;
	scoped_guard(irqsave) {
		perf->start_txn(perf, PERF_PMU_TXN_READ);
		perf->read(leader);
		perf->read(twin);
		perf->read(companion);
		perf->commit_txn(perf);
	}
	KUNIT_EXPECT_EQ(test, final_count(leader), 20);
	KUNIT_EXPECT_EQ(test, final_count(twin), 20);
	KUNIT_EXPECT_EQ(test, final_count(companion), 1);
	KUNIT_EXPECT_EQ(test, fake->reads, 2);

	traffic(fake, 1, 1);
	KUNIT_EXPECT_EQ(test, count(twin), 21);
}

static void disable_and_enable(void *perf)
{
	((struct pmu *)perf)->pmu_disable(perf);
	((struct pmu *)perf)->pmu_enable(perf);
}

static void former_owner_cannot_end_a_batch(struct kunit *test)
{
	struct fake_pmu *fake = test->priv;
	struct perf_event *event = run_event(fake, 1 | TRIGGER, NULL);

	fake->writes = 0;
	begin(fake);
	del(fake, event);
	smp_call_function(disable_and_enable, perf_of(fake), true);
	KUNIT_EXPECT_EQ(test, add(fake, event), 0);
	end(fake);

	KUNIT_EXPECT_EQ(test, fake->writes, 0);
}

/* An NMI can read an event that perf is about to add. */
static void event_without_a_slot_reads_nothing(struct kunit *test)
{
	struct fake_pmu *fake = test->priv;
	struct perf_event *event = open_event(fake, 1, NULL);

	KUNIT_EXPECT_EQ(test, count(event), 0);
	KUNIT_EXPECT_EQ(test, add(fake, event), 0);
	del(fake, event);
	run_event(fake, 2, NULL);
	traffic(fake, 2, 20);
	KUNIT_EXPECT_EQ(test, count(event), 0);
}

static void throttled_event_goes_on_counting(struct kunit *test)
{
	struct fake_pmu *fake = test->priv;
	struct perf_event *event = run_event(fake, 1, NULL);

	event->pmu->stop(event, 0);
	traffic(fake, 1, 20);
	event->pmu->start(event, 0);
	KUNIT_EXPECT_EQ(test, count(event), 20);
}

static void nested_reads_count_nothing_twice(struct kunit *test)
{
	struct fake_pmu *fake = test->priv;
	struct perf_event *event = run_event(fake, 1, NULL);

	fake->sampled = event;
	fake->racing_traffic = 7;
	fake->reads = 0;
	del(fake, run_event(fake, 1, NULL));
	count(event);
	fake->racing_traffic = 0;
	KUNIT_EXPECT_EQ(test, fake->reads, 3);
	KUNIT_EXPECT_EQ(test, count(event), 3 * 7);
}

static void idle_slot_is_kept_until_it_is_needed(struct kunit *test)
{
	struct fake_pmu *fake = test->priv;
	struct perf_event *stays = run_event(fake, 1, NULL);
	struct perf_event *visitor = run_event(fake, 2, NULL);

	fake->writes = 0;
	del(fake, visitor);
	traffic(fake, 2, 20);
	KUNIT_EXPECT_EQ(test, add(fake, visitor), 0);
	traffic(fake, 2, 3);
	del(fake, visitor);
	KUNIT_EXPECT_EQ(test, final_count(visitor), 3);
	KUNIT_EXPECT_EQ(test, fake->writes, 0);

	/* A trigger has to be armed again, so it is programmed each time. */
	visitor = open_event(fake, 2 | TRIGGER, NULL);
	fake->programs = 0;
	for (int i = 1; i <= 4 * FAKE_SLOTS; i++) {
		KUNIT_EXPECT_EQ(test, add(fake, visitor), 0);
		del(fake, visitor);
		KUNIT_EXPECT_EQ(test, fake->programs, i);
	}

	del(fake, stays);
	for (int i = 0; i < FAKE_SLOTS; i++)
		KUNIT_EXPECT_EQ(test, fake->slots[i].word, 0);
}

static void group_is_refused_only_if_it_cannot_fit(struct kunit *test)
{
	struct fake_pmu *fake = test->priv;
	struct perf_event *leader = software_leader(fake);

	/* What others hold now has no bearing. */
	run_event(fake, 9, NULL);

	for (int word = 1; word <= FAKE_SLOTS; word++) {
		open_event(fake, word, leader);
		open_event(fake, word | COMPANION, leader);
	}
	KUNIT_EXPECT_EQ(test, init_event(fake, alloc_event(fake, 1, leader)), 0);
	KUNIT_EXPECT_EQ(test, init_event(fake, alloc_event(fake, 9, leader)), -EINVAL);

	/* A leader from another hardware PMU */
	leader->event_caps = 0;
	KUNIT_EXPECT_EQ(test, init_event(fake, alloc_event(fake, 1, leader)), -EINVAL);
}

static void bad_events_get_their_errno(struct kunit *test)
{
	struct fake_pmu *fake = test->priv;
	struct perf_event *event = alloc_event(fake, 1 | REFUSED, NULL);

	KUNIT_EXPECT_EQ(test, init_event(fake, event), -ERANGE);

	event->attr.config = 1 | NO_SUCH_COUNTER;
	KUNIT_EXPECT_EQ(test, init_event(fake, event), -EINVAL);

	event->attach_state = PERF_ATTACH_TASK;
	KUNIT_EXPECT_EQ(test, init_event(fake, event), -EOPNOTSUPP);

	event->attach_state = 0;
	event->attr.sample_period = 1;
	KUNIT_EXPECT_EQ(test, init_event(fake, event), -EOPNOTSUPP);

	event->attr.type = PERF_TYPE_RAW;
	KUNIT_EXPECT_EQ(test, init_event(fake, event), -ENOENT);
}

KUNIT_DEFINE_ACTION_WRAPPER(release_counter, perf_event_release_kernel, struct perf_event *);

/* Descheduling and running time are perf's own work, so these tests go through it. */
static struct perf_event *open_counter(struct fake_pmu *fake, u64 config)
{
	struct perf_event_attr attr = { .type = perf_of(fake)->type, .config = config };
	struct perf_event *event;

	attr.pinned = true;
	event = perf_event_create_kernel_counter(&attr, 0, NULL, NULL, NULL);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(fake->test, event);
	KUNIT_ASSERT_EQ(fake->test,
			kunit_add_action_or_reset(fake->test, release_counter, event), 0);

	return event;
}

/* Expects a count, and whether the running time has grown since the last call. */
static void expect(struct kunit *test, struct perf_event *event, u64 value, bool ran)
{
	u64 enabled, running, before = event->total_time_running;

	fsleep(USEC_PER_MSEC);
	KUNIT_EXPECT_EQ(test, perf_event_read_value(event, &enabled, &running), value);
	KUNIT_EXPECT_EQ(test, running > before, ran);
}

static void suspend_saves_counts_and_shows_the_gap(struct kunit *test)
{
	struct fake_pmu *fake = test->priv;
	struct perf_event *comes, *stays = open_counter(fake, 1);

	traffic(fake, 1, 10);
	pcie_pmu_set_frozen(&fake->pmu, true);
	pcie_pmu_set_frozen(&fake->pmu, false);
	fake_reset(&fake->pmu);

	fake->reads = 0;
	fake->writes = 0;
	pcie_pmu_suspend(&fake->pmu);
	comes = open_counter(fake, 3);
	expect(test, stays, 10, false);
	KUNIT_EXPECT_EQ(test, fake->reads + fake->writes, 0);

	KUNIT_EXPECT_EQ(test, pcie_pmu_resume(&fake->pmu), 0);
	traffic(fake, 1, 100);
	traffic(fake, 3, 300);
	expect(test, stays, 110, true);
	expect(test, comes, 300, true);
}

static void frozen_pmu_gets_no_access(struct kunit *test)
{
	struct fake_pmu *fake = test->priv;
	struct perf_event *read = open_counter(fake, 1), *disabled = open_counter(fake, 2);

	traffic(fake, 1, 10);
	fake->reads = 0;
	fake->writes = 0;
	pcie_pmu_set_frozen(&fake->pmu, true);
	expect(test, read, 0, false);
	perf_event_disable(disabled);
	expect(test, open_counter(fake, 3), 0, false);
	/* As an unbind or system sleep would, in the middle of recovery */
	pcie_pmu_suspend(&fake->pmu);
	KUNIT_EXPECT_EQ(test, fake->reads + fake->writes, 0);

	/* The running time has left that traffic out, so the count must too. */
	pcie_pmu_set_frozen(&fake->pmu, false);
	expect(test, read, 0, false);
}

static void dead_device_keeps_count_and_running_time(struct kunit *test)
{
	struct fake_pmu *fake = test->priv;
	struct perf_event *event = open_counter(fake, 1), *unread = open_counter(fake, 2);

	traffic(fake, 1, 10);
	expect(test, event, 10, true);

	fake->dead = true;
	expect(test, event, 10, false);
	perf_event_disable(unread);
	KUNIT_EXPECT_EQ(test, unread->total_time_running, 0);
	KUNIT_EXPECT_EQ(test, init_event(fake, alloc_event(fake, 1, NULL)), -ENODEV);
	KUNIT_EXPECT_EQ(test, pcie_pmu_resume(&fake->pmu), -ENODEV);

	WRITE_ONCE(fake->dead, false);
	KUNIT_EXPECT_EQ(test, pcie_pmu_resume(&fake->pmu), 0);
	traffic(fake, 1, 200);
	expect(test, event, 210, true);
}

/* Makes the core's next attempt to restart the PMU now, instead of waiting for it. */
static void retry_now(struct fake_pmu *fake)
{
	struct pcie_pmu_core *core = fake->pmu.core;

	while (irq_work_is_busy(&core->error_irq_work))
		fsleep(USEC_PER_MSEC);
	flush_work(&core->error_work);
	flush_delayed_work(&core->retry_work);
}

static void device_that_comes_back_counts_again(struct kunit *test)
{
	struct fake_pmu *fake = test->priv;
	struct perf_event *event = open_counter(fake, 1);

	fake->dead = true;
	expect(test, event, 0, false);
	retry_now(fake);
	expect(test, event, 0, false);

	WRITE_ONCE(fake->dead, false);
	retry_now(fake);
	traffic(fake, 1, 200);
	expect(test, event, 200, true);
}

static void suspended_or_abandoned_device_is_not_restarted(struct kunit *test)
{
	struct fake_pmu *fake = test->priv;
	struct perf_event *event = open_counter(fake, 1);

	fake->dead = true;
	expect(test, event, 0, false);
	pcie_pmu_suspend(&fake->pmu);
	fake->dead = false;
	retry_now(fake);
	expect(test, event, 0, false);

	KUNIT_EXPECT_EQ(test, pcie_pmu_resume(&fake->pmu), 0);
	pcie_pmu_mark_gone(&fake->pmu);
	retry_now(fake);
	KUNIT_EXPECT_EQ(test, event->state, PERF_EVENT_STATE_INACTIVE);
	KUNIT_EXPECT_EQ(test, init_event(fake, alloc_event(fake, 1, NULL)), -ENODEV);
}

static void lost_counts_show_in_the_running_time(struct kunit *test)
{
	struct fake_pmu *fake = test->priv;
	struct perf_event *stays = open_counter(fake, 1), *disabled = open_counter(fake, 2);
	u64 running = disabled->total_time_running;

	traffic(fake, 1, 10);
	expect(test, stays, 10, true);

	traffic(fake, 1, 50);
	fake->cleared = true;
	perf_event_disable(disabled);
	KUNIT_EXPECT_EQ(test, disabled->total_time_running, running);
	KUNIT_EXPECT_EQ(test, init_event(fake, alloc_event(fake, 1, NULL)), 0);

	retry_now(fake);
	traffic(fake, 1, 200);
	expect(test, stays, 210, true);
}

/* Replaces the test's PMU with one whose slots are fixed. */
static struct fake_pmu *use_fixed_slots(struct kunit *test, unsigned int poll_ms)
{
	struct fake_pmu *fake = alloc_fake(test);

	fake->pmu.name = "pcie_pmu_fixed";
	fake->pmu.fixed_slots = true;
	fake->pmu.poll_ms = poll_ms;
	test->priv = fake;
	KUNIT_ASSERT_EQ(test, register_fake(fake, "pcie_pmu_fixed"), 0);

	return fake;
}

static void fixed_slot_takes_one_word_at_a_time(struct kunit *test)
{
	struct fake_pmu *fake = use_fixed_slots(test, 0);
	struct perf_event *idle = run_event(fake, 0x01, NULL);
	struct perf_event *stays = run_event(fake, 0x11, NULL);
	struct perf_event *first = run_event(fake, 0x21, NULL);
	struct perf_event *second = open_event(fake, 0x22, NULL);

	del(fake, idle);
	del(fake, run_event(fake, 0x21, NULL));
	KUNIT_EXPECT_EQ(test, add(fake, second), -EAGAIN);
	del(fake, first);
	KUNIT_ASSERT_EQ(test, add(fake, second), 0);

	KUNIT_EXPECT_EQ(test, fake->slots[0].word, 0x01);
	KUNIT_EXPECT_EQ(test, fake->slots[2].word, 0x22);
	traffic(fake, 0x11, 10);
	traffic(fake, 0x22, 20);
	KUNIT_EXPECT_EQ(test, count(stays), 10);
	KUNIT_EXPECT_EQ(test, count(second), 20);
}

static void group_needs_each_fixed_slot_once(struct kunit *test)
{
	struct fake_pmu *fake = use_fixed_slots(test, 0);
	struct perf_event *leader = open_event(fake, 0x11, NULL);

	open_event(fake, 0x11, leader);
	open_event(fake, 0x21, leader);
	KUNIT_EXPECT_EQ(test, init_event(fake, alloc_event(fake, 0x12, leader)), -EINVAL);
	KUNIT_EXPECT_EQ(test, init_event(fake, alloc_event(fake, 0x22, leader)), -EINVAL);
	KUNIT_EXPECT_EQ(test, init_event(fake, alloc_event(fake, 0x31, NULL)), -EINVAL);
}

static bool is_polled(struct fake_pmu *fake)
{
	unsigned int reads = READ_ONCE(fake->reads);

	for (int i = 0; i < 100 && READ_ONCE(fake->reads) == reads; i++)
		fsleep(USEC_PER_MSEC);

	return READ_ONCE(fake->reads) != reads;
}

static void polling_lasts_while_slots_are_programmed(struct kunit *test)
{
	struct fake_pmu *fake = use_fixed_slots(test, 1);
	struct perf_event *event = open_counter(fake, 0x11);

	for (int i = 0; i < 3; i++) {
		scoped_guard(irqsave)
			traffic(fake, 0x11, 50);
		KUNIT_ASSERT_TRUE(test, is_polled(fake));
	}
	expect(test, event, 150, true);

	pcie_pmu_suspend(&fake->pmu);
	KUNIT_EXPECT_FALSE(test, hrtimer_active(&fake->pmu.core->poll_timer));
	KUNIT_EXPECT_EQ(test, pcie_pmu_resume(&fake->pmu), 0);
	KUNIT_EXPECT_TRUE(test, is_polled(fake));

	perf_event_disable(event);
	KUNIT_EXPECT_FALSE(test, is_polled(fake));
	KUNIT_EXPECT_FALSE(test, hrtimer_active(&fake->pmu.core->poll_timer));
}

static void events_need_no_formats(struct kunit *test)
{
	struct fake_pmu *fake = test->priv;
	struct kernfs_node *events = sysfs_get_dirent(perf_of(fake)->dev->kobj.sd, "events");

	KUNIT_ASSERT_NOT_NULL(test, events);
	sysfs_put(events);
}

static void bad_pmus_are_refused(struct kunit *test)
{
	struct fake_pmu *other = alloc_fake(test);

	KUNIT_EXPECT_EQ(test, register_fake(other, "pcie_pmu_twin"), -EEXIST);

	other = alloc_fake(test);
	other->pmu.nr_slots = PCIE_PMU_MAX_SLOTS + 1;
	KUNIT_EXPECT_EQ(test, register_fake(other, "pcie_pmu_large"), -EINVAL);

	other = alloc_fake(test);
	other->pmu.name = "pcie_pmu_dead";
	other->dead = true;
	KUNIT_EXPECT_EQ(test, register_fake(other, "pcie_pmu_dead"), -ENODEV);
}

static struct kunit_case pcie_pmu_test_cases[] = {
	KUNIT_CASE(pair_shares_a_slot_and_stops_separately),
	KUNIT_CASE(second_user_has_own_baseline_and_writes_nothing),
	KUNIT_CASE(companion_joins_a_running_slot),
	KUNIT_CASE(trigger_is_shared_only_within_its_group),
	KUNIT_CASE(rescheduling_loses_nothing_and_writes_nothing),
	KUNIT_CASE(newcomer_displaces_only_one),
	KUNIT_CASE(all_slots_change_in_one_batch),
	KUNIT_CASE(rolled_back_event_gains_nothing),
	KUNIT_CASE(group_read_takes_each_register_once),
	KUNIT_CASE(former_owner_cannot_end_a_batch),
	KUNIT_CASE(event_without_a_slot_reads_nothing),
	KUNIT_CASE(throttled_event_goes_on_counting),
	KUNIT_CASE(nested_reads_count_nothing_twice),
	KUNIT_CASE(idle_slot_is_kept_until_it_is_needed),
	KUNIT_CASE(group_is_refused_only_if_it_cannot_fit),
	KUNIT_CASE(bad_events_get_their_errno),
	KUNIT_CASE(suspend_saves_counts_and_shows_the_gap),
	KUNIT_CASE(frozen_pmu_gets_no_access),
	KUNIT_CASE(dead_device_keeps_count_and_running_time),
	KUNIT_CASE(device_that_comes_back_counts_again),
	KUNIT_CASE(suspended_or_abandoned_device_is_not_restarted),
	KUNIT_CASE(lost_counts_show_in_the_running_time),
	KUNIT_CASE(fixed_slot_takes_one_word_at_a_time),
	KUNIT_CASE(group_needs_each_fixed_slot_once),
	KUNIT_CASE(polling_lasts_while_slots_are_programmed),
	KUNIT_CASE(events_need_no_formats),
	KUNIT_CASE(bad_pmus_are_refused),
	{}
};

static struct kunit_suite pcie_pmu_test_suite = {
	.name = "pcie_pmu",
	.init = pcie_pmu_test_init,
	.exit = pcie_pmu_test_exit,
	.test_cases = pcie_pmu_test_cases,
};

kunit_test_suite(pcie_pmu_test_suite);

MODULE_DESCRIPTION("KUnit tests for the PCIe PMU core");
MODULE_IMPORT_NS("PCIE_PMU");
MODULE_LICENSE("GPL");
