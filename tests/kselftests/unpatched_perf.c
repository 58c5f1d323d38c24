// SPDX-License-Identifier: GPL-2.0-only
/*
 * The DKMS modules on a kernel without our patches to perf: what holds there in
 * place of the kselftests that need those patches.
 */
#include <fcntl.h>
#include <linux/capability.h>
#include <stdlib.h>
#include <sys/mount.h>
#include <sys/syscall.h>

#include "cpu_hotplug.h"
#include "eventually.h"
#include "fixture.h"
#include "pci_removal.h"
#include "pci_reset.h"
#include "traffic.h"

#define CGROUPS	"/sys/fs/cgroup"

FIXTURE(unpatched) {
	struct pmu pmu;
};

FIXTURE_SETUP(unpatched)
{
	model_setup(_metadata, &self->pmu);
}

FIXTURE_TEARDOWN_PARENT(unpatched)
{
	model_teardown(_metadata, &self->pmu);
}

/* The driver holds one reference to the core, and so does each PMU that is unbound but in use. */
static bool core_is_held_by(int pmus)
{
	return EVENTUALLY(sysfs_number("/sys/module/pcie_pmu/refcnt") == 1 + pmus);
}

TEST_F(unpatched, group_outlives_an_unbind)
{
	int leader = software_leader_open(pmu, EVENT(.read_group = true));
	int member = event_open(pmu, PACKETS(), leader);
	struct reading gone;

	send_writes(10);
	unbind_driver(pmu);
	gone = event_read(member);
	bind_driver(pmu);
	event_enable(member);
	send_writes(3);
	EXPECT_EQ(10, group_read(leader).counts[1]);
	EXPECT_EQ(gone.running, event_read(member).running);

	close(member);
	/* Time for the PMU to be released, if it wrongly were. */
	sleep(1);
	EXPECT_TRUE(core_is_held_by(1));
	EXPECT_EQ(1, group_read(leader).size);
	close(leader);
	EXPECT_TRUE(core_is_held_by(0));
}

/* A software event stays in the PMU's context, but holds no reference to its driver. */
TEST_F(unpatched, software_event_outlives_the_driver)
{
	int leader = software_leader_open(pmu, EVENT());

	close(event_open(pmu, PACKETS(), leader));
	ASSERT_EQ(0, syscall(__NR_delete_module, "hisi_pcie_pmu", 0));
	EXPECT_EQ(-1, syscall(__NR_delete_module, "pcie_pmu", 0));
	/* perf still finds the PMU by its type, and looks at its module. */
	EXPECT_EQ(-ENOENT, event_try_open(pmu, PACKETS(), NO_GROUP));
	close(software_leader_open(pmu, EVENT(.pinned = true)));
	event_disable(leader);
	event_enable(leader);
	close(leader);
	EXPECT_TRUE(EVENTUALLY(!syscall(__NR_delete_module, "pcie_pmu", 0)));

	ASSERT_EQ(0, system("modprobe hisi_pcie_pmu"));
	ASSERT_TRUE(pmu_reload(pmu));
}

/* perf would leave the member pointing at the leader, if their CPU went offline under them. */
static void member_outlives_leader(struct __test_metadata *_metadata, int leader, int member,
				   __u64 count)
{
	struct group_reading alone;

	for (int cpu = 0; cpu < nr_cpus(); cpu++) {
		cpu_set_online(cpu, false);
		cpu_set_online(cpu, true);
	}
	EXPECT_EQ(2, group_read(leader).size);
	close(leader);
	/* The leader is freed, and poisoned, after a grace period. */
	sleep(1);

	alone = group_read(member);
	EXPECT_EQ(1, alone.size);
	EXPECT_EQ(count, alone.counts[0]);
	close(member);
	EXPECT_TRUE(core_is_held_by(0));
}

TEST_F(unpatched, unbound_group_follows_hotplug)
{
	for (int software = 0; software < 2; software++) {
		int leader = software ? software_leader_open(pmu, EVENT(.read_group = true)) :
					open_alone(CYCLES(.read_group = true));
		int member = event_open(pmu, PACKETS(.read_group = true), leader);

		send_writes(10);
		unbind_driver(pmu);
		member_outlives_leader(_metadata, leader, member, 10);
		bind_driver(pmu);
	}
}

