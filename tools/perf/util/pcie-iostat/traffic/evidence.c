// SPDX-License-Identifier: GPL-2.0
/* Joins what the rows counted with the links, errors, settings and placement of one device. */
#include "evidence.h"

#include <linux/kernel.h>
#include <linux/time64.h>
#include <math.h>

#include "../machine/demand.h"
#include "../machine/identity.h"
#include "../machine/peers.h"
#include "../machine/quirks.h"
#include "../source/plan.h"
#include "monitor.h"
#include "row-flux.h"
#include "thresholds.h"

/* A device that has its port to itself is counted by the port's row. */
static const struct pcie_history *counter_of(const struct pcie_monitor *monitor,
					     const struct pcie_dev *dev)
{
	const struct pcie_history *own = &monitor->history[dev->index];

	return own->row || dev->root->nr_endpoints > 1 ? own : &monitor->history[dev->root->index];
}

static void get_figures(const struct pcie_row *row, unsigned long measures,
			struct pcie_figures *figures)
{
	static const struct pcie_row nothing;

	pcie_row__figures(row ?: &nothing, PCIE_TOTAL, measures, figures);
}

/* What only a PMU counts. It is of no use from one that is wrong about the payload. */
static void gather_packets(struct pcie_evidence *evidence, const struct pcie_row *port_row)
{
	const struct pcie_row *row = port_row && !pcie_row__is_disputed(port_row) ? port_row : NULL;
	struct pcie_figures figures;

	for (int flow = 0; flow < PCIE_NR_INBOUND_FLOWS; flow++)
		evidence->mean_sizes[flow] = pcie_row__mean_packet(row, flow);

	get_figures(row, BIT(PCIE_DUPLICATES), &figures);
	evidence->duplicates = figures.values[PCIE_DUPLICATES];

	/* Before Linux 6.18, a driver never starts the counters of duplicates and of requests. */
	if (!evidence->duplicates && isnan(fmax(evidence->mean_sizes[PCIE_INBOUND_READ],
						evidence->mean_sizes[PCIE_INBOUND_WRITE])))
		evidence->duplicates = NAN;

	get_figures(row, PCIE_LATENCIES, &figures);
	evidence->pmu = row && pcie_row__nr_latencies(row) ? row->plan->pmu : NULL;
	for (int i = 0; i < PCIE_MAX_LATENCIES; i++)
		evidence->latencies[i] = pcie_figures__mean_latency(&figures, i);

	evidence->pmu_counts_only_bytes =
		row && row->plan &&
		!(row->plan->port_measures & (PCIE_ALL_REQUESTS | PCIE_LATENCIES));
}

static void gather_traffic(struct pcie_evidence *evidence, const struct pcie_monitor *monitor)
{
	const struct pcie_row *port_row = monitor->history[evidence->dev->root->index].row;
	const struct pcie_history *own = counter_of(monitor, evidence->dev);
	struct pcie_figures *figures = &evidence->figures, port;
	const struct pcie_link *link = pcie_dev__lowest_link(evidence->dev->root);
	const struct pcie_link_use *top = link ? pcie_monitor__link_use(monitor, link) : NULL;
	double rate;

	get_figures(own->row, PCIE_PAYLOADS, figures);
	get_figures(port_row, PCIE_PAYLOADS, &port);
	for (int flow = 0; flow < PCIE_NR_FLOWS; flow++) {
		const struct pcie_figures *from = BIT(flow) & PCIE_INBOUND ? figures : &port;

		evidence->rates[flow] = pcie_figures__rate(from, flow);
	}

	rate = fmax(evidence->rates[PCIE_OUTBOUND_READ] + evidence->rates[PCIE_OUTBOUND_WRITE], 0);
	for (int flow = 0; flow < PCIE_NR_INBOUND_FLOWS; flow++) {
		int way = pcie_payload__direction(flow);
		double mean = own->use ? own->use->flux[way].payload : NAN;

		evidence->port_rates[way] = pcie_figures__rate(&port, PCIE_PAYLOAD(way));
		if (!port_row && top && top->has_some)
			evidence->port_rates[way] = top->flux[way].payload;
		evidence->peak_rates[way] = isnan(mean) ? NAN :
					    fmax(own->use->peaks[way].highest, mean);
		evidence->dma_rates[flow] = isnan(evidence->rates[flow]) || isnan(mean) ?
					    mean : evidence->rates[flow];
		evidence->port_shares[flow] = evidence->dma_rates[flow] / evidence->port_rates[way];
		rate += evidence->dma_rates[flow];
	}
	evidence->bytes = rate * figures->seconds;
	evidence->may_have_zeroes = pcie_figures__are_indirect(figures) &&
				    pcie_dev__may_write_zeroes(evidence->dev);
	gather_packets(evidence, port_row);
}

