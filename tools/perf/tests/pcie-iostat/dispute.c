// SPDX-License-Identifier: GPL-2.0
/* The kernel's counters show up a PMU that sees too little, and never a sound one. */
#include <linux/kernel.h>
#include <linux/sizes.h>

#include "debug.h"
#include "fixture.h"
#include "hisi.h"
#include "scan.h"
#include "simulation.h"
#include "suite.h"
#include "util/pcie-iostat/source/plan.h"

#define NR_SEEDS	3

static const struct load sound_loads[] = {
	{ "a steady disk", DISK, SZ_4M, MS, .period = MS, .delay = MS / 10 },
	{ "a deep queue", DISK, SZ_4M, MS, .period = MS, .delay = 50 * MS },
	{ "reads that complete an interval later", DISK, SZ_64M, 10 * MS,
	  .period = 2 * SECOND, .delay = SECOND },
	{ "short bursts", DISK, SZ_16M, 2 * MS, .period = 32 * MS, .delay = 3 * MS },
	{ "discards and write-zeroes", DISK, SZ_128K, MS, .period = SECOND, .zeroes = 1e11 },
	{ "a steady NIC", NIC, SZ_8M, MS, .period = MS },
	{ "a NIC whose counters are late", NIC, SZ_8M, MS, .period = MS, .delay = SECOND },
	{ "bursts that they show two seconds late", NIC, SZ_1G, 100 * MS,
	  .period = 3 * SECOND, .delay = 2 * SECOND },
	{ "a NIC that counts checksums too", NIC, SZ_1M, MS, .period = MS, .missed = 0.07 },
	{ "a user-space driver", USER_SPACE_DRIVER, SZ_4M, MS, .period = MS },
};

static const struct load wrong_loads[] = {
	{ "another port's bit", DISK, SZ_4M, MS, .period = MS, .delay = MS / 10, .missed = 1 },
	{ "a unit that is too small", DISK, SZ_4M, MS,
	  .period = MS, .delay = MS / 10, .missed = 0.5 },
	{ "bursts", DISK, SZ_16M, 2 * MS, .period = 32 * MS, .delay = MS / 10, .missed = 1 },
	{ "a NIC", NIC, SZ_1M, MS, .period = MS, .missed = 1 },
};

static bool ends_as(struct simulation sim, bool is_disputed)
{
	bool is_right = !simulation__run(&sim) && sim.pmu->is_disputed == is_disputed;

	for (int i = 0; is_right && is_disputed && i < sim.nr_ports; i++) {
		struct simulated_port *port = &sim.ports[i];

		is_right = port->figures.status == PCIE_INDIRECT &&
			   port->figures.values[PCIE_INBOUND_WRITE] > 0.98 * port->truth;
	}
	if (!is_right)
		pr_debug("%s: wrong with %d ports, an interval of %llu ms and the seed %u\n",
			 sim.load->name, sim.nr_ports, (unsigned long long)(sim.interval / MS),
			 sim.seed);
	simulation__exit(&sim);
	return is_right;
}

/* With and without turns, at each interval. */
static int check_loads(const struct load *loads, size_t nr, bool is_disputed)
{
	static const u64 intervals[] = { 0, 10 * MS, SECOND };
	struct simulation sim = { .duration = 6 * SECOND };
	bool is_right = true;

	for (sim.load = loads; sim.load < loads + nr; sim.load++) {
		for (sim.seed = 0; sim.seed < NR_SEEDS * ARRAY_SIZE(intervals); sim.seed++) {
			sim.interval = intervals[sim.seed % ARRAY_SIZE(intervals)];
			for (sim.nr_ports = 2; sim.nr_ports <= MAX_PORTS; sim.nr_ports += 3)
				is_right &= ends_as(sim, is_disputed);
		}
	}
	return is_right ? TEST_OK : TEST_FAIL;
}

/* One port of a NIC counts at once. The other's first step has frames from before the run. */
static bool fails_on_old_frames(u64 age)
{
	struct pcie_reading reading = {
		.elapsed = 100 * MS,
		.measures = PCIE_INBOUND,
		.counts[PCIE_INBOUND_WRITE] = { SZ_8M, 100 * MS, 100 * MS },
		.kernel.received = 60,
	};
	struct pcie_check check = {};

	pcie_check__add(&check, &reading);
	reading.kernel.received = SZ_128M;
	reading.kernel.received_age = age;
	pcie_check__add(&check, &reading);
	return pcie_check__has_failed(&check);
}

