// SPDX-License-Identifier: GPL-2.0
/*
 * A month of good health must not hide today's fault, nor an old fault stay for ever. So a run
 * with no end is cut into windows, and each gives the evidence of a short run of its own.
 */
#include "recent.h"

#include <errno.h>
#include <linux/kernel.h>
#include <linux/time64.h>
#include <math.h>
#include <string.h>

#include "../machine/by-address.h"
#include "../machine/classdev.h"
#include "monitor.h"
#include "thresholds.h"
#include "util/intlist.h"
#include "util/strlist.h"

/* A window has this many intervals, unless that would make it shorter or longer than these. */
#define WINDOW_INTERVALS	5
#define MIN_WINDOW_NS		NSEC_PER_SEC
#define MAX_WINDOW_NS		(5 * NSEC_PER_SEC)
#define RECENT_INTERVALS	15
#define MIN_RECENT_WINDOWS	3
/* Interrupts and the facts of healthy links take many files, so one window in these reads them. */
#define SURVEY_WINDOWS		12

/*
 * The traffic of a window. It is the sum of the samples, and not the difference of the counters,
 * which would include bytes of the window before that a NIC has counted late.
 */
struct mean {
	struct pcie_flux sums[PCIE_NR_DIRECTIONS];
	double seconds[PCIE_NR_DIRECTIONS];
	/* The time that samples have covered in the present interval. */
	double sampled;
};

struct recent_link {
	struct mean mean;
	bool has_load;
	double load_seconds[PCIE_NR_DIRECTIONS], full_seconds[PCIE_NR_DIRECTIONS];
	/* Those of the latest windows. One that is not in use has not ended. */
	struct {
		u64 ended_at;
		float loads[PCIE_NR_DIRECTIONS];
	} peaks[RECENT_INTERVALS + 1];
	struct pcie_rate best;
};

struct recent_interrupts {
	struct pcie_locality where;
	double node_share;
	/* Since the last survey. */
	bool was_busy;
};

static double seconds_since(const struct pcie_recent *recent, u64 time)
{
	return (double)(recent->monitor->updated_at - time) / NSEC_PER_SEC;
}

static void add_scaled(struct pcie_flux *sum, const struct pcie_flux *flux, double factor)
{
	sum->payload += factor * flux->payload;
	sum->requests += factor * flux->requests;
	sum->completions += factor * flux->completions;
	sum->split += factor * flux->split;
}

/* Its payload is NAN if too little is known to tell a steady load from a burst. */
static struct pcie_flux mean_flux(const struct mean *mean, int way)
{
	double seconds = mean->seconds[way];
	struct pcie_flux flux = {};

	add_scaled(&flux, &mean->sums[way],
		   seconds >= pcie_thresholds.least_seconds ? 1 / seconds : NAN);
	return flux;
}

/*
 * Returns for how many of a span's @seconds its flux stands. A PMU whose events take turns can
 * have figures for an interval and none for its samples, so the interval fills their gaps.
 */
static double take_time(struct mean *mean, enum pcie_span span, double seconds, bool is_known)
{
	double gap = seconds - mean->sampled;

	if (span == PCIE_SAMPLE) {
		mean->sampled += is_known ? seconds : 0;
		return is_known ? seconds : 0;
	}
	mean->sampled = 0;
	return is_known && gap >= pcie_thresholds.least_seconds ? gap : 0;
}

static void add_link(struct recent_link *own, const struct pcie_link_use *use, double seconds)
{
	struct pcie_rate rate = pcie_link_use__rate(use);

	for (int way = 0; seconds && way < PCIE_NR_DIRECTIONS; way++) {
		const struct pcie_flux *flux = &use->flux[way];
		double load = pcie_flux__load(flux, rate);

		if (isnan(load))
			continue;

		/* What is beyond the link's capacity cannot have crossed it in this time. */
		add_scaled(&own->mean.sums[way], flux, seconds / fmax(load, 1));
		own->mean.seconds[way] += seconds;
		own->load_seconds[way] += seconds * fmin(load, 1);
		own->full_seconds[way] += pcie_flux__fills(flux, rate) ? seconds : 0;
		own->has_load = true;
	}
}

