// SPDX-License-Identifier: GPL-2.0
/* Which PMU covers which root port, under each driver. */
#include <errno.h>
#include <limits.h>
#include <linux/kernel.h>
#include <unistd.h>

#include "debug.h"
#include "fixture.h"
#include "hisi.h"
#include "scan.h"
#include "suite.h"

#define HISI	"hisi_pcie0_core"
#define DWC	"dwc_rootport_"

static enum hisi_form form;

static int permit(struct pcie_pmu *pmu __maybe_unused, const char *terms __maybe_unused)
{
	return 0;
}

static int deny(struct pcie_pmu *pmu __maybe_unused, const char *terms __maybe_unused)
{
	return -EACCES;
}

/* Four PMUs on one bus. The range of the last starts below its first port. */
static void add_one_bus(void)
{
	static const int devices[] = { 0, 2, 8, 11, 12, 15, 18, 24 };

	fake_hisi__add_pmu(form, 0, 0x8000, 0x8038);
	fake_hisi__add_pmu(form, 1, 0x8040, 0x8058);
	fake_hisi__add_pmu(form, 2, 0x8060, 0x8078);
	fake_hisi__add_pmu(form, 3, 0x8088, 0x80b8);
	for (size_t i = 0; i < ARRAY_SIZE(devices); i++)
		fake_hisi__add_port(0, 0x8000 | devices[i] << 3);
}

static int check_one_bus(void)
{
	if (form == HISI_6_12 || form == HISI_SELF_DESCRIBED)
		return !covers_are(deny, HISI, "0:1 0:10 1:1 1:40 2:1 2:40 3:4 -");

	return !covers_are(fake_hisi__probe, HISI, "0:1 0:10 1:1 1:40 2:1 2:40 3:0 -") ||
	       !covers_are(deny, HISI, "? ? ? ? ? ? ? ?");
}

static void add_rivals(void)
{
	/* An unused core, whose registers read 0, and one whose ports are far from there. */
	fake_hisi__add_pmu(form, 0, 0, 0);
	fake_hisi__add_pmu(form, 1, 0, 0x38);
	fake_hisi__add_pmu(form, 2, 0x80, 0xb8);
	fake_hisi__add_port(0, 0);
	fake_hisi__add_port(0, 0x10);
	fake_hisi__add_port(0, 0x80);

	fake_hisi__add_pmu(form, 3, 0x4000, 0x4000);
	fake_hisi__add_pmu(form, 4, 0x4000, 0x4038);
	fake_hisi__add_port(0, 0x4000);

	/* This one has no parent device to tell its domain. */
	fake_hisi__add_pmu(form, 5, 0x6000, 0x6000);
	fake_hisi__add_port(0, 0x6000);
	fake_hisi__add_port(1, 0x6000);
}

static int check_rivals(void)
{
	return !covers_are(fake_hisi__probe, HISI, "1:1 1:10 2:1 ? ? ?");
}

/* The PMUs of network controllers have ports too. */
static void add_strangers(void)
{
	fake_hisi__add_port(0, 0);
	fake_sysfs__put(PMUS "/nic0", "format/port", "config1:0-3");
	fake_sysfs__put(PMUS "/nic0", "ports/0000:00:00.0", "0x1");
	fake_sysfs__put(PMUS "/" HISI "0", "format/port", "config2:0-15");
}

static int check_strangers(void)
{
	return !covers_are(permit, "", "-");
}

int test__pcie_iostat_hisi_claims(struct test_suite *test __maybe_unused,
				  int subtest __maybe_unused)
{
	for (form = HISI_6_1; form <= HISI_SELF_DESCRIBED; form++)
		TEST_ASSERT_VAL("one bus", !fake_sysfs__run(add_one_bus, check_one_bus));
	for (form = HISI_6_1; form <= HISI_6_12; form++)
		TEST_ASSERT_VAL("rivals", !fake_sysfs__run(add_rivals, check_rivals));
	TEST_ASSERT_VAL("no description", !fake_sysfs__run(add_strangers, check_strangers));
	return TEST_OK;
}

static const struct dwc_case {
	const char *why;
	/* The end of each PMU's name, and its parent device. */
	const char *pmus[2][2];
	/* For 0000:30:03.0, 0001:30:03.0 and 0001:40:00.0. */
	const char *expected;
} dwc_cases[] = {
	{ "domains", { { "3018", "dwc.12312" }, { "14000", "dwc.81920" } }, "3018:1 - 14000:1" },
	{ "one in each domain", { { "3018" }, { "13018" } }, "3018:1 13018:1 -" },
	{ "no domain, one such port", { { "4000" } }, "- - 4000:1" },
	{ "no domain, but a parent", { { "3018", "0001:30:03.0" } }, "- 3018:1 -" },
	{ "neither", { { "3018" } }, "? ? -" },
}, *dwc_case;

static void add_dwc_case(void)
{
	fake_hisi__add_port(0, 0x3018);
	fake_hisi__add_port(1, 0x3018);
	fake_hisi__add_port(1, 0x4000);

	for (int i = 0; i < 2 && dwc_case->pmus[i][0]; i++) {
		const char *parent = dwc_case->pmus[i][1];
		char dir[128], link[PATH_MAX];

		scnprintf(dir, sizeof(dir), PMUS "/" DWC "%s", dwc_case->pmus[i][0]);
		fake_sysfs__put(dir, "format/eventid", "config:0-15");
		fake_sysfs__put(dir, "format/type", "config:16-19");
		if (!parent)
			continue;

		fake_sysfs__put(dir, parent, "");
		scnprintf(link, sizeof(link), "%s/%s/device", fake_sysfs, dir);
		if (symlink(parent, link))
			pr_debug("Cannot make %s: %m\n", link);
	}
}

static int check_dwc_case(void)
{
	return !covers_are(permit, DWC, dwc_case->expected);
}

int test__pcie_iostat_dwc_claims(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	for (dwc_case = dwc_cases; dwc_case < dwc_cases + ARRAY_SIZE(dwc_cases); dwc_case++)
		TEST_ASSERT_VAL(dwc_case->why, !fake_sysfs__run(add_dwc_case, check_dwc_case));
	return TEST_OK;
}
