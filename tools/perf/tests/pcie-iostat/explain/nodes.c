// SPDX-License-Identifier: GPL-2.0
/* remote-node, on both sides of each of its thresholds. */
#include <linux/kernel.h>

#include "../suite.h"
#include "debug.h"
#include "scene.h"

/* The run takes five seconds. */
static const struct {
	const char *ids, *text;
	double mb_per_s;
	struct pcie_locality interrupts, command, dma;
	/* The node's share of the CPUs, if that is not a half. */
	double node_share;
} cases[] = {
	{ " remote-node", "handled 80% of its interrupts", 1000, .interrupts = { 2, 8 } },
	{ "", "not the limit", 1000, .interrupts = { 3, 7 } },
	{ "", "not the limit", 1000, .interrupts = { 2, 8 }, .node_share = 0.25 },
	{ " remote-node", "handled 90%", 1000, .interrupts = { 1, 9 }, .node_share = 0.25 },
	{ "", "not the limit", 1000, .interrupts = { 0, 9 } },
	{ " remote-node", "ran 100% of the program's", 1000, .command = { 0, 0.26 } },
	{ " remote-node", "\nnumactl -N 1 -m 1 \"$SHELL\"\n", 1000, .command = { 1, 4 } },
	{ "", "not the limit", 1000, .command = { 0, 0.24 } },
	{ "", "not the limit", 1000, .command = { 2, 2 } },
	{ " remote-node", "hold 80% of the memory", 1000, .dma = { 1e9, 4e9 } },
	{ " remote-node", "on node 1", 80, .interrupts = { 0, 100 } },
	{ "", "not the limit", 70, .interrupts = { 0, 100 }, .command = { 0, 5 } },
	{ "", "nearly idle", 0, .interrupts = { 0, 100 }, .command = { 0, 5 } },
};

static size_t current;

static int check_case(struct pcie_evidence *evidence)
{
	evidence->has_nodes = true;
	evidence->node = 1;
	evidence->node_share = cases[current].node_share ?: 0.5;
	evidence->interrupts = cases[current].interrupts;
	evidence->command = cases[current].command;
	evidence->dma = cases[current].dma;
	TEST_ASSERT_VAL("verdict", scene__finds(evidence, cases[current].ids, cases[current].text));

	/* In a short run, even sleep is busy for a good part of the time. */
	evidence->seconds = 0.2;
	evidence->interrupts = (struct pcie_locality){};
	evidence->command = (struct pcie_locality){ .far = 0.09 };
	evidence->dma = (struct pcie_locality){};
	TEST_ASSERT_VAL("sleep", scene__finds(evidence, "", "not the limit"));
	return TEST_OK;
}

int test__pcie_iostat_nodes(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	struct scene scene = { .loads = { { .address = DISK, .flow = PCIE_INBOUND_WRITE } } };

	for (current = 0; current < ARRAY_SIZE(cases); current++) {
		scene.loads->mb_per_s = cases[current].mb_per_s;
		TEST_ASSERT_VAL("case", !scene__run(&scene, check_case));
	}
	return TEST_OK;
}
