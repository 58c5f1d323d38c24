// SPDX-License-Identifier: GPL-2.0-only
/* When a PMU or a device goes away, counts keep their last value and a reader can tell. */
#include <err.h>
#include <limits.h>
#include <fcntl.h>
#include <linux/netlink.h>
#include <pthread.h>
#include <sys/socket.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include "eventually.h"
#include "fixture.h"
#include "kernel_log.h"
#include "pci_removal.h"
#include "pci_reset.h"
#include "running_time.h"
#include "sampling.h"
#include "traffic.h"

FIXTURE(removed) {
	struct pmu pmu;
};

FIXTURE_SETUP(removed)
{
	model_setup(_metadata, &self->pmu);
}

FIXTURE_TEARDOWN_PARENT(removed)
{
	model_teardown(_metadata, &self->pmu);
}

FIXTURE_VARIANT(removed) {
	void (*take_away)(struct pmu *pmu);
	void (*bring_back)(struct pmu *pmu);
};

FIXTURE_VARIANT_ADD(removed, unbind) {
	.take_away = unbind_driver,
	.bring_back = bind_driver,
};

FIXTURE_VARIANT_ADD(removed, sysfs) {
	.take_away = remove_function,
	.bring_back = rescan_function,
};

TEST_F(removed, with_events_open)
{
	int cycles = open_alone(CYCLES());
	int packets = event_open(pmu, PACKETS(), cycles);
	struct reading gone, later;
	int fresh;

	send_writes(10);
	variant->take_away(pmu);
	EXPECT_FALSE(sysfs_exists(TEXT(PMU_DEVICES "/%s", pmu->name)));
	EXPECT_EQ(0, injector_stat(INJ_RUNNING));
	EXPECT_GT(0, event_try_open(pmu, PACKETS(), NO_GROUP));
	gone = event_read(packets);
	EXPECT_EQ(10, gone.count);

	variant->bring_back(pmu);
	fresh = open_alone(PACKETS());
	send_writes(3);
	later = event_read(packets);
	EXPECT_EQ(10, later.count);
	EXPECT_EQ(gone.running, later.running);
	EXPECT_LT(gone.enabled, later.enabled);
	EXPECT_EQ(10 * LATENCY, event_count(cycles));
	close(cycles);
	close(packets);
	send_writes(3);
	EXPECT_EQ(6, event_count(fresh));
}

/* perf revokes the leader too, as it lives in the PMU's context. */
TEST_F(removed, under_a_software_leader)
{
	int leader = software_leader_open(pmu, EVENT(.read_group = true));
	int member = event_open(pmu, PACKETS(), leader);
	struct reading gone;

	send_writes(10);
	variant->take_away(pmu);
	gone = event_read(member);
	variant->bring_back(pmu);
	send_writes(3);
	EXPECT_EQ(1, group_read(leader).size);
	EXPECT_EQ(10, event_count(member));
	EXPECT_EQ(gone.running, event_read(member).running);
	EXPECT_EQ(-1, ioctl(leader, PERF_EVENT_IOC_ENABLE, 0));
	EXPECT_EQ(ENODEV, errno);
}

TEST_F(removed, time_afterwards_is_not_counted)
{
	int fd = open_alone(PACKETS());
	struct reading before = event_read(fd);

	send_writes(8);
	variant->take_away(pmu);
	EXPECT_LT(before.running, event_read(fd).running);
	variant->bring_back(pmu);
	for (int i = 0; i < 2; i++) {
		__u64 missed = time_missed(fd);

		send_writes(24);
		usleep(100000);
		EXPECT_LE(missed + 90000000, time_missed(fd));
	}
	EXPECT_EQ(8, event_count(fd));
}

/* The ioctls may fail, and perf stat --control does not notice. */
TEST_F(removed, only_enabled_time_is_missed)
{
	int fd = open_alone(PACKETS());
	__u64 missed;

	send_writes(8);
	event_disable(fd);
	variant->take_away(pmu);
	variant->bring_back(pmu);
	EXPECT_EQ(0, time_missed(fd));

	ioctl(fd, PERF_EVENT_IOC_ENABLE, 0);
	usleep(100000);
	ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);
	missed = time_missed(fd);
	EXPECT_LE(90000000, missed);
	usleep(5000);
	EXPECT_EQ(missed, time_missed(fd));
	EXPECT_EQ(8, event_count(fd));
}

