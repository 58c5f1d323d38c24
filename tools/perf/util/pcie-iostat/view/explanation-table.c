// SPDX-License-Identifier: GPL-2.0
/* --explain with no target: a line for each device, and each remark once. */
#include "explanation-table.h"

#include <linux/kernel.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "../base/names.h"
#include "../base/text.h"
#include "../traffic/thresholds.h"
#include "explanation.h"
#include "util/string2.h"

#define MAX_NAME_WIDTH	20

enum { ADDRESS, NAME, LINK, PEAK, FINDING, MODEL, NR_COLUMNS };

struct overview_line {
	char cells[NR_COLUMNS][128];
};

struct overview_remark {
	enum pcie_finding_kind kind;
	/* Sets of names. */
	char *ids, *devices;
	char *text;
};

/* pci.ids has a vendor's short name in brackets. Otherwise its first word or two will do. */
static void name_model(char *text, size_t size, const struct pcie_model *model)
{
	const char *vendor = strchr(model->vendor, '[') ? strchr(model->vendor, '[') + 1 :
							  model->vendor;
	int len = strcspn(vendor, " ,]");
	char name[sizeof(*model)];

	if (len < 4 && vendor[len] == ' ')
		len += 1 + strcspn(vendor + len + 1, " ,]");

	if (*model->disk)
		scnprintf(name, sizeof(name), "%s %s", model->disk, model->firmware);
	else if (*model->name)
		scnprintf(name, sizeof(name), "%.*s %s", len, vendor, model->name);
	else
		scnprintf(name, sizeof(name), "%04x:%04x", model->vendor_id, model->device_id);
	pcie_text__escape(text, size, name);
}

static void fill_line(struct overview_line *line, const struct pcie_explanation *explanation)
{
	const struct pcie_finding *worst = pcie_findings__next(&explanation->findings, PCIE_FINDING,
							       NULL);
	const struct pcie_evidence *evidence = &explanation->evidence;
	double peak = pcie_evidence__peak(evidence, /*if_split=*/false);
	const size_t size = sizeof(*line->cells);

	*line = (struct overview_line){ .cells = { [LINK] = "-", [PEAK] = "-" } };
	scnprintf(line->cells[ADDRESS], size, "%s", evidence->dev->name);
	pcie_names__abridge(evidence->dev->names, line->cells[NAME], size);
	if (evidence->nr_hops)
		scnprintf(line->cells[LINK], size, "%g GT/s x%d", evidence->hops->rate.speed,
			  evidence->hops->rate.width);
	else if (evidence->has_nominal_link)
		scnprintf(line->cells[LINK], size, "nominal");
	if (!isnan(peak))
		scnprintf(line->cells[PEAK], size, "%.0f%%", 100 * peak);
	scnprintf(line->cells[FINDING], size, "%s", worst ? worst->id : "-");
	name_model(line->cells[MODEL], size, &explanation->model);
}

static void add_remark(struct pcie_overview *overview, const struct pcie_finding *finding,
		       const struct pcie_dev *dev)
{
	const char *text = finding->kind == PCIE_NOTE ? finding->summary : finding->evidence;
	struct overview_remark *remark = overview->remarks;
	int i = 0;

	while (i < overview->nr_remarks && strcmp(remark[i].text ?: "", text))
		i++;
	if (i == overview->nr_remarks) {
		remark = reallocarray(remark, i + 1, sizeof(*remark));
		if (!remark)
			return;

		remark[i] = (struct overview_remark){ .kind = finding->kind, .text = strdup(text) };
		overview->remarks = remark;
		overview->nr_remarks++;
	}
	pcie_names__add(&remark[i].ids, finding->id);
	pcie_names__add(&remark[i].devices, dev->names ?: dev->name);
}

