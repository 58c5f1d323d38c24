/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * An I/O stack (IIO) of an Ice Lake Xeon: the PCI function that tells which
 * stack a root bus is, and the four counters that watch the bus's root ports
 */
#include "qemu/osdep.h"
#include "exec/address-spaces.h"
#include "hw/misc/xeon-iio.h"
#include "hw/pci/pci_device.h"
#include "hw/qdev-properties.h"
#include "hw/registerfields.h"
#include "qapi/error.h"
#include "qemu/log.h"
#include "qemu/main-loop.h"
#include "qemu/module.h"
#include "traffic.h"

#define TYPE_XEON_IIO "xeon-iio"
OBJECT_DECLARE_SIMPLE_TYPE(XeonIIO, XEON_IIO)

#define DEVICE_ID       0x09a2
#define NR_STACKS       6
#define DMI_STACK       5
#define NR_PARTS        8
#define NR_COUNTERS     4
#define COUNTER_BITS    48

REG32(SAD_CONTROL, 0x3f4)
    FIELD(SAD_CONTROL, STACK, 4, 3)

/* Each stack's MSRs, from its entry in msr_base[]. */
enum { MSR_BOX_CONTROL = 0, MSR_COUNTER = 1, MSR_CONTROL = 8, NR_MSRS = 12 };

static const uint32_t msr_base[NR_STACKS] = {
    0xa50, 0xa70, 0xa90, 0xae0, 0xb00, 0xb20,
};

FIELD(BOX_CONTROL, RESET_CONTROLS, 0, 1)
FIELD(BOX_CONTROL, RESET_COUNTERS, 1, 1)
FIELD(BOX_CONTROL, FREEZE, 8, 1)

FIELD(CONTROL, EVENT, 0, 8)
FIELD(CONTROL, UMASK, 8, 8)
FIELD(CONTROL, ENABLE, 22, 1)
FIELD(CONTROL, CH_MASK, 36, 12)
FIELD(CONTROL, FC_MASK, 48, 3)

enum { DATA_REQ_OF_CPU = 0x83, DATA_REQ_BY_CPU = 0xc0 };
enum { MEM_WRITE = 0x01, PEER_WRITE = 0x02, MEM_READ = 0x04, PEER_READ = 0x08 };
enum { FC_POSTED = 0x1, FC_NON_POSTED = 0x2 };

struct XeonIIO {
    PCIDevice parent_obj;
    Notifier listener;
    QSLIST_ENTRY(XeonIIO) next;

    uint8_t socket;
    uint8_t stack;
    uint8_t part_shift;

    bool frozen;
    uint64_t control[NR_COUNTERS];
    uint64_t counter[NR_COUNTERS];
};

static QSLIST_HEAD(, XeonIIO) stacks = QSLIST_HEAD_INITIALIZER(stacks);

typedef struct Terms {
    uint8_t event;
    uint8_t umask;
    uint8_t peer_umask;     /* if it is addressed to another device */
    uint8_t fc_mask;
} Terms;

/* The terms that select each kind of request. Other packets are not counted. */
static const Terms kinds[INJ_NR_KINDS] = {
    [INJ_RX_MWR] = { DATA_REQ_OF_CPU, MEM_WRITE, PEER_WRITE, FC_POSTED },
    [INJ_RX_MRD] = { DATA_REQ_OF_CPU, MEM_READ, PEER_READ, FC_NON_POSTED },
    [INJ_TX_MWR] = { DATA_REQ_BY_CPU, MEM_WRITE, MEM_WRITE, FC_POSTED },
    [INJ_TX_MRD] = { DATA_REQ_BY_CPU, MEM_READ, MEM_READ, FC_NON_POSTED },
};

static bool is_device_memory(hwaddr addr)
{
    MemoryRegion *mr;
    hwaddr len = 1;

    RCU_READ_LOCK_GUARD();
    mr = address_space_translate(&address_space_memory, addr, &addr, &len,
                                 false, MEMTXATTRS_UNSPECIFIED);
    return object_dynamic_cast(memory_region_owner(mr), TYPE_PCI_DEVICE);
}

/* All that is behind the chipset is one part of the DMI stack. */
static unsigned part_of(XeonIIO *s, uint16_t port)
{
    unsigned part = s->stack == DMI_STACK ? 0 :
                    PCI_SLOT(port) - XEON_FIRST_PORT;

    return (part + s->part_shift) % NR_PARTS;
}

static bool selects(XeonIIO *s, uint64_t control, const PCIePacket *packet)
{
    const Terms *terms = &kinds[packet->kind];
    unsigned part = part_of(s, packet->port);

    return FIELD_EX64(control, CONTROL, ENABLE) &&
           FIELD_EX64(control, CONTROL, EVENT) == terms->event &&
           (FIELD_EX64(control, CONTROL, FC_MASK) & terms->fc_mask) &&
           (FIELD_EX64(control, CONTROL, CH_MASK) & BIT(part)) &&
           (FIELD_EX64(control, CONTROL, UMASK) &
            (is_device_memory(packet->addr) ? terms->peer_umask
                                            : terms->umask));
}

