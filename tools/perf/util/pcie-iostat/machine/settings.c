// SPDX-License-Identifier: GPL-2.0
/* Reads the settings of a function from its configuration space and from sysfs. */
#include "settings.h"

#include <limits.h>
#include <linux/bitfield.h>
#include <linux/kernel.h>
#include <string.h>
#include <unistd.h>

#include "../base/sysfs.h"
#include "config.h"
#include "link.h"
#include "machine.h"

#define SMALLEST_LIMIT		128
#define DEVCTL2_10BIT_TAGS	0x1000

/* Returns whether @code is one that the specification defines. */
static bool decode_size(int *size, u32 code)
{
	*size = SMALLEST_LIMIT << code;
	return *size <= PCIE_MAX_READ_REQUEST;
}

/* The registers that came with the second version of the PCI Express capability. */
static void parse_second_version(struct pcie_settings *settings, int config, int express)
{
	static const double speeds[PCI_EXP_LNKCTL2_TLS + 1] = { 0, 2.5, 5, 8, 16, 32, 64 };
	u32 control;

	if (pcie_config__read(config, express + PCI_EXP_DEVCTL2, &control) &&
	    control & DEVCTL2_10BIT_TAGS)
		settings->lacks_extended_tags = false;
	if (pcie_config__read(config, express + PCI_EXP_LNKCTL2, &control))
		settings->target_speed = speeds[control & PCI_EXP_LNKCTL2_TLS];
}

/* Sets @settings to what the configuration space in the file @config says, whatever it holds. */
void pcie_settings__parse(struct pcie_settings *settings, int config)
{
	int express = pcie_config__find_capability(config, PCI_CAP_ID_EXP), acs;
	struct pcie_sizes sizes;
	u32 header, can, does;
	char byte;

	*settings = (struct pcie_settings){ .state = PCIE_CONFIG_DAMAGED };
	if (pread(config, &byte, 1, PCI_STD_HEADER_SIZEOF - 1) == 1 &&
	    pread(config, &byte, 1, PCI_STD_HEADER_SIZEOF) != 1)
		settings->state = PCIE_CONFIG_DENIED;

	if (!express || !pcie_config__read(config, express, &header) ||
	    !pcie_config__read(config, express + PCI_EXP_DEVCAP, &can) ||
	    !pcie_config__read(config, express + PCI_EXP_DEVCTL, &does) ||
	    !decode_size(&sizes.possible_payload, FIELD_GET(PCI_EXP_DEVCAP_PAYLOAD, can)) ||
	    !decode_size(&sizes.payload, FIELD_GET(PCI_EXP_DEVCTL_PAYLOAD, does)) ||
	    !decode_size(&sizes.read_request, FIELD_GET(PCI_EXP_DEVCTL_READRQ, does)))
		return;

	settings->state = PCIE_CONFIG_READ;
	settings->sizes = sizes;
	settings->lacks_extended_tags = can & PCI_EXP_DEVCAP_EXT_TAG &&
					!(does & PCI_EXP_DEVCTL_EXT_TAG);
	settings->lacks_relaxed_ordering = !(does & PCI_EXP_DEVCTL_RELAX_EN);
	settings->has_aspm = pcie_config__read(config, express + PCI_EXP_LNKCTL, &does) &&
			     does & PCI_EXP_LNKCTL_ASPMC;
	if ((header >> 16 & PCI_EXP_FLAGS_VERS) > 1)
		parse_second_version(settings, config, express);

	acs = pcie_config__next_extended(config, 0, PCI_EXT_CAP_ID_ACS);
	settings->redirects_peers = acs && pcie_config__read(config, acs + PCI_ACS_CAP, &does) &&
				    does >> 16 & (PCI_ACS_RR | PCI_ACS_CR);
}

static struct pcie_settings read_config(const struct pcie_dev *dev)
{
	struct pcie_settings settings = { .state = PCIE_CONFIG_ASLEEP };
	int config;

	if (pcie_dev__is_asleep(dev))
		return settings;

	/* These fields are reserved in a virtual function, which follows its physical one. */
	config = sysfs_dir__open(dev->dir,
				 sysfs_dir__has(dev->dir, "physfn") ? "physfn/config" : "config");
	pcie_settings__parse(&settings, config);
	close(config);

	if (settings.state && !pcie_dev__is_express(dev))
		settings.state = PCIE_CONFIG_NOT_EXPRESS;
	return settings;
}

static void limit_payload(struct pcie_sizes *sizes, struct pcie_link *link)
{
	if (!link || sizes->possible_payload <= SMALLEST_LIMIT)
		return;

	if (!link->possible_payload) {
		link->possible_payload = INT_MAX;
		for (const struct pcie_dev *dev = link->port; dev; dev = dev->parent) {
			int possible = read_config(dev).sizes.possible_payload ?: INT_MAX;

			link->possible_payload = min(link->possible_payload, possible);
		}
	}
	sizes->possible_payload = min(sizes->possible_payload, link->possible_payload);
}

struct pcie_sizes pcie_dev__sizes(const struct pcie_dev *dev)
{
	struct pcie_sizes sizes = read_config(dev).sizes;

	limit_payload(&sizes, dev->link);
	return sizes;
}

struct pcie_settings pcie_dev__settings(const struct pcie_dev *dev)
{
	struct pcie_settings settings = read_config(dev);
	char type[16];

	limit_payload(&settings.sizes, dev->link);

	/* These need no root, and do not touch the device. */
	if (sysfs_dir__read_number(dev->dir, "link/l1_aspm"))
		settings.aspm_file = "l1_aspm";
	else if (sysfs_dir__read_number(dev->dir, "link/l0s_aspm"))
		settings.aspm_file = "l0s_aspm";
	settings.knows_aspm = !settings.state || sysfs_dir__has(dev->dir, "link/l1_aspm");
	settings.has_aspm |= !!settings.aspm_file;

	sysfs_dir__read(dev->dir, "iommu_group/type", type, sizeof(type));
	settings.has_strict_iommu = !strcmp(type, "DMA");
	return settings;
}
