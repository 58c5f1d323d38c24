// SPDX-License-Identifier: GPL-2.0
/* How much of a link the devices below it could use. A NIC can use only what its ports carry. */
#include "demand.h"

#include <linux/kernel.h>
#include <linux/pci_ids.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "classdev.h"
#include "link.h"
#include "machine.h"

/* In bytes a second. */
#define GIGABIT		125e6
#define MAX_PORTS	8
/* What a byte of a frame takes of the link, in packets of 128 bytes with 24 of overhead. */
#define LINK_PER_BYTE	(152.0 / 128)

/* @rates has the bytes a second of each port, or NAN. Several interfaces can stand for one. */
static void add_port(double *rates, unsigned int port, double rate)
{
	rates[port % MAX_PORTS] = fmax(rates[port % MAX_PORTS], rate);
}

static int add_rdma_port(const char *path, const char *name, void *rates)
{
	add_port(rates, atoi(name) - 1, GIGABIT * sysfs_dir__read_number(path, "rate") ?: NAN);
	return 0;
}

static double read_interface_rate(const char *dir)
{
	double megabits = sysfs_dir__read_number(dir, "speed");
	char state[16];

	if (megabits > 0)
		return megabits * GIGABIT / 1000;

	sysfs_dir__read(dir, "operstate", state, sizeof(state));
	return strcmp(state, "down") ? NAN : 0;
}

/* The bytes a second that a function's network ports carry each way: 0 if down, or NAN. */
double pcie_dev__line_rate(const struct pcie_dev *dev)
{
	double rates[MAX_PORTS], sum = NAN;

	if (pcie_dev__is_asleep(dev))
		return NAN;

	for (int i = 0; i < MAX_PORTS; i++)
		rates[i] = NAN;

	for (const struct pcie_classdev *child = dev->classdevs; child; child = child->next) {
		if (child->class == PCIE_RDMA)
			sysfs_dir__for_each(child->dir, "ports", add_rdma_port, rates);
		else if (child->class == PCIE_INTERFACE)
			add_port(rates, sysfs_dir__read_number(child->dir, "dev_port"),
				 read_interface_rate(child->dir));
	}

	for (int i = 0; i < MAX_PORTS; i++) {
		if (!isnan(rates[i]))
			sum = fmax(sum, 0) + rates[i];
	}
	return sum;
}

static double demand_of(const struct pcie_dev *dev)
{
	struct pcie_rate most = pcie_dev__max_rate(pcie_dev__own_link(dev)->dev);
	double line_rate = pcie_dev__line_rate(dev);

	/* Only gigabit cards are built for so small a link. */
	if (isnan(line_rate) && dev->class >> 8 == PCI_BASE_CLASS_NETWORK && most.width &&
	    most.speed <= 5 && most.width <= 4)
		line_rate = GIGABIT;

	return fmin(line_rate * LINK_PER_BYTE, pcie_rate__capacity(most));
}

/* In bytes a second, each way, with headers. */
double pcie_link__demand(const struct pcie_link *link)
{
	double sum = 0;

	for (const struct pcie_dev *dev = link->port; dev; dev = pcie_dev__walk(link->port, dev)) {
		/* A card's further functions may be mere sensors, or share the first's port. */
		if (!dev->is_bridge && (dev == dev->link->dev || pcie_dev__moves_data(dev)) &&
		    !sysfs_dir__has(dev->dir, "physfn"))
			sum += demand_of(dev);
	}
	return sum;
}
