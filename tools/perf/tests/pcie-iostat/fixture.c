// SPDX-License-Identifier: GPL-2.0
/* A made-up sysfs, and checks that say what they got. */
#include "fixture.h"

#include <ftw.h>
#include <limits.h>
#include <linux/kernel.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "debug.h"
#include "suite.h"
#include "util/util.h"

char fake_sysfs[64];
static bool setup_failed;

static void make_parents(char *path)
{
	char *slash = strrchr(path, '/');

	*slash = '\0';
	if (access(path, F_OK) && mkdir_p(path, 0755))
		setup_failed = true;
	*slash = '/';
}

void fake_sysfs__put(const char *dir, const char *name, const char *text)
{
	char path[PATH_MAX];
	FILE *file;

	scnprintf(path, sizeof(path), "%s/%s/%s", fake_sysfs, dir, name);
	make_parents(path);
	file = fopen(path, "w");
	if (!file || fprintf(file, "%s\n", text) < 0 || fclose(file))
		setup_failed = true;
}

/* Links to @target from @dir, under @prefix and the last part of its path. */
void fake_sysfs__link(const char *dir, const char *prefix, const char *target)
{
	char from[PATH_MAX], to[PATH_MAX];

	scnprintf(from, sizeof(from), "%s/%s/%s%s", fake_sysfs, dir, prefix,
		  strrchr(target, '/') + 1);
	scnprintf(to, sizeof(to), "%s/%s", fake_sysfs, target);
	make_parents(from);
	if (symlink(to, from))
		setup_failed = true;
}

void fake_sysfs__add_function(const char *dir, const char *class)
{
	fake_sysfs__put(dir, "class", class);
	fake_sysfs__link("bus/pci/devices", "", dir);
}

void fake_sysfs__set_link(const char *dir, const char *speed, const char *width,
			  const char *max_speed, const char *max_width)
{
	fake_sysfs__put(dir, "current_link_speed", speed);
	fake_sysfs__put(dir, "current_link_width", width);
	fake_sysfs__put(dir, "max_link_speed", max_speed);
	fake_sysfs__put(dir, "max_link_width", max_width);
}

static int remove_entry(const char *path, const struct stat *st __maybe_unused,
			int type __maybe_unused, struct FTW *ftw __maybe_unused)
{
	return remove(path);
}

int fake_sysfs__run(void (*populate)(void), int (*check)(void))
{
	int result;

	scnprintf(fake_sysfs, sizeof(fake_sysfs), "/tmp/perf-pcie-iostat-XXXXXX");
	TEST_ASSERT_VAL("no temporary directory", mkdtemp(fake_sysfs));

	setup_failed = false;
	populate();
	result = check();
	nftw(fake_sysfs, remove_entry, 16, FTW_DEPTH | FTW_PHYS);

	TEST_ASSERT_VAL("cannot make the tree", !setup_failed);
	return result;
}

bool same_text(const char *what, const char *actual, const char *expected)
{
	if (strcmp(actual, expected))
		pr_debug("%s: got '%s', expected '%s'\n", what, actual, expected);
	return !strcmp(actual, expected);
}

bool has_text(const char *actual, const char *expected)
{
	if (!strstr(actual, expected))
		pr_debug("No '%s' in:\n%s", expected, actual);
	return strstr(actual, expected);
}
