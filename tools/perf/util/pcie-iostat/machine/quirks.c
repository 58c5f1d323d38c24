// SPDX-License-Identifier: GPL-2.0
/* The links whose speed and width, as their registers give them, limit nothing. */
#include "quirks.h"

#include <linux/kernel.h>
#include <linux/pci.h>
#include <linux/pci_ids.h>

#include "identity.h"
#include "machine.h"

#define AMD_X570_UPSTREAM	0x57ad

/* Bridges below which the link is not a real one. Their names are from pci.ids. */
static const struct {
	enum pcie_link_kind kind;
	u16 vendor;
	/* If there are none, all the vendor's bridges are meant. */
	u16 devices[24];
} quirks[] = {
	/* The switch in a Radeon. It shows x16 even in a card that has eight lanes. */
	{ PCIE_INNER_LINK, PCI_VENDOR_ID_ATI, { 0x1479 } },
	{ PCIE_INNER_LINK, PCI_VENDOR_ID_AMD, { 0x1471 } },
	/* The switches in an Arc, and above a chipset's X722. They show 2.5 GT/s x1. */
	{ PCIE_INNER_LINK, PCI_VENDOR_ID_INTEL, { 0x4fa4, 0xe2f0, 0xe2f1, 0x37c5 } },
	/* The bridges to the GPU, USB and SATA of an AMD processor. Renoir's look too slow. */
	{ PCIE_INNER_LINK, PCI_VENDOR_ID_AMD, {
		0x1110, 0x1111, 0x1112, 0x13e5, 0x13e6, 0x1454, 0x1484, 0x14a7, 0x14b9, 0x14dd,
		0x14eb, 0x150c, 0x1555, 0x15db, 0x15dc, 0x15fd, 0x15fe, 0x162a, 0x1635, 0x1648,
	} },
	/* Those to the USB and SATA of AMD's X570 chipset. They show 16 GT/s x16. */
	{ PCIE_INNER_LINK, PCI_VENDOR_ID_AMD, { 0x57a4 } },

	/* The root ports of USB4 and Thunderbolt. They show 2.5 GT/s. */
	{ PCIE_TUNNEL, PCI_VENDOR_ID_AMD, { 0x14cd, 0x14ef, 0x150a } },
	{ PCIE_TUNNEL, PCI_VENDOR_ID_APPLE, { 0x1010 } },
	{ PCIE_TUNNEL, PCI_VENDOR_ID_INTEL, {
		0x461f, 0x462f, 0x463f, 0x466e, 0x7ec4, 0x7ec5, 0x7ec6, 0x7ec7, 0x8a1d, 0x8a1f,
		0x8a21, 0x8a23, 0x9a23, 0x9a25, 0x9a27, 0x9a29, 0x9a2b, 0x9a2d, 0x9a2f, 0x9a31,
	} },
	{ PCIE_TUNNEL, PCI_VENDOR_ID_INTEL, { 0xa71f, 0xa72f, 0xa76e, 0xa84e, 0xa84f, 0xa860 } },

	/* QEMU shows 2.5 GT/s x1, VMware x32, and AWS less than its GPUs can do. */
	{ PCIE_VIRTUAL_LINK, PCI_VENDOR_ID_REDHAT, {} },
	{ PCIE_VIRTUAL_LINK, PCI_VENDOR_ID_VMWARE, {} },
	{ PCIE_VIRTUAL_LINK, PCI_VENDOR_ID_AMAZON, {} },
};

/* The switches of Intel's Thunderbolt controllers. Their ports lead to tunnels or to real slots. */
static const u16 thunderbolt_switches[] = {
	0x0b26, 0x1133, 0x1136, 0x1567, 0x1569, 0x156b, 0x156d, 0x1576, 0x1578, 0x157e,
	0x15c0, 0x15d3, 0x15da, 0x15e7, 0x15ea, 0x15ef, 0x5780, 0x5783, 0x5786, 0x57a4,
};

static bool is_among(u16 device, const u16 *devices, size_t nr)
{
	while (nr--) {
		if (devices[nr] && devices[nr] == device)
			return true;
	}
	return false;
}

/* A port that leads into a tunnel states a maximum of 2.5 GT/s, whatever the tunnel carries. */
static bool leads_into_tunnel(const struct pcie_link *link, u16 vendor, u16 device)
{
	bool is_thunderbolt = vendor == PCI_VENDOR_ID_INTEL &&
			      is_among(device, thunderbolt_switches,
				       ARRAY_SIZE(thunderbolt_switches));

	return (is_thunderbolt || pcie_dev__is_external(link->dev)) &&
	       pcie_dev__max_rate(link->port).speed == PCIE_LOWEST_SPEED;
}

/* The links above @link must have their kinds already. */
enum pcie_link_kind pcie_link__find_kind(const struct pcie_link *link)
{
	u16 vendor = pcie_dev__vendor(link->port), device = pcie_dev__device(link->port);

	/* A hypervisor imitates real switches. */
	if (link->above && link->above->kind == PCIE_VIRTUAL_LINK)
		return PCIE_VIRTUAL_LINK;

	for (size_t i = 0; i < ARRAY_SIZE(quirks); i++) {
		const u16 *devices = quirks[i].devices;

		if (quirks[i].vendor == vendor &&
		    (!*devices || is_among(device, devices, ARRAY_SIZE(quirks[i].devices))))
			return quirks[i].kind;
	}
	return leads_into_tunnel(link, vendor, device) ? PCIE_TUNNEL : PCIE_REAL_LINK;
}

/* The X570 states eight lanes, and its boards wire four. No user can move it or reseat it. */
bool pcie_dev__overstates_link(const struct pcie_dev *dev)
{
	return dev->is_bridge && pcie_dev__vendor(dev) == PCI_VENDOR_ID_AMD &&
	       pcie_dev__device(dev) == AMD_X570_UPSTREAM;
}

/* Intel's chipsets have their root ports in these places. They share an uplink, the DMI. */
bool pcie_dev__has_hidden_uplink(const struct pcie_dev *port)
{
	return port->address.id >= PCI_DEVFN(0x1a, 0) && port->address.id <= PCI_DEVFN(0x1d, 7) &&
	       pcie_dev__vendor(port) == PCI_VENDOR_ID_INTEL;
}
