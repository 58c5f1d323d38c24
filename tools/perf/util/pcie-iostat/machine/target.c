// SPDX-License-Identifier: GPL-2.0
/* Turns the names that a user gives into the PCI functions that hold their data. */
#include "target.h"

#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../base/names.h"
#include "../base/refusal.h"
#include "../base/sysfs.h"
#include "lookup.h"
#include "machine.h"
#include "util/strlist.h"

/* Paths can lead in a circle: an overlay may be mounted over one of its own layers. */
#define MAX_DEPTH	8

struct search {
	const struct pcie_machine *machine;
	/* For each function. */
	bool *is_target;
	bool found;
	int depth;
	/* Counts the devices that others were found to be built on. */
	int nr_members;
	/* What the target is, if the search ends at no PCI function. */
	char dead_end[NAME_MAX + 64];
	/* It is on ZFS, whose disks sysfs does not show. */
	bool is_in_pool;
};

static void mark(struct search *search, const struct pcie_dev *dev)
{
	search->found = true;
	search->is_target[dev->index] = true;

	/* The devices behind a volume management device have a domain of their own. */
	for (int i = 0; dev->hosts_domain && i < search->machine->nr_devs; i++) {
		const struct pcie_dev *other = &search->machine->devs[i];

		if (other != dev && strstarts(other->dir, dev->dir) && other->classdevs)
			search->is_target[i] = true;
	}
}

static void mark_device(struct search *search, const char *path);
static void mark_path(struct search *search, const char *path);

static int mark_member(const char *path, const char *name __maybe_unused, void *data)
{
	struct search *search = data;

	search->nr_members++;
	mark_device(search, path);
	return 0;
}

/* Interfaces link to those below them, and an NVMe subsystem to its controllers. */
static int mark_linked_member(const char *path, const char *name, void *data)
{
	return strstarts(name, "lower_") || (strstarts(name, "nvme") && !strchr(name + 1, 'n')) ?
	       mark_member(path, name, data) : 0;
}

/* Returns whether the device at @dir is built on others, which are then marked in its place. */
static bool mark_members(struct search *search, const char *dir)
{
	int nr_members = search->nr_members;
	const char *name = basename(dir);
	char text[PATH_MAX], other[PATH_MAX];

	if (sysfs_dir__read(dir, "loop/backing_file", text, sizeof(text))) {
		/* The file may have been deleted since, but its directory is on the same disk. */
		if (access(text, F_OK) && errno == ENOENT && strrchr(text, '/'))
			strrchr(text, '/')[1] = '\0';
		mark_path(search, text);
		return true;
	}

	if (strstr(dir, "/infiniband/")) {
		/* Software RDMA runs over an interface. */
		if (strstr(dir, "/virtual/") &&
		    sysfs_dir__read(dir, "ports/1/gid_attrs/ndevs/0", text, sizeof(text)) &&
		    pcie_lookup__device(search->machine->sysfs, text, other, sizeof(other)))
			mark_member(other, text, search);
	} else if (strstr(dir, "/net/") || strstarts(name, "nvme-subsys")) {
		sysfs_dir__for_each(dir, "", mark_linked_member, search);
	} else if (strstr(dir, "/nvme-subsystem/")) {
		/* Only the newest kernels link a multipath disk to its paths, so go by its name. */
		for (struct pcie_dev *dev = search->machine->devs; dev; dev = dev->next) {
			if (pcie_names__has(dev->names, name))
				mark_member(dev->dir, name, search);
		}
	} else {
		sysfs_dir__for_each(dir, "slaves", mark_member, search);
	}
	return search->nr_members != nr_members;
}

static const char *kind_of_device(const char *dir)
{
	static const struct {
		const char *part_of_path, *kind;
	} kinds[] = {
		{ "/nvme-fabrics/",	"an NVMe device that is reached over a network" },
		{ "/nvme-subsystem/",	"an NVMe device that is reached over a network" },
		{ "/session",		"an iSCSI disk, which is reached over a network" },
		{ "/block/nbd",		"a disk that is reached over a network" },
		{ "/block/rbd",		"a disk that is reached over a network" },
		{ "/block/pmem",	"persistent memory" },
		{ "/virtual/net/",	"a virtual interface" },
		{ "/virtual/block/",	"a virtual block device" },
		{ "/virtual/",		"a virtual device" },
		{ "/VMBUS:",		"a device of Hyper-V" },
		{ "/vbd-",		"a device of Xen" },
		{ "/vif-",		"a device of Xen" },
		{ "/platform/",		"a platform device" },
	};

	dir = strstr(dir, "/devices/") ?: dir;
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		if (strstr(dir, kinds[i].part_of_path))
			return kinds[i].kind;
	}
	return "on another bus";
}