TEST_F(unpatched, software_events_of_an_unbound_group_follow_hotplug)
{
	struct perf_event_attr attr = event_attr(PERF_TYPE_SOFTWARE,
						 EVENT(.code = PERF_COUNT_SW_DUMMY,
						       .read_group = true));
	int leader = software_leader_open(pmu, EVENT(.read_group = true));
	int member = attr_try_open(&attr, -1, pmu->cpu, leader);

	ASSERT_LE(0, member);
	close(event_open(pmu, PACKETS(), leader));
	unbind_driver(pmu);
	member_outlives_leader(_metadata, leader, member, 0);
}

/* perf has detached that leader for good, and would leave a member pointing at it. */
TEST_F(unpatched, leader_that_was_left_behind_takes_none_of_our_events)
{
	int cpu = pmu->cpu, leader = software_leader_open(pmu, EVENT());

	for (int i = 0; i < nr_cpus() && (!i || pmu->cpu != cpu); i++)
		bounce_owner(pmu);
	ASSERT_EQ(cpu, pmu->cpu);
	EXPECT_EQ(-ENODEV, event_try_open(pmu, PACKETS(), leader));
}

/* With mainline's driver, this hangs Linux 6.12. */
TEST_F(unpatched, multiplexing_timer_outlives_its_events)
{
	int fds[PMU_SLOTS + 1], fd;

	sysfs_write(TEXT(PMU_DEVICES "/%s/perf_event_mux_interval_ms", pmu->name), "3000");
	for (int n = 0; n < ARRAY_SIZE(fds); n++)
		fds[n] = open_alone(NTH_WORD(n));
	for (int n = 0; n < ARRAY_SIZE(fds); n++)
		close(fds[n]);
	unbind_driver(pmu);
	bind_driver(pmu);
	sleep(4);

	fd = open_alone(PACKETS());
	send_writes(3);
	EXPECT_EQ(3, event_count(fd));
}

/* Linux 6.12 would leave the group behind when its CPU goes offline. */
TEST_F(unpatched, leader_in_a_cgroup_takes_no_member)
{
	struct perf_event_attr attr = event_attr(PERF_TYPE_SOFTWARE,
						 EVENT(.code = PERF_COUNT_SW_DUMMY));
	int leader;

	ASSERT_EQ(0, mount("none", CGROUPS, "cgroup2", 0, NULL));
	leader = syscall(__NR_perf_event_open, &attr, open(CGROUPS, O_RDONLY), pmu->cpu, NO_GROUP,
			 PERF_FLAG_PID_CGROUP);
	umount2(CGROUPS, MNT_DETACH);
	ASSERT_LE(0, leader);
	EXPECT_EQ(-EOPNOTSUPP, event_try_open(pmu, PACKETS(), leader));
}

/* The modules reschedule events by opening one, which perf refuses to such a caller. */
TEST_F(unpatched, reset_without_capabilities)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {};
	int fd = open_alone(PACKETS());
	struct reading after;

	send_writes(10);
	ASSERT_EQ(0, syscall(__NR_capset, &header, none));
	reset_function(pmu);
	send_writes(100);
	after = event_read(fd);
	EXPECT_EQ(110, after.count);
	EXPECT_LT(after.running, after.enabled);
}

/* Some kernels reset the device before its counts can be saved. */
TEST_F(unpatched, fatal_error_loses_only_what_was_not_read)
{
	int fd = open_alone(PACKETS());

	/* Those kernels restore a device only once for each time that they saved it. */
	for (int round = 0; round < 2; round++) {
		struct reading before, after;

		send_writes(10);
		before = event_read(fd);
		send_writes(100);
		usleep(200000);
		fatal_error(pmu);
		send_writes(1);
		after = event_read(fd);

		if (after.count - before.count == 101)
			continue;
		TH_LOG("this kernel reset the device first");
		EXPECT_EQ(1, after.count - before.count);
		EXPECT_LE(200000000, (after.enabled - after.running) -
				     (before.enabled - before.running));
	}
}

TEST_HARNESS_MAIN
