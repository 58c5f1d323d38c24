// SPDX-License-Identifier: GPL-2.0
/* Draws the lines of --live, with as many columns as the screen has room for. */
#include "live.h"

#include <linux/kernel.h>
#include <math.h>
#include <string.h>

#include "../traffic/thresholds.h"

/* A line starts with the mark of a finding, and a space. */
#define MARGIN		2
#define PERCENT_WIDTH	4
#define MIN_NAME_WIDTH	12
#define MAX_NAME_WIDTH	40
#define NR_LEVELS	8
#define CELL_SIZE	(PCIE_ABRIDGED_SIZE + 1)

static const struct glyphs {
	const char *filled, *empty, *cut;
	const char *branch, *last_branch, *trunk;
	const char *levels[NR_LEVELS];
} glyph_sets[] = {
	{ "#", ".", "~", "|-", "`-", "| ", { ".", ":", "-", "=", "+", "*", "%", "#" } },
	{ "\u25a0", "\u00b7", "\u2026", "\u251c\u2500", "\u2514\u2500", "\u2502 ",
	  { "\u2581", "\u2582", "\u2583", "\u2584", "\u2585", "\u2586", "\u2587", "\u2588" } },
};

struct table {
	struct live_screen *screen;
	const struct glyphs *glyphs;
	bool is_flat;
	/* How much of the start of each address is left out. */
	int domain_length;
	/* The width of each column, or 0. Each direction has a bar, a rate and a peak. */
	int port, name, link, bar, rate, peak, history, errors, finding;
	/* What is left of the screen's width. */
	int room;
};

static int depth_of(const struct table *table, const struct live_node *node)
{
	return table->is_flat || !node->parent ? 0 : 1 + depth_of(table, node->parent);
}

static char *name_link(const struct live_node *node, char *text)
{
	scnprintf(text, CELL_SIZE, node->rate.width ? "%gx%d" : "-", node->rate.speed,
		  node->rate.width);
	return text;
}

/* Widens a column, of which a line has @nr, to @width if that fits. */
static void widen(struct table *table, int *column, int nr, int width)
{
	int more = nr * (width - *column + !*column);

	if (width > *column && more <= table->room) {
		table->room -= more;
		*column = width;
	}
}

/* The columns get their room in the order of their use. Only the first few fit in 40. */
static void lay_out(struct table *table, const struct live_nodes *nodes)
{
	int name = MIN_NAME_WIDTH, link = strlen("link"), port = strlen("00:00.0"), errors = 0;
	char text[CELL_SIZE];

	for (int i = 0; i < nodes->nr; i++) {
		const struct live_node *node = nodes->list[i];

		name = max(name, 2 * depth_of(table, node) + live_text__width(node->names));
		link = max_t(int, link, strlen(name_link(node, text)));
		port = max(port, (int)strlen(node->port) - table->domain_length);
		errors |= node->errors > 0;
	}
	name = min(name, MAX_NAME_WIDTH);

	table->name = MIN_NAME_WIDTH;
	table->bar = 4;
	table->room = table->screen->width - MARGIN - table->name -
		      2 * (1 + table->bar + 1 + PERCENT_WIDTH);
	widen(table, &table->history, 1, 4);
	widen(table, &table->rate, 2, 6);
	widen(table, &table->name, 1, min(name, 18));
	widen(table, &table->bar, 2, 8);
	widen(table, &table->history, 1, 7);
	widen(table, &table->errors, 1, errors ? 6 : 0);
	widen(table, &table->link, 1, link);
	widen(table, &table->port, 1, port);
	widen(table, &table->finding, 1, strlen("busy-neighbour"));
	widen(table, &table->name, 1, name);
	widen(table, &table->bar, 2, min(10, table->bar + table->room / 2));
	widen(table, &table->errors, 1, 6);
	if (table->finding)
		widen(table, &table->peak, 2, 6);
	widen(table, &table->bar, 2, min(table->bar + table->room / 4, 50));
	widen(table, &table->history, 1, min(table->history + table->room, LIVE_HISTORY));
}

static void put_left(const struct table *table, enum live_style style, int width, const char *text)
{
	if (width) {
		live_screen__put(table->screen, style, " ");
		live_screen__cell(table->screen, style, width, text);
	}
}

