// SPDX-License-Identifier: GPL-2.0
/* The facts at the head of a report of --explain, which let someone else make sense of it. */
#include "head.h"

#include <time.h>

#include "../base/text.h"
#include "../traffic/monitor.h"
#include "view.h"

/* For a run that has ended. */
void pcie_head__init(struct pcie_head *head, const struct pcie_report *report)
{
	const struct pcie_host *host = &head->host;
	time_t start = report->timestamp - report->time;
	char date[64];

	pcie_host__read(&head->host, report->monitor->request.sysfs);
	head->version = report->options->version;

	pcie_text__escape(head->title, sizeof(head->title), *host->name ? host->name : "unnamed");
	scnprintf(head->machine, sizeof(head->machine), "%s%s%s, Linux %s",
		  *host->model ? pcie_printable(host->model) : "Unknown model",
		  *host->firmware ? ", firmware " : "", pcie_printable(host->firmware),
		  *host->kernel ? pcie_printable(host->kernel) : "of an unknown version");

	/* The offset from UTC lets a reader in another country find the time in a log. */
	strftime(date, sizeof(date), "%F %T %z", localtime(&start));
	scnprintf(head->run, sizeof(head->run), "Measured for %.1f s from %s by perf-iostat %s",
		  report->time, date, head->version);
}

/* Adds fields to a record, which has its time already. */
void pcie_head__print_json(const struct pcie_head *head, struct record *record)
{
	const struct pcie_host *host = &head->host;

	record__text(record, "host", *host->name ? host->name : NULL);
	record__text(record, "host_model", *host->model ? host->model : NULL);
	record__text(record, "host_firmware", *host->firmware ? host->firmware : NULL);
	record__text(record, "kernel", *host->kernel ? host->kernel : NULL);
	record__text(record, "version", head->version);
}
