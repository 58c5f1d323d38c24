// SPDX-License-Identifier: GPL-2.0
/* Looks at the made-up sysfs as a run does at its start, but opens no event. */
#include "scan.h"

#include <errno.h>
#include <limits.h>
#include <linux/kernel.h>
#include <string.h>

#include "fixture.h"
#include "util/pcie-iostat/machine/target.h"
#include "util/pcie-iostat/traffic/scan.h"
#include "util/strlist.h"

/* Returns why --source pmu would be refused. Call fake_monitor__exit() in any case. */
int fake_monitor__scan(struct pcie_monitor *monitor, const char *targets, unsigned long measures,
		       probe_fn probe)
{
	struct pcie_refusal refusal = {};

	*monitor = (struct pcie_monitor){
		.request = {
			.sysfs = fake_sysfs,
			.targets = strlist__new(NULL, NULL),
			.source = PCIE_PMU_SOURCE,
			.measures = measures,
		},
		.rows = LIST_HEAD_INIT(monitor->rows),
		.uevents = -1,
		.max_events = INT_MAX,
	};
	pcie_pmus__init(&monitor->pmus);
	monitor->pmus.probe = probe;
	if (!monitor->request.targets)
		return -ENOMEM;

	return pcie_targets__add(monitor->request.targets, fake_sysfs, targets) ?:
	       pcie_monitor__scan(monitor, &refusal) ?: refusal.err;
}

void fake_monitor__exit(struct pcie_monitor *monitor)
{
	pcie_monitor__exit(monitor);
	strlist__delete(monitor->request.targets);
}

/*
 * For each root port, @expected has its PMU's name without @prefix and then its
 * filter, as in "0:10". Or else it has "-" for no PMU, or "?" for a doubt.
 */
bool covers_are(probe_fn probe, const char *prefix, const char *expected)
{
	struct pcie_monitor monitor;
	char text[256] = "";
	int len = 0;

	fake_monitor__scan(&monitor, "", PCIE_PAYLOADS, probe);
	for (int i = 0; monitor.machine && i < monitor.machine->nr_devs; i++) {
		const struct pcie_dev *port = &monitor.machine->devs[i];
		const struct pcie_cover *cover = pcie_pmus__cover(&monitor.pmus, port);

		if (!pcie_dev__is_root_port(port))
			continue;
		if (cover->pmu && !cover->rival)
			len += scnprintf(text + len, sizeof(text) - len, " %s:%llx",
					 cover->pmu->name + strlen(prefix),
					 (unsigned long long)cover->filter);
		else
			len += scnprintf(text + len, sizeof(text) - len, cover->pmu ? " ?" : " -");
	}
	fake_monitor__exit(&monitor);
	return same_text("ports", text + 1, expected);
}