/* The leader outlives the PMU in its context, even after the last hardware event closed. */
TEST_F(removed, with_only_a_software_event_left)
{
	int leader = software_leader_open(pmu, EVENT());

	close(event_open(pmu, PACKETS(), leader));
	variant->take_away(pmu);
	close(software_leader_open(pmu, EVENT(.pinned = true)));
	EXPECT_EQ(-1, ioctl(leader, PERF_EVENT_IOC_ENABLE, 0));
	close(leader);
	variant->bring_back(pmu);
}

/* perf's timer must not outlive the PMU. It takes KASAN to be sure of that. */
TEST_F(removed, while_multiplexing)
{
	int first;

	sysfs_write(TEXT(PMU_DEVICES "/%s/perf_event_mux_interval_ms", pmu->name), "4000");
	first = open_alone(NTH_WORD(0));
	send_writes(10);
	for (int n = 1; n <= PMU_SLOTS; n++)
		open_alone(NTH_WORD(n));
	variant->take_away(pmu);
	sleep(4);
	EXPECT_EQ(10 * WRITE_DW, event_count(first));
	variant->bring_back(pmu);
}

TEST_F(removed, while_dead)
{
	int fd = open_alone(PACKETS());

	send_writes(10);
	event_read(fd);
	injector_set(INJ_HEALTH, INJ_DEAD);
	variant->take_away(pmu);
	EXPECT_EQ(10, event_count(fd));

	injector_set(INJ_HEALTH, INJ_ALIVE);
	variant->bring_back(pmu);
	fd = open_alone(PACKETS());
	send_writes(3);
	EXPECT_EQ(3, event_count(fd));
}

static void *take_away(void *variant)
{
	struct pmu copy = *pmu;

	((const FIXTURE_VARIANT(removed) *)variant)->take_away(&copy);
	return NULL;
}

TEST_F(removed, during_opens_and_reads)
{
	for (int round = 0; round < 3; round++) {
		int bystander = open_alone(PACKETS());
		pthread_t thread;

		send_writes(10);
		ASSERT_EQ(0, pthread_create(&thread, NULL, take_away, (void *)variant));
		do {
			close(event_try_open(pmu, PAYLOAD(), NO_GROUP));
			ASSERT_EQ(10, event_count(bystander));
		} while (pthread_tryjoin_np(thread, NULL));
		close(bystander);
		variant->bring_back(pmu);
	}
}

FIXTURE(dead) {
	struct pmu pmu;
};

FIXTURE_SETUP(dead)
{
	model_setup(_metadata, &self->pmu);
}

FIXTURE_TEARDOWN_PARENT(dead)
{
	model_teardown(_metadata, &self->pmu);
}

FIXTURE_VARIANT(dead) {
	enum inj_health health;
};

FIXTURE_VARIANT_ADD(dead, registers) {
	.health = INJ_DEAD,
};

FIXTURE_VARIANT_ADD(dead, whole_function) {
	.health = INJ_GONE,
};

TEST_F(dead, count_stays_and_running_time_stops)
{
	int fd = open_alone(PACKETS());
	int log = log_watch(), logged;
	struct reading good, now;

	send_writes(10);
	good = event_read(fd);
	injector_set(INJ_HEALTH, variant->health);
	for (int i = 0; i < 3; i++) {
		send_writes(1);
		usleep(5000);
		now = event_read(fd);
		ASSERT_EQ(10, now.count);
		EXPECT_EQ(good.running, now.running);
		EXPECT_LT(good.enabled, now.enabled);
		event_disable(fd);
		event_enable(fd);
	}
	EXPECT_EQ(-ENODEV, event_try_open(pmu, PACKETS(), NO_GROUP));
	EXPECT_TRUE(EVENTUALLY((logged = log_count(log, LOG_OF_PMU))));
	EXPECT_EQ(1, logged);
}

TEST_F(dead, never_looks_like_an_idle_link)
{
	int read_later = open_alone(PACKETS());
	int disabled_later = open_alone(PAYLOAD());
	int enabled_later = open_alone(NTH_WORD(1, .disabled = true));
	int fds[] = { read_later, disabled_later, enabled_later };

	send_writes(10);
	injector_set(INJ_HEALTH, variant->health);
	usleep(5000);
	event_disable(disabled_later);
	event_enable(enabled_later);
	usleep(5000);
	for (int i = 0; i < ARRAY_SIZE(fds); i++) {
		struct reading reading = event_read(fds[i]);

		/* Opening an event reads the others, but only before the traffic. */
		EXPECT_EQ(0, reading.count);
		EXPECT_LE(reading.running + 4000000, reading.enabled);
	}
	EXPECT_EQ(0, event_read(enabled_later).running);
}

TEST_F(dead, event_that_was_never_read_never_ran)
{
	int fd = open_alone(PACKETS());

	usleep(5000);
	injector_set(INJ_HEALTH, variant->health);
	EXPECT_EQ(0, event_read(fd).running);
}