static void put_right(const struct table *table, enum live_style style, int width, const char *text)
{
	char padded[CELL_SIZE];

	scnprintf(padded, sizeof(padded), "%*s", width, text);
	put_left(table, style, width, padded);
}

static void draw_heading(const struct table *table)
{
	struct live_screen *screen = table->screen;

	live_screen__put(screen, LIVE_REVERSE, " ");
	put_left(table, LIVE_REVERSE, table->port, "port");
	put_left(table, LIVE_REVERSE, table->name, "device");
	put_right(table, LIVE_REVERSE, table->link, "link");
	for (int i = 0; i < PCIE_NR_DIRECTIONS; i++) {
		put_left(table, LIVE_REVERSE, table->bar + 1 + PERCENT_WIDTH,
			 i ? "to device" : "to host");
		put_right(table, LIVE_REVERSE, table->rate, "MiB/s");
		put_right(table, LIVE_REVERSE, table->peak, "peak");
	}
	put_left(table, LIVE_REVERSE, table->history,
		 table->history < (int)strlen("history") ? "hist" : "history");
	put_right(table, LIVE_REVERSE, table->errors, "errors");
	put_left(table, LIVE_REVERSE, table->finding, "finding");
	live_screen__cell(screen, LIVE_REVERSE, screen->width, "");
}

static void draw_trunks(const struct table *table, const struct live_node *node, int depth)
{
	if (depth <= 0)
		return;

	draw_trunks(table, node->parent, depth - 1);
	live_screen__put(table->screen, LIVE_FAINT,
			 node->next_sibling ? table->glyphs->trunk : "  ");
}

/* A name that is too long loses its middle, since names differ most at their ends. */
static void draw_name(const struct table *table, const struct live_node *node, bool is_selected)
{
	enum live_style style = is_selected ? LIVE_REVERSE : node->is_link ? LIVE_BOLD : LIVE_PLAIN;
	int depth = min(depth_of(table, node), table->name / 5), width = table->name - 2 * depth;
	struct live_screen *screen = table->screen;
	const char *name = node->names;
	char port[CELL_SIZE], folded[CELL_SIZE];

	live_screen__put(screen, LIVE_PLAIN, " ");
	draw_trunks(table, node->parent, depth - 1);
	if (depth)
		live_screen__put(screen, LIVE_FAINT, node->next_sibling ? table->glyphs->branch :
				 table->glyphs->last_branch);

	if (node->is_link && !table->port) {
		scnprintf(port, sizeof(port), "port %s", node->port + table->domain_length);
		name = (int)strlen(port) > width ? port + strlen("port ") : port;
	}
	if (node->nr_folded && !table->is_flat &&
	    scnprintf(folded, sizeof(folded), "%s +%d", name, node->nr_folded) <= width)
		name = folded;
	if (live_text__width(name) > width) {
		int tail = (width - 1) / 2;

		live_screen__cell(screen, style, width - 1 - tail, name);
		live_screen__put(screen, style, table->glyphs->cut);
		name = live_text__skip(name, live_text__width(name) - tail);
		width = tail;
	}
	live_screen__cell(screen, style, width, name);
}

static enum live_style style_of(double load, bool is_full)
{
	return is_full ? LIVE_BAD : load >= pcie_thresholds.nearly_full ? LIVE_WARNING : LIVE_GOOD;
}

static char *name_rate(double rate, bool is_estimate, char *text)
{
	scnprintf(text, CELL_SIZE, isnan(rate) ? "-" : "%s%.*f", is_estimate ? "~" : "",
		  rate < 99.95 * MIB, rate / MIB);
	return text;
}

static void draw_glyphs(const struct table *table, enum live_style style, int nr, const char *glyph)
{
	char text[256] = "", *end = text;

	while (nr-- > 0 && end + strlen(glyph) < text + sizeof(text))
		end = stpcpy(end, glyph);
	live_screen__put(table->screen, style, text);
}

/* A link is full below 100%, so its bar is then drawn full. No other bar is. */
static void draw_bar(const struct table *table, const struct live_way *way)
{
	int percent = lrint(100 * way->load), filled = lrint(way->load * table->bar);
	char text[CELL_SIZE];

	filled = way->is_full ? table->bar : min(max(filled, !!percent), table->bar - 1);
	live_screen__put(table->screen, LIVE_PLAIN, " ");
	draw_glyphs(table, style_of(way->load, way->is_full), filled, table->glyphs->filled);
	draw_glyphs(table, LIVE_FAINT, table->bar - filled, table->glyphs->empty);

	scnprintf(text, sizeof(text), "%s%d%%", way->is_partial && percent < 100 ? ">" : "",
		  percent);
	put_right(table, way->is_full ? LIVE_BAD : percent ? LIVE_PLAIN : LIVE_FAINT, PERCENT_WIDTH,
		  text);
}

