/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_KERNEL_H
#define __PERF_PCIE_IOSTAT_KERNEL_H

#include <linux/types.h>
#include <stdbool.h>

struct pcie_dev;
struct pcie_kernel_counter;
struct pcie_kernel_reading;
struct pcie_machine;

int pcie_kernel_counters__follow(struct pcie_kernel_counter **counters, const struct pcie_dev *top);
bool pcie_kernel_counters__rewind_new(struct pcie_kernel_counter *counters,
				      const struct pcie_machine *before);
void pcie_kernel_counters__read(struct pcie_kernel_counter *counters, u64 elapsed,
				bool with_in_flight, struct pcie_kernel_reading *reading);
void pcie_kernel_counters__close(struct pcie_kernel_counter *counters);

#endif /* __PERF_PCIE_IOSTAT_KERNEL_H */
