// SPDX-License-Identifier: GPL-2.0
/* Prints the facts and findings about one device, for programs. */
#include "explanation.h"

#include <math.h>

#include "../source/pmu.h"
#include "head.h"
#include "record.h"

static double mean_load(const struct pcie_evidence *evidence, enum pcie_direction direction)
{
	double mean = NAN;

	for (int i = 0; i < evidence->nr_hops; i++)
		mean = fmax(mean, evidence->hops[i].loads[direction].mean);
	return mean;
}

static void print_link(struct record *record, const struct pcie_evidence *evidence)
{
	const struct pcie_hop *own = evidence->hops;

	record__number(record, "speed_gt_s", 1, own->rate.speed ?: NAN);
	record__number(record, "width", 0, own->rate.width ?: NAN);
	record__number(record, "device_max_speed_gt_s", 1, own->facts.max.speed ?: NAN);
	record__number(record, "device_max_width", 0, own->facts.max.width ?: NAN);
	record__number(record, "link_mib_s", 3, evidence->capacity / MIB);
	record__number(record, "load_to_host_percent", 2, 100 * mean_load(evidence, PCIE_TO_HOST));
	record__number(record, "load_to_device_percent", 2,
		       100 * mean_load(evidence, PCIE_TO_DEVICE));
	record__number(record, "room_percent", 2,
		       100 * (1 - pcie_evidence__peak(evidence, /*if_split=*/true)));
}

static void print_traffic(struct record *record, const struct pcie_evidence *evidence)
{
	const struct pcie_sizes *sizes = &evidence->settings.sizes;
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
			       evidence->knows_errors ? (double)evidence->errors[i] : NAN);
	record__number(record, "duplicate_tlps", 0, evidence->duplicates);

	record__number(record, "numa_node", 0, evidence->node < 0 ? NAN : evidence->node);
	record__number(record, "remote_interrupts_percent", 2,
		       pcie_locality__percent_far(evidence->interrupts));
	record__number(record, "remote_command_percent", 2,
		       pcie_locality__percent_far(evidence->command));
}

static void print_kind(struct record *record, const char *key,
		       const struct pcie_findings *findings, enum pcie_finding_kind kind)
{
	struct record list = record__begin_list(record, key);
	const struct pcie_finding *finding = NULL;

	while ((finding = pcie_findings__next(findings, kind, finding))) {
		record__text(&list, "id", finding->id);
		if (kind == PCIE_UNCHECKED) {
			record__text(&list, "reason", finding->evidence);
		} else {
			record__text(&list, "summary", finding->summary);
			record__text(&list, "evidence", finding->evidence);
			record__text(&list, "advice", finding->advice);
			record__text(&list, "address", finding->address);
		}
		record__end(&list);
	}
	record__end_list(&list);
}

static void print_peaks(struct record *record, const struct pcie_evidence *evidence)
{
	double share_full = NAN;

	for (int i = 0; i < evidence->nr_hops; i++) {
		for (int way = 0; way < PCIE_NR_DIRECTIONS; way++)
			share_full = fmax(share_full, evidence->hops[i].loads[way].share_full);
	}
	record__number(record, "peak_to_host_mib_s", 3, evidence->peak_rates[PCIE_TO_HOST] / MIB);
	record__number(record, "peak_to_device_mib_s", 3,
		       evidence->peak_rates[PCIE_TO_DEVICE] / MIB);
	record__number(record, "peak_load_percent", 2,
		       100 * pcie_evidence__peak(evidence, /*if_split=*/false));
	record__number(record, "full_time_percent", 2, 100 * share_full);
}

static void print_model(struct record *record, const struct pcie_model *model)
{
	record__text(record, "vendor", *model->vendor ? model->vendor : NULL);
	record__text(record, "model", *model->name ? model->name : NULL);
	record__text(record, "disk_model", *model->disk ? model->disk : NULL);
	record__text(record, "disk_firmware", *model->firmware ? model->firmware : NULL);
}

void pcie_explanation__print_json(const struct pcie_explanation *explanation,
				  const struct pcie_head *head, double timestamp,
				  struct record *record)
{
	const struct pcie_findings *findings = &explanation->findings;
	const struct pcie_evidence *evidence = &explanation->evidence;
	const struct pcie_dev *dev = evidence->dev;

	record__text(record, "address", dev->name);
	record__names(record, "devices", dev->names);
	record__text(record, "port", pcie_dev__is_root_port(dev->root) ? dev->root->name : NULL);
	record__flag(record, "shares_port", evidence->shares_port);
	record__number(record, "seconds", 9, evidence->figures.seconds);
	record__number(record, "counted_percent", 2, evidence->figures.percent_counted);
	record__text(record, "status", pcie_status__name(evidence->figures.status));
	print_link(record, evidence);
	print_traffic(record, evidence);
	print_surroundings(record, evidence);
	print_kind(record, "findings", findings, PCIE_FINDING);
	print_kind(record, "unchecked", findings, PCIE_UNCHECKED);
	record__text(record, "verdict", findings->verdict);
	record__number(record, "timestamp", 3, timestamp);
	print_kind(record, "notes", findings, PCIE_NOTE);
	print_peaks(record, evidence);
	print_model(record, &explanation->model);
	record__text(record, "source", pcie_source__name(evidence->figures.source));
	pcie_head__print_json(head, record);
	record__end(record);
}
