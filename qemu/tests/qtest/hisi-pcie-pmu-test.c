/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Tests of the HiSilicon PCIe PMU model, and of the DesignWare one's commands
 *
 * Register layouts are written out again here, and counts are worked out from
 * the PCIe rules, so that a mistake in the model cannot cancel itself.
 */
#include "qemu/osdep.h"
#include "hisi-pcie-pmu-machine.h"
#include "hw/misc/pcie-pmu-injector-regs.h"

#define GLOBAL_CTRL         0x000
#define EVENT_CTRL(slot)    (0x010 + 8 * (slot))
#define CNT(slot)           (0x090 + 8 * (slot))
#define EXT_CNT(slot)       (0x110 + 8 * (slot))
#define INT_STAT(slot)      (0x150 + 8 * (slot))
#define INT_MASK(slot)      (0x154 + 8 * (slot))
#define BDF                 0xfe0
#define VERSION             0xfe4
#define INFO                0xfe8

#define ENABLE              BIT_ULL(20)
#define RESET               BIT_ULL(22)
#define IDLE                BIT_ULL(34)
#define PAYLOAD             BIT_ULL(34)
#define HEADERS             BIT_ULL(35)
#define PORTS(mask)         ((uint64_t)(mask) << 36)
#define ALL_PORTS           PORTS(0xffff)
#define REQUESTER(id)       (BIT_ULL(32) | (uint64_t)(id) << 36)
#define AT_LEAST(order)     (BIT_ULL(26) | (uint64_t)(order) << 28)
#define BELOW(order)        (AT_LEAST(order) | BIT_ULL(27))
#define FROM_LONGER(order)  (BIT_ULL(52) | (uint64_t)(order) << 56)
#define FROM_SHORTER(order) (FROM_LONGER(order) | BIT_ULL(53))

enum {
    RX_MWR = 0x0104, RX_MRD = 0x0804, RX_CPL = 0x2004, RX_LINK = 0x0184,
    TX_MWR = 0x0105, TX_MRD = 0x0405, TX_CPL = 0x1005, TX_LINK = 0x0384,
    RX_MWR_LATENCY = 0x0010, RX_MRD_LATENCY = 0x0210,
    TX_MRD_LATENCY = 0x0011, TX_CFG_LATENCY = 0x0111,
    NO_SUCH_EVENT = 0x7777,
};

#define WRITES          (RX_MWR | PAYLOAD | ALL_PORTS)
#define COMMAND_DW      16
#define RESULT_DW       4
#define US              1000

static char *log_path;
static size_t log_seen;

static uint32_t get32(unsigned offset)
{
    return readl(bar(PMU0) + offset);
}

static uint64_t get64(unsigned offset)
{
    return readq(bar(PMU0) + offset);
}

static void put32(unsigned offset, uint32_t value)
{
    writel(bar(PMU0) + offset, value);
}

static void put64(unsigned offset, uint64_t value)
{
    writeq(bar(PMU0) + offset, value);
}

static void inject(unsigned offset, uint64_t value)
{
    writeq(bar(INJECTOR) + offset, value);
}

static void set(enum inj_setting setting, uint64_t value)
{
    inject(INJ_SETTING(setting), value);
}

static void send_packets(enum inj_kind kind, uint16_t port, unsigned length,
                         uint64_t repeat)
{
    inject(INJ_KIND, kind);
    inject(INJ_PORT, port);
    inject(INJ_REQUESTER, DISK_A);
    inject(INJ_LENGTH, length);
    inject(INJ_SEND, repeat);
}

static void send_write(unsigned length)
{
    send_packets(INJ_RX_MWR, PORT_A, length, 1);
}

static void program(uint16_t pmu, const uint64_t *words, int count)
{
    writel(bar(pmu) + GLOBAL_CTRL, 0);
    for (int i = 0; i < count; i++) {
        uint64_t ctrl = bar(pmu) + EVENT_CTRL(i);

        writeq(ctrl, readq(ctrl) & ~ENABLE);
        writeq(ctrl, IDLE);
        writeq(ctrl, RESET);
        writeq(ctrl, IDLE);
        writeq(ctrl, words[i]);
        writeq(ctrl, words[i] | ENABLE);
    }
    writel(bar(pmu) + GLOBAL_CTRL, 1);
}

/* Starts one slot for each control word. */
#define COUNT(pmu, ...)                                                 \
    do {                                                                \
        const uint64_t words[] = { __VA_ARGS__ };                       \
        program(pmu, words, ARRAY_SIZE(words));                         \
    } while (0)

