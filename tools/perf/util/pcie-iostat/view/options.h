/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_OPTIONS_H
#define __PERF_PCIE_IOSTAT_OPTIONS_H

#include <stdbool.h>

/* What the command line says about running and reporting. struct pcie_request has the rest. */
struct pcie_options {
	/* What to show. */
	bool rate;
	bool latency;
	bool inbound;
	bool to_host, to_device;
	const char *prometheus;
	bool live;
	bool explain, fails_on_finding;
	/* The file for a picture of what --explain finds, or NULL. */
	const char *svg;

	/* When to count. Times are in milliseconds. @command is NULL or ends with it. */
	const char **command;
	/* A running process with which the run ends, or 0. */
	int pid;
	const char *pre_command, *post_command;
	bool sync;
	int delay;
	int timeout;
	int interval;
	int interval_count;
	const char *control;

	/* How to report. @separator is set for CSV. */
	const char *separator;
	bool json;
	bool summary;
	bool no_csv_summary;
	bool interval_clear;
	const char *version;

	/* Where to. */
	const char *output;
	int output_fd;
	bool append;
};

static inline bool pcie_options__wants_records(const struct pcie_options *options)
{
	return options->separator || options->json;
}

/* Whether rows are to be printed beside a view that does without them. */
static inline bool pcie_options__wants_rows(const struct pcie_options *options)
{
	return pcie_options__wants_records(options) || options->output || options->output_fd;
}

#endif /* __PERF_PCIE_IOSTAT_OPTIONS_H */
