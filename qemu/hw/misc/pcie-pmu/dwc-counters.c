/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * DesignWare root port: the counters of the RAS DES capability
 */
#include "qemu/osdep.h"
#include "hw/registerfields.h"
#include "qemu/log.h"
#include "qemu/timer.h"
#include "dwc.h"

REG32(EVENT_CONTROL, 0x08)
    FIELD(EVENT_CONTROL, CLEAR, 0, 2)
    FIELD(EVENT_CONTROL, ENABLE, 2, 3)
    FIELD(EVENT_CONTROL, STATUS, 7, 1)
    FIELD(EVENT_CONTROL, LANE, 8, 4)
    FIELD(EVENT_CONTROL, EVENT, 16, 12)
REG32(EVENT_DATA, 0x0c)
REG32(TIME_CONTROL, 0x10)
    FIELD(TIME_CONTROL, START, 0, 1)
    FIELD(TIME_CONTROL, REPORT, 24, 8)
REG32(TIME_LOW, 0x14)
REG32(TIME_HIGH, 0x18)

#define EVENT_SELECT    (R_EVENT_CONTROL_LANE_MASK | R_EVENT_CONTROL_EVENT_MASK)

/* The commands for the selected lane counter, and for all of them. */
enum { CLEAR_NONE = 0, CLEAR_ONE = 1, CLEAR_ALL = 3 };
enum {
    ENABLE_KEEP = 0,
    ENABLE_OFF = 1,
    ENABLE_ON = 3,
    ENABLE_ALL_OFF = 5,
    ENABLE_ALL_ON = 7,
};

enum {
    REPORT_CYCLES = 0x00,
    REPORT_L0 = 0x03,
    REPORT_TX_PAYLOAD = 0x20,
    REPORT_RX_PAYLOAD = 0x21,
};

#define NS_PER_CYCLE    4
#define PAYLOAD_UNIT    16
#define RX_DUPLICATE    0x606

/* The lane event for a packet with a payload, and for one without. */
static const struct {
    uint16_t with_data;
    uint16_t without_data;
    bool received;
} kinds[INJ_NR_KINDS] = {
    [INJ_TX_MWR]    = { 0x700, 0x700 },
    [INJ_TX_MRD]    = { 0x701, 0x701 },
    [INJ_TX_CFG_WR] = { 0x702, 0x702 },
    [INJ_TX_CFG_RD] = { 0x703, 0x703 },
    [INJ_TX_CPL]    = { 0x707, 0x706 },
    [INJ_RX_MWR]    = { 0x70b, 0x70b, true },
    [INJ_RX_MRD]    = { 0x70c, 0x70c, true },
    [INJ_RX_CPL]    = { 0x712, 0x711, true },
};

static DWCLaneCounter *lane_counter(DWCPort *s, unsigned lane, unsigned event)
{
    if (event - DWC_FIRST_EVENT >= DWC_NR_EVENTS) {
        return NULL;
    }
    return &s->counters.lane[s->per_lane ? lane : 0][event - DWC_FIRST_EVENT];
}

static DWCLaneCounter *selected_counter(DWCPort *s)
{
    uint32_t select = s->counters.event_select;

    return lane_counter(s, FIELD_EX32(select, EVENT_CONTROL, LANE),
                        FIELD_EX32(select, EVENT_CONTROL, EVENT));
}

static bool time_runs(DWCPort *s)
{
    return FIELD_EX32(s->counters.time_control, TIME_CONTROL, START);
}

static unsigned time_report(DWCPort *s)
{
    return FIELD_EX32(s->counters.time_control, TIME_CONTROL, REPORT);
}

static int64_t elapsed_ns(DWCPort *s)
{
    if (!time_runs(s)) {
        return s->counters.elapsed_ns;
    }
    return qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL) - s->counters.started_ns;
}

/* The link never leaves L0. */
static uint64_t time_value(DWCPort *s)
{
    uint64_t value = s->counters.payload_bytes / PAYLOAD_UNIT;

    if (time_report(s) == REPORT_CYCLES || time_report(s) == REPORT_L0) {
        value = elapsed_ns(s) / NS_PER_CYCLE;
    }
    return MIN(value, MAKE_64BIT_MASK(0, s->time_bits));
}

unsigned dwc_counters_enabled(DWCPort *s)
{
    unsigned enabled = time_runs(s);

    for (int lane = 0; lane < DWC_MAX_LANES; lane++) {
        for (int event = 0; event < DWC_NR_EVENTS; event++) {
            enabled += s->counters.lane[lane][event].enabled;
        }
    }
    return enabled;
}

void dwc_count_event(DWCPort *s, uint16_t event, uint64_t repeat)
{
    DWCLaneCounter *counter = lane_counter(s, 0, event);

    if (!counter->enabled) {
        return;
    }
    if (s->setting[INJ_LANES_SATURATE]) {
        repeat = MIN(repeat, UINT32_MAX - counter->value);
    }
    counter->value += repeat;
}

