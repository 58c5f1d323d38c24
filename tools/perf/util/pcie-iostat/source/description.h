/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_DESCRIPTION_H
#define __PERF_PCIE_IOSTAT_DESCRIPTION_H

#include <linux/kernel.h>
#include <linux/list.h>
#include <stdbool.h>

#include "reading.h"

struct pcie_claims;
struct pcie_dev;
struct pcie_machine;
struct pcie_pmus;
struct pcie_refusal;

/* All that perf iostat knows about one kind of PMU under one driver. */
struct pcie_pmu_description {
	/* It applies to a PMU that has all these files. */
	const char *files[7];

	/* Calls pcie_claims__add() for each root port that the PMU covers. */
	int (*claim_ports)(struct pcie_claims *claims);
	/* The driver may name a port without its domain, so a claim can be a false one. */
	bool may_omit_domain;
	/* A port has this PMU beside another, which counts the other flows. */
	bool is_second;

	/*
	 * The terms that select a port and one function's inbound traffic, where
	 * the PMU has them. The last term of each is given the value.
	 */
	const char *port_filter;
	const char *requester_filter;

	/* The terms of the event that counts each flow's payload, or NULL if none does. */
	const char *flows[PCIE_NR_FLOWS];
	/* Those to add for another socket's memory, if @flows leave that out. */
	const char *remote_flows[PCIE_NR_INBOUND_FLOWS];
	/* If the PMU cannot split the flows: the events of all the payload each way. */
	const char *directions[PCIE_NR_DIRECTIONS];
	/* What those counts must be multiplied by, besides the scale of a named event. */
	int bytes_per_count;

	/* For each inbound flow, the latency whose packets are its requests. */
	const char *packets[PCIE_NR_INBOUND_FLOWS];
	/* With @directions: the events of PCIE_REQUESTS() and PCIE_DUPLICATES. */
	const char *requests[PCIE_NR_DIRECTIONS];
	const char *duplicates;
	/*
	 * For a driver that does not report a dead or reset device: an event that
	 * always advances, so that its standstill does.
	 */
	const char *heartbeat;

	/* How many payloads and latencies it counts at once. Any more take turns. */
	int counters;
	/* It counts for only one filter at a time, however many counters are free. */
	bool one_filter_at_a_time;
};

/* The PMUs of one vendor, which a file in vendor/ describes. */
struct pcie_pmu_family {
	struct list_head node;
	/* It fits their names in sysfs. */
	const char *pattern;
	/* The first that applies wins. Distributions carry backports, so versions tell nothing. */
	const struct pcie_pmu_description *descriptions;
	size_t nr_descriptions;

	/* Whether @dev, which is on a root bus, shows that the machine has such a PMU. */
	bool (*shows_hardware)(const struct pcie_dev *dev);
	/* For the advice on enabling it: what it is called, and its driver's module. */
	const char *title, *module;
	/* The package that has that module for kernels which lack it, or NULL. */
	const char *package;

	/* Optional: whether the root port @port should have one, and what to say if it has none. */
	bool (*should_cover)(const struct pcie_dev *port);
	const char *why_not_covered;
};

/* Makes a family known, so that no other file has to name it. */
#define PCIE_PMU_FAMILY(family)						\
	static __attribute__((constructor)) void add_##family(void)	\
	{								\
		pcie_pmu_families__add(&(family));			\
	}

void pcie_pmu_families__add(struct pcie_pmu_family *family);
void pcie_pmu_families__find_unused(const struct pcie_machine *machine, struct pcie_pmus *pmus);
const struct pcie_pmu_description *pcie_pmu_description__find(const char *name, const char *dir,
							      struct pcie_refusal *hint);

#endif /* __PERF_PCIE_IOSTAT_DESCRIPTION_H */
