/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_RECORD_H
#define __PERF_PCIE_IOSTAT_RECORD_H

#include <stdbool.h>
#include <stdio.h>

/* One line of output for other programs. */
struct record {
	FILE *out;
	/* That of CSV, or NULL for JSON. */
	const char *separator;
	/* If set, CSV's keys go here as the values go to @out, so that the two cannot disagree. */
	FILE *header;
	int nr_fields;
	/* For the records of a list. */
	bool is_item;
	int nr_items;
};

/* NULL and NAN are absent values: an empty field in CSV, and null in JSON. */
void record__text(struct record *record, const char *key, const char *text);
void record__number(struct record *record, const char *key, int decimals, double number);
void record__flag(struct record *record, const char *key, bool flag);
void record__names(struct record *record, const char *key, const char *names);
void record__end(struct record *record);

/* JSON only. The result takes the fields of one item after another, and record__end() for each. */
struct record record__begin_list(struct record *record, const char *key);
void record__end_list(struct record *list);

bool record__is_separator(const char *separator);

#endif /* __PERF_PCIE_IOSTAT_RECORD_H */
