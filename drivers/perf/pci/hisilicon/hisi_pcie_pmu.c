// SPDX-License-Identifier: GPL-2.0-only
/*
 * HiSilicon PCIe PMU: a Root Complex integrated endpoint that watches the Root
 * Ports of one PCIe core.
 *
 * There is no public data sheet. The register sequences here are those that
 * the legacy driver has shown the hardware to accept.
 */
#include <kunit/visibility.h>
#include <linux/bitfield.h>
#include <linux/io-64-nonatomic-lo-hi.h>	/* for COMPILE_TEST */
#include <linux/module.h>
#include <linux/pci.h>
#include <linux/pcie_pmu.h>
#include <linux/perf_event.h>
#include <linux/pm.h>

#include "hisi_pcie_pmu.h"

#define HISI_PCIE_DEVICE_ID		0xa12d
#define HISI_PCIE_BAR			2
#define HISI_PCIE_SLOTS			8

#define HISI_PCIE_GLOBAL_CTRL		0x000
#define  HISI_PCIE_GLOBAL_RUN		BIT(0)
#define HISI_PCIE_EVENT_CTRL(slot)	(0x010 + 8 * (slot))
#define  HISI_PCIE_CTRL_CODE		GENMASK_ULL(15, 0)
#define  HISI_PCIE_CTRL_ENABLE		BIT_ULL(20)
#define  HISI_PCIE_CTRL_RESET		BIT_ULL(22)
#define  HISI_PCIE_CTRL_THR_ENABLE	BIT_ULL(26)
#define  HISI_PCIE_CTRL_THR_MODE	BIT_ULL(27)
#define  HISI_PCIE_CTRL_THR_LEN		GENMASK_ULL(31, 28)
#define  HISI_PCIE_CTRL_BY_REQUESTER	BIT_ULL(32)
#define  HISI_PCIE_CTRL_LEN_MODE	GENMASK_ULL(35, 34)
#define  HISI_PCIE_CTRL_TARGET		GENMASK_ULL(51, 36)
#define  HISI_PCIE_CTRL_TRIG_ENABLE	BIT_ULL(52)
#define  HISI_PCIE_CTRL_TRIG_MODE	BIT_ULL(53)
#define  HISI_PCIE_CTRL_TRIG_LEN	GENMASK_ULL(59, 56)
#define  HISI_PCIE_CTRL_IDLE		BIT_ULL(34)
#define HISI_PCIE_CNT(slot)		(0x090 + 8 * (slot))
#define HISI_PCIE_EXT_CNT(slot)		(0x110 + 8 * (slot))
#define HISI_PCIE_INT_STAT(slot)	(0x150 + 8 * (slot))
#define  HISI_PCIE_INT_CLEAR		BIT(0)
#define HISI_PCIE_INT_MASK(slot)	(0x154 + 8 * (slot))
#define HISI_PCIE_BDF			0xfe0
#define HISI_PCIE_VERSION		0xfe4
#define HISI_PCIE_INFO			0xfe8

/* perf_event_attr::config */
#define HISI_PCIE_ATTR_EVENT		GENMASK_ULL(16, 0)
#define  HISI_PCIE_ATTR_CODE		GENMASK_ULL(15, 0)
#define  HISI_PCIE_ATTR_CLASS		GENMASK_ULL(7, 0)
#define  HISI_PCIE_ATTR_SUBEVENT	GENMASK_ULL(15, 8)
#define  HISI_PCIE_ATTR_COMPANION	BIT_ULL(16)
/* perf_event_attr::config1 */
#define HISI_PCIE_ATTR_THR_LEN		GENMASK_ULL(3, 0)
#define HISI_PCIE_ATTR_THR_MODE		BIT_ULL(4)
#define HISI_PCIE_ATTR_TRIG_LEN		GENMASK_ULL(8, 5)
#define HISI_PCIE_ATTR_TRIG_MODE	BIT_ULL(9)
#define HISI_PCIE_ATTR_LEN_MODE		GENMASK_ULL(11, 10)
/* perf_event_attr::config2 */
#define HISI_PCIE_ATTR_PORT		GENMASK_ULL(15, 0)
#define HISI_PCIE_ATTR_BDF		GENMASK_ULL(31, 16)

