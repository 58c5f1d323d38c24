// SPDX-License-Identifier: GPL-2.0-only
/* What the DesignWare driver promises. It needs the machine "dwc". */
#include <err.h>
#include <fcntl.h>

#include "cpu_hotplug.h"
#include "dwc_pmu.h"
#include "eventually.h"
#include "fixture.h"
#include "kernel_log.h"
#include "pci_removal.h"
#include "running_time.h"
#include "suspend.h"

#define USERS			16
#define TIME_CONTROL		0x210
#define POWER_CONTROL		0x44
#define D0			0
#define D3HOT			3
/* More than half of a 32-bit counter, in packets and in units of 16 bytes */
#define MANY_PACKETS		3000000000ULL
#define MANY_UNITS_IN_WRITES	(MANY_PACKETS * 16 / DWC_WRITE_BYTES)

/* Waits for the driver's timer, or for longer than that of any driver. */
static void let_it_poll(void)
{
	injector_command(INJ_CLEAR_STATS);
	for (int i = 0; i < 50 && !injector_stat(INJ_READS); i++)
		usleep(50000);
}

static bool ran_throughout(int fd)
{
	return !time_missed(fd);
}

static void write_config(struct pmu *dwc, int offset, __u32 value)
{
	int config = open(TEXT(PCI_DEVICES "/%s/config", dwc->pci.address), O_WRONLY);

	if (pwrite(config, &value, sizeof(value), offset) != sizeof(value))
		err(1, "cannot write the configuration of %s", dwc->pci.address);
	close(config);
}

FIXTURE(dwc) {
	struct pmu pmu;
};

/* On the owner, no packet can fall into the middle of a poll. */
static void use_port(struct pmu *dwc, const char *port)
{
	dwc_select(dwc, port);
	run_on_cpu(dwc->cpu);
}

FIXTURE_SETUP(dwc)
{
	use_port(&self->pmu, DWC_SPARE_PORT);
}

FIXTURE_TEARDOWN_PARENT(dwc)
{
	EXPECT_TRUE(dwc_restore(&self->pmu))
		TH_LOG("a counter outlived its events");
}

TEST_F(dwc, ports_names_its_port)
{
	struct port ports[2];

	ASSERT_EQ(1, pmu_ports(&self->pmu, ports, 2));
	EXPECT_STREQ(DWC_SPARE_PORT, ports[0].pci.address);
	EXPECT_EQ(0, ports[0].mask);
}

TEST_F(dwc, owner_is_near_the_port)
{
	struct pmu far;

	ASSERT_TRUE(pmu_load(&far, "dwc_rootport_18000"));
	EXPECT_EQ(0, self->pmu.cpu);
	EXPECT_EQ(1, far.cpu);
}

TEST_F(dwc, sixteen_users)
{
	int bytes[USERS], packets[USERS];

	/* A lane means nothing to a time-based event. */
	for (int i = 0; i < USERS; i++) {
		bytes[i] = dwc_open(&self->pmu, DWC_RX_PAYLOAD | i % 2 << 20, NO_GROUP);
		packets[i] = dwc_open(&self->pmu, DWC_RX_WRITES, NO_GROUP);
		dwc_send_writes(&self->pmu, 10);
	}
	for (int i = 0; i < USERS; i++) {
		EXPECT_EQ(10 * (USERS - i) * DWC_WRITE_BYTES, event_count(bytes[i]));
		EXPECT_EQ(10 * (USERS - i), event_count(packets[i]));
		EXPECT_TRUE(ran_throughout(bytes[i]) && ran_throughout(packets[i]));
	}
}

TEST_F(dwc, every_counter_at_once)
{
	int leader = dwc_open(&self->pmu, DWC_RX_PAYLOAD, NO_GROUP);
	int fds[DWC_NR_LANE_EVENTS];

	for (int n = 0; n < DWC_NR_LANE_EVENTS; n++)
		fds[n] = dwc_open(&self->pmu, DWC_LANE_EVENT(dwc_nth_lane_event(n), 0), leader);
	for (int n = 0; n < DWC_NR_LANE_EVENTS; n++)
		injector_raise(dwc_nth_lane_event(n), 100 + n);
	for (int n = 0; n < DWC_NR_LANE_EVENTS; n++)
		EXPECT_EQ(100 + n, event_count(fds[n]));

	dwc_send_writes(&self->pmu, 1);
	EXPECT_EQ(DWC_WRITE_BYTES, event_count(leader));
}

TEST_F(dwc, directions_take_turns)
{
	int rx = dwc_open(&self->pmu, DWC_RX_PAYLOAD, NO_GROUP);
	int tx = dwc_open(&self->pmu, DWC_TX_PAYLOAD, NO_GROUP);

	while (event_read(tx).running < 100000000 && event_read(tx).enabled < 10000000000)
		dwc_send_writes(&self->pmu, 1);

	EXPECT_LE(100000000, event_read(tx).running);
	EXPECT_EQ(0, event_count(tx));
	EXPECT_LT(0, event_count(rx));
	EXPECT_FALSE(ran_throughout(rx));
}

