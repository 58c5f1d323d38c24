/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the core and the drivers expect of the kernel, for those that lack it.
 * Kbuild includes this before each source file, and defines the HAVE_ macros.
 */
#ifndef _PCIE_PMU_COMPAT_H
#define _PCIE_PMU_COMPAT_H

#include "perf.h"

/* Every header that the sources use, so that the macros below change none of them */
#include <linux/cpu.h>
#include <linux/interrupt.h>
#include <linux/module.h>
#include <linux/pci.h>
#include <linux/platform_device.h>
#include <linux/pm_runtime.h>
#include <linux/sched/isolation.h>
#include <linux/slab.h>

/* In one file of each module. It tells DKMS and users that this is not the distribution's. */
#ifdef COMPAT_VERSION
MODULE_VERSION(COMPAT_VERSION);
#endif

/* Namespaces are bare words in some kernels and strings in others, so use none. */
#undef EXPORT_SYMBOL_NS_GPL
#define EXPORT_SYMBOL_NS_GPL(symbol, ...) EXPORT_SYMBOL_GPL(symbol)

/* Some kernels restore only once for each save, but the saved state is still good. */
static inline void compat_pci_restore_state(struct pci_dev *pdev)
{
	pdev->state_saved = true;
	pci_restore_state(pdev);
}

#define pci_restore_state compat_pci_restore_state

/* The layer stands between the core and CPU hotplug. See hotplug.c. */
#ifndef HAVE_SERIES
extern enum cpuhp_state compat_cpuhp_state;
int compat_cpuhp_setup(enum cpuhp_state unused, const char *name,
		       int (*online)(unsigned int, struct hlist_node *),
		       int (*offline)(unsigned int, struct hlist_node *));
void compat_cpuhp_disown(enum cpuhp_state unused, struct hlist_node *node);

#define CPUHP_AP_PERF_PCIE_PMU_ONLINE			compat_cpuhp_state
#define cpuhp_setup_state_multi(...)			compat_cpuhp_setup(__VA_ARGS__)
#define cpuhp_state_remove_instance_nocalls(...)	compat_cpuhp_disown(__VA_ARGS__)
#endif

#ifndef kzalloc_obj
#define kzalloc_obj(object) kzalloc(sizeof(object), GFP_KERNEL)
#endif

#ifndef HAVE_SIZED_STRSCPY
#define strscpy(to, from) strscpy(to, from, sizeof(to))
#endif

#ifndef HAVE_HRTIMER_SETUP
static inline void hrtimer_setup(struct hrtimer *timer,
				 enum hrtimer_restart (*function)(struct hrtimer *),
				 clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = function;
}
#endif

#ifndef HAVE_PCIM_IOMAP_REGION
static inline void __iomem *pcim_iomap_region(struct pci_dev *pdev, int bar, const char *name)
{
	return devm_ioremap_resource(&pdev->dev, &pdev->resource[bar]);
}
#endif

#ifndef HAVE_DEVICE_SHOW_STRING
static inline ssize_t device_show_string(struct device *dev, struct device_attribute *attr,
					 char *buf)
{
	const char *text = container_of(attr, struct dev_ext_attribute, attr)->var;

	return sysfs_emit(buf, "%s\n", text);
}
#endif

#ifndef HAVE_CLEANUP
#include "cleanup.h"
#endif

/* perf may use the core's struct pmu long after the device is unbound. See lifetime.c. */
#if defined(COMPAT_ALLOCATES_CORE) && !defined(HAVE_SERIES)
#define devm_kzalloc(dev, size, ...) \
	({ BUILD_BUG_ON((size) != sizeof(struct pcie_pmu_core)); compat_alloc_core(dev); })
#endif

#endif /* _PCIE_PMU_COMPAT_H */