#define HISI_PCIE_PORT_BITS		16
#define HISI_PCIE_ALL_PORTS		GENMASK(HISI_PCIE_PORT_BITS - 1, 0)
#define HISI_PCIE_HEADERS_AND_PAYLOAD	3
/* Lengths are 2^n DW, and a packet carries at most 4 KiB. */
#define HISI_PCIE_MAX_LEN		10

struct hisi_pcie_pmu {
	struct pcie_pmu pmu;
	void __iomem *regs;
	int domain;
	u32 version;
	/* The lowest and the highest Root Port */
	u16 bdf_min;
	u16 bdf_max;
};

static struct hisi_pcie_pmu *to_hisi_pcie_pmu(struct pcie_pmu *pmu)
{
	return container_of(pmu, struct hisi_pcie_pmu, pmu);
}

static bool hisi_pcie_pmu_is_latency(u64 config)
{
	switch (FIELD_GET(HISI_PCIE_ATTR_CLASS, config)) {
	case 0x10 ... 0x15:
	case 0x85:
		return true;
	default:
		return false;
	}
}

VISIBLE_IF_KUNIT int hisi_pcie_pmu_encode_attr(const struct perf_event_attr *attr,
					       struct pcie_pmu_encoding *encoding)
{
	u64 thr_len = FIELD_GET(HISI_PCIE_ATTR_THR_LEN, attr->config1);
	u64 trig_len = FIELD_GET(HISI_PCIE_ATTR_TRIG_LEN, attr->config1);
	u64 len_mode = FIELD_GET(HISI_PCIE_ATTR_LEN_MODE, attr->config1);
	u64 port = FIELD_GET(HISI_PCIE_ATTR_PORT, attr->config2);
	u64 bdf = FIELD_GET(HISI_PCIE_ATTR_BDF, attr->config2);
	u64 word;

	if (thr_len > HISI_PCIE_MAX_LEN || trig_len > HISI_PCIE_MAX_LEN)
		return -EINVAL;

	word = FIELD_PREP(HISI_PCIE_CTRL_CODE, FIELD_GET(HISI_PCIE_ATTR_CODE, attr->config)) |
	       FIELD_PREP(HISI_PCIE_CTRL_LEN_MODE, len_mode ?: HISI_PCIE_HEADERS_AND_PAYLOAD);

	if (bdf && !port) {
		/* The hardware cannot filter latency by requester. */
		if (hisi_pcie_pmu_is_latency(attr->config))
			return -EINVAL;
		word |= HISI_PCIE_CTRL_BY_REQUESTER | FIELD_PREP(HISI_PCIE_CTRL_TARGET, bdf);
	} else {
		word |= FIELD_PREP(HISI_PCIE_CTRL_TARGET, port ?: HISI_PCIE_ALL_PORTS);
	}

	if (thr_len) {
		word |= HISI_PCIE_CTRL_THR_ENABLE | FIELD_PREP(HISI_PCIE_CTRL_THR_LEN, thr_len);
		if (attr->config1 & HISI_PCIE_ATTR_THR_MODE)
			word |= HISI_PCIE_CTRL_THR_MODE;
	}

	if (trig_len) {
		word |= HISI_PCIE_CTRL_TRIG_ENABLE | FIELD_PREP(HISI_PCIE_CTRL_TRIG_LEN, trig_len);
		if (attr->config1 & HISI_PCIE_ATTR_TRIG_MODE)
			word |= HISI_PCIE_CTRL_TRIG_MODE;
	}

	encoding->word = word;
	encoding->counter = FIELD_GET(HISI_PCIE_ATTR_COMPANION, attr->config);
	encoding->triggered = trig_len;