static void add_row(struct mean *mean, const struct pcie_flux *flux, enum pcie_span span,
		    double seconds)
{
	bool is_known = !isnan(flux[PCIE_TO_HOST].payload) || !isnan(flux[PCIE_TO_DEVICE].payload);

	seconds = take_time(mean, span, seconds, is_known);
	for (int way = 0; seconds && way < PCIE_NR_DIRECTIONS; way++) {
		if (isnan(flux[way].payload))
			continue;

		add_scaled(&mean->sums[way], &flux[way], seconds);
		mean->seconds[way] += seconds;
	}
}

static void add_span(struct pcie_recent *recent, enum pcie_span span, double seconds)
{
	const struct pcie_monitor *monitor = recent->monitor;
	const struct pcie_row *row;

	for (int i = 0; i < monitor->machine->nr_links; i++) {
		const struct pcie_link *link = &monitor->machine->links[i];
		const struct pcie_link_use *use = pcie_monitor__link_use(monitor, link);
		struct recent_link *own;

		own = pcie_by_address__findnew(recent->links, link->port, sizeof(*own));
		if (own)
			add_link(own, use, take_time(&own->mean, span, seconds, use->has_some));
	}

	pcie_monitor__for_each_row(monitor, row) {
		struct mean *mean;

		if (!row->dev)
			continue;

		mean = pcie_by_address__findnew(recent->rows, row->dev, sizeof(*mean));
		if (mean)
			add_row(mean, monitor->history[row->dev->index].use->flux, span, seconds);
	}
}

/* For pcie_view::sample. */
void pcie_recent__add_sample(struct pcie_recent *recent)
{
	add_span(recent, PCIE_SAMPLE, seconds_since(recent, recent->sampled_at));
	recent->sampled_at = recent->monitor->updated_at;
}

/* For pcie_view::interval. Returns whether it is time for pcie_recent__end_window(). */
bool pcie_recent__add_interval(struct pcie_recent *recent)
{
	struct pcie_monitor *monitor = recent->monitor;

	pcie_monitor__add_up(monitor, PCIE_INTERVAL);
	add_span(recent, PCIE_INTERVAL, seconds_since(recent, recent->reported_at));
	recent->reported_at = monitor->updated_at;

	/* An interval ends a little late, so take the one that is nearest to the window's end. */
	return !recent->nr_windows ||
	       monitor->updated_at + monitor->request.interval / 2 >=
	       recent->judged_at + recent->window;
}

/* With no target, a card such as a USB controller is judged too. */
bool pcie_recent__judges(const struct pcie_recent *recent, const struct pcie_dev *dev)
{
	const struct pcie_monitor *monitor = recent->monitor;

	if (dev->is_bridge)
		return false;
	if (strlist__empty(monitor->request.targets))
		return pcie_dev__moves_data(dev) || (dev->link && dev->link->dev == dev);

	while (dev && !monitor->history[dev->index].is_target)
		dev = dev->parent;
	return dev;
}

/* Has the monitor read the links and the errors of devices that have no row. */
static void watch_devices(struct pcie_recent *recent)
{
	struct pcie_monitor *monitor = recent->monitor;

	for (struct pcie_dev *dev = monitor->machine->devs; dev; dev = dev->next) {
		if (!pcie_recent__judges(recent, dev))
			continue;

		for (const struct pcie_dev *above = dev; above; above = above->parent)
			monitor->history[above->index].is_watched = true;
	}
}

/* The highest load in the present window, as the evidence has it. */
static double peak_so_far(const struct recent_link *own, const struct pcie_link_use *use, int way)
{
	struct pcie_flux mean = mean_flux(&own->mean, way);
	double peak = fmax(use->peaks[way].seconds ? use->peaks[way].highest : NAN,
			   pcie_flux__load(&mean, pcie_link_use__rate(use)));

	return peak > 1 ? 1 : peak;
}

