// SPDX-License-Identifier: GPL-2.0
/* The collector's metrics of each link: its speed, its width and its load. */
#include <linux/kernel.h>

#include "../traffic/monitor.h"
#include "../traffic/recent.h"
#include "prometheus.h"

enum { SPEED, MAX_SPEED, WIDTH, MAX_WIDTH, PEAK, LOAD, FULL };

static const struct {
	const char *name, *type, *help;
} metrics[] = {
	[SPEED] = { "pcie_link_speed_transfers_per_second", "gauge",
		    "The speed that the link runs at." },
	[MAX_SPEED] = { "pcie_link_max_speed_transfers_per_second", "gauge",
			"The highest speed that both of its ends can do." },
	[WIDTH] = { "pcie_link_width_lanes", "gauge", "The width that the link runs at." },
	[MAX_WIDTH] = { "pcie_link_max_width_lanes", "gauge",
			"The most lanes that both of its ends have." },
	[PEAK] = { "pcie_link_peak_load_ratio", "gauge",
		   "The highest recent share of the link that payload and headers took." },
	[LOAD] = { "pcie_link_load_seconds_total", "counter",
		   "Time for which payload and headers took the link. Its rate is the mean load." },
	[FULL] = { "pcie_link_full_seconds_total", "counter", "Time for which the link was full." },
};

static void print_rate(const struct pcie_series *series, int metric,
		       const struct pcie_recent *recent, const struct pcie_link *link)
{
	struct pcie_rate rate = link->rate;

	if (metric == MAX_SPEED || metric == MAX_WIDTH)
		rate = pcie_recent__best_rate(recent, link);
	if (rate.width)
		pcie_series__print(series, PCIE_LABELS("port", link->port->name), 0,
				   metric < WIDTH ? rate.speed * 1e9 : rate.width);
}

static void print_loads(const struct pcie_series *series, int metric,
			const struct pcie_recent *recent, const struct pcie_link *link)
{
	for (int way = 0; way < PCIE_NR_DIRECTIONS; way++) {
		struct pcie_recent_load load;

		if (!pcie_recent__load(recent, link, way, &load))
			continue;

		pcie_series__print(series, PCIE_LABELS("port", link->port->name,
						       "direction", pcie_direction__label(way)),
				   4, metric == PEAK ? load.peak :
				      metric == LOAD ? load.load_seconds : load.full_seconds);
	}
}

/* The speed of a link inside a card, or in a virtual machine, limits nothing. */
bool pcie_prometheus__has_link(const struct pcie_monitor *monitor, const struct pcie_link *link)
{
	return monitor->history[link->port->index].is_watched &&
	       pcie_monitor__believes_link(monitor, link);
}

void pcie_prometheus__print_links(FILE *out, const struct pcie_recent *recent)
{
	const struct pcie_machine *machine = recent->monitor->machine;

	for (size_t metric = 0; metric < ARRAY_SIZE(metrics); metric++) {
		struct pcie_series series = pcie_metric__begin(out, metrics[metric].name,
							       metrics[metric].type,
							       metrics[metric].help);

		for (int i = 0; i < machine->nr_links; i++) {
			const struct pcie_link *link = &machine->links[i];

			if (!pcie_prometheus__has_link(recent->monitor, link))
				continue;

			series.address = link->dev->name;
			if (metric < PEAK)
				print_rate(&series, metric, recent, link);
			else
				print_loads(&series, metric, recent, link);
		}
	}
}
