/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_PICTURE_FILE_H
#define __PERF_PCIE_IOSTAT_PICTURE_FILE_H

struct pcie_head;
struct pcie_options;
struct pcie_scene;

/* Where the picture goes. */
struct pcie_picture_file {
	const char *path;
	/* A pipe or a device stays open from the start. For a regular file, this is -1. */
	int fd;
};

int pcie_picture_file__check(struct pcie_picture_file *file, const struct pcie_options *options);
int pcie_picture_file__write(struct pcie_picture_file *file, const struct pcie_scene *scene,
			     const struct pcie_head *head);
void pcie_picture_file__close(struct pcie_picture_file *file);

#endif /* __PERF_PCIE_IOSTAT_PICTURE_FILE_H */
