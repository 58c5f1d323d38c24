// SPDX-License-Identifier: GPL-2.0
/* perf iostat list: a line for each device, with its port, PMU and link. */
#include "list.h"

#include <linux/kernel.h>
#include <math.h>
#include <string.h>

#include "../base/names.h"
#include "../base/text.h"
#include "../machine/classdev.h"
#include "../machine/identity.h"
#include "../machine/link.h"
#include "../machine/machine.h"
#include "../machine/settings.h"
#include "../source/pmu.h"
#include "record.h"

struct widths {
	int address, pmu;
};

struct line {
	/* NULL for a device that is not below a root port. */
	const struct pcie_dev *port;
	const struct pcie_cover *cover;
	/* NULL unless exactly one PMU claims the port. */
	const char *pmu;
	/* NULL for a port with nothing below it. */
	const struct pcie_dev *dev;
	/* What its link runs at, what both ends can do, and what the device can. */
	struct pcie_rate rate, best, max;
	bool is_degraded;
	struct pcie_identity identity;
	struct pcie_sizes sizes;
};

static void print_columns(FILE *out, struct widths widths, const char *port, const char *pmu,
			  const char *address, const char *link)
{
	fprintf(out, "%-*s  %-*s  %-*s  %-12s  ", widths.address, port, widths.pmu, pmu,
		widths.address, address, link);
}

/* These come last in the line, since a script may count on the columns before. */
static void print_details(FILE *out, const struct line *line)
{
	const struct pcie_identity *identity = &line->identity;

	fprintf(out, "  [%s:%s, %s", identity->vendor_id, identity->device_id,
		*identity->driver ? pcie_printable(identity->driver) : "no driver");
	if (identity->node >= 0)
		fprintf(out, ", node %d", identity->node);
	if (*identity->slot)
		fprintf(out, ", slot %s", pcie_printable(identity->slot));
	if (line->max.width)
		fprintf(out, ", up to %g GT/s x%d", line->max.speed, line->max.width);
	if (line->sizes.payload)
		fprintf(out, ", payload %d, read request %d", line->sizes.payload,
			line->sizes.read_request);
	fputc(']', out);
}

static void print_table_line(FILE *out, struct widths widths, const struct line *line)
{
	const struct pcie_cover *cover = line->cover;
	const struct pcie_dev *dev = line->dev;
	char link[32] = "-", names[PCIE_ABRIDGED_SIZE];

	if (line->rate.width)
		scnprintf(link, sizeof(link), "%g GT/s x%d", line->rate.speed, line->rate.width);
	print_columns(out, widths, line->port ? line->port->name : "-", line->pmu ?: "-",
		      dev ? dev->name : "-", link);

	if (!dev)
		fputs("(empty)", out);
	else if (dev->is_bridge)
		fputs("(bridge)", out);
	else
		fputs(pcie_names__abridge(dev->names, names, sizeof(names)), out);

	if (line->is_degraded)
		fprintf(out, "  (link degraded, can do %g GT/s x%d)", line->best.speed,
			line->best.width);
	if (cover->rival)
		fprintf(out, "  (claimed by %s and %s)", cover->pmu->name,
			cover->rival == cover->pmu ? "in another domain" : cover->rival->name);
	if (dev)
		print_details(out, line);
	fputc('\n', out);
}

static void print_record(struct record *record, const struct line *line)
{
	const struct pcie_identity *identity = &line->identity;
	const struct pcie_dev *dev = line->dev;

	record__text(record, "port", line->port ? line->port->name : NULL);
	record__text(record, "pmu", line->pmu);
	record__text(record, "address", dev ? dev->name : NULL);
	record__names(record, "devices", dev ? dev->names : NULL);
	record__flag(record, "bridge", dev && dev->is_bridge);
	record__number(record, "speed_gt_s", 1, line->rate.speed ?: NAN);
	record__number(record, "width", 0, line->rate.width ?: NAN);
	record__number(record, "max_speed_gt_s", 1, line->best.speed ?: NAN);
	record__number(record, "max_width", 0, line->best.width ?: NAN);
	record__flag(record, "degraded", line->is_degraded);
	record__number(record, "numa_node", 0, identity->node < 0 ? NAN : identity->node);
	record__text(record, "slot", *identity->slot ? identity->slot : NULL);
	record__text(record, "driver", *identity->driver ? identity->driver : NULL);
	record__text(record, "vendor_id", dev ? identity->vendor_id : NULL);
	record__text(record, "device_id", dev ? identity->device_id : NULL);
	record__number(record, "device_max_speed_gt_s", 1, line->max.speed ?: NAN);
	record__number(record, "device_max_width", 0, line->max.width ?: NAN);
	record__number(record, "max_payload_bytes", 0, line->sizes.payload ?: NAN);
	record__number(record, "max_read_request_bytes", 0, line->sizes.read_request ?: NAN);
	record__end(record);
}

