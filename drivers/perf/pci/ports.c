// SPDX-License-Identifier: GPL-2.0-only
/*
 * PCIe PMU core: the "ports" directory, with a file for each Root Port that the
 * PMU watches. The file holds the value of the "port" format for that port.
 */
#include <linux/pci.h>
#include <linux/slab.h>

#include "core.h"

/* Kept in pcie_pmu_core::ports, under the address of the port's struct pci_dev */
struct pcie_pmu_port {
	struct device_attribute attr;
	u64 mask;
	char name[sizeof("ffffffff:ff:1f.7")];
};

const struct attribute_group pcie_pmu_ports_group = {
	.name = "ports",
	.attrs = (struct attribute *[]) { NULL },
};

static ssize_t pcie_pmu_port_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%#llx\n", container_of(attr, struct pcie_pmu_port, attr)->mask);
}

static int pcie_pmu_add_port(struct pcie_pmu_core *core, struct pci_dev *pdev, u64 mask)
{
	unsigned long index = (unsigned long)pdev;
	struct pcie_pmu_port *port;
	int ret;

	port = kzalloc_node(sizeof(*port), GFP_KERNEL, dev_to_node(core->perf.parent));
	if (!port || xa_insert(&core->ports, index, port, GFP_KERNEL)) {
		kfree(port);
		return -ENOMEM;
	}

	strscpy(port->name, pci_name(pdev));
	port->mask = mask;
	port->attr.attr = (struct attribute) { .name = port->name, .mode = 0444 };
	port->attr.show = pcie_pmu_port_show;
	sysfs_attr_init(&port->attr.attr);

	ret = sysfs_add_file_to_group(&core->perf.dev->kobj, &port->attr.attr,
				      pcie_pmu_ports_group.name);
	if (ret)
		kfree(xa_erase(&core->ports, index));

	return ret;
}

static void pcie_pmu_remove_port(struct pcie_pmu_core *core, unsigned long index)
{
	struct pcie_pmu_port *port __free(kfree) = xa_erase(&core->ports, index);

	if (port)
		sysfs_remove_file_from_group(&core->perf.dev->kobj, &port->attr.attr,
					     pcie_pmu_ports_group.name);
}

static void pcie_pmu_remove_all_ports(void *data)
{
	struct pcie_pmu_core *core = data;
	struct pcie_pmu_port *port;
	unsigned long index;

	xa_for_each(&core->ports, index, port)
		pcie_pmu_remove_port(core, index);
	xa_destroy(&core->ports);
}

static int pcie_pmu_add_if_watched(struct pcie_pmu_core *core, struct pci_dev *pdev)
{
	u64 mask;

	/* The scan and the notifier can both find the same port. */
	if (pci_pcie_type(pdev) != PCI_EXP_TYPE_ROOT_PORT ||
	    xa_load(&core->ports, (unsigned long)pdev))
		return 0;

	mask = core->pmu->ops->port_mask(core->pmu, pdev);

	return mask ? pcie_pmu_add_port(core, pdev, mask) : 0;
}

static int pcie_pmu_ports_notify(struct notifier_block *nb, unsigned long action, void *data)
{
	struct pcie_pmu_core *core = container_of(nb, struct pcie_pmu_core, ports_notifier);
	struct pci_dev *pdev = to_pci_dev(data);

	guard(mutex)(&core->lock);

	if (action == BUS_NOTIFY_ADD_DEVICE && pcie_pmu_add_if_watched(core, pdev))
		dev_warn(core->perf.parent, "cannot list port %s\n", pci_name(pdev));
	/* At BUS_NOTIFY_DEL_DEVICE the scan could still find the port, and add it again. */
	if (action == BUS_NOTIFY_REMOVED_DEVICE)
		pcie_pmu_remove_port(core, (unsigned long)pdev);

	return NOTIFY_DONE;
}

static void pcie_pmu_unregister_notifier(void *nb)
{
	bus_unregister_notifier(&pci_bus_type, nb);
}

/*
 * Probe may run with the PCI rescan lock held, so the scan cannot take it. The
 * core's lock makes sure that a port that leaves is removed after it was added.
 */
static int pcie_pmu_scan_ports(struct pcie_pmu_core *core)
{
	struct pci_dev *pdev __free(pci_dev_put) = NULL;
	int ret;

	guard(mutex)(&core->lock);

	for_each_pci_dev(pdev) {
		ret = pcie_pmu_add_if_watched(core, pdev);
		if (ret)
			return ret;
	}

	return 0;
}

/* Fills the directory, and keeps it up to date as ports come and go. */
int devm_pcie_pmu_list_ports(struct pcie_pmu_core *core)
{
	struct device *dev = core->perf.parent;
	int ret;

	xa_init(&core->ports);
	ret = devm_add_action_or_reset(dev, pcie_pmu_remove_all_ports, core);
	if (ret)
		return ret;

	/* A PMU inside a port is probed from a PCI bus notifier, where adding another deadlocks. */
	if (core->pmu->port)
		return pcie_pmu_add_port(core, core->pmu->port, 0);

	core->ports_notifier.notifier_call = pcie_pmu_ports_notify;
	ret = bus_register_notifier(&pci_bus_type, &core->ports_notifier);
	if (ret)
		return ret;

	ret = devm_add_action_or_reset(dev, pcie_pmu_unregister_notifier, &core->ports_notifier);
	if (ret)
		return ret;

	return pcie_pmu_scan_ports(core);
}