static void on_packet(Notifier *listener, void *data)
{
    XeonIIO *s = container_of(listener, XeonIIO, listener);
    const PCIePacket *packet = data;

    if (s->frozen ||
        PCI_BUS_NUM(packet->port) != pci_dev_bus_num(PCI_DEVICE(s))) {
        return;
    }
    for (int i = 0; i < NR_COUNTERS; i++) {
        if (selects(s, s->control[i], packet)) {
            s->counter[i] = extract64(s->counter[i] + packet->length_dw, 0,
                                      COUNTER_BITS);
        }
    }
}

/* Makes @msr relative to the stack that it finds. */
static XeonIIO *find_stack(unsigned socket, uint32_t *msr)
{
    XeonIIO *s;

    QSLIST_FOREACH(s, &stacks, next) {
        uint32_t base = msr_base[s->stack];

        if (s->socket == socket && *msr - base < NR_MSRS) {
            *msr -= base;
            return s;
        }
    }
    return NULL;
}

uint64_t xeon_iio_read_msr(unsigned socket, uint32_t msr)
{
    XeonIIO *s = find_stack(socket, &msr);

    if (!s) {
        return 0;
    }

    BQL_LOCK_GUARD();
    if (msr == MSR_BOX_CONTROL) {
        return FIELD_DP64(0, BOX_CONTROL, FREEZE, s->frozen);
    } else if (msr >= MSR_CONTROL) {
        return s->control[msr - MSR_CONTROL];
    } else if (msr < MSR_COUNTER + NR_COUNTERS) {
        return s->counter[msr - MSR_COUNTER];
    }
    return 0;
}

static void write_box_control(XeonIIO *s, uint64_t value)
{
    if (FIELD_EX64(value, BOX_CONTROL, RESET_CONTROLS)) {
        memset(s->control, 0, sizeof(s->control));
    }
    if (FIELD_EX64(value, BOX_CONTROL, RESET_COUNTERS)) {
        memset(s->counter, 0, sizeof(s->counter));
    }
    s->frozen = FIELD_EX64(value, BOX_CONTROL, FREEZE);
}

static void write_control(XeonIIO *s, unsigned index, uint64_t value)
{
    unsigned event = FIELD_EX64(value, CONTROL, EVENT);

    if ((event == DATA_REQ_OF_CPU && index >= 2) ||
        (event == DATA_REQ_BY_CPU && index < 2)) {
        qemu_log_mask(LOG_GUEST_ERROR, TYPE_XEON_IIO
                      ": counter %u cannot count event 0x%02x\n", index, event);
        return;
    }
    s->control[index] = value;
}

void xeon_iio_write_msr(unsigned socket, uint32_t msr, uint64_t value)
{
    XeonIIO *s = find_stack(socket, &msr);

    if (!s) {
        return;
    }

    BQL_LOCK_GUARD();
    if (msr == MSR_BOX_CONTROL) {
        write_box_control(s, value);
    } else if (msr >= MSR_CONTROL) {
        write_control(s, msr - MSR_CONTROL, value);
    } else if (msr < MSR_COUNTER + NR_COUNTERS) {
        s->counter[msr - MSR_COUNTER] = extract64(value, 0, COUNTER_BITS);
    }
}

static void iio_realize(PCIDevice *dev, Error **errp)
{
    XeonIIO *s = XEON_IIO(dev);

    if (s->stack >= NR_STACKS) {
        error_setg(errp, "stack must be from 0 to %d", NR_STACKS - 1);
        return;
    }
    if (pcie_endpoint_cap_init(dev, 0) < 0) {
        error_setg(errp, "cannot add the PCI Express capability");
        return;
    }

    /* This register numbers the stacks from DMI's, which is perf's last. */
    pci_set_long(dev->config + A_SAD_CONTROL,
                 FIELD_DP32(0, SAD_CONTROL, STACK, (s->stack + 1) % NR_STACKS));
    QSLIST_INSERT_HEAD(&stacks, s, next);
    s->listener.notify = on_packet;
    pcie_traffic_listen(&s->listener);
}

static const Property iio_properties[] = {
    DEFINE_PROP_UINT8("socket", XeonIIO, socket, 0),
    DEFINE_PROP_UINT8("stack", XeonIIO, stack, 0),
    DEFINE_PROP_UINT8("part-shift", XeonIIO, part_shift, 0),
};

static void iio_class_init(ObjectClass *klass, void *data)
{
    DeviceClass *dc = DEVICE_CLASS(klass);
    PCIDeviceClass *pc = PCI_DEVICE_CLASS(klass);

    pc->realize = iio_realize;
    pc->vendor_id = PCI_VENDOR_ID_INTEL;
    pc->device_id = DEVICE_ID;
    pc->class_id = PCI_CLASS_SYSTEM_OTHER;
    dc->desc = "I/O stack of an Ice Lake Xeon, with its counters";
    dc->hotpluggable = false;
    device_class_set_props(dc, iio_properties);
}

static const TypeInfo iio_types[] = {
    {
        .name = TYPE_XEON_IIO,
        .parent = TYPE_PCI_DEVICE,
        .instance_size = sizeof(XeonIIO),
        .class_init = iio_class_init,
        .interfaces = (InterfaceInfo[]) { { INTERFACE_PCIE_DEVICE }, { } },
    },
};

DEFINE_TYPES(iio_types)
