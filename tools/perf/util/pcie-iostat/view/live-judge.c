// SPDX-License-Identifier: GPL-2.0
/* Gives each device of --live the verdict that --explain would give on the last few seconds. */
#include "live.h"

#include <limits.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../traffic/monitor.h"
#include "explanation.h"

/* A link is marked too if a finding points to one of its ends. */
static void mark_links(const struct live_judge *judge, const struct pcie_dev *dev,
		       const struct pcie_finding *finding)
{
	for (const struct pcie_link *link = dev->link; link; link = link->above) {
		struct live_node *node = live_nodes__find(judge->nodes, link->port);

		if (node && node->judged_at != judge->recent.judged_at &&
		    (!strcmp(finding->address, link->port->name) ||
		     (link->dev->is_bridge && !strcmp(finding->address, link->dev->name)))) {
			node->finding = finding->id;
			node->judged_at = judge->recent.judged_at;
			scnprintf(node->verdict, sizeof(node->verdict), "%s.", finding->summary);
		}
	}
}

/* The evidence points into a scan of the machine, so it becomes text at once. */
static void write_explanation(const struct live_judge *judge, struct live_node *node,
			      struct pcie_explanation *explanation)
{
	struct pcie_evidence *evidence = &explanation->evidence;
	size_t size;
	FILE *out;

	/* These are means since the start, and would contradict the recent loads beside them. */
	for (int flow = 0; flow < PCIE_NR_FLOWS; flow++)
		evidence->rates[flow] = NAN;
	for (int way = 0; way < PCIE_NR_DIRECTIONS; way++)
		evidence->port_rates[way] = NAN;
	evidence->figures.percent_counted = NAN;
	pcie_dev__model(evidence->dev, judge->ids, &explanation->model);

	zfree(&node->explanation);
	out = open_memstream(&node->explanation, &size);
	if (!out)
		return;

	pcie_explanation__print_text(explanation, /*told=*/NULL, out);
	pcie_explanation__print_remarks(explanation, out);
	fclose(out);
}

static void judge_device(const struct pcie_evidence *evidence, void *data)
{
	const struct live_judge *judge = data;
	struct live_node *node = live_nodes__find(judge->nodes, evidence->dev);
	const struct pcie_finding *worst, *finding;
	struct pcie_explanation explanation;

	if (!node)
		return;

	explanation.evidence = *evidence;
	pcie_findings__make(&explanation.findings, evidence);
	worst = pcie_findings__next(&explanation.findings, PCIE_FINDING, NULL);
	/* A finding stays while it is recent, so that there is time to read it. */
	if (!worst && node->finding && pcie_recent__includes(&judge->recent, node->judged_at))
		return;

	node->finding = worst ? worst->id : NULL;
	node->judged_at = judge->recent.judged_at;
	scnprintf(node->verdict, sizeof(node->verdict), "%s", explanation.findings.verdict);
	for (finding = worst; finding;
	     finding = pcie_findings__next(&explanation.findings, PCIE_FINDING, finding))
		mark_links(judge, evidence->dev, finding);
	write_explanation(judge, node, &explanation);
}

/* After live_nodes__update(). */
void live_judge__add_interval(struct live_judge *judge)
{
	if (!pcie_recent__add_interval(&judge->recent))
		return;

	pcie_recent__end_window(&judge->recent, judge_device, judge);
	for (int i = 0; i < judge->nodes->nr; i++) {
		struct live_node *node = judge->nodes->list[i];

		if (!pcie_recent__includes(&judge->recent, node->judged_at))
			node->finding = NULL;
	}
}

int live_judge__init(struct live_judge *judge, struct live_nodes *nodes,
		     struct pcie_monitor *monitor)
{
	/* A page is wrapped as it is drawn, since the window may be resized. */
	pcie_wrap_width = INT_MAX;
	judge->nodes = nodes;
	judge->ids = pcie_ids__read();
	return pcie_recent__init(&judge->recent, monitor);
}

void live_judge__exit(struct live_judge *judge)
{
	pcie_recent__exit(&judge->recent);
	free(judge->ids);
}
