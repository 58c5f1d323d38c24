// SPDX-License-Identifier: GPL-2.0
/* Turns what a row has counted into figures, chooses their source, and gives them a status. */
#include "figures.h"

#include <linux/sizes.h>
#include <linux/time64.h>
#include <math.h>

#include "../source/plan.h"

/* An estimate is rough if its standard error is beyond both of these. */
#define MAX_ERROR_SHARE	0.15
#define MAX_ERROR_BYTES	SZ_64K
/* So is one from a single turn, if that left out more than this and nothing else was counting. */
#define MAX_UNSEEN	0.1

static void set_payloads_each_way(unsigned long measures, struct pcie_figures *figures)
{
	for (int direction = 0; direction < PCIE_NR_DIRECTIONS; direction++) {
		unsigned long flows = measures & PCIE_FLOWS & pcie_direction__measures(direction);
		double sum = 0;
		int flow;

		for_each_set_bit(flow, &flows, PCIE_NR_MEASURES)
			sum += figures->values[flow];
		if (flows)
			figures->values[PCIE_PAYLOAD(direction)] = sum;
	}
}

static enum pcie_status status_with_figures(const struct pcie_row *row, enum pcie_span span,
					    enum pcie_status otherwise)
{
	if (row->is_removed)
		return PCIE_REMOVED;
	return row->tallies[span].changed ? PCIE_CHANGED : otherwise;
}

static void get_kernel_figures(const struct pcie_row *row, enum pcie_span span,
			       unsigned long measures, struct pcie_figures *figures)
{
	const struct pcie_tally *tally = &row->tallies[span];
	int flow;

	for_each_set_bit(flow, &measures, PCIE_NR_INBOUND_FLOWS)
		figures->values[flow] = tally->kernel[pcie_payload__direction(flow)];
	set_payloads_each_way(measures & PCIE_INBOUND, figures);

	figures->source = PCIE_KERNEL_SOURCE;
	figures->status = status_with_figures(row, span, PCIE_INDIRECT);
	figures->seconds = (double)tally->elapsed / NSEC_PER_SEC;
	figures->percent_counted = 100.0 * tally->kernel_time / tally->elapsed;
}

static bool is_rough(const struct pcie_row *row, enum pcie_span span, unsigned long measures,
		     struct pcie_figures *figures)
{
	bool has_kernel = row->tallies[span].kernel_time && !row->is_pmu_only, is_blind = false;
	double bytes = 0, error = 0;
	int i;

	for_each_set_bit(i, &measures, PCIE_NR_PAYLOADS) {
		const struct pcie_sum *sum = &row->measures[i].spans[span];

		bytes += figures->values[i];
		error += pcie_sum__error(sum);
		is_blind |= sum->nr_turns < 2 && sum->running < (1 - MAX_UNSEEN) * sum->enabled;
	}
	figures->error = bytes ? error / bytes : 0;
	return (is_blind && !has_kernel) ||
	       (figures->error > MAX_ERROR_SHARE && error > MAX_ERROR_BYTES);
}

static enum pcie_status pmu_status(const struct pcie_row *row, enum pcie_span span,
				   unsigned long measures, struct pcie_figures *figures)
{
	if (pcie_row__is_disputed(row))
		return PCIE_DISPUTED;
	figures->is_rough = figures->is_scaled && is_rough(row, span, measures, figures);
	if (row->tallies[span].interrupted)
		return status_with_figures(row, span, PCIE_INTERRUPTED);
	if (figures->is_rough)
		return status_with_figures(row, span, PCIE_ROUGH);
	return status_with_figures(row, span, figures->is_scaled ? PCIE_ESTIMATE : PCIE_EXACT);
}

/* Returns the nanoseconds of the measure that was counted least, or 0 with the reason why. */
static u64 time_counted(const struct pcie_row *row, enum pcie_span span, unsigned long measures,
			struct pcie_figures *figures)
{
	const struct pcie_tally *tally = &row->tallies[span];
	u64 running = UINT64_MAX;
	int i;

	if (row->pmu_is_down || tally->pmu_died) {
		figures->status = PCIE_PMU_GONE;
		return 0;
	}
	if (!measures) {
		figures->status = row->is_removed ? PCIE_REMOVED : PCIE_UNSUPPORTED;
		figures->source = PCIE_ANY_SOURCE;
		return 0;
	}

