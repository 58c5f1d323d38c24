/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_MACHINE_H
#define __PERF_PCIE_IOSTAT_MACHINE_H

#include <linux/types.h>
#include <stdbool.h>

struct pcie_link;
struct pcie_refusal;

#define PCIE_ADDRESS_SIZE	sizeof("ffffffff:ff:1f.7")

struct pcie_address {
	u32 domain;
	/* The requester ID: bus << 8 | device << 3 | function. */
	u16 id;
};

enum pcie_class { PCIE_DISK, PCIE_INTERFACE, PCIE_RDMA };

/* A disk, network interface or RDMA device that a function provides. */
struct pcie_classdev {
	struct pcie_classdev *next;
	enum pcie_class class;
	char dir[];
};

/* A PCI function. Every one that is not a bridge counts as an endpoint. */
struct pcie_dev {
	struct pcie_address address;
	/* Its place in pcie_machine::devs, for those who keep something about each function. */
	int index;
	char *dir;
	/* The address as text, within @dir. */
	const char *name;
	/* The base class and the subclass. */
	u16 class;
	bool is_bridge;
	/* It is the host bridge of another domain, as a volume management device is. */
	bool hosts_domain;

	/* The function with the next address. */
	struct pcie_dev *next;
	struct pcie_dev *parent, *first_child, *next_sibling;
	/* The ancestor on the root bus, or the function itself if it is there. */
	struct pcie_dev *root;
	/* At or below this function. */
	int nr_endpoints;
	/* The nearest link above it, or NULL on a root bus. */
	struct pcie_link *link;

	struct pcie_classdev *classdevs;
	/* The set of their names. See names.c. */
	char *names;
};

/* What sysfs showed at one time. */
struct pcie_machine {
	const char *sysfs;
	/* In address order, or NULL if there are none. */
	struct pcie_dev *devs;
	int nr_devs;
	/* For each function, the label of the slot that has its address, or NULL. */
	char **slots;
	struct pcie_link *links;
	int nr_links;
};

struct pcie_machine *pcie_machine__new(const char *sysfs, struct pcie_refusal *refusal);
void pcie_machine__delete(struct pcie_machine *machine);
struct pcie_dev *pcie_machine__find(const struct pcie_machine *machine, const char *address);
struct pcie_dev *pcie_machine__find_on_path(const struct pcie_machine *machine, const char *path);

bool pcie_address__parse(struct pcie_address *address, const char *text);
int pcie_address__cmp(const struct pcie_address *left, const struct pcie_address *right);

bool pcie_dev__is_express(const struct pcie_dev *dev);
bool pcie_dev__is_root_port(const struct pcie_dev *dev);
bool pcie_dev__is_asleep(const struct pcie_dev *dev);
bool pcie_dev__is_within(const struct pcie_dev *dev, const struct pcie_dev *top);
const struct pcie_dev *pcie_dev__walk(const struct pcie_dev *top, const struct pcie_dev *dev);

#endif /* __PERF_PCIE_IOSTAT_MACHINE_H */
