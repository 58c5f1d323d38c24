// SPDX-License-Identifier: GPL-2.0
/* The rows as CSV or JSON. */
#include <linux/string.h>

#include "../source/plan.h"
#include "../traffic/fill.h"
#include "../traffic/monitor.h"
#include "view.h"

static const struct {
	const char *bytes, *rate;
} keys[PCIE_NR_FLOWS] = {
	[PCIE_INBOUND_READ]	= { "inbound_read_bytes", "inbound_read_mib_s" },
	[PCIE_INBOUND_WRITE]	= { "inbound_write_bytes", "inbound_write_mib_s" },
	[PCIE_OUTBOUND_READ]	= { "outbound_read_bytes", "outbound_read_mib_s" },
	[PCIE_OUTBOUND_WRITE]	= { "outbound_write_bytes", "outbound_write_mib_s" },
};

static void print_start(struct pcie_report *report, const struct pcie_row *row, enum pcie_span span)
{
	struct record *record = &report->record;

	if (report->options->json) {
		record__number(record, "time", 9, report->time);
		record__flag(record, "total", span == PCIE_TOTAL);
	} else if (span != PCIE_TOTAL) {
		record__number(record, "time", 9, report->time);
	} else if (report->options->interval) {
		record__text(record, "time", report->options->no_csv_summary ? NULL : "summary");
	}
	record__text(record, "address", row->name);
	record__names(record, "devices", pcie_row__names(row, span));
}

static void print_status(struct record *record, const struct pcie_figures *figures)
{
	record__number(record, "seconds", 9, figures->seconds);
	record__number(record, "counted_percent", 2, figures->percent_counted);
	record__text(record, "status", pcie_status__name(figures->status));
}

static void print_rates(struct record *record, const struct pcie_row *row, enum pcie_span span,
			const struct pcie_figures *figures)
{
	for (int i = 0; i < PCIE_NR_FLOWS; i++)
		record__number(record, keys[i].rate, 3, pcie_figures__rate(figures, i) / MIB);
	record__number(record, "link_mib_s", 3, pcie_row__capacity(row, span) / MIB);
	record__number(record, "to_device_percent", 2,
		       100 * pcie_row__payload_share(row, span, figures, PCIE_TO_DEVICE));
	record__number(record, "to_host_percent", 2,
		       100 * pcie_row__payload_share(row, span, figures, PCIE_TO_HOST));
}

static void print_loads(struct pcie_report *report, const struct pcie_row *row, enum pcie_span span)
{
	struct pcie_fill down = pcie_row__fullest(row, report->monitor, span, PCIE_TO_DEVICE);
	struct pcie_fill up = pcie_row__fullest(row, report->monitor, span, PCIE_TO_HOST);
	const struct pcie_link *fullest = !up.link || down.share > up.share ? down.link : up.link;
	struct record *record = &report->record;

	record__number(record, "load_to_device_percent", 2, 100 * down.share);
	record__number(record, "load_to_host_percent", 2, 100 * up.share);
	record__text(record, "fullest_link", fullest ? fullest->port->name : NULL);
	record__flag(record, "partial_load", down.is_partial || up.is_partial);
}

/* Programs rely on the place of each field, so a new one goes at the end. */
static void print_traffic(struct pcie_report *report, const struct pcie_row *row,
			  enum pcie_span span)
{
	struct record *record = &report->record;
	struct pcie_figures figures;

	pcie_row__figures(row, span, report->monitor->request.measures & PCIE_PAYLOADS, &figures);
	print_start(report, row, span);
	for (int i = 0; i < PCIE_NR_FLOWS; i++)
		record__number(record, keys[i].bytes, 0, figures.values[i]);
	print_status(record, &figures);
	if (report->options->rate)
		print_rates(record, row, span, &figures);
	record__number(record, "timestamp", 3, report->timestamp);
	record__flag(record, "whole_port", row->is_whole_port);
	record__number(record, "to_host_bytes", 0, figures.values[PCIE_PAYLOAD(PCIE_TO_HOST)]);
	record__number(record, "to_device_bytes", 0, figures.values[PCIE_PAYLOAD(PCIE_TO_DEVICE)]);
	record__text(record, "source", pcie_source__name(figures.source));
	if (report->options->rate)
		print_loads(report, row, span);
	record__end(record);
}

static void print_latency(struct pcie_report *report, const struct pcie_row *row,
			  enum pcie_span span, int latency)
{
	struct record *record = &report->record;
	struct pcie_figures figures;

	pcie_row__figures(row, span, PCIE_LATENCY(latency), &figures);
	print_start(report, row, span);
	record__text(record, "event", row->plan->pmu->latencies[latency]);
	record__number(record, "mean_cycles", 3, pcie_figures__mean_latency(&figures, latency));
	record__number(record, "packets", 0, figures.values[PCIE_PACKETS(latency)]);
	print_status(record, &figures);
	record__number(record, "timestamp", 3, report->timestamp);
	record__text(record, "source", pcie_source__name(figures.source));
	record__end(record);
}

static void print_rows(struct pcie_report *report, enum pcie_span span)
{
	const struct pcie_row *row;

	if (report->options->rate)
		pcie_monitor__add_up(report->monitor, span);

	pcie_monitor__for_each_row(report->monitor, row) {
		if (row->is_neighbour)
			continue;
		if (!report->options->latency)
			print_traffic(report, row, span);
		for (int i = 0; report->options->latency && i < pcie_row__nr_latencies(row); i++)
			print_latency(report, row, span, i);
	}
}

static void interval(struct pcie_view *view __maybe_unused, struct pcie_report *report)
{
	if (report->options->interval)
		print_rows(report, PCIE_INTERVAL);
}

static void total(struct pcie_view *view __maybe_unused, struct pcie_report *report)
{
	print_rows(report, PCIE_TOTAL);
}

struct pcie_view *pcie_records_view__new(void)
{
	const struct pcie_view view = { .interval = interval, .total = total };

	return memdup(&view, sizeof(view));
}
