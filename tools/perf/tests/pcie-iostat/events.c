// SPDX-License-Identifier: GPL-2.0
/* Opening and reading a plan, with software events. */
#include <errno.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>
#include <stdlib.h>
#include <unistd.h>

#include "debug.h"
#include "suite.h"
#include "util/pcie-iostat/source/description.h"
#include "util/pcie-iostat/source/encode.h"
#include "util/pcie-iostat/source/events.h"
#include "util/pcie-iostat/source/plan.h"
#include "util/pcie-iostat/source/pmu.h"
#include "util/pcie-iostat/source/turns.h"

/* It counts nanoseconds. */
#define CPU_CLOCK	"config=0"
/* It never advances. */
#define DUMMY		"config=9"

static const struct pcie_pmu_description desc = { .bytes_per_count = 4, .counters = 8 };

static bool counted(const struct pcie_reading *reading, int measure, double scale)
{
	const struct pcie_count *count = &reading->counts[measure];
	double ratio = count->value / count->running / scale;

	pr_debug("measure %d: %f in %llu ns\n", measure, count->value,
		 (unsigned long long)count->running);
	return reading->measures & BIT(measure) && ratio > 0.5 && ratio < 1.5;
}

static struct pcie_reading read_events(struct pcie_events *events)
{
	struct pcie_reading reading = {};

	pcie_events__read(events, /*certain=*/0, &reading);
	return reading;
}

static int check_events(struct pcie_pmus *pmus, struct pcie_plan *plan)
{
	struct pcie_pmu *pmu = plan->pmu;
	struct pcie_reading reading;
	struct pcie_events *events;
	int err;

	plan->events[0] = (struct pcie_event){ pmu, BIT(PCIE_INBOUND_READ), true, true, CPU_CLOCK };
	plan->events[1] = (struct pcie_event){ pmu, BIT(PCIE_INBOUND_WRITE), .terms = CPU_CLOCK };
	plan->events[2] = (struct pcie_event){ pmu, BIT(PCIE_CYCLES(0)), true, true, CPU_CLOCK };
	plan->nr_events = 3;

	TEST_ASSERT_VAL("no such term", pcie_pmu__try_terms(pmu, "port=1") == -EINVAL);
	err = pcie_events__open(&events, plan);
	if (err == -EACCES || err == -EPERM)
		return TEST_SKIP;
	TEST_ASSERT_VAL("opens", !err);

	pcie_pmus__switch(pmus, /*is_enabled=*/true, /*ends_turn=*/false);
	usleep(200000);
	pcie_pmus__switch(pmus, /*is_enabled=*/false, /*ends_turn=*/false);
	reading = read_events(events);
	TEST_ASSERT_VAL("leader", !reading.fault && counted(&reading, PCIE_INBOUND_READ, 4));
	TEST_ASSERT_VAL("member", counted(&reading, PCIE_INBOUND_WRITE, 4));
	TEST_ASSERT_VAL("second group", counted(&reading, PCIE_CYCLES(0), 1));
	TEST_ASSERT_VAL("only increases", !read_events(events).counts[PCIE_INBOUND_WRITE].value);
	pcie_events__close(events);
	TEST_ASSERT_VAL("closes", list_empty(&pmu->groups));

	plan->events[0] = (struct pcie_event){ pmu, 0, true, true, DUMMY };
	plan->nr_events = 1;
	TEST_ASSERT_VAL("opens a heartbeat", !pcie_events__open(&events, plan));
	pcie_pmus__switch(pmus, /*is_enabled=*/true, /*ends_turn=*/false);
	usleep(10000);
	TEST_ASSERT_VAL("which stands still", read_events(events).fault == PCIE_FAULT_DEAD);
	pcie_events__close(events);
	return TEST_OK;
}

int test__pcie_iostat_events(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	struct pcie_plan *plan = zalloc(sizeof(*plan) + 3 * sizeof(*plan->events));
	struct pcie_pmus pmus;
	int result;

	TEST_ASSERT_VAL("memory", plan);
	pcie_pmus__init(&pmus);
	plan->pmu = pcie_pmus__get(&pmus, "software", &desc, /*die=*/-1);
	result = plan->pmu ? check_events(&pmus, plan) : TEST_FAIL;
	pcie_pmus__exit(&pmus);
	free(plan);
	return result;
}