	return 0;
}
EXPORT_SYMBOL_IF_KUNIT(hisi_pcie_pmu_encode_attr);

/* Each device number from that of @bdf_min on takes two bits of the mask. */
VISIBLE_IF_KUNIT u16 hisi_pcie_pmu_port_bit(u16 bdf_min, u16 bdf)
{
	unsigned int bit = 2 * ((bdf >> 3) - (bdf_min >> 3));

	return bit < HISI_PCIE_PORT_BITS ? BIT(bit) : 0;
}
EXPORT_SYMBOL_IF_KUNIT(hisi_pcie_pmu_port_bit);

static bool hisi_pcie_pmu_covers(struct hisi_pcie_pmu *hisi, struct pci_dev *port)
{
	return port && pci_domain_nr(port->bus) == hisi->domain &&
	       pci_dev_id(port) >= hisi->bdf_min && pci_dev_id(port) <= hisi->bdf_max;
}

static bool hisi_pcie_pmu_sees_requester(struct hisi_pcie_pmu *hisi, u16 bdf)
{
	struct pci_dev *pdev __free(pci_dev_put) =
		pci_get_domain_bus_and_slot(hisi->domain, PCI_BUS_NUM(bdf), bdf & 0xff);

	return pdev && hisi_pcie_pmu_covers(hisi, pcie_find_root_port(pdev));
}

static int hisi_pcie_pmu_encode(struct pcie_pmu *pmu, const struct perf_event_attr *attr,
				struct pcie_pmu_encoding *encoding)
{
	int ret = hisi_pcie_pmu_encode_attr(attr, encoding);

	if (ret || !(encoding->word & HISI_PCIE_CTRL_BY_REQUESTER))
		return ret;

	if (!hisi_pcie_pmu_sees_requester(to_hisi_pcie_pmu(pmu),
					  FIELD_GET(HISI_PCIE_CTRL_TARGET, encoding->word)))
		return -EINVAL;

	return 0;
}

static u64 hisi_pcie_pmu_port_mask(struct pcie_pmu *pmu, struct pci_dev *port)
{
	struct hisi_pcie_pmu *hisi = to_hisi_pcie_pmu(pmu);

	if (!hisi_pcie_pmu_covers(hisi, port))
		return 0;

	return hisi_pcie_pmu_port_bit(hisi->bdf_min, pci_dev_id(port));
}

static void hisi_pcie_pmu_start(struct pcie_pmu *pmu)
{
	writel(HISI_PCIE_GLOBAL_RUN, to_hisi_pcie_pmu(pmu)->regs + HISI_PCIE_GLOBAL_CTRL);
}

static void hisi_pcie_pmu_stop(struct pcie_pmu *pmu)
{
	writel(0, to_hisi_pcie_pmu(pmu)->regs + HISI_PCIE_GLOBAL_CTRL);
}

static void hisi_pcie_pmu_program_slot(struct pcie_pmu *pmu, unsigned int slot, u64 word)
{
	void __iomem *ctrl = to_hisi_pcie_pmu(pmu)->regs + HISI_PCIE_EVENT_CTRL(slot);

	writeq_relaxed(HISI_PCIE_CTRL_RESET, ctrl);
	writeq_relaxed(HISI_PCIE_CTRL_IDLE, ctrl);
	writeq_relaxed(word, ctrl);
	writeq_relaxed(word | HISI_PCIE_CTRL_ENABLE, ctrl);
}

static void hisi_pcie_pmu_free_slot(struct pcie_pmu *pmu, unsigned int slot, u64 word)
{
	void __iomem *ctrl = to_hisi_pcie_pmu(pmu)->regs + HISI_PCIE_EVENT_CTRL(slot);

	writeq_relaxed(word, ctrl);
	writeq_relaxed(HISI_PCIE_CTRL_IDLE, ctrl);
}