TEST_F(dead, under_a_software_leader)
{
	int leader = software_leader_open(pmu, EVENT(.read_group = true));
	struct group_reading good, now;

	event_open(pmu, PACKETS(), leader);
	send_writes(10);
	good = group_read(leader);
	injector_set(INJ_HEALTH, variant->health);
	for (int i = 0; i < 2; i++) {
		usleep(5000);
		now = group_read(leader);
		ASSERT_EQ(10, now.counts[1]);
		EXPECT_EQ(good.running, now.running);
		EXPECT_LT(good.enabled, now.enabled);
	}
}

/* Reading the leader alone shows time for which its member's count turns out to be lost. */
TEST_F(dead, software_leader_never_goes_back)
{
	int leader = software_leader_open(pmu, EVENT());
	int member = event_open(pmu, PACKETS(), leader);
	struct reading good = event_read(member), alone;

	usleep(100000);
	alone = event_read(leader);
	injector_set(INJ_HEALTH, variant->health);
	EXPECT_EQ(good.running, event_read(member).running);
	EXPECT_LE(alone.running, event_read(leader).running);
	EXPECT_LE(alone.enabled, event_read(leader).enabled);
}

/* A sample is given a running time that perf has not booked yet. */
TEST_F(dead, sampled_time_never_goes_back)
{
	struct perf_event_attr clock = event_attr(PERF_TYPE_SOFTWARE,
						  EVENT(.code = PERF_COUNT_SW_CPU_CLOCK));
	struct sampler leader = sampler_open(clock, 200000000);
	const struct group_reading *sample;
	int member = event_open(pmu, PACKETS(), leader.fd);

	ASSERT_TRUE(EVENTUALLY(sampler_first_record(&leader, PERF_RECORD_SAMPLE)));
	sample = sampler_first_record(&leader, PERF_RECORD_SAMPLE);
	injector_set(INJ_HEALTH, variant->health);
	EXPECT_LE(sample->running, group_read(leader.fd).running);
	close(member);
	sampler_close(&leader);
}

TEST_F(dead, user_page_never_goes_back)
{
	int fd = open_alone(PACKETS());
	struct perf_event_mmap_page *page;
	__u64 shown;

	usleep(5000);
	page = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, fd, 0);
	ASSERT_NE(MAP_FAILED, page);
	shown = page->time_running;
	EXPECT_LT(0, shown);
	injector_set(INJ_HEALTH, variant->health);
	event_disable(fd);
	EXPECT_LE(shown, page->time_running);
	EXPECT_LE(shown, event_read(fd).running);
	munmap(page, getpagesize());
}

TEST_F(dead, mapped_leader_never_goes_back)
{
	int leader = software_leader_open(pmu, EVENT(.read_group = true));
	struct perf_event_mmap_page *page;
	__u64 shown;

	event_open(pmu, PACKETS(), leader);
	usleep(50000);
	page = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, leader, 0);
	ASSERT_NE(MAP_FAILED, page);
	shown = page->time_running;
	EXPECT_LT(0, shown);
	injector_set(INJ_HEALTH, variant->health);
	EXPECT_LE(shown, group_read(leader).running);
	munmap(page, getpagesize());
}

/* Mapping the leader shows its own time, which must not bring back what the group has lost. */
TEST_F(dead, loss_of_a_group_stays)
{
	int leader = software_leader_open(pmu, EVENT(.read_group = true));
	struct group_reading lost, later;
	void *page;

	event_open(pmu, PACKETS(), leader);
	usleep(50000);
	injector_set(INJ_HEALTH, variant->health);
	lost = group_read(leader);
	EXPECT_LE(lost.running + 45000000, lost.enabled);

	page = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, leader, 0);
	ASSERT_NE(MAP_FAILED, page);
	later = group_read(leader);
	EXPECT_LE(lost.enabled - lost.running, later.enabled - later.running);
	munmap(page, getpagesize());
}

/* perf books the leader's time before the member's del finds the loss. */
TEST_F(dead, under_a_software_leader_that_is_disabled)
{
	int leader = software_leader_open(pmu, EVENT(.read_group = true));
	struct group_reading good;

	event_open(pmu, PACKETS(), leader);
	good = group_read(leader);
	injector_set(INJ_HEALTH, variant->health);
	usleep(5000);
	event_disable(leader);
	EXPECT_EQ(good.running, group_read(leader).running);
}

