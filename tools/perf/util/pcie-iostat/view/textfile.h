/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_TEXTFILE_H
#define __PERF_PCIE_IOSTAT_TEXTFILE_H

#include <stdbool.h>
#include <stdio.h>

/* A file that one process keeps replacing, and that others may read at any time. */
struct pcie_textfile {
	const char *path;
	/* The present version of the file, which is locked for as long as this is open, or -1. */
	int fd;
	/* The last attempt to replace it failed, and a message has said so. */
	bool is_failing;
};

int pcie_textfile__claim(struct pcie_textfile *file, const char *path);
bool pcie_textfile__is(const struct pcie_textfile *file, int fd, const char *path);
int pcie_textfile__replace(struct pcie_textfile *file, void (*print)(FILE *out, void *data),
			   void *data);
void pcie_textfile__release(struct pcie_textfile *file);

#endif /* __PERF_PCIE_IOSTAT_TEXTFILE_H */
