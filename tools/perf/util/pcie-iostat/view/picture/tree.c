// SPDX-License-Identifier: GPL-2.0
/* Lays the machine out: a box for each NUMA node, with a tree from its root ports to the right. */
#include "draw.h"

#include <limits.h>
#include <linux/kernel.h>
#include <math.h>

#include "../../machine/identity.h"
#include "../../traffic/monitor.h"

#define BRIDGE_WIDTH	104
/* The length of a wire between two parts. */
#define WIRE		18
#define LEVEL_WIDTH	(BRIDGE_WIDTH + WIRE + GAUGE_WIDTH + WIRE)
#define NODE_HEADING	32
#define NODE_INDENT	28
#define GAP		12
/* A machine is drawn in columns if it would be taller than this many times its width. */
#define MAX_ASPECT	2.5

struct layout {
	const struct pcie_scene *scene;
	FILE *out;
	/* From the root ports to the cards, which line up, and across a column. */
	int tree_width, column_width;
	/* The column that is being filled, and where its next box goes. */
	int x, y, nr_in_column;
	int cards_per_column;
};

static int nr_cards(const struct layout *layout, const struct pcie_dev *dev)
{
	return layout->scene->spots[dev->index].nr_cards;
}

static void draw_wire(const struct layout *layout, int x, int y, int to_x, int to_y)
{
	pcie_svg__line(layout->out, "wire", x, y + PART_HEIGHT / 2, to_x, to_y + PART_HEIGHT / 2);
}

static void draw_bridge(const struct layout *layout, const struct pcie_dev *dev, const char *kind,
			int x, int y, int nr_rows)
{
	struct pcie_pen pen = { x + BRIDGE_WIDTH / 2, y + 20, 11, "bold middle", 0 };

	pcie_svg__box(layout->out, "bridge", x, y, BRIDGE_WIDTH,
		      (nr_rows - 1) * ROW_HEIGHT + PART_HEIGHT);
	if (!pcie_dev__is_downstream_port(dev))
		pen.y -= 7;
	pcie_svg__text(layout->out, pen, "%s", kind);
	pen = (struct pcie_pen){ pen.x, pen.y + 14, 11, "middle", 0 };
	pcie_svg__text(layout->out, pen, "%s", dev->name);
}

static void draw_function(const struct layout *layout, const struct pcie_dev *dev, int x, int y);

/* Draws what is below a port, whose own box begins at @x. */
static void draw_below_port(const struct layout *layout, const struct pcie_dev *port, int x, int y)
{
	int gauge = x + BRIDGE_WIDTH + WIRE, fork = gauge + GAUGE_WIDTH + WIRE / 2, next = y;

	draw_wire(layout, x + BRIDGE_WIDTH, y, fork, y);
	pcie_scene__draw_link(layout->scene, port->first_child->link, layout->out, gauge, y);
	for (const struct pcie_dev *dev = port->first_child; dev; dev = dev->next_sibling) {
		if (!nr_cards(layout, dev))
			continue;

		draw_wire(layout, fork, y, x + LEVEL_WIDTH, next);
		draw_function(layout, dev, x + LEVEL_WIDTH, next);
		next += ROW_HEIGHT * nr_cards(layout, dev);
	}
}

static bool is_switch(const struct pcie_dev *top)
{
	for (const struct pcie_dev *dev = top->first_child; dev; dev = dev->next_sibling) {
		if (dev->is_bridge && pcie_dev__is_express(dev))
			return true;
	}
	return false;
}

/* A switch is one box, with the address of a downstream port beside each link that leaves it. */
static void draw_switch(const struct layout *layout, const struct pcie_dev *top, int x, int y)
{
	struct pcie_pen pen = { x + BRIDGE_WIDTH / 2, y + 42, 10, "dim middle", 0 };

	draw_bridge(layout, top, is_switch(top) ? "Switch" : "Bridge", x, y,
		    nr_cards(layout, top));
	for (const struct pcie_dev *dev = top->first_child; dev; dev = dev->next_sibling) {
		if (!nr_cards(layout, dev))
			continue;

		if (dev->is_bridge) {
			pcie_svg__text(layout->out, pen, "port %s", dev->name);
			draw_below_port(layout, dev, x, y);
		} else {
			draw_function(layout, dev, x + BRIDGE_WIDTH, y);
		}
		y += ROW_HEIGHT * nr_cards(layout, dev);
		pen.y = y + 27;
	}
}

