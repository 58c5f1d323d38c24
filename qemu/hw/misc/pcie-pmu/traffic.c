/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Turns the accesses of QEMU's PCI devices into the packets that PCIe would
 * carry for them
 */
#include "qemu/osdep.h"
#include "hw/pci/pci_bus.h"
#include "hw/pci/pci_device.h"
#include "qemu/main-loop.h"
#include "qemu/units.h"
#include "system/bus-observer.h"
#include "traffic.h"

#define DW                      4
#define SHORT_HEADER_DW         3
#define LONG_HEADER_DW          4           /* with a 64-bit address */
#define REQUEST_BOUNDARY        (4 * KiB)
#define COMPLETION_BOUNDARY     64
#define SMALLEST_SIZE_LIMIT     128

/* The way from a device to its root port, and the limits on it in bytes. */
typedef struct Route {
    uint16_t port;
    uint16_t requester;
    unsigned max_payload;
    unsigned max_read_request;
} Route;

/* Memory that a device has mapped in order to write it. */
typedef struct Mapping {
    AddressSpace *as;
    void *buffer;
    hwaddr addr;
} Mapping;

static NotifierList listeners = NOTIFIER_LIST_INITIALIZER(listeners);
static GQueue mappings = G_QUEUE_INIT;

static unsigned size_limit(PCIDevice *dev, uint16_t field)
{
    uint16_t devctl;

    if (!dev->exp.exp_cap) {
        return SMALLEST_SIZE_LIMIT;
    }
    devctl = pci_get_word(dev->config + dev->exp.exp_cap + PCI_EXP_DEVCTL);
    return SMALLEST_SIZE_LIMIT << ((devctl & field) >> ctz32(field));
}

static bool find_route(PCIDevice *dev, bool from_device, Route *route)
{
    PCIDevice *port = dev;

    /* The counters rely on the BQL, so an I/O thread's DMA goes unseen. */
    if (!dev || !bql_locked()) {
        return false;
    }
    while (!pci_bus_is_root(pci_get_bus(port))) {
        port = pci_get_bus(port)->parent_dev;
    }
    if (port == dev || !port->exp.exp_cap ||
        pcie_cap_get_type(port) != PCI_EXP_TYPE_ROOT_PORT) {
        return false;
    }

    route->port = pci_get_bdf(port);
    route->requester = from_device ? pci_requester_id(dev) : route->port;
    route->max_payload = size_limit(dev, PCI_EXP_DEVCTL_PAYLOAD);
    route->max_read_request = size_limit(from_device ? dev : port,
                                         PCI_EXP_DEVCTL_READRQ);
    return true;
}

static PCIDevice *owner_of(MemoryRegion *mr)
{
    return (PCIDevice *)object_dynamic_cast(memory_region_owner(mr),
                                            TYPE_PCI_DEVICE);
}

static bool find_dma_route(AddressSpace *as, Route *route)
{
    PCIDevice *dev = owner_of(as->root);

    return dev && as == pci_get_address_space(dev) &&
           (pci_get_word(dev->config + PCI_COMMAND) & PCI_COMMAND_MASTER) &&
           find_route(dev, true, route);
}

static void send_packet(const Route *route, enum inj_kind kind,
                        unsigned header_dw, hwaddr addr, hwaddr len)
{
    PCIePacket packet = {
        .kind = kind,
        .port = route->port,
        .requester = route->requester,
        .header_dw = header_dw,
        .length_dw = DIV_ROUND_UP(addr % DW + len, DW),
        .addr = addr,
    };

    notifier_list_notify(&listeners, &packet);
}

/* Every completion of a request but the last ends on a boundary. */
static void send_completions(const Route *route, enum inj_kind kind,
                             hwaddr addr, hwaddr len)
{
    while (len) {
        hwaddr part = len;

        if (addr % DW + len > route->max_payload) {
            part = route->max_payload - addr % COMPLETION_BOUNDARY;
        }
        send_packet(route, kind, SHORT_HEADER_DW, addr, part);
        addr += part;
        len -= part;
    }
}

