// SPDX-License-Identifier: GPL-2.0
/* What a PCI function is, and where it sits. None of this touches the device. */
#include "identity.h"

#include <linux/kernel.h>
#include <linux/string.h>
#include <stdlib.h>
#include <string.h>

#include "../base/sysfs.h"
#include "machine.h"

struct slot_search {
	const struct pcie_dev *dev;
	struct pcie_identity *identity;
	/* How many bridges above @dev the best slot so far is. */
	int distance;
};

/* A card may have a switch of its own, so the nearest slot on the way up counts. */
static int consider_slot(const char *path, const char *name, void *data)
{
	struct slot_search *search = data;
	const struct pcie_dev *dev = search->dev;
	char address[PCIE_ADDRESS_SIZE];

	if (!sysfs_dir__read(path, "address", address, sizeof(address)) || !*address)
		return 0;

	for (int distance = 0; dev && distance < search->distance; distance++, dev = dev->parent) {
		/* A slot's address lacks the function. Virtual ones can have other addresses. */
		if (strstarts(dev->name, address) ||
		    (dev->parent && strstarts(dev->parent->first_child->name, address) &&
		     sysfs_dir__has(dev->dir, "physfn"))) {
			scnprintf(search->identity->slot, NAME_MAX + 1, "%s", name);
			search->distance = distance;
		}
	}
	return 0;
}

u16 pcie_dev__vendor(const struct pcie_dev *dev)
{
	return sysfs_dir__read_number(dev->dir, "vendor");
}

u16 pcie_dev__device(const struct pcie_dev *dev)
{
	return sysfs_dir__read_number(dev->dir, "device");
}

int pcie_dev__node(const struct pcie_dev *dev)
{
	char text[16];

	return sysfs_dir__read(dev->dir, "numa_node", text, sizeof(text)) ? atoi(text) : -1;
}

/* Whether it is plugged into a port on the outside of the machine. */
bool pcie_dev__is_external(const struct pcie_dev *dev)
{
	char text[16];

	sysfs_dir__read(dev->dir, "removable", text, sizeof(text));
	return !strcmp(text, "removable");
}

void pcie_dev__identify(const struct pcie_machine *machine, const struct pcie_dev *dev,
			struct pcie_identity *identity)
{
	struct slot_search search = { .dev = dev, .identity = identity, .distance = INT_MAX };

	*identity = (struct pcie_identity){ .node = pcie_dev__node(dev) };
	scnprintf(identity->vendor_id, sizeof(identity->vendor_id), "%04x", pcie_dev__vendor(dev));
	scnprintf(identity->device_id, sizeof(identity->device_id), "%04x", pcie_dev__device(dev));
	sysfs_dir__read_link(dev->dir, "driver", identity->driver, sizeof(identity->driver));
	sysfs_dir__for_each(machine->sysfs, "bus/pci/slots", consider_slot, &search);
}
