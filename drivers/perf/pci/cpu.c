// SPDX-License-Identifier: GPL-2.0-only
/* PCIe PMU core: the CPU that owns a PMU's events and its interrupt. */
#include <linux/cpuhotplug.h>
#include <linux/interrupt.h>
#include <linux/module.h>
#include <linux/sched/isolation.h>

#include "core.h"

/* This is more than any NUMA distance, so an isolated CPU is always the last choice. */
#define PCIE_PMU_ISOLATED_COST	256

static ssize_t cpumask_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%d\n", READ_ONCE(to_pcie_pmu_core(dev_get_drvdata(dev))->cpu));
}
static DEVICE_ATTR_RO(cpumask);

const struct attribute_group pcie_pmu_cpumask_group = {
	.attrs = (struct attribute *[]) { &dev_attr_cpumask.attr, NULL },
};

/* Reads and rotations interrupt the owner, so the best is the nearest housekeeping CPU. */
static int pcie_pmu_cpu_cost(struct pcie_pmu_core *core, int cpu)
{
	int node = dev_to_node(core->perf.parent);
	int cost = node == NUMA_NO_NODE ? LOCAL_DISTANCE : node_distance(node, cpu_to_node(cpu));

	guard(rcu)();
	if (!housekeeping_cpu(cpu, HK_TYPE_DOMAIN) || !housekeeping_cpu(cpu, HK_TYPE_TICK))
		cost += PCIE_PMU_ISOLATED_COST;

	return cost;
}

static int pcie_pmu_best_cpu(struct pcie_pmu_core *core, int except)
{
	int cpu, best = -1;

	for_each_online_cpu(cpu)
		if (cpu != except &&
		    (best < 0 || pcie_pmu_cpu_cost(core, cpu) < pcie_pmu_cpu_cost(core, best)))
			best = cpu;

	return best;
}

/*
 * Newly opened events reach @to before the old ones have left their CPU. The PMU
 * is suspended meanwhile, so that the two CPUs never use it at once.
 */
static void pcie_pmu_migrate(struct pcie_pmu_core *core, int to)
{
	int from = core->cpu;
	bool ready;

	guard(mutex)(&core->lock);

	ready = core->state == PCIE_PMU_READY;
	if (ready)
		pcie_pmu_set_state(core, PCIE_PMU_SUSPENDED);

	WRITE_ONCE(core->cpu, to);
	if (core->pmu->irq && irq_set_affinity(core->pmu->irq, cpumask_of(to)))
		dev_warn(core->perf.parent, "cannot migrate the interrupt to CPU %d\n", to);
	if (from >= 0)
		perf_pmu_migrate_context(&core->perf, from, to);

	if (ready)
		pcie_pmu_set_state(core, PCIE_PMU_READY);
}

/* A migration loses traffic, so a CPU that is merely nearer is not worth one. */
static bool pcie_pmu_should_migrate(struct pcie_pmu_core *core, int to)
{
	int old = pcie_pmu_cpu_cost(core, core->cpu);
	int new = pcie_pmu_cpu_cost(core, to);

	if (old >= PCIE_PMU_ISOLATED_COST && new < PCIE_PMU_ISOLATED_COST)
		return true;

	return new < old && cpu_to_node(to) == dev_to_node(core->perf.parent);
}

static int pcie_pmu_cpu_online(unsigned int cpu, struct hlist_node *node)
{
	struct pcie_pmu_core *core = hlist_entry(node, struct pcie_pmu_core, cpuhp_node);

	if (core->cpu < 0)
		pcie_pmu_migrate(core, pcie_pmu_best_cpu(core, -1));
	else if (pcie_pmu_should_migrate(core, cpu))
		pcie_pmu_migrate(core, cpu);

	return 0;
}

static int pcie_pmu_cpu_offline(unsigned int cpu, struct hlist_node *node)
{
	struct pcie_pmu_core *core = hlist_entry(node, struct pcie_pmu_core, cpuhp_node);

	/* The last CPU cannot go offline, so there is another. */
	if (cpu == core->cpu)
		pcie_pmu_migrate(core, pcie_pmu_best_cpu(core, cpu));

	return 0;
}

/* Chooses the owner, and keeps choosing as CPUs come and go. */
int pcie_pmu_own(struct pcie_pmu_core *core)
{
	core->cpu = -1;

	return cpuhp_state_add_instance(CPUHP_AP_PERF_PCIE_PMU_ONLINE, &core->cpuhp_node);
}

void pcie_pmu_disown(struct pcie_pmu_core *core)
{
	cpuhp_state_remove_instance_nocalls(CPUHP_AP_PERF_PCIE_PMU_ONLINE, &core->cpuhp_node);
}

static int __init pcie_pmu_cpuhp_init(void)
{
	return cpuhp_setup_state_multi(CPUHP_AP_PERF_PCIE_PMU_ONLINE, "perf/pcie:online",
				       pcie_pmu_cpu_online, pcie_pmu_cpu_offline);
}
subsys_initcall(pcie_pmu_cpuhp_init);

static void __exit pcie_pmu_cpuhp_exit(void)
{
	cpuhp_remove_multi_state(CPUHP_AP_PERF_PCIE_PMU_ONLINE);
}
module_exit(pcie_pmu_cpuhp_exit);
