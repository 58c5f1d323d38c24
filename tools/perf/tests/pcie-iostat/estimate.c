// SPDX-License-Identifier: GPL-2.0
/* How near the truth the figures are when eight ports take turns, two at a time. */
#include <linux/kernel.h>
#include <linux/sizes.h>
#include <math.h>

#include "debug.h"
#include "simulation.h"
#include "suite.h"

/* More would only make the test slow. */
#define MAX_INTERVALS	6000

static const u64 intervals[] = { 0, 10 * MS, SECOND };

/* As a share of the truth. */
static double error_of(const struct simulated_port *port, double bytes)
{
	return isnan(bytes) ? INFINITY : fabs(bytes / port->truth - 1);
}

/*
 * At each interval, both the totals and a collector's counters must be within @limit.
 * With steady traffic, no single interval may be further above the truth.
 */
static bool is_within(const struct load *load, u64 duration, int nr_seeds, double limit)
{
	bool is_right = true;

	for (size_t i = 0; i < ARRAY_SIZE(intervals); i++) {
		double worst = 0;

		if (intervals[i] && duration / intervals[i] > MAX_INTERVALS)
			continue;

		for (int seed = 1; seed <= nr_seeds; seed++) {
			struct simulation sim = { load, MAX_PORTS, intervals[i], duration,
						  .seed = seed };

			is_right &= !simulation__run(&sim);
			for (int j = 0; j < sim.nr_ports && sim.ports[j].row; j++) {
				const struct simulated_port *port = &sim.ports[j];
				double total = port->figures.values[PCIE_INBOUND_WRITE];
				double counter = port->row->running_bytes[PCIE_INBOUND_WRITE];

				worst = fmax(worst, error_of(port, total));
				worst = fmax(worst, sim.interval ? error_of(port, counter) : 0);
				if (sim.interval && load->burst_time == load->period)
					worst = fmax(worst, port->largest_interval * duration /
							    sim.interval / port->truth - 1);
			}
			simulation__exit(&sim);
		}
		pr_debug("%s, every %g ms, -I %g: off by up to %.1f%%\n", load->name,
			 (double)load->period / MS, (double)intervals[i] / MS, 100 * worst);
		is_right &= worst <= limit;
	}
	return is_right;
}

int test__pcie_iostat_periods(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	/* Those of perf's rotation, of common timers, and of a whole round of our own turns. */
	static const u64 periods_ms[] = { 1, 4, 10, 16, 100, 400 };
	struct load load = { "bursts", USER_SPACE_DRIVER, SZ_1M, MS / 10, .period = 32 * MS };
	bool is_right = is_within(&load, 60 * SECOND, /*nr_seeds=*/3, 0.25);

	for (size_t i = 0; i < ARRAY_SIZE(periods_ms); i++) {
		load.period = periods_ms[i] * MS;
		is_right &= is_within(&load, max(20 * SECOND, 8000 * load.period), 1, 0.25);
	}
	return is_right ? TEST_OK : TEST_FAIL;
}

static const struct load witnessed_loads[] = {
	{ "a steady disk", DISK, SZ_4M, MS, .period = MS, .delay = MS / 10 },
	{ "a deep queue", DISK, SZ_4M, MS, .period = MS, .delay = 10 * MS },
	{ "a paced disk", DISK, SZ_1M, MS, .period = 32 * MS, .delay = MS / 10 },
	{ "a disk with a burst each second", DISK, SZ_64M, 10 * MS, .period = SECOND, .delay = MS },
	{ "a disk with one burst", DISK, SZ_16M, 5 * MS, .period = 4 * SECOND, .delay = MS },
	{ "a steady NIC", NIC, SZ_8M, MS, .period = MS },
	{ "a paced NIC", NIC, SZ_64K, MS / 100, .period = 32 * MS },
	{ "a NIC with one burst", NIC, SZ_16M, 5 * MS, .period = 4 * SECOND },
};

int test__pcie_iostat_witnessed(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	bool is_right = true;

	for (size_t i = 0; i < ARRAY_SIZE(witnessed_loads); i++)
		is_right &= is_within(&witnessed_loads[i], 4 * SECOND, /*nr_seeds=*/5, 0.05);
	return is_right ? TEST_OK : TEST_FAIL;
}

/* A NIC's counters may move only every second or two, long after the PMU has seen the frames. */
int test__pcie_iostat_late(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	struct load steady = { "a late, steady NIC", NIC, SZ_8M, MS, .period = MS };
	struct load bursts = { "a late NIC's bursts", NIC, SZ_64M, 10 * MS, .period = 700 * MS };
	bool is_right = true;

	for (u64 delay = SECOND; delay <= 2 * SECOND; delay += SECOND) {
		steady.delay = delay;
		bursts.delay = delay;
		is_right &= is_within(&steady, 20 * SECOND, /*nr_seeds=*/3, 0.05);
		is_right &= is_within(&bursts, 120 * SECOND, /*nr_seeds=*/3, 0.05);
	}
	return is_right ? TEST_OK : TEST_FAIL;
}

/* Counts the rows that have @status, of those that saw something. */
static int count_rows(const struct load *load, u64 duration, enum pcie_status status)
{
	int nr = 0;

	for (int seed = 1; seed <= 10; seed++) {
		struct simulation sim = { load, MAX_PORTS, .duration = duration, .seed = seed };
		int err = simulation__run(&sim);

		for (int i = 0; !err && i < sim.nr_ports; i++) {
			const struct simulated_port *port = &sim.ports[i];
			double bytes = port->figures.values[PCIE_INBOUND_WRITE];

			nr += port->figures.status == status && bytes;
		}
		simulation__exit(&sim);
	}
	pr_debug("%s: %d rows are %s\n", load->name, nr, pcie_status__name(status));
	return nr;
}

int test__pcie_iostat_rough(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	const struct load steady = { "steady", USER_SPACE_DRIVER, SZ_1M, MS, .period = MS };
	const struct load rare = { "rare bursts", USER_SPACE_DRIVER, SZ_16M, MS, .period = SECOND };
	const struct load witnessed = { "a disk's rare bursts", DISK, SZ_16M, MS,
		.period = SECOND };

	TEST_ASSERT_VAL("steady traffic", count_rows(&steady, SECOND, PCIE_ESTIMATE) == 80);
	TEST_ASSERT_VAL("a few bursts", count_rows(&rare, 5 * SECOND, PCIE_ROUGH) > 40);
	TEST_ASSERT_VAL("none passes for sound", !count_rows(&rare, 5 * SECOND, PCIE_ESTIMATE));
	TEST_ASSERT_VAL("many bursts", count_rows(&rare, 600 * SECOND, PCIE_ESTIMATE) == 80);
	TEST_ASSERT_VAL("with the kernel's counters",
			count_rows(&witnessed, 5 * SECOND, PCIE_ESTIMATE) == 80);
	return TEST_OK;
}
