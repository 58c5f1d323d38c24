// SPDX-License-Identifier: GPL-2.0
/* Sorts the explanations of devices by where the picture shows them. It judges nothing itself. */
#include "scene.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../../machine/classdev.h"
#include "../../traffic/monitor.h"
#include "../../traffic/thresholds.h"
#include "util/strlist.h"

void pcie_scene__add_sample(struct pcie_scene *scene)
{
	scene->is_incomplete |= !!pcie_timeline__add_sample(&scene->timeline, scene->monitor);
}

/* The fullest of the links on which @neighbour is the busiest other function. */
static const struct pcie_link *find_shared_link(const struct pcie_evidence *evidence,
						const struct pcie_dev *neighbour)
{
	const struct pcie_link *fullest = NULL;
	double peak = 0;

	for (int i = 0; i < evidence->nr_hops; i++) {
		for (int way = 0; way < PCIE_NR_DIRECTIONS; way++) {
			const struct pcie_load *load = &evidence->hops[i].loads[way];

			if (load->neighbour == neighbour && load->peak > peak) {
				fullest = evidence->hops[i].link;
				peak = load->peak;
			}
		}
	}
	return fullest;
}

/* The link that @finding is about, or NULL if it is about a device. */
static const struct pcie_link *find_link(const struct pcie_scene *scene,
					 const struct pcie_finding *finding,
					 const struct pcie_evidence *evidence)
{
	const struct pcie_dev *dev = pcie_machine__find(scene->monitor->machine, finding->address);

	if (!strcmp(finding->id, "busy-neighbour"))
		return find_shared_link(evidence, dev);
	if (pcie_dev__is_downstream_port(dev))
		return dev->first_child->link;
	if (dev->is_bridge || !strcmp(finding->id, "degraded-link") ||
	    !strcmp(finding->id, "link-errors"))
		return dev->link;
	return NULL;
}

static bool is_same(const struct pcie_remark *remark, const struct pcie_finding *finding,
		    const struct pcie_link *link)
{
	const struct pcie_finding *first = &remark->finding;

	if (first->kind != finding->kind)
		return false;
	if (finding->kind == PCIE_UNCHECKED)
		return !strcmp(first->evidence, finding->evidence);
	if (strcmp(first->id, finding->id))
		return false;
	return finding->kind == PCIE_NOTE ||
	       (remark->link == link && (link || first->address == finding->address) &&
		!strcmp(first->advice, finding->advice));
}

static struct pcie_remark *get_remark(struct pcie_scene *scene, const struct pcie_finding *finding,
				      const struct pcie_link *link)
{
	struct pcie_remark *remarks = scene->remarks;

	for (int i = 0; i < scene->nr_remarks; i++) {
		if (is_same(&remarks[i], finding, link))
			return &remarks[i];
	}

	remarks = reallocarray(remarks, scene->nr_remarks + 1, sizeof(*remarks));
	if (!remarks)
		return NULL;

	scene->remarks = remarks;
	remarks[scene->nr_remarks] = (struct pcie_remark){
		.finding = *finding,
		.number = finding->kind == PCIE_FINDING ? ++scene->nr_findings : 0,
		.link = link,
	};
	return &remarks[scene->nr_remarks++];
}

static void add_witness(struct pcie_remark *remark, const struct pcie_dev *dev,
			const struct pcie_finding *finding)
{
	int i = 0;

	if (remark->last_dev != dev && remark->nr_devs++ < PCIE_MAX_NAMED)
		remark->devs[remark->nr_devs - 1] = dev;
	remark->last_dev = dev;

	while (i < remark->nr_witnesses && strcmp(remark->witnesses[i].evidence, finding->evidence))
		i++;
	if (i == PCIE_MAX_WITNESSES) {
		remark->has_more_evidence = true;
	} else if (i == remark->nr_witnesses) {
		remark->witnesses[i].dev = dev;
		memcpy(remark->witnesses[i].evidence, finding->evidence, sizeof(finding->evidence));
		remark->nr_witnesses++;
	}
}