/* @dev is a root port only if there is nothing below it. */
static void print_line(const struct pcie_listing *listing, struct widths widths,
		       const struct pcie_dev *dev)
{
	struct pcie_link *link = pcie_dev__own_link(dev);
	struct line line = {
		.port = pcie_dev__is_root_port(dev->root) ? dev->root : NULL,
		.cover = pcie_pmus__cover(listing->pmus, dev),
		.identity.node = pcie_dev__node(dev),
	};

	if (line.cover->pmu && !line.cover->rival)
		line.pmu = line.cover->pmu->name;

	if (dev != line.port) {
		line.dev = dev;
		line.max = pcie_dev__max_rate(link == dev->link ? dev : link->dev);
		line.sizes = pcie_dev__sizes(dev);
		pcie_dev__identify(listing->machine, dev, &line.identity);
	}
	if (link) {
		/* The functions of a card share its link. */
		if (!link->rate.width)
			pcie_link__read(link);
		line.rate = link->rate;
		line.best = pcie_link__best_rate(link);
		line.is_degraded = pcie_link__is_real(link, !list_empty(&listing->pmus->list)) &&
				   pcie_rate__is_below(line.rate, line.best);
	}

	if (listing->is_table)
		print_table_line(listing->record->out, widths, &line);
	else
		print_record(listing->record, &line);
}

/* A target is shown with what is below it, and with the switches that lead to it. */
static bool is_near_target(const struct pcie_listing *listing, const struct pcie_dev *dev)
{
	for (const struct pcie_dev *above = dev; above; above = above->parent) {
		if (listing->is_target[above->index])
			return true;
	}
	for (const struct pcie_dev *below = dev; below; below = pcie_dev__walk(dev, below)) {
		if (listing->is_target[below->index])
			return true;
	}
	return false;
}

static bool is_listed(const struct pcie_listing *listing, const struct pcie_dev *dev)
{
	bool has_port = pcie_dev__is_root_port(dev->root);

	/* A link is shown at its lower end, so a port has a line only if it is empty. */
	if (pcie_dev__is_downstream_port(dev) && (dev->first_child || dev->parent || !has_port))
		return false;
	if (listing->is_target)
		return is_near_target(listing, dev);
	return has_port || listing->is_complete || pcie_dev__moves_data(dev);
}

void pcie_listing__print(const struct pcie_listing *listing)
{
	struct widths widths = { .address = strlen("address"), .pmu = strlen("PMU") };

	for (struct pcie_dev *dev = listing->machine->devs; dev; dev = dev->next) {
		const struct pcie_pmu *pmu = pcie_pmus__cover(listing->pmus, dev)->pmu;

		widths.address = max_t(int, widths.address, strlen(dev->name));
		if (pmu)
			widths.pmu = max_t(int, widths.pmu, strlen(pmu->name));
	}

	if (listing->is_table) {
		print_columns(listing->record->out, widths, "port", "PMU", "address", "link");
		fputs("devices\n", listing->record->out);
	}

	for (struct pcie_dev *top = listing->machine->devs; top; top = top->next) {
		if (top->parent)
			continue;
		for (const struct pcie_dev *dev = top; dev; dev = pcie_dev__walk(top, dev)) {
			if (is_listed(listing, dev))
				print_line(listing, widths, dev);
		}
	}
}
