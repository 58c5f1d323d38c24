// SPDX-License-Identifier: GPL-2.0-only
/* Events and the interrupt follow the owning CPU. */
#include <err.h>
#include <pthread.h>

#include "cpu_hotplug.h"
#include "fixture.h"
#include "pci_removal.h"
#include "rng.h"
#include "traffic.h"

#define NR_GROUPS	4

FIXTURE(hotplug) {
	struct pmu pmu;
};

FIXTURE_SETUP(hotplug)
{
	if (nr_cpus() < 2 || !sysfs_exists(CPU_DEVICES "/cpu0/online"))
		SKIP(return, "needs two CPUs that can go offline");
	model_setup(_metadata, &self->pmu);
}

FIXTURE_TEARDOWN_PARENT(hotplug)
{
	model_teardown(_metadata, &self->pmu);
}

TEST_F(hotplug, owner_goes_offline)
{
	int cycles = open_alone(CYCLES());
	int packets = event_open(pmu, PACKETS(), cycles);

	for (int round = 1; round <= 3; round++) {
		int owner = pmu_owner(pmu);

		send_writes(10);
		cpu_set_online(owner, false);
		EXPECT_NE(owner, pmu_owner(pmu));
		EXPECT_EQ(pmu_owner(pmu), pmu_irq_cpu(pmu));
		send_writes(1);
		cpu_set_online(owner, true);
		EXPECT_EQ(round * 11 * LATENCY, event_count(cycles));
		EXPECT_EQ(round * 11, event_count(packets));
	}
	EXPECT_TRUE(interrupt_works());
}

/* Linux 6.18.15 needs a backport for this. */
TEST_F(hotplug, every_group_migrates)
{
	int fds[NR_GROUPS], migrated = 0;

	for (int n = 0; n < NR_GROUPS; n++)
		fds[n] = open_alone(NTH_WORD(n));
	send_writes(1);
	cpu_set_online(pmu->cpu, false);
	send_writes(2);

	for (int n = 0; n < NR_GROUPS; n++) {
		__u64 count = event_count(fds[n]);

		if (count == 3 * WRITE_DW)
			migrated++;
		else
			ASSERT_EQ(WRITE_DW, count);
	}
	EXPECT_EQ(NR_GROUPS, migrated)
		TH_LOG("%d of %d groups migrated, and the rest kept their counts",
		       migrated, NR_GROUPS);
}

TEST_F(hotplug, software_leader_migrates_with_its_group)
{
	int leader = software_leader_open(pmu, EVENT(.read_group = true));

	event_open(pmu, PACKETS(), leader);
	send_writes(1);
	cpu_set_online(pmu->cpu, false);
	send_writes(2);
	EXPECT_EQ(3, group_read(leader).counts[1]);
}

TEST_F(hotplug, trigger_is_armed_anew)
{
	int fd = open_alone(TRIGGERED());

	fire_trigger();
	cpu_set_online(pmu->cpu, false);
	send_writes(1);
	fire_trigger();
	EXPECT_EQ(2 * FIRING_DW, event_count(fd));
}

TEST_F(hotplug, disabled_events_stay_disabled)
{
	int never_enabled = open_alone(PACKETS(.disabled = true));
	int disabled_later = open_alone(PACKETS());
	int enabled_later = open_alone(PACKETS(.disabled = true));
	int disabled_member = event_open(pmu, PACKETS(.disabled = true), enabled_later);
	int software = software_leader_open(pmu, EVENT(.disabled = true));
	int under_disabled_leader = event_open(pmu, PACKETS(), software);
	int disabled[] = { never_enabled, disabled_later, disabled_member, under_disabled_leader };
	struct reading before[ARRAY_SIZE(disabled)];

	event_disable(disabled_later);
	event_enable(enabled_later);
	for (int i = 0; i < ARRAY_SIZE(disabled); i++)
		before[i] = event_read(disabled[i]);
	cpu_set_online(pmu->cpu, false);
	send_writes(24);
	EXPECT_EQ(24, event_count(enabled_later));
	for (int i = 0; i < ARRAY_SIZE(disabled); i++) {
		EXPECT_EQ(0, event_count(disabled[i]));
		EXPECT_EQ(before[i].enabled, event_read(disabled[i]).enabled);
	}

	event_enable(never_enabled);
	event_enable(disabled_later);
	event_disable(enabled_later);
	event_enable(disabled_member);
	event_enable(enabled_later);
	event_enable(software);
	send_writes(8);
	for (int i = 0; i < ARRAY_SIZE(disabled); i++)
		EXPECT_EQ(8, event_count(disabled[i]));
}

