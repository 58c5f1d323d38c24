// SPDX-License-Identifier: GPL-2.0
/* Prints the facts and findings about one device, for people. */
#include "explanation.h"

#include <linux/kernel.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "../explain/evidence.h"
#include "../explain/finding.h"
#include "../traffic/figures.h"
#include "../base/names.h"
#include "util/strbuf.h"
#include "util/strlist.h"

#define LINE_WIDTH	79
#define FACT_INDENT	12
#define FINDING_INDENT	5

/* @label goes in the margin of the first line. */
static __printf(4, 5) void print_wrapped(FILE *out, const char *label, int indent,
					 const char *fmt, ...)
{
	char text[1024], *rest = text, *word;
	int column = fprintf(out, "%-*s", indent, label);
	va_list args;

	va_start(args, fmt);
	vscnprintf(text, sizeof(text), fmt, args);
	va_end(args);

	while ((word = strsep(&rest, " "))) {
		if (word != text && column + 1 + strlen(word) > LINE_WIDTH)
			column = fprintf(out, "\n%*s", indent, "") - 1;
		else if (word != text)
			column += fprintf(out, " ");
		column += fprintf(out, "%s", word);
	}
	fputc('\n', out);
}

/* Adds to a list of figures, if @value is known. */
static void add(struct strbuf *list, const char *before, int decimals, double value,
		const char *after)
{
	if (isfinite(value))
		strbuf_addf(list, "%s%s%.*f%s", list->len ? ", " : "", before, decimals, value,
			    after);
}

static void print_fact(FILE *out, const char *label, struct strbuf *list, bool is_of_port)
{
	if (list->len)
		print_wrapped(out, label, FACT_INDENT, "%s%s", list->buf,
			      is_of_port ? " (whole port)" : "");
	strbuf_release(list);
}

static void print_link(FILE *out, const struct pcie_evidence *evidence)
{
	struct strbuf list = STRBUF_INIT;

	if (evidence->link.width)
		strbuf_addf(&list, "%g GT/s x%d", evidence->link.speed, evidence->link.width);
	if (evidence->max_link.width)
		strbuf_addf(&list, "%sthe device can do %g GT/s x%d", list.len ? ", " : "",
			    evidence->max_link.speed, evidence->max_link.width);
	add(&list, "", 0, evidence->capacity ? evidence->capacity / MIB : NAN, " MiB/s each way");
	print_fact(out, "  Link", &list, false);

	add(&list, "to the host ", 0, 100 * evidence->loads[PCIE_TO_HOST].all, "%");
	add(&list, "to the device ", 0, 100 * evidence->loads[PCIE_TO_DEVICE].all, "%");
	if (list.len)
		strbuf_addstr(&list, evidence->shares_port ? ", with headers and neighbours" :
			      ", with headers");
	print_fact(out, "  Load", &list, false);
}

static void print_traffic(FILE *out, const struct pcie_evidence *evidence)
{
	const struct pcie_sizes *sizes = &evidence->sizes;
	struct strbuf list = STRBUF_INIT;

	add(&list, "writes ", 1, evidence->rates[PCIE_INBOUND_WRITE] / MIB, " MiB/s");
	add(&list, "reads ", 1, evidence->rates[PCIE_INBOUND_READ] / MIB, " MiB/s");
	print_fact(out, "  Inbound", &list, false);

	add(&list, "writes ", 1, evidence->rates[PCIE_OUTBOUND_WRITE] / MIB, " MiB/s");
	add(&list, "reads ", 1, evidence->rates[PCIE_OUTBOUND_READ] / MIB, " MiB/s");
	print_fact(out, "  Outbound", &list, evidence->shares_port);

	if (isnan(evidence->rates[PCIE_OUTBOUND_READ])) {
		add(&list, "to the host ", 1, evidence->port_rates[PCIE_TO_HOST] / MIB, " MiB/s");
		add(&list, "to the device ", 1, evidence->port_rates[PCIE_TO_DEVICE] / MIB,
		    " MiB/s");
	}
	print_fact(out, "  Payload", &list, evidence->shares_port);

	add(&list, "writes ", 0, evidence->mean_sizes[PCIE_INBOUND_WRITE], " bytes");
	add(&list, "read requests ", 0, evidence->mean_sizes[PCIE_INBOUND_READ], " bytes");
	print_fact(out, "  Packets", &list, evidence->shares_port);

	if (sizes->payload)
		print_wrapped(out, "  Limits", FACT_INDENT,
			      "payload %d of a possible %d, read request %d of %d", sizes->payload,
			      sizes->possible_payload, sizes->read_request, PCIE_MAX_READ_REQUEST);

	for (int i = 0; evidence->pmu && i < evidence->pmu->nr_latencies; i++) {
		char name[sizeof(*evidence->pmu->latencies) + 1];

		scnprintf(name, sizeof(name), "%s ", evidence->pmu->latencies[i]);
		add(&list, name, 0, evidence->latencies[i], " cycles");
	}
	print_fact(out, "  Latency", &list, evidence->shares_port);
}