/* Checks a register of the first slots. */
#define EXPECT(pmu, reg, ...)                                           \
    do {                                                                \
        const uint64_t want[] = { __VA_ARGS__ };                        \
        for (int n = 0; n < ARRAY_SIZE(want); n++) {                    \
            g_assert_cmpuint(readq(bar(pmu) + reg(n)), ==, want[n]);    \
        }                                                               \
    } while (0)

#define EXPECT_STAT(stat, want) \
    g_assert_cmpuint(readq(bar(INJECTOR) + INJ_STAT(stat)), ==, want)

/* Checks what was logged since the last call. NULL expects nothing. */
static void expect_error(const char *cause)
{
    g_autofree char *log = NULL;
    size_t length;

    g_assert_true(g_file_get_contents(log_path, &log, &length, NULL));
    if (cause) {
        g_autofree char *pattern = g_strdup_printf("*: *%s*", cause);

        if (!g_pattern_match_simple(pattern, log + log_seen)) {
            g_error("expected '%s', but got '%s'", cause, log + log_seen);
        }
    } else {
        g_assert_cmpstr(log + log_seen, ==, "");
    }
    log_seen = length;
}

static void test_identity(void)
{
    uint64_t express = capability(PMU1, PCI_CAP_ID_EXP);

    g_assert_cmphex(readl(config(PMU1, PCI_VENDOR_ID)), ==, 0xa12d19e5);
    g_assert_cmphex(readl(config(PMU1, PCI_CLASS_REVISION)), ==, 0x08800030);
    g_assert_cmphex(readw(express + PCI_EXP_FLAGS) & PCI_EXP_FLAGS_TYPE, ==,
                    PCI_EXP_TYPE_RC_END << 4);
    g_assert_cmphex(readw(config(PMU1, 0x100)), ==, PCI_EXT_CAP_ID_ERR);
    g_assert_cmphex(readl(bar(PMU1) + BDF), ==, 0x00b80080);
    g_assert_cmphex(readl(bar(PMU1) + INFO), ==, 0x00020001);
    g_assert_cmphex(readl(bar(PMU1) + VERSION), ==, 0x30);

    set(INJ_REPORTED_BDF, 0x00400078);
    set(INJ_REPORTED_INFO, 0x00020001);
    g_assert_cmphex(get32(BDF), ==, 0x00400078);
    g_assert_cmphex(get32(INFO), ==, 0x00020001);
    inject(INJ_COMMAND, INJ_RESTORE);
    g_assert_cmphex(get32(BDF), ==, 0x00780040);
}

static void test_properties(void)
{
    g_assert_cmphex(get32(VERSION), ==, 0x51);
    COUNT(PMU0, RX_MWR_LATENCY | PAYLOAD | PORTS(0x0001),
          RX_MWR_LATENCY | PAYLOAD | PORTS(0x4000));
    send_packets(INJ_RX_MWR, PORT_A, 1, 3);
    send_packets(INJ_RX_MWR, PORT_B, 1, 5);
    EXPECT(PMU0, CNT, 3 * 70, 5 * 900);
    EXPECT(PMU0, EXT_CNT, 3, 5);
}

static void count_dma(void)
{
    COUNT(PMU0, RX_MWR | PAYLOAD | ALL_PORTS, RX_MWR | HEADERS | ALL_PORTS,
          RX_MRD | PAYLOAD | HEADERS | ALL_PORTS,
          TX_CPL | PAYLOAD | ALL_PORTS, TX_CPL | HEADERS | ALL_PORTS);
}

static void test_disk_read(void)
{
    /* 8 KiB in packets of 128 bytes, and one packet for the result. */
    count_dma();
    nvme_io(DISK_A, NVME_CMD_READ, LOW_BUFFER, 8 * KiB);
    EXPECT(PMU0, CNT, 2048 + RESULT_DW, (64 + 1) * 3, 3, COMMAND_DW, 3);

    /* An address above 4 GiB takes one more DW of header. */
    count_dma();
    nvme_io(DISK_A, NVME_CMD_READ, HIGH_BUFFER, 8 * KiB);
    EXPECT(PMU0, CNT, 2048 + RESULT_DW, 64 * 4 + 3);

    /* 4 bytes before the 4 KiB boundary, and 508 bytes after it. */
    count_dma();
    nvme_io(DISK_A, NVME_CMD_READ, LOW_BUFFER + PAGE - 4, SECTOR);
    EXPECT(PMU0, CNT, 128 + RESULT_DW, (1 + 4 + 1) * 3);
}

