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

enum { ADDRESS, NAME, LINK, PEAK, FINDING, MODEL, NR_COLUMNS };

#define MAX_NAME_WIDTH	20
#define CELL_SIZE	128
/* A remark that holds for more devices gives only their number. */
#define MAX_NAMED	8

struct overview_remark {
	enum pcie_finding_kind kind;
	/* Sets of names. */
	char *ids, *devices;
	char *text;
	const struct pcie_dev *last;
	int nr_devices;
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

/* A line is kept as its cells, one string after another. */
static void add_line(struct pcie_overview *overview, const struct pcie_explanation *explanation)
{
	const struct pcie_finding *worst = pcie_findings__next(&explanation->findings, PCIE_FINDING,
							       NULL);
	const struct pcie_evidence *evidence = &explanation->evidence;
	double peak = pcie_evidence__peak(evidence, /*if_split=*/false);
	char cells[NR_COLUMNS][CELL_SIZE] = { [LINK] = "-", [PEAK] = "-" };

	scnprintf(cells[ADDRESS], CELL_SIZE, "%s", evidence->dev->name);
	pcie_names__abridge(evidence->dev->names, cells[NAME], CELL_SIZE);
	if (evidence->nr_hops)
		scnprintf(cells[LINK], CELL_SIZE, "%g GT/s x%d", evidence->hops->rate.speed,
			  evidence->hops->rate.width);
	else if (evidence->has_nominal_link)
		scnprintf(cells[LINK], CELL_SIZE, "nominal");
	if (!isnan(peak))
		scnprintf(cells[PEAK], CELL_SIZE, "%.0f%%", 100 * peak);
	scnprintf(cells[FINDING], CELL_SIZE, "%s", worst ? worst->id : "-");
	name_model(cells[MODEL], CELL_SIZE, &explanation->model);

	for (int i = 0; i < NR_COLUMNS; i++)
		strbuf_add(&overview->lines, cells[i], strlen(cells[i]) + 1);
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
	if (remark[i].last != dev && remark[i].nr_devices++ < MAX_NAMED)
		pcie_names__add(&remark[i].devices, dev->names ?: dev->name);
	remark[i].last = dev;
}

void pcie_overview__add(struct pcie_overview *overview, const struct pcie_explanation *explanation)
{
	const struct pcie_findings *findings = &explanation->findings;
	const struct pcie_evidence *evidence = &explanation->evidence;

	/* A card can have hundreds, and its physical function has the same link. */
	if (evidence->is_virtual_function && !(evidence->bytes >= pcie_thresholds.busy_bytes)) {
		overview->nr_left_out++;
		return;
	}

	add_line(overview, explanation);
	for (int i = 0; i < findings->nr; i++) {
		if (findings->list[i].kind != PCIE_FINDING)
			add_remark(overview, &findings->list[i], evidence->dev);
	}
}

static const char *next_cell(const char *cell)
{
	return cell + strlen(cell) + 1;
}

/* The bytes of @text that fit @room columns, without spaces at their end. */
static int fitting_length(const char *text, int room)
{
	int len = 0;

	for (; room > 0 && text[len]; room--)
		len += pcie_text__printable_length(text + len);
	while (len && text[len - 1] == ' ')
		len--;
	return len;
}

/* Returns the next line. The last column gets the rest of the @room, and shows if it is cut. */
static const char *print_line(const char *cell, const int *widths, int room, FILE *out)
{
	const char *mark = "";
	int len;

	for (int i = 0; i < MODEL; i++, cell = next_cell(cell)) {
		pcie_text__print_column(out, cell, widths[i]);
		fputs("  ", out);
		room -= widths[i] + 2;
	}
	len = fitting_length(cell, room);
	if (len < fitting_length(cell, CELL_SIZE)) {
		mark = "...";
		len = fitting_length(cell, room - (int)strlen(mark));
	}
	fprintf(out, "%.*s%s\n", len, cell, mark);
	return next_cell(cell);
}

static void widen(int *widths, const char *cell, const char *end)
{
	for (int i = 0; cell < end; i = (i + 1) % NR_COLUMNS, cell = next_cell(cell))
		widths[i] = max_t(int, widths[i], strlen(cell));
}

void pcie_overview__print_table(const struct pcie_overview *overview, FILE *out)
{
	static const char heading[] = "address\0device\0link\0peak\0finding\0model";
	const char *line = overview->lines.buf, *end = line + overview->lines.len;
	int widths[NR_COLUMNS] = {}, room;
	struct winsize terminal = {};

	ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal);
	room = max(terminal.ws_col - 1, PCIE_LINE_WIDTH);
	widen(widths, heading, heading + sizeof(heading));
	widen(widths, line, end);
	widths[NAME] = min(widths[NAME], MAX_NAME_WIDTH);

	fputc('\n', out);
	print_line(heading, widths, room, out);
	while (line < end)
		line = print_line(line, widths, room, out);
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
		if (remark->nr_devices > MAX_NAMED)
			scnprintf(devices, sizeof(devices), "%d devices", remark->nr_devices);
		else
			pcie_text__escape(devices, sizeof(devices), remark->devices ?: "");
		pcie_print_wrapped(out, "  -", 4, "%s (%s): %s%s", ids ?: remark->ids, devices,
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
	strbuf_release(&overview->lines);
}
