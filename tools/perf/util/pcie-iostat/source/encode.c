// SPDX-License-Identifier: GPL-2.0
/* Turns the terms of an event into its attributes, and opens it. */
#include "encode.h"

#include <errno.h>
#include <linux/list.h>
#include <sched.h>
#include <unistd.h>

#include "perf-sys.h"
#include "pmu.h"
#include "util/parse-events.h"
#include "util/pmu.h"

/* perf_pmus__find() keeps a PMU for ever, and so would miss that a rebound one has a new type. */
static struct perf_pmu *read_formats(const char *name)
{
	int dirfd = perf_pmu__event_source_devices_fd();
	struct perf_pmu *formats;
	LIST_HEAD(list);

	formats = perf_pmu__lookup(&list, dirfd, name, /*eager_load=*/false);
	if (formats)
		list_del_init(&formats->list);
	close(dirfd);
	return formats;
}

void pcie_pmu__forget_formats(struct pcie_pmu *pmu)
{
	if (pmu->formats)
		perf_pmu__delete(pmu->formats);
	pmu->formats = NULL;
}

int pcie_pmu__encode(struct pcie_pmu *pmu, const char *text, struct perf_event_attr *attr,
		     double *scale)
{
	struct parse_events_terms terms;
	struct parse_events_error error;
	struct perf_pmu_info info = {};
	u64 hw_config;
	bool is_alias;
	int err;

	pmu->formats = pmu->formats ?: read_formats(pmu->name);
	if (!pmu->formats)
		return -ENOENT;

	*attr = (struct perf_event_attr){ .size = sizeof(*attr), .type = pmu->formats->type };
	parse_events_terms__init(&terms);
	parse_events_error__init(&error);
	err = parse_events_terms(&terms, text) ?:
	      perf_pmu__check_alias(pmu->formats, &terms, &info, &is_alias, &hw_config, &error) ?:
	      perf_pmu__config(pmu->formats, attr, &terms, /*apply_hardcoded=*/true, &error);
	parse_events_error__exit(&error);
	parse_events_terms__exit(&terms);

	*scale = info.scale;
	return err ? -EINVAL : 0;
}

/* Opens a member of @leader's group, or for -1 a disabled leader. Returns a negative errno. */
int pcie_pmu__open(const struct pcie_pmu *pmu, struct perf_event_attr *attr, int leader)
{
	/*
	 * The driver sends an event to the PMU's own CPU. Asking for that one
	 * would fail with ENODEV, like a dead PMU, if it had just gone offline.
	 */
	int cpu = pmu->cpu < 0 ? sched_getcpu() : pmu->cpu;
	int fd;

	attr->disabled = leader < 0;
	fd = sys_perf_event_open(attr, /*pid=*/-1, cpu, leader, PERF_FLAG_FD_CLOEXEC);
	return fd < 0 ? -errno : fd;
}

/* Returns 0 if the event would open. It is never enabled, so it takes no counter. */
int pcie_pmu__try_terms(struct pcie_pmu *pmu, const char *terms)
{
	struct perf_event_attr attr;
	double scale;
	int fd = pcie_pmu__encode(pmu, terms, &attr, &scale) ?: pcie_pmu__open(pmu, &attr, -1);

	return fd < 0 ? fd : close(fd);
}