static void test_disk_write(void)
{
    /* Requests for 512 bytes, completions of 128, and one each for the SQE. */
    count_dma();
    nvme_io(DISK_A, NVME_CMD_WRITE, LOW_BUFFER, 8 * KiB);
    EXPECT(PMU0, CNT, RESULT_DW, 3, (16 + 1) * 3, 2048 + COMMAND_DW,
           (64 + 1) * 3);

    /* Completions end on a 64-byte boundary: 96, 128, 128, 128 and 32 bytes. */
    count_dma();
    nvme_io(DISK_A, NVME_CMD_WRITE, LOW_BUFFER + 32, SECTOR);
    EXPECT(PMU0, CNT, RESULT_DW, 3, (1 + 1) * 3, 128 + COMMAND_DW, (5 + 1) * 3);
}

/* QEMU's disk reads even a short PRP list up to the end of its page. */
static void test_prp_list(void)
{
    for (int left = 256; left <= PAGE; left *= 4) {
        uint64_t list = LOW_BUFFER + 4 * PAGE - left;

        writeq(list, LOW_BUFFER + PAGE);
        writeq(list + 8, LOW_BUFFER + 2 * PAGE);
        COUNT(PMU0, TX_CPL | PAYLOAD | ALL_PORTS);
        nvme_run(DISK_A, IO_QUEUE, (NvmeCmd) {
            .opcode = NVME_CMD_READ,
            .nsid = cpu_to_le32(1),
            .dptr.prp1 = cpu_to_le64(LOW_BUFFER),
            .dptr.prp2 = cpu_to_le64(list),
            .cdw12 = cpu_to_le32(3 * PAGE / SECTOR - 1),
        });
        EXPECT(PMU0, CNT, COMMAND_DW + left / 4);
    }
}

static void test_size_limits(void)
{
    update_word(capability(DISK_A, PCI_CAP_ID_EXP) + PCI_EXP_DEVCTL,
                PCI_EXP_DEVCTL_PAYLOAD | PCI_EXP_DEVCTL_READRQ,
                PCI_EXP_DEVCTL_PAYLOAD_256B | PCI_EXP_DEVCTL_READRQ_2048B);
    count_dma();
    nvme_io(DISK_A, NVME_CMD_READ, LOW_BUFFER, 8 * KiB);
    nvme_io(DISK_A, NVME_CMD_WRITE, LOW_BUFFER, 8 * KiB);
    EXPECT(PMU0, CNT, 2048 + 2 * RESULT_DW, (32 + 2) * 3, (4 + 2) * 3,
           2048 + 2 * COMMAND_DW, (32 + 2) * 3);
}

static void test_msi(void)
{
    update_word(capability(DISK_A, PCI_CAP_ID_MSIX) + PCI_MSIX_FLAGS, 0,
                PCI_MSIX_FLAGS_ENABLE);
    count_dma();
    nvme_io(DISK_A, NVME_CMD_READ, LOW_BUFFER, SECTOR);
    g_assert_true(take_msi());
    EXPECT(PMU0, CNT, 128 + RESULT_DW + 1, (4 + 1 + 1) * 3);
}

static void test_mmio(void)
{
    COUNT(PMU0, TX_MWR | PAYLOAD | HEADERS | ALL_PORTS,
          TX_MRD | PAYLOAD | HEADERS | ALL_PORTS, RX_CPL | PAYLOAD | ALL_PORTS,
          RX_CPL | HEADERS | ALL_PORTS, TX_MRD_LATENCY | PAYLOAD | ALL_PORTS,
          TX_MWR | PAYLOAD | REQUESTER(DISK_A));
    readl(bar(DISK_A) + NVME_REG_CAP);
    readl(bar(DISK_A) + NVME_REG_VS);
    writel(bar(DISK_A) + NVME_REG_INTMS, 0);
    /* The disk is the target of these, not their requester. */
    EXPECT(PMU0, CNT, 3 + 1, 2 * 3, 2, 2 * 3, 2 * 100, 0);
    g_assert_cmpuint(get64(EXT_CNT(4)), ==, 2);
}

static void test_config(void)
{
    COUNT(PMU1, TX_CFG_LATENCY | PAYLOAD | ALL_PORTS,
          RX_CPL | PAYLOAD | ALL_PORTS, RX_LINK | HEADERS | ALL_PORTS,
          TX_LINK | PAYLOAD | HEADERS | ALL_PORTS,
          TX_MRD | HEADERS | ALL_PORTS);
    readl(config(DISK_C0, PCI_VENDOR_ID));
    readb(config(SWITCH, PCI_REVISION_ID));
    writeb(config(DISK_C1, PCI_CACHE_LINE_SIZE), 16);
    /* The root port's own registers are on this side of the link. */
    readl(config(PORT_C, PCI_VENDOR_ID));
    EXPECT(PMU1, CNT, 3 * 100, 2, 3 * (3 + 2), 3 * (3 + 2) + 1, 0);
    EXPECT(PMU1, EXT_CNT, 3);
}

