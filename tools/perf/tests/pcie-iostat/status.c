// SPDX-License-Identifier: GPL-2.0
/* The status and figures that a row has after each kind of reading. */
#include <linux/kernel.h>
#include <math.h>

#include "debug.h"
#include "simulation.h"
#include "suite.h"

#define NONE	NAN

/* One interval of a second, with a single reading. */
struct step {
	const char *why;
	/* The bytes to the host that each source has counted. */
	double pmu, kernel;
	int percent_running;
	enum pcie_fault fault;

	enum pcie_status status;
	double bytes;
};

static const struct step without_kernel[] = {
	{ "all the time", 400, NONE, 100, PCIE_FAULT_NONE, PCIE_EXACT, 400 },
	{ "nearly all the time", 950, NONE, 95, PCIE_FAULT_NONE, PCIE_ESTIMATE, 1000 },
	{ "one turn", 100, NONE, 50, PCIE_FAULT_NONE, PCIE_ROUGH, 200 },
	{ "no turn", 0, NONE, 0, PCIE_FAULT_NONE, PCIE_NOT_COUNTED, NONE },
	{ "events stop", 100, NONE, 100, PCIE_FAULT_STOPPED, PCIE_INTERRUPTED, 100 },
	{ "the PMU dies", NONE, NONE, 0, PCIE_FAULT_DEAD, PCIE_PMU_GONE, NONE },
	{ "and is back", 100, NONE, 100, PCIE_FAULT_NONE, PCIE_EXACT, 100 },
	{ .status = PCIE_PMU_GONE, .bytes = NONE },
};

static const struct step with_kernel[] = {
	{ "all the time", 404, 400, 100, PCIE_FAULT_NONE, PCIE_EXACT, 404 },
	{ "one turn", 0, 300, 50, PCIE_FAULT_NONE, PCIE_ESTIMATE, 300 },
	{ "no turn", 0, 200, 0, PCIE_FAULT_NONE, PCIE_INDIRECT, 200 },
	{ "the PMU dies", NONE, 100, 0, PCIE_FAULT_DEAD, PCIE_INDIRECT, 100 },
	{ .status = PCIE_INDIRECT, .bytes = 1000 },
};

static void add_step(struct pcie_row *row, const struct step *step)
{
	struct pcie_reading reading = {
		.elapsed = SECOND,
		.measures = isnan(step->pmu) ? 0 : PCIE_INBOUND,
		.fault = step->fault,
		.kernel.is_known = !isnan(step->kernel),
		.kernel.bytes[PCIE_TO_HOST] = fmax(step->kernel, 0),
	};
	struct pcie_count count = { 0, SECOND, SECOND / 100 * step->percent_running };

	reading.counts[PCIE_INBOUND_READ] = count;
	count.value = step->pmu;
	reading.counts[PCIE_INBOUND_WRITE] = count;
	pcie_row__add(row, &reading);
	pcie_row__settle(row);
}

static bool shows(const struct pcie_row *row, enum pcie_span span, enum pcie_status status,
		  double bytes)
{
	struct pcie_figures figures;
	double actual;

	pcie_row__figures(row, span, PCIE_FLOWS, &figures);
	actual = figures.values[PCIE_INBOUND_WRITE];
	pr_debug("%s, %f bytes, %f%%\n", pcie_status__name(figures.status), actual,
		 figures.percent_counted);
	return figures.status == status && isnan(figures.values[PCIE_OUTBOUND_READ]) &&
	       (isnan(bytes) ? isnan(actual) : actual == bytes) &&
	       (figures.percent_counted == 100) ==
	       (status == PCIE_EXACT || status == PCIE_INDIRECT);
}

/* The step with no reason is the last, and has the total. */
static int check_steps(struct pcie_row *row, const struct step *step)
{
	for (; step->why; step++) {
		add_step(row, step);
		TEST_ASSERT_VAL(step->why, shows(row, PCIE_INTERVAL, step->status, step->bytes));
		pcie_row__restart(row, PCIE_INTERVAL);
	}
	TEST_ASSERT_VAL("total", shows(row, PCIE_TOTAL, step->status, step->bytes));
	return TEST_OK;
}

static int check_removal(struct pcie_row *row)
{
	add_step(row, without_kernel);
	TEST_ASSERT_VAL("follows", !pcie_row__set_dev(row, NULL));
	TEST_ASSERT_VAL("being removed", shows(row, PCIE_INTERVAL, PCIE_REMOVED, 400));
	pcie_row__restart(row, PCIE_INTERVAL);
	pcie_row__add(row, &(struct pcie_reading){ .elapsed = SECOND });
	TEST_ASSERT_VAL("removed", shows(row, PCIE_INTERVAL, PCIE_REMOVED, NONE));
	TEST_ASSERT_VAL("its total stays", shows(row, PCIE_TOTAL, PCIE_REMOVED, 400));
	return TEST_OK;
}

int test__pcie_iostat_statuses(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	struct simulation sim = { .nr_ports = 3 };
	int result;

	TEST_ASSERT_VAL("rows", !simulation__init(&sim));
	result = check_steps(sim.ports[0].row, without_kernel) ?:
		 check_steps(sim.ports[1].row, with_kernel) ?: check_removal(sim.ports[2].row);
	simulation__exit(&sim);
	return result;
}
