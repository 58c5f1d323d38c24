// SPDX-License-Identifier: GPL-2.0
/* The rows as a table for people. */
#include <linux/kernel.h>
#include <linux/string.h>
#include <math.h>
#include <string.h>

#include "../base/names.h"
#include "../base/text.h"
#include "../source/description.h"
#include "../source/plan.h"
#include "../traffic/fill.h"
#include "../traffic/monitor.h"
#include "util/top.h"
#include "view.h"

#define TIME_WIDTH		16
#define COUNT_WIDTH		13
#define COUNTED_WIDTH		8
#define LINES_PER_HEADER	25
/* This footnote has a bit beside those of the statuses. */
#define PARTIAL_LOAD		BIT(PCIE_NR_STATUSES)

static const struct {
	const char *total, *rate;
} headings[PCIE_NR_PAYLOADS] = {
	[PCIE_INBOUND_READ]	= { "Inbound Read(MiB)", "In Read(MiB/s)" },
	[PCIE_INBOUND_WRITE]	= { "Inbound Write(MiB)", "In Write(MiB/s)" },
	[PCIE_OUTBOUND_READ]	= { "Outbound Read(MiB)", "Out Read(MiB/s)" },
	[PCIE_OUTBOUND_WRITE]	= { "Outbound Write(MiB)", "Out Write(MiB/s)" },
	[PCIE_PAYLOAD(PCIE_TO_HOST)]	= { "To Host(MiB)", "To Host(MiB/s)" },
	[PCIE_PAYLOAD(PCIE_TO_DEVICE)]	= { "To Device(MiB)", "To Device(MiB/s)" },
};

static const struct {
	/* What goes before each figure, and what stands in for a row that has none. */
	const char *mark, *placeholder;
	const char *footnote;
} statuses[PCIE_NR_STATUSES] = {
	[PCIE_ESTIMATE] = {
		.footnote = "~ Scaled up from the time counted",
	},
	[PCIE_ROUGH] = {
		.mark = "?",
		.footnote = "? Too little was counted for these to be reliable. Measure for longer",
	},
	[PCIE_INDIRECT] = {
		.footnote =
		"indirect: From the kernel's counters, without commands or user-space drivers",
	},
	[PCIE_DISPUTED] = {
		.mark = "#",
		.footnote = "# This PMU counts less than the kernel does, so these may be wrong",
	},
	[PCIE_INTERRUPTED] = {
		.mark = ">",
		.footnote = "> The PMU stopped counting for a while, as when a CPU goes offline",
	},
	[PCIE_CHANGED] = {
		.mark = "*",
		.footnote = "* Devices came or went meanwhile, and these figures include them",
	},
	[PCIE_REMOVED] = {
		.mark = "!",
		.placeholder = "<removed>",
		.footnote = "! <removed> The device or its port was removed. Figures end there",
	},
	[PCIE_NOT_COUNTED] = {
		.placeholder = "<not counted>",
		.footnote =
		"<not counted> These events never got a counter. Name fewer targets or run longer",
	},
	[PCIE_PMU_GONE] = {
		.placeholder = "<PMU gone>",
		.footnote =
		"<PMU gone> The PMU stopped responding, or was reset or removed. See the kernel log",
	},
	[PCIE_UNSUPPORTED] = {
		.footnote = "- ",
	},
};

struct table {
	struct pcie_view view;
	bool shows_intervals;
	/* The set of payloads that have a column. */
	unsigned long columns;
	int lines_since_header;
	/* A bit for each status whose footnote has been printed. */
	unsigned int explained;
	bool has_said_empty;

	/* The rest is about the report that is being printed. */
	const struct pcie_report *report;
	enum pcie_span span;
	FILE *out;
	char time[PCIE_NUMBER_SIZE];
	int address_width;
	/* The headings are printed in place of the values. */
	bool is_header;
	/* A bit for each status that is shown. */
	unsigned int shown;
	/* The PMUs of a row that has an estimate, and of one that has no figures. */
	const struct pcie_pmu *crowded_pmu, *unable_pmu;
};

/* One line of the table: a row's traffic, or one of its latencies. */
struct line {
	const struct pcie_row *row;
	int latency;
	struct pcie_figures figures;
	/* With --rate: the load of the fullest link on the row's way, in either direction. */
	double load;
	bool is_load_partial;
};

static void pad(const struct table *table, int width)
{
	while (width-- > 0)
		putc_unlocked(' ', table->out);
}

static void print_cell(const struct table *table, const char *heading, int width, const char *text)
{
	width = max_t(int, width, strlen(heading));
	text = table->is_header ? heading : text;
	pad(table, 2 + width - strlen(text));
	fputs(text, table->out);
}

