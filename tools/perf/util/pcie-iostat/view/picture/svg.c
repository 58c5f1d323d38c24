// SPDX-License-Identifier: GPL-2.0
/* Writes elements of SVG. Text may hold any byte, and stays text that keeps to its room. */
#include "svg.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <string.h>

#include "../../base/text.h"

#define TEXT_SIZE	2048
#define ELLIPSIS	"&#8230;"

/* XML forbids U+FFFE and U+FFFF. The other ranges can reverse the text around them. */
static bool is_harmless(unsigned int code)
{
	return code != 0xfffe && code != 0xffff && !(code >= 0x2028 && code <= 0x202e) &&
	       !(code >= 0x2066 && code <= 0x2069);
}

/* The length of the character at @text, or 0 if its first byte is to be shown as \xNN. */
static int shown_length(const char *text)
{
	unsigned int code;

	pcie_text__next(text, &code);
	return is_harmless(code) ? pcie_text__printable_length(text) : 0;
}

static void escape(FILE *out, const char *text, const char *end)
{
	while (text < end) {
		int len = shown_length(text);

		if (!len)
			fprintf(out, "\\x%02x", (unsigned char)*text);
		else if (strchr("<>&", *text))
			fprintf(out, "&#%d;", *text);
		else
			fwrite(text, 1, len, out);
		text += len ?: 1;
	}
}

/* For the content of an element, and not for an attribute. */
void pcie_svg__escape(FILE *out, const char *text)
{
	escape(out, text, text + strlen(text));
}

/* The reader's font is not known, so these shares of its size are on the wide side. */
static double character_width(const char *text)
{
	int len = shown_length(text);

	if (!len)
		return 2.4;
	if (len > 1 || strchr("MWmw@%", *text))
		return 1;
	if (strchr(" !'(),./:;I[\\]fijlrt|", *text))
		return 0.35;
	return isupper(*text) || strchr("#&+<=>^~", *text) ? 0.76 : 0.6;
}

/* Returns the end of the part of @text that fits @room. That has at least one character. */
static const char *fit(const char *text, const struct pcie_pen *pen, int room)
{
	double size = pen->size * (pen->style && strstr(pen->style, "bold") ? 1.1 : 1), width = 0;
	const char *end;

	for (end = text; *end; end += shown_length(end) ?: 1) {
		width += size * character_width(end);
		if (pen->room && width > room && end > text)
			break;
	}
	return end;
}

static void begin_text(FILE *out, const struct pcie_pen *pen)
{
	fprintf(out, "<text x=\"%d\" y=\"%d\" font-size=\"%d\"", pen->x, pen->y, pen->size);
	if (pen->style)
		fprintf(out, " class=\"%s\"", pen->style);
	fputc('>', out);
}

/* Draws one line. If that has to be cut, a tooltip has all of it. */
void pcie_svg__text(FILE *out, struct pcie_pen pen, const char *fmt, ...)
{
	char text[TEXT_SIZE];
	va_list args;

	va_start(args, fmt);
	vscnprintf(text, sizeof(text), fmt, args);
	va_end(args);

	begin_text(out, &pen);
	if (*fit(text, &pen, pen.room)) {
		escape(out, text, fit(text, &pen, pen.room - pen.size));
		fputs(ELLIPSIS "<title>", out);
		pcie_svg__escape(out, text);
		fputs("</title>", out);
	} else {
		pcie_svg__escape(out, text);
	}
	fputs("</text>\n", out);
}

/* Draws as many lines as it takes, and moves @pen down to the next. */
void pcie_svg__paragraph(FILE *out, struct pcie_pen *pen, const char *fmt, ...)
{
	char text[TEXT_SIZE];
	va_list args;

	va_start(args, fmt);
	vscnprintf(text, sizeof(text), fmt, args);
	va_end(args);

	for (const char *line = text, *end; *line; line = end + (*end == ' ')) {
		end = fit(line, pen, pen->room);
		if (*end)
			end = memrchr(line, ' ', end + 1 - line) ?: end;

		begin_text(out, pen);
		escape(out, line, end);
		fputs("</text>\n", out);
		pen->y += lrint(1.4 * pen->size);
	}
}

void pcie_svg__box(FILE *out, const char *style, int x, int y, double width, int height)
{
	fprintf(out,
		"<rect class=\"%s\" x=\"%d\" y=\"%d\" width=\"%g\" height=\"%d\" rx=\"%d\"/>\n",
		style, x, y, round(10 * width) / 10, height, height > 12 ? 4 : 1);
}

/* Goes down first, and then across, as a branch of a tree does. */
void pcie_svg__line(FILE *out, const char *style, int x, int y, int to_x, int to_y)
{
	fprintf(out, "<path class=\"%s\" d=\"M%d %dV%dH%d\"/>\n", style, x, y, to_y, to_x);
}