static void print_surroundings(FILE *out, const struct pcie_evidence *evidence)
{
	const struct pcie_figures *figures = &evidence->figures;
	struct strbuf list = STRBUF_INIT;

	if (evidence->knows_errors) {
		add(&list, "", 0, evidence->errors[PCIE_CORRECTABLE], " correctable");
		add(&list, "", 0, evidence->errors[PCIE_NONFATAL], " nonfatal");
		add(&list, "", 0, evidence->errors[PCIE_FATAL], " fatal");
	}
	add(&list, "", 0, evidence->duplicates, " duplicate TLPs");
	print_fact(out, "  Errors", &list, false);

	if (evidence->has_nodes && evidence->node >= 0) {
		add(&list, "node ", 0, evidence->node, "");
		add(&list, "", 0, pcie_locality__percent_far(evidence->interrupts),
		    "% of interrupts elsewhere");
		add(&list, "", 0, pcie_locality__percent_far(evidence->command),
		    "% of the command elsewhere");
	}
	print_fact(out, "  NUMA", &list, false);

	if (figures->percent_counted > 0)
		print_wrapped(out, "  Counted", FACT_INDENT, "%.2f%% of %.1f s (%s)",
			      figures->percent_counted, figures->seconds,
			      pcie_status__name(figures->status));
}

void pcie_explanation__print_text(const struct pcie_evidence *evidence,
				  const struct pcie_findings *findings, FILE *out)
{
	const struct pcie_dev *dev = evidence->dev;
	char names[PCIE_ABRIDGED_SIZE], number[16];

	fputc('\n', out);
	print_wrapped(out, "", 0, "%s at %s, %s root port %s",
		      !(dev->names) ? "The function" :
		      pcie_names__abridge(dev->names, names, sizeof(names)),
		      dev->name, evidence->shares_port ? "sharing" : "below", dev->root->name);
	print_link(out, evidence);
	print_traffic(out, evidence);
	print_surroundings(out, evidence);

	if (!findings->nr_found) {
		fputc('\n', out);
		print_wrapped(out, "", 2, "%s", findings->verdict);
	}
	for (int i = 0; i < findings->nr_found; i++) {
		const struct pcie_finding *finding = &findings->list[i];

		fputc('\n', out);
		scnprintf(number, sizeof(number), "  %d.", i + 1);
		print_wrapped(out, number, FINDING_INDENT, "%s (%s)", finding->summary,
			      finding->id);
		print_wrapped(out, "", FINDING_INDENT, "%s", finding->evidence);
		print_wrapped(out, "", FINDING_INDENT, "%s", finding->advice);
	}

	if (findings->nr > findings->nr_found)
		fputs("\n  Not checked:\n", out);
	for (int i = findings->nr_found; i < findings->nr; i++)
		print_wrapped(out, "  -", FINDING_INDENT, "%s: %s", findings->list[i].id,
			      findings->list[i].evidence);
}
