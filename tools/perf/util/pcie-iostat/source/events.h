/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_EVENTS_H
#define __PERF_PCIE_IOSTAT_EVENTS_H

#include <linux/types.h>
#include <stdbool.h>

struct pcie_events;
struct pcie_plan;
struct pcie_reading;

int pcie_events__open(struct pcie_events **events, const struct pcie_plan *plan);
void pcie_events__read(struct pcie_events *events, u64 certain, struct pcie_reading *reading);
bool pcie_events__have_switched(const struct pcie_events *events);
bool pcie_events__take_turns(const struct pcie_events *events);
void pcie_events__close(struct pcie_events *events);

#endif /* __PERF_PCIE_IOSTAT_EVENTS_H */
