/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The core for performance monitoring units that watch PCIe Root Ports.
 *
 * A PMU has a few slots. A slot is programmed with a control word, which stands
 * for an event and its filter, and has one or two counters.
 *
 * See Documentation/PCI/pcie-pmu.rst.
 */
#ifndef _LINUX_PCIE_PMU_H
#define _LINUX_PCIE_PMU_H

#include <linux/device.h>
#include <linux/types.h>

#define PCIE_PMU_MAX_SLOTS	32
#define PCIE_PMU_SLOT_COUNTERS	2

struct pci_dev;
struct pcie_pmu;
struct pcie_pmu_core;
struct perf_event_attr;

/**
 * struct pcie_pmu_encoding - what an event needs of the hardware
 * @word: the control word, which the core only compares and hands back. Events
 *	with equal words share a slot.
 * @counter: which of the slot's counters the event reads
 * @slot: with &pcie_pmu.fixed_slots, the one slot that can count @word
 * @triggered: the count depends on when the slot was programmed, so the event
 *	shares its slot only within its group
 */
struct pcie_pmu_encoding {
	u64 word;
	unsigned int counter;
	unsigned int slot;
	bool triggered;
};

/**
 * struct pcie_pmu_ops - what the core needs from a driver
 * @encode: fill in the zeroed encoding for an event, or return an errno and
 *	log nothing. May sleep.
 * @port_mask: return the value of the "port" format that selects a Root Port,
 *	or 0 if the PMU does not watch that port. May sleep.
 *	A PMU that has a &pcie_pmu.port leaves it out.
 * @reset: from any state, stop the PMU, free every slot, and clear and unmask
 *	the overflow interrupt. Return 0, or -ENODEV if the device does not
 *	answer. May sleep.
 * @start: let every programmed slot count. Optional.
 * @stop: halt every slot, keeping its counts. Optional.
 * @program_slot: set a free slot to count a word. The PMU is stopped. The
 *	counters may start from any value.
 * @free_slot: undo @program_slot. The PMU is stopped.
 * @read_counter: give a counter's value, which must wrap only at 64 bits.
 *	Return 0, -ENODEV if the device does not answer, or -EIO if it has lost
 *	counts. After an error, the core calls @reset and programs the slots again.
 * @clear_overflows: acknowledge the interrupt, and return whether any slot had
 *	raised it. Needed only if there is an interrupt.
 *
 * The callbacks that may not sleep run on the CPU that owns the PMU, with
 * interrupts off and perhaps with a runqueue locked, so they must not print.
 * @read_counter also runs in an NMI, which may have interrupted @clear_overflows
 * but no other callback that accesses registers.
 */
struct pcie_pmu_ops {
	int (*encode)(struct pcie_pmu *pmu, const struct perf_event_attr *attr,
		      struct pcie_pmu_encoding *encoding);
	u64 (*port_mask)(struct pcie_pmu *pmu, struct pci_dev *port);
	int (*reset)(struct pcie_pmu *pmu);
	void (*start)(struct pcie_pmu *pmu);
	void (*stop)(struct pcie_pmu *pmu);
	void (*program_slot)(struct pcie_pmu *pmu, unsigned int slot, u64 word);
	void (*free_slot)(struct pcie_pmu *pmu, unsigned int slot, u64 word);
	int (*read_counter)(struct pcie_pmu *pmu, unsigned int slot, unsigned int counter,
			    u64 *value);
	bool (*clear_overflows)(struct pcie_pmu *pmu);
};

/**
 * struct pcie_pmu - a PMU, embedded in its driver's own structure
 * @name: the name in /sys/bus/event_source/devices
 * @ops: the driver's callbacks
 * @port: the Root Port that the PMU is part of, which must outlast it, or NULL.
 *	The core keeps that port awake while the PMU has events.
 * @nr_slots: how many words it can count at once, up to %PCIE_PMU_MAX_SLOTS
 * @fixed_slots: the slots are not alike, so each encoding names its own
 * @irq: the overflow interrupt, or 0. The core requests it.
 * @poll_ms: how often to read the counters while any slot is programmed, or 0
 * @formats: the "format" directory, or NULL
 * @events: the "events" directory, or NULL
 * @identity: further files, or NULL
 * @core: private to the core
 */
struct pcie_pmu {
	const char *name;
	const struct pcie_pmu_ops *ops;
	struct pci_dev *port;
	unsigned int nr_slots;
	bool fixed_slots;
	unsigned int irq;
	unsigned int poll_ms;
	const struct attribute_group *formats;
	const struct attribute_group *events;
	const struct attribute_group *identity;
	struct pcie_pmu_core *core;
};

int devm_pcie_pmu_register(struct device *dev, struct pcie_pmu *pmu);
void pcie_pmu_suspend(struct pcie_pmu *pmu);
void pcie_pmu_set_frozen(struct pcie_pmu *pmu, bool frozen);
int pcie_pmu_resume(struct pcie_pmu *pmu);
void pcie_pmu_mark_gone(struct pcie_pmu *pmu);

struct pcie_pmu_format_attr {
	struct device_attribute attr;
	const char *field;
	u64 mask;
};

ssize_t pcie_pmu_format_show(struct device *dev, struct device_attribute *attr, char *buf);

/**
 * PCIE_PMU_FORMAT_ATTR() - an entry for the attributes of "format"
 * @_name: the file's name
 * @_field: config, config1 or config2
 * @_mask: its contiguous bits in @_field, as given to FIELD_GET()
 */
#define PCIE_PMU_FORMAT_ATTR(_name, _field, _mask)			\
	(&(&(struct pcie_pmu_format_attr) {				\
		.attr = __ATTR(_name, 0444, pcie_pmu_format_show, NULL),\
		.field = #_field,					\
		.mask = (_mask),					\
	})->attr.attr)

/**
 * PCIE_PMU_EVENT_ATTR() - an entry for the attributes of "events"
 * @_name: the file's name, which may end in .scale or .unit
 * @_text: its content
 */
#define PCIE_PMU_EVENT_ATTR(_name, _text)				\
	(&(&(struct dev_ext_attribute) {				\
		.attr = __ATTR(_name, 0444, device_show_string, NULL),	\
		.var = (_text),						\
	})->attr.attr)

#endif /* _LINUX_PCIE_PMU_H */