static bool hisi_pcie_pmu_is_gone(struct pcie_pmu *pmu)
{
	return PCI_POSSIBLE_ERROR(readl(to_hisi_pcie_pmu(pmu)->regs + HISI_PCIE_GLOBAL_CTRL));
}

static int hisi_pcie_pmu_reset(struct pcie_pmu *pmu)
{
	void __iomem *regs = to_hisi_pcie_pmu(pmu)->regs;

	if (hisi_pcie_pmu_is_gone(pmu))
		return -ENODEV;

	hisi_pcie_pmu_stop(pmu);

	for (unsigned int slot = 0; slot < HISI_PCIE_SLOTS; slot++) {
		u64 word = readq(regs + HISI_PCIE_EVENT_CTRL(slot));

		/* Left by an earlier kernel, or by a reset that keeps the registers. */
		if (word & HISI_PCIE_CTRL_ENABLE)
			hisi_pcie_pmu_free_slot(pmu, slot, word & ~HISI_PCIE_CTRL_ENABLE);

		/* A free slot cannot overflow, so the mask never has to change. */
		writel(HISI_PCIE_INT_CLEAR, regs + HISI_PCIE_INT_STAT(slot));
		writel(!pmu->irq, regs + HISI_PCIE_INT_MASK(slot));
	}

	return 0;
}

static int hisi_pcie_pmu_read_counter(struct pcie_pmu *pmu, unsigned int slot,
				      unsigned int counter, u64 *value)
{
	unsigned int reg = counter ? HISI_PCIE_EXT_CNT(slot) : HISI_PCIE_CNT(slot);

	*value = readq_relaxed(to_hisi_pcie_pmu(pmu)->regs + reg);

	/* All ones is also a count, which a counter reaches just before it wraps. */
	if (*value == U64_MAX && hisi_pcie_pmu_is_gone(pmu))
		return -ENODEV;

	return 0;
}

static bool hisi_pcie_pmu_clear_overflows(struct pcie_pmu *pmu)
{
	void __iomem *regs = to_hisi_pcie_pmu(pmu)->regs;
	bool found = false;

	for (unsigned int slot = 0; slot < HISI_PCIE_SLOTS; slot++) {
		if (readl(regs + HISI_PCIE_INT_STAT(slot))) {
			writel(HISI_PCIE_INT_CLEAR, regs + HISI_PCIE_INT_STAT(slot));
			found = true;
		}
	}

	return found;
}

static const struct pcie_pmu_ops hisi_pcie_pmu_ops = {
	.encode = hisi_pcie_pmu_encode,
	.port_mask = hisi_pcie_pmu_port_mask,
	.reset = hisi_pcie_pmu_reset,
	.start = hisi_pcie_pmu_start,
	.stop = hisi_pcie_pmu_stop,
	.program_slot = hisi_pcie_pmu_program_slot,
	.free_slot = hisi_pcie_pmu_free_slot,
	.read_counter = hisi_pcie_pmu_read_counter,
	.clear_overflows = hisi_pcie_pmu_clear_overflows,
};

static struct attribute *hisi_pcie_pmu_format_attrs[] = {
	PCIE_PMU_FORMAT_ATTR(event, config, HISI_PCIE_ATTR_EVENT),
	PCIE_PMU_FORMAT_ATTR(subevent, config, HISI_PCIE_ATTR_SUBEVENT),
	PCIE_PMU_FORMAT_ATTR(thr_len, config1, HISI_PCIE_ATTR_THR_LEN),
	PCIE_PMU_FORMAT_ATTR(thr_mode, config1, HISI_PCIE_ATTR_THR_MODE),
	PCIE_PMU_FORMAT_ATTR(trig_len, config1, HISI_PCIE_ATTR_TRIG_LEN),
	PCIE_PMU_FORMAT_ATTR(trig_mode, config1, HISI_PCIE_ATTR_TRIG_MODE),
	PCIE_PMU_FORMAT_ATTR(len_mode, config1, HISI_PCIE_ATTR_LEN_MODE),
	PCIE_PMU_FORMAT_ATTR(port, config2, HISI_PCIE_ATTR_PORT),
	PCIE_PMU_FORMAT_ATTR(bdf, config2, HISI_PCIE_ATTR_BDF),
	NULL
};

