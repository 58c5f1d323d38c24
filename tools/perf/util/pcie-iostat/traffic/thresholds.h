/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_THRESHOLDS_H
#define __PERF_PCIE_IOSTAT_THRESHOLDS_H

/* Every threshold that a verdict rests on. perf-iostat(1) gives the reason for each. */
struct pcie_thresholds {
	double busy_bytes, least_load, busy_gpu;
	double full_link, full_if_split, nearly_full, line_rate, beyond_line;
	double least_share, least_seconds;
	double overrun, overrun_seconds;
	double doubt_of_estimate, doubt_of_kernel;
	double busy_neighbour;
	double bulk_flow, own_packets, small_writes, ample_payload, small_reads;
	double local, interrupts, busy_command, command_seconds;
};

extern const struct pcie_thresholds pcie_thresholds;

#endif /* __PERF_PCIE_IOSTAT_THRESHOLDS_H */
