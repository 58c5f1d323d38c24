// SPDX-License-Identifier: GPL-2.0
/* perf iostat --explain: watches a run, and then says what holds each device back. */
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/time64.h>
#include <stdlib.h>

#include "../traffic/monitor.h"
#include "explanation-table.h"
#include "explanation.h"
#include "head.h"
#include "picture/file.h"
#include "picture/scene.h"
#include "util/strlist.h"
#include "view.h"

/* The exit status with --fail-on-finding. Our own failures give 1. */
#define STATUS_FINDING	2

struct explainer {
	struct pcie_view view;
	struct pcie_placement placement;
	u64 sampled_at;
	struct pcie_head head;
	/* For --svg. */
	struct pcie_scene scene;
	struct pcie_picture_file file;
};

#define to_explainer(v) container_of(v, struct explainer, view)

static bool is_target(const struct pcie_monitor *monitor, const struct pcie_dev *dev)
{
	while (dev && !monitor->history[dev->index].is_target)
		dev = dev->parent;
	return dev;
}

/* With no target, a card such as a USB controller is judged too, and shown if it has a finding. */
static bool is_subject(const struct pcie_monitor *monitor, const struct pcie_dev *dev)
{
	return !dev->is_bridge &&
	       (is_target(monitor, dev) ||
		(strlist__empty(monitor->request.targets) && dev->link && dev->link->dev == dev));
}

static int prepare(struct pcie_view *view, struct pcie_report *report)
{
	struct pcie_monitor *monitor = report->monitor;

	for (struct pcie_dev *dev = monitor->machine->devs; dev; dev = dev->next) {
		if (!is_subject(monitor, dev))
			continue;

		for (const struct pcie_dev *above = dev; above; above = above->parent)
			monitor->history[above->index].is_watched = true;
	}

	if (!report->options->svg)
		return 0;

	to_explainer(view)->scene.monitor = monitor;
	return pcie_picture_file__check(&to_explainer(view)->file, report->options);
}

static int start(struct pcie_view *view, struct pcie_report *report)
{
	struct pcie_placement *placement = &to_explainer(view)->placement;

	pcie_placement__init(placement, report->monitor->machine, report->workload,
			     report->options->pid);
	for (struct pcie_dev *dev = report->monitor->machine->devs; dev; dev = dev->next) {
		if (is_subject(report->monitor, dev))
			pcie_monitor__begin_evidence(report->monitor, dev, placement);
	}
	return 0;
}

static void sample(struct pcie_view *view, struct pcie_report *report)
{
	struct explainer *explainer = to_explainer(view);
	u64 now = report->monitor->updated_at;

	pcie_placement__sample(&explainer->placement,
			       (double)(now - explainer->sampled_at) / NSEC_PER_SEC);
	explainer->sampled_at = now;
	if (report->options->svg)
		pcie_scene__add_sample(&explainer->scene);
}

/* Reports the targets that were removed during the run, and the ports that are empty. */
static void print_absent(struct pcie_report *report)
{
	struct record *record = &report->record;
	const struct pcie_row *row;

	pcie_monitor__for_each_row(report->monitor, row) {
		if (!row->is_named || (!row->is_removed && !row->is_empty))
			continue;

		if (report->options->json) {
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

/* With an @overview, only a device that has a finding yet to be told is printed to @out. */
static void explain_each(struct pcie_view *view, struct pcie_report *report,
			 struct pcie_overview *overview, FILE *out)
{
	struct strlist *told = strlist__new(NULL, NULL);
	struct pcie_monitor *monitor = report->monitor;
	struct pcie_scene *scene = &to_explainer(view)->scene;
	struct pcie_explanation explanation;
	char *ids = pcie_ids__read();

	for (struct pcie_dev *dev = monitor->machine->devs; dev; dev = dev->next) {
		if (!is_subject(monitor, dev))
			continue;

		pcie_evidence__gather(&explanation.evidence, monitor, dev,
				      &to_explainer(view)->placement);
		pcie_findings__make(&explanation.findings, &explanation.evidence);
		if (pcie_findings__next(&explanation.findings, PCIE_FINDING, NULL))
			report->status = report->options->fails_on_finding ? STATUS_FINDING : 0;
		else if (!is_target(monitor, dev))
			continue;

		pcie_dev__model(dev, ids, &explanation.model);
		if (report->options->svg)
			pcie_scene__add(scene, &explanation);

		if (report->options->json) {
			pcie_explanation__print_json(&explanation, &to_explainer(view)->head,
						     report->timestamp, &report->record);
		} else if (overview) {
			pcie_overview__add(overview, &explanation);
			if (pcie_explanation__has_news(&explanation, told))
				pcie_explanation__print_text(&explanation, told, out);
		} else {
			pcie_explanation__print_text(&explanation, told, out);
			pcie_explanation__print_remarks(&explanation, out);
		}
	}
	if (report->options->svg)
		pcie_scene__add_neighbours(scene, &to_explainer(view)->placement, ids);
	free(ids);
	strlist__delete(told);
}

static void total(struct pcie_view *view, struct pcie_report *report)
{
	FILE *out = report->record.out, *details = NULL;
	struct explainer *explainer = to_explainer(view);
	struct pcie_head *head = &explainer->head;
	struct pcie_overview overview = {};
	char *text = NULL;
	size_t size;

	pcie_head__init(head, report);
	if (!report->options->json) {
		fputc('\n', out);
		pcie_print_wrapped(out, "", 0, "Host %s: %s", head->title, head->machine);
		pcie_print_wrapped(out, "", 0, "%s", head->run);
	}
	if (!report->options->json && strlist__empty(report->monitor->request.targets))
		details = open_memstream(&text, &size);

	explain_each(view, report, details ? &overview : NULL, details ?: out);
	if (details) {
		fclose(details);
		pcie_overview__print_table(&overview, out);
		pcie_overview__print_remarks(&overview, out);
		fputs(text ?: "", out);
	}
	print_absent(report);
	pcie_overview__exit(&overview);
	free(text);

	if (report->options->svg &&
	    pcie_picture_file__write(&explainer->file, &explainer->scene, head))
		report->status = 1;
}

static void release(struct pcie_view *view)
{
	struct explainer *explainer = to_explainer(view);

	pcie_placement__exit(&explainer->placement);
	pcie_scene__exit(&explainer->scene);
	pcie_picture_file__close(&explainer->file);
}

struct pcie_view *pcie_explain_view__new(struct pcie_request *request)
{
	const struct explainer explainer = {
		.view = {
			.prepare = prepare,
			.start = start,
			.sample = sample,
			.total = total,
			.exit = release,
		},
		.file.fd = -1,
	};

	request->measures |= PCIE_ALL_REQUESTS | PCIE_LATENCIES | BIT(PCIE_DUPLICATES) |
			     BIT(PCIE_REMOTE);
	request->rows = PCIE_ROWS_WITH_NEIGHBOURS;
	request->samples = true;
	request->errors = true;
	return memdup(&explainer, sizeof(explainer));
}