/* Draws @dev and all below it. A wire has come as far as @x. */
static void draw_function(const struct layout *layout, const struct pcie_dev *dev, int x, int y)
{
	int card = layout->x + NODE_INDENT + layout->tree_width;

	if (!dev->is_bridge) {
		draw_wire(layout, x, y, card, y);
		pcie_scene__draw_device(layout->scene, dev, layout->out, card, y);
	} else if (dev->parent) {
		draw_switch(layout, dev, x, y);
	} else {
		draw_bridge(layout, dev, pcie_dev__is_root_port(dev) ? "Root port" : "Bridge", x, y,
			    1);
		draw_below_port(layout, dev, x, y);
	}
}

/* Returns the first function from @dev on that is drawn on a root bus of @node, or NULL. */
static const struct pcie_dev *find_root(const struct layout *layout, const struct pcie_dev *dev,
					int node)
{
	while (dev && (dev->parent || !nr_cards(layout, dev) || pcie_dev__node(dev) != node))
		dev = dev->next;
	return dev;
}

/* Draws a box with as much of a node as the column takes. Returns the rest, or NULL. */
static const struct pcie_dev *draw_node(struct layout *layout, const struct pcie_dev *first,
					int node)
{
	int x = layout->x + NODE_INDENT, y = layout->y + NODE_HEADING, nr = 0;
	struct pcie_pen pen = { layout->x + GAP, layout->y + 21, 13, "bold", 0 };
	const struct pcie_dev *dev, *rest = first;

	while (rest && layout->nr_in_column + nr < layout->cards_per_column) {
		nr += nr_cards(layout, rest);
		rest = find_root(layout, rest->next, node);
	}

	pcie_svg__box(layout->out, "node", layout->x, layout->y, layout->column_width,
		      NODE_HEADING + nr * ROW_HEIGHT + 4);
	if (node < 0)
		pcie_svg__text(layout->out, pen, "Host");
	else
		pcie_svg__text(layout->out, pen, "NUMA node %d", node);
	pcie_scene__draw_headings(layout->scene, layout->out, x + layout->tree_width, y - 7);

	for (dev = first; dev != rest; dev = find_root(layout, dev->next, node)) {
		pcie_svg__line(layout->out, "wire", layout->x + GAP + 4, pen.y + 6, x,
			       y + PART_HEIGHT / 2);
		draw_function(layout, dev, x, y);
		y += ROW_HEIGHT * nr_cards(layout, dev);
	}
	layout->y = y + 4 + GAP;
	layout->nr_in_column += nr;
	return rest;
}

/* Returns the lowest node above @node that has something to draw, or INT_MAX. */
static int next_node(const struct layout *layout, int node)
{
	int next = INT_MAX;

	for (struct pcie_dev *dev = layout->scene->monitor->machine->devs; dev; dev = dev->next) {
		if (!dev->parent && nr_cards(layout, dev) && pcie_dev__node(dev) > node)
			next = min(next, pcie_dev__node(dev));
	}
	return next;
}

static void measure(struct layout *layout)
{
	int total = 0;
	double aspect;

	for (struct pcie_dev *dev = layout->scene->monitor->machine->devs; dev; dev = dev->next) {
		int width = 0;

		if (dev->is_bridge || !nr_cards(layout, dev))
			continue;

		for (const struct pcie_link *link = dev->link; link; link = link->above)
			width += LEVEL_WIDTH;
		/* It is behind a bridge, or within a switch, and has no link of its own. */
		if (dev->parent && !pcie_dev__is_downstream_port(dev->parent))
			width += BRIDGE_WIDTH + WIRE;
		layout->tree_width = max(layout->tree_width, width);
		total++;
	}
	layout->column_width = NODE_INDENT + layout->tree_width + DEVICE_WIDTH + GAP;

	aspect = (double)total * ROW_HEIGHT / layout->column_width;
	layout->cards_per_column = ceil(total / ceil(sqrt(aspect / MAX_ASPECT)));
}

/* Returns the size of what it has drawn. */
struct pcie_size pcie_scene__draw_machine(const struct pcie_scene *scene, FILE *out, int x, int y)
{
	struct layout layout = { .scene = scene, .out = out, .x = x, .y = y };
	const struct pcie_dev *devs = scene->monitor->machine->devs;
	int bottom = y;

	if (!scene->spots)
		return (struct pcie_size){};

	measure(&layout);
	for (int node = next_node(&layout, INT_MIN); node < INT_MAX;
	     node = next_node(&layout, node)) {
		const struct pcie_dev *dev = find_root(&layout, devs, node);

		while (dev) {
			if (layout.nr_in_column >= layout.cards_per_column) {
				layout.x += layout.column_width + GAP;
				layout.y = y;
				layout.nr_in_column = 0;
			}
			dev = draw_node(&layout, dev, node);
			bottom = max(bottom, layout.y);
		}
	}
	return (struct pcie_size){ layout.x + layout.column_width - x, bottom - y };
}
