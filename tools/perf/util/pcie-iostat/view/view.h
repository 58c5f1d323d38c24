/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_VIEW_H
#define __PERF_PCIE_IOSTAT_VIEW_H

#include <sys/types.h>

#include "options.h"
#include "record.h"

struct pcie_monitor;
struct pcie_request;

/* What a view is shown of the run. */
struct pcie_report {
	const struct pcie_options *options;
	struct pcie_monitor *monitor;
	/* The command, which starts after pcie_view::start, or 0. */
	pid_t workload;
	/* The end of the last interval, in seconds since the start and since the epoch. */
	double time, timestamp;
	/* No interval follows that one. */
	bool is_last;
	/* What is printed to this, or to its file, goes to the output after each report. */
	struct record record;
	/* A view may set the exit status of a run in which nothing has failed. */
	int status;
};

/* From pcie_view::wake. */
enum pcie_wake { PCIE_NOT_HANDLED, PCIE_HANDLED, PCIE_QUIT };

/*
 * One way to report. It is the first member of the view's own state, which is
 * freed with it. Each operation is optional, and one that fails has said why.
 */
struct pcie_view {
	/* The last chance to refuse the run. The output has not been touched yet. */
	int (*prepare)(struct pcie_view *view, struct pcie_report *report);
	/* Just before counting and the workload start. */
	int (*start)(struct pcie_view *view, struct pcie_report *report);
	/* When the rows have the figures of PCIE_SAMPLE, if the view has asked for samples. */
	void (*sample)(struct pcie_view *view, struct pcie_report *report);
	/* When they have those of PCIE_INTERVAL. A run without -I is one interval. */
	void (*interval)(struct pcie_view *view, struct pcie_report *report);
	/* For a signal, or with 0 when @input may be readable. */
	enum pcie_wake (*wake)(struct pcie_view *view, struct pcie_report *report, int signo);
	/* When counting has ended, or has failed to begin. */
	void (*stop)(struct pcie_view *view);
	/* When the workload has ended too, for the figures of PCIE_TOTAL. */
	void (*total)(struct pcie_view *view, struct pcie_report *report);
	void (*exit)(struct pcie_view *view);

	/* Once it has started: a descriptor to poll or 0, and signals to catch, ending with 0. */
	int input;
	const int *signals;
};

/* Each returns NULL without memory. It adds to @request what it needs besides the rows' figures. */
struct pcie_view *pcie_table_view__new(bool shows_intervals);
struct pcie_view *pcie_records_view__new(void);
struct pcie_view *pcie_prometheus_view__new(struct pcie_request *request);
struct pcie_view *pcie_live_view__new(struct pcie_request *request);
struct pcie_view *pcie_explain_view__new(struct pcie_request *request);

#endif /* __PERF_PCIE_IOSTAT_VIEW_H */
