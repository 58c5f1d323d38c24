// SPDX-License-Identifier: GPL-2.0-only
/* PCIe PMU core: registering a driver's PMU. */
#include <linux/module.h>

#include "core.h"

ssize_t pcie_pmu_format_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct pcie_pmu_format_attr *format = container_of(attr, struct pcie_pmu_format_attr, attr);
	unsigned long bits[] = { BITMAP_FROM_U64(format->mask) };

	return sysfs_emit(buf, "%s:%*pbl\n", format->field, 64, bits);
}
EXPORT_SYMBOL_NS_GPL(pcie_pmu_format_show, "PCIE_PMU");

/* The list of groups ends at the first NULL, so those that the driver lacks are left out. */
static void pcie_pmu_init_groups(struct pcie_pmu_core *core)
{
	const struct attribute_group **group = core->groups;
	struct pcie_pmu *pmu = core->pmu;

	*group++ = &pcie_pmu_cpumask_group;
	*group++ = &pcie_pmu_ports_group;
	if (pmu->formats)
		*group++ = pmu->formats;
	if (pmu->events)
		*group++ = pmu->events;
	*group = pmu->identity;
}

static void pcie_pmu_unregister(void *data)
{
	struct pcie_pmu_core *core = data;

	/* Events that are still open get their last counts, and show that they were cut short. */
	pcie_pmu_exit_state(core);

	/* No event may be between two CPUs while perf revokes them. */
	pcie_pmu_disown(core);
	perf_pmu_unregister(&core->perf);
}

/**
 * devm_pcie_pmu_register() - reset a PMU and offer it to perf
 * @dev: the device being probed, which gives the PMU its parent and its NUMA node
 * @pmu: the PMU, with all but its core filled in
 *
 * The callbacks can run at once, and until @dev is unbound. Events that are open
 * by then are revoked.
 *
 * Return: 0, -EEXIST if the name is taken, -ENODEV if the device does not
 * answer, or another negative errno.
 */
int devm_pcie_pmu_register(struct device *dev, struct pcie_pmu *pmu)
{
	struct pcie_pmu_core *core;
	int ret;

	if (!pmu->nr_slots || pmu->nr_slots > PCIE_PMU_MAX_SLOTS)
		return -EINVAL;

	core = devm_kzalloc(dev, sizeof(*core), GFP_KERNEL);
	if (!core)
		return -ENOMEM;

	pmu->core = core;
	core->pmu = pmu;
	core->perf.module = dev->driver->owner;
	core->perf.parent = dev;
	core->perf.attr_groups = core->groups;
	core->perf.task_ctx_nr = perf_invalid_context;
	core->perf.capabilities = PERF_PMU_CAP_NO_EXCLUDE;
	pcie_pmu_init_claims(&core->claims, pmu->nr_slots);
	pcie_pmu_init_groups(core);
	pcie_pmu_init_events(core);
	pcie_pmu_init_state(core);

	if (pmu->irq) {
		ret = devm_request_irq(dev, pmu->irq, pcie_pmu_irq,
				       IRQF_NOBALANCING | IRQF_NO_THREAD, pmu->name, core);
		if (ret)
			return ret;
	}

	ret = pcie_pmu_own(core);
	if (ret)
		return ret;

	ret = perf_pmu_register(&core->perf, pmu->name, -1);
	if (ret) {
		pcie_pmu_disown(core);
		return dev_err_probe(dev, ret, "cannot register %s\n", pmu->name);
	}

	ret = devm_add_action_or_reset(dev, pcie_pmu_unregister, core);
	if (ret)
		return ret;

	ret = pcie_pmu_resume(pmu);
	if (ret)
		return ret;

	return devm_pcie_pmu_list_ports(core);
}
EXPORT_SYMBOL_NS_GPL(devm_pcie_pmu_register, "PCIE_PMU");

MODULE_DESCRIPTION("Core for PCIe performance monitoring units");
MODULE_LICENSE("GPL");
