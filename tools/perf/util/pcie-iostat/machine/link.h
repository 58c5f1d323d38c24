/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_LINK_H
#define __PERF_PCIE_IOSTAT_LINK_H

#include <stdbool.h>

#include "../base/sysfs.h"

struct pcie_dev;
struct pcie_machine;

#define PCIE_LOWEST_SPEED	2.5
/* From this speed on, packets travel in flits. */
#define PCIE_FLIT_SPEED		64

/* What a link runs at, or could. Both are 0 if it is down, asleep or not known. */
struct pcie_rate {
	/* In GT/s. */
	double speed;
	int width;
};

/* Only a real link has a speed and a width that limit anything. */
enum pcie_link_kind {
	PCIE_REAL_LINK,
	/* It joins the parts of one card or chip, and is never the limit. */
	PCIE_INNER_LINK,
	/* These are nominal: they have a limit, but not the one that they show. */
	PCIE_TUNNEL,
	PCIE_VIRTUAL_LINK,
};

struct pcie_power_files {
	struct sysfs_file port_status, state;
};

/* The link between a root port or a switch's downstream port, and the device below it. */
struct pcie_link {
	/* Its ends. The functions of a device share the link, and @dev is the first of them. */
	const struct pcie_dev *port, *dev;
	/* The next link on the way to the root port, or NULL. */
	struct pcie_link *above;
	enum pcie_link_kind kind;
	/* As last read by pcie_link__read(). */
	struct pcie_rate rate;
	/* The largest payload that @port and the bridges above it support, or 0 until needed. */
	int possible_payload;

	struct sysfs_file speed_file, width_file;
	struct pcie_power_files power_files;
};

int pcie_machine__add_links(struct pcie_machine *machine);
void pcie_machine__delete_links(struct pcie_machine *machine);

void pcie_link__read(struct pcie_link *link);
bool pcie_link__is_real(const struct pcie_link *link, bool has_pmu);
struct pcie_rate pcie_link__best_rate(const struct pcie_link *link);
struct pcie_rate pcie_dev__max_rate(const struct pcie_dev *dev);
struct pcie_link *pcie_dev__own_link(const struct pcie_dev *dev);
struct pcie_link *pcie_dev__lowest_link(const struct pcie_dev *dev);
bool pcie_dev__is_downstream_port(const struct pcie_dev *dev);

double pcie_rate__capacity(struct pcie_rate rate);
bool pcie_rate__is_below(struct pcie_rate rate, struct pcie_rate best);

bool pcie_power_files__show_sleep(struct pcie_power_files *files, const struct pcie_dev *dev);
void pcie_power_files__close(struct pcie_power_files *files);

#endif /* __PERF_PCIE_IOSTAT_LINK_H */
