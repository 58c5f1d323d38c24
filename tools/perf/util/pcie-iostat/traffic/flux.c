// SPDX-License-Identifier: GPL-2.0
/* From payload to the share of a link that it takes, with the headers of its packets. */
#include "flux.h"

#include <math.h>

#include "thresholds.h"

/* In bytes. Outside flits, each packet also has its own framing, sequence number and CRC. */
#define REQUEST_HEADER		16
#define COMPLETION_HEADER	12
#define FRAMING			8

/* Where neither a count nor a setting tells the size of packets. */
#define USUAL_PAYLOAD		256
#define USUAL_READ_REQUEST	512
/* The most that a CPU moves at once, and the least that a host may split a read into. */
#define CACHE_LINE		64

static double or_else(double value, double fallback)
{
	return isnan(value) ? fallback : value;
}

/* Any of @rates and @mean_sizes may be NAN. A direction's payload is, if its inbound flow is. */
void pcie_flux__from_rates(struct pcie_flux flux[PCIE_NR_DIRECTIONS],
			   const double rates[PCIE_NR_FLOWS], const struct pcie_sizes *limits,
			   const double mean_sizes[PCIE_NR_INBOUND_FLOWS])
{
	double payload = limits->payload ?: USUAL_PAYLOAD;
	double write_size = or_else(mean_sizes[PCIE_INBOUND_WRITE], payload);
	double read_size = or_else(mean_sizes[PCIE_INBOUND_READ],
				   limits->read_request ?: USUAL_READ_REQUEST);
	double dma_read = rates[PCIE_INBOUND_READ], dma_write = rates[PCIE_INBOUND_WRITE];
	double cpu_read = or_else(rates[PCIE_OUTBOUND_READ], 0);
	double cpu_write = or_else(rates[PCIE_OUTBOUND_WRITE], 0);

	flux[PCIE_TO_HOST] = (struct pcie_flux){
		.payload = dma_write + cpu_read,
		.requests = dma_write / write_size + or_else(dma_read, 0) / read_size,
		.completions = cpu_read / CACHE_LINE,
		.split = cpu_read / CACHE_LINE,
	};
	flux[PCIE_TO_DEVICE] = (struct pcie_flux){
		.payload = dma_read + cpu_write,
		.requests = (cpu_write + cpu_read) / CACHE_LINE,
		.completions = dma_read / fmin(read_size, payload),
		.split = dma_read / fmin(read_size, CACHE_LINE),
	};
}

void pcie_flux__add(struct pcie_flux *sum, const struct pcie_flux *flux)
{
	sum->payload += flux->payload;
	sum->requests += flux->requests;
	sum->completions += flux->completions;
	sum->split += flux->split;
}

static double load(const struct pcie_flux *flux, double completions, struct pcie_rate rate)
{
	int framing = rate.speed < PCIE_FLIT_SPEED ? FRAMING : 0;

	return (flux->payload + flux->requests * (REQUEST_HEADER + framing) +
		completions * (COMPLETION_HEADER + framing)) / (pcie_rate__capacity(rate) ?: NAN);
}

/* NAN if the link's rate is not known. */
double pcie_flux__load(const struct pcie_flux *flux, struct pcie_rate rate)
{
	return load(flux, flux->completions, rate);
}

double pcie_flux__load_if_split(const struct pcie_flux *flux, struct pcie_rate rate)
{
	return load(flux, flux->split, rate);
}

bool pcie_flux__fills(const struct pcie_flux *flux, struct pcie_rate rate)
{
	return pcie_flux__load(flux, rate) >= pcie_thresholds.full_link ||
	       pcie_flux__load_if_split(flux, rate) >= pcie_thresholds.full_if_split;
}

/* A virtual NIC states a speed that it is not bound by, and a real one can loop frames back. */
bool pcie_flux__fills_line(const struct pcie_flux *flux, double line_rate)
{
	return flux->payload >= pcie_thresholds.line_rate * line_rate &&
	       flux->payload < pcie_thresholds.beyond_line * line_rate;
}
