/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The packets that cross PCIe root ports
 */
#ifndef HW_MISC_PCIE_PMU_TRAFFIC_H
#define HW_MISC_PCIE_PMU_TRAFFIC_H

#include "hw/misc/pcie-pmu-injector-regs.h"
#include "qemu/notify.h"

typedef struct PCIePacket {
    enum inj_kind kind;
    uint16_t port;          /* the ID of the root port that it crosses */
    uint16_t requester;
    uint16_t header_dw;
    uint16_t length_dw;     /* of the payload, or of the data asked for */
    uint64_t addr;          /* of a memory request */
} PCIePacket;

static inline unsigned pcie_packet_payload_dw(const PCIePacket *packet)
{
    bool is_read = packet->kind == INJ_RX_MRD || packet->kind == INJ_TX_MRD ||
                   packet->kind == INJ_TX_CFG_RD;

    return is_read ? 0 : packet->length_dw;
}

/* @listener is given each PCIePacket of the machine, under the BQL. */
void pcie_traffic_listen(Notifier *listener);

#endif
