// SPDX-License-Identifier: GPL-2.0
/* PCIe links: their speed and width, and what they can carry. */
#include "link.h"

#include <errno.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <stdlib.h>
#include <string.h>

#include "machine.h"
#include "quirks.h"

#define MAX_WIDTH	32

/* Going down from a root port, bridges take turns at the upper and the lower end of a link. */
bool pcie_dev__is_downstream_port(const struct pcie_dev *dev)
{
	return dev->is_bridge && !(dev->parent && pcie_dev__is_downstream_port(dev->parent));
}

static bool has_link_below(const struct pcie_dev *dev)
{
	return dev->first_child && pcie_dev__is_downstream_port(dev);
}

static void add_links_below(struct pcie_machine *machine, const struct pcie_dev *dev)
{
	struct pcie_link *link = dev->link;

	if (has_link_below(dev)) {
		link = &machine->links[machine->nr_links++];
		link->port = dev;
		link->dev = dev->first_child;
		link->above = dev->link;
		link->kind = pcie_link__find_kind(link);
	}
	for (struct pcie_dev *child = dev->first_child; child; child = child->next_sibling) {
		child->link = link;
		add_links_below(machine, child);
	}
}

int pcie_machine__add_links(struct pcie_machine *machine)
{
	int nr = 0;

	for (struct pcie_dev *dev = machine->devs; dev; dev = dev->next)
		nr += has_link_below(dev);

	machine->links = calloc(nr + 1, sizeof(*machine->links));
	if (!machine->links)
		return -ENOMEM;

	for (struct pcie_dev *dev = machine->devs; dev; dev = dev->next) {
		if (!dev->parent)
			add_links_below(machine, dev);
	}
	return 0;
}

void pcie_machine__delete_links(struct pcie_machine *machine)
{
	for (int i = 0; i < machine->nr_links; i++) {
		sysfs_file__close(&machine->links[i].speed_file);
		sysfs_file__close(&machine->links[i].width_file);
		pcie_power_files__close(&machine->links[i].power_files);
	}
	free(machine->links);
}

/* See pcie_dev__is_asleep(). This form keeps the files open. */
bool pcie_power_files__show_sleep(struct pcie_power_files *files, const struct pcie_dev *dev)
{
	char state[16];

	if (dev->parent &&
	    sysfs_file__read(&files->port_status, dev->parent->dir, "power/runtime_status", state,
			     sizeof(state)) && strstarts(state, "suspend"))
		return true;

	sysfs_file__read(&files->state, dev->dir, "power_state", state, sizeof(state));
	return strstarts(state, "D3cold");
}

void pcie_power_files__close(struct pcie_power_files *files)
{
	sysfs_file__close(&files->port_status);
	sysfs_file__close(&files->state);
}

/* The kernel shows "Unknown" for a speed that it does not know, and 255 for a width. */
static struct pcie_rate make_rate(double speed, int width)
{
	if (!(speed > 0) || width <= 0 || width > MAX_WIDTH)
		return (struct pcie_rate){};
	return (struct pcie_rate){ .speed = speed, .width = width };
}

static struct pcie_rate read_rate(const struct pcie_dev *dev, const char *speed, const char *width)
{
	if (pcie_dev__is_asleep(dev))
		return (struct pcie_rate){};
	return make_rate(sysfs_dir__read_number(dev->dir, speed),
			 sysfs_dir__read_number(dev->dir, width));
}

void pcie_link__read(struct pcie_link *link)
{
	const char *dir = link->dev->dir;
	char speed[32] = "", width[8] = "";

	if (!pcie_power_files__show_sleep(&link->power_files, link->dev)) {
		sysfs_file__read(&link->speed_file, dir, "current_link_speed", speed,
				 sizeof(speed));
		sysfs_file__read(&link->width_file, dir, "current_link_width", width,
				 sizeof(width));
	}
	link->rate = make_rate(strtod(speed, NULL), atoi(width));

	/* The port can still tell if the device is asleep, or is a virtual function. */
	if (!link->rate.width)
		link->rate = read_rate(link->port, "current_link_speed", "current_link_width");
}

/* No hypervisor offers a PCIe PMU. A machine that has one models hardware, links included. */
bool pcie_link__is_real(const struct pcie_link *link, bool has_pmu)
{
	return link->kind == PCIE_REAL_LINK || (link->kind == PCIE_VIRTUAL_LINK && has_pmu);
}

/* The most that one end of a link can do. */
struct pcie_rate pcie_dev__max_rate(const struct pcie_dev *dev)
{
	if (pcie_dev__overstates_link(dev))
		return read_rate(dev, "current_link_speed", "current_link_width");
	return read_rate(dev, "max_link_speed", "max_link_width");
}

/* The most that both ends can do. */
struct pcie_rate pcie_link__best_rate(const struct pcie_link *link)
{
	struct pcie_rate port = pcie_dev__max_rate(link->port);
	struct pcie_rate best = pcie_dev__max_rate(link->dev);

	/* Some ports run faster than the maximum that they state. */
	if (port.width) {
		best.speed = min(best.speed, max(port.speed, link->rate.speed));
		best.width = min(best.width, max(port.width, link->rate.width));
	}
	return best;
}

/* The link of the card that @dev is part of, or NULL on a root bus. */
struct pcie_link *pcie_dev__own_link(const struct pcie_dev *dev)
{
	struct pcie_link *link = dev->link;

	while (link && link->kind == PCIE_INNER_LINK && link->above)
		link = link->above;
	return link;
}

/* The lowest link that carries all the traffic of the endpoints within @dev, or NULL. */
struct pcie_link *pcie_dev__lowest_link(const struct pcie_dev *dev)
{
	for (struct pcie_dev *child = dev->first_child; child; child = child->next_sibling) {
		if (dev->nr_endpoints && child->nr_endpoints == dev->nr_endpoints)
			return pcie_dev__lowest_link(child);
	}
	return has_link_below(dev) ? dev->first_child->link : dev->link;
}

bool pcie_rate__is_below(struct pcie_rate rate, struct pcie_rate best)
{
	return rate.width && (rate.speed < best.speed || rate.width < best.width);
}

/* Bytes a second, each way, after line encoding. Of a flit's 256 bytes, 236 are for packets. */
double pcie_rate__capacity(struct pcie_rate rate)
{
	double encoding = 236.0 / 256;

	if (rate.speed < 8)
		encoding = 8.0 / 10;
	else if (rate.speed < PCIE_FLIT_SPEED)
		encoding = 128.0 / 130;

	return rate.speed * 1e9 * encoding * rate.width / 8;
}
