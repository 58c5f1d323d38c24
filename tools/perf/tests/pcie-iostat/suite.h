/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TESTS_PCIE_IOSTAT_SUITE_H
#define __PERF_TESTS_PCIE_IOSTAT_SUITE_H

#include "tests/tests.h"

int test__pcie_iostat_names(struct test_suite *test, int subtest);
int test__pcie_iostat_uevents(struct test_suite *test, int subtest);
int test__pcie_iostat_config(struct test_suite *test, int subtest);
int test__pcie_iostat_loads(struct test_suite *test, int subtest);
int test__pcie_iostat_nodes(struct test_suite *test, int subtest);

#endif /* __PERF_TESTS_PCIE_IOSTAT_SUITE_H */
