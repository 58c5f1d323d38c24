// SPDX-License-Identifier: GPL-2.0
/* What a PCI function is, and where it sits. None of this touches the device. */
#include "identity.h"

#include <errno.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <stdlib.h>
#include <string.h>

#include "../base/sysfs.h"
#include "machine.h"

static int add_slot(const char *path, const char *name, void *data)
{
	const struct pcie_machine *machine = data;
	char address[PCIE_ADDRESS_SIZE];

	if (!sysfs_dir__read(path, "address", address, sizeof(address)) || !*address)
		return 0;

	/* A slot's address lacks the function. */
	for (struct pcie_dev *dev = machine->devs; dev; dev = dev->next) {
		char **slot = &machine->slots[dev->index];

		if (*slot || !strstarts(dev->name, address))
			continue;
		*slot = strdup(name);
		if (!*slot)
			return -ENOMEM;
	}
	return 0;
}

int pcie_machine__add_slots(struct pcie_machine *machine)
{
	machine->slots = calloc(machine->nr_devs + 1, sizeof(*machine->slots));
	if (!machine->slots)
		return -ENOMEM;
	return sysfs_dir__for_each(machine->sysfs, "bus/pci/slots", add_slot, machine);
}

/* A card may have a switch of its own, so the nearest slot on the way up counts. */
static const char *find_slot(const struct pcie_machine *machine, const struct pcie_dev *dev)
{
	/* A virtual function can have another device number than its card. */
	if (dev->parent && !machine->slots[dev->index] && sysfs_dir__has(dev->dir, "physfn"))
		dev = dev->parent->first_child;

	while (dev && !machine->slots[dev->index])
		dev = dev->parent;
	return dev ? machine->slots[dev->index] : "";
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
	*identity = (struct pcie_identity){ .node = pcie_dev__node(dev) };
	scnprintf(identity->vendor_id, sizeof(identity->vendor_id), "%04x", pcie_dev__vendor(dev));
	scnprintf(identity->device_id, sizeof(identity->device_id), "%04x", pcie_dev__device(dev));
	sysfs_dir__read_link(dev->dir, "driver", identity->driver, sizeof(identity->driver));
	scnprintf(identity->slot, sizeof(identity->slot), "%s", find_slot(machine, dev));
}
