/* SPDX-License-Identifier: GPL-2.0-only */
/* What an event's times say about whether it counts. */
#ifndef PCIE_PMU_RUNNING_TIME_H
#define PCIE_PMU_RUNNING_TIME_H

#include <linux/types.h>
#include <stdbool.h>

__u64 time_missed(int fd);
bool is_running(int fd);

#endif /* PCIE_PMU_RUNNING_TIME_H */
