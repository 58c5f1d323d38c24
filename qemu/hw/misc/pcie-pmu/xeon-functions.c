/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The functions by which software knows an Ice Lake Xeon: its root ports, and
 * the Ubox, from which Linux learns the socket of a root bus
 */
#include "qemu/osdep.h"
#include "hw/misc/xeon-iio.h"
#include "hw/pci/pci_device.h"
#include "hw/qdev-properties.h"
#include "qapi/error.h"
#include "qemu/module.h"

#define TYPE_XEON_UBOX "xeon-ubox"
OBJECT_DECLARE_SIMPLE_TYPE(XeonUbox, XEON_UBOX)

#define TYPE_GENERIC_PORT   "pcie-root-port"

#define NR_PORTS            4
#define FIRST_PORT_ID       0x347a
#define UBOX_ID             0x3450

#define UBOX_NODE_ID        0xc0
/* For each socket, three bits with its node ID. */
#define UBOX_NODE_MAP       0xd4
#define IDENTITY_MAP        076543210

struct XeonUbox {
    PCIDevice parent_obj;
    uint8_t socket;
};

static void port_realize(DeviceState *qdev, Error **errp)
{
    ERRP_GUARD();
    PCIDevice *dev = PCI_DEVICE(qdev);
    unsigned port = PCI_SLOT(dev->devfn) - XEON_FIRST_PORT;

    if (port >= NR_PORTS) {
        error_setg(errp, "addr must be from %d to %d", XEON_FIRST_PORT,
                   XEON_FIRST_PORT + NR_PORTS - 1);
        return;
    }
    DEVICE_CLASS(object_class_by_name(TYPE_GENERIC_PORT))->realize(qdev, errp);
    if (!*errp) {
        pci_config_set_device_id(dev->config, FIRST_PORT_ID + port);
    }
}

static void port_class_init(ObjectClass *klass, void *data)
{
    DeviceClass *dc = DEVICE_CLASS(klass);

    PCI_DEVICE_CLASS(klass)->vendor_id = PCI_VENDOR_ID_INTEL;
    dc->realize = port_realize;
    dc->desc = "Root port of an Ice Lake Xeon";
}

static void ubox_realize(PCIDevice *dev, Error **errp)
{
    pci_set_long(dev->config + UBOX_NODE_ID, XEON_UBOX(dev)->socket);
    pci_set_long(dev->config + UBOX_NODE_MAP, IDENTITY_MAP);
}

static const Property ubox_properties[] = {
    DEFINE_PROP_UINT8("socket", XeonUbox, socket, 0),
};

static void ubox_class_init(ObjectClass *klass, void *data)
{
    DeviceClass *dc = DEVICE_CLASS(klass);
    PCIDeviceClass *pc = PCI_DEVICE_CLASS(klass);

    pc->realize = ubox_realize;
    pc->vendor_id = PCI_VENDOR_ID_INTEL;
    pc->device_id = UBOX_ID;
    pc->class_id = PCI_CLASS_SYSTEM_OTHER;
    dc->desc = "Ubox of an Ice Lake Xeon";
    dc->hotpluggable = false;
    device_class_set_props(dc, ubox_properties);
}

static const TypeInfo xeon_types[] = {
    {
        .name = "xeon-root-port",
        .parent = TYPE_GENERIC_PORT,
        .class_init = port_class_init,
    },
    {
        .name = TYPE_XEON_UBOX,
        .parent = TYPE_PCI_DEVICE,
        .instance_size = sizeof(XeonUbox),
        .class_init = ubox_class_init,
        .interfaces = (InterfaceInfo[]) { { INTERFACE_PCIE_DEVICE }, { } },
    },
};

DEFINE_TYPES(xeon_types)
