// SPDX-License-Identifier: GPL-2.0
/*
 * Estimates a measure that a PMU counted for only part of the time.
 *
 * The kernel's counters run all the time, so they give the data of a disk or a
 * NIC however that is spread in time. The PMU's turns give what the kernel cannot
 * see: commands, descriptors and user-space drivers. Only that part is scaled up.
 */
#include "estimate.h"

#include <linux/time64.h>
#include <math.h>

#include "../source/reading.h"

/* A shorter reading is just the change between two turns. */
#define MIN_TURN_NS	NSEC_PER_MSEC
/* Fewer turns say nothing about how even the traffic is. */
#define MIN_TURNS	3

/* @count is all zeros for a time in which no event was open. */
void pcie_sum__add(struct pcie_sum *sum, const struct pcie_count *count,
		   const struct pcie_witness *witness)
{
	double time = count->running;

	sum->value += count->value;
	sum->enabled += count->enabled;
	sum->running += count->running;
	sum->kernel += witness->bytes;
	if (!count->running)
		return;

	/* Nothing tells when the kernel's bytes moved within a reading that was partly counted. */
	sum->kernel_counted += witness->bytes * fmin(time / count->enabled, 1);
	if (count->running < count->enabled || witness->lags)
		sum->bias += witness->bytes;
	sum->noise += witness->in_flight * witness->in_flight;

	sum->value_squares += count->value * count->value;
	sum->value_times += count->value * time;
	sum->time_squares += time * time;
	sum->nr_turns += count->running >= MIN_TURN_NS;
}

/* What the PMU saw beyond the kernel's bytes, less what timing alone can explain. */
static double seen_excess(const struct pcie_sum *sum)
{
	double excess = sum->value - sum->kernel_counted;

	if (sum->running >= sum->enabled && sum->kernel == sum->kernel_counted)
		return excess;
	return copysign(fmax(fabs(excess) - sum->bias - sqrt(sum->noise), 0), excess);
}

/*
 * Returns what to add to the kernel's bytes for the figure. With @may_be_less, the
 * kernel may count bytes that never cross the link, as it does for write-zeroes.
 */
double pcie_sum__beyond_kernel(const struct pcie_sum *sum, bool may_be_less)
{
	double excess = seen_excess(sum);

	if (!sum->running)
		return 0;
	if (excess >= 0)
		return round(excess * fmax((double)sum->enabled / sum->running, 1));
	if (may_be_less || sum->running >= sum->enabled)
		return round(excess * (sum->kernel / sum->kernel_counted));
	return 0;
}

/* The standard error of the estimate, going by how much the turns differ. */
double pcie_sum__error(const struct pcie_sum *sum)
{
	double share = (double)sum->running / sum->enabled, rate = sum->value / sum->running;
	double excess = seen_excess(sum), spread;

	if (!(share < 1) || excess <= 0)
		return 0;
	if (sum->nr_turns < MIN_TURNS)
		return excess * (1 - share) / share;

	spread = sum->value_squares - 2 * rate * sum->value_times + rate * rate * sum->time_squares;
	spread *= (double)sum->nr_turns / (sum->nr_turns - 1);
	return sqrt(fmax(spread, 0) * (1 - share)) / share * excess / sum->value;
}
