// SPDX-License-Identifier: GPL-2.0
/* perf iostat --prometheus: metrics for the textfile collector of node_exporter. */
#include "prometheus.h"

#include <linux/kernel.h>
#include <linux/string.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "../base/names.h"
#include "../base/text.h"
#include "../explain/finding.h"
#include "../machine/by-address.h"
#include "../machine/classdev.h"
#include "../traffic/monitor.h"
#include "../traffic/recent.h"
#include "textfile.h"
#include "util/debug.h"
#include "util/intlist.h"
#include "view.h"

/* The findings that a function has had. They hold for a while, so a pause does not end one. */
struct found {
	struct {
		const char *id;
		u64 last_at;
	} list[PCIE_MAX_FINDINGS];
	int nr;
};

struct collector {
	struct pcie_view view;
	struct pcie_textfile file;
	/* NULL until it has started. */
	const struct pcie_report *report;
	struct pcie_recent recent;
	/* By address. */
	struct intlist *found;
};

#define to_collector(v) container_of(v, struct collector, view)

struct pcie_series pcie_metric__begin(FILE *out, const char *name, const char *type,
				      const char *help)
{
	fprintf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
	return (struct pcie_series){ .out = out, .name = name };
}

/* One label that is not UTF-8 would have the whole file refused. */
static void print_label_value(FILE *out, const char *text)
{
	for (text = pcie_printable(text); *text; text++) {
		if (*text == '"' || *text == '\\')
			fputc('\\', out);
		fputc(*text, out);
	}
}

/* @labels is NULL or from PCIE_LABELS(). A @value that is not known has no series. */
void pcie_series__print(const struct pcie_series *series, const char * const *labels, int decimals,
			double value)
{
	char number[PCIE_NUMBER_SIZE];

	if (isnan(value))
		return;

	fprintf(series->out, "%s{address=\"%s", series->name, series->address);
	for (; labels && *labels; labels += 2) {
		fprintf(series->out, "\",%s=\"", labels[0]);
		print_label_value(series->out, labels[1]);
	}
	fprintf(series->out, "\"} %s\n", pcie_text__number(number, decimals, value));
}

static void hold(struct found *found, const char *id, u64 now)
{
	int i = 0;

	while (i < found->nr && strcmp(found->list[i].id, id))
		i++;
	found->list[i].id = id;
	found->list[i].last_at = now;
	found->nr = max(found->nr, i + 1);
}

static void judge(const struct pcie_evidence *evidence, void *data)
{
	const struct pcie_finding *finding = NULL;
	struct collector *collector = data;
	struct pcie_findings findings;

	pcie_findings__make(&findings, evidence);
	while ((finding = pcie_findings__next(&findings, PCIE_FINDING, finding))) {
		struct found *found = pcie_by_address__findnew(collector->found, evidence->dev,
							       sizeof(*found));

		if (found)
			hold(found, finding->id, collector->recent.judged_at);
	}
}

static void print_findings(FILE *out, const struct collector *collector)
{
	const struct pcie_recent *recent = &collector->recent;
	struct pcie_series series;

	series = pcie_metric__begin(out, "pcie_finding", "gauge",
				    "What has recently been found to limit the function.");
	for (struct pcie_dev *dev = recent->monitor->machine->devs; dev; dev = dev->next) {
		const struct found *found = pcie_by_address__find(collector->found, dev);

		series.address = dev->name;
		for (int i = 0; found && i < found->nr; i++) {
			if (pcie_recent__includes(recent, found->list[i].last_at))
				pcie_series__print(&series, PCIE_LABELS("id", found->list[i].id),
						   0, 1);
		}
	}
}

static bool has_series(const struct pcie_recent *recent, const struct pcie_dev *dev)
{
	return recent->monitor->history[dev->index].row || pcie_recent__judges(recent, dev) ||
	       (dev->link && dev->link->dev == dev &&
		pcie_prometheus__has_link(recent->monitor, dev->link));
}

/* Each address has just one of these, so that a query can join it to any other metric. */
static void print_addresses(FILE *out, const struct pcie_recent *recent)
{
	struct pcie_series series;

	series = pcie_metric__begin(out, "pcie_address_info", "gauge",
				    "The first few names at or below the address, for people.");
	for (struct pcie_dev *dev = recent->monitor->machine->devs; dev; dev = dev->next) {
		char *names = NULL, text[PCIE_ABRIDGED_SIZE] = "";

		if (!has_series(recent, dev))
			continue;

		if (!pcie_dev__add_names_within(dev, &names) && names)
			pcie_names__abridge(names, text, sizeof(text));
		series.address = dev->name;
		pcie_series__print(&series, PCIE_LABELS("devices", text), 0, 1);
		free(names);
	}
}

static void print_metrics(FILE *out, void *data)
{
	const struct collector *collector = data;
	struct pcie_series series;

	pcie_prometheus__print_rows(out, collector->report->monitor);
	pcie_prometheus__print_links(out, &collector->recent);
	print_findings(out, collector);
	print_addresses(out, &collector->recent);

	series = pcie_metric__begin(out, "pcie_last_update_timestamp_seconds", "gauge",
				    "When this file was written.");
	fprintf(out, "%s %.3f\n", series.name, collector->report->timestamp);
}

static int prepare(struct pcie_view *view, struct pcie_report *report)
{
	struct pcie_textfile *file = &to_collector(view)->file;
	const struct pcie_options *options = report->options;
	bool is_stdout = options->output && !strcmp(options->output, "-");
	int rows_fd = is_stdout ? STDOUT_FILENO : options->output_fd ?: STDERR_FILENO;

	if (pcie_textfile__claim(file, options->prometheus))
		return -1;
	if (!pcie_textfile__is(file, rows_fd, is_stdout ? NULL : options->output))
		return 0;

	pr_err("--prometheus replaces its file, so the output needs another one.\n");
	return -1;
}

static int start(struct pcie_view *view, struct pcie_report *report)
{
	struct collector *collector = to_collector(view);

	collector->found = intlist__new(NULL);
	if (!collector->found || pcie_recent__init(&collector->recent, report->monitor)) {
		pr_err("Not enough memory for perf iostat.\n");
		return -1;
	}
	collector->report = report;
	return pcie_textfile__replace(&collector->file, print_metrics, collector);
}

static void sample(struct pcie_view *view, struct pcie_report *report __maybe_unused)
{
	pcie_recent__add_sample(&to_collector(view)->recent);
}

static void interval(struct pcie_view *view, struct pcie_report *report)
{
	struct collector *collector = to_collector(view);

	if (pcie_recent__add_interval(&collector->recent) || report->is_last)
		pcie_recent__end_window(&collector->recent, judge, collector);

	/* A disk that is full now may have room again later, so the run goes on. */
	pcie_textfile__replace(&collector->file, print_metrics, collector);
}

static void release(struct pcie_view *view)
{
	struct collector *collector = to_collector(view);

	pcie_textfile__release(&collector->file);
	pcie_recent__exit(&collector->recent);
	pcie_by_address__delete(collector->found);
}

struct pcie_view *pcie_prometheus_view__new(struct pcie_request *request)
{
	const struct collector collector = {
		.view = {
			.prepare = prepare,
			.start = start,
			.sample = sample,
			.interval = interval,
			.exit = release,
		},
		.file.fd = -1,
	};

	request->links = true;
	request->errors = true;
	request->samples = true;
	return memdup(&collector, sizeof(collector));
}
