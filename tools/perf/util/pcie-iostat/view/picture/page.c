// SPDX-License-Identifier: GPL-2.0
/* Puts the page together: the head, the machine, a legend, and the findings in words. */
#include "draw.h"

#include <linux/kernel.h>
#include <stdlib.h>
#include <string.h>

#include "../../traffic/monitor.h"
#include "../head.h"
#include "util/string2.h"

#define MARGIN		24
#define HEAD_HEIGHT	100
/* The narrowest page, and the longest line that is easy to read. */
#define MIN_WIDTH	960
#define MAX_TEXT_WIDTH	1300
#define TALLY_WIDTH	120
#define INDENT		30
#define LIST_SIZE	1024

/* The two directions are blue and orange, which most colour-blind readers can tell apart. */
static const char style_sheet[] =
	"text { font-family: Helvetica, Arial, 'Liberation Sans', sans-serif; fill: #1f2933 }\n"
	".bold { font-weight: bold } .middle { text-anchor: middle } .end { text-anchor: end }\n"
	".dim { fill: #5f6b7a } .alarm { fill: #b42318 } .number { fill: #fff }\n"
	".command { font-family: monospace }\n"
	".host { fill: #1f6fc5 } .host.curve { stroke: #1f6fc5 }\n"
	".device { fill: #e8890c } .device.curve { stroke: #d97a00 }\n"
	".pale { fill-opacity: 0.35 } .faint { fill-opacity: 0.12 } .gap { fill: #c2cad4 }\n"
	".curve { fill-opacity: 0.18; stroke-linejoin: round }\n"
	".node { fill: #f3f5f8; stroke: #d5dae1 } .bridge { fill: #dfe6ee; stroke: #9aa7b6 }\n"
	".link { fill: #fff; stroke: #c2cad4 } .card { fill: #fff; stroke: #9aa7b6 }\n"
	".found { fill: #fff7f6; stroke: #d92d20; stroke-width: 1.5 }\n"
	".chart { fill: #fff; stroke: #dfe3e9 } .track { fill: #e6e9ee }\n"
	".wire { fill: none; stroke: #7b8898; stroke-width: 2 }\n"
	".badge { fill: #d92d20 } .calm { fill: #2e7d4f }\n";

static void draw_head(const struct pcie_scene *scene, const struct pcie_head *head, FILE *out,
		      int width)
{
	struct pcie_pen pen = { MARGIN, 42, 22, "bold", width - TALLY_WIDTH - MARGIN };
	int nr = scene->nr_findings, x = MARGIN + width - TALLY_WIDTH;

	pcie_svg__text(out, pen, "PCI Express on %s", head->title);
	pen = (struct pcie_pen){ MARGIN, 65, 13, NULL, width };
	pcie_svg__text(out, pen, "%s", head->machine);
	pen = (struct pcie_pen){ MARGIN, 84, 13, "dim", width };
	pcie_svg__text(out, pen, "%s", head->run);

	pcie_svg__box(out, nr ? "badge" : scene->spots ? "calm" : "dim", x, 22, TALLY_WIDTH, 28);
	pen = (struct pcie_pen){ x + TALLY_WIDTH / 2, 41, 14, "number bold middle", 0 };
	if (nr)
		pcie_svg__text(out, pen, "%d finding%s", nr, nr > 1 ? "s" : "");
	else
		pcie_svg__text(out, pen, scene->spots ? "No findings" : "No devices");
}

/* From here on, @pen is at the left margin and the next free line, and each function moves it. */
static void draw_legend(const struct pcie_scene *scene, FILE *out, struct pcie_pen *pen)
{
	const struct pcie_load example = { .mean = 0.45, .peak = 0.8 };
	struct pcie_pen label = { MARGIN + 12, pen->y, 11, NULL, 0 };

	pcie_draw_arrow(out, MARGIN, pen->y - 8, PCIE_TO_HOST);
	pcie_svg__text(out, label, "to the host");
	pcie_draw_arrow(out, MARGIN + 90, pen->y - 8, PCIE_TO_DEVICE);
	label.x += 90;
	pcie_svg__text(out, label, "to the device");
	pcie_draw_bar(out, MARGIN + 196, pen->y - 8, 48, PCIE_TO_HOST, &example);
	label.x = MARGIN + 250;
	pcie_svg__text(out, label,
		       "A link's mean and peak load, with packet headers, as shares of its capacity each way. With %s, some traffic was not counted.",
		       AT_LEAST);

	*pen = (struct pcie_pen){ MARGIN, pen->y + 18, 11, "dim", pen->room };
	pcie_svg__paragraph(out, pen,
			    "A peak is the busiest tenth of a second. A chart is scaled to its device's peak, with a grey band for any time that was not counted.%s Figures marked indirect are from the kernel's counters, and not from a PMU.",
			    scene->timeline.order ?
			    " Its line is the mean, and the peaks are pale behind it." : "");
}

static void draw_omissions(const struct pcie_scene *scene, FILE *out, struct pcie_pen *pen)
{
	const struct pcie_row *row;

	if (scene->nr_left_out)
		pcie_svg__paragraph(out, pen, "Virtual functions with no traffic to show: %d",
				    scene->nr_left_out);

	pen->style = "alarm";
	pcie_monitor__for_each_row(scene->monitor, row) {
		if (row->is_named && row->is_removed)
			pcie_svg__paragraph(out, pen, "The device at or below %s was removed.",
					    row->name);
		else if (row->is_named && row->is_empty)
			pcie_svg__paragraph(out, pen, "There is no device below %s.", row->name);
	}
	pen->y += 10;
}