/* @load has its mean. */
static void add_peak(struct pcie_load *load, const struct pcie_peak *peak, double unit,
		     bool is_full_on_average)
{
	load->peak = isnan(load->mean) ? NAN : fmax(peak->highest / unit, load->mean);
	load->share_full = isnan(load->mean) ? NAN : peak->seconds_full / peak->seconds;
	load->is_full = is_full_on_average ||
			(load->share_full >= pcie_thresholds.least_share &&
			 peak->seconds_full >= pcie_thresholds.least_seconds);
}

/* The share of a full link that @dev took while it was full, or NAN. */
static double share_of(const struct pcie_monitor *monitor, const struct pcie_dev *dev,
		       const struct pcie_hop *hop, int way)
{
	const struct pcie_peak *peak = &pcie_monitor__link_use(monitor, hop->link)->peaks[way];
	const struct pcie_history *history = &monitor->history[dev->index];
	double mean = history->use ? pcie_flux__load(&history->use->flux[way], hop->rate) : NAN;
	int depth = 0;

	for (const struct pcie_link *link = dev->link; link != hop->link; link = link->above)
		depth++;
	if (isnan(mean) || !peak->seconds_full || depth >= PCIE_MAX_SHARED_LINKS)
		return mean;
	return history->use->while_full[depth][way] / peak->seconds_full;
}

static double seconds_at_line_rate(const struct pcie_monitor *monitor, const struct pcie_dev *dev,
				   int way)
{
	return monitor->history[dev->index].use->peaks[way].seconds_full;
}

static void find_shares(struct pcie_hop *hop, int way, const struct pcie_monitor *monitor,
			const struct pcie_dev *own)
{
	struct pcie_load *load = &hop->loads[way];
	const struct pcie_dev *port = hop->link->port;
	double seconds_full = pcie_monitor__link_use(monitor, hop->link)->peaks[way].seconds_full;
	double sum = 0;

	for (const struct pcie_dev *dev = port; dev; dev = pcie_dev__walk(port, dev)) {
		double share = dev->is_bridge ? NAN : share_of(monitor, dev, hop, way);

		sum += fmax(share, 0);
		if (dev == own) {
			load->own = share;
		} else if (share > load->neighbours_own) {
			load->neighbours_own = share;
			load->neighbour = dev;
			load->neighbour_fills_line = 2 * seconds_at_line_rate(monitor, dev, way) >
						     seconds_full;
		}
	}
	/* Headers are estimated, and can make the parts exceed the whole. */
	load->own /= fmax(sum, 1);
	load->neighbours_own /= fmax(sum, 1);
}

static void gather_load(struct pcie_hop *hop, int way, const struct pcie_monitor *monitor,
			const struct pcie_dev *dev)
{
	const struct pcie_link_use *use = pcie_monitor__link_use(monitor, hop->link);
	const struct pcie_flux *flux = &use->flux[way];
	struct pcie_load *load = &hop->loads[way];

	load->mean = use->has_some ? pcie_flux__load(flux, hop->rate) : NAN;
	add_peak(load, &use->peaks[way], 1, use->has_some && pcie_flux__fills(flux, hop->rate));
	load->peak_if_split = load->mean ? load->peak / load->mean *
					   pcie_flux__load_if_split(flux, hop->rate) : load->peak;
	if (load->peak_if_split > 1) {
		load->mean = fmin(load->mean, 1);
		load->peak = fmin(load->peak, 1);
		load->peak_if_split = 1;
	}
	if (load->is_full)
		find_shares(hop, way, monitor, dev);
}