static void send_transfer(const Route *route, enum inj_kind kind,
                          hwaddr addr, hwaddr len)
{
    bool is_read = kind == INJ_RX_MRD || kind == INJ_TX_MRD;
    unsigned limit = is_read ? route->max_read_request : route->max_payload;

    while (len) {
        hwaddr room = MIN(limit - addr % DW,
                          REQUEST_BOUNDARY - addr % REQUEST_BOUNDARY);
        hwaddr part = MIN(len, room);

        send_packet(route, kind,
                    addr < 4 * GiB ? SHORT_HEADER_DW : LONG_HEADER_DW,
                    addr, part);
        if (is_read) {
            send_completions(route,
                             kind == INJ_RX_MRD ? INJ_TX_CPL : INJ_RX_CPL,
                             addr, part);
        }
        addr += part;
        len -= part;
    }
}

static void observe_dma(AddressSpace *as, hwaddr addr, hwaddr len,
                        bool is_write)
{
    Route route;

    if (find_dma_route(as, &route)) {
        send_transfer(&route, is_write ? INJ_RX_MWR : INJ_RX_MRD, addr, len);
    }
}

/*
 * A read counts when it is mapped, because NICs unmap with a length of 0.
 * A write counts when it is unmapped, because only then is its length known.
 */
static void observe_dma_map(AddressSpace *as, hwaddr addr, hwaddr len,
                            bool is_write, void *buffer)
{
    Mapping mapping = { .as = as, .buffer = buffer, .addr = addr };
    Route route;

    if (!buffer || !find_dma_route(as, &route)) {
        return;
    }
    if (is_write) {
        g_queue_push_tail(&mappings, g_memdup2(&mapping, sizeof(mapping)));
    } else {
        send_transfer(&route, INJ_RX_MRD, addr, len);
    }
}

static void observe_dma_unmap(AddressSpace *as, void *buffer,
                              hwaddr access_len, bool is_write)
{
    if (!is_write || !bql_locked()) {
        return;
    }
    for (GList *link = mappings.head; link; link = link->next) {
        Mapping *mapping = link->data;

        if (mapping->as == as && mapping->buffer == buffer) {
            g_queue_delete_link(&mappings, link);
            observe_dma(as, mapping->addr, access_len, true);
            g_free(mapping);
            return;
        }
    }
}

static PCIIORegion *find_memory_bar(PCIDevice *dev, MemoryRegion *mr,
                                    hwaddr *offset)
{
    for (; mr; mr = mr->container) {
        for (int i = 0; i < PCI_NUM_REGIONS; i++) {
            PCIIORegion *bar = &dev->io_regions[i];

            if (bar->memory == mr) {
                return bar->type & PCI_BASE_ADDRESS_SPACE_IO ? NULL : bar;
            }
        }
        *offset += mr->addr;
    }
    return NULL;
}

static void observe_mmio(MemoryRegion *mr, hwaddr offset, unsigned size,
                         bool is_write)
{
    PCIDevice *dev = owner_of(mr);
    PCIIORegion *bar;
    Route route;

    if (!find_route(dev, false, &route)) {
        return;
    }
    bar = find_memory_bar(dev, mr, &offset);
    if (bar) {
        send_transfer(&route, is_write ? INJ_TX_MWR : INJ_TX_MRD,
                      bar->addr + offset, size);
    }
}

static void observe_config(PCIDevice *dev, bool is_write)
{
    Route route;

    if (find_route(dev, false, &route)) {
        send_packet(&route, is_write ? INJ_TX_CFG_WR : INJ_TX_CFG_RD,
                    SHORT_HEADER_DW, 0, DW);
        send_packet(&route, INJ_RX_CPL, SHORT_HEADER_DW, 0, is_write ? 0 : DW);
    }
}

void pcie_traffic_listen(Notifier *listener)
{
    static const BusObserver observer = {
        .dma = observe_dma,
        .dma_map = observe_dma_map,
        .dma_unmap = observe_dma_unmap,
        .mmio = observe_mmio,
        .config = observe_config,
    };

    bus_observer = &observer;
    notifier_list_add(&listeners, listener);
}