/* Marks the functions that hold the data of the device at @path in sysfs. */
static void mark_device(struct search *search, const char *path)
{
	const struct pcie_dev *dev;
	char dir[PATH_MAX];

	if (!sysfs_dir__resolve(path, dir, sizeof(dir)))
		return;
	if (sysfs_dir__has(dir, "partition"))
		*strrchr(dir, '/') = '\0';
	if (mark_members(search, dir))
		return;

	dev = pcie_machine__find_on_path(search->machine, dir);
	if (dev)
		mark(search, dev);
	else
		scnprintf(search->dead_end, sizeof(search->dead_end), "%s is %s", basename(dir),
			  kind_of_device(dir));
}

/* btrfs is mounted by the name of one disk, and lists all of them in sysfs. */
static void mark_btrfs_siblings(struct search *search, const char *source)
{
	char dir[PATH_MAX], disk[PATH_MAX], pattern[PATH_MAX];
	glob_t found;

	if (!pcie_lookup__device(search->machine->sysfs, source, dir, sizeof(dir)) ||
	    !sysfs_dir__resolve(dir, disk, sizeof(disk)))
		return;

	scnprintf(pattern, sizeof(pattern), "%s/fs/btrfs/*/devices/%s", search->machine->sysfs,
		  basename(disk));
	if (!glob(pattern, 0, NULL, &found)) {
		*strrchr(found.gl_pathv[0], '/') = '\0';
		sysfs_dir__for_each(found.gl_pathv[0], "", mark_member, search);
	}
	globfree(&found);
}

/* A file has the number of one disk at most, and on btrfs or an overlay that of none. */
static void mark_file(struct search *search, const char *path)
{
	struct pcie_mount mount;
	char *rest = mount.paths, *source, dir[PATH_MAX];

	pcie_lookup__mount(path, &mount);
	if (pcie_lookup__disk_of_file(search->machine->sysfs, path, dir, sizeof(dir))) {
		mark_device(search, dir);
		/* That was the first of the mount's paths, which may have been renamed since. */
		strsep(&rest, ":");
	}

	while ((source = strsep(&rest, ":"))) {
		if (*source != '/' || access(source, F_OK))
			continue;
		mark_path(search, source);
		if (!strcmp(mount.type, "btrfs"))
			mark_btrfs_siblings(search, source);
	}
	search->is_in_pool |= !strcmp(mount.type, "zfs");
	if (!*search->dead_end)
		scnprintf(search->dead_end, sizeof(search->dead_end),
			  "it is on a file system of type %s", mount.type);
}

/* Marks the functions that hold the data of a device node, a file or a directory. */
static void mark_path(struct search *search, const char *path)
{
	const char *sysfs = search->machine->sysfs;
	char dir[PATH_MAX];

	if (search->depth == MAX_DEPTH)
		return;

	search->depth++;
	if (pcie_lookup__device(sysfs, path, dir, sizeof(dir)))
		mark_device(search, dir);
	else if (pcie_lookup__is_node(path))
		scnprintf(search->dead_end, sizeof(search->dead_end),
			  "it is a device node that sysfs does not know");
	else
		mark_file(search, path);
	search->depth--;
}

static bool parse_short_address(struct pcie_address *address, const char *text)
{
	char with_domain[PCIE_ADDRESS_SIZE];

	scnprintf(with_domain, sizeof(with_domain), "0:%s", text);
	return pcie_address__parse(address, with_domain);
}

/* Takes domain:bus. */
static bool parse_bus(struct pcie_address *address, const char *text)
{
	char first_function[PCIE_ADDRESS_SIZE + 1];

	scnprintf(first_function, sizeof(first_function), "%s:00.0", text);
	return pcie_address__parse(address, first_function);
}

/* Without a domain, an address is in domain 0 or else in the only one that has it. */
static void mark_short_address(struct search *search, const char *name, u16 id,
			       struct pcie_refusal *refusal)
{
	const struct pcie_dev *match = NULL;

