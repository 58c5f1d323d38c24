// SPDX-License-Identifier: GPL-2.0
/* Replaces a file in one step, and keeps a second writer away from it. */
#include "textfile.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/kernel.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../base/text.h"
#include "util/debug.h"

#define READABLE_BY_ALL	0644

/* Whether @file is the one at @path or, if that is NULL, the one that @fd is open on. */
bool pcie_textfile__is(const struct pcie_textfile *file, int fd, const char *path)
{
	struct stat own, other;

	return !fstat(file->fd, &own) && !(path ? stat(path, &other) : fstat(fd, &other)) &&
	       own.st_dev == other.st_dev && own.st_ino == other.st_ino;
}

/* Locks the file at @path, which is created if it is not there. */
int pcie_textfile__claim(struct pcie_textfile *file, const char *path)
{
	struct stat st;

	*file = (struct pcie_textfile){ .path = path, .fd = -1 };
	if (!*path || (!lstat(path, &st) && !S_ISREG(st.st_mode))) {
		pr_err("--prometheus replaces its file, so that must be a regular one.\n");
		return -1;
	}

	file->fd = open(path, O_RDONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, READABLE_BY_ALL);
	if (file->fd < 0) {
		pr_err("The directory of --prometheus's file does not exist, or is not writable.\n");
		return -1;
	}

	/* A lock on a version that has just been replaced means a live writer too. */
	if (flock(file->fd, LOCK_EX | LOCK_NB) ? errno == EWOULDBLOCK :
						 !pcie_textfile__is(file, -1, path)) {
		pr_err("Another collector is writing '%s'.\n", pcie_printable(path));
		close(file->fd);
		file->fd = -1;
		return -1;
	}
	return 0;
}

static int write_version(int fd, void (*print)(FILE *out, void *data), void *data)
{
	FILE *out = fdopen(dup(fd), "w");

	if (!out)
		return -1;

	flock(fd, LOCK_EX | LOCK_NB);
	print(out, data);
	return ferror(out) | fclose(out) | fchmod(fd, READABLE_BY_ALL);
}

/* Keeps the old version if the new one cannot be written. Says so once for each spell of that. */
int pcie_textfile__replace(struct pcie_textfile *file, void (*print)(FILE *out, void *data),
			   void *data)
{
	char temporary[PATH_MAX];
	int fd;

	/* node_exporter reads only files whose names end in .prom, so it never sees this one. */
	scnprintf(temporary, sizeof(temporary), "%s.XXXXXX", file->path);
	fd = mkostemp(temporary, O_CLOEXEC);
	if (fd >= 0 && !write_version(fd, print, data) && !rename(temporary, file->path)) {
		close(file->fd);
		file->fd = fd;
		file->is_failing = false;
		return 0;
	}

	if (!file->is_failing)
		pr_err("Cannot write '%s': %m\n", pcie_printable(file->path));
	file->is_failing = true;
	if (fd >= 0) {
		unlink(temporary);
		close(fd);
	}
	return -1;
}

/* A run that was refused leaves no empty file behind. */
void pcie_textfile__release(struct pcie_textfile *file)
{
	struct stat st;

	if (!fstat(file->fd, &st) && !st.st_size && pcie_textfile__is(file, -1, file->path))
		unlink(file->path);
	close(file->fd);
}
