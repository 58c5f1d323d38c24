// SPDX-License-Identifier: GPL-2.0
/*
 * Reads configuration space. Only root can read beyond its header, and it may be
 * damaged, so every caller must cope with not knowing.
 */
#include "config.h"

#include <endian.h>
#include <linux/bitfield.h>
#include <linux/kernel.h>
#include <unistd.h>

#include "../base/sysfs.h"
#include "machine.h"

#define SMALLEST_LIMIT		128
/* As many capabilities as fit, in case their list has a loop. */
#define MAX_CAPABILITIES	48
#define MAX_EXTENDED		480

/* Returns a descriptor to close, or -1, from which nothing can be read, if @dev is asleep. */
int pcie_config__open(const struct pcie_dev *dev)
{
	return pcie_dev__is_asleep(dev) ? -1 : sysfs_dir__open(dev->dir, "config");
}

/* Fails for all ones too, which is what a device that does not answer gives. */
bool pcie_config__read(int config, int offset, u32 *dword)
{
	if (pread(config, dword, sizeof(*dword), offset) != sizeof(*dword))
		return false;

	*dword = le32toh(*dword);
	return *dword != UINT32_MAX;
}

/* Returns the offset of a capability, or 0. */
int pcie_config__find_capability(int config, int id)
{
	u32 header;
	int next = pcie_config__read(config, PCI_CAPABILITY_LIST, &header) ? header & 0xfc : 0;

	for (int i = 0; i < MAX_CAPABILITIES && next >= PCI_STD_HEADER_SIZEOF; i++) {
		if (!pcie_config__read(config, next, &header))
			break;
		if ((int)(header & 0xff) == id)
			return next;
		next = header >> 8 & 0xfc;
	}
	return 0;
}

/* Returns the lowest offset beyond @start that has such an extended capability, or 0. */
int pcie_config__next_extended(int config, int start, int id)
{
	int next = PCI_CFG_SPACE_SIZE, found = 0;
	u32 header;

	for (int i = 0; i < MAX_EXTENDED && next >= PCI_CFG_SPACE_SIZE; i++) {
		if (!pcie_config__read(config, next, &header))
			break;
		if ((int)PCI_EXT_CAP_ID(header) == id && next > start && (!found || next < found))
			found = next;
		next = PCI_EXT_CAP_NEXT(header);
	}
	return found;
}

static struct pcie_sizes read_own_sizes(const struct pcie_dev *dev)
{
	/* These fields are reserved in a virtual function, which follows its physical one. */
	const char *file = sysfs_dir__has(dev->dir, "physfn") ? "physfn/config" : "config";
	int config = pcie_dev__is_asleep(dev) ? -1 : sysfs_dir__open(dev->dir, file);
	int express = pcie_config__find_capability(config, PCI_CAP_ID_EXP);
	struct pcie_sizes sizes = {};
	u32 can, does;

	if (express && pcie_config__read(config, express + PCI_EXP_DEVCAP, &can) &&
	    pcie_config__read(config, express + PCI_EXP_DEVCTL, &does)) {
		sizes.possible_payload = SMALLEST_LIMIT << FIELD_GET(PCI_EXP_DEVCAP_PAYLOAD, can);
		sizes.payload = SMALLEST_LIMIT << FIELD_GET(PCI_EXP_DEVCTL_PAYLOAD, does);
		sizes.read_request = SMALLEST_LIMIT << FIELD_GET(PCI_EXP_DEVCTL_READRQ, does);
	}
	close(config);
	return sizes;
}

struct pcie_sizes pcie_dev__sizes(const struct pcie_dev *dev)
{
	struct pcie_sizes sizes = read_own_sizes(dev);

	while (sizes.possible_payload > SMALLEST_LIMIT && (dev = dev->parent)) {
		int possible = read_own_sizes(dev).possible_payload;

		if (possible)
			sizes.possible_payload = min(sizes.possible_payload, possible);
	}
	return sizes;
}