	for (struct pcie_dev *dev = search->machine->devs; dev; dev = dev->next) {
		if (dev->address.id != id)
			continue;
		if (match) {
			pcie_refusal__add(refusal, -ENOTUNIQ,
					  "'%s' could be %s or %s. Give its domain too.", name,
					  match->name, dev->name);
			return;
		}
		match = dev;
		if (!dev->address.domain)
			break;
	}
	if (match)
		mark(search, match);
}

static void mark_root_ports(struct search *search, const char *name, struct pcie_address bus,
			    struct pcie_refusal *refusal)
{
	for (struct pcie_dev *dev = search->machine->devs; dev; dev = dev->next) {
		if (dev->address.domain == bus.domain && dev->address.id >> 8 == bus.id >> 8 &&
		    pcie_dev__is_root_port(dev))
			mark(search, dev);
	}
	if (!search->found)
		pcie_refusal__add(refusal, -ENOENT, "There is no root port on bus %s. %s", name,
				  PCIE_SEE_LIST);
}

static void resolve(struct search *search, const char *name, struct pcie_refusal *refusal)
{
	const struct pcie_dev *dev = pcie_machine__find(search->machine, name);
	struct pcie_address address;
	char dir[PATH_MAX];

	if (dev)
		mark(search, dev);
	else if (parse_short_address(&address, name))
		mark_short_address(search, name, address.id, refusal);
	else if (parse_bus(&address, name))
		mark_root_ports(search, name, address, refusal);
	else if (pcie_lookup__device(search->machine->sysfs, name, dir, sizeof(dir)))
		mark_device(search, dir);
	else if (!access(name, F_OK))
		mark_path(search, name);
	else if (errno == EACCES && strchr(name, '/'))
		pcie_refusal__add(refusal, -EACCES, "Cannot look at '%s': %m.", name);

	if (search->found)
		return;

	if (search->is_in_pool)
		pcie_refusal__add(refusal, -ENODEV, "'%s' is on ZFS, %s", name,
				  "which hides its disks. Name those that 'zpool status' lists.");
	if (*search->dead_end)
		pcie_refusal__add(refusal, -ENODEV,
				  "'%s' is not a PCI device, nor built on one: %s. %s", name,
				  search->dead_end, PCIE_SEE_LIST);
	pcie_refusal__add(refusal, -ENOENT,
			  "There is no PCI address, disk or network interface '%s', %s", name,
			  "and no such file. See 'perf iostat list', or put -- before a command.");
}

/* Returns an array to free, which tells for each function whether @targets stand for it. */
bool *pcie_targets__resolve(struct strlist *targets, const struct pcie_machine *machine,
			    struct pcie_refusal *refusal)
{
	bool *is_target = calloc(machine->nr_devs + 1, sizeof(*is_target));
	struct str_node *name;

	if (!is_target)
		return NULL;

	strlist__for_each_entry(name, targets) {
		struct search search = { .machine = machine, .is_target = is_target };

		resolve(&search, name->s, refusal);
	}
	return is_target;
}

/* Whether @word has the form of a PCI address or bus, or names a device that is there. */
bool pcie_target__is_device(const char *sysfs, const char *word)
{
	struct pcie_address address;
	char dir[PATH_MAX];

	return pcie_address__parse(&address, word) || parse_short_address(&address, word) ||
	       parse_bus(&address, word) || pcie_lookup__device(sysfs, word, dir, sizeof(dir));
}

bool pcie_target__exists(const char *sysfs, const char *word)
{
	return pcie_target__is_device(sysfs, word) || !access(word, F_OK);
}

static int add_name(struct strlist *targets, const char *name)
{
	return !*name || strlist__has_entry(targets, name) ? 0 : strlist__add(targets, name);
}

/* Adds the comma-separated names in @word, unless it is one name just as it stands. */
int pcie_targets__add(struct strlist *targets, const char *sysfs, const char *word)
{
	char *copy, *rest, *name;
	int err = 0;

	if (strpbrk(word, ", ") && pcie_target__exists(sysfs, word))
		return add_name(targets, word);

	copy = strdup(word);
	if (!copy)
		return -ENOMEM;

	for (rest = copy; !err && (name = strsep(&rest, ","));)
		err = add_name(targets, strim(name));
	free(copy);
	return err;
}
