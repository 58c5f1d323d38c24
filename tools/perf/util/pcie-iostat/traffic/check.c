// SPDX-License-Identifier: GPL-2.0
/*
 * Checks a PMU against the kernel's counters. Data that a disk has read or a NIC
 * has received must have crossed the link. Writes prove nothing, since the kernel
 * counts write-zeroes, and on older kernels discards, among them.
 */
#include "check.h"

#include <linux/sizes.h>
#include <linux/time64.h>
#include <math.h>

#include "../source/reading.h"

/* A PMU that has the wrong port or unit sees half or less. A sound one sees 98% or more. */
#define LEAST_SHARE	0.75
/* More than the frames that wait in a NIC's rings, and that its filters count and drop. */
#define MAX_SHORTFALL	SZ_1M
/* A lead or a shortfall fades over this many seconds, so that neither grows for days. */
#define MEMORY_SECONDS	10

/* The bytes of a reading that are sure to have crossed the link while the PMU counted. */
static double witnessed(struct pcie_check *check, const struct pcie_reading *reading)
{
	/* A step of an interface's counter may hold frames from before that time. */
	bool is_fresh = check->unbroken >= reading->kernel.received_age;

	check->unbroken += reading->elapsed;
	return reading->kernel.read + (is_fresh ? reading->kernel.received : 0);
}

void pcie_check__add(struct pcie_check *check, const struct pcie_reading *reading)
{
	int measure = reading->measures & BIT(PCIE_INBOUND_WRITE) ? PCIE_INBOUND_WRITE :
								     PCIE_PAYLOAD(PCIE_TO_HOST);
	const struct pcie_count *count = &reading->counts[measure];
	double in_flight = reading->kernel.most_in_flight, bytes, faded;
	bool is_counted = reading->measures & BIT(measure);

	if (!is_counted || reading->fault || count->running < count->enabled) {
		/* The kernel has yet to count some data that crossed the link before now. */
		check->shortfall = fmax(check->shortfall, 0) - in_flight -
				   (is_counted ? count->value : 0);
		check->unbroken = 0;
		return;
	}

	faded = check->shortfall *
		(1 - fmin((double)reading->elapsed / NSEC_PER_SEC, 1) / MEMORY_SECONDS);
	check->shortfall = faded > 0 ? faded : fmax(check->shortfall, fmin(faded, -in_flight));

	bytes = witnessed(check, reading);
	check->shortfall += LEAST_SHARE * bytes - count->value;
	check->by_kernel = check->shortfall > 0 ? check->by_kernel + bytes : 0;
	check->by_pmu = check->shortfall > 0 ? check->by_pmu + count->value : 0;
}

bool pcie_check__has_failed(const struct pcie_check *check)
{
	return check->shortfall > MAX_SHORTFALL && !check->is_excused;
}
