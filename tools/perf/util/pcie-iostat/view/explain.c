// SPDX-License-Identifier: GPL-2.0
/* perf iostat --explain: watches a run, and then says what holds each device back. */
#include <linux/kernel.h>
#include <linux/string.h>

#include "../explain/evidence.h"
#include "../explain/finding.h"
#include "explanation.h"
#include "view.h"

static bool has_nodes;

static bool is_subject(const struct pcie_monitor *monitor, const struct pcie_dev *dev)
{
	if (dev->is_bridge)
		return false;

	while (dev && !monitor->history[dev->index].is_target)
		dev = dev->parent;
	return dev;
}

static int start(struct pcie_view *view __maybe_unused, struct pcie_report *report)
{
	struct pcie_monitor *monitor = report->monitor;

	has_nodes = pcie_locality__init(report->workload);
	pcie_machine__for_each_dev(monitor->machine, dev) {
		if (has_nodes && is_subject(monitor, dev))
			monitor->history[dev->index].interrupts =
				pcie_locality__of_interrupts(monitor->machine, dev);
	}
	return 0;
}

/* Of a target that the run ended without, there is nothing left to look at. */
static void print_absent(const struct pcie_monitor *monitor, struct record *record, bool json)
{
	const struct pcie_row *row;

	list_for_each_entry(row, &monitor->rows, node) {
		if (!row->is_named || (!row->is_removed && !row->is_empty))
			continue;

		if (json) {
			record__text(record, "address", row->name);
			record__names(record, "devices", pcie_row__names(row, PCIE_TOTAL));
			record__text(record, "status", row->is_removed ? "removed" : "empty");
			record__end(record);
		} else {
			fprintf(record->out, row->is_removed ?
				"\nThe device at or below %s was removed.\n" :
				"\nThere is no device below %s.\n", row->name);
		}
	}
}

static void total(struct pcie_view *view __maybe_unused, struct pcie_report *report)
{
	struct record *record = &report->record;
	struct pcie_evidence evidence;
	struct pcie_findings findings;

	pcie_machine__for_each_dev(report->monitor->machine, dev) {
		if (!is_subject(report->monitor, dev))
			continue;

		pcie_evidence__gather(&evidence, report->monitor, dev, has_nodes);
		pcie_findings__make(&findings, &evidence);
		if (report->options->json) {
			pcie_explanation__print_json(&evidence, &findings, record);
			record__number(record, "timestamp", 3, report->timestamp);
			record__end(record);
		} else {
			pcie_explanation__print_text(&evidence, &findings, record->out);
		}
	}
	print_absent(report->monitor, record, report->options->json);
	pcie_locality__exit();
}

struct pcie_view *pcie_explain_view__new(struct pcie_request *request)
{
	const struct pcie_view view = { .start = start, .total = total };

	request->measures |= PCIE_ALL_REQUESTS | PCIE_LATENCIES | BIT(PCIE_DUPLICATES);
	request->rows = PCIE_ROWS_WITH_NEIGHBOURS;
	request->samples = true;
	request->errors = true;
	return memdup(&view, sizeof(view));
}