/* Leaves the window's means where the evidence takes them from, and starts new ones. */
static void hand_over_means(struct pcie_recent *recent)
{
	const struct pcie_monitor *monitor = recent->monitor;

	for (struct pcie_dev *dev = monitor->machine->devs; dev; dev = dev->next) {
		const struct pcie_history *history = &monitor->history[dev->index];
		struct recent_link *link = pcie_by_address__find(recent->links, dev);
		struct mean *row = pcie_by_address__find(recent->rows, dev);

		if (link && history->below) {
			int slot = recent->nr_windows % ARRAY_SIZE(link->peaks);

			link->peaks[slot].ended_at = monitor->updated_at;
			for (int i = 0; i < PCIE_NR_DIRECTIONS; i++) {
				link->peaks[slot].loads[i] = peak_so_far(link, history->below, i);
				history->below->flux[i] = mean_flux(&link->mean, i);
			}
			history->below->has_some = link->mean.seconds[PCIE_TO_HOST] ||
						   link->mean.seconds[PCIE_TO_DEVICE];
			link->mean = (struct mean){};
		}
		if (row && history->use) {
			for (int i = 0; i < PCIE_NR_DIRECTIONS; i++)
				history->use->flux[i] = mean_flux(row, i);
			*row = (struct mean){};
		}
	}
}

static void restart_link(struct pcie_recent *recent, const struct pcie_link *link)
{
	const struct pcie_monitor *monitor = recent->monitor;
	struct pcie_link_use *use = pcie_monitor__link_use(monitor, link);
	struct recent_link *own = pcie_by_address__findnew(recent->links, link->port, sizeof(*own));
	bool was_read = use->facts_read_at && use->facts_read_at == monitor->updated_at;

	if (own && monitor->history[link->port->index].is_watched)
		own->best = was_read ? use->facts.best : pcie_link__best_rate(link);

	memset(use->peaks, 0, sizeof(use->peaks));
	use->fastest = link->rate;
	use->lead = 0;
	use->had_zeroes = false;
}

static void restart_function(struct pcie_history *history)
{
	if (history->errors)
		memset(history->errors->during, 0, sizeof(history->errors->during));
	history->has_error_bits = false;

	if (history->use) {
		memset(history->use->peaks, 0, sizeof(history->use->peaks));
		memset(history->use->while_full, 0, sizeof(history->use->while_full));
		history->use->had_zeroes = false;
		/* A network port can come back at another speed. */
		history->use->knows_limits = false;
	}
}

static void begin_window(struct pcie_recent *recent, const struct pcie_placement *placement)
{
	struct pcie_monitor *monitor = recent->monitor;
	struct pcie_machine *machine = monitor->machine;

	for (int i = 0; i < machine->nr_devs; i++)
		restart_function(&monitor->history[i]);
	for (struct pcie_dev *dev = machine->devs; dev; dev = dev->next) {
		if (pcie_recent__judges(recent, dev))
			pcie_monitor__begin_evidence(monitor, dev, placement);
	}
	for (int i = 0; i < machine->nr_links; i++)
		restart_link(recent, &machine->links[i]);
}

/* A link that has left its best rate may have another device, so its facts are read anew. */
static void keep_facts(const struct pcie_monitor *monitor)
{
	for (int i = 0; i < monitor->machine->nr_links; i++) {
		const struct pcie_link *link = &monitor->machine->links[i];
		struct pcie_link_use *use = pcie_monitor__link_use(monitor, link);
		struct pcie_rate rate = pcie_link_use__rate(use), best = use->facts.best;

		if (best.width && rate.width == best.width && rate.speed == best.speed)
			use->facts_read_at = monitor->updated_at;
	}
}

/* Bytes a second, or NAN. A device that has its port to itself is counted by the port's row. */
static double mean_payload(const struct pcie_monitor *monitor, const struct pcie_dev *dev)
{
	const struct pcie_row_use *use = monitor->history[dev->index].use;

	if (!use && dev->root->nr_endpoints == 1)
		use = monitor->history[dev->root->index].use;
	return use ? use->flux[PCIE_TO_HOST].payload + use->flux[PCIE_TO_DEVICE].payload : NAN;
}

