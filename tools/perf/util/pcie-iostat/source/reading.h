/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_READING_H
#define __PERF_PCIE_IOSTAT_READING_H

#include <linux/bitmap.h>
#include <linux/time64.h>
#include <linux/types.h>
#include <stdbool.h>

/* Inbound is what a device does to memory, and outbound what a CPU does to a device. */
enum pcie_flow {
	PCIE_INBOUND_READ,
	PCIE_INBOUND_WRITE,
	PCIE_OUTBOUND_READ,
	PCIE_OUTBOUND_WRITE,
	PCIE_NR_FLOWS
};

#define PCIE_NR_INBOUND_FLOWS	PCIE_OUTBOUND_READ

enum pcie_direction { PCIE_TO_HOST, PCIE_TO_DEVICE, PCIE_NR_DIRECTIONS };

#define PCIE_MAX_LATENCIES	8

/* A measure is something that can be counted. The first measures are the flows. */
enum {
	/* All the payload in each direction. */
	PCIE_FIRST_DIRECTION = PCIE_NR_FLOWS,
	PCIE_NR_PAYLOADS = PCIE_FIRST_DIRECTION + PCIE_NR_DIRECTIONS,
	/* The part of the inbound payload that goes to or from another socket's memory. */
	PCIE_REMOTE = PCIE_NR_PAYLOADS,
	/* The TLPs that a root port received twice. */
	PCIE_DUPLICATES,
	/* The inbound requests whose payload travels in each direction. */
	PCIE_FIRST_REQUESTS,
	/* For each kind of packet that the PMU can time, the sum of cycles and the packets. */
	PCIE_FIRST_LATENCY = PCIE_FIRST_REQUESTS + PCIE_NR_DIRECTIONS,
	PCIE_NR_MEASURES = PCIE_FIRST_LATENCY + 2 * PCIE_MAX_LATENCIES
};

#define PCIE_PAYLOAD(direction)	(PCIE_FIRST_DIRECTION + (direction))
#define PCIE_REQUESTS(direction) (PCIE_FIRST_REQUESTS + (direction))
#define PCIE_CYCLES(latency)	(PCIE_FIRST_LATENCY + 2 * (latency))
#define PCIE_PACKETS(latency)	(PCIE_CYCLES(latency) + 1)

/* Sets of measures. */
#define PCIE_INBOUND		(BIT(PCIE_INBOUND_READ) | BIT(PCIE_INBOUND_WRITE))
#define PCIE_FLOWS		(BIT(PCIE_NR_FLOWS) - 1)
#define PCIE_PAYLOADS		(BIT(PCIE_NR_PAYLOADS) - 1)
#define PCIE_DIRECTIONS		(PCIE_PAYLOADS & ~PCIE_FLOWS)
#define PCIE_ALL_REQUESTS	(BIT(PCIE_FIRST_LATENCY) - BIT(PCIE_FIRST_REQUESTS))
#define PCIE_LATENCY(latency)	(3UL << PCIE_CYCLES(latency))
#define PCIE_LATENCIES		(BIT(PCIE_NR_MEASURES) - BIT(PCIE_FIRST_LATENCY))

/* The payload of a read travels against its request. */
static inline enum pcie_direction pcie_payload__direction(int measure)
{
	return measure == PCIE_INBOUND_WRITE || measure == PCIE_OUTBOUND_READ ||
	       measure == PCIE_PAYLOAD(PCIE_TO_HOST) ? PCIE_TO_HOST : PCIE_TO_DEVICE;
}

/* The set of payloads that travel in @direction. */
static inline unsigned long pcie_direction__measures(enum pcie_direction direction)
{
	if (direction == PCIE_TO_HOST)
		return BIT(PCIE_INBOUND_WRITE) | BIT(PCIE_OUTBOUND_READ) |
		       BIT(PCIE_PAYLOAD(PCIE_TO_HOST));
	return PCIE_PAYLOADS & ~pcie_direction__measures(PCIE_TO_HOST);
}

enum pcie_source { PCIE_ANY_SOURCE, PCIE_PMU_SOURCE, PCIE_KERNEL_SOURCE };

struct pcie_count {
	/* In the measure's unit, such as bytes, and not scaled up. */
	double value;
	/* The nanoseconds of the reading, and those of them that were counted. */
	u64 enabled, running;
};

enum pcie_fault {
	PCIE_FAULT_NONE,
	/* The events stood still for a while, as they do when they migrate, and count again. */
	PCIE_FAULT_GAP,
	/* The counts are right, but the events have stopped. */
	PCIE_FAULT_STOPPED,
	PCIE_FAULT_UNREADABLE,
	/* The PMU has stopped responding, or was reset behind its driver's back. */
	PCIE_FAULT_DEAD,
};

/* Some NICs hand their counts to the driver only every second or two. */
#define PCIE_MAX_LAG_NS	(2500 * NSEC_PER_MSEC)

/* What the kernel's disks, interfaces and RDMA ports have counted, in bytes. */
struct pcie_kernel_reading {
	bool is_known, has_interface;
	double bytes[PCIE_NR_DIRECTIONS];
	/* The parts of the bytes to the host that disks have read, and interfaces received. */
	double read, received;
	/* For how long before this reading some of @received may have waited to be counted. */
	u64 received_age;
	/*
	 * A disk counts a request when it completes, after its data has crossed
	 * the link. These are the likely size of the requests that are in flight
	 * at the end of the reading, and the most that the reads can have.
	 */
	double in_flight[PCIE_NR_DIRECTIONS], most_in_flight;
};

/* What both sources have counted for one row since it was last read. */
struct pcie_reading {
	/* In nanoseconds. */
	u64 elapsed;
	/* The set of @counts that a PMU has filled in. */
	unsigned long measures;
	struct pcie_count counts[PCIE_NR_MEASURES];
	enum pcie_fault fault;
	struct pcie_kernel_reading kernel;
};

#endif /* __PERF_PCIE_IOSTAT_READING_H */
