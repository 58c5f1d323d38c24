// SPDX-License-Identifier: GPL-2.0
/* Joins what the rows counted with the links, errors and placement of one device. */
#include "../explain/evidence.h"

#include "../source/description.h"
#include "../source/plan.h"
#include <linux/kernel.h>
#include <math.h>
#include <string.h>

#include "../machine/identity.h"
#include "../machine/link.h"
#include "../traffic/monitor.h"

/* Bytes on the link besides the payload: header, sequence number, CRC and framing. */
#define REQUEST_OVERHEAD	24
#define COMPLETION_OVERHEAD	20
/* Where neither a count nor a setting tells the size of packets. */
#define USUAL_PAYLOAD		256
#define USUAL_READ_REQUEST	512

/* Links go by their lower ends. From an endpoint, this leads up through them, and then to NULL. */
const struct pcie_dev *pcie_dev__next_link(const struct pcie_dev *dev)
{
	do {
		dev = dev->parent;
	} while (dev && dev->parent && pcie_dev__is_downstream_port(dev));

	return dev && dev->parent ? dev : NULL;
}

/* Some devices slow their link while idle. */
struct pcie_rate pcie_evidence__fastest(const struct pcie_evidence *evidence, const struct pcie_dev *dev)
{
	return dev->link ? evidence->history[dev->link->port->index].fastest_below : (struct pcie_rate){};
}

static const struct pcie_row *find_row(const struct pcie_monitor *monitor,
				       const struct pcie_dev *dev)
{
	const struct pcie_row *row;

	list_for_each_entry(row, &monitor->rows, node) {
		if (row->dev == dev)
			return row;
	}
	return NULL;
}

static void get_figures(const struct pcie_row *row, struct pcie_figures *figures)
{
	static const struct pcie_row nothing;

	row = row ?: &nothing;
	pcie_row__figures(row, PCIE_TOTAL, PCIE_PAYLOADS | PCIE_ALL_REQUESTS | PCIE_LATENCIES,
			  figures);

	/* Under load, nearly all payload is that of DMA. */
	if (row->plan && row->plan->measures & PCIE_DIRECTIONS) {
		figures->values[PCIE_INBOUND_WRITE] = figures->values[PCIE_PAYLOAD(PCIE_TO_HOST)];
		figures->values[PCIE_INBOUND_READ] = figures->values[PCIE_PAYLOAD(PCIE_TO_DEVICE)];
	}
}

static double or_else(double value, double fallback)
{
	return isfinite(value) ? value : fallback;
}

/* The bytes a second that @figures put on a link, or NAN. */
static double on_the_wire(const struct pcie_evidence *evidence, const struct pcie_figures *figures,
			  enum pcie_direction direction)
{
	double payload = evidence->sizes.payload ?: USUAL_PAYLOAD;
	double write = or_else(evidence->mean_sizes[PCIE_INBOUND_WRITE], payload);
	double read = or_else(evidence->mean_sizes[PCIE_INBOUND_READ],
			      evidence->sizes.read_request ?: USUAL_READ_REQUEST);
	const double *bytes = figures->values;
	double sum;

	if (direction == PCIE_TO_HOST)
		sum = bytes[PCIE_INBOUND_WRITE] * (1 + REQUEST_OVERHEAD / write) +
		      bytes[PCIE_INBOUND_READ] * REQUEST_OVERHEAD / read +
		      or_else(bytes[PCIE_OUTBOUND_READ], 0) * (1 + COMPLETION_OVERHEAD / payload);
	else
		sum = bytes[PCIE_INBOUND_READ] * (1 + COMPLETION_OVERHEAD / fmin(read, payload)) +
		      or_else(bytes[PCIE_OUTBOUND_WRITE], 0) * (1 + REQUEST_OVERHEAD / payload);
	return sum / figures->seconds;
}

static bool is_within(const struct pcie_dev *dev, const struct pcie_dev *top)
{
	while (dev && dev != top)
		dev = dev->parent;
	return dev;
}

static void add_neighbours(struct pcie_load *load, const struct pcie_evidence *evidence,
			   const struct pcie_monitor *monitor, double capacity)
{
	const struct pcie_row *row;

	list_for_each_entry(row, &monitor->rows, node) {
		struct pcie_figures figures;
		double share;

		if (!is_within(row->dev, load->link->parent) || row->dev->is_bridge ||
		    row->dev == evidence->dev)
			continue;

		get_figures(row, &figures);
		share = or_else(on_the_wire(evidence, &figures, load->direction) / capacity, 0);
		load->all += share;
		if (share > load->neighbours_own) {
			load->neighbours_own = share;
			load->neighbour = row->dev;
		}
	}
}

static void find_fullest_link(struct pcie_evidence *evidence, const struct pcie_monitor *monitor,
			      const struct pcie_figures *port, enum pcie_direction direction)
{
	const struct pcie_dev *link;

	evidence->loads[direction] = (struct pcie_load){ .all = NAN };
	for (link = evidence->dev; link && link->link; link = pcie_dev__next_link(link)) {
		double capacity = pcie_rate__capacity(pcie_evidence__fastest(evidence, link));
		struct pcie_load load = { .link = link, .direction = direction };
		double of_port = on_the_wire(evidence, port, direction) / capacity;

		if (!capacity)
			continue;

		evidence->capacity = fmin(evidence->capacity ?: capacity, capacity);
		load.own = on_the_wire(evidence, &evidence->figures, direction) / capacity;
		load.all = load.own;
		add_neighbours(&load, evidence, monitor, capacity);
		/* The port also sees the CPU's accesses, and functions that have no figures. */
		if (link->parent->nr_endpoints == link->root->nr_endpoints)
			load.all = fmax(load.all, of_port);
		else if (isnan(load.all))
			evidence->unknown_load = fmax(evidence->unknown_load, of_port);

		if (load.all > or_else(evidence->loads[direction].all, -1))
			evidence->loads[direction] = load;
	}
}