static const char *name_of(const struct pcie_dev *dev, char name[PCIE_ABRIDGED_SIZE])
{
	return dev->names ? pcie_names__abridge(dev->names, name, PCIE_ABRIDGED_SIZE) : dev->name;
}

static void list_devices(const struct pcie_remark *remark, char *text, size_t size)
{
	char name[PCIE_ABRIDGED_SIZE];
	int len = 0;

	for (int i = 0; i < min(remark->nr_devs, PCIE_MAX_NAMED); i++)
		len += scnprintf(text + len, size - len, "%s%s", i ? ", " : "",
				 name_of(remark->devs[i], name));
	if (remark->nr_devs > PCIE_MAX_NAMED)
		scnprintf(text + len, size - len, " and %d more", remark->nr_devs - PCIE_MAX_NAMED);
}

static void draw_evidence(const struct pcie_remark *remark, FILE *out, struct pcie_pen *pen)
{
	char name[PCIE_ABRIDGED_SIZE];

	if (remark->nr_witnesses == 1) {
		pcie_svg__paragraph(out, pen, "%s", remark->finding.evidence);
		return;
	}

	for (int i = 0; i < remark->nr_witnesses; i++)
		pcie_svg__paragraph(out, pen, "For %s: %s", name_of(remark->witnesses[i].dev, name),
				    remark->witnesses[i].evidence);
	if (remark->has_more_evidence)
		pcie_svg__paragraph(out, pen, "The text report has the evidence for the others.");
}

static void draw_finding(const struct pcie_remark *remark, FILE *out, struct pcie_pen *margin)
{
	struct pcie_pen pen = { MARGIN + INDENT, margin->y, 13, "bold", margin->room - INDENT };
	const struct pcie_finding *finding = &remark->finding;
	int len = strcspn(finding->advice, "\n");
	char devices[LIST_SIZE];

	list_devices(remark, devices, sizeof(devices));
	pcie_draw_badge(out, MARGIN, pen.y - 13, remark->number);
	pcie_svg__paragraph(out, &pen, "%s (%s): %s", finding->summary, finding->id, devices);

	pen.size = 12;
	pen.style = NULL;
	draw_evidence(remark, out, &pen);
	pen.style = "dim";
	pcie_svg__paragraph(out, &pen, "%.*s", len, finding->advice);
	pen.style = "command";
	if (finding->advice[len])
		pcie_svg__paragraph(out, &pen, "%s", finding->advice + len + 1);
	margin->y = pen.y + 10;
}

static void draw_aside(const struct pcie_remark *remark, FILE *out, struct pcie_pen *pen)
{
	const struct pcie_finding *finding = &remark->finding;
	char *ids = strreplace_chars(' ', remark->ids, ", ");
	bool is_note = finding->kind == PCIE_NOTE;
	char devices[LIST_SIZE];

	list_devices(remark, devices, sizeof(devices));
	pcie_svg__paragraph(out, pen, "%s (%s): %s%s", ids ?: remark->ids, devices,
			    is_note ? finding->summary : finding->evidence, is_note ? "." : "");
	pen->y += 3;
	free(ids);
}

static void draw_remarks(const struct pcie_scene *scene, enum pcie_finding_kind kind,
			 const char *heading, FILE *out, struct pcie_pen *pen)
{
	for (int i = 0; i < scene->nr_remarks; i++) {
		const struct pcie_remark *remark = &scene->remarks[i];

		if (remark->finding.kind != kind)
			continue;

		if (heading) {
			*pen = (struct pcie_pen){ MARGIN, pen->y + 10, 16, "bold", pen->room };
			pcie_svg__paragraph(out, pen, "%s", heading);
			*pen = (struct pcie_pen){ MARGIN, pen->y + 2, 12, NULL, pen->room };
			heading = NULL;
		}
		if (kind == PCIE_FINDING)
			draw_finding(remark, out, pen);
		else
			draw_aside(remark, out, pen);
	}
}

static struct pcie_size draw_body(const struct pcie_scene *scene, const struct pcie_head *head,
				  FILE *out)
{
	struct pcie_size machine = pcie_scene__draw_machine(scene, out, MARGIN, HEAD_HEIGHT);
	int width = max(machine.width, MIN_WIDTH);
	struct pcie_pen pen = {
		.y = HEAD_HEIGHT + machine.height + 10,
		.room = min(width, MAX_TEXT_WIDTH),
	};

	draw_head(scene, head, out, width);
	draw_legend(scene, out, &pen);
	draw_omissions(scene, out, &pen);
	draw_remarks(scene, PCIE_FINDING, "Findings", out, &pen);
	draw_remarks(scene, PCIE_NOTE, "Notes", out, &pen);
	draw_remarks(scene, PCIE_UNCHECKED, "Not checked", out, &pen);
	return (struct pcie_size){ width + 2 * MARGIN, pen.y + 4 };
}

/* Returns -1 without memory. The caller checks @out for errors. */
int pcie_scene__draw(const struct pcie_scene *scene, const struct pcie_head *head, FILE *out)
{
	struct pcie_size page;
	char *text = NULL;
	size_t size;
	FILE *body;
	int err;

	/* The file begins with the size of the page, which is known only once that is drawn. */
	body = open_memstream(&text, &size);
	if (!body)
		return -1;

	page = draw_body(scene, head, body);
	err = ferror(body) | fclose(body);
	if (!err) {
		fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", out);
		fprintf(out,
			"<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\">\n",
			page.width, page.height, page.width, page.height);
		fputs("<title>PCI Express on ", out);
		pcie_svg__escape(out, head->title);
		fprintf(out, "</title>\n<style>\n%s</style>\n", style_sheet);
		fprintf(out, "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n%s</svg>\n",
			text);
	}
	free(text);
	return err ? -1 : 0;
}
