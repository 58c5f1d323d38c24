// SPDX-License-Identifier: GPL-2.0
/* Draws the parts that carry figures: a link's gauge, and a device's card and chart. */
#include "draw.h"

#include <linux/kernel.h>
#include <linux/pci_ids.h>
#include <math.h>

#include "../../machine/identity.h"
#include "../../traffic/monitor.h"

#define PADDING		8
#define BADGE_SIZE	16
#define BAR_WIDTH	94
#define CARD_WIDTH	288
#define ADDRESS_WIDTH	78
#define CHART_X		(CARD_WIDTH + PADDING)
#define CHART_WIDTH	190
#define CURVE_HEIGHT	(PART_HEIGHT - 7)
#define MEAN_X		(DEVICE_WIDTH - 44)

/* Those of a chart, from the back to the front. */
enum layer { GAPS, PEAKS, MEANS };

static const char * const way_styles[PCIE_NR_DIRECTIONS] = { "host", "device" };
static const char * const peak_styles[PCIE_NR_DIRECTIONS] = { "host pale", "device pale" };

/* Draws a finding's number, and returns the width that it takes. */
int pcie_draw_badge(FILE *out, int x, int y, int number)
{
	int width = max(BADGE_SIZE, 6 + 6 * snprintf(NULL, 0, "%d", number));

	pcie_svg__box(out, "badge", x, y, width, BADGE_SIZE);
	pcie_svg__text(out, (struct pcie_pen){ x + width / 2, y + 12, 11, "number bold middle", 0 },
		       "%d", number);
	return width + 2;
}

/* The host is on the left of the picture, so an arrow tells the direction without colour. */
void pcie_draw_arrow(FILE *out, int x, int y, int way)
{
	fprintf(out, "<path class=\"%s\" d=\"M%d %dv8l%d -4z\"/>\n", way_styles[way],
		way == PCIE_TO_HOST ? x + 7 : x, y, way == PCIE_TO_HOST ? -7 : 7);
}

void pcie_draw_bar(FILE *out, int x, int y, int width, int way, const struct pcie_load *load)
{
	pcie_svg__box(out, "track", x, y, width, 8);
	if (load->peak > 0) {
		pcie_svg__box(out, peak_styles[way], x, y, width * fmin(load->peak, 1), 8);
		pcie_svg__box(out, way_styles[way], x, y, width * fmin(load->mean, 1), 8);
	}
}

static void draw_percent(FILE *out, int x, int y, const char *style, const struct pcie_hop *hop,
			 double share)
{
	pcie_svg__text(out, (struct pcie_pen){ x, y, 11, style, 0 }, "%s%.0f%%",
		       hop->lacks_some && share < 1 ? AT_LEAST : "", 100 * share);
}

static void draw_load(FILE *out, int x, int y, int way, const struct pcie_hop *hop)
{
	struct pcie_pen pen = { x + GAUGE_WIDTH - PADDING, y + 8, 11, "dim end", 0 };
	const struct pcie_load *load = &hop->loads[way];

	pcie_draw_arrow(out, x + PADDING + 2, y, way);
	pcie_draw_bar(out, x + PADDING + 13, y, BAR_WIDTH, way, load);
	if (isnan(load->peak)) {
		pcie_svg__text(out, pen, "not known");
		return;
	}

	draw_percent(out, pen.x - 38, pen.y, "end", hop, load->mean);
	draw_percent(out, pen.x, pen.y, load->is_full ? "alarm bold end" : "end", hop, load->peak);
}

static void draw_rate(FILE *out, int x, int y, const struct pcie_hop *hop)
{
	struct pcie_rate rate = hop->rate, best = hop->facts.best;
	struct pcie_pen pen = { x + PADDING + 2, y + 15, 11, "bold", 0 };

	if (pcie_rate__is_below(rate, best)) {
		pen.size = 10;
		pcie_svg__text(out, pen, "%g GT/s x%d of %g x%d", rate.speed, rate.width,
			       best.speed, best.width);
	} else {
		pcie_svg__text(out, pen, "%g GT/s x%d", rate.speed, rate.width);
	}
	pen = (struct pcie_pen){ x + GAUGE_WIDTH - PADDING, pen.y, 10, "dim end", 0 };
	pcie_svg__text(out, pen, "%.0f MiB/s", pcie_rate__capacity(rate) / MIB);
}

/* Why a link has no figures. */
static const char *describe(const struct pcie_scene *scene, const struct pcie_link *link)
{
	if (link->kind == PCIE_INNER_LINK)
		return "inner link, which is no limit";
	if (!pcie_dev__is_express(link->port))
		return "conventional PCI";
	if (!pcie_monitor__believes_link(scene->monitor, link))
		return "nominal link, limit not known";
	return "link down or asleep";
}