void dwc_count_packet(DWCPort *s, const PCIePacket *packet, uint64_t repeat)
{
    uint64_t every = s->setting[INJ_DUPLICATE_EVERY];
    uint64_t bytes = pcie_packet_payload_dw(packet) * sizeof(uint32_t);
    bool received = kinds[packet->kind].received;

    if (packet->port != pci_get_bdf(PCI_DEVICE(s))) {
        return;
    }

    dwc_count_event(s, bytes ? kinds[packet->kind].with_data :
                               kinds[packet->kind].without_data, repeat);
    if (time_runs(s) &&
        time_report(s) == (received ? REPORT_RX_PAYLOAD : REPORT_TX_PAYLOAD)) {
        s->counters.payload_bytes += bytes * repeat;
    }
    if (received && every) {
        s->since_duplicate += repeat;
        dwc_count_event(s, RX_DUPLICATE, s->since_duplicate / every);
        s->since_duplicate %= every;
    }
}

uint32_t dwc_read_register(DWCPort *s, unsigned offset)
{
    DWCLaneCounter *counter = selected_counter(s);

    switch (offset) {
    case A_EVENT_CONTROL:
        return FIELD_DP32(s->counters.event_select, EVENT_CONTROL, STATUS,
                          counter && counter->enabled);
    case A_EVENT_DATA:
        return counter ? counter->value : 0;
    case A_TIME_CONTROL:
        return s->counters.time_control;
    case A_TIME_LOW:
        return time_value(s);
    case A_TIME_HIGH:
        return time_value(s) >> 32;
    default:
        g_assert_not_reached();
    }
}

static bool is_known_command(unsigned clear, unsigned enable)
{
    return (clear == CLEAR_NONE || clear == CLEAR_ONE || clear == CLEAR_ALL) &&
           (enable == ENABLE_KEEP || enable == ENABLE_OFF ||
            enable == ENABLE_ON || enable == ENABLE_ALL_OFF ||
            enable == ENABLE_ALL_ON);
}

static void command_counter(DWCLaneCounter *counter, bool selected,
                            unsigned clear, unsigned enable)
{
    if (clear == CLEAR_ALL || (selected && clear == CLEAR_ONE)) {
        counter->value = 0;
    }
    if (enable == ENABLE_ALL_ON || (selected && enable == ENABLE_ON)) {
        counter->enabled = true;
    }
    if (enable == ENABLE_ALL_OFF || (selected && enable == ENABLE_OFF)) {
        counter->enabled = false;
    }
}

static const char *write_event_control(DWCPort *s, uint32_t value)
{
    unsigned clear = FIELD_EX32(value, EVENT_CONTROL, CLEAR);
    unsigned enable = FIELD_EX32(value, EVENT_CONTROL, ENABLE);
    DWCLaneCounter *selected;

    if (value & ~(EVENT_SELECT | R_EVENT_CONTROL_CLEAR_MASK |
                  R_EVENT_CONTROL_ENABLE_MASK | R_EVENT_CONTROL_STATUS_MASK)) {
        return "reserved bits";
    }
    if (!is_known_command(clear, enable)) {
        return "no known command";
    }
    if (FIELD_EX32(value, EVENT_CONTROL, LANE) >= PCIE_SLOT(s)->width) {
        return "no such lane";
    }

    s->counters.event_select = value & EVENT_SELECT;
    selected = selected_counter(s);
    for (int lane = 0; lane < (s->per_lane ? DWC_MAX_LANES : 1); lane++) {
        for (int event = 0; event < DWC_NR_EVENTS; event++) {
            DWCLaneCounter *counter = &s->counters.lane[lane][event];

            command_counter(counter, counter == selected, clear, enable);
        }
    }
    return NULL;
}

static const char *write_time_control(DWCPort *s, uint32_t value)
{
    DWCCounters *c = &s->counters;

    if (value & ~(R_TIME_CONTROL_START_MASK | R_TIME_CONTROL_REPORT_MASK)) {
        return "reserved bits, or a fixed duration";
    }
    if (FIELD_EX32(value, TIME_CONTROL, START) && time_runs(s) &&
        value != c->time_control) {
        return "another measurement is running";
    }

    if (FIELD_EX32(value, TIME_CONTROL, START) && !time_runs(s)) {
        c->payload_bytes = 0;
        c->started_ns = qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
    }
    c->elapsed_ns = elapsed_ns(s);
    c->time_control = value;
    return NULL;
}

void dwc_write_register(DWCPort *s, unsigned offset, uint32_t value)
{
    const char *error = "read-only";

    if (offset == A_EVENT_CONTROL) {
        error = write_event_control(s, value);
    } else if (offset == A_TIME_CONTROL) {
        error = write_time_control(s, value);
    }
    if (error) {
        qemu_log_mask(LOG_GUEST_ERROR,
                      TYPE_DWC_ROOT_PORT ": write of 0x%x at 0x%02x: %s\n",
                      value, offset, error);
    }
}
