/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_SYSFS_H
#define __PERF_PCIE_IOSTAT_SYSFS_H

#include <linux/types.h>
#include <stdbool.h>
#include <stddef.h>

/* @path leads to the entry @name. Any result but 0 ends the walk. */
typedef int (*sysfs_entry_fn)(const char *path, const char *name, void *data);

int sysfs_dir__for_each(const char *dir, const char *subdir, sysfs_entry_fn fn, void *data);
bool sysfs_dir__has(const char *dir, const char *file);
int sysfs_dir__open(const char *dir, const char *file);
bool sysfs_dir__read(const char *dir, const char *file, char *text, size_t size);
double sysfs_dir__read_number(const char *dir, const char *file);
bool sysfs_dir__read_link(const char *dir, const char *file, char *name, size_t size);
bool sysfs_dir__resolve(const char *dir, char *real, size_t size);

/* A file that is read at every sample. It stays open, since opening costs more than reading. */
struct sysfs_file {
	bool is_open;
	int fd;
};

bool sysfs_file__read(struct sysfs_file *kept, const char *dir, const char *file, char *text,
		      size_t size);
void sysfs_file__close(struct sysfs_file *kept);
void sysfs_files__keep_below(long fd);

#endif /* __PERF_PCIE_IOSTAT_SYSFS_H */
