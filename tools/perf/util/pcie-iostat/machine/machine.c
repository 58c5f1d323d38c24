// SPDX-License-Identifier: GPL-2.0
/* Reads the tree of PCI functions from sysfs. */
#include "machine.h"

#include <errno.h>
#include <limits.h>
#include <linux/kernel.h>
#include <linux/pci_ids.h>
#include <linux/string.h>
#include <linux/zalloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../base/refusal.h"
#include "../base/sysfs.h"
#include "classdev.h"
#include "identity.h"
#include "link.h"

/* Takes domain:bus:device.function. */
bool pcie_address__parse(struct pcie_address *address, const char *text)
{
	unsigned int domain, bus, device, function;
	int end;

	if (!*text || text[strspn(text, "0123456789abcdefABCDEF:.")] ||
	    sscanf(text, "%8x:%2x:%2x.%1x%n", &domain, &bus, &device, &function, &end) != 4 ||
	    text[end] || device > 31 || function > 7)
		return false;

	address->domain = domain;
	address->id = bus << 8 | device << 3 | function;
	return true;
}

int pcie_address__cmp(const struct pcie_address *left, const struct pcie_address *right)
{
	if (left->domain != right->domain)
		return left->domain < right->domain ? -1 : 1;
	return left->id - right->id;
}

static int pcie_dev__cmp(const void *left, const void *right)
{
	return pcie_address__cmp(&((const struct pcie_dev *)left)->address,
				 &((const struct pcie_dev *)right)->address);
}

struct pcie_dev *pcie_machine__find(const struct pcie_machine *machine, const char *address)
{
	struct pcie_dev key;

	if (!machine->nr_devs || !pcie_address__parse(&key.address, address))
		return NULL;
	return bsearch(&key, machine->devs, machine->nr_devs, sizeof(key), pcie_dev__cmp);
}

/* The last PCI function on the @path of a device in sysfs. */
struct pcie_dev *pcie_machine__find_on_path(const struct pcie_machine *machine, const char *path)
{
	struct pcie_dev *dev = NULL;
	char rest[PATH_MAX], *slash;

	scnprintf(rest, sizeof(rest), "%s", path);
	while (!dev && (slash = strrchr(rest, '/'))) {
		dev = pcie_machine__find(machine, slash + 1);
		*slash = '\0';
	}
	return dev;
}

bool pcie_dev__is_express(const struct pcie_dev *dev)
{
	return sysfs_dir__has(dev->dir, "current_link_speed");
}

bool pcie_dev__is_root_port(const struct pcie_dev *dev)
{
	return dev->is_bridge && !dev->parent && pcie_dev__is_express(dev);
}

/* Whether reading its configuration space, or its link in sysfs, would wake it or its port. */
bool pcie_dev__is_asleep(const struct pcie_dev *dev)
{
	struct pcie_power_files files = {};
	bool is_asleep = pcie_power_files__show_sleep(&files, dev);

	pcie_power_files__close(&files);
	return is_asleep;
}

bool pcie_dev__is_within(const struct pcie_dev *dev, const struct pcie_dev *top)
{
	while (dev && dev != top)
		dev = dev->parent;
	return dev;
}

/* The function after @dev in a depth-first walk of @top and all that is below it. */
const struct pcie_dev *pcie_dev__walk(const struct pcie_dev *top, const struct pcie_dev *dev)
{
	if (dev->first_child)
		return dev->first_child;

	while (dev != top && !dev->next_sibling)
		dev = dev->parent;
	return dev == top ? NULL : dev->next_sibling;
}

static int add_dev(const char *path, const char *name, void *data)
{
	struct pcie_machine *machine = data;
	struct pcie_dev dev = {}, *devs;
	char dir[PATH_MAX], class[16];

	/* A function that is being removed has lost its files already. */
	if (!pcie_address__parse(&dev.address, name) ||
	    !sysfs_dir__resolve(path, dir, sizeof(dir)) ||
	    !sysfs_dir__read(dir, "class", class, sizeof(class)))
		return 0;

	devs = reallocarray(machine->devs, (machine->nr_devs | 0xff) + 1, sizeof(dev));
	if (!devs)
		return -ENOMEM;
	machine->devs = devs;

	dev.dir = strdup(dir);
	if (!dev.dir)
		return -ENOMEM;

	dev.class = strtoul(class, NULL, 0) >> 8;
	dev.is_bridge = dev.class == PCI_CLASS_BRIDGE_PCI;
	dev.name = strrchr(dev.dir, '/') + 1;
	devs[machine->nr_devs++] = dev;
	return 0;
}

static void attach(const struct pcie_machine *machine, struct pcie_dev *dev)
{
	struct pcie_dev *parent;
	char path[PATH_MAX];

	scnprintf(path, sizeof(path), "%.*s", (int)(dev->name - dev->dir - 1), dev->dir);
	parent = pcie_machine__find_on_path(machine, path);
	if (parent && parent->address.domain != dev->address.domain) {
		parent->hosts_domain = true;
	} else if (parent) {
		dev->parent = parent;
		dev->next_sibling = parent->first_child;
		parent->first_child = dev;
	}
}

static int build_tree(struct pcie_machine *machine)
{
	if (machine->nr_devs)
		qsort(machine->devs, machine->nr_devs, sizeof(*machine->devs), pcie_dev__cmp);

	/* Going backwards leaves the children in address order. */
	for (int i = machine->nr_devs - 1; i >= 0; i--) {
		machine->devs[i].index = i;
		machine->devs[i].next = i + 1 < machine->nr_devs ? &machine->devs[i + 1] : NULL;
		attach(machine, &machine->devs[i]);
	}

	for (struct pcie_dev *dev = machine->devs; dev; dev = dev->next) {
		for (struct pcie_dev *above = dev; above; above = above->parent) {
			above->nr_endpoints += !dev->is_bridge;
			dev->root = above;
		}
	}
	return pcie_machine__add_links(machine);
}

/* Reads the tree that is mounted at @sysfs. Returns NULL, with a @refusal, on failure. */
struct pcie_machine *pcie_machine__new(const char *sysfs, struct pcie_refusal *refusal)
{
	struct pcie_machine *machine;
	int err = -ENOMEM;

	if (!sysfs_dir__has(sysfs, "bus")) {
		pcie_refusal__add(refusal, -ENOENT, "There is no sysfs at %s. %s", sysfs,
				  "Mount it there, or give this container the host's.");
		return NULL;
	}

	machine = zalloc(sizeof(*machine));
	if (machine) {
		machine->sysfs = sysfs;
		err = sysfs_dir__for_each(sysfs, "bus/pci/devices", add_dev, machine) ?:
		      build_tree(machine) ?: pcie_machine__add_slots(machine) ?:
		      pcie_machine__add_classdevs(machine);
	}
	if (!err)
		return machine;

	pcie_machine__delete(machine);
	errno = -err;
	pcie_refusal__add(refusal, err, "Cannot read the PCI devices in %s: %m", sysfs);
	return NULL;
}

void pcie_machine__delete(struct pcie_machine *machine)
{
	if (!machine)
		return;

	pcie_machine__delete_links(machine);
	for (int i = 0; i < machine->nr_devs; i++) {
		pcie_dev__delete_classdevs(&machine->devs[i]);
		if (machine->slots)
			free(machine->slots[i]);
		free(machine->devs[i].dir);
	}
	free(machine->slots);
	free(machine->devs);
	free(machine);
}
