// SPDX-License-Identifier: GPL-2.0
/* Writes CSV and JSON. The name of a network interface can hold almost any byte. */
#include "record.h"

#include <limits.h>
#include <linux/kernel.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../base/names.h"
#include "../base/text.h"

/* For a few characters, this takes half the instructions of fputs(). */
static inline void put_short(const char *text, FILE *out)
{
	while (*text)
		putc_unlocked(*text++, out);
}

static void json_string(FILE *out, const char *text)
{
	putc_unlocked('"', out);
	while (*text) {
		unsigned int code;
		int len = pcie_text__next(text, &code);

		/* A byte that is not UTF-8 becomes the character with that code. */
		if (!pcie_text__printable_length(text)) {
			fprintf(out, "\\u%04x", len ? code : (unsigned char)*text);
			text += len ?: 1;
			continue;
		}
		if (code == '"' || code == '\\')
			putc_unlocked('\\', out);
		while (len--)
			putc_unlocked(*text++, out);
	}
	putc_unlocked('"', out);
}

/* @text has no line break, because csv_text() escapes those. */
static void csv_field(const struct record *record, FILE *out, const char *text)
{
	if (!strchr(text, '"') && !strpbrk(text, record->separator)) {
		put_short(text, out);
		return;
	}

	fputc('"', out);
	for (; *text; text++) {
		if (*text == '"')
			fputc('"', out);
		fputc(*text, out);
	}
	fputc('"', out);
}

static void begin_field(struct record *record, const char *key)
{
	bool first = !record->nr_fields++;

	if (!record->separator) {
		if (first && record->is_item && record->nr_items++)
			fputs(", ", record->out);
		fputs(first ? "{\"" : ", \"", record->out);
		fputs(key, record->out);
		fputs("\": ", record->out);
		return;
	}

	if (!first)
		put_short(record->separator, record->out);
	if (record->header) {
		fputs(first ? "" : record->separator, record->header);
		csv_field(record, record->header, key);
	}
}

/* A value that JSON does not quote. */
static void literal_field(struct record *record, const char *key, const char *text)
{
	begin_field(record, key);
	if (record->separator)
		csv_field(record, record->out, text ?: "");
	else
		fputs(text ?: "null", record->out);
}

static bool is_printable_ascii(const char *text)
{
	while (*text >= ' ' && *text <= '~')
		text++;
	return !*text;
}

/* CSV has no way to escape a character, and may go to a terminal. */
static void csv_text(struct record *record, const char *key, const char *prefix, const char *text)
{
	size_t size;
	char *field;

	if (!*prefix && is_printable_ascii(text)) {
		literal_field(record, key, text);
		return;
	}

	size = strlen(prefix) + sizeof("\\xNN") * (strlen(text) + 1);
	field = malloc(size);
	if (field)
		pcie_text__escape(stpcpy(field, prefix), size - strlen(prefix), text);
	literal_field(record, key, field);
	free(field);
}

void record__text(struct record *record, const char *key, const char *text)
{
	if (!text) {
		literal_field(record, key, NULL);
	} else if (record->separator) {
		csv_text(record, key, "", text);
	} else {
		begin_field(record, key);
		json_string(record->out, text);
	}
}

void record__number(struct record *record, const char *key, int decimals, double number)
{
	char text[PCIE_NUMBER_SIZE];

	literal_field(record, key,
		      isfinite(number) ? pcie_text__number(text, decimals, number) : NULL);
}

void record__flag(struct record *record, const char *key, bool flag)
{
	literal_field(record, key, flag ? "true" : "false");
}

/* @names is a set. See names.c. */
void record__names(struct record *record, const char *key, const char *names)
{
	char name[NAME_MAX + 1];

	if (record->separator) {
		/* A spreadsheet would take these for the start of a formula. */
		csv_text(record, key, names && strchr("=+-@", *names) ? "'" : "", names ?: "");
		return;
	}

	begin_field(record, key);
	fputc('[', record->out);
	while ((names = pcie_names__next(names, name, sizeof(name)))) {
		json_string(record->out, name);
		fputs(*names ? ", " : "", record->out);
	}
	fputc(']', record->out);
}

void record__end(struct record *record)
{
	/* The header must be whole by the time that the first row is. */
	if (record->header)
		fputc('\n', record->header);
	fputs(record->is_item ? "}" : record->separator ? "\n" : "}\n", record->out);
	record->header = NULL;
	record->nr_fields = 0;
}

struct record record__begin_list(struct record *record, const char *key)
{
	begin_field(record, key);
	fputc('[', record->out);
	return (struct record){ .out = record->out, .is_item = true };
}

void record__end_list(struct record *list)
{
	fputc(']', list->out);
}

/* Whether a reader could find the ends of fields and records that @separator divides. */
bool record__is_separator(const char *separator)
{
	return *separator && !strpbrk(separator, "\"\r\n");
}