TEST_F(dwc, group_that_cannot_run_is_refused)
{
	int bytes = dwc_open(&self->pmu, DWC_RX_PAYLOAD, NO_GROUP);
	int packets = dwc_open(&self->pmu, DWC_RX_WRITES, NO_GROUP);
	unsigned int other_lane = DWC_LANE_EVENT(DWC_RX_MEMORY_WRITE, 1);

	EXPECT_EQ(-EINVAL, event_try_open(&self->pmu, EVENT(.code = DWC_TX_PAYLOAD), bytes));
	EXPECT_EQ(-EINVAL, event_try_open(&self->pmu, EVENT(.code = other_lane), packets));
}

TEST_F(dwc, software_leader)
{
	int leader = software_leader_open(&self->pmu, EVENT());
	int bytes = dwc_open(&self->pmu, DWC_RX_PAYLOAD, leader);
	int packets = dwc_open(&self->pmu, DWC_RX_WRITES, leader);

	dwc_send_writes(&self->pmu, 10);
	EXPECT_EQ(10 * DWC_WRITE_BYTES, event_count(bytes));
	EXPECT_EQ(10, event_count(packets));
}

TEST_F(dwc, reading_loses_nothing)
{
	int packets = dwc_open(&self->pmu, DWC_RX_WRITES, NO_GROUP);
	__u64 sent;

	/* Just after a poll, so that none comes while the accesses are counted. */
	let_it_poll();
	dwc_send_writes(&self->pmu, 0);
	injector_command(INJ_CLEAR_STATS);
	injector_write(INJ_SEND_ON_ACCESS, 1);
	for (int i = 0; i < 10; i++)
		event_count(packets);
	injector_write(INJ_SEND_ON_ACCESS, 0);
	sent = injector_stat(INJ_READS) + injector_stat(INJ_WRITES);

	EXPECT_LE(20, sent);
	EXPECT_EQ(sent, event_count(packets));
}

static __u64 count_unread(struct pmu *dwc, int fd, __u64 writes_for_each_poll)
{
	for (int i = 0; i < 3; i++) {
		if (i)
			let_it_poll();
		dwc_send_writes(dwc, writes_for_each_poll);
	}
	return event_count(fd);
}

TEST_F(dwc, lane_counter_wraps)
{
	int packets = dwc_open(&self->pmu, DWC_RX_WRITES, NO_GROUP);

	dwc_send_writes(&self->pmu, 2000000000);
	EXPECT_EQ(2000000000, event_count(packets));
	EXPECT_EQ(14000000000, count_unread(&self->pmu, packets, 4000000000));
}

TEST_F(dwc, lane_counter_saturates)
{
	int packets = dwc_open(&self->pmu, DWC_RX_WRITES, NO_GROUP);

	injector_set(INJ_LANES_SATURATE, 1);
	EXPECT_EQ(3 * MANY_PACKETS, count_unread(&self->pmu, packets, MANY_PACKETS));
}

TEST_F(dwc, narrow_counter)
{
	int bytes;

	use_port(&self->pmu, DWC_NARROW_PORT);
	bytes = dwc_open(&self->pmu, DWC_RX_PAYLOAD, NO_GROUP);
	EXPECT_EQ(3 * MANY_UNITS_IN_WRITES * DWC_WRITE_BYTES,
		  count_unread(&self->pmu, bytes, MANY_UNITS_IN_WRITES));
	EXPECT_TRUE(ran_throughout(bytes));
}

static void overfill_counters(struct pmu *dwc)
{
	injector_set(INJ_LANES_SATURATE, 1);
	dwc_send_writes(dwc, 2 * MANY_PACKETS);
}

/* Behind the kernel's back, as a reset of the controller would. */
static void clear_registers(struct pmu *dwc)
{
	injector_set(INJ_D3HOT_CLEARS, INJ_CLEARS_CONTROL | INJ_CLEARS_COUNTERS);
	write_config(dwc, POWER_CONTROL, D3HOT);
	write_config(dwc, POWER_CONTROL, D0);
}

/*
 * Counts @writes, and then has @spoil ruin the counter. The driver finds that
 * out in del, where it must not print.
 */
