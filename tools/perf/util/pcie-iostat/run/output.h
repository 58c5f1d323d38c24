/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_OUTPUT_H
#define __PERF_PCIE_IOSTAT_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

#include "../view/record.h"
#include "util/strbuf.h"

struct pcie_options;

struct pcie_output {
	const struct pcie_options *options;
	/* -1 if nothing is to be written. */
	int fd;
	bool is_regular_file;
	/* A report is printed to @body, and waits in @unwritten. */
	FILE *body;
	struct strbuf unwritten;
	/* The errno of a write that has failed, or 0. */
	int error;
	/* CSV's line of field names, and whether the rows that we write come under it. */
	struct {
		FILE *file;
		char *text;
		size_t size;
	} header;
	bool has_header;
};

int pcie_output__open(struct pcie_output *output, const struct pcie_options *options,
		      int default_fd);
int pcie_output__reopen(struct pcie_output *output);
struct record pcie_output__record(const struct pcie_output *output);
int pcie_output__write(struct pcie_output *output);
void pcie_output__remark(const struct pcie_output *output, const char *text);
void pcie_output__close(struct pcie_output *output);

#endif /* __PERF_PCIE_IOSTAT_OUTPUT_H */