/* A figure that is known whatever became of the row's counters. */
static void print_fact(const struct table *table, const char *heading, int width,
		       const char *unit, int decimals, double value)
{
	char text[PCIE_NUMBER_SIZE + 1] = "-";

	if (!isnan(value))
		strcat(pcie_text__number(text, decimals, value), unit);
	print_cell(table, heading, width, text);
}

static void print_count(const struct table *table, const struct line *line, const char *heading,
			int decimals, double value)
{
	const struct pcie_figures *figures = &line->figures;
	const char *placeholder = statuses[figures->status].placeholder;
	char text[PCIE_NUMBER_SIZE + 2], *end;

	if (isnan(value)) {
		bool has_none = placeholder && !(figures->percent_counted > 0);

		print_cell(table, heading, COUNT_WIDTH, has_none ? placeholder : "-");
		return;
	}

	end = stpcpy(text, statuses[figures->status].mark ?: "");
	pcie_text__number(stpcpy(end, figures->is_scaled ? "~" : ""), decimals, value);
	/* A figure that outgrows its column must not run into the one before. */
	print_cell(table, heading, max_t(int, COUNT_WIDTH, strlen(text)), text);
}

static void print_share(const struct table *table, const struct line *line, const char *heading,
			enum pcie_direction direction)
{
	double share = pcie_row__payload_share(line->row, table->span, &line->figures, direction);

	print_count(table, line, heading, 2, 100 * share);
}

static void print_figures(const struct table *table, const struct line *line)
{
	const struct pcie_options *options = table->report->options;
	const struct pcie_figures *figures = &line->figures;
	int i;

	if (options->latency) {
		print_cell(table, "event", 8, line->row->plan->pmu->latencies[line->latency]);
		print_count(table, line, "Mean(cycles)", 1,
			    pcie_figures__mean_latency(figures, line->latency));
		print_count(table, line, "Packets", 0,
			    figures->values[PCIE_PACKETS(line->latency)]);
		return;
	}

	for_each_set_bit(i, &table->columns, PCIE_NR_MEASURES) {
		if (options->rate)
			print_count(table, line, headings[i].rate, 3,
				    pcie_figures__rate(figures, i) / MIB);
		else
			print_count(table, line, headings[i].total, 3, figures->values[i] / MIB);
	}
	if (!options->rate)
		return;

	print_fact(table, "Link(MiB/s)", 0, "", 1,
		   pcie_row__capacity(line->row, table->span) / MIB);
	if (!options->to_host)
		print_share(table, line, "To Device(%)", PCIE_TO_DEVICE);
	if (!options->to_device)
		print_share(table, line, "To Host(%)", PCIE_TO_HOST);
	print_fact(table, "Fullest Link(%)", 0, line->is_load_partial ? "+" : "", 2,
		   100 * line->load);
}

static void print_cells(const struct table *table, const struct line *line)
{
	const char *address = table->is_header ? "address" : line->row->name;
	char names[PCIE_ABRIDGED_SIZE];

	if (table->span != PCIE_TOTAL && table->is_header)
		fprintf(table->out, "#%*s  ", TIME_WIDTH - 1, "time");
	else if (table->span != PCIE_TOTAL)
		fputs(table->time, table->out);

	fputs(address, table->out);
	pad(table, table->address_width - strlen(address));
	print_figures(table, line);
	if (line->figures.source == PCIE_KERNEL_SOURCE)
		print_cell(table, "counted", COUNTED_WIDTH, "indirect");
	else
		print_fact(table, "counted", COUNTED_WIDTH, "%", 2, line->figures.percent_counted);

	pad(table, 2);
	fputs(table->is_header ? "devices" :
	      pcie_names__abridge(pcie_row__names(line->row, table->span), names, sizeof(names)),
	      table->out);
	fputs(line->row->is_whole_port && !table->is_header ? " (whole port)\n" : "\n", table->out);
}

static void find_load(const struct table *table, struct line *line)
{
	for (int way = 0; way < PCIE_NR_DIRECTIONS; way++) {
		struct pcie_fill fill = pcie_row__fullest(line->row, table->report->monitor,
							  table->span, way);

		line->load = fmax(line->load, fill.share);
		line->is_load_partial |= fill.is_partial;
	}
}

static void print_line(struct table *table, const struct pcie_row *row, int latency)
{
	unsigned long payloads = table->report->monitor->request.measures & PCIE_PAYLOADS;
	struct line line = { .row = row, .latency = latency, .load = NAN };

	pcie_row__figures(row, table->span, payloads ?: PCIE_LATENCY(latency), &line.figures);
	if (table->report->options->rate)
		find_load(table, &line);
	if (!table->lines_since_header++) {
		table->is_header = true;
		print_cells(table, &line);
		table->is_header = false;
	}
	print_cells(table, &line);

	table->shown |= BIT(line.figures.status) | (line.is_load_partial ? PARTIAL_LOAD : 0);
	if (line.figures.source == PCIE_KERNEL_SOURCE)
		table->shown |= BIT(PCIE_INDIRECT);
	if (line.figures.is_scaled) {
		table->shown |= BIT(PCIE_ESTIMATE);
		table->crowded_pmu = row->plan->pmu;
	}
	if (line.figures.status == PCIE_UNSUPPORTED && row->plan)
		table->unable_pmu = row->plan->pmu;
}