static void test_ports(void)
{
    COUNT(PMU0, RX_MWR | PAYLOAD | PORTS(0x0001),
          RX_MWR | PAYLOAD | PORTS(0x4000), RX_MWR | PAYLOAD | PORTS(0x4001),
          RX_MWR | PAYLOAD | PORTS(0xbffe), RX_MWR | PAYLOAD | PORTS(0));
    COUNT(PMU1, WRITES);
    nvme_io(DISK_A, NVME_CMD_READ, LOW_BUFFER, SECTOR);
    nvme_io(DISK_B, NVME_CMD_READ, LOW_BUFFER, PAGE);
    EXPECT(PMU0, CNT, 128 + RESULT_DW, 1024 + RESULT_DW,
           128 + 1024 + 2 * RESULT_DW, 0, 0);
    EXPECT(PMU1, CNT, 0);
}

/* The third PMU watches devices 28 to 31, so the two rules differ for it. */
static void test_port_rules(void)
{
    const uint16_t pmu = ID(0, 4);

    enable_pmu(pmu);
    inject(INJ_SELECT, pmu);
    COUNT(pmu, RX_MWR | PAYLOAD | PORTS(1 << 2),
          RX_MWR | PAYLOAD | PORTS(1 << 10));
    send_packets(INJ_RX_MWR, ID(0, 29), 3, 1);
    set(INJ_PORT_RULE, INJ_RULE_MODULO);
    send_packets(INJ_RX_MWR, ID(0, 29), 5, 1);
    EXPECT(pmu, CNT, 3, 5);
}

static void test_latency_mask(void)
{
    COUNT(PMU0, RX_MWR_LATENCY | PAYLOAD | PORTS(0xc000),
          RX_MWR | PAYLOAD | PORTS(0xc000));
    send_write(4);
    EXPECT(PMU0, CNT, 0, 0);
    set(INJ_LATENCY_MASK, 0);
    send_write(4);
    EXPECT(PMU0, CNT, 100, 0);
}

static void test_sums(void)
{
    static const uint64_t counted[] = {
        [INJ_SUM_NOTHING] = 0, [INJ_SUM_ALL] = 3 + 5, [INJ_SUM_LOWEST_BIT] = 3,
    };

    for (int sum = 0; sum < ARRAY_SIZE(counted); sum++) {
        for (int link_only = 0; link_only < 2; link_only++) {
            inject(INJ_COMMAND, INJ_RESTORE);
            set(link_only ? INJ_DL_SUM : INJ_PORT_SUM, sum);
            COUNT(PMU0, RX_LINK | PAYLOAD | PORTS(0x4001),
                  RX_LINK | PAYLOAD | PORTS(0x4000),
                  RX_MWR | PAYLOAD | PORTS(0x4001));
            send_packets(INJ_RX_MWR, PORT_A, 3, 1);
            send_packets(INJ_RX_MWR, PORT_B, 5, 1);
            EXPECT(PMU0, CNT, counted[sum], 5,
                   link_only ? 3 + 5 : counted[sum]);
        }
    }
}

static void test_made_up_events(void)
{
    set(INJ_BUSY_CODE, 0x0120);
    set(INJ_IDLE_CODE, 0xff33);
    COUNT(PMU0, 0x0120 | PAYLOAD | ALL_PORTS, 0xff33 | PAYLOAD | ALL_PORTS,
          0x0220 | PAYLOAD | ALL_PORTS);
    send_write(4);
    clock_step(3 * US);
    EXPECT(PMU0, CNT, 4, 0, 0);
    EXPECT(PMU0, EXT_CNT, 3, 3, 0);
}

static void test_switch(void)
{
    COUNT(PMU0, WRITES, RX_MWR | PAYLOAD | REQUESTER(DISK_C0));
    COUNT(PMU1, RX_MWR | PAYLOAD | PORTS(0x4),
          RX_MWR | PAYLOAD | REQUESTER(DISK_C0),
          RX_MWR | PAYLOAD | REQUESTER(DISK_C1),
          TX_CPL | PAYLOAD | REQUESTER(DISK_C1), TX_MWR | PAYLOAD | PORTS(0x4),
          RX_MRD_LATENCY | PAYLOAD | REQUESTER(DISK_C0));
    nvme_io(DISK_C0, NVME_CMD_READ, LOW_BUFFER, PAGE);
    nvme_io(DISK_C1, NVME_CMD_WRITE, LOW_BUFFER, SECTOR);
    EXPECT(PMU0, CNT, 0, 0);
    /* Latency has no requester filter, so it sees all three read requests. */
    EXPECT(PMU1, CNT, 1024 + 2 * RESULT_DW, 1024 + RESULT_DW, RESULT_DW,
           128 + COMMAND_DW, 2, 3 * 100);
}