/* The last survey stands until the next. An idle device's few interrupts say nothing of a load. */
static void recall_interrupts(struct pcie_recent *recent, struct pcie_evidence *evidence)
{
	double peak = fmax(evidence->peak_rates[PCIE_TO_HOST],
			   evidence->peak_rates[PCIE_TO_DEVICE]);
	struct recent_interrupts *own;

	own = pcie_by_address__findnew(recent->interrupts, evidence->dev, sizeof(*own));
	if (!own)
		return;

	own->was_busy |= peak >= fmax(pcie_thresholds.least_load * evidence->capacity,
				      pcie_thresholds.busy_bytes);
	if (evidence->has_nodes) {
		own->where = own->was_busy ? evidence->interrupts : (struct pcie_locality){};
		own->node_share = evidence->node_share;
		own->was_busy = false;
	}
	evidence->has_nodes = true;
	evidence->interrupts = own->where;
	evidence->node_share = own->node_share;
}

/* Shows @judge the evidence about each device since the last call. That overwrites every flux. */
void pcie_recent__end_window(struct pcie_recent *recent, pcie_judge_fn *judge, void *data)
{
	struct pcie_monitor *monitor = recent->monitor;
	double seconds = seconds_since(recent, recent->judged_at);
	struct pcie_placement placement = {};
	struct pcie_evidence evidence;

	if (recent->nr_windows % SURVEY_WINDOWS)
		keep_facts(monitor);
	else
		placement = recent->placement;

	recent->judged_at = monitor->updated_at;
	hand_over_means(recent);
	for (struct pcie_dev *dev = monitor->machine->devs; dev; dev = dev->next) {
		if (!pcie_recent__judges(recent, dev))
			continue;

		pcie_evidence__gather(&evidence, monitor, dev, &placement);
		if (recent->placement.has_nodes)
			recall_interrupts(recent, &evidence);
		evidence.seconds = seconds;
		evidence.bytes = seconds * mean_payload(monitor, dev);
		judge(&evidence, data);
	}
	recent->nr_windows++;
	watch_devices(recent);
	begin_window(recent, &placement);
}

/* For pcie_view::start, in a run that has intervals and has asked for samples and errors. */
int pcie_recent__init(struct pcie_recent *recent, struct pcie_monitor *monitor)
{
	u64 interval = monitor->request.interval;
	u64 window = min_t(u64, max_t(u64, WINDOW_INTERVALS * interval, MIN_WINDOW_NS),
			   MAX_WINDOW_NS);

	*recent = (struct pcie_recent){
		.monitor = monitor,
		.window = window,
		/* Half an interval less, so that a late window is not kept for a whole one more. */
		.memory = max(RECENT_INTERVALS * interval, MIN_RECENT_WINDOWS * window) -
			  interval / 2,
		.links = intlist__new(NULL),
		.rows = intlist__new(NULL),
		.interrupts = intlist__new(NULL),
	};
	if (!recent->links || !recent->rows || !recent->interrupts)
		return -ENOMEM;

	pcie_placement__init(&recent->placement, monitor->machine, /*command=*/0, /*program=*/0);
	watch_devices(recent);
	pcie_monitor__look(monitor);
	begin_window(recent, &recent->placement);
	return 0;
}

void pcie_recent__exit(struct pcie_recent *recent)
{
	pcie_by_address__delete(recent->links);
	pcie_by_address__delete(recent->rows);
	pcie_by_address__delete(recent->interrupts);
	pcie_placement__exit(&recent->placement);
}

/* Returns whether the link's load has ever been known. */
bool pcie_recent__load(const struct pcie_recent *recent, const struct pcie_link *link,
		       enum pcie_direction direction, struct pcie_recent_load *load)
{
	const struct recent_link *own = pcie_by_address__find(recent->links, link->port);

	if (!own || !own->has_load)
		return false;

	load->load_seconds = own->load_seconds[direction];
	load->full_seconds = own->full_seconds[direction];
	load->peak = peak_so_far(own, pcie_monitor__link_use(recent->monitor, link), direction);
	for (size_t i = 0; i < ARRAY_SIZE(own->peaks); i++) {
		if (own->peaks[i].ended_at && pcie_recent__includes(recent, own->peaks[i].ended_at))
			load->peak = fmax(load->peak, own->peaks[i].loads[direction]);
	}
	return true;
}

/* The most that both of its ends could do when the last window ended. */
struct pcie_rate pcie_recent__best_rate(const struct pcie_recent *recent,
					const struct pcie_link *link)
{
	const struct recent_link *own = pcie_by_address__find(recent->links, link->port);

	return own ? own->best : (struct pcie_rate){};
}
