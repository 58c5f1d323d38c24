// SPDX-License-Identifier: GPL-2.0
/*
 * Reads configuration space. Only root can read beyond its header, and it may be
 * damaged, so every caller must cope with not knowing.
 */
#include "config.h"

#include <endian.h>
#include <unistd.h>

#include "../base/sysfs.h"
#include "machine.h"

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

/* Returns the offset of a capability, or 0. A list that loops is not to be trusted at all. */
int pcie_config__find_capability(int config, int id)
{
	u32 header;
	int next = pcie_config__read(config, PCI_CAPABILITY_LIST, &header) ? header & 0xfc : 0;
	int found = 0;

	for (int i = 0; i <= MAX_CAPABILITIES; i++) {
		if (next < PCI_STD_HEADER_SIZEOF || !pcie_config__read(config, next, &header))
			return found;
		if ((int)(header & 0xff) == id && !found)
			found = next;
		next = header >> 8 & 0xfc;
	}
	return 0;
}

/* Likewise, returns the lowest offset beyond @start that has such an extended capability. */
int pcie_config__next_extended(int config, int start, int id)
{
	int next = PCI_CFG_SPACE_SIZE, found = 0;
	u32 header;

	for (int i = 0; i <= MAX_EXTENDED; i++) {
		if (next < PCI_CFG_SPACE_SIZE || !pcie_config__read(config, next, &header))
			return found;
		if ((int)PCI_EXT_CAP_ID(header) == id && next > start && (!found || next < found))
			found = next;
		next = PCI_EXT_CAP_NEXT(header);
	}
	return 0;
}