/* perf moves a software leader for its first hardware member, and for the first on a new CPU. */
TEST_F(hotplug, new_member_leaves_a_leader_as_it_is)
{
	int disabled = software_leader_open(pmu, EVENT());
	int enabled = software_leader_open(pmu, EVENT(.disabled = true));

	event_disable(disabled);
	event_enable(enabled);
	for (int round = 0; round < 2; round++) {
		int idle = event_open(pmu, PACKETS(), disabled);
		int counting = event_open(pmu, PACKETS(), enabled);

		send_writes(3);
		EXPECT_EQ(0, event_count(idle));
		EXPECT_EQ(3, event_count(counting));
		bounce_owner(pmu);
	}
}

TEST_F(hotplug, other_cpu_changes_nothing)
{
	int fd = open_alone(TRIGGERED());
	int other = (pmu->cpu + 1) % nr_cpus();

	fire_trigger();
	cpu_set_online(other, false);
	send_writes(1);
	cpu_set_online(other, true);
	send_writes(1);
	EXPECT_EQ(pmu->cpu, pmu_owner(pmu));
	EXPECT_EQ(FIRING_DW + 2 * WRITE_DW, event_count(fd));
}

static void *take_owner_offline(void *done)
{
	cpu_set_online(pmu->cpu, false);
	__atomic_store_n((bool *)done, true, __ATOMIC_SEQ_CST);
	return NULL;
}

/* Keeps a sample of the events that open while the owner goes, and checks each. */
static int race_opens(struct __test_metadata *_metadata)
{
	int fds[256], count = 0;
	bool done = false;
	pthread_t thread;

	run_on_cpu((pmu->cpu + 1) % nr_cpus());
	ASSERT_EQ(0, pthread_create(&thread, NULL, take_owner_offline, &done));
	while (!__atomic_load_n(&done, __ATOMIC_SEQ_CST) && count < ARRAY_SIZE(fds)) {
		int fd = event_try_open(pmu, PACKETS(), NO_GROUP);

		ASSERT_LE(0, fd);
		fds[count++] = fd;
		usleep(lrand48() % (50 * count + 1));
	}
	pthread_join(thread, NULL);

	send_writes(3);
	for (int i = 0; i < count; i++) {
		EXPECT_EQ(3, event_count(fds[i]))
			TH_LOG("open %d of %d", i, count);
		close(fds[i]);
	}
	cpu_set_online(pmu->cpu, true);
	pmu_reload(pmu);
	return count;
}

TEST_F(hotplug, owner_goes_offline_during_opens)
{
	int opened = 0;

	for (int round = 0; round < 10 || !opened; round++)
		opened += race_opens(_metadata);
}

/* Takes down the CPUs near the PMU, but for the last one of the machine. */
TEST_F(hotplug, whole_node_goes_offline)
{
	int fd = open_alone(PACKETS());
	int online = nr_cpus(), near_left = 0, last = -1;
	__u64 sent = 0;

	for (int cpu = 0; cpu < nr_cpus(); cpu++)
		near_left += cpu_is_near(pmu, cpu);
	for (; near_left && online > 1; online--) {
		last = pmu_owner(pmu);
		ASSERT_TRUE(cpu_is_near(pmu, last));
		cpu_set_online(last, false);
		near_left--;
		send_writes(1);
		EXPECT_EQ(++sent, event_count(fd));
		EXPECT_TRUE(cpu_is_online(pmu_owner(pmu)));
		EXPECT_EQ(pmu_owner(pmu), pmu_irq_cpu(pmu));
	}
	ASSERT_LE(0, last);
	TH_LOG("%d CPUs are left on the node, and %d elsewhere", near_left, online - near_left);

	cpu_set_online(last, true);
	EXPECT_TRUE(cpu_is_near(pmu, pmu_owner(pmu)));
	EXPECT_EQ(pmu_owner(pmu), pmu_irq_cpu(pmu));
	send_writes(1);
	EXPECT_EQ(++sent, event_count(fd));
	EXPECT_TRUE(interrupt_works());
}

