/* SPDX-License-Identifier: GPL-2.0-only */
/* The vendors of DesignWare Root Ports. Kbuild includes this before the DesignWare driver. */
#ifndef _PCIE_PMU_COMPAT_DWC_H
#define _PCIE_PMU_COMPAT_DWC_H

/* A kernel that has one of these spells it the same, so there is no clash. */
#define PCI_VENDOR_ID_ALIBABA		0x1ded
#define PCI_VENDOR_ID_PICOHEART		0x20fa
#define PCI_VENDOR_ID_ROCKCHIP		0x1d87

/* The kernel's own list may be shorter, so ours comes first. */
#include "../include/linux/pcie-dwc.h"

#define COMPAT_BRIDGE_OF(vendor) {					\
	PCI_DEVICE(PCI_VENDOR_ID_##vendor, PCI_ANY_ID),			\
	.class = PCI_CLASS_BRIDGE_PCI << 8, .class_mask = 0xffff00,	\
}

/* The driver binds to no PCI device. This only makes udev load it where it may find a PMU. */
static const struct pci_device_id compat_dwc_ports[] = {
	COMPAT_BRIDGE_OF(ALIBABA),
	COMPAT_BRIDGE_OF(AMPERE),
	COMPAT_BRIDGE_OF(LECARC),
	COMPAT_BRIDGE_OF(PICOHEART),
	COMPAT_BRIDGE_OF(QCOM),
	COMPAT_BRIDGE_OF(ROCKCHIP),
	COMPAT_BRIDGE_OF(SAMSUNG),
	{}
};
MODULE_DEVICE_TABLE(pci, compat_dwc_ports);

#endif /* _PCIE_PMU_COMPAT_DWC_H */