/* NULL if no link's load is known. */
const struct pcie_load *pcie_evidence__fullest(const struct pcie_evidence *evidence)
{
	const struct pcie_load *loads = evidence->loads;

	if (!loads[PCIE_TO_HOST].link)
		return NULL;
	return &loads[loads[PCIE_TO_DEVICE].all > loads[PCIE_TO_HOST].all];
}

static void gather_packets(struct pcie_evidence *evidence, const struct pcie_row *row,
			   const struct pcie_figures *port)
{
	for (int flow = 0; flow < PCIE_OUTBOUND_READ; flow++) {
		int direction = flow == PCIE_INBOUND_WRITE ? PCIE_TO_HOST : PCIE_TO_DEVICE;

		evidence->mean_sizes[flow] = (port->values[flow] ?: NAN) /
					     (port->values[PCIE_REQUESTS(direction)] ?: NAN);
		evidence->port_shares[flow] = evidence->figures.values[flow] /
					      evidence->figures.seconds /
					      (port->values[flow] / port->seconds);
	}

	evidence->pmu = row && row->plan && row->plan->measures & PCIE_LATENCIES ? row->plan->pmu : NULL;
	for (int i = 0; evidence->pmu && i < evidence->pmu->nr_latencies; i++) {
		double packets = port->values[PCIE_PACKETS(i)] ?: NAN;

		evidence->latencies[i] = port->values[PCIE_CYCLES(i)] / packets;
		for (int flow = 0; flow < PCIE_OUTBOUND_READ; flow++) {
			if (!strcmp(evidence->pmu->latencies[i], evidence->pmu->desc->packets[flow] ?: ""))
				evidence->mean_sizes[flow] = (port->values[flow] ?: NAN) / packets;
		}
	}
}

static void gather_traffic(struct pcie_evidence *evidence, const struct pcie_monitor *monitor)
{
	const struct pcie_dev *dev = evidence->dev;
	const struct pcie_row *port_row = find_row(monitor, dev->root);
	const struct pcie_row *own_row = find_row(monitor, dev);
	struct pcie_figures port;
	bool has_flows;

	evidence->shares_port = dev->root->nr_endpoints > 1;
	get_figures(port_row, &port);
	get_figures(own_row ?: evidence->shares_port ? NULL : port_row, &evidence->figures);

	/* The flows are not known, but the time is, and so is the port's payload each way. */
	has_flows = !port_row || !port_row->plan || !(port_row->plan->measures & PCIE_DIRECTIONS);
	if (!has_flows && evidence->shares_port) {
		evidence->figures = port;
		for (int i = 0; i < PCIE_NR_MEASURES; i++)
			evidence->figures.values[i] = NAN;
	}

	for (int flow = 0; flow < PCIE_NR_FLOWS; flow++) {
		const struct pcie_figures *from =
			BIT(flow) & PCIE_INBOUND ? &evidence->figures : &port;

		evidence->rates[flow] = has_flows ? from->values[flow] / from->seconds : NAN;
	}

	gather_packets(evidence, port_row, &port);
	for (int i = 0; i < PCIE_NR_DIRECTIONS; i++) {
		evidence->port_rates[i] = port.values[PCIE_PAYLOAD(i)] / port.seconds;
		find_fullest_link(evidence, monitor, &port, i);
	}

	if (port_row)
		pcie_row__figures(port_row, PCIE_TOTAL, BIT(PCIE_DUPLICATES), &port);
	evidence->duplicates = port.values[PCIE_DUPLICATES];
}

/* For an endpoint below a root port, once the run has ended. */
void pcie_evidence__gather(struct pcie_evidence *evidence, const struct pcie_monitor *monitor,
			   struct pcie_dev *dev, bool has_nodes)
{
	*evidence = (struct pcie_evidence){
		.dev = dev,
		.sizes = pcie_dev__sizes(dev),
		.history = monitor->history,
		.max_link = pcie_dev__max_rate(dev),
		.has_nodes = has_nodes,
		.node = pcie_dev__node(dev),
		.nanoseconds = monitor->updated_at,
	};
	evidence->link = pcie_evidence__fastest(evidence, dev);
	gather_traffic(evidence, monitor);

	for (const struct pcie_dev *above = dev; above; above = above->parent) {
		evidence->knows_errors |= monitor->history[above->index].knows_errors;
		for (int i = 0; i < PCIE_NR_SEVERITIES; i++)
			evidence->errors[i] += monitor->history[above->index].errors_of_run[i];
	}

	if (has_nodes && evidence->node >= 0) {
		struct pcie_locality now = pcie_locality__of_interrupts(monitor->machine, dev);

		/* A driver that is bound anew starts from 0. */
		evidence->interrupts.near = fmax(now.near - monitor->history[dev->index].interrupts.near, 0);
		evidence->interrupts.far = fmax(now.far - monitor->history[dev->index].interrupts.far, 0);
		evidence->command = pcie_locality__of_command(dev);
	}
}
