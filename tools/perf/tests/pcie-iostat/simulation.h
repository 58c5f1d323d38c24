/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TESTS_PCIE_IOSTAT_SIMULATION_H
#define __PERF_TESTS_PCIE_IOSTAT_SIMULATION_H

#include <linux/time64.h>

#include "util/pcie-iostat/source/pmu.h"
#include "util/pcie-iostat/source/turns.h"
#include "util/pcie-iostat/traffic/figures.h"

#define MS		((u64)NSEC_PER_MSEC)
#define SECOND		((u64)NSEC_PER_SEC)
#define MAX_PORTS	8

/* A device that sends to the host in bursts, which began long before the run. Times are in ns. */
struct load {
	const char *name;
	enum { DISK, NIC, USER_SPACE_DRIVER } kind;
	double burst_bytes;
	u64 burst_time, period;
	/* A disk's counters show a request this long after its data, and a NIC's this often. */
	u64 delay;
	/* The bytes a second that the kernel counts as written, though no data moves. */
	double zeroes;
	/* The share of the data that the PMU fails to see. */
	double missed;
};

/* Ports with the same load at different phases, on a PMU that can count two at a time. */
struct simulation {
	const struct load *load;
	int nr_ports;
	/* As for -I, or 0. */
	u64 interval;
	u64 duration;
	unsigned int seed;

	struct pcie_pmus pmus;
	struct pcie_pmu *pmu;
	struct simulated_port {
		struct pcie_row *row;
		struct pcie_group group;
		/* On the load's clock, this is when the run began. */
		u64 origin;
		u64 read_at;

		/* The results: the bytes that went to the host, and the row's totals. */
		double truth;
		struct pcie_figures figures;
		/* The most that any interval's estimate had. */
		double largest_interval;
	} ports[MAX_PORTS];
};

int simulation__init(struct simulation *sim);
int simulation__run(struct simulation *sim);
void simulation__exit(struct simulation *sim);

#endif /* __PERF_TESTS_PCIE_IOSTAT_SIMULATION_H */
