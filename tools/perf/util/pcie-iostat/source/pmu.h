/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_PMU_H
#define __PERF_PCIE_IOSTAT_PMU_H

#include <linux/list.h>
#include <linux/types.h>
#include <stdbool.h>

#include "../base/refusal.h"
#include "reading.h"

struct pcie_dev;
struct pcie_machine;
struct pcie_pmu_description;
struct perf_pmu;

#define PCIE_PMUS_DIR		"bus/event_source/devices"
#define PCIE_PMUS_PER_PORT	2

/* One set of counters. It is kept for the whole run, even while its driver is unbound. */
struct pcie_pmu {
	struct list_head node;
	const struct pcie_pmu_description *desc;
	/* Within @dir. */
	const char *name;
	/* See pcie_claims__select_die(). It is -1 for a name that stands for one PMU. */
	int die;
	/* The CPU to open its events on, or -1 if the driver takes any. */
	int cpu;
	/* Its formats and events, once they are needed. */
	struct perf_pmu *formats;
	/* Each <name> that has the events <name>_latency and <name>_cnt, once they are needed. */
	char latencies[PCIE_MAX_LATENCIES][32];
	int nr_latencies;

	/* It claims no root port but 00:00.0, as does one whose registers were never set. */
	bool may_be_unused;
	/* It has counted clearly less than the kernel did, so it is wrong about this machine. */
	bool is_disputed;
	/* The monitor's clock when one of its events was last seen to have run. */
	u64 ran_at;

	/* The groups of events that are open, in the order of their turns. */
	struct list_head groups;
	/* Some of them were seen not to run while they were enabled. */
	bool is_crowded;
	char dir[];
};

/* What counts for one root port. */
struct pcie_cover {
	struct pcie_pmu *pmu;
	/* Another PMU that claims the port, or @pmu if it claims ports in several domains. */
	struct pcie_pmu *rival;
	/* The value that selects the port, or 0 if that is not known. */
	u64 filter;
};

/* The source that counts on the link: the PMUs that have a description. */
struct pcie_pmus {
	struct list_head list;
	/* For each function of the machine that was last scanned. */
	struct pcie_cover (*covers)[PCIE_PMUS_PER_PORT];
	/* Returns 0 if an event with these terms would open, or a negative errno. */
	int (*probe)(struct pcie_pmu *pmu, const char *terms);
	/* The user may not open events. */
	bool is_denied;
	/* Why a PMU that the machine has is not in use. */
	struct pcie_refusal hint;
};

void pcie_pmus__init(struct pcie_pmus *pmus);
int pcie_pmus__scan(struct pcie_pmus *pmus, const struct pcie_machine *machine);
void pcie_pmus__exit(struct pcie_pmus *pmus);
struct pcie_pmu *pcie_pmus__get(struct pcie_pmus *pmus, const char *dir,
				const struct pcie_pmu_description *desc, int die);
void pcie_pmus__check_permission(struct pcie_pmus *pmus);
int pcie_pmus__probe(struct pcie_pmus *pmus, struct pcie_pmu *pmu, const char *terms);

const struct pcie_cover *pcie_pmus__cover(const struct pcie_pmus *pmus, const struct pcie_dev *dev);
bool pcie_pmus__can_count(const struct pcie_pmus *pmus, const struct pcie_dev *dev,
			  unsigned long measures, struct pcie_refusal *refusal);
unsigned long pcie_pmu__measures(struct pcie_pmu *pmu, unsigned long wanted);
bool pcie_pmu__filters_requester(const struct pcie_pmu *pmu);

#endif /* __PERF_PCIE_IOSTAT_PMU_H */
