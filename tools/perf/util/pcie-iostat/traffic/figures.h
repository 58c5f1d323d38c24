/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_FIGURES_H
#define __PERF_PCIE_IOSTAT_FIGURES_H

#include <stdbool.h>

#include "row.h"

#define MIB	(1024.0 * 1024.0)

/* How far a row's figures can be trusted. perf-iostat(1) describes each. */
enum pcie_status {
	PCIE_EXACT,
	PCIE_ESTIMATE,
	PCIE_ROUGH,
	PCIE_INDIRECT,
	PCIE_DISPUTED,
	PCIE_INTERRUPTED,
	PCIE_CHANGED,
	PCIE_REMOVED,
	PCIE_NOT_COUNTED,
	PCIE_PMU_GONE,
	PCIE_UNSUPPORTED,
	PCIE_NR_STATUSES
};

/* What every view reports of a row. A figure that is not known is NAN. */
struct pcie_figures {
	enum pcie_status status;
	/* PCIE_ANY_SOURCE if neither can count the row. */
	enum pcie_source source;
	bool is_scaled;
	/* As for PCIE_ROUGH, though the status may tell of a gap or a change instead. */
	bool is_rough;
	/* The standard error of scaled payloads as a share of their sum, or 0. */
	double error;
	double values[PCIE_NR_MEASURES];
	double seconds;
	double percent_counted;
};

void pcie_row__figures(const struct pcie_row *row, enum pcie_span span, unsigned long measures,
		       struct pcie_figures *figures);

/* In bytes a second, for a payload. */
static inline double pcie_figures__rate(const struct pcie_figures *figures, int measure)
{
	return figures->values[measure] / figures->seconds;
}

double pcie_figures__mean_latency(const struct pcie_figures *figures, int latency);
const char *pcie_status__name(enum pcie_status status);
const char *pcie_source__name(enum pcie_source source);

#endif /* __PERF_PCIE_IOSTAT_FIGURES_H */