TEST_F(dead, counts_again_once_it_answers)
{
	int fd = open_alone(PACKETS());

	send_writes(10);
	EXPECT_EQ(10, event_count(fd));
	injector_set(INJ_HEALTH, variant->health);
	send_writes(1);
	usleep(50000);
	EXPECT_EQ(10, event_count(fd));

	injector_set(INJ_HEALTH, INJ_ALIVE);
	ASSERT_TRUE(EVENTUALLY(is_running(fd)));
	send_writes(100);
	EXPECT_EQ(110, event_count(fd));
	EXPECT_LE(45000000, time_missed(fd));
	EXPECT_LE(0, event_try_open(pmu, PACKETS(), NO_GROUP));
}

TEST_F(dead, sends_a_uevent)
{
	struct sockaddr_nl kernel = { .nl_family = AF_NETLINK, .nl_groups = 1 };
	int uevents = socket(AF_NETLINK, SOCK_DGRAM | SOCK_NONBLOCK, NETLINK_KOBJECT_UEVENT);
	int fd = open_alone(PACKETS());
	char message[BUFSIZ] = "";

	ASSERT_EQ(0, bind(uevents, (struct sockaddr *)&kernel, sizeof(kernel)));
	injector_set(INJ_HEALTH, variant->health);
	event_read(fd);
	ASSERT_TRUE(EVENTUALLY(recv(uevents, message, sizeof(message) - 1, 0) > 0));
	EXPECT_EQ(0, strncmp(message, "change@", strlen("change@")));
	EXPECT_STREQ(pmu->name, strrchr(message, '/') + 1);
}

TEST_F(dead, before_the_first_open)
{
	int fd;

	injector_set(INJ_HEALTH, variant->health);
	fd = event_try_open(pmu, PACKETS(), NO_GROUP);
	if (fd < 0) {
		EXPECT_EQ(-ENODEV, fd);
		return;
	}
	send_writes(10);
	EXPECT_EQ(0, event_count(fd));
	EXPECT_EQ(0, event_read(fd).running);
}

FIXTURE(dying) {
	struct pmu pmu;
};

FIXTURE_SETUP(dying)
{
	model_setup(_metadata, &self->pmu);
}

FIXTURE_TEARDOWN_PARENT(dying)
{
	model_teardown(_metadata, &self->pmu);
}

/* Returns false if the PMU outlived the whole sequence. */
static bool die_during_sequence(struct __test_metadata *_metadata, int accesses)
{
	int first = open_alone(PACKETS());
	int second = open_alone(PAYLOAD(.disabled = true));
	__u64 packets, payload;
	bool died;

	send_writes(1);
	event_read(first);
	injector_write(INJ_DIE_AFTER, accesses);
	event_enable(second);
	send_writes(2);
	event_read(second);
	event_disable(second);
	packets = event_count(first);
	payload = event_count(second);
	EXPECT_TRUE(packets == 1 || packets == 3)
		TH_LOG("%llu packets, dying after %d accesses", packets, accesses);
	EXPECT_TRUE(payload == 0 || payload == 2 * WRITE_DW)
		TH_LOG("%llu DW, dying after %d accesses", payload, accesses);

	died = injector_get(INJ_HEALTH) != INJ_ALIVE;
	injector_command(INJ_RESTORE);
	if (died) {
		reset_function(pmu);
		event_reset(first);
		send_writes(4);
		EXPECT_EQ(4, event_count(first));
	}
	close(first);
	close(second);
	return died;
}

TEST_F(dying, at_each_access_in_turn)
{
	int accesses = 0;

	while (die_during_sequence(_metadata, accesses))
		accesses++;
	EXPECT_LT(5, accesses);
}

TEST_F(dying, with_an_interrupt_on_its_way)
{
	int fd = open_alone(PACKETS());

	send_writes(10);
	event_read(fd);
	injector_write(INJ_DIE_AFTER, 1);
	injector_write(INJ_FLAG_OVERFLOW, injector_stat(INJ_ENABLED_SLOTS));
	ASSERT_TRUE(EVENTUALLY(injector_get(INJ_HEALTH) != INJ_ALIVE));
	EXPECT_EQ(10, event_count(fd));
}

FIXTURE(coming_and_going) {
	struct pmu pmu;
};

FIXTURE_SETUP(coming_and_going)
{
	model_setup(_metadata, &self->pmu);
}

FIXTURE_TEARDOWN_PARENT(coming_and_going)
{
	model_teardown(_metadata, &self->pmu);
}

