// SPDX-License-Identifier: GPL-2.0
/* Prints the facts and findings about one device, for people. */
#include "explanation.h"

#include <linux/kernel.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "../base/names.h"
#include "../base/text.h"
#include "../source/pmu.h"
#include "util/debug.h"
#include "util/strbuf.h"
#include "util/strlist.h"

#define FACT_INDENT	12
#define FINDING_INDENT	5

int pcie_wrap_width = PCIE_LINE_WIDTH;

/* @label goes in the margin of the first line. */
void pcie_print_wrapped(FILE *out, const char *label, int indent, const char *fmt, ...)
{
	char text[1024], *rest = text, *word;
	int column = fprintf(out, "%-*s", indent, label);
	va_list args;

	va_start(args, fmt);
	vscnprintf(text, sizeof(text), fmt, args);
	va_end(args);

	while ((word = strsep(&rest, " "))) {
		if (word != text && column + 1 + (int)strlen(word) > pcie_wrap_width)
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
		pcie_print_wrapped(out, label, FACT_INDENT, "%s%s", list->buf,
				   is_of_port ? " (whole port)" : "");
	strbuf_release(list);
}

static void print_model(FILE *out, const struct pcie_model *model)
{
	if (*model->vendor)
		pcie_print_wrapped(out, "  Model", FACT_INDENT, "%s%s%s",
				   pcie_printable(model->vendor), *model->name ? " " : "",
				   pcie_printable(model->name));
	if (*model->disk)
		pcie_print_wrapped(out, "  Disk", FACT_INDENT, "%s%s%s",
				   pcie_printable(model->disk),
				   *model->firmware ? ", firmware " : "",
				   pcie_printable(model->firmware));
}

static void print_load(FILE *out, const struct pcie_evidence *evidence, bool is_peak)
{
	struct strbuf list = STRBUF_INIT;

	for (int way = 0; way < PCIE_NR_DIRECTIONS; way++) {
		const struct pcie_hop *hop = pcie_evidence__fullest(evidence, way);

		if (hop)
			add(&list, way == PCIE_TO_HOST ? "to the host " : "to the device ", 0,
			    100 * (is_peak ? hop->loads[way].peak : hop->loads[way].mean), "%");
	}
	if (list.len && !is_peak)
		strbuf_addstr(&list, evidence->shares_port ? ", with headers and neighbours" :
			      ", with headers");
	print_fact(out, is_peak ? "  Peak" : "  Load", &list, false);
}

static void print_link(FILE *out, const struct pcie_evidence *evidence)
{
	const struct pcie_hop *own = evidence->hops;
	struct strbuf list = STRBUF_INIT;

	if (own->rate.width)
		strbuf_addf(&list, "%g GT/s x%d", own->rate.speed, own->rate.width);
	if (own->facts.max.width)
		strbuf_addf(&list, ", the device can do %g GT/s x%d", own->facts.max.speed,
			    own->facts.max.width);
	add(&list, "", 0, evidence->capacity / MIB, " MiB/s each way");
	print_fact(out, "  Link", &list, false);
	print_load(out, evidence, /*is_peak=*/false);
	print_load(out, evidence, /*is_peak=*/true);
}

static void print_traffic(FILE *out, const struct pcie_evidence *evidence)
{
	const struct pcie_sizes *sizes = &evidence->settings.sizes;
	struct strbuf list = STRBUF_INIT;

	add(&list, "writes ", 1, evidence->rates[PCIE_INBOUND_WRITE] / MIB, " MiB/s");
	add(&list, "reads ", 1, evidence->rates[PCIE_INBOUND_READ] / MIB, " MiB/s");
	print_fact(out, "  Inbound", &list, false);

	add(&list, "writes ", 1, evidence->rates[PCIE_OUTBOUND_WRITE] / MIB, " MiB/s");
	add(&list, "reads ", 1, evidence->rates[PCIE_OUTBOUND_READ] / MIB, " MiB/s");
	print_fact(out, "  Outbound", &list, evidence->shares_port);

	if (isnan(evidence->rates[PCIE_OUTBOUND_READ]) &&
	    (evidence->shares_port || isnan(evidence->rates[PCIE_INBOUND_READ]))) {
		add(&list, "to the host ", 1, evidence->port_rates[PCIE_TO_HOST] / MIB, " MiB/s");
		add(&list, "to the device ", 1, evidence->port_rates[PCIE_TO_DEVICE] / MIB,
		    " MiB/s");
	}
	print_fact(out, "  Payload", &list, evidence->shares_port);

	add(&list, "writes ", 0, evidence->mean_sizes[PCIE_INBOUND_WRITE], " bytes");
	add(&list, "read requests ", 0, evidence->mean_sizes[PCIE_INBOUND_READ], " bytes");
	print_fact(out, "  Packets", &list, evidence->shares_port);
	if (evidence->pmu_counts_only_bytes)
		pcie_print_wrapped(out, "  Packets", FACT_INDENT,
				   "sizes and latencies not known: this PMU counts only bytes");

	if (sizes->payload)
		pcie_print_wrapped(out, "  Limits", FACT_INDENT,
				   "payload %d of a possible %d, read request %d of %d",
				   sizes->payload, sizes->possible_payload, sizes->read_request,
				   PCIE_MAX_READ_REQUEST);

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
	} else {
		strbuf_addstr(&list, "not known");
	}
	add(&list, "", 0, evidence->duplicates, " duplicate TLPs");
	print_fact(out, "  Errors", &list, false);

	if (evidence->has_nodes && evidence->node >= 0) {
		add(&list, "node ", 0, evidence->node, "");
		add(&list, "", 0, pcie_locality__percent_far(evidence->interrupts),
		    "% of interrupts elsewhere");
		add(&list, "", 0, pcie_locality__percent_far(evidence->command),
		    "% of the program elsewhere");
	}
	print_fact(out, "  NUMA", &list, false);

	if (figures->percent_counted > 0)
		pcie_print_wrapped(out, "  Counted", FACT_INDENT, "%.2f%% of %.1f s (%s)",
				   figures->percent_counted, figures->seconds,
				   pcie_status__name(figures->status));
}