static void test_threshold(void)
{
    COUNT(PMU0, WRITES | AT_LEAST(4), WRITES | BELOW(4),
          RX_MRD | HEADERS | ALL_PORTS | AT_LEAST(4),
          RX_MWR_LATENCY | PAYLOAD | ALL_PORTS | AT_LEAST(4));
    for (int length = 15; length <= 17; length++) {
        send_write(length);
        send_packets(INJ_RX_MRD, PORT_A, length, 1);
    }
    EXPECT(PMU0, CNT, 16 + 17, 15, 2 * 3, 3 * 100);
}

static void test_trigger(void)
{
    /* Twice, because taking the slot again must arm the trigger again. */
    for (int round = 0; round < 2; round++) {
        COUNT(PMU0, WRITES | FROM_LONGER(4), WRITES | FROM_SHORTER(4));
        send_write(16);
        clock_step(5 * US);
        send_write(17);
        clock_step(7 * US);
        send_write(15);
        send_write(16);
        EXPECT(PMU0, CNT, 17 + 15 + 16, 15 + 16);
        EXPECT(PMU0, EXT_CNT, 7, 0);
    }
}

static void test_stopped(void)
{
    COUNT(PMU0, WRITES, WRITES);
    clock_step(1500);
    put32(GLOBAL_CTRL, 0);
    send_write(1);
    clock_step(100 * US);
    put64(EVENT_CTRL(1), WRITES);
    put32(GLOBAL_CTRL, 1);
    send_write(2);
    clock_step(1500);
    EXPECT(PMU0, CNT, 2, 0);
    EXPECT(PMU0, EXT_CNT, 3, 1);
}

static void test_missing_event(void)
{
    set(INJ_START_MAIN, 99);
    COUNT(PMU0, NO_SUCH_EVENT | PAYLOAD | ALL_PORTS, WRITES);
    put64(CNT(0), 5);
    put64(EXT_CNT(0), 5);
    put64(CNT(1), 5);
    send_write(1);
    clock_step(US);
    EXPECT(PMU0, CNT, 0, 6);
    EXPECT(PMU0, EXT_CNT, 0, 1);
}

static void test_start_values(void)
{
    set(INJ_START_MAIN, 40);
    set(INJ_START_COMPANION, 50);
    COUNT(PMU0, WRITES);
    send_write(2);
    set(INJ_START_KEEPS, 1);
    COUNT(PMU0, WRITES);
    EXPECT(PMU0, CNT, 42);
    EXPECT(PMU0, EXT_CNT, 50);
}

static void test_overflow(void)
{
    COUNT(PMU0, RX_MRD | PAYLOAD | ALL_PORTS, WRITES);
    put64(CNT(1), -10);
    send_write(9);
    g_assert_false(take_msi());
    send_write(3);
    g_assert_true(take_msi());
    EXPECT(PMU0, CNT, 0, 2);
    g_assert_false(get32(INT_STAT(0)));
    g_assert_true(get32(INT_STAT(1)));
    put32(INT_STAT(1), 1);
    g_assert_false(get32(INT_STAT(1)));

    /* 2^64 + 1024 DW, while masked. */
    put32(INT_MASK(1), 1);
    send_packets(INJ_RX_MWR, PORT_A, 1024, BIT_ULL(54) + 1);
    EXPECT(PMU0, CNT, 0, 2 + 1024);
    g_assert_false(take_msi());
    put32(INT_MASK(1), 0);
    g_assert_true(take_msi());
}

static void test_time_overflow(void)
{
    set(INJ_START_COMPANION, -3);
    COUNT(PMU0, WRITES);
    clock_step(3 * US - 1);
    g_assert_false(take_msi());
    clock_step(1);
    g_assert_true(take_msi());

    set(INJ_IRQ_HALVES, INJ_HALF_MAIN);
    COUNT(PMU0, WRITES);
    clock_step(5 * US);
    EXPECT(PMU0, EXT_CNT, 2);
    g_assert_false(take_msi());
}