TEST_F(coming_and_going, module)
{
	char path[PATH_MAX];
	const char *module;
	int fd;

	if (!realpath(PMU_DRIVER "/module", path) || !sysfs_exists(TEXT("%s/refcnt", path)))
		SKIP(return, "the driver is built in");
	module = strrchr(path, '/') + 1;

	fd = open_alone(PACKETS());
	EXPECT_EQ(-1, syscall(__NR_delete_module, module, O_NONBLOCK));
	send_writes(1);
	EXPECT_EQ(1, event_count(fd));
	close(fd);

	ASSERT_EQ(0, system(TEXT("modprobe -r %s", module)));
	EXPECT_FALSE(pmu_reload(pmu));
	ASSERT_EQ(0, system(TEXT("modprobe %s", module)));
	ASSERT_TRUE(pmu_reload(pmu));
	fd = open_alone(PACKETS());
	send_writes(2);
	EXPECT_EQ(2, event_count(fd));
}

/*
 * Only the last port will do, as a rescan would give an earlier one other bus
 * numbers. It must be empty, as a device would hold up the rescan with its probe.
 */
static bool ends_with_spare_port(const struct port *ports, int count)
{
	return count && !port_is_used(ports[count - 1].pci.domain, ports[count - 1].pci.id);
}

TEST_F(coming_and_going, root_port)
{
	struct pmu pmus[MAX_PMUS], *last = &pmus[pmu_find(pmus, MAX_PMUS) - 1];
	struct port before[PMU_PORTS], after[PMU_PORTS], *port;
	int count = pmu_ports(last, before, PMU_PORTS);
	int fd;

	if (!ends_with_spare_port(before, count))
		SKIP(return, "needs the last root port to be empty");
	port = &before[count - 1];
	fd = event_open(last, EVENT(.code = RX_MWR_LATENCY | COMPANION, .port = port->mask),
			NO_GROUP);

	pci_remove(&port->pci);
	EXPECT_EQ(count - 1, pmu_ports(last, after, PMU_PORTS));
	event_reset(fd);
	injector_select(&last->pci);
	injector_send(PACKET(.kind = INJ_RX_MWR, .port = port->pci.id, .length = 1), 5);
	EXPECT_EQ(5, event_count(fd));

	pci_rescan();
	pci_rescan();
	ASSERT_EQ(count, pmu_ports(last, after, PMU_PORTS));
	EXPECT_STREQ(port->pci.address, after[count - 1].pci.address);
	EXPECT_EQ(port->mask, after[count - 1].mask);
}

static void *remove_port(void *port)
{
	pci_remove(port);
	return NULL;
}

static void *rescan(void *unused)
{
	pci_rescan();
	return NULL;
}

/* Returns how many ports the PMU lists after it was bound again and again during @change. */
static int ports_after_race(struct pmu *racer, void *(*change)(void *), void *data)
{
	struct port ports[PMU_PORTS];
	pthread_t thread;

	if (pthread_create(&thread, NULL, change, data))
		errx(1, "cannot start a thread");
	do {
		unbind_driver(racer);
		bind_driver(racer);
	} while (pthread_tryjoin_np(thread, NULL));
	return pmu_ports(racer, ports, PMU_PORTS);
}

TEST_F(coming_and_going, root_port_during_probes)
{
	struct pmu pmus[MAX_PMUS], *last = &pmus[pmu_find(pmus, MAX_PMUS) - 1];
	struct port ports[PMU_PORTS];
	int count = pmu_ports(last, ports, PMU_PORTS);

	if (!ends_with_spare_port(ports, count))
		SKIP(return, "needs the last root port to be empty");
	for (int round = 0; round < 5; round++) {
		EXPECT_EQ(count - 1, ports_after_race(last, remove_port, &ports[count - 1].pci));
		EXPECT_EQ(count, ports_after_race(last, rescan, NULL));
	}
}

TEST_F(coming_and_going, endpoint)
{
	struct pci_function devices[PMU_PORTS], *device;
	int count = pmu_functions(pmu, ENDPOINTS, devices, PMU_PORTS);
	struct event_config config = { .code = RX_MWR_FLUX, .len_mode = LEN_PAYLOAD };
	struct packet packet = { .kind = INJ_RX_MWR, .length = 1 };
	int fd;

	ASSERT_LT(0, count);
	device = &devices[count - 1];
	config.bdf = device->id;
	packet.requester = device->id;
	packet.port = root_port_id(device);
	fd = open_alone(&config);

	pci_remove(device);
	EXPECT_EQ(-EINVAL, event_try_open(pmu, &config, NO_GROUP));
	event_reset(fd);
	injector_send(&packet, 5);
	EXPECT_EQ(5, event_count(fd));

	pci_rescan();
	EXPECT_LE(0, event_try_open(pmu, &config, NO_GROUP));
}

TEST_HARNESS_MAIN
