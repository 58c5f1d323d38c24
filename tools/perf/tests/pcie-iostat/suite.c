// SPDX-License-Identifier: GPL-2.0
#include "suite.h"

#include <stddef.h>

static struct test_case tests__pcie_iostat[] = {
	TEST_CASE("Order and abridging of names", pcie_iostat_names),
	TEST_CASE("Uevents", pcie_iostat_uevents),
	TEST_CASE("The ports of HiSilicon PMUs", pcie_iostat_hisi_claims),
	TEST_CASE("The ports of DesignWare PMUs", pcie_iostat_dwc_claims),
	TEST_CASE("Rows and their events", pcie_iostat_plans),
	TEST_CASE("Opening and reading events", pcie_iostat_events),
	TEST_CASE("How far figures can be trusted", pcie_iostat_statuses),
	TEST_CASE("A sound PMU is never disputed", pcie_iostat_sound_pmu),
	TEST_CASE("A PMU that sees too little is", pcie_iostat_wrong_pmu),
	TEST_CASE("Data that need not pass the PMU", pcie_iostat_bypasses),
	TEST_CASE("Estimates of periodic traffic", pcie_iostat_periods),
	TEST_CASE("Estimates with the kernel's counters", pcie_iostat_witnessed),
	TEST_CASE("Estimates with counters that lag", pcie_iostat_late),
	TEST_CASE("Estimates that rest on too little", pcie_iostat_rough),
	TEST_CASE("Configuration space", pcie_iostat_config),
	TEST_CASE("Loads, peaks and their findings", pcie_iostat_loads),
	TEST_CASE("Work on another node", pcie_iostat_nodes),
	TEST_CASE("The history of a long run", pcie_iostat_timeline),
	TEST_CASE("The collector as time passes", pcie_iostat_collector),
	TEST_CASE("Intel's stacks", pcie_iostat_intel),
	TEST_CASE("NVIDIA's ports", pcie_iostat_nvidia),
	{ .name = NULL, }
};

struct test_suite suite__pcie_iostat = {
	.desc = "PCIe iostat",
	.test_cases = tests__pcie_iostat,
};
