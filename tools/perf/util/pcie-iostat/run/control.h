/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_CONTROL_H
#define __PERF_PCIE_IOSTAT_CONTROL_H

#include <stdbool.h>

struct evlist;

/* The descriptors of --control. */
struct pcie_control {
	int fd, ack_fd;
	bool owns_fds;
};

enum pcie_command { PCIE_NO_COMMAND, PCIE_ENABLE, PCIE_DISABLE, PCIE_OTHER_COMMAND };

int pcie_control__open(struct pcie_control *control, const char *spec, struct evlist *evlist);
enum pcie_command pcie_control__receive(struct evlist *evlist);
void pcie_control__acknowledge(const struct pcie_control *control);
void pcie_control__close(struct pcie_control *control);

#endif /* __PERF_PCIE_IOSTAT_CONTROL_H */