static void print_advice(FILE *out, const struct pcie_finding *finding)
{
	int len = strcspn(finding->advice, "\n");

	pcie_print_wrapped(out, "", FINDING_INDENT, "%s", finding->evidence);
	pcie_print_wrapped(out, "", FINDING_INDENT, "%.*s", len, finding->advice);
	/* A command is never wrapped, so that it can be pasted. */
	if (finding->advice[len])
		fprintf(out, "%*s%s\n", FINDING_INDENT + 2, "", finding->advice + len + 1);
}

/* Functions of one card, and devices below one link, have findings with the same evidence. */
static bool is_told(struct strlist *told, const struct pcie_finding *finding)
{
	return told && strlist__has_entry(told, finding->evidence);
}

/* Whether it has a finding that is not among those @told so far, which may be NULL. */
bool pcie_explanation__has_news(const struct pcie_explanation *explanation, struct strlist *told)
{
	const struct pcie_finding *finding = NULL;

	while ((finding = pcie_findings__next(&explanation->findings, PCIE_FINDING, finding))) {
		if (!is_told(told, finding))
			return true;
	}
	return false;
}

static void print_findings(FILE *out, const struct pcie_findings *findings, struct strlist *told)
{
	const struct pcie_finding *finding = NULL;
	char number[16];
	int nr = 0;

	while ((finding = pcie_findings__next(findings, PCIE_FINDING, finding))) {
		fputc('\n', out);
		scnprintf(number, sizeof(number), "  %d.", ++nr);
		if (is_told(told, finding)) {
			pcie_print_wrapped(out, number, FINDING_INDENT, "%s, as told above.",
					   finding->summary);
			continue;
		}

		pcie_print_wrapped(out, number, FINDING_INDENT, "%s (%s)", finding->summary,
				   finding->id);
		print_advice(out, finding);
		if (told)
			strlist__add(told, finding->evidence);
	}
	if (!nr) {
		fputc('\n', out);
		pcie_print_wrapped(out, "", 2, "%s", findings->verdict);
	}
}

static void print_notes(FILE *out, const struct pcie_findings *findings)
{
	const struct pcie_finding *note = pcie_findings__next(findings, PCIE_NOTE, NULL);

	if (note)
		fprintf(out, "\n  Notes%s:\n", verbose > 0 ? "" : " (-v gives advice)");
	for (; note; note = pcie_findings__next(findings, PCIE_NOTE, note)) {
		fprintf(out, "  -  %s: %s.\n", note->id, note->summary);
		if (verbose > 0)
			print_advice(out, note);
	}
}

/* Neighbours in the list that have the same reason share a line. */
static void print_unchecked(FILE *out, const struct pcie_findings *findings)
{
	const struct pcie_finding *finding = pcie_findings__next(findings, PCIE_UNCHECKED, NULL);
	char ids[256];
	int len = 0;

	if (finding)
		fputs("\n  Not checked:\n", out);
	while (finding) {
		const struct pcie_finding *next = pcie_findings__next(findings, PCIE_UNCHECKED,
								      finding);

		len += scnprintf(ids + len, sizeof(ids) - len, "%s%s", len ? ", " : "",
				 finding->id);
		if (!next || strcmp(next->evidence, finding->evidence)) {
			pcie_print_wrapped(out, "  -", FINDING_INDENT, "%s: %s", ids,
					   finding->evidence);
			len = 0;
		}
		finding = next;
	}
}

/* Prints the facts and the findings, and adds those to @told. */
void pcie_explanation__print_text(const struct pcie_explanation *explanation, struct strlist *told,
				  FILE *out)
{
	const struct pcie_evidence *evidence = &explanation->evidence;
	const struct pcie_dev *dev = evidence->dev;
	char names[PCIE_ABRIDGED_SIZE], place[64] = "";

	if (pcie_dev__is_root_port(dev->root))
		scnprintf(place, sizeof(place), ", %s root port %s",
			  evidence->shares_port ? "sharing" : "below", dev->root->name);
	fputc('\n', out);
	pcie_print_wrapped(out, "", 0, "%s at %s%s",
			   dev->names ? pcie_names__abridge(dev->names, names, sizeof(names)) :
			   "The function", dev->name, place);
	print_model(out, &explanation->model);
	print_link(out, evidence);
	print_traffic(out, evidence);
	print_surroundings(out, evidence);
	print_findings(out, &explanation->findings, told);
}

/* Prints the notes, and what could not be checked. */
void pcie_explanation__print_remarks(const struct pcie_explanation *explanation, FILE *out)
{
	print_notes(out, &explanation->findings);
	print_unchecked(out, &explanation->findings);
}
