// SPDX-License-Identifier: GPL-2.0
/* Sets of device names. */
#include <linux/kernel.h>
#include <stdlib.h>

#include "debug.h"
#include "fixture.h"
#include "suite.h"
#include "util/pcie-iostat/base/names.h"

static bool shows_as(const char *names, const char *expected)
{
	char text[PCIE_ABRIDGED_SIZE];

	return same_text("names", pcie_names__abridge(names, text, sizeof(text)), expected);
}

int test__pcie_iostat_names(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	char *names = NULL, name[16];

	TEST_ASSERT_VAL("none", shows_as(names, "-"));

	for (int i = 11; i > 0; i--) {
		scnprintf(name, sizeof(name), "nvme0n%d", i);
		TEST_ASSERT_VAL("add", !pcie_names__add(&names, name));
		TEST_ASSERT_VAL("add again", !pcie_names__add(&names, name));
		if (i == 8)
			TEST_ASSERT_VAL("few",
					shows_as(names, "nvme0n8,nvme0n9,nvme0n10,nvme0n11"));
	}
	TEST_ASSERT_VAL("many", shows_as(names, "nvme0n1,nvme0n2,nvme0n3,+8"));
	TEST_ASSERT_VAL("whole names",
			pcie_names__has(names, "nvme0n1") && !pcie_names__has(names, "nvme0"));

	TEST_ASSERT_VAL("add", !pcie_names__add(&names, "\033c"));
	TEST_ASSERT_VAL("control character", shows_as(names, "\\x1bc,nvme0n1,nvme0n2,+9"));
	free(names);
	return TEST_OK;
}
