/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_SCENE_H
#define __PERF_PCIE_IOSTAT_SCENE_H

#include "../../base/names.h"
#include "../explanation.h"
#include "timeline.h"

/* A remark gives the evidence of this many devices, and the names of this many. */
#define PCIE_MAX_WITNESSES	3
#define PCIE_MAX_NAMED		8

/* A finding or a note, or a reason why something was not checked, for all that it holds for. */
struct pcie_remark {
	struct pcie_finding finding;
	/* A set of names. Several rules can go unchecked for one reason. */
	char *ids;
	/* A finding has a number from 1, and lies on @link or else in the device at its address. */
	int number;
	const struct pcie_link *link;

	const struct pcie_dev *devs[PCIE_MAX_NAMED], *last_dev;
	int nr_devs;
	/* The first devices whose evidence differs, and whether there are more of those. */
	struct {
		const struct pcie_dev *dev;
		char evidence[sizeof(((struct pcie_finding *)NULL)->evidence)];
	} witnesses[PCIE_MAX_WITNESSES];
	int nr_witnesses;
	bool has_more_evidence;
};

/* What the picture shows of one function. */
struct pcie_spot {
	/* The endpoints at or below it that are drawn. If there are none, nor is it. */
	int nr_cards;
	/* For a port. Its @link is NULL unless the figures of the link below the port are real. */
	struct pcie_hop hop;

	/* The rest is for an endpoint. One that only shares a link with a target is not judged. */
	bool is_judged;
	struct pcie_model model;
	/* The numbers of its findings, worst first, and the summary of the first. */
	int numbers[PCIE_MAX_FINDINGS], nr_findings;
	const char *worst;

	enum pcie_status status;
	/* Bytes of payload a second, or NAN. @series may be NULL. */
	double means[PCIE_NR_DIRECTIONS], peaks[PCIE_NR_DIRECTIONS];
	const struct pcie_series *series;
};

/* All that is to be drawn. It starts as all zeros, but for @monitor. */
struct pcie_scene {
	struct pcie_monitor *monitor;
	struct pcie_timeline timeline;
	/* For each function of the machine as it is at the end of the run. */
	struct pcie_spot *spots;
	struct pcie_remark *remarks;
	int nr_remarks, nr_findings;
	/* Virtual functions with no traffic. */
	int nr_left_out;
	/* Memory ran out, so something is missing. */
	bool is_incomplete;
};

void pcie_scene__add_sample(struct pcie_scene *scene);
void pcie_scene__add(struct pcie_scene *scene, const struct pcie_explanation *explanation);
void pcie_scene__add_neighbours(struct pcie_scene *scene, const struct pcie_placement *placement,
				const char *ids);
void pcie_scene__exit(struct pcie_scene *scene);

#endif /* __PERF_PCIE_IOSTAT_SCENE_H */
