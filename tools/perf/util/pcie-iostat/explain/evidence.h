/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_EVIDENCE_H
#define __PERF_PCIE_IOSTAT_EVIDENCE_H

#include <stdbool.h>

#include "../machine/locality.h"
#include "../traffic/figures.h"
#include "../machine/config.h"

#include "../traffic/monitor.h"

/* A link between a device and its root port, and one direction of its traffic. */
struct pcie_load {
	/* The function at the link's lower end, or NULL if nothing is known. */
	const struct pcie_dev *link;
	enum pcie_direction direction;
	/* Shares of its capacity, with headers: of all, of the device, and of @neighbour. */
	double all, own, neighbours_own;
	/* The other function that uses it most, if any does. */
	const struct pcie_dev *neighbour;
};

/* All that one run shows about one endpoint. A figure that is not known is NAN. */
struct pcie_evidence {
	const struct pcie_dev *dev;
	const struct pcie_history *history;
	/* The figures of its port are not its own alone. */
	bool shares_port;

	/* Of its own traffic. A PMU that knows only directions has them as the inbound flows. */
	struct pcie_figures figures;
	/* Bytes of payload a second. The outbound ones are its port's. */
	double rates[PCIE_NR_FLOWS];
	/* The same each way, for the whole port. */
	double port_rates[PCIE_NR_DIRECTIONS];
	/* Its share of its port's inbound reads and writes, and their mean sizes there. */
	double port_shares[PCIE_OUTBOUND_READ], mean_sizes[PCIE_OUTBOUND_READ];
	struct pcie_sizes sizes;
	/* Its port's, in cycles. @plan has their names, and is NULL if there are none. */
	const struct pcie_pmu *pmu;
	double latencies[PCIE_MAX_LATENCIES];

	/* The fastest that its own link was seen to be, and the most that it can do itself. */
	struct pcie_rate link, max_link;
	/* Bytes a second on the narrowest link, or 0. */
	double capacity;
	/* The fullest link in each direction. */
	struct pcie_load loads[PCIE_NR_DIRECTIONS];
	/* The most that a link whose load is not known can have, going by the port's. Or 0. */
	double unknown_load;

	bool knows_errors;
	u64 errors[PCIE_NR_SEVERITIES];
	/* The TLPs that its root port received twice. */
	double duplicates;

	bool has_nodes;
	int node;
	struct pcie_locality interrupts, command;
	/* The length of the run, to set beside the command's CPU time. */
	u64 nanoseconds;
};

void pcie_evidence__gather(struct pcie_evidence *evidence, const struct pcie_monitor *monitor,
			   struct pcie_dev *dev, bool has_nodes);
const struct pcie_load *pcie_evidence__fullest(const struct pcie_evidence *evidence);
const struct pcie_dev *pcie_dev__next_link(const struct pcie_dev *dev);
struct pcie_rate pcie_evidence__fastest(const struct pcie_evidence *evidence, const struct pcie_dev *dev);

#endif /* __PERF_PCIE_IOSTAT_EVIDENCE_H */