static void test_irq_faults(void)
{
    set(INJ_IRQ_DELIVERY, INJ_IRQ_LATE);
    inject(INJ_FLAG_OVERFLOW, 0x02);
    g_assert_false(take_msi());
    set(INJ_IRQ_DELIVERY, INJ_IRQ_PROMPT);
    g_assert_true(take_msi());

    set(INJ_IRQ_DELIVERY, INJ_IRQ_LOST);
    inject(INJ_FLAG_OVERFLOW, 0x80);
    set(INJ_IRQ_DELIVERY, INJ_IRQ_PROMPT);
    g_assert_false(take_msi());

    inject(INJ_COMMAND, INJ_SPURIOUS_IRQ);
    g_assert_true(take_msi());
    EXPECT_STAT(INJ_FLAGGED_SLOTS, 0x82);
    EXPECT_STAT(INJ_IRQS, 2);
}

static void function_reset(void)
{
    update_word(capability(PMU0, PCI_CAP_ID_EXP) + PCI_EXP_DEVCTL, 0,
                PCI_EXP_DEVCTL_BCR_FLR);
}

static void d3hot_and_back(void)
{
    uint64_t control = capability(PMU0, PCI_CAP_ID_PM) + PCI_PM_CTRL;

    writew(control, 3);
    writew(control, 0);
}

static void check_reset(void (*reset)(void), enum inj_setting setting)
{
    for (int clears = 0; clears < 4; clears++) {
        bool control = !(clears & INJ_CLEARS_CONTROL);

        set(setting, clears);
        COUNT(PMU0, WRITES);
        put32(INT_MASK(0), 1);
        send_write(5);
        reset();
        g_assert_cmphex(readw(config(PMU0, PCI_COMMAND)), ==, 0);
        enable_pmu(PMU0);
        send_write(2);

        g_assert_cmpuint(get32(GLOBAL_CTRL), ==, control);
        g_assert_cmpuint(get32(INT_MASK(0)), ==, control);
        EXPECT(PMU0, EVENT_CTRL, control ? WRITES | ENABLE : 0);
        EXPECT(PMU0, CNT, (clears & INJ_CLEARS_COUNTERS ? 0 : 5) + 2 * control);
    }
    EXPECT_STAT(INJ_RESETS, 4);
}

static void test_function_reset(void)
{
    check_reset(function_reset, INJ_FLR_CLEARS);
}

static void test_d3hot(void)
{
    check_reset(d3hot_and_back, INJ_D3HOT_CLEARS);
}

static void test_no_reset(void)
{
    uint64_t express = capability(PMU0, PCI_CAP_ID_EXP);
    uint64_t power = capability(PMU0, PCI_CAP_ID_PM) + PCI_PM_CTRL;

    g_assert_false(readl(express + PCI_EXP_DEVCAP) & PCI_EXP_DEVCAP_FLR);
    g_assert_true(readw(power) & PCI_PM_CTRL_NO_SOFT_RESET);
    COUNT(PMU0, WRITES);
    send_write(4);
    function_reset();
    d3hot_and_back();
    EXPECT(PMU0, CNT, 4);
    EXPECT_STAT(INJ_RESETS, 0);
}

static void test_dead(void)
{
    COUNT(PMU0, WRITES);
    inject(INJ_DIE_AFTER, 1);
    EXPECT(PMU0, CNT, 0, UINT64_MAX);
    g_assert_cmphex(get32(GLOBAL_CTRL), ==, UINT32_MAX);
    put32(GLOBAL_CTRL, 0);
    send_write(4);
    inject(INJ_COMMAND, INJ_SPURIOUS_IRQ);
    g_assert_false(take_msi());

    g_assert_cmphex(readw(config(PMU0, PCI_VENDOR_ID)), ==, 0x19e5);
    set(INJ_HEALTH, INJ_GONE);
    g_assert_cmphex(readw(config(PMU0, PCI_VENDOR_ID)), ==, 0xffff);
    writew(config(PMU0, PCI_COMMAND), 0);

    set(INJ_HEALTH, INJ_ALIVE);
    EXPECT(PMU0, CNT, 4);
}

static void test_left_running(void)
{
    uint64_t before;

    inject(INJ_COMMAND, INJ_LEAVE_RUNNING);
    EXPECT_STAT(INJ_ENABLED_SLOTS, 0xff);
    EXPECT_STAT(INJ_FLAGGED_SLOTS, 0xff);
    before = get64(CNT(7));
    send_write(4);
    g_assert_cmpuint(get64(CNT(7)) - before, ==, 3 + 4);
}