void pcie_scene__draw_link(const struct pcie_scene *scene, const struct pcie_link *link, FILE *out,
			   int x, int y)
{
	const struct pcie_hop *hop = &scene->spots[link->port->index].hop;
	int numbers[PART_HEIGHT / BADGE_SIZE], nr = 0;

	/* If a link has more findings than fit beside it, its devices' cards have the others. */
	for (int i = 0; i < scene->nr_remarks && nr < (int)ARRAY_SIZE(numbers); i++) {
		if (scene->remarks[i].link == link)
			numbers[nr++] = scene->remarks[i].number;
	}

	fprintf(out, "<g id=\"link-%s\">\n", link->port->name);
	pcie_svg__box(out, nr ? "link found" : "link", x, y, GAUGE_WIDTH, PART_HEIGHT);
	if (hop->link) {
		draw_rate(out, x, y, hop);
		for (int way = 0; way < PCIE_NR_DIRECTIONS; way++)
			draw_load(out, x, y + 21 + 13 * way, way, hop);
	} else {
		struct pcie_pen pen = { x + GAUGE_WIDTH / 2, y + 28, 11, "dim middle", 0 };

		pcie_svg__text(out, pen, "%s", describe(scene, link));
	}

	y += (PART_HEIGHT - nr * (BADGE_SIZE + 1)) / 2;
	for (int i = 0; i < nr; i++)
		pcie_draw_badge(out, x - 12, y + i * (BADGE_SIZE + 1), numbers[i]);
	fputs("</g>\n", out);
}

/* For a function that has no disk or interface to be named by. */
static const char *name_class(const struct pcie_dev *dev)
{
	switch (dev->class >> 8) {
	case PCI_BASE_CLASS_STORAGE:
		return "Storage controller";
	case PCI_BASE_CLASS_NETWORK:
		return "Network controller";
	case PCI_BASE_CLASS_DISPLAY:
		return "GPU";
	case PCI_BASE_CLASS_ACCELERATOR:
		return "Accelerator";
	default:
		return "Function";
	}
}

static void draw_model(FILE *out, struct pcie_pen pen, const struct pcie_model *model,
		       const char *driver)
{
	if (*model->disk)
		pcie_svg__text(out, pen, "%s%s%s", model->disk, *model->firmware ? ", " : "",
			       model->firmware);
	else if (*model->name)
		pcie_svg__text(out, pen, "%s", model->name);
	else
		pcie_svg__text(out, pen, "%04x:%04x%s%s", model->vendor_id, model->device_id,
			       *driver ? ", " : "", driver);
}

static void draw_verdict(FILE *out, int x, int y, const struct pcie_spot *spot)
{
	struct pcie_pen pen = { x + PADDING, y + 42, 11, spot->worst ? "alarm" : "dim", 0 };

	for (int i = 0; i < spot->nr_findings; i++)
		pen.x += pcie_draw_badge(out, pen.x, y + 30, spot->numbers[i]);
	pen.x += spot->worst ? 2 : 0;
	pen.room = max(x + CARD_WIDTH - pen.x, 1);
	pcie_svg__text(out, pen, "%s",
		       spot->worst ?: spot->is_judged ? "No finding" : "A neighbour, not judged");
}

static void draw_card(const struct pcie_scene *scene, const struct pcie_dev *dev, FILE *out, int x,
		      int y)
{
	const struct pcie_spot *spot = &scene->spots[dev->index];
	int room = CARD_WIDTH - 2 * PADDING, right = x + CARD_WIDTH - PADDING;
	char names[PCIE_ABRIDGED_SIZE];
	struct pcie_identity identity;
	struct pcie_pen pen;

	pcie_dev__identify(scene->monitor->machine, dev, &identity);
	pcie_svg__box(out, spot->worst ? "card found" : "card", x, y, CARD_WIDTH, PART_HEIGHT);

	pen = (struct pcie_pen){ x + PADDING, y + 14, 12, "bold", room - ADDRESS_WIDTH };
	pcie_svg__text(out, pen, "%s",
		       dev->names ? pcie_names__abridge(dev->names, names, sizeof(names)) :
		       name_class(dev));
	pcie_svg__text(out, (struct pcie_pen){ right, pen.y, 11, "end", 0 }, "%s", dev->name);

	pen = (struct pcie_pen){ right, y + 27, 10, "dim end", ADDRESS_WIDTH - PADDING };
	if (*identity.slot) {
		pcie_svg__text(out, pen, "slot %s", identity.slot);
		room -= ADDRESS_WIDTH;
	}
	draw_model(out, (struct pcie_pen){ x + PADDING, pen.y, 10, "dim", room }, &spot->model,
		   identity.driver);
	draw_verdict(out, x, y, spot);
}

static double duration(const struct pcie_timeline *timeline)
{
	return timeline->ends[timeline->nr_points - 1];
}

