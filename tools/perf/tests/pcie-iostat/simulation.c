// SPDX-License-Identifier: GPL-2.0
/* Feeds rows with the readings that a run would get, on a clock of its own. */
#include "simulation.h"

#include <errno.h>
#include <linux/kernel.h>
#include <linux/sizes.h>
#include <linux/zalloc.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "util/pcie-iostat/source/description.h"
#include "util/pcie-iostat/source/plan.h"

#define REQUEST_BYTES	SZ_128K
/* Completions and descriptors, as a share of the data. */
#define OVERHEAD	0.005
/* From the reading before a change of turns to the one after. The change is halfway. */
#define SWITCH_NS	(40 * NSEC_PER_USEC)

static const struct pcie_pmu_description desc = { .counters = 2 };

static double data_until(const struct load *load, u64 time)
{
	return load->burst_bytes *
	       (time / load->period + fmin((double)(time % load->period) / load->burst_time, 1));
}

static double kernel_until(const struct load *load, u64 time)
{
	if (load->kind == DISK)
		return floor(data_until(load, time - load->delay) / REQUEST_BYTES) * REQUEST_BYTES;
	return data_until(load, load->delay ? time - time % load->delay : time);
}

static struct pcie_kernel_reading read_kernel(const struct load *load, u64 from, u64 to)
{
	struct pcie_kernel_reading kernel = { .is_known = load->kind != USER_SPACE_DRIVER };
	double bytes = kernel.is_known ? kernel_until(load, to) - kernel_until(load, from) : 0;

	kernel.bytes[PCIE_TO_HOST] = bytes;
	kernel.bytes[PCIE_TO_DEVICE] = load->zeroes * (to - from) / SECOND;
	if (load->kind == DISK) {
		double waiting = data_until(load, to) - kernel_until(load, to);

		kernel.read = bytes;
		kernel.most_in_flight = ceil(waiting / REQUEST_BYTES) * REQUEST_BYTES;
		kernel.in_flight[PCIE_TO_HOST] = kernel.most_in_flight;
	} else {
		kernel.has_interface = true;
		kernel.received = bytes;
		kernel.received_age = load->delay ? from % load->delay + to - from : 0;
	}
	return kernel;
}

/* Does what pcie_monitor__read_row() does. */
static void read_port(const struct load *load, struct simulated_port *port, u64 now)
{
	u64 from = port->origin + port->read_at, to = port->origin + now;
	struct pcie_reading reading = {
		.elapsed = to - from,
		.measures = PCIE_INBOUND,
		.kernel = read_kernel(load, from, to),
	};
	struct pcie_count count = { .enabled = reading.elapsed };

	port->truth += (1 + OVERHEAD) * (data_until(load, to) - data_until(load, from));
	if (port->group.has_switched && port->group.is_on)
		from += reading.elapsed / 2;
	else if (!port->group.is_on)
		to = from + (port->group.has_switched ? reading.elapsed / 2 : 0);

	count.running = to - from;
	reading.counts[PCIE_INBOUND_READ] = count;
	count.value = data_until(load, to) - data_until(load, from);
	count.value *= 1 + OVERHEAD - load->missed;
	reading.counts[PCIE_INBOUND_WRITE] = count;

	pcie_check__add(&port->row->check, &reading);
	if (reading.elapsed)
		pcie_row__add(port->row, &reading);
	memcpy(port->row->in_flight, reading.kernel.in_flight, sizeof(port->row->in_flight));
	port->group.has_switched = false;
	port->read_at = now;
}

static void read_ports(struct simulation *sim, u64 now)
{
	for (int i = 0; i < sim->nr_ports; i++)
		read_port(sim->load, &sim->ports[i], now);
}

/* Returns when the next turn ends. */
static u64 change_turns(struct simulation *sim, u64 now)
{
	if (!pcie_pmus__switch(&sim->pmus, /*is_enabled=*/true, /*ends_turn=*/true))
		return UINT64_MAX;

	for (int i = 0; i < sim->nr_ports; i++) {
		if (sim->ports[i].group.has_switched)
			read_port(sim->load, &sim->ports[i], now + SWITCH_NS);
	}
	return now + SWITCH_NS + pcie_turn__length(sim->interval ?: now);
}

static void update(struct simulation *sim, bool ends_interval)
{
	for (int i = 0; i < sim->nr_ports; i++)
		sim->pmu->is_disputed |= pcie_check__has_failed(&sim->ports[i].row->check);

	for (int i = 0; ends_interval && i < sim->nr_ports; i++) {
		struct simulated_port *port = &sim->ports[i];

		pcie_row__settle(port->row);
		pcie_row__figures(port->row, PCIE_INTERVAL, PCIE_INBOUND, &port->figures);
		if (port->figures.status == PCIE_ESTIMATE)
			port->largest_interval = fmax(port->largest_interval,
						      port->figures.values[PCIE_INBOUND_WRITE]);
		pcie_row__restart(port->row, PCIE_INTERVAL);
	}
}

/* Gives each port a row that has counted nothing yet. */
int simulation__init(struct simulation *sim)
{
	const struct pcie_dev dev = { .name = "0000:00:00.0", .nr_endpoints = 1 };

	pcie_pmus__init(&sim->pmus);
	sim->pmu = pcie_pmus__get(&sim->pmus, "simulated", &desc, /*die=*/-1);
	if (!sim->pmu)
		return -ENOMEM;

	sim->pmu->is_crowded = true;
	for (int i = 0; i < sim->nr_ports; i++) {
		struct simulated_port *port = &sim->ports[i];
		struct pcie_plan *plan = zalloc(sizeof(*plan));

		port->row = pcie_row__new(&dev);
		if (!plan || !port->row)
			return -ENOMEM;

		*plan = (struct pcie_plan){ .pmu = sim->pmu, .measures = PCIE_INBOUND };
		port->group = (struct pcie_group){ .plan = plan, .leader = -1, .counters = 1 };
		list_add_tail(&port->group.node, &sim->pmu->groups);
		if (pcie_row__set_plan(port->row, plan))
			return -ENOMEM;
	}
	return 0;
}

/* Initialises @sim too. */
int simulation__run(struct simulation *sim)
{
	u64 period = sim->interval ?: 100 * MS, next_update = period, turn_ends, now = 0;

	if (simulation__init(sim))
		return -ENOMEM;

	srandom(sim->seed);
	for (int i = 0; i < sim->nr_ports; i++) {
		sim->ports[i].origin = 100 * SECOND + random() % 9973 * sim->load->period / 9973;
		read_port(sim->load, &sim->ports[i], 0);
	}

	turn_ends = change_turns(sim, 0);
	while (now < sim->duration) {
		now = max(min(next_update, turn_ends), now + SWITCH_NS);
		read_ports(sim, now);
		if (now >= next_update) {
			update(sim, sim->interval || now >= sim->duration);
			next_update += period;
		}
		if (now >= turn_ends)
			turn_ends = change_turns(sim, now);
	}

	for (int i = 0; i < sim->nr_ports; i++)
		pcie_row__figures(sim->ports[i].row, PCIE_TOTAL, PCIE_INBOUND,
				  &sim->ports[i].figures);
	return 0;
}

void simulation__exit(struct simulation *sim)
{
	for (int i = 0; i < sim->nr_ports && sim->ports[i].row; i++)
		pcie_row__delete(sim->ports[i].row);
	pcie_pmus__exit(&sim->pmus);
}