static void lose_counts(struct __test_metadata *_metadata, struct pmu *dwc, unsigned int code,
			int writes, void (*spoil)(struct pmu *dwc))
{
	__u64 unit = code == DWC_RX_PAYLOAD ? DWC_WRITE_BYTES : 1;
	int log = log_watch(), fd = dwc_open(dwc, code, NO_GROUP);

	dwc_send_writes(dwc, writes);
	EXPECT_EQ(writes * unit, event_count(fd));
	usleep(50000);
	spoil(dwc);
	event_disable(fd);
	EXPECT_EQ(writes * unit, event_count(fd));
	EXPECT_LE(45000000, time_missed(fd));

	event_enable(fd);
	ASSERT_TRUE(EVENTUALLY(is_running(fd)));
	dwc_send_writes(dwc, 100);
	EXPECT_EQ((writes + 100) * unit, event_count(fd));
	EXPECT_EQ(0, log_count(log, LOG_OF_PMU));
	close(fd);
}

TEST_F(dwc, counter_at_its_top_shows_the_loss)
{
	use_port(&self->pmu, DWC_NARROW_PORT);
	lose_counts(_metadata, &self->pmu, DWC_RX_PAYLOAD, 10, overfill_counters);
	lose_counts(_metadata, &self->pmu, DWC_RX_WRITES, 10, overfill_counters);
}

TEST_F(dwc, cleared_counter_shows_the_loss)
{
	lose_counts(_metadata, &self->pmu, DWC_RX_PAYLOAD, 10, clear_registers);
	lose_counts(_metadata, &self->pmu, DWC_RX_PAYLOAD, 0, clear_registers);
	lose_counts(_metadata, &self->pmu, DWC_RX_WRITES, 10, clear_registers);
	lose_counts(_metadata, &self->pmu, DWC_RX_WRITES, 0, clear_registers);
}

/* A group has its leader's times, and here only the member's counter reaches its top. */
TEST_F(dwc, group_shows_the_loss_of_a_member)
{
	int leader = event_open(&self->pmu, EVENT(.code = DWC_RX_PAYLOAD, .read_group = true),
				NO_GROUP);
	int member = dwc_open(&self->pmu, DWC_RX_WRITES, leader);
	struct group_reading after;

	usleep(50000);
	overfill_counters(&self->pmu);
	event_disable(leader);
	after = group_read(leader);
	EXPECT_LE(after.running + 45000000, after.enabled);

	event_enable(leader);
	ASSERT_TRUE(EVENTUALLY(is_running(member)));
}

/* Counts ten writes before @disturb and a hundred after it. */
static void count_across(struct __test_metadata *_metadata, struct pmu *dwc,
			 void (*disturb)(struct pmu *dwc))
{
	int bytes = dwc_open(dwc, DWC_RX_PAYLOAD, NO_GROUP);
	int packets = dwc_open(dwc, DWC_RX_WRITES, NO_GROUP);

	dwc_send_writes(dwc, 10);
	disturb(dwc);
	dwc_send_writes(dwc, 100);
	EXPECT_EQ(110 * DWC_WRITE_BYTES, event_count(bytes));
	EXPECT_EQ(110, event_count(packets));
}

TEST_F(dwc, owner_goes_offline)
{
	count_across(_metadata, &self->pmu, bounce_owner);
}

TEST_F(dwc, new_owner_polls)
{
	int packets = dwc_open(&self->pmu, DWC_RX_WRITES, NO_GROUP);

	bounce_owner(&self->pmu);
	run_on_cpu(self->pmu.cpu);
	EXPECT_EQ(3 * MANY_PACKETS, count_unread(&self->pmu, packets, MANY_PACKETS));
}

TEST_F(dwc, sleep_clears_the_registers)
{
	injector_set(INJ_D3HOT_CLEARS, INJ_CLEARS_CONTROL | INJ_CLEARS_COUNTERS);
	injector_command(INJ_CLEAR_STATS);
	count_across(_metadata, &self->pmu, suspend_devices);
	EXPECT_EQ(1, injector_stat(INJ_RESETS));
}

static void allow_sleep(struct pmu *dwc, bool allow)
{
	sysfs_write(TEXT(PCI_DEVICES "/%s/power/control", dwc->pci.address), allow ? "auto" : "on");
}

static bool is_asleep(struct pmu *dwc)
{
	return !strcmp(SYSFS_LINE(PCI_DEVICES "/%s/power/runtime_status", dwc->pci.address),
		       "suspended");
}

/* An idle port goes to sleep after 100 ms. */
static bool stays_awake(struct pmu *dwc)
{
	usleep(400000);
	return !is_asleep(dwc);
}

