/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_LIVE_H
#define __PERF_PCIE_IOSTAT_LIVE_H

#include "../base/names.h"
#include "../traffic/fill.h"
#include "../traffic/recent.h"
#include "live-terminal.h"

struct intlist;

/* In intervals. */
#define LIVE_HISTORY	60

/* One direction of a node in the last interval. A figure that is not known is NAN. */
struct live_way {
	/* The payload in bytes a second, and the highest so far. */
	double rate, peak;
	/* As in struct pcie_fill. */
	double load;
	bool is_full, is_partial;
};

/* The busier direction of an earlier interval. */
struct live_moment {
	float rate, load;
	bool is_full;
};

/*
 * A line of the screen: a device, or a link that is not just one device's. It holds
 * copies, since the machine may be scanned anew before a key has it drawn again.
 */
struct live_node {
	/* That of the device, or of the port above the link. */
	char address[PCIE_ADDRESS_SIZE];
	/* The port above its link. It is empty on a root bus. */
	char port[PCIE_ADDRESS_SIZE];
	/* A device's names, or what kind of thing is below a link. It may be empty. */
	char names[PCIE_ABRIDGED_SIZE];
	bool is_link, is_present;
	/* The nearest link above it that has a node, and the number of devices below it. */
	struct live_node *parent;
	int nr_devices;

	/* Zero if its link is not known, or is nominal. */
	struct pcie_rate rate;
	enum pcie_status status;
	bool is_estimate;
	struct live_way ways[PCIE_NR_DIRECTIONS];
	/* The latest is first. */
	struct live_moment history[LIVE_HISTORY];
	int nr_moments;
	/* On its way since the start, or NAN. */
	double errors;

	/* The ID of its worst finding, or NULL. */
	const char *finding;
	char verdict[320];
	/* Of a device: all that --explain would say, or NULL. */
	char *explanation;
	/* When these three were set, by the monitor's clock. */
	u64 judged_at;

	/* For live-order.c. These figures ignore small changes, so that lines keep their places. */
	double steady_rate, steady_load, rank;
	bool is_chosen, is_placed;
	/* The devices below a link that the tree leaves out. */
	int nr_folded;
	struct live_node *first_child, *last_child, *next_sibling;
};

/* All that --live knows about the machine. */
struct live_nodes {
	/* Of every node so far, by address. */
	struct intlist *all;
	/* The devices, with those that were removed, and the links that are there now. */
	struct live_node **list;
	int nr;
	/* Some address is outside domain 0. */
	bool has_domains;
};

/* What it takes to give the nodes their verdicts. */
struct live_judge {
	struct live_nodes *nodes;
	struct pcie_recent recent;
	/* The text of pci.ids, or NULL. */
	char *ids;
};

enum live_order { LIVE_BY_TRAFFIC, LIVE_BY_LOAD, LIVE_BY_FINDING, LIVE_BY_ADDRESS, LIVE_NR_ORDERS };

/* Which nodes are listed, and in what order. */
struct live_lines {
	enum live_order order;
	bool is_flat;
	/* The tree has every node, and not only as many of the foremost as fit. */
	bool is_unfolded;
	/* The node that the user has moved to. Until then, the cursor stays on the first line. */
	struct live_node *selected;

	struct live_node **list;
	int nr;
	/* The lines that have the cursor, and that are at the top of the screen. */
	int cursor, top;
};

/* live-nodes.c */
int live_nodes__update(struct live_nodes *nodes, struct pcie_monitor *monitor);
struct live_node *live_nodes__find(const struct live_nodes *nodes, const struct pcie_dev *dev);
void live_nodes__exit(struct live_nodes *nodes);

/* live-judge.c */
int live_judge__init(struct live_judge *judge, struct live_nodes *nodes,
		     struct pcie_monitor *monitor);
void live_judge__add_interval(struct live_judge *judge);
void live_judge__exit(struct live_judge *judge);

/* live-order.c */
void live_lines__arrange(struct live_lines *lines, struct live_nodes *nodes, int room);
void live_lines__move(struct live_lines *lines, struct live_nodes *nodes, int room, int steps);

/* live-table.c */
void live_table__draw(struct live_screen *screen, const struct live_nodes *nodes,
		      const struct live_lines *lines, int room);

/* live-page.c */
extern const char live_help[];
bool live_page__draw(struct live_screen *screen, const char *text, int *top, int room);

#endif /* __PERF_PCIE_IOSTAT_LIVE_H */
