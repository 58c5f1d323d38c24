// SPDX-License-Identifier: GPL-2.0
/* Prints the facts and findings about one device, for programs. */
#include "explanation.h"

#include <math.h>

#include "../explain/evidence.h"
#include "../explain/finding.h"
#include "../traffic/figures.h"
#include "record.h"

static void print_link(struct record *record, const struct pcie_evidence *evidence)
{
	const struct pcie_load *fullest = pcie_evidence__fullest(evidence);

	record__number(record, "speed_gt_s", 1, evidence->link.speed ?: NAN);
	record__number(record, "width", 0, evidence->link.width ?: NAN);
	record__number(record, "device_max_speed_gt_s", 1, evidence->max_link.speed ?: NAN);
	record__number(record, "device_max_width", 0, evidence->max_link.width ?: NAN);
	record__number(record, "link_mib_s", 3, (evidence->capacity ?: NAN) / MIB);
	record__number(record, "load_to_host_percent", 2, 100 * evidence->loads[PCIE_TO_HOST].all);
	record__number(record, "load_to_device_percent", 2,
		       100 * evidence->loads[PCIE_TO_DEVICE].all);
	record__number(record, "room_percent", 2, fullest ?
		       fmax(100 * (1 - fmax(fullest->all, evidence->unknown_load)), 0) : NAN);
}

static void print_traffic(struct record *record, const struct pcie_evidence *evidence)
{
	const struct pcie_sizes *sizes = &evidence->sizes;
	const double *rates = evidence->rates, *means = evidence->mean_sizes;
	struct record list;

	record__number(record, "inbound_read_mib_s", 3, rates[PCIE_INBOUND_READ] / MIB);
	record__number(record, "inbound_write_mib_s", 3, rates[PCIE_INBOUND_WRITE] / MIB);
	record__number(record, "outbound_read_mib_s", 3, rates[PCIE_OUTBOUND_READ] / MIB);
	record__number(record, "outbound_write_mib_s", 3, rates[PCIE_OUTBOUND_WRITE] / MIB);
	record__number(record, "to_host_mib_s", 3, evidence->port_rates[PCIE_TO_HOST] / MIB);
	record__number(record, "to_device_mib_s", 3, evidence->port_rates[PCIE_TO_DEVICE] / MIB);
	record__number(record, "mean_write_bytes", 1, means[PCIE_INBOUND_WRITE]);
	record__number(record, "mean_read_request_bytes", 1, means[PCIE_INBOUND_READ]);
	record__number(record, "max_payload_bytes", 0, sizes->payload ?: NAN);
	record__number(record, "possible_payload_bytes", 0, sizes->possible_payload ?: NAN);
	record__number(record, "max_read_request_bytes", 0, sizes->read_request ?: NAN);
	record__number(record, "possible_read_request_bytes", 0,
		       sizes->read_request ? PCIE_MAX_READ_REQUEST : NAN);

	list = record__begin_list(record, "latencies");
	for (int i = 0; evidence->pmu && i < evidence->pmu->nr_latencies; i++) {
		record__text(&list, "event", evidence->pmu->latencies[i]);
		record__number(&list, "mean_cycles", 3, evidence->latencies[i]);
		record__end(&list);
	}
	record__end_list(&list);
}

static void print_surroundings(struct record *record, const struct pcie_evidence *evidence)
{
	static const char * const keys[PCIE_NR_SEVERITIES] = {
		[PCIE_CORRECTABLE]	= "correctable_errors",
		[PCIE_NONFATAL]		= "nonfatal_errors",
		[PCIE_FATAL]		= "fatal_errors",
	};

	for (int i = 0; i < PCIE_NR_SEVERITIES; i++)
		record__number(record, keys[i], 0,
			       evidence->knows_errors ? evidence->errors[i] : NAN);
	record__number(record, "duplicate_tlps", 0, evidence->duplicates);

	record__number(record, "numa_node", 0, evidence->node < 0 ? NAN : evidence->node);
	record__number(record, "remote_interrupts_percent", 2,
		       pcie_locality__percent_far(evidence->interrupts));
	record__number(record, "remote_command_percent", 2,
		       pcie_locality__percent_far(evidence->command));
}

static void print_findings(struct record *record, const struct pcie_findings *findings)
{
	struct record list = record__begin_list(record, "findings");

	for (int i = 0; i < findings->nr_found; i++) {
		record__text(&list, "id", findings->list[i].id);
		record__text(&list, "summary", findings->list[i].summary);
		record__text(&list, "evidence", findings->list[i].evidence);
		record__text(&list, "advice", findings->list[i].advice);
		record__text(&list, "address", findings->list[i].address);
		record__end(&list);
	}
	record__end_list(&list);

	list = record__begin_list(record, "unchecked");
	for (int i = findings->nr_found; i < findings->nr; i++) {
		record__text(&list, "id", findings->list[i].id);
		record__text(&list, "reason", findings->list[i].evidence);
		record__end(&list);
	}
	record__end_list(&list);
	record__text(record, "verdict", findings->verdict);
}

/* The caller ends the record. */
void pcie_explanation__print_json(const struct pcie_evidence *evidence,
				  const struct pcie_findings *findings, struct record *record)
{
	record__text(record, "address", evidence->dev->name);
	record__names(record, "devices", evidence->dev->names);
	record__text(record, "port", evidence->dev->root->name);
	record__flag(record, "shares_port", evidence->shares_port);
	record__number(record, "seconds", 9, evidence->figures.seconds);
	record__number(record, "counted_percent", 2, evidence->figures.percent_counted);
	record__text(record, "status", pcie_status__name(evidence->figures.status));
	print_link(record, evidence);
	print_traffic(record, evidence);
	print_surroundings(record, evidence);
	print_findings(record, findings);
}
