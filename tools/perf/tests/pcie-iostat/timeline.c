// SPDX-License-Identifier: GPL-2.0
/* The history behind the picture's charts, over a run that is far longer than it has points. */
#include <linux/kernel.h>
#include <linux/time64.h>
#include <math.h>

#include "debug.h"
#include "suite.h"
#include "util/pcie-iostat/traffic/monitor.h"
#include "util/pcie-iostat/view/picture/timeline.h"

/* A day, of which the first quarter is not counted. One sample has a burst. */
#define NR_SAMPLES	864000
#define FIRST_COUNTED	(NR_SAMPLES / 4)
#define BURST_SAMPLE	600001
#define SAMPLE_NS	(100 * NSEC_PER_MSEC)
#define RATE		1e6
#define BURST_RATE	7e9

static int sample_a_day(struct pcie_timeline *timeline)
{
	struct pcie_row_use use = {};
	struct pcie_history history = { .use = &use };
	struct pcie_monitor monitor = { .history = &history, .nr_rows = 1 };
	struct pcie_dev dev = {};
	struct pcie_row row = { .dev = &dev, .tallies[PCIE_SAMPLE].elapsed = SAMPLE_NS };
	int err = 0;

	INIT_LIST_HEAD(&monitor.rows);
	list_add(&row.node, &monitor.rows);
	for (int i = 0; i < NR_SAMPLES && !err; i++) {
		use.flux[PCIE_TO_HOST].payload = i == BURST_SAMPLE ? BURST_RATE :
						 i < FIRST_COUNTED ? NAN : RATE;
		monitor.updated_at += SAMPLE_NS;
		err = pcie_timeline__add_sample(timeline, &monitor);
	}
	return err;
}

int test__pcie_iostat_timeline(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	double bytes = 0, start = 0, burst_at = BURST_SAMPLE / 10.0;
	double expected = (BURST_RATE + RATE * (NR_SAMPLES - FIRST_COUNTED - 1)) / 10;
	struct pcie_timeline timeline = {};
	const struct pcie_point *points;

	TEST_ASSERT_VAL("sample", !sample_a_day(&timeline));
	TEST_ASSERT_VAL("most points are used", timeline.nr_points > PCIE_TIMELINE_POINTS / 2 &&
			timeline.nr_points <= PCIE_TIMELINE_POINTS);

	points = pcie_timeline__series(&timeline, 0)->points[PCIE_TO_HOST];
	for (int i = 0; i < timeline.nr_points; start = timeline.ends[i++]) {
		bool has_burst = start < burst_at && burst_at < timeline.ends[i];

		TEST_ASSERT_VAL("the burst keeps its height and its place",
				(points[i].peak == BURST_RATE) == has_burst);
		TEST_ASSERT_VAL("what was not counted stays unknown",
				!points[i].seconds == (timeline.ends[i] <= FIRST_COUNTED / 10));
		bytes += points[i].bytes;
	}
	TEST_ASSERT_VAL("it ends with the run", start == NR_SAMPLES / 10);
	TEST_ASSERT_VAL("no byte is lost", fabs(bytes - expected) < 1);

	pcie_timeline__exit(&timeline);
	return TEST_OK;
}
