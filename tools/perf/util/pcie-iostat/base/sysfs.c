// SPDX-License-Identifier: GPL-2.0
/* Reads directories of sysfs, where a missing file is an answer and not an error. */
#include "sysfs.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "util/path.h"

static long first_reserved_fd;

int sysfs_dir__for_each(const char *dir, const char *subdir, sysfs_entry_fn fn, void *data)
{
	struct dirent *entry;
	char path[PATH_MAX];
	DIR *entries;
	int len, err = 0;

	len = scnprintf(path, sizeof(path), "%s%s%s", dir, *subdir ? "/" : "", subdir);
	entries = opendir(path);
	if (!entries)
		return errno == ENOENT || errno == ENOTDIR ? 0 : -errno;

	while (!err && (entry = readdir(entries))) {
		if (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, ".."))
			continue;

		scnprintf(path + len, sizeof(path) - len, "/%s", entry->d_name);
		err = fn(path, entry->d_name, data);
	}
	closedir(entries);
	return err;
}

bool sysfs_dir__has(const char *dir, const char *file)
{
	char path[PATH_MAX];

	path__join(path, sizeof(path), dir, file);
	return !access(path, F_OK);
}

int sysfs_dir__open(const char *dir, const char *file)
{
	char path[PATH_MAX];

	path__join(path, sizeof(path), dir, file);
	return open(path, O_RDONLY | O_CLOEXEC);
}

/* Leaves the rest of the process's descriptors for events, which cannot do without one. */
void sysfs_files__keep_below(long fd)
{
	first_reserved_fd = fd;
}

void sysfs_file__close(struct sysfs_file *kept)
{
	if (kept->is_open)
		close(kept->fd);
	kept->is_open = false;
}

/* Leaves the text of @file without its last newline, or an empty string. */
bool sysfs_file__read(struct sysfs_file *kept, const char *dir, const char *file, char *text,
		      size_t size)
{
	ssize_t len;

	if (!kept->is_open) {
		kept->fd = sysfs_dir__open(dir, file);
		kept->is_open = kept->fd >= 0;
	}

	len = kept->is_open ? pread(kept->fd, text, size - 1, 0) : -1;
	if (len < 0 || kept->fd >= first_reserved_fd)
		sysfs_file__close(kept);

	text[len > 0 ? len - (text[len - 1] == '\n') : 0] = '\0';
	return len >= 0;
}

bool sysfs_dir__read(const char *dir, const char *file, char *text, size_t size)
{
	struct sysfs_file once = {};
	bool is_read = sysfs_file__read(&once, dir, file, text, size);

	sysfs_file__close(&once);
	return is_read;
}

/* The number that the file starts with, such as 0x100 or 2.5, or else 0. */
double sysfs_dir__read_number(const char *dir, const char *file)
{
	char text[32];

	sysfs_dir__read(dir, file, text, sizeof(text));
	return strtod(text, NULL);
}

/* Leaves the last part of a link's target, such as the name of a driver, or an empty string. */
bool sysfs_dir__read_link(const char *dir, const char *file, char *name, size_t size)
{
	char path[PATH_MAX], target[PATH_MAX];
	ssize_t len;

	path__join(path, sizeof(path), dir, file);
	len = readlink(path, target, sizeof(target) - 1);
	target[len > 0 ? len : 0] = '\0';
	scnprintf(name, size, "%s", basename(target));
	return len > 0;
}

/*
 * Like realpath(), for a @dir of which only the last part can be a link. That
 * takes one system call, and not one for each part.
 */
bool sysfs_dir__resolve(const char *dir, char *real, size_t size)
{
	char link[PATH_MAX], *target = link, *end;
	ssize_t len = readlink(dir, link, sizeof(link) - 1);

	scnprintf(real, size, "%s", dir);
	if (len < 0)
		return errno == EINVAL;

	/* A copy of sysfs can have a slash at the end, which would hide the device's name. */
	link[len - (len > 1 && link[len - 1] == '/')] = '\0';
	end = *link == '/' ? real : strrchr(real, '/');
	for (; end > real && strstarts(target, "../"); target += strlen("../"))
		end = memrchr(real, '/', end - real) ?: real;

	scnprintf(end, size - (end - real), "%s%s", *link == '/' ? "" : "/", target);
	return true;
}
