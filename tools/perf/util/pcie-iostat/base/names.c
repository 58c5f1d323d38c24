// SPDX-License-Identifier: GPL-2.0
/*
 * Sets of device names. A set is NULL if it is empty, and otherwise a string in
 * which spaces separate the names, since no name can hold one. They are in the
 * order that people expect: nvme0n2 before nvme0n10.
 */
#include "names.h"

#include <errno.h>
#include <limits.h>
#include <linux/kernel.h>
#include <stdlib.h>
#include <string.h>

#include "text.h"

#define MAX_NAMES_SHOWN	4

static int count(const char *names)
{
	int nr = 0;

	for (; names; names = strchr(names + 1, ' '))
		nr++;
	return nr;
}

static int natural_cmp(const void *left, const void *right)
{
	return strverscmp(*(char * const *)left, *(char * const *)right);
}

/* Adds the names in @more, which may be in any order, to the allocated set @names. */
int pcie_names__add(char **names, const char *more)
{
	char *all, *name, *rest, *end, **list;
	int nr = 0;

	if (!more || !*more || (*names && !strcmp(*names, more)))
		return 0;
	if (asprintf(&all, "%s %s", *names ?: "", more) < 0)
		return -ENOMEM;

	list = calloc(count(all), sizeof(*list));
	end = list ? realloc(*names, strlen(all) + 1) : NULL;
	if (end) {
		for (name = strtok_r(all, " ", &rest); name; name = strtok_r(NULL, " ", &rest))
			list[nr++] = name;
		qsort(list, nr, sizeof(*list), natural_cmp);

		*names = end;
		for (int i = 0; i < nr; i++) {
			if (!i || strcmp(list[i - 1], list[i]))
				end = stpcpy(stpcpy(end, i ? " " : ""), list[i]);
		}
	}
	free(list);
	free(all);
	return end ? 0 : -ENOMEM;
}

/* Copies the first of @names to @name. Returns the rest for the next call, or NULL at the end. */
const char *pcie_names__next(const char *names, char *name, size_t size)
{
	size_t len;

	if (!names || !*names)
		return NULL;

	len = strcspn(names, " ");
	*(char *)mempcpy(name, names, min(len, size - 1)) = '\0';
	return names + len + !!names[len];
}

bool pcie_names__has(const char *names, const char *wanted)
{
	char name[NAME_MAX + 1];

	while ((names = pcie_names__next(names, name, sizeof(name)))) {
		if (!strcmp(name, wanted))
			return true;
	}
	return false;
}

/* Lists @names for people: short enough for a table, and safe for a terminal. */
char *pcie_names__abridge(const char *names, char *text, size_t size)
{
	int nr = count(names), nr_shown = nr > MAX_NAMES_SHOWN ? MAX_NAMES_SHOWN - 1 : nr;
	char *end = pcie_text__escape(text, size, names ?: "-");

	for (int i = 1; (end = strchr(end, ' ')); i++) {
		*end = ',';
		if (i == nr_shown)
			scnprintf(end, text + size - end, ",+%d", nr - nr_shown);
	}
	return text;
}