TEST_F(dwc, port_is_awake_while_it_has_events)
{
	struct pmu *dwc = &self->pmu;
	int bytes, disabled;

	injector_set(INJ_D3HOT_CLEARS, INJ_CLEARS_CONTROL | INJ_CLEARS_COUNTERS);
	allow_sleep(dwc, true);
	ASSERT_TRUE(EVENTUALLY(is_asleep(dwc)));

	bytes = dwc_open(dwc, DWC_RX_PAYLOAD, NO_GROUP);
	EXPECT_TRUE(stays_awake(dwc));
	allow_sleep(dwc, false);
	dwc_send_writes(dwc, (16 << 20) / DWC_WRITE_BYTES);
	EXPECT_EQ(16 << 20, event_count(bytes));
	EXPECT_TRUE(ran_throughout(bytes));

	/* Neither an event that is refused nor one that is closed holds the port. */
	allow_sleep(dwc, true);
	EXPECT_EQ(-EINVAL, event_try_open(dwc, EVENT(.code = DWC_TX_PAYLOAD), bytes));
	disabled = event_open(dwc, EVENT(.code = DWC_RX_WRITES, .disabled = true), NO_GROUP);
	close(bytes);
	EXPECT_TRUE(stays_awake(dwc));
	close(disabled);
	EXPECT_TRUE(EVENTUALLY(is_asleep(dwc)));
}

TEST_F(dwc, unbind_lets_the_port_sleep)
{
	dwc_open(&self->pmu, DWC_RX_PAYLOAD, NO_GROUP);
	allow_sleep(&self->pmu, true);
	dwc_unbind(&self->pmu);
	EXPECT_TRUE(EVENTUALLY(is_asleep(&self->pmu)));
}

TEST_F(dwc, port_is_removed_and_found_again)
{
	int bytes = dwc_open(&self->pmu, DWC_RX_PAYLOAD, NO_GROUP);

	dwc_send_writes(&self->pmu, 10);
	pci_remove(&self->pmu.pci);
	EXPECT_FALSE(pmu_reload(&self->pmu));
	EXPECT_EQ(10 * DWC_WRITE_BYTES, event_count(bytes));

	pci_rescan();
	use_port(&self->pmu, DWC_SPARE_PORT);
	bytes = dwc_open(&self->pmu, DWC_RX_PAYLOAD, NO_GROUP);
	dwc_send_writes(&self->pmu, 100);
	EXPECT_EQ(100 * DWC_WRITE_BYTES, event_count(bytes));
}

static void count_until_death(struct __test_metadata *_metadata, struct pmu *dwc, unsigned int code)
{
	int fd = dwc_open(dwc, code, NO_GROUP);
	struct reading before, after;

	dwc_send_writes(dwc, 10);
	before = event_read(fd);
	injector_set(INJ_HEALTH, INJ_DEAD);
	event_read(fd);
	after = event_read(fd);

	EXPECT_LT(0, before.count);
	EXPECT_EQ(before.count, after.count);
	EXPECT_EQ(after.running, event_read(fd).running);
	EXPECT_EQ(-ENODEV, event_try_open(dwc, EVENT(.code = code), NO_GROUP));
}

TEST_F(dwc, payload_reads_all_ones)
{
	count_until_death(_metadata, &self->pmu, DWC_RX_PAYLOAD);
}

TEST_F(dwc, lane_counter_reads_all_ones)
{
	count_until_death(_metadata, &self->pmu, DWC_RX_WRITES);
}

/* As in a link reset, under perf stat -I 100 */
TEST_F(dwc, counts_again_after_all_ones)
{
	int bytes = dwc_open(&self->pmu, DWC_RX_PAYLOAD, NO_GROUP);
	int packets = dwc_open(&self->pmu, DWC_RX_WRITES, NO_GROUP);

	dwc_send_writes(&self->pmu, 10);
	EXPECT_EQ(10, event_count(packets));
	EXPECT_EQ(10 * DWC_WRITE_BYTES, event_count(bytes));

	injector_set(INJ_HEALTH, INJ_GONE);
	for (int i = 0; i < 4; i++) {
		usleep(100000);
		dwc_send_writes(&self->pmu, 1);
		EXPECT_EQ(10 * DWC_WRITE_BYTES, event_count(bytes));
	}
	injector_set(INJ_HEALTH, INJ_ALIVE);

	ASSERT_TRUE(EVENTUALLY(is_running(bytes) && is_running(packets)));
	dwc_send_writes(&self->pmu, 100);
	EXPECT_EQ(110 * DWC_WRITE_BYTES, event_count(bytes));
	EXPECT_EQ(110, event_count(packets));
	EXPECT_LE(390000000, time_missed(bytes));
	EXPECT_LE(390000000, time_missed(packets));
	EXPECT_LE(0, event_try_open(&self->pmu, EVENT(.code = DWC_RX_PAYLOAD), NO_GROUP));
}

TEST_F(dwc, left_running_by_an_earlier_kernel)
{
	dwc_unbind(&self->pmu);
	write_config(&self->pmu, TIME_CONTROL, DWC_TX_PAYLOAD << 24 | 1);
	ASSERT_EQ(1, injector_stat(INJ_RUNNING));
	dwc_bind(&self->pmu);
	EXPECT_EQ(0, injector_stat(INJ_RUNNING));
}

TEST_HARNESS_MAIN