static const struct attribute_group hisi_pcie_pmu_formats = {
	.name = "format",
	.attrs = hisi_pcie_pmu_format_attrs,
};

static struct attribute *hisi_pcie_pmu_event_attrs[] = {
	PCIE_PMU_EVENT_ATTR(rx_mwr_flux, "config=0x104"),
	PCIE_PMU_EVENT_ATTR(rx_mwr_time, "config=0x10104"),
	PCIE_PMU_EVENT_ATTR(rx_mrd_flux, "config=0x804"),
	PCIE_PMU_EVENT_ATTR(rx_mrd_time, "config=0x10804"),
	PCIE_PMU_EVENT_ATTR(tx_cpl_flux, "config=0x1005"),
	PCIE_PMU_EVENT_ATTR(tx_cpl_time, "config=0x11005"),
	PCIE_PMU_EVENT_ATTR(tx_mwr_flux, "config=0x105"),
	PCIE_PMU_EVENT_ATTR(tx_mwr_time, "config=0x10105"),
	PCIE_PMU_EVENT_ATTR(tx_mrd_flux, "config=0x405"),
	PCIE_PMU_EVENT_ATTR(tx_mrd_time, "config=0x10405"),
	PCIE_PMU_EVENT_ATTR(rx_cpl_flux, "config=0x2004"),
	PCIE_PMU_EVENT_ATTR(rx_cpl_time, "config=0x12004"),

	PCIE_PMU_EVENT_ATTR(rx_mwr_latency, "config=0x10"),
	PCIE_PMU_EVENT_ATTR(rx_mwr_cnt, "config=0x10010"),
	PCIE_PMU_EVENT_ATTR(rx_mrd_latency, "config=0x210"),
	PCIE_PMU_EVENT_ATTR(rx_mrd_cnt, "config=0x10210"),
	PCIE_PMU_EVENT_ATTR(tx_mrd_latency, "config=0x11"),
	PCIE_PMU_EVENT_ATTR(tx_mrd_cnt, "config=0x10011"),

	/* Payload alone, which the hardware counts in DW. Reads show in their completions. */
	PCIE_PMU_EVENT_ATTR(dma_read_bytes, "event=0x1005,len_mode=1"),
	PCIE_PMU_EVENT_ATTR(dma_read_bytes.scale, "4"),
	PCIE_PMU_EVENT_ATTR(dma_read_bytes.unit, "bytes"),
	PCIE_PMU_EVENT_ATTR(dma_write_bytes, "event=0x104,len_mode=1"),
	PCIE_PMU_EVENT_ATTR(dma_write_bytes.scale, "4"),
	PCIE_PMU_EVENT_ATTR(dma_write_bytes.unit, "bytes"),
	PCIE_PMU_EVENT_ATTR(mmio_read_bytes, "event=0x2004,len_mode=1"),
	PCIE_PMU_EVENT_ATTR(mmio_read_bytes.scale, "4"),
	PCIE_PMU_EVENT_ATTR(mmio_read_bytes.unit, "bytes"),
	PCIE_PMU_EVENT_ATTR(mmio_write_bytes, "event=0x105,len_mode=1"),
	PCIE_PMU_EVENT_ATTR(mmio_write_bytes.scale, "4"),
	PCIE_PMU_EVENT_ATTR(mmio_write_bytes.unit, "bytes"),
	NULL
};

static const struct attribute_group hisi_pcie_pmu_events = {
	.name = "events",
	.attrs = hisi_pcie_pmu_event_attrs,
};

/* @dev is perf's device, a child of the PCI device. */
static struct hisi_pcie_pmu *hisi_pcie_pmu_of(struct device *dev)
{
	return dev_get_drvdata(dev->parent);
}