/* A link can have thousands of functions below it, so they share one reading. */
static struct pcie_link_facts facts_of(const struct pcie_monitor *monitor,
				       const struct pcie_link *link)
{
	struct pcie_link_use *use = pcie_monitor__link_use(monitor, link);

	if (use->facts_read_at != monitor->updated_at) {
		use->facts = (struct pcie_link_facts){
			.best = pcie_link__best_rate(link),
			.max = pcie_dev__max_rate(link->dev),
			.demand = pcie_link__demand(link),
			.port_settings = pcie_dev__settings(link->port),
			.dev_settings = pcie_dev__settings(link->dev),
		};
		use->facts_read_at = monitor->updated_at;
	}
	return use->facts;
}

static void gather_hop(struct pcie_evidence *evidence, const struct pcie_monitor *monitor,
		       const struct pcie_link *link)
{
	const struct pcie_link_use *use = pcie_monitor__link_use(monitor, link);
	struct pcie_hop *hop = &evidence->hops[evidence->nr_hops++];

	*hop = (struct pcie_hop){
		.link = link,
		.rate = pcie_link_use__rate(use),
		.facts = facts_of(monitor, link),
		.is_busy = use->lead >= pcie_thresholds.busy_bytes,
		.lacks_some = use->lacks_some,
	};
	evidence->had_zeroes |= use->had_zeroes;
	evidence->has_unread_link |= !hop->facts.best.width;
	evidence->capacity = fmin(evidence->capacity, pcie_rate__capacity(hop->rate));
	for (int way = 0; way < PCIE_NR_DIRECTIONS; way++)
		gather_load(hop, way, monitor, evidence->dev);

	if (hop->facts.port_settings.redirects_peers && link->above && !evidence->redirector &&
	    link->port->parent->nr_endpoints > link->port->nr_endpoints)
		evidence->redirector = link->port;
}

static void gather_links(struct pcie_evidence *evidence, const struct pcie_monitor *monitor)
{
	const struct pcie_link *link = pcie_dev__own_link(evidence->dev);

	for (; link && evidence->nr_hops < PCIE_MAX_DEPTH; link = link->above) {
		if (!pcie_monitor__believes_link(monitor, link))
			evidence->has_nominal_link |= link->kind != PCIE_INNER_LINK;
		else if (pcie_monitor__link_use(monitor, link)->fastest.width)
			gather_hop(evidence, monitor, link);
		else
			evidence->has_unread_link |= pcie_dev__is_express(link->port);
	}
}

static void gather_line(struct pcie_evidence *evidence, const struct pcie_row_use *use)
{
	evidence->line_rate = use && use->line_rate ? use->line_rate : NAN;
	for (int way = 0; use && way < PCIE_NR_DIRECTIONS; way++) {
		struct pcie_load *load = &evidence->line_loads[way];

		load->mean = use->flux[way].payload / evidence->line_rate;
		add_peak(load, &use->peaks[way], evidence->line_rate,
			 pcie_flux__fills_line(&use->flux[way], evidence->line_rate));
	}
}

static void gather_errors(struct pcie_evidence *evidence, const struct pcie_monitor *monitor,
			  const struct pcie_dev *dev)
{
	struct pcie_reporter *reporter = &evidence->reporters[evidence->nr_reporters++];
	const struct pcie_history *history = &monitor->history[dev->index];

	reporter->dev = dev;
	if (history->errors) {
		evidence->knows_errors = true;
		reporter->counts = *history->errors;
		for (int i = 0; i < PCIE_NR_ERROR_COUNTS; i++)
			evidence->errors[i] += history->errors->during[i];
	}

	if (history->has_error_bits) {
		struct pcie_error_bits now = pcie_dev__error_bits(dev), old = history->error_bits;

		reporter->old_bits = old;
		reporter->new_bits.correctable = now.correctable & ~old.correctable;
		reporter->new_bits.uncorrectable = now.uncorrectable & ~old.uncorrectable;
	}
}

