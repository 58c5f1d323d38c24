// SPDX-License-Identifier: GPL-2.0
#include "suite.h"

#include <stddef.h>

static struct test_case tests__pcie_iostat[] = {
	TEST_CASE("Order and abridging of names", pcie_iostat_names),
	TEST_CASE("Uevents", pcie_iostat_uevents),
	TEST_CASE("Configuration space", pcie_iostat_config),
	TEST_CASE("Loads, peaks and their findings", pcie_iostat_loads),
	TEST_CASE("Work on another node", pcie_iostat_nodes),
	{ .name = NULL, }
};

struct test_suite suite__pcie_iostat = {
	.desc = "PCIe iostat",
	.test_cases = tests__pcie_iostat,
};
