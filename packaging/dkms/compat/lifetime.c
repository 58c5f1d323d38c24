// SPDX-License-Identifier: GPL-2.0-only
/*
 * Registering and unregistering a PMU.
 *
 * perf frees a PMU's contexts even if events or its multiplexing timer still
 * use them. So an unbind only hides the PMU, whose events the core has
 * descheduled for good. They gain enabled time and no running time, which shows
 * that their counts were cut short. The PMU is unregistered once the last of them
 * is closed.
 */
#include <linux/delay.h>
#include <linux/kthread.h>

#include "layer.h"

static DEFINE_MUTEX(compat_names_lock);
static LIST_HEAD(compat_names);

static void compat_free(struct kref *ref)
{
	struct compat_pmu *compat = container_of(ref, struct compat_pmu, ref);

	kfree(compat->name);
	kfree(compat);
}

static void compat_put(void *data)
{
	struct compat_pmu *compat = data;

	kref_put(&compat->ref, compat_free);
}

void *compat_alloc_core(struct device *dev)
{
	struct compat_pmu *compat = kzalloc_node(sizeof(*compat), GFP_KERNEL, dev_to_node(dev));

	if (!compat)
		return NULL;

	kref_init(&compat->ref);
	init_rwsem(&compat->bound_lock);
	mutex_init(&compat->events_lock);
	INIT_LIST_HEAD(&compat->events);
	compat->migrating_to = -1;

	return devm_add_action_or_reset(dev, compat_put, compat) ? NULL : &compat->core;
}

#ifdef HAVE_PMU_PARENT
#define compat_register_below_parent (perf_pmu_register)
#else
/* The driver's files look at the parent, so they come last. */
static int compat_register_below_parent(struct pmu *pmu, const char *name, int type)
{
	const struct attribute_group **groups = pmu->attr_groups;
	int ret;

	pmu->attr_groups = NULL;
	ret = (perf_pmu_register)(pmu, name, type);
	if (ret)
		return ret;

	ret = device_move(pmu->dev, pmu->parent, DPM_ORDER_DEV_AFTER_PARENT) ?:
	      device_add_groups(pmu->dev, groups);
	if (ret)
		(perf_pmu_unregister)(pmu);
	else
		pmu->dev->groups = groups;

	return ret;
}
#endif

static void compat_set_bound(struct compat_pmu *compat, bool bound)
{
	down_write(&compat->bound_lock);
	WRITE_ONCE(compat->bound, bound);
	up_write(&compat->bound_lock);
}

int compat_pmu_register(struct pmu *pmu, const char *name, int type)
{
	struct compat_pmu *other, *compat = to_compat_pmu(pmu);
	int ret;

	guard(mutex)(&compat_names_lock);

	/* sysfs would answer a duplicate with a stack dump. */
	list_for_each_entry(other, &compat_names, node)
		if (!strcmp(other->name, name))
			return -EEXIST;

	compat->name = kstrdup(name, GFP_KERNEL);
	if (!compat->name)
		return -ENOMEM;

	compat_wrap_callbacks(pmu);
	ret = compat_register_below_parent(pmu, compat->name, type);
	if (ret)
		return ret;

	kref_get(&compat->ref);
	list_add(&compat->node, &compat_names);
	compat_set_bound(compat, true);

	return 0;
}

/* In the middle of a migration, software events are in neither CPU's context. */
static bool compat_can_release(struct compat_pmu *compat)
{
	bool in_use;

	cpus_read_lock();
	in_use = compat_pmu_in_use(&compat->core.perf);
	cpus_read_unlock();

	return !in_use;
}

static void compat_release(struct compat_pmu *compat)
{
	struct pmu *pmu = &compat->core.perf;
	char name[32];
	int cpu;

	compat_cpuhp_remove(compat);

	/* A close still reads the PMU after its last reference, but does not sleep until then. */
	if (compat->was_used)
		synchronize_rcu_tasks();

	for_each_possible_cpu(cpu)
		hrtimer_cancel(&compat_context(pmu, cpu)->hrtimer);

	/* Some kernels insist on a device to delete. */
	snprintf(name, sizeof(name), "unbound_pmu%d", pmu->type);
	while (IS_ERR(pmu->dev = __root_device_register(name, NULL)))
		msleep(20);

	(perf_pmu_unregister)(pmu);
	compat_put(compat);
}

/* Nothing tells a PMU when a software event leaves its context, so poll. */
static int compat_release_when_unused(void *data)
{
	struct compat_pmu *compat = data;
	struct module *driver = compat->core.perf.module;

	while (!compat_can_release(compat))
		schedule_timeout_idle(HZ / 10);

	compat_release(compat);
	module_put(driver);
	module_put_and_kthread_exit(0);
}

void compat_pmu_unregister(struct pmu *pmu)
{
	struct compat_pmu *compat = to_compat_pmu(pmu);

	compat_set_bound(compat, false);
	compat_revoke_events(compat);
	device_unregister(pmu->dev);
	mutex_lock(&compat_names_lock);
	list_del(&compat->node);
	mutex_unlock(&compat_names_lock);

	if (compat_can_release(compat)) {
		compat_release(compat);
		return;
	}

	/* Any open may look at the driver's module. One that is being unloaded has no events. */
	if (!try_module_get(pmu->module)) {
		WRITE_ONCE(pmu->module, NULL);
		synchronize_rcu_tasks();
	}

	/* If there is no thread, the PMU and the modules stay until the reboot, which is safe. */
	__module_get(THIS_MODULE);
	if (IS_ERR(kthread_run(compat_release_when_unused, compat, "pcie_pmu_unbind")))
		dev_warn(pmu->parent, "cannot release %s\n", compat->name);
}