void pcie_overview__add(struct pcie_overview *overview, const struct pcie_explanation *explanation)
{
	const struct pcie_findings *findings = &explanation->findings;
	const struct pcie_evidence *evidence = &explanation->evidence;
	struct overview_line *lines;

	/* A card can have hundreds, and its physical function has the same link. */
	if (evidence->is_virtual_function && !(evidence->bytes >= pcie_thresholds.busy_bytes)) {
		overview->nr_left_out++;
		return;
	}

	lines = reallocarray(overview->lines, overview->nr_lines + 1, sizeof(*lines));
	if (!lines)
		return;

	overview->lines = lines;
	fill_line(&lines[overview->nr_lines++], explanation);
	for (int i = 0; i < findings->nr; i++) {
		if (findings->list[i].kind != PCIE_FINDING)
			add_remark(overview, &findings->list[i], evidence->dev);
	}
}

/* The last column gets the rest of the line, and no spaces at its end. */
static void print_line(const struct overview_line *line, const int *widths, int room, FILE *out)
{
	const char *model = line->cells[MODEL];
	int len = 0;

	for (int i = 0; i < FINDING; i++) {
		pcie_text__print_column(out, line->cells[i], widths[i]);
		fputs("  ", out);
		room -= widths[i] + 2;
	}
	for (room -= widths[FINDING] + 2; room > 0 && model[len]; room--)
		len += pcie_text__printable_length(model + len);
	while (len && model[len - 1] == ' ')
		len--;
	fprintf(out, "%-*s%.*s\n", len ? widths[FINDING] + 2 : 0, line->cells[FINDING], len, model);
}

void pcie_overview__print_table(const struct pcie_overview *overview, FILE *out)
{
	static const struct overview_line heading = {
		{ "address", "device", "link", "peak", "finding", "model" }
	};
	struct winsize terminal = {};
	int widths[MODEL], room;

	ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal);
	room = max(terminal.ws_col - 1, PCIE_LINE_WIDTH);
	for (int i = 0; i < MODEL; i++) {
		widths[i] = strlen(heading.cells[i]);
		for (int line = 0; line < overview->nr_lines; line++)
			widths[i] = max_t(int, widths[i], strlen(overview->lines[line].cells[i]));
	}
	widths[NAME] = min(widths[NAME], MAX_NAME_WIDTH);

	fputc('\n', out);
	print_line(&heading, widths, room, out);
	for (int line = 0; line < overview->nr_lines; line++)
		print_line(&overview->lines[line], widths, room, out);
	if (overview->nr_left_out)
		fprintf(out, "Virtual functions with no traffic to show: %d\n",
			overview->nr_left_out);
}

static void print_kind(const struct pcie_overview *overview, enum pcie_finding_kind kind,
		       const char *heading, FILE *out)
{
	char devices[PCIE_ABRIDGED_SIZE];

	for (int i = 0; i < overview->nr_remarks; i++) {
		const struct overview_remark *remark = &overview->remarks[i];
		char *ids;

		if (remark->kind != kind || !remark->text || !remark->ids)
			continue;

		ids = strreplace_chars(' ', remark->ids, ", ");
		fputs(heading, out);
		heading = "";
		pcie_print_wrapped(out, "  -", 4, "%s (%s): %s%s", ids ?: remark->ids,
				   pcie_names__abridge(remark->devices, devices, sizeof(devices)),
				   remark->text, kind == PCIE_NOTE ? "." : "");
		free(ids);
	}
}

void pcie_overview__print_remarks(const struct pcie_overview *overview, FILE *out)
{
	print_kind(overview, PCIE_NOTE, "\nNotes:\n", out);
	print_kind(overview, PCIE_UNCHECKED, "\nNot checked:\n", out);
}

void pcie_overview__exit(struct pcie_overview *overview)
{
	for (int i = 0; i < overview->nr_remarks; i++) {
		free(overview->remarks[i].ids);
		free(overview->remarks[i].devices);
		free(overview->remarks[i].text);
	}
	free(overview->remarks);
	free(overview->lines);
}