static void add_finding(struct pcie_scene *scene, struct pcie_spot *spot,
			const struct pcie_finding *finding, const struct pcie_evidence *evidence)
{
	bool is_finding = finding->kind == PCIE_FINDING;
	const struct pcie_link *link = is_finding ? find_link(scene, finding, evidence) : NULL;
	struct pcie_remark *remark = get_remark(scene, finding, link);

	if (!remark || pcie_names__add(&remark->ids, finding->id)) {
		scene->is_incomplete = true;
		return;
	}

	add_witness(remark, evidence->dev, finding);
	if (is_finding) {
		spot->numbers[spot->nr_findings++] = remark->number;
		spot->worst = spot->worst ?: finding->summary;
	}
}

static void add_traffic(struct pcie_scene *scene, struct pcie_spot *spot,
			const struct pcie_evidence *evidence)
{
	const struct pcie_history *counter = &scene->monitor->history[evidence->dev->index];

	/* A device that has its port to itself is counted by the port's row. */
	if (!counter->row && !evidence->shares_port)
		counter = &scene->monitor->history[evidence->dev->root->index];

	spot->status = evidence->figures.status;
	if (counter->row)
		spot->series = pcie_timeline__series(&scene->timeline, counter->row->id);
	for (int way = 0; way < PCIE_NR_DIRECTIONS; way++) {
		spot->means[way] = counter->use ? counter->use->flux[way].payload : NAN;
		spot->peaks[way] = evidence->peak_rates[way];
	}
}

/* Returns the device's spot, or NULL if it is left out. */
static struct pcie_spot *add_card(struct pcie_scene *scene, const struct pcie_evidence *evidence,
				  bool is_named)
{
	struct pcie_spot *spots;

	/* A card can have hundreds, and its physical function has the same link. */
	if (!is_named && evidence->is_virtual_function &&
	    !(evidence->bytes >= pcie_thresholds.busy_bytes))
		return NULL;

	spots = scene->spots ?: calloc(scene->monitor->machine->nr_devs, sizeof(*spots));
	scene->spots = spots;
	scene->is_incomplete |= !spots;
	if (!spots)
		return NULL;

	for (const struct pcie_dev *dev = evidence->dev; dev; dev = dev->parent)
		spots[dev->index].nr_cards++;
	for (int i = 0; i < evidence->nr_hops; i++)
		spots[evidence->hops[i].link->port->index].hop = evidence->hops[i];
	add_traffic(scene, &spots[evidence->dev->index], evidence);
	return &spots[evidence->dev->index];
}

/* Adds a device that was judged, once the run has ended. */
void pcie_scene__add(struct pcie_scene *scene, const struct pcie_explanation *explanation)
{
	const struct pcie_evidence *evidence = &explanation->evidence;
	struct pcie_spot *spot;

	spot = add_card(scene, evidence, !strlist__empty(scene->monitor->request.targets));
	if (!spot) {
		scene->nr_left_out++;
		return;
	}

	spot->is_judged = true;
	spot->model = explanation->model;
	for (int i = 0; i < explanation->findings.nr; i++)
		add_finding(scene, spot, &explanation->findings.list[i], evidence);
}

/* After the targets: adds the devices that share their ports, and so explain their links' load. */
void pcie_scene__add_neighbours(struct pcie_scene *scene, const struct pcie_placement *placement,
				const char *ids)
{
	struct pcie_monitor *monitor = scene->monitor;

	for (struct pcie_dev *dev = monitor->machine->devs; scene->spots && dev; dev = dev->next) {
		struct pcie_evidence evidence;
		struct pcie_spot *spot;

		if (dev->is_bridge || scene->spots[dev->index].nr_cards ||
		    !monitor->history[dev->index].row || !pcie_dev__moves_data(dev))
			continue;

		pcie_evidence__gather(&evidence, monitor, dev, placement);
		spot = add_card(scene, &evidence, /*is_named=*/false);
		if (spot)
			pcie_dev__model(dev, ids, &spot->model);
	}
}

void pcie_scene__exit(struct pcie_scene *scene)
{
	for (int i = 0; i < scene->nr_remarks; i++)
		free(scene->remarks[i].ids);
	free(scene->remarks);
	free(scene->spots);
	pcie_timeline__exit(&scene->timeline);
}