int test__pcie_iostat_sound_pmu(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	TEST_ASSERT_VAL("old frames", !fails_on_old_frames(PCIE_MAX_LAG_NS));
	TEST_ASSERT_VAL("new ones", fails_on_old_frames(100 * MS));
	return check_loads(sound_loads, ARRAY_SIZE(sound_loads), /*is_disputed=*/false);
}

int test__pcie_iostat_wrong_pmu(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return check_loads(wrong_loads, ARRAY_SIZE(wrong_loads), /*is_disputed=*/true);
}

#define PORT		"devices/pci0000:00/0000:00:00.0"
#define DEVICE		PORT "/0000:01:00.0"
#define NEIGHBOUR	PORT "/0000:01:00.1"

/* One file tells each machine from the first. */
static const struct bypass {
	const char *why, *dir, *file, *text;
	bool is_disputed;
} bypasses[] = {
	{ "a plain NIC", DEVICE, "sriov_numvfs", "0", .is_disputed = true },
	{ "virtual functions", DEVICE, "sriov_numvfs", .text = "2" },
	{ "a NIC that switches", DEVICE "/net/eth0", "phys_switch_id", .text = "0123456789abcdef" },
	{ "a NIC that drops frames", DEVICE "/net/eth0", "statistics/rx_missed_errors",
	  .text = "7" },
	{ "a peer's memory", NEIGHBOUR, "p2pmem/size", .text = "1048576" },
	{ "a GPU for a peer", NEIGHBOUR, "class", .text = "0x030200" },
}, *bypass;

static void add_bypass(void)
{
	fake_hisi__add_pmu(HISI_SELF_DESCRIBED, 0, 0, 0x38);
	fake_hisi__add_port(0, 0);
	fake_sysfs__add_function(NEIGHBOUR, "0x088000");
	fake_sysfs__put(DEVICE "/net/eth0", "type", "1");
	fake_sysfs__link("class/net", "", DEVICE "/net/eth0");
	fake_sysfs__put(bypass->dir, bypass->file, bypass->text);
}

/* The NIC's counter rises by 1 GiB a second, and the PMU sees 1 MiB of that. */
static int check_bypass(void)
{
	const struct pcie_reading reading = {
		.elapsed = SECOND,
		.measures = PCIE_INBOUND,
		.counts[PCIE_INBOUND_READ] = { 0, SECOND, SECOND },
		.counts[PCIE_INBOUND_WRITE] = { SZ_1M, SECOND, SECOND },
		.kernel = { .is_known = true, .bytes[PCIE_TO_HOST] = SZ_1G, .received = SZ_1G },
	};
	struct pcie_monitor monitor;
	struct pcie_figures figures;
	struct pcie_row *row;

	TEST_ASSERT_VAL("scans",
			!fake_monitor__scan(&monitor, "eth0", PCIE_INBOUND, fake_hisi__probe));
	row = list_first_entry(&monitor.rows, struct pcie_row, node);
	row->can_open = false;
	TEST_ASSERT_VAL("begins", !pcie_monitor__begin(&monitor, /*is_enabled=*/false));
	for (int i = 0; i < 4; i++) {
		pcie_check__add(&row->check, &reading);
		pcie_row__add(row, &reading);
	}
	TEST_ASSERT_VAL("updates", !pcie_monitor__update(&monitor));
	pcie_row__figures(row, PCIE_TOTAL, PCIE_INBOUND, &figures);
	fake_monitor__exit(&monitor);

	TEST_ASSERT_VAL("status",
			figures.status == (bypass->is_disputed ? PCIE_DISPUTED : PCIE_EXACT));
	TEST_ASSERT_VAL("the PMU's figure", figures.values[PCIE_INBOUND_WRITE] == 4 * SZ_1M);
	return TEST_OK;
}

int test__pcie_iostat_bypasses(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	for (bypass = bypasses; bypass < bypasses + ARRAY_SIZE(bypasses); bypass++)
		TEST_ASSERT_VAL(bypass->why, !fake_sysfs__run(add_bypass, check_bypass));
	return TEST_OK;
}
