/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_EVIDENCE_H
#define __PERF_PCIE_IOSTAT_EVIDENCE_H

#include <stdbool.h>

#include "../machine/locality.h"
#include "errors.h"
#include "load.h"

struct pcie_monitor;
struct pcie_pmu;

/* A path that is deeper than this is judged by its lowest part. */
#define PCIE_MAX_DEPTH	16

/* How much of something was used one way: of a link with headers, or of a network port. */
struct pcie_load {
	/* Shares of it. @peak is the mean too, if the run had too few samples. */
	double mean, peak;
	/* The peak if the host splits completions as far as it may. */
	double peak_if_split;
	/* The share of the time for which it was full, and whether that is enough to count. */
	double share_full;
	bool is_full;

	/* While a link was full: the shares of the device, and of the busiest other function. */
	double own, neighbours_own;
	const struct pcie_dev *neighbour;
	/* That function's network port was full for most of that time. */
	bool neighbour_fills_line;
};

/* A link between the device and its root port whose figures are real. */
struct pcie_hop {
	const struct pcie_link *link;
	struct pcie_link_facts facts;
	/* What it does under load. */
	struct pcie_rate rate;
	bool is_busy;
	/* The traffic of some functions below it was not counted. */
	bool lacks_some;
	struct pcie_load loads[PCIE_NR_DIRECTIONS];
};

/* The errors of the device, or of a bridge above it. */
struct pcie_reporter {
	const struct pcie_dev *dev;
	struct pcie_error_counts counts;
	/* Where the kernel does not count: the status bits that were set in the run, and before. */
	struct pcie_error_bits new_bits, old_bits;
};

/* All that a run shows about one endpoint. A figure that is not known is NAN. */
struct pcie_evidence {
	const struct pcie_dev *dev;
	/* The figures of its port are not its own alone. */
	bool shares_port;
	bool is_virtual_function, is_external;
	struct pcie_settings settings;
	/* The switch port that sends its traffic with peers through the root port, or NULL. */
	const struct pcie_dev *redirector;

	struct pcie_figures figures;
	/* Bytes of payload a second. The outbound ones are its port's. */
	double rates[PCIE_NR_FLOWS];
	/* The same each way for the whole port, and at its own peak. */
	double port_rates[PCIE_NR_DIRECTIONS], peak_rates[PCIE_NR_DIRECTIONS];
	/* The payload of the run that may be its own, if the figures are sound. */
	double bytes;
	/* Its own inbound payload a second, its share of its port's, and the mean sizes there. */
	double dma_rates[PCIE_NR_INBOUND_FLOWS], port_shares[PCIE_NR_INBOUND_FLOWS];
	double mean_sizes[PCIE_NR_INBOUND_FLOWS];
	/* Its port's, in cycles. @pmu has their names, and is NULL if there are none. */
	const struct pcie_pmu *pmu;
	double latencies[PCIE_MAX_LATENCIES];
	/* Its port has a PMU, which can neither count nor time packets. */
	bool pmu_counts_only_bytes;

	/* From the device upwards. */
	struct pcie_hop hops[PCIE_MAX_DEPTH];
	int nr_hops;
	/* There are other links on the way: of a limit that is not known, or not to be read. */
	bool has_nominal_link, has_unread_link;
	/* Its root port is in a chipset, whose own link to the processor cannot be seen. */
	bool has_hidden_uplink;
	/* Its load to the device may include requests to write zeroes, and some were left out. */
	bool may_have_zeroes, had_zeroes;
	/* Bytes a second on the narrowest of @hops, and on its network ports. */
	double capacity, line_rate;
	struct pcie_load line_loads[PCIE_NR_DIRECTIONS];

	struct pcie_reporter reporters[PCIE_MAX_DEPTH];
	int nr_reporters;
	bool knows_errors;
	u64 errors[PCIE_NR_ERROR_COUNTS];
	/* The TLPs that its root port received twice. */
	double duplicates;

	bool has_nodes;
	int node;
	/* That node's share of the CPUs. */
	double node_share;
	/* In interrupts, seconds of CPU time and bytes. */
	struct pcie_locality interrupts, command, dma;
	/* The length of the run. */
	double seconds;
};

void pcie_monitor__begin_evidence(struct pcie_monitor *monitor, const struct pcie_dev *dev,
				  const struct pcie_placement *placement);
void pcie_evidence__gather(struct pcie_evidence *evidence, struct pcie_monitor *monitor,
			   const struct pcie_dev *dev, const struct pcie_placement *placement);
const struct pcie_hop *pcie_evidence__fullest(const struct pcie_evidence *evidence,
					      enum pcie_direction direction);
double pcie_evidence__peak(const struct pcie_evidence *evidence, bool if_split);

#endif /* __PERF_PCIE_IOSTAT_EVIDENCE_H */