/* The part of a footnote that depends on the run. */
static const char *advice(const struct table *table, enum pcie_status status)
{
	const struct pcie_options *options = table->report->options;

	if (status == PCIE_UNSUPPORTED)
		return table->unable_pmu ?
		"The PMU cannot count this for one device of several. Name the root port instead" :
		"Not known: neither a PMU nor the kernel counts this device's traffic";
	if (status != PCIE_ESTIMATE)
		return "";

	if (table->crowded_pmu->desc->directions[0] && !options->to_host && !options->to_device)
		return ". The directions take turns, unless you give --to-host or --to-device";
	if (table->crowded_pmu->desc->one_filter_at_a_time)
		return ". Here only one target of each PMU counts at a time";
	if (options->inbound || options->latency || options->to_host || options->to_device)
		return ". Fewer targets need fewer counters";
	return ". Fewer targets need fewer counters, as does --inbound";
}

static void print_footnotes(struct table *table)
{
	for (int status = 0; status < PCIE_NR_STATUSES; status++) {
		if (table->shown & ~table->explained & BIT(status) && statuses[status].footnote)
			fprintf(table->out, "\n%s%s.\n", statuses[status].footnote,
				advice(table, status));
	}
	if (table->shown & ~table->explained & PARTIAL_LOAD)
		fputs("\n+ At least: the traffic of some devices on that link is not counted.\n",
		      table->out);
	table->explained |= table->shown;
}

/* Returns whether there are new ones. */
static bool choose_columns(struct table *table)
{
	const struct pcie_monitor *monitor = table->report->monitor;
	unsigned long old = table->columns;
	const struct pcie_row *row;

	pcie_monitor__for_each_row(monitor, row) {
		if (row->is_neighbour)
			continue;

		table->address_width = max_t(int, table->address_width, strlen(row->name));
		table->columns |= row->plan ? row->plan->port_measures : PCIE_INBOUND;
	}
	table->columns &= monitor->request.measures & PCIE_PAYLOADS;
	if (table->report->options->to_host)
		table->columns |= BIT(PCIE_PAYLOAD(PCIE_TO_HOST));
	if (table->report->options->to_device)
		table->columns |= BIT(PCIE_PAYLOAD(PCIE_TO_DEVICE));
	return table->columns != old;
}

static void print_table(struct table *table, const struct pcie_report *report, enum pcie_span span)
{
	const struct pcie_options *options = report->options;
	const struct pcie_row *row;

	table->report = report;
	table->span = span;
	table->out = report->record.out;
	table->shown = 0;
	scnprintf(table->time, sizeof(table->time), "%*.9f  ", TIME_WIDTH, report->time);

	if (span == PCIE_TOTAL || options->interval_clear) {
		fputs(span == PCIE_TOTAL ? "\n" : CONSOLE_CLEAR, table->out);
		table->explained = 0;
		table->has_said_empty = false;
		table->lines_since_header = 0;
	}
	if (choose_columns(table) || table->lines_since_header >= LINES_PER_HEADER)
		table->lines_since_header = 0;
	if (options->rate)
		pcie_monitor__add_up(report->monitor, span);

	pcie_monitor__for_each_row(report->monitor, row) {
		if (row->is_neighbour ||
		    (row->is_empty && !row->is_named && !row->tallies[span].changed))
			continue;
		for (int i = 0; i < (options->latency ? pcie_row__nr_latencies(row) : 1); i++)
			print_line(table, row, i);
	}

	if (!table->shown && !table->has_said_empty) {
		fputs("Every root port that a PMU covers is empty.\n", table->out);
		table->has_said_empty = true;
	}
	print_footnotes(table);
}

static void interval(struct pcie_view *view, struct pcie_report *report)
{
	struct table *table = container_of(view, struct table, view);

	if (table->shows_intervals)
		print_table(table, report, PCIE_INTERVAL);
}

static void total(struct pcie_view *view, struct pcie_report *report)
{
	print_table(container_of(view, struct table, view), report, PCIE_TOTAL);
	fprintf(report->record.out, "\n%18.9f seconds time elapsed\n\n", report->time);
}

struct pcie_view *pcie_table_view__new(bool shows_intervals)
{
	const struct table table = {
		.view = { .interval = interval, .total = total },
		.shows_intervals = shows_intervals,
	};

	return memdup(&table, sizeof(table));
}