static void test_other_inferences(void)
{
    set(INJ_PORT_SHIFT, 1);
    set(INJ_PORT_SUM, 0);
    set(INJ_COMPLETION_FILTER, 0);
    set(INJ_TIME_UNIT_NS, 10);
    COUNT(PMU0, RX_MWR | PAYLOAD | PORTS(0x1), RX_MWR | PAYLOAD | PORTS(0x2),
          WRITES, RX_MWR | PAYLOAD | REQUESTER(DISK_A),
          TX_CPL | PAYLOAD | REQUESTER(DISK_A));
    send_write(4);
    send_packets(INJ_TX_CPL, PORT_A, 4, 1);
    clock_step(US);
    EXPECT(PMU0, CNT, 0, 4, 0, 4, 0);
    EXPECT(PMU0, EXT_CNT, 100);

    for (int absent = 0; absent < 3; absent++) {
        inject(INJ_COMMAND, INJ_RESTORE);
        set(INJ_HAS_RX_DL + absent, 0);
        COUNT(PMU0, RX_LINK | HEADERS | ALL_PORTS,
              TX_LINK | HEADERS | ALL_PORTS,
              TX_CFG_LATENCY | HEADERS | ALL_PORTS);
        readl(config(DISK_A, PCI_VENDOR_ID));
        EXPECT(PMU0, CNT, absent == 0 ? 0 : 5, absent == 1 ? 0 : 5,
               absent == 2 ? 0 : 100);
    }
}

static void test_statistics(void)
{
    COUNT(PMU0, WRITES);
    send_write(4);
    inject(INJ_COMMAND, INJ_CLEAR_STATS);
    inject(INJ_SEND_ON_ACCESS, 1);
    put64(CNT(0), 0);
    put32(GLOBAL_CTRL, 0);
    get32(VERSION);
    put32(GLOBAL_CTRL, 0);
    put32(GLOBAL_CTRL, 1);
    readl(bar(PMU1) + VERSION);
    EXPECT_STAT(INJ_READS, 1);
    EXPECT_STAT(INJ_WRITES, 4);
    EXPECT_STAT(INJ_COUNTER_WRITES, 1);
    EXPECT_STAT(INJ_STOPPED_ACCESSES, 3);
    EXPECT_STAT(INJ_STOPS, 1);
    EXPECT_STAT(INJ_RUNNING, 1);
    /* Only the first and the last access left the PMU running. */
    EXPECT(PMU0, CNT, 2 * 4);
}

static void test_bad_sequences(void)
{
    static const struct {
        uint64_t word;
        const char *error;
    } steps[] = {
        { WRITES, "not reset" },
        { RESET },
        { WRITES, "not reset" },
        { IDLE },
        { WRITES | ENABLE, "not written before" },
        { WRITES | BIT_ULL(63), "reserved bits" },
        { WRITES | RESET, "reserved bits" },
        { RX_MWR | ALL_PORTS, "length mode is 0" },
        { WRITES | AT_LEAST(11), "above 2^10" },
        { WRITES | FROM_LONGER(11), "above 2^10" },
        { WRITES },
        { WRITES | ENABLE },
        { IDLE, "not disabled" },
        { RESET, "not freed" },
        { 0, "not the idle word" },
        { WRITES },
        { IDLE },
        { IDLE },
        { WRITES, "not reset" },
    };

    for (int i = 0; i < ARRAY_SIZE(steps); i++) {
        put64(EVENT_CTRL(3), steps[i].word);
        expect_error(steps[i].error);
    }
    put32(GLOBAL_CTRL, 1);
    put64(EVENT_CTRL(3), RESET);
    expect_error("is running");
}

static void test_bad_accesses(void)
{
    get32(0xfec);
    expect_error("no such register");
    get32(CNT(0));
    expect_error("no such register");
    get64(EVENT_CTRL(8));
    expect_error("no such register");
    put32(BDF, 0);
    expect_error("no such writable register");
    put32(GLOBAL_CTRL, 2);
    expect_error("reserved bits");

    inject(INJ_LENGTH, 1025);
    expect_error("does not take 0x401");
    set(INJ_TIME_UNIT_NS, 0);
    expect_error("does not take 0x0");
    inject(INJ_SELECT, PORT_A);
    g_assert_cmphex(readq(bar(INJECTOR) + INJ_SELECT), ==, INJ_NO_PMU);
    inject(INJ_SEND, 1);
    expect_error("no PMU is selected");
}

#define DWC_PORT            ID(0, 24)
#define DWC_DEVICE          "-device dwc-root-port,addr=18.0,chassis=99"
#define DWC_EVENT_CONTROL   config(DWC_PORT, 0x208)
#define DWC_EVENT_DATA      config(DWC_PORT, 0x20c)
#define DWC_RX_WRITES       0x070b0000
#define DWC_RX_READS        0x070c0000

