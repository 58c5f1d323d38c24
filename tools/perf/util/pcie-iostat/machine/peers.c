// SPDX-License-Identifier: GPL-2.0
/* Tells whether all the bytes that the kernel counts for a device have to pass its root port. */
#include "peers.h"

#include "../base/sysfs.h"
#include "classdev.h"
#include "machine.h"

/* A NIC may count frames that it passed to a virtual function or another port, or dropped. */
static bool keeps_frames(const struct pcie_dev *dev)
{
	char id[8];

	for (const struct pcie_classdev *child = dev->classdevs; child; child = child->next) {
		if (child->class == PCIE_INTERFACE &&
		    (sysfs_dir__read(child->dir, "phys_switch_id", id, sizeof(id)) ||
		     sysfs_dir__read_number(dev->dir, "sriov_numvfs") ||
		     sysfs_dir__read_number(child->dir, "statistics/rx_missed_errors")))
			return true;
	}
	return false;
}

/* A GPU, an accelerator or a device with a user-space driver has memory that others can write. */
static bool offers_memory(const struct pcie_dev *dev)
{
	return sysfs_dir__has(dev->dir, "p2pmem") || (!dev->classdevs && pcie_dev__moves_data(dev));
}

/* Whether the kernel may count bytes, at or below @top, that never reach the root port. */
bool pcie_dev__may_bypass_root_port(const struct pcie_dev *top)
{
	for (const struct pcie_dev *dev = top; dev; dev = pcie_dev__walk(top, dev)) {
		if (keeps_frames(dev))
			return true;
	}
	for (const struct pcie_dev *dev = top->root; dev; dev = pcie_dev__walk(top->root, dev)) {
		if (offers_memory(dev))
			return true;
	}
	return false;
}

/* The kernel counts a request to write zeroes as written sectors, though it carries no data. */
bool pcie_dev__may_write_zeroes(const struct pcie_dev *top)
{
	for (const struct pcie_dev *dev = top; dev; dev = pcie_dev__walk(top, dev)) {
		const struct pcie_classdev *child;

		for (child = dev->classdevs; child; child = child->next) {
			if (child->class == PCIE_DISK &&
			    sysfs_dir__read_number(child->dir, "queue/write_zeroes_max_bytes"))
				return true;
		}
	}
	return false;
}
