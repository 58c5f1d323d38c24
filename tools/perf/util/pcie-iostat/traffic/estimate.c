// SPDX-License-Identifier: GPL-2.0
/*
 * Estimates a measure that a PMU counted for only part of the time.
 *
 * The kernel's counters run all the time, so they give the data of a disk or a
 * NIC however that is spread in time. The PMU's turns give what the kernel cannot
 * see: commands, descriptors and user-space drivers. Only that part is scaled up.
 */
#include "estimate.h"

#include <linux/sizes.h>
#include <linux/time64.h>
#include <math.h>

#include "../source/reading.h"

/* A shorter reading is just the change between two turns. */
#define MIN_TURN_NS	NSEC_PER_MSEC
/* Fewer turns say nothing about how even the traffic is. */
#define MIN_TURNS	3
/* A driver that counts frames as it handles them is never this late, or by this much. */
#define MIN_LAG_NS	(50 * NSEC_PER_MSEC)
#define MIN_LAG_BYTES	SZ_64K
/* The most standard error at which the PMU's turns are better than a counter that is late. */
#define MAX_ERROR_SHARE	0.15

/* Whether the kernel has just counted bytes that the PMU saw a good while ago. */
bool pcie_lag__shows(struct pcie_lag *lag, const struct pcie_count *count, double kernel_bytes)
{
	bool shows = lag->age > MIN_LAG_NS && kernel_bytes > lag->bytes / 2;

	if (kernel_bytes) {
		*lag = (struct pcie_lag){};
	} else {
		lag->age += lag->bytes > MIN_LAG_BYTES ? count->enabled : 0;
		lag->bytes += count->value;
	}
	return shows;
}

/* @count is all zeros for a time in which no event was open. */
void pcie_sum__add(struct pcie_sum *sum, const struct pcie_count *count,
		   const struct pcie_witness *witness)
{
	double time = count->running;

	sum->value += count->value;
	sum->enabled += count->enabled;
	sum->running += count->running;
	sum->kernel += witness->bytes;

	/* The PMU is read after the kernel, so it may have seen the first bytes of a gap. */
	if (!count->running && sum->last_was_whole)
		sum->bias += witness->bytes;
	sum->last_was_whole = count->running && count->running >= count->enabled;
	if (!count->running)
		return;

	/* Nothing tells when the kernel's bytes moved within a reading that was partly counted. */
	sum->kernel_counted += witness->bytes * fmin(time / count->enabled, 1);
	if (count->running < count->enabled)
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

/* The standard error of the PMU's count when it is scaled up, going by how the turns differ. */
static double scaled_error(const struct pcie_sum *sum)
{
	double share = (double)sum->running / sum->enabled, rate = sum->value / sum->running;
	double spread;

	if (sum->nr_turns < MIN_TURNS)
		return sum->value * (1 - share) / share;

	spread = sum->value_squares - 2 * rate * sum->value_times + rate * rate * sum->time_squares;
	spread *= (double)sum->nr_turns / (sum->nr_turns - 1);
	return sqrt(fmax(spread, 0) * (1 - share)) / share;
}

/*
 * Like pcie_sum__beyond_kernel(), for an interface whose counters lag. They cannot
 * be compared with the PMU turn by turn, so take the better of two whole figures.
 */
double pcie_sum__beyond_late_kernel(const struct pcie_sum *sum)
{
	double scaled = sum->value * sum->enabled / sum->running, error = scaled_error(sum);
	/* The share by which the kernel's bytes may be off. */
	double slack = (double)PCIE_MAX_LAG_NS / sum->enabled;

	/* A span that is shorter than the counters' steps gets either none or too much of them. */
	if (sum->enabled < NSEC_PER_SEC / 2)
		return round(scaled - sum->kernel);
	if (error < fmin(slack / 3, MAX_ERROR_SHARE) * scaled && scaled > sum->kernel * (1 - slack))
		return round(scaled - sum->kernel);
	return round(fmax(scaled - 3 * error - sum->kernel, 0));
}

/* The standard error of the estimate. Only what the kernel does not count has one. */
double pcie_sum__error(const struct pcie_sum *sum)
{
	double excess = seen_excess(sum);

	if (sum->running >= sum->enabled || excess <= 0)
		return 0;
	return scaled_error(sum) * excess / sum->value;
}