static void *bounce_a_cpu(void *cpu)
{
	for (int round = 0; round < 10; round++) {
		cpu_set_online(*(int *)cpu, false);
		cpu_set_online(*(int *)cpu, true);
	}
	return NULL;
}

TEST_F(hotplug, during_bind_and_unbind)
{
	int cpu = pmu->cpu, fd;
	pthread_t thread;

	ASSERT_EQ(0, pthread_create(&thread, NULL, bounce_a_cpu, &cpu));
	do {
		fd = event_try_open(pmu, PACKETS(), NO_GROUP);
		unbind_driver(pmu);
		close(fd);
		bind_driver(pmu);
	} while (pthread_tryjoin_np(thread, NULL));

	pmu_reload(pmu);
	EXPECT_EQ(pmu->cpu, pmu_irq_cpu(pmu));
	fd = open_alone(PACKETS());
	send_writes(3);
	EXPECT_EQ(3, event_count(fd));
}

/* perf detaches a software event for good, and would leave a member pointing at it. */
TEST_F(hotplug, leader_that_was_left_behind_takes_no_member)
{
	struct perf_event_attr attr = event_attr(PERF_TYPE_SOFTWARE,
						 EVENT(.code = PERF_COUNT_SW_DUMMY));
	int cpu = pmu->cpu, leader = attr_try_open(&attr, -1, cpu, NO_GROUP);

	bounce_owner(pmu);
	EXPECT_EQ(-ENODEV, attr_try_open(&attr, -1, cpu, leader));
}

/* Opens may fail, as a group's CPU can be offline or no longer the owner. */
static void churn_groups(unsigned long seed, const bool *stop)
{
	struct rng rng = rng_from_seed(seed);
	struct group_reading reading;
	int fds[16];

	memset(fds, -1, sizeof(fds));
	while (!__atomic_load_n(stop, __ATOMIC_SEQ_CST)) {
		int *fd = &fds[rng_below(&rng, ARRAY_SIZE(fds))];
		int leader = fds[rng_below(&rng, ARRAY_SIZE(fds))];
		struct perf_event_attr attr;

		if (*fd >= 0) {
			if (read(*fd, &reading, sizeof(reading)) <= 0)
				err(1, "cannot read a group");
			if (rng_one_in(&rng, 8)) {
				close(*fd);
				*fd = -1;
			}
			continue;
		}

		if (rng_one_in(&rng, 2))
			attr = event_attr(pmu->type, NTH_WORD(rng_below(&rng, NR_WORDS)));
		else
			attr = event_attr(PERF_TYPE_SOFTWARE, EVENT(.code = PERF_COUNT_SW_DUMMY));
		attr.read_format |= PERF_FORMAT_GROUP;
		*fd = attr_try_open(&attr, -1, rng_below(&rng, 2), leader < 0 ? NO_GROUP : leader);
		usleep(rng_below(&rng, 500));
	}
}

/* Without its backports, Linux 6.18.15 oopses here with any uncore PMU. */
TEST_F(hotplug, during_random_groups)
{
	bool *stop = mmap(NULL, sizeof(*stop), PROT_READ | PROT_WRITE,
			  MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	/* Without it, the last software event to close would wait for each hotplug. */
	int software = software_leader_open(pmu, EVENT());
	int bystander = open_alone(PACKETS(.pinned = true));
	unsigned long seed = rng_from_env().seed;
	int status;

	ASSERT_NE(MAP_FAILED, stop);
	TH_LOG("PCIE_PMU_SEED=%lu", seed);
	for (int i = 0; i < 2; i++) {
		if (!fork()) {
			churn_groups(2 * seed + i, stop);
			_exit(0);
		}
	}
	for (int round = 0; round < 20; round++) {
		usleep(20000);
		bounce_owner(pmu);
	}
	__atomic_store_n(stop, true, __ATOMIC_SEQ_CST);
	while (wait(&status) > 0)
		EXPECT_EQ(0, status);

	send_writes(3);
	EXPECT_EQ(3, event_count(bystander));
	close(software);
}

TEST_HARNESS_MAIN
