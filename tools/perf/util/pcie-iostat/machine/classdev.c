// SPDX-License-Identifier: GPL-2.0
/* The disks, network interfaces and RDMA devices of each PCI function. */
#include "classdev.h"

#include <errno.h>
#include <limits.h>
#include <linux/kernel.h>
#include <linux/pci_ids.h>
#include <linux/string.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../base/names.h"
#include "../base/sysfs.h"
#include "machine.h"
#include "util/strbuf.h"

#define PCI_BASE_CLASS_INSTRUMENTATION	0x13
#define PCI_CLASS_SERIAL_INFINIBAND	0x0c06

struct scan {
	struct pcie_machine *machine;
	enum pcie_class class;
};

static int is_lower_link(const char *path __maybe_unused, const char *name,
			 void *data __maybe_unused)
{
	return strstarts(name, "lower_");
}

/* Partitions, and some interfaces that are built on another, lie below the same function. */
static bool is_stacked(enum pcie_class class, const char *dir)
{
	if (class == PCIE_DISK)
		return sysfs_dir__has(dir, "partition");
	return class == PCIE_INTERFACE && sysfs_dir__for_each(dir, "", is_lower_link, NULL);
}

static int add_classdev(const char *path, const char *name, void *data)
{
	char dir[PATH_MAX], disk[NAME_MAX + 1];
	unsigned int subsystem, namespace;
	const struct scan *scan = data;
	struct pcie_classdev *classdev;
	struct pcie_dev *dev;

	sysfs_dir__resolve(path, dir, sizeof(dir));
	dev = pcie_machine__find_on_path(scan->machine, dir);
	if (!dev || is_stacked(scan->class, dir))
		return 0;

	classdev = malloc(sizeof(*classdev) + strlen(dir) + 1);
	if (!classdev)
		return -ENOMEM;

	classdev->next = dev->classdevs;
	classdev->class = scan->class;
	memcpy(classdev->dir, dir, strlen(dir) + 1);
	dev->classdevs = classdev;

	/* A path of a multipath disk is hidden, so users know it by the name of that disk. */
	if (scan->class == PCIE_DISK &&
	    sscanf(name, "nvme%uc%*un%u", &subsystem, &namespace) == 2) {
		scnprintf(disk, sizeof(disk), "nvme%un%u", subsystem, namespace);
		name = disk;
	}
	return pcie_names__add(&dev->names, name);
}

int pcie_machine__add_classdevs(struct pcie_machine *machine)
{
	static const char * const dirs[] = {
		[PCIE_DISK]		= "class/block",
		[PCIE_INTERFACE]	= "class/net",
		[PCIE_RDMA]		= "class/infiniband",
	};
	struct scan scan = { .machine = machine };
	int err = 0;

	for (; !err && scan.class < ARRAY_SIZE(dirs); scan.class++)
		err = sysfs_dir__for_each(machine->sysfs, dirs[scan.class], add_classdev, &scan);
	return err;
}

void pcie_dev__delete_classdevs(struct pcie_dev *dev)
{
	while (dev->classdevs) {
		struct pcie_classdev *next = dev->classdevs->next;

		free(dev->classdevs);
		dev->classdevs = next;
	}
	free(dev->names);
}

/* Adds to the set @names those of @top, which may be NULL, and of every function below it. */
int pcie_dev__add_names_within(const struct pcie_dev *top, char **names)
{
	struct strbuf all = STRBUF_INIT;
	int err = 0;

	for (const struct pcie_dev *dev = top; dev; dev = pcie_dev__walk(top, dev)) {
		if (!err && dev->names)
			err = strbuf_addf(&all, " %s", dev->names);
	}
	err = err ?: pcie_names__add(names, all.buf);
	strbuf_release(&all);
	return err;
}

/* Tells the devices that users care about from a server's dozens of host bridges and sensors. */
bool pcie_dev__moves_data(const struct pcie_dev *dev)
{
	if (dev->is_bridge || dev->hosts_domain)
		return false;
	if (dev->classdevs)
		return true;

	switch (dev->class >> 8) {
	case PCI_BASE_CLASS_STORAGE:
	case PCI_BASE_CLASS_NETWORK:
	case PCI_BASE_CLASS_DISPLAY:
	case PCI_BASE_CLASS_WIRELESS:
	case PCI_BASE_CLASS_PROCESSOR:
	case PCI_BASE_CLASS_ACCELERATOR:
		return true;
	case PCI_BASE_CLASS_SERIAL:
		return dev->class == PCI_CLASS_SERIAL_FIBER ||
		       dev->class == PCI_CLASS_SERIAL_INFINIBAND;
	case PCI_BASE_CLASS_BRIDGE:
	case PCI_BASE_CLASS_COMMUNICATION:
	case PCI_BASE_CLASS_SYSTEM:
	case PCI_BASE_CLASS_INSTRUMENTATION:
		return false;
	default:
		/* Below a port it is a card, such as an FPGA. On a root bus it is uncore. */
		return dev->parent && dev->class != PCI_CLASS_MULTIMEDIA_HD_AUDIO;
	}
}