	for_each_set_bit(i, &measures, PCIE_NR_MEASURES)
		running = min(running, row->measures[i].spans[span].running);

	if (!running && (row->is_removed || tally->pmu_was_down)) {
		figures->status = row->is_removed ? PCIE_REMOVED : PCIE_PMU_GONE;
	} else if (!running) {
		figures->status = PCIE_NOT_COUNTED;
		figures->seconds = tally->elapsed ? (double)tally->elapsed / NSEC_PER_SEC : NAN;
		figures->percent_counted = 0;
	}
	return running;
}

static void get_pmu_figures(const struct pcie_row *row, enum pcie_span span, unsigned long measures,
			    u64 running, struct pcie_figures *figures)
{
	u64 elapsed = row->tallies[span].elapsed;
	int i;

	for_each_set_bit(i, &measures, PCIE_NR_MEASURES) {
		const struct pcie_sum *sum = &row->measures[i].spans[span];

		figures->values[i] = pcie_row__value(row, span, i);
		figures->is_scaled |= sum->running < sum->enabled;
		/* perf takes its time together with the counts, so rates are best with that. */
		if (!row->tallies[span].interrupted)
			elapsed = sum->enabled;
	}
	set_payloads_each_way(measures, figures);

	figures->status = pmu_status(row, span, measures, figures);
	figures->seconds = (double)elapsed / NSEC_PER_SEC;
	/* Rounding must make other figures look neither complete nor empty. */
	figures->percent_counted = figures->status == PCIE_EXACT ? 100 :
				   fmin(fmax(100.0 * running / elapsed, 0.01), 99.99);
}

/* The figures are the PMU's, unless it has none or is disputed and the kernel has some. */
void pcie_row__figures(const struct pcie_row *row, enum pcie_span span, unsigned long measures,
		       struct pcie_figures *figures)
{
	const struct pcie_tally *tally = &row->tallies[span];
	unsigned long of_pmu = measures & (tally->measures ?: row->plan ? row->plan->measures : 0);
	bool has_kernel = tally->kernel_time && !row->is_pmu_only && measures & PCIE_INBOUND;
	u64 running;

	for (int i = 0; i < PCIE_NR_MEASURES; i++)
		figures->values[i] = NAN;
	figures->source = PCIE_PMU_SOURCE;
	figures->is_scaled = false;
	figures->is_rough = false;
	figures->error = 0;
	figures->seconds = NAN;
	figures->percent_counted = NAN;

	running = time_counted(row, span, of_pmu, figures);
	if (has_kernel && (!running || pcie_row__is_disputed(row))) {
		get_kernel_figures(row, span, measures, figures);
	} else if (running) {
		get_pmu_figures(row, span, of_pmu, running, figures);
	} else if (figures->status == PCIE_UNSUPPORTED && row->kernel && !row->is_pmu_only &&
		   measures & PCIE_INBOUND) {
		/* Counting was disabled for the whole span. */
		figures->status = PCIE_NOT_COUNTED;
		figures->source = PCIE_KERNEL_SOURCE;
		figures->percent_counted = 0;
	}
}

double pcie_figures__mean_latency(const struct pcie_figures *figures, int latency)
{
	return figures->values[PCIE_CYCLES(latency)] /
	       (figures->values[PCIE_PACKETS(latency)] ?: NAN);
}

const char *pcie_status__name(enum pcie_status status)
{
	static const char * const names[PCIE_NR_STATUSES] = {
		[PCIE_EXACT]		= "exact",
		[PCIE_ESTIMATE]		= "estimate",
		[PCIE_ROUGH]		= "rough",
		[PCIE_INDIRECT]		= "indirect",
		[PCIE_DISPUTED]		= "disputed",
		[PCIE_INTERRUPTED]	= "interrupted",
		[PCIE_CHANGED]		= "changed",
		[PCIE_REMOVED]		= "removed",
		[PCIE_NOT_COUNTED]	= "not-counted",
		[PCIE_PMU_GONE]		= "pmu-gone",
		[PCIE_UNSUPPORTED]	= "unsupported",
	};

	return names[status];
}

/* NULL for PCIE_ANY_SOURCE. */
const char *pcie_source__name(enum pcie_source source)
{
	return source == PCIE_PMU_SOURCE ? "pmu" : source == PCIE_KERNEL_SOURCE ? "kernel" : NULL;
}