static void gather_locality(struct pcie_evidence *evidence, const struct pcie_monitor *monitor,
			    const struct pcie_placement *placement)
{
	struct pcie_locality now = pcie_locality__of_interrupts(monitor->machine, evidence->dev);
	struct pcie_locality before = monitor->history[evidence->dev->index].interrupts;
	struct pcie_figures figures;

	evidence->node_share = pcie_node__share_of_cpus(evidence->node);
	/* A driver that is bound anew starts from 0. */
	evidence->interrupts.near = fmax(now.near - before.near, 0);
	evidence->interrupts.far = fmax(now.far - before.far, 0);
	evidence->command = pcie_placement__locality(placement, evidence->node);

	get_figures(counter_of(monitor, evidence->dev)->row, PCIE_INBOUND | BIT(PCIE_REMOTE),
		    &figures);
	evidence->dma.far = figures.values[PCIE_REMOTE];
	evidence->dma.near = figures.values[PCIE_INBOUND_READ] +
			     figures.values[PCIE_INBOUND_WRITE] - evidence->dma.far;
}

/* Notes how things are with an endpoint as the run starts. */
void pcie_monitor__begin_evidence(struct pcie_monitor *monitor, const struct pcie_dev *dev,
				  const struct pcie_placement *placement)
{
	if (placement->has_nodes)
		monitor->history[dev->index].interrupts =
			pcie_locality__of_interrupts(monitor->machine, dev);

	/* Where the kernel counts errors, it also clears these bits. */
	for (; dev; dev = dev->parent) {
		struct pcie_history *history = &monitor->history[dev->index];

		if (!history->errors && !history->has_error_bits && dev->root->is_bridge &&
		    !pcie_dev__is_asleep(dev)) {
			history->error_bits = pcie_dev__error_bits(dev);
			history->has_error_bits = true;
		}
	}
}

/* For an endpoint, at the end of an interval of a run that takes samples. */
void pcie_evidence__gather(struct pcie_evidence *evidence, struct pcie_monitor *monitor,
			   const struct pcie_dev *dev, const struct pcie_placement *placement)
{
	*evidence = (struct pcie_evidence){
		.dev = dev,
		.shares_port = dev->root->nr_endpoints > 1,
		.is_virtual_function = sysfs_dir__has(dev->dir, "physfn"),
		.is_external = pcie_dev__is_external(dev),
		.has_hidden_uplink = pcie_dev__has_hidden_uplink(dev->root),
		.settings = pcie_dev__settings(dev),
		.capacity = NAN,
		.has_nodes = placement->has_nodes,
		.node = pcie_dev__node(dev),
		.seconds = (double)monitor->updated_at / NSEC_PER_SEC,
	};
	gather_traffic(evidence, monitor);
	gather_links(evidence, monitor);
	gather_line(evidence, counter_of(monitor, dev)->use);
	for (; dev && evidence->nr_reporters < PCIE_MAX_DEPTH; dev = dev->parent)
		gather_errors(evidence, monitor, dev);
	if (evidence->has_nodes && evidence->node >= 0)
		gather_locality(evidence, monitor, placement);
}

/* The link with the highest peak in @direction, or NULL if no load is known. */
const struct pcie_hop *pcie_evidence__fullest(const struct pcie_evidence *evidence,
					      enum pcie_direction direction)
{
	const struct pcie_hop *fullest = NULL;

	for (const struct pcie_hop *hop = evidence->hops; hop < evidence->hops + evidence->nr_hops;
	     hop++) {
		if (hop->loads[direction].peak > (fullest ? fullest->loads[direction].peak : -1))
			fullest = hop;
	}
	return fullest;
}

/* The highest load of any link on the way, in either direction. NAN if its own is not known. */
double pcie_evidence__peak(const struct pcie_evidence *evidence, bool if_split)
{
	double peak = NAN;

	for (int way = 0; way < PCIE_NR_DIRECTIONS; way++) {
		const struct pcie_hop *hop = pcie_evidence__fullest(evidence, way);

		if (hop && !isnan(evidence->hops->loads[way].peak))
			peak = fmax(peak, if_split ? hop->loads[way].peak_if_split :
						     hop->loads[way].peak);
	}
	return peak;
}
