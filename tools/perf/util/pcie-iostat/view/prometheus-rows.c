// SPDX-License-Identifier: GPL-2.0
/* The collector's metrics of each row: its bytes, its errors, and what counts them. */
#include <limits.h>
#include <linux/kernel.h>
#include <linux/time64.h>

#include "../base/names.h"
#include "../source/plan.h"
#include "../traffic/monitor.h"
#include "prometheus.h"

struct row_series {
	struct pcie_series series;
	const struct pcie_monitor *monitor;
	const struct pcie_row *row;
};

/* Only what is counted, and no sums of it, so that every byte is in one series. */
static unsigned long counted_payloads(const struct row_series *of)
{
	const struct pcie_row *row = of->row;

	if (row->plan && row->plan->measures)
		return row->plan->measures & PCIE_PAYLOADS;
	if (!row->is_pmu_only && (row->kernel || row->tallies[PCIE_TOTAL].kernel_time))
		return of->monitor->request.measures & PCIE_INBOUND;
	return 0;
}

static void print_bytes(const struct row_series *of)
{
	static const char * const flows[PCIE_NR_FLOWS] = {
		[PCIE_INBOUND_READ]	= "inbound_read",
		[PCIE_INBOUND_WRITE]	= "inbound_write",
		[PCIE_OUTBOUND_READ]	= "outbound_read",
		[PCIE_OUTBOUND_WRITE]	= "outbound_write",
	};
	unsigned long payloads = counted_payloads(of);
	int i;

	for_each_set_bit(i, &payloads, PCIE_NR_MEASURES) {
		const char *direction = pcie_direction__label(pcie_payload__direction(i));
		const char *flow = i < PCIE_NR_FLOWS ? flows[i] : "all";

		pcie_series__print(&of->series, PCIE_LABELS("direction", direction, "flow", flow),
				   0, of->row->running_bytes[i]);
	}
}

static void print_counted(const struct row_series *of)
{
	pcie_series__print(&of->series, NULL, 6, (double)of->row->running_counted / NSEC_PER_SEC);
}

static void print_elapsed(const struct row_series *of)
{
	pcie_series__print(&of->series, NULL, 6,
			   (double)of->row->tallies[PCIE_TOTAL].elapsed / NSEC_PER_SEC);
}

static void print_capacity(const struct row_series *of)
{
	pcie_series__print(&of->series, NULL, 0, pcie_row__capacity(of->row, PCIE_INTERVAL));
}

static void print_errors(const struct row_series *of)
{
	for (int i = 0; of->row->knows_errors && i < PCIE_NR_SEVERITIES; i++)
		pcie_series__print(&of->series, PCIE_LABELS("severity", pcie_severity_names[i]), 0,
				   of->row->errors[i]);
}

static void print_up(const struct row_series *of)
{
	const struct pcie_row *row = of->row;
	bool is_up = row->plan && pcie_monitor__pmu_is_up(of->monitor, row);

	/* A row with no events would not notice that its PMU died. */
	if (row->plan && (!is_up || row->events))
		pcie_series__print(&of->series, PCIE_LABELS("pmu", row->plan->pmu->name), 0, is_up);
}

/* As labels of the counters, names and the source would start a new series when they change. */
static void print_devices(const struct row_series *of)
{
	const char *rest = of->row->names;
	char name[NAME_MAX + 1];

	while ((rest = pcie_names__next(rest, name, sizeof(name))))
		pcie_series__print(&of->series, PCIE_LABELS("device", name), 0, 1);
}

static void print_source(const struct row_series *of)
{
	struct pcie_figures figures;

	pcie_row__figures(of->row, PCIE_INTERVAL, of->monitor->request.measures, &figures);
	if (figures.source)
		pcie_series__print(&of->series,
				   PCIE_LABELS("source", pcie_source__name(figures.source)), 0, 1);
}

static const struct {
	const char *name, *type, *help;
	void (*print)(const struct row_series *of);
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

void pcie_prometheus__print_rows(FILE *out, const struct pcie_monitor *monitor)
{
	struct row_series of = { .monitor = monitor };

	for (size_t i = 0; i < ARRAY_SIZE(metrics); i++) {
		of.series = pcie_metric__begin(out, metrics[i].name, metrics[i].type,
					       metrics[i].help);
		pcie_monitor__for_each_row(monitor, of.row) {
			of.series.address = of.row->name;
			if (!of.row->is_neighbour)
				metrics[i].print(&of);
		}
	}
}