static ssize_t identifier_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%#x\n", hisi_pcie_pmu_of(dev)->version);
}
static DEVICE_ATTR_RO(identifier);

static ssize_t bus_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%#04x\n", PCI_BUS_NUM(hisi_pcie_pmu_of(dev)->bdf_min));
}
static DEVICE_ATTR_RO(bus);

static ssize_t bdf_min_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%#04x\n", hisi_pcie_pmu_of(dev)->bdf_min);
}
static DEVICE_ATTR_RO(bdf_min);

static ssize_t bdf_max_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%#04x\n", hisi_pcie_pmu_of(dev)->bdf_max);
}
static DEVICE_ATTR_RO(bdf_max);

static struct attribute *hisi_pcie_pmu_identity_attrs[] = {
	&dev_attr_identifier.attr,
	&dev_attr_bus.attr,
	&dev_attr_bdf_min.attr,
	&dev_attr_bdf_max.attr,
	NULL
};

static const struct attribute_group hisi_pcie_pmu_identity = {
	.attrs = hisi_pcie_pmu_identity_attrs,
};

static int hisi_pcie_pmu_probe(struct pci_dev *pdev, const struct pci_device_id *id)
{
	struct device *dev = &pdev->dev;
	struct hisi_pcie_pmu *hisi;
	u32 range, info;
	int ret, irq = 0;

	hisi = devm_kzalloc(dev, sizeof(*hisi), GFP_KERNEL);
	if (!hisi)
		return -ENOMEM;

	ret = pcim_enable_device(pdev);
	if (ret)
		return dev_err_probe(dev, ret, "cannot enable the device\n");

	hisi->regs = pcim_iomap_region(pdev, HISI_PCIE_BAR, KBUILD_MODNAME);
	if (IS_ERR(hisi->regs))
		return dev_err_probe(dev, PTR_ERR(hisi->regs), "cannot map the registers\n");

	/* No count depends on the interrupt. pcim_enable_device() has it freed on removal. */
	if (pci_alloc_irq_vectors(pdev, 1, 1, PCI_IRQ_MSI) > 0)
		irq = pci_irq_vector(pdev, 0);

	pci_set_master(pdev);
	/* For error recovery: the state that the PCI core saved predates all of this. */
	pci_save_state(pdev);

	range = readl(hisi->regs + HISI_PCIE_BDF);
	hisi->bdf_min = lower_16_bits(range);
	hisi->bdf_max = upper_16_bits(range);
	hisi->domain = pci_domain_nr(pdev->bus);
	hisi->version = readl(hisi->regs + HISI_PCIE_VERSION);

	info = readl(hisi->regs + HISI_PCIE_INFO);
	hisi->pmu = (struct pcie_pmu) {
		.name = devm_kasprintf(dev, GFP_KERNEL, "hisi_pcie%u_core%u",
				       upper_16_bits(info), lower_16_bits(info)),
		.ops = &hisi_pcie_pmu_ops,
		.nr_slots = HISI_PCIE_SLOTS,
		.irq = irq,
		.formats = &hisi_pcie_pmu_formats,
		.events = &hisi_pcie_pmu_events,
		.identity = &hisi_pcie_pmu_identity,
	};
	if (!hisi->pmu.name)
		return -ENOMEM;

	pci_set_drvdata(pdev, hisi);

	return devm_pcie_pmu_register(dev, &hisi->pmu);
}

static struct pcie_pmu *hisi_pcie_pmu_bound_to(struct device *dev)
{
	struct hisi_pcie_pmu *hisi = dev_get_drvdata(dev);

	return &hisi->pmu;
}

static void hisi_pcie_pmu_reset_prepare(struct pci_dev *pdev)
{
	pcie_pmu_suspend(hisi_pcie_pmu_bound_to(&pdev->dev));
}

