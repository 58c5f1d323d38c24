/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_SETTINGS_H
#define __PERF_PCIE_IOSTAT_SETTINGS_H

#include <stdbool.h>

struct pcie_dev;

#define PCIE_MAX_READ_REQUEST	4096

enum pcie_config_state {
	PCIE_CONFIG_READ,
	PCIE_CONFIG_NOT_EXPRESS,
	PCIE_CONFIG_ASLEEP,
	/* Only root can read beyond the header. */
	PCIE_CONFIG_DENIED,
	PCIE_CONFIG_DAMAGED,
};

/* The limits on a function's packets, in bytes. All are 0 if they are not known. */
struct pcie_sizes {
	int payload;
	/* The most that the function and every bridge above it support. */
	int possible_payload;
	int read_request;
};

/* The settings of one function that can cost throughput. One that is not known is 0. */
struct pcie_settings {
	enum pcie_config_state state;
	struct pcie_sizes sizes;
	bool lacks_extended_tags, lacks_relaxed_ordering;
	/* Of a downstream port: the speed that its link is told to train to, in GT/s. */
	double target_speed;
	/* Of a downstream port: it sends traffic between peers up to the root port. */
	bool redirects_peers;
	/* Its link saves power. The kernel may have a file, below link/, that turns that off. */
	bool knows_aspm, has_aspm;
	const char *aspm_file;
	bool has_strict_iommu;
};

void pcie_settings__parse(struct pcie_settings *settings, int config);
struct pcie_settings pcie_dev__settings(const struct pcie_dev *dev);
struct pcie_sizes pcie_dev__sizes(const struct pcie_dev *dev);

#endif /* __PERF_PCIE_IOSTAT_SETTINGS_H */
