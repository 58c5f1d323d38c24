// SPDX-License-Identifier: GPL-2.0
/* perf iostat --prometheus: metrics for the textfile collector of node_exporter. */
#include <errno.h>
#include <limits.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/time64.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "../base/names.h"
#include "../base/text.h"
#include "../source/plan.h"
#include "../traffic/load.h"
#include "../traffic/monitor.h"
#include "textfile.h"
#include "util/debug.h"
#include "view.h"

struct collector {
	struct pcie_view view;
	struct pcie_textfile file;
};

/* The series of one metric that belong to one row. */
struct series {
	FILE *out;
	const char *name;
	const struct pcie_monitor *monitor;
	const struct pcie_row *row;
};

/* One label that is not UTF-8 would have the whole file refused. */
static void print_label_value(FILE *out, const char *text)
{
	for (text = pcie_printable(text); *text; text++) {
		if (*text == '"' || *text == '\\')
			fputc('\\', out);
		fputc(*text, out);
	}
}

/* @labels is NULL, or names and values in turn, ending with NULL. */
static void print_sample(const struct series *series, const char * const *labels, int decimals,
			 double value)
{
	char number[PCIE_NUMBER_SIZE];

	fprintf(series->out, "%s{address=\"%s", series->name, series->row->name);
	for (; labels && *labels; labels += 2) {
		fprintf(series->out, "\",%s=\"", labels[0]);
		print_label_value(series->out, labels[1]);
	}
	fprintf(series->out, "\"} %s\n", pcie_text__number(number, decimals, value));
}

#define LABELS(...) ((const char * const []){ __VA_ARGS__, NULL })

/* Only what is counted, and no sums of it, so that every byte is in one series. */
static unsigned long counted_payloads(const struct series *series)
{
	const struct pcie_row *row = series->row;

	if (row->plan && row->plan->measures)
		return row->plan->measures & PCIE_PAYLOADS;
	if (!row->is_pmu_only && (row->kernel || row->tallies[PCIE_TOTAL].kernel_time))
		return series->monitor->request.measures & PCIE_INBOUND;
	return 0;
}

static void print_bytes(const struct series *series)
{
	static const char * const flows[PCIE_NR_FLOWS] = {
		[PCIE_INBOUND_READ]	= "inbound_read",
		[PCIE_INBOUND_WRITE]	= "inbound_write",
		[PCIE_OUTBOUND_READ]	= "outbound_read",
		[PCIE_OUTBOUND_WRITE]	= "outbound_write",
	};
	unsigned long payloads = counted_payloads(series);
	int i;

	for_each_set_bit(i, &payloads, PCIE_NR_MEASURES) {
		bool to_host = pcie_payload__direction(i) == PCIE_TO_HOST;

		print_sample(series, LABELS("direction", to_host ? "to_host" : "to_device",
					    "flow", i < PCIE_NR_FLOWS ? flows[i] : "all"),
			     0, series->row->running_bytes[i]);
	}
}

static void print_counted(const struct series *series)
{
	print_sample(series, NULL, 6, (double)series->row->running_counted / NSEC_PER_SEC);
}

static void print_elapsed(const struct series *series)
{
	print_sample(series, NULL, 6,
		     (double)series->row->tallies[PCIE_TOTAL].elapsed / NSEC_PER_SEC);
}

static void print_capacity(const struct series *series)
{
	double capacity = pcie_row__capacity(series->row, PCIE_INTERVAL);

	if (!isnan(capacity))
		print_sample(series, NULL, 0, capacity);
}

static void print_errors(const struct series *series)
{
	for (int i = 0; series->row->knows_errors && i < PCIE_NR_SEVERITIES; i++)
		print_sample(series, LABELS("severity", pcie_severity_names[i]), 0,
			     series->row->errors[i]);
}

static void print_up(const struct series *series)
{
	const struct pcie_row *row = series->row;
	bool is_up = row->plan && pcie_monitor__pmu_is_up(series->monitor, row);

	/* A row with no events would not notice that its PMU died. */
	if (row->plan && (!is_up || row->events))
		print_sample(series, LABELS("pmu", row->plan->pmu->name), 0, is_up);
}

/* As labels of the counters, names and the source would start a new series when they change. */
static void print_devices(const struct series *series)
{
	const char *rest = series->row->names;
	char name[NAME_MAX + 1];

	while ((rest = pcie_names__next(rest, name, sizeof(name))))
		print_sample(series, LABELS("device", name), 0, 1);
}

static void print_source(const struct series *series)
{
	struct pcie_figures figures;

	pcie_row__figures(series->row, PCIE_INTERVAL, series->monitor->request.measures, &figures);
	if (figures.source)
		print_sample(series, LABELS("source", pcie_source__name(figures.source)), 0, 1);
}

static const struct {
	const char *name, *type, *help;
	void (*print)(const struct series *series);
} metrics[] = {
	{ "pcie_payload_bytes_total", "counter",
	  "Payload that crossed the link, scaled up where counters took turns.", print_bytes },
	{ "pcie_counted_seconds_total", "counter",
	  "Time for which a PMU counted the payload.", print_counted },
	{ "pcie_elapsed_seconds_total", "counter",
	  "Time for which it should have.", print_elapsed },
	{ "pcie_link_capacity_bytes_per_second", "gauge",
	  "What the narrowest link can carry each way, headers included.", print_capacity },
	{ "pcie_aer_errors_total", "counter",
	  "Errors reported by the functions at, above and below the address.", print_errors },
	{ "pcie_pmu_up", "gauge", "Whether the PMU is there and counts.", print_up },
	{ "pcie_device_info", "gauge",
	  "The disks and network interfaces at or below the address.", print_devices },
	{ "pcie_source_info", "gauge", "What counts the payload.", print_source },
};

static void print_metrics(FILE *out, void *data)
{
	const struct pcie_report *report = data;
	struct series series = { .out = out, .monitor = report->monitor };

	for (size_t i = 0; i < ARRAY_SIZE(metrics); i++) {
		series.name = metrics[i].name;
		fprintf(out, "# HELP %s %s\n# TYPE %s %s\n", series.name, metrics[i].help,
			series.name, metrics[i].type);
		pcie_monitor__for_each_row(report->monitor, series.row)
			metrics[i].print(&series);
	}

	fprintf(out, "# HELP %1$s When this file was written.\n# TYPE %1$s gauge\n%1$s %2$.3f\n",
		"pcie_last_update_timestamp_seconds", report->timestamp);
}

static int prepare(struct pcie_view *view, struct pcie_report *report)
{
	struct pcie_textfile *file = &container_of(view, struct collector, view)->file;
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
	return pcie_textfile__replace(&container_of(view, struct collector, view)->file,
				      print_metrics, report);
}

/* A disk that is full now may have room again later, so the run goes on. */
static void interval(struct pcie_view *view, struct pcie_report *report)
{
	start(view, report);
}

static void release(struct pcie_view *view)
{
	pcie_textfile__release(&container_of(view, struct collector, view)->file);
}

struct pcie_view *pcie_prometheus_view__new(struct pcie_request *request)
{
	const struct collector collector = {
		.view = {
			.prepare = prepare, .start = start, .interval = interval, .exit = release,
		},
		.file.fd = -1,
	};

	request->links = true;
	request->errors = true;
	return memdup(&collector, sizeof(collector));
}
