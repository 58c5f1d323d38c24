// SPDX-License-Identifier: GPL-2.0
/* Chooses and orders the lines of --live, and moves its cursor. */
#include "live.h"

#include <linux/kernel.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A figure changes a node's place only when it has moved by this much of itself. */
#define STEADY		0.1
/* A node keeps its place for this many intervals, so that one with bursts does not jump. */
#define MEMORY		5
/* More than any rate in MiB/s. */
#define FIRST		1e9

static void follow(double *steady, double value)
{
	if (fabs(value - *steady) > STEADY * *steady)
		*steady = value;
}

/* Among equals, a node that has a finding or was removed comes first. */
static void set_rank(struct live_node *node, enum live_order order)
{
	bool is_marked = node->finding || !node->is_present;
	double first = 0, rate = 0, load = 0;

	for (int age = 0; age < MEMORY; age++) {
		const struct live_moment *then = &node->history[age];

		first = then->is_full ? FIRST : first;
		rate = fmax(rate, then->rate);
		load = fmax(load, then->load);
	}
	follow(&node->steady_rate, round(rate / MIB));
	follow(&node->steady_load, round(100 * load));

	if (order == LIVE_BY_TRAFFIC)
		node->rank = first + node->steady_rate + is_marked / 2.0;
	else if (order == LIVE_BY_LOAD)
		node->rank = first + node->steady_load + is_marked / 2.0;
	else if (order == LIVE_BY_FINDING)
		node->rank = is_marked * FIRST + node->steady_rate;
	else
		node->rank = 0;
}

static int by_rank(const void *left_entry, const void *right_entry)
{
	const struct live_node *left = *(struct live_node * const *)left_entry;
	const struct live_node *right = *(struct live_node * const *)right_entry;

	if (left->rank != right->rank)
		return left->rank > right->rank ? -1 : 1;
	return (int)(strlen(left->address) - strlen(right->address)) ?:
	       strcmp(left->address, right->address);
}

/* Chooses @node and the links above it, if they fit in @room lines. Returns the room left. */
static int choose(struct live_node *node, int room)
{
	for (struct live_node *above = node; above && !above->is_chosen; above = above->parent)
		room--;
	for (; node && room >= 0; node = node->parent)
		node->is_chosen = true;
	return room;
}

/* Puts @node after its siblings so far, so that a link stands where its foremost node does. */
static void place(struct live_node *node, struct live_node *root)
{
	for (; node && !node->is_placed; node = node->parent) {
		struct live_node *parent = node->parent ?: root;

		if (parent->last_child)
			parent->last_child->next_sibling = node;
		else
			parent->first_child = node;
		parent->last_child = node;
		node->is_placed = true;
	}
}

/* A device that is left out counts for the nearest link that is shown. */
static void count_folded(struct live_node *link)
{
	while (link && !link->is_chosen)
		link = link->parent;
	if (link)
		link->nr_folded++;
}

static void add_branches(struct live_lines *lines, const struct live_node *parent)
{
	for (struct live_node *node = parent->first_child; node; node = node->next_sibling) {
		lines->list[lines->nr++] = node;
		add_branches(lines, node);
	}
}

/* A switch's idle devices must not push the busy ones of the next switch off the screen. */
static void make_tree(struct live_lines *lines, const struct live_nodes *nodes, int room)
{
	struct live_node root = {};

	if (lines->is_unfolded || lines->order == LIVE_BY_ADDRESS)
		room = nodes->nr;
	for (int i = 0; i < nodes->nr; i++) {
		struct live_node *node = nodes->list[i];

		node->is_chosen = false;
		node->is_placed = false;
		node->nr_folded = 0;
		node->first_child = NULL;
		node->last_child = NULL;
		node->next_sibling = NULL;
	}

	room = choose(lines->selected, room);
	for (int i = 0; i < nodes->nr && room > 0; i++)
		room = choose(nodes->list[i], room);
	for (int i = 0; i < nodes->nr; i++) {
		struct live_node *node = nodes->list[i];

		if (node->is_chosen)
			place(node, &root);
		else if (!node->is_link)
			count_folded(node->parent);
	}
	add_branches(lines, &root);
}

/* Before each drawing, for a screen with @room for lines. */
void live_lines__arrange(struct live_lines *lines, struct live_nodes *nodes, int room)
{
	struct live_node **list = reallocarray(lines->list, nodes->nr + 1, sizeof(*list));

	lines->nr = 0;
	if (!list)
		return;

	lines->list = list;
	if (lines->selected && lines->selected->is_link && !lines->selected->is_present)
		lines->selected = NULL;
	for (int i = 0; i < nodes->nr; i++)
		set_rank(nodes->list[i], lines->order);
	qsort(nodes->list, nodes->nr, sizeof(*list), by_rank);

	if (!lines->is_flat)
		make_tree(lines, nodes, room);
	for (; lines->is_flat && lines->nr < nodes->nr; lines->nr++)
		list[lines->nr] = nodes->list[lines->nr];

	lines->cursor = 0;
	for (int i = 0; i < lines->nr; i++) {
		if (list[i] == lines->selected)
			lines->cursor = i;
	}
	lines->top = min(lines->top, max(lines->nr - room, 0));
	lines->top = min(lines->top, lines->cursor);
	lines->top = max(lines->top, lines->cursor - room + 1);
}

/* Moving beyond the last line unfolds the tree, and moving beyond the first folds it again. */
void live_lines__move(struct live_lines *lines, struct live_nodes *nodes, int room, int steps)
{
	if (!lines->nr)
		return;

	lines->selected = lines->list[lines->cursor];
	if (lines->cursor + steps < 0) {
		lines->selected = NULL;
		lines->is_unfolded = false;
		return;
	}
	if (lines->cursor + steps >= lines->nr) {
		lines->is_unfolded = true;
		live_lines__arrange(lines, nodes, room);
	}
	if (lines->nr)
		lines->selected = lines->list[min(lines->cursor + steps, lines->nr - 1)];
}