static void draw_way(const struct table *table, const struct live_node *node,
		     const struct live_way *way)
{
	bool has_trouble = node->status == PCIE_REMOVED || node->status == PCIE_PMU_GONE;
	int width = table->bar + 1 + PERCENT_WIDTH;
	char rate[CELL_SIZE], text[CELL_SIZE];

	name_rate(way->rate, node->is_estimate, rate);
	if (!isnan(way->load)) {
		draw_bar(table, way);
	} else if (isnan(way->rate) && has_trouble) {
		put_left(table, LIVE_BAD, width, pcie_status__name(node->status));
	} else {
		/* On a narrow screen, the rate is all that there is to show. */
		scnprintf(text, sizeof(text), table->rate || isnan(way->rate) ? "-" : "%sM/s",
			  rate);
		put_right(table, LIVE_PLAIN, width, text);
	}
	put_right(table, way->rate >= MIB / 20 ? LIVE_PLAIN : LIVE_FAINT, table->rate, rate);
	put_right(table, LIVE_FAINT, table->peak,
		  name_rate(isnan(way->rate) ? way->peak ?: NAN : way->peak, false, text));
}

/* The newest is on the right. Where a link's capacity is not known, the peak stands in for it. */
static void draw_history(const struct table *table, const struct live_node *node)
{
	double peak = fmax(node->ways[PCIE_TO_HOST].peak, node->ways[PCIE_TO_DEVICE].peak);

	live_screen__put(table->screen, LIVE_PLAIN, table->history ? " " : "");
	for (int age = table->history - 1; age >= 0; age--) {
		const struct live_moment *then = &node->history[age];
		double height = isnan(then->load) ? then->rate / peak : then->load;
		enum live_style style = style_of(then->load, then->is_full);
		const char *glyph = " ";

		if (age < node->nr_moments && then->rate >= pcie_thresholds.busy_bytes) {
			glyph = table->glyphs->levels[then->is_full ? NR_LEVELS - 1 :
						      (int)(fmin(height, 1) * (NR_LEVELS - 1))];
		} else if (age < node->nr_moments && !isnan(then->rate)) {
			glyph = "_";
			style = LIVE_FAINT;
		}
		live_screen__put(table->screen, style, glyph);
	}
}

static void draw_node(const struct table *table, const struct live_node *node, bool is_selected)
{
	const char *port = *node->port ? node->port + table->domain_length : "-";
	char text[CELL_SIZE];

	live_screen__put(table->screen, LIVE_BAD, node->finding || !node->is_present ? "!" : " ");
	put_left(table, LIVE_FAINT, table->port, port);
	draw_name(table, node, is_selected);
	put_right(table, LIVE_PLAIN, table->link, name_link(node, text));
	draw_way(table, node, &node->ways[PCIE_TO_HOST]);
	draw_way(table, node, &node->ways[PCIE_TO_DEVICE]);
	draw_history(table, node);

	scnprintf(text, sizeof(text), node->errors < 1e6 ? "%.0f" : "%.0e", node->errors);
	put_right(table, node->errors > 0 ? LIVE_BAD : LIVE_FAINT, table->errors,
		  node->is_link ? "" : isnan(node->errors) ? "-" : text);
	put_left(table, LIVE_BAD, node->finding ? table->finding : 0, node->finding);
}

/* Draws the heading, and below it up to @room lines. */
void live_table__draw(struct live_screen *screen, const struct live_nodes *nodes,
		      const struct live_lines *lines, int room)
{
	struct table table = {
		.screen = screen,
		.glyphs = &glyph_sets[screen->has_unicode],
		.is_flat = lines->is_flat,
		.domain_length = nodes->has_domains ? 0 : strlen("0000:"),
	};

	lay_out(&table, nodes);
	draw_heading(&table);
	for (int i = lines->top; i < min(lines->nr, lines->top + room); i++) {
		live_screen__go_to_line(screen, screen->line + 1);
		draw_node(&table, lines->list[i], i == lines->cursor);
	}
}
