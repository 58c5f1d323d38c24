/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TESTS_PCIE_IOSTAT_SUITE_H
#define __PERF_TESTS_PCIE_IOSTAT_SUITE_H

#include "tests/tests.h"

int test__pcie_iostat_names(struct test_suite *test, int subtest);
int test__pcie_iostat_uevents(struct test_suite *test, int subtest);
int test__pcie_iostat_hisi_claims(struct test_suite *test, int subtest);
int test__pcie_iostat_dwc_claims(struct test_suite *test, int subtest);
int test__pcie_iostat_plans(struct test_suite *test, int subtest);
int test__pcie_iostat_events(struct test_suite *test, int subtest);
int test__pcie_iostat_statuses(struct test_suite *test, int subtest);
int test__pcie_iostat_sound_pmu(struct test_suite *test, int subtest);
int test__pcie_iostat_wrong_pmu(struct test_suite *test, int subtest);
int test__pcie_iostat_bypasses(struct test_suite *test, int subtest);
int test__pcie_iostat_periods(struct test_suite *test, int subtest);
int test__pcie_iostat_witnessed(struct test_suite *test, int subtest);
int test__pcie_iostat_late(struct test_suite *test, int subtest);
int test__pcie_iostat_rough(struct test_suite *test, int subtest);
int test__pcie_iostat_config(struct test_suite *test, int subtest);
int test__pcie_iostat_loads(struct test_suite *test, int subtest);
int test__pcie_iostat_nodes(struct test_suite *test, int subtest);
int test__pcie_iostat_timeline(struct test_suite *test, int subtest);
int test__pcie_iostat_collector(struct test_suite *test, int subtest);
int test__pcie_iostat_intel(struct test_suite *test, int subtest);
int test__pcie_iostat_nvidia(struct test_suite *test, int subtest);

#endif /* __PERF_TESTS_PCIE_IOSTAT_SUITE_H */