static void hisi_pcie_pmu_reset_done(struct pci_dev *pdev)
{
	pcie_pmu_resume(hisi_pcie_pmu_bound_to(&pdev->dev));
}

/* Error recovery resets the device without calling the two above. */
static pci_ers_result_t hisi_pcie_pmu_error_detected(struct pci_dev *pdev,
						     pci_channel_state_t state)
{
	struct pcie_pmu *pmu = hisi_pcie_pmu_bound_to(&pdev->dev);

	if (state == pci_channel_io_frozen)
		pcie_pmu_set_frozen(pmu, true);
	if (state != pci_channel_io_perm_failure)
		return PCI_ERS_RESULT_CAN_RECOVER;

	/* Recovery gives up on a function that has no reset, even if it still answers. */
	if (pcie_reset_flr(pdev, PCI_RESET_PROBE))
		pcie_pmu_resume(pmu);
	else
		pcie_pmu_mark_gone(pmu);

	return PCI_ERS_RESULT_DISCONNECT;
}

/* The one chance to save the counts between a fatal error and its reset. */
static pci_ers_result_t hisi_pcie_pmu_mmio_enabled(struct pci_dev *pdev)
{
	u16 command;

	if (pdev->error_state == pci_channel_io_normal)
		return PCI_ERS_RESULT_RECOVERED;

	/* If the function has been reset already, its BAR is off and the counts are lost. */
	if (!pci_read_config_word(pdev, PCI_COMMAND, &command) && command & PCI_COMMAND_MEMORY)
		pcie_pmu_set_frozen(hisi_pcie_pmu_bound_to(&pdev->dev), false);

	return PCI_ERS_RESULT_NEED_RESET;
}

static pci_ers_result_t hisi_pcie_pmu_slot_reset(struct pci_dev *pdev)
{
	pci_restore_state(pdev);

	if (pcie_pmu_resume(hisi_pcie_pmu_bound_to(&pdev->dev)))
		return PCI_ERS_RESULT_DISCONNECT;

	return PCI_ERS_RESULT_RECOVERED;
}

static const struct pci_error_handlers hisi_pcie_pmu_error_handlers = {
	.error_detected = hisi_pcie_pmu_error_detected,
	.mmio_enabled = hisi_pcie_pmu_mmio_enabled,
	.slot_reset = hisi_pcie_pmu_slot_reset,
	.reset_prepare = hisi_pcie_pmu_reset_prepare,
	.reset_done = hisi_pcie_pmu_reset_done,
};

static int hisi_pcie_pmu_suspend(struct device *dev)
{
	pcie_pmu_suspend(hisi_pcie_pmu_bound_to(dev));

	return 0;
}

static int hisi_pcie_pmu_resume(struct device *dev)
{
	return pcie_pmu_resume(hisi_pcie_pmu_bound_to(dev));
}

static DEFINE_SIMPLE_DEV_PM_OPS(hisi_pcie_pmu_pm_ops, hisi_pcie_pmu_suspend, hisi_pcie_pmu_resume);

static const struct pci_device_id hisi_pcie_pmu_ids[] = {
	{ PCI_VDEVICE(HUAWEI, HISI_PCIE_DEVICE_ID) },
	{ }
};
MODULE_DEVICE_TABLE(pci, hisi_pcie_pmu_ids);

/* The legacy driver has the same name, which keeps the two from loading together. */
static struct pci_driver hisi_pcie_pmu_driver = {
	.name = KBUILD_MODNAME,
	.id_table = hisi_pcie_pmu_ids,
	.probe = hisi_pcie_pmu_probe,
	.err_handler = &hisi_pcie_pmu_error_handlers,
	.driver.pm = pm_sleep_ptr(&hisi_pcie_pmu_pm_ops),
};
module_pci_driver(hisi_pcie_pmu_driver);

MODULE_DESCRIPTION("HiSilicon PCIe PMU driver");
MODULE_IMPORT_NS("PCIE_PMU");
MODULE_LICENSE("GPL");