/* Sends 5 writes and 3 reads, and checks their two lane counters. */
static void dwc_send_and_expect(uint32_t writes, uint32_t reads)
{
    inject(INJ_SELECT, DWC_PORT);
    send_packets(INJ_RX_MWR, DWC_PORT, 1, 5);
    send_packets(INJ_RX_MRD, DWC_PORT, 1, 3);

    writel(DWC_EVENT_CONTROL, DWC_RX_READS);
    g_assert_cmpuint(readl(DWC_EVENT_DATA), ==, reads);
    writel(DWC_EVENT_CONTROL, DWC_RX_WRITES);
    g_assert_cmpuint(readl(DWC_EVENT_DATA), ==, writes);
}

/* Rockchip's vendor driver turns on, clears and turns off all counters. */
static void test_dwc_all_counters(void)
{
    writel(DWC_EVENT_CONTROL, 0x1c);
    dwc_send_and_expect(5, 3);
    dwc_send_and_expect(10, 6);
    writel(DWC_EVENT_CONTROL, 0x3);
    dwc_send_and_expect(5, 3);
    writel(DWC_EVENT_CONTROL, 0x14);
    dwc_send_and_expect(5, 3);
}

/* Linux before 6.18 writes "on" and "off" into the field that clears. */
static void test_dwc_unshifted_enable(void)
{
    writel(DWC_EVENT_CONTROL, DWC_RX_READS | 0x3 << 2);
    dwc_send_and_expect(0, 3);
    writel(DWC_EVENT_CONTROL, DWC_RX_WRITES | 0x3);
    dwc_send_and_expect(0, 3);
    writel(DWC_EVENT_CONTROL, DWC_RX_WRITES | 0x1);
    dwc_send_and_expect(0, 6);
}

static void test_dwc_unknown_commands(void)
{
    writel(DWC_EVENT_CONTROL, 0x2);
    expect_error("no known command");
    writel(DWC_EVENT_CONTROL, 0x6 << 2);
    expect_error("no known command");
}

typedef struct Test {
    const char *name;
    void (*run)(void);
    const char *args;
} Test;

static const Test tests[] = {
    { "identity", test_identity },
    { "properties", test_properties,
      "-global hisi-pcie-pmu.identifier=0x51 -global hisi-pcie-pmu.latency=70"
      " -global hisi-pcie-pmu.latency-port7=900" },
    { "traffic/disk-read", test_disk_read },
    { "traffic/disk-write", test_disk_write },
    { "traffic/prp-list", test_prp_list },
    { "traffic/size-limits", test_size_limits },
    { "traffic/msi", test_msi },
    { "traffic/mmio", test_mmio },
    { "traffic/config", test_config },
    { "filter/ports", test_ports },
    { "filter/port-rules", test_port_rules,
      "-device hisi-pcie-pmu,addr=04.0,bdf-min=0xe0,bdf-max=0xf8" },
    { "filter/latency-mask", test_latency_mask },
    { "filter/sums", test_sums },
    { "filter/switch", test_switch },
    { "filter/threshold", test_threshold },
    { "filter/trigger", test_trigger },
    { "counter/stopped", test_stopped },
    { "counter/missing-event", test_missing_event },
    { "counter/made-up-events", test_made_up_events },
    { "counter/start-values", test_start_values },
    { "counter/overflow", test_overflow },
    { "counter/time-overflow", test_time_overflow },
    { "reset/function", test_function_reset },
    { "reset/d3hot", test_d3hot },
    { "reset/none", test_no_reset, "-global hisi-pcie-pmu.has-flr=0" },
    { "injector/irq-faults", test_irq_faults },
    { "injector/dead", test_dead },
    { "injector/left-running", test_left_running },
    { "injector/other-inferences", test_other_inferences },
    { "injector/statistics", test_statistics },
    { "guest-error/sequences", test_bad_sequences },
    { "guest-error/accesses", test_bad_accesses },
    { "dwc/all-counters", test_dwc_all_counters, DWC_DEVICE },
    { "dwc/unshifted-enable", test_dwc_unshifted_enable, DWC_DEVICE },
    { "dwc/unknown-commands", test_dwc_unknown_commands, DWC_DEVICE },
};

static void run_test(const void *data)
{
    const Test *test = data;

    close(g_file_open_tmp("hisi-pcie-pmu-XXXXXX", &log_path, NULL));
    log_seen = 0;
    machine_start(log_path, test->args ?: "");
    inject(INJ_SELECT, PMU0);

    test->run();

    expect_error(NULL);
    qtest_end();
    unlink(log_path);
    g_free(log_path);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (int i = 0; i < ARRAY_SIZE(tests); i++) {
        g_autofree char *name = g_strconcat("/hisi-pcie-pmu/", tests[i].name,
                                            NULL);

        qtest_add_data_func(name, &tests[i], run_test);
    }
    return g_test_run();
}