/* The bytes a second that a layer of a chart shows for @point. */
static double layer_rate(enum layer layer, const struct pcie_point *point)
{
	if (layer == GAPS)
		return point->seconds ? 0 : INFINITY;
	if (layer == PEAKS)
		return point->peak;
	return point->seconds ? point->bytes / point->seconds : 0;
}

/* Draws a step for each point, up from @bottom. */
static void draw_layer(const struct pcie_timeline *timeline, const struct pcie_spot *spot, int way,
		       enum layer layer, FILE *out, int x, int bottom)
{
	static const char * const styles[] = { "gap", "faint", "curve" };
	double top = fmax(fmax(spot->peaks[PCIE_TO_HOST], spot->peaks[PCIE_TO_DEVICE]), MIB);
	const struct pcie_point *points = spot->series->points[way];
	/* The last sample can be too short to count towards the peak, and must not exceed it. */
	double most = layer == GAPS ? top : spot->peaks[way];

	fprintf(out, "<path class=\"%s %s\" d=\"M%d %d", way_styles[way], styles[layer], x, bottom);
	for (int i = 0; i < timeline->nr_points; i++) {
		double rate = layer_rate(layer, &points[i]);

		if (i + 1 == timeline->nr_points || rate != layer_rate(layer, &points[i + 1]))
			fprintf(out, "V%.1fH%.1f", bottom - CURVE_HEIGHT * fmin(rate, most) / top,
				x + CHART_WIDTH * timeline->ends[i] / duration(timeline));
	}
	fprintf(out, "V%d\"/>\n", bottom);
}

static void draw_chart(const struct pcie_timeline *timeline, const struct pcie_spot *spot,
		       FILE *out, int x, int y)
{
	struct pcie_pen pen = { x + CHART_WIDTH / 2, y + 28, 10, "dim middle", 0 };
	bool has_traffic = false;

	pcie_svg__box(out, "chart", x, y, CHART_WIDTH, PART_HEIGHT);
	for (enum layer layer = GAPS; spot->series && layer <= MEANS; layer++) {
		for (int way = 0; way < PCIE_NR_DIRECTIONS; way++) {
			/* A point of one sample has no peak apart from its mean. */
			if (!(spot->peaks[way] > 0) || (layer == PEAKS && !timeline->order))
				continue;

			draw_layer(timeline, spot, way, layer, out, x, y + PART_HEIGHT - 1);
			has_traffic = true;
		}
	}
	if (!has_traffic)
		pcie_svg__text(out, pen, "%s",
			       isnan(spot->peaks[PCIE_TO_HOST] + spot->peaks[PCIE_TO_DEVICE]) ?
			       "traffic not known" : "no traffic counted");
}

static void draw_figure(FILE *out, int x, int y, double rate)
{
	struct pcie_pen pen = { x, y, 11, rate > 0 ? "end" : "dim end", 0 };

	if (isnan(rate))
		pcie_svg__text(out, pen, "-");
	else
		pcie_svg__text(out, pen, "%.*f", rate && rate < 10 * MIB ? 1 : 0, rate / MIB);
}

void pcie_scene__draw_device(const struct pcie_scene *scene, const struct pcie_dev *dev, FILE *out,
			     int x, int y)
{
	const struct pcie_spot *spot = &scene->spots[dev->index];

	fprintf(out, "<g id=\"device-%s\">\n", dev->name);
	draw_card(scene, dev, out, x, y);
	draw_chart(&scene->timeline, spot, out, x + CHART_X, y);
	for (int way = 0; way < PCIE_NR_DIRECTIONS; way++) {
		int baseline = y + 14 + 15 * way;

		pcie_draw_arrow(out, x + CHART_X + CHART_WIDTH + 8, baseline - 8, way);
		draw_figure(out, x + MEAN_X, baseline, spot->means[way]);
		draw_figure(out, x + DEVICE_WIDTH, baseline, spot->peaks[way]);
	}
	pcie_svg__text(out, (struct pcie_pen){ x + DEVICE_WIDTH, y + 43, 10, "dim end", 0 }, "%s",
		       pcie_status__name(spot->status));
	fputs("</g>\n", out);
}

/* Labels the charts and figures of the devices below. @y is the baseline. */
void pcie_scene__draw_headings(const struct pcie_scene *scene, FILE *out, int x, int y)
{
	struct pcie_pen pen = { x + CHART_X, y, 10, "dim", 0 };

	pcie_svg__text(out, pen, "0 s");
	pen.x += CHART_WIDTH / 2;
	pen.style = "dim middle";
	pcie_svg__text(out, pen, "payload, in MiB/s");
	pen.x += CHART_WIDTH / 2;
	pen.style = "dim end";
	pcie_svg__text(out, pen, "%.*f s", duration(&scene->timeline) < 100 ? 1 : 0,
		       duration(&scene->timeline));
	pen.x = x + MEAN_X;
	pcie_svg__text(out, pen, "mean");
	pen.x = x + DEVICE_WIDTH;
	pcie_svg__text(out, pen, "peak");
}
