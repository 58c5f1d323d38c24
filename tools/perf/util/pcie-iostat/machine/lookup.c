// SPDX-License-Identifier: GPL-2.0
/* Finds in sysfs the disk, interface or file system that a user names. */
#include "lookup.h"

#include <errno.h>
#include <limits.h>
#include <linux/ctype.h>
#include <linux/kernel.h>
#include <linux/rtnetlink.h>
#include <linux/string.h>
#include <mntent.h>
#include <net/if.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#define ALTNAME_SIZE	128

/* The classes whose devices a user may name. A name in any other could be that of a command. */
static const char * const classes[] = {
	"block", "net", "nvme", "nvme-subsystem", "infiniband", "drm", "accel", "scsi_generic",
	"scsi_tape", "scsi_host",
};

static bool find_in_class(const char *sysfs, const char *class, const char *name, char *dir,
			  size_t size)
{
	scnprintf(dir, size, "%s/class/%s/%s", sysfs, class, name);
	return !access(dir, F_OK);
}

static bool find_by_number(const char *sysfs, const char *kind, dev_t number, char *dir,
			   size_t size)
{
	scnprintf(dir, size, "%s/dev/%s/%u:%u", sysfs, kind, major(number), minor(number));
	return !access(dir, F_OK);
}

static bool find_node(const char *sysfs, const char *node, char *dir, size_t size)
{
	struct stat st;

	return !stat(node, &st) && (S_ISBLK(st.st_mode) || S_ISCHR(st.st_mode)) &&
	       find_by_number(sysfs, S_ISBLK(st.st_mode) ? "block" : "char", st.st_rdev, dir, size);
}

static bool is_within(const char *path, const char *top)
{
	size_t len = strcmp(top, "/") ? strlen(top) : 0;

	return !strncmp(path, top, len) && (!path[len] || path[len] == '/');
}

/* For a path such as /sys/class/net/eth0. */
static bool find_by_path(const char *sysfs, const char *path, char *dir, size_t size)
{
	char top[PATH_MAX], real[PATH_MAX];

	if (!realpath(sysfs, top) || !realpath(path, real) || !is_within(real, top))
		return false;

	scnprintf(dir, size, "%s%s", sysfs, real + strlen(top));
	return strstarts(real + strlen(top), "/devices/");
}

/* Sets @dir to the directory in @sysfs of the disk that the file at @path is on, if it has one. */
bool pcie_lookup__disk_of_file(const char *sysfs, const char *path, char *dir, size_t size)
{
	struct stat st;

	return !stat(path, &st) && find_by_number(sysfs, "block", st.st_dev, dir, size);
}

bool pcie_lookup__is_node(const char *path)
{
	struct stat st;

	return !stat(path, &st) && (S_ISBLK(st.st_mode) || S_ISCHR(st.st_mode));
}

static void describe_mount(struct mntent *entry, struct pcie_mount *mount)
{
	size_t size = sizeof(mount->paths);
	int len = scnprintf(mount->paths, size, "%s", entry->mnt_fsname);
	const char *option;

	scnprintf(mount->type, sizeof(mount->type), "%s", entry->mnt_type);
	while ((option = strsep(&entry->mnt_opts, ","))) {
		/* These name the layers of an overlay, and the further disks of XFS. */
		if (strstarts(option, "upperdir=") || strstarts(option, "lowerdir=") ||
		    strstarts(option, "lowerdir+=") || strstarts(option, "logdev=") ||
		    strstarts(option, "rtdev="))
			len += scnprintf(mount->paths + len, size - len, ":%s",
					 strchr(option, '=') + 1);
	}
}

/* Describes the file system that @path is on: the last one mounted at the nearest directory. */
void pcie_lookup__mount(const char *path, struct pcie_mount *mount)
{
	char real[PATH_MAX], line[4 * PATH_MAX];
	struct mntent entry;
	size_t longest = 0;
	FILE *mounts;

	*mount = (struct pcie_mount){ .type = "unknown" };
	if (!realpath(path, real)) {
		/* A loop device's file can be closed to the user, but its path has no links. */
		if (errno != EACCES)
			return;
		scnprintf(real, sizeof(real), "%s", path);
	}

	mounts = setmntent("/proc/self/mounts", "r");
	if (!mounts)
		return;

	while (getmntent_r(mounts, &entry, line, sizeof(line))) {
		if (is_within(real, entry.mnt_dir) && strlen(entry.mnt_dir) >= longest) {
			longest = strlen(entry.mnt_dir);
			describe_mount(&entry, mount);
		}
	}
	endmntent(mounts);
}

/* sysfs does not show alternative names, and if_nametoindex() takes only short ones. */
static unsigned int altname_to_index(const char *name)
{
	struct {
		struct nlmsghdr header;
		struct ifinfomsg link;
		struct rtattr attr;
		char name[ALTNAME_SIZE];
	} message = {
		.header = {
			.nlmsg_len = sizeof(message),
			.nlmsg_type = RTM_GETLINK,
			.nlmsg_flags = NLM_F_REQUEST,
		},
		.attr = { .rta_len = RTA_LENGTH(ALTNAME_SIZE), .rta_type = IFLA_ALT_IFNAME },
	};
	int fd = socket(AF_NETLINK, SOCK_RAW, NETLINK_ROUTE);
	bool found;

	if (fd < 0)
		return 0;

	/* The answer starts like the request, and the rest of it is cut off. */
	scnprintf(message.name, ALTNAME_SIZE, "%s", name);
	found = strlen(name) < ALTNAME_SIZE &&
		send(fd, &message, sizeof(message), 0) > 0 &&
		recv(fd, &message, sizeof(message), 0) > 0 &&
		message.header.nlmsg_type == RTM_NEWLINK;
	close(fd);
	return found ? message.link.ifi_index : 0;
}

/* Sets @dir to the directory in @sysfs of the device that has this @name, node or path. */
bool pcie_lookup__device(const char *sysfs, const char *name, char *dir, size_t size)
{
	const char *base = strstarts(name, "/dev/") ? name + strlen("/dev/") : name;
	char other[PATH_MAX];
	unsigned int index;

	if (!*name || !strcmp(name, ".") || !strcmp(name, ".."))
		return false;

	/* A generic NVMe namespace stands for its disk, which may have several paths. */
	if (strstarts(base, "ng") && isdigit(base[2])) {
		scnprintf(other, sizeof(other), "nvme%s", base + strlen("ng"));
		if (find_in_class(sysfs, "block", other, dir, size))
			return true;
	}

	if (strchr(name, '/'))
		return find_node(sysfs, name, dir, size) || find_by_path(sysfs, name, dir, size);

	for (size_t i = 0; i < ARRAY_SIZE(classes); i++) {
		if (find_in_class(sysfs, classes[i], name, dir, size))
			return true;
	}

	/* lsblk shows a logical volume by this name, and not as dm-N. */
	scnprintf(other, sizeof(other), "/dev/mapper/%s", name);
	if (find_node(sysfs, other, dir, size))
		return true;

	index = altname_to_index(name);
	return index && if_indextoname(index, other) &&
	       find_in_class(sysfs, "net", other, dir, size);
}
