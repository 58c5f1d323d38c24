// SPDX-License-Identifier: GPL-2.0
/* The pages of text in --live: its help, and the verdict on one device. */
#include "live.h"

#include <linux/kernel.h>
#include <string.h>

#include "explanation.h"

#define MAX_INDENT	12

const char live_help[] =
	"Up Down  k j   Select a line\n"
	"PgUp PgDn      Move by a screen\n"
	"Home End g G   Go to the first or last\n"
	"Enter          Open or close a verdict\n"
	"Esc            Go back\n"
	"s              Change the sort order\n"
	"t              Show a tree or a list\n"
	"?              Show this help\n"
	"q              Close a page, or quit\n"
	"\n"
	"A bar is the load of a link, with the headers of its packets. A switch or a card with several functions has a line for the link that they share. A link is full from about 85%, and its bar is then drawn full.\n"
	"\n"
	"Rates are payload. A link of 16x4 runs at 16 GT/s on 4 lanes. The history has the busier direction of each interval, with the newest on the right.\n"
	"\n"
	"A verdict is about the last few seconds, and a finding stays for some more.\n"
	"\n"
	"! There is a finding. Enter tells it.\n"
	"~ The rate is an estimate.\n"
	"> Some of the traffic is not counted.\n"
	"+ That many quieter devices are hidden.\n"
	"- The figure is not known.\n";

/* A line's text goes on below its first word, or below the first one after its label. */
static int hanging_indent(const char *line)
{
	int len = min_t(int, strcspn(line, "\n"), MAX_INDENT), indent = 0;

	for (int i = 1; *line == ' ' && i < len; i++) {
		if (line[i] == ' ' && (line[i - 1] == ' ' || line[i - 1] == '.'))
			indent = i + 1;
	}
	return indent;
}

/* Returns the end of as many words of the first line of @text as fit in @width. */
static const char *end_of_words(const char *text, int width)
{
	const char *end = strchrnul(text, '\n'), *limit = live_text__skip(text, max(width, 1));
	const char *words = text + strspn(text, " ");

	if (end <= limit)
		return end;
	return (words < limit ? memrchr(words, ' ', limit + 1 - words) : NULL) ?: limit;
}

/* Draws @room lines of @text from line @top, wrapped. Returns how many lines it has in all. */
static int draw_lines(struct live_screen *screen, const char *text, int top, int room)
{
	int width = min(screen->width, PCIE_LINE_WIDTH), indent = 0, nr;
	char line[4 * PCIE_LINE_WIDTH + 1];

	for (nr = 0; *text; nr++) {
		const char *end = end_of_words(text, width - indent);

		if (nr >= top && nr < top + room) {
			scnprintf(line, sizeof(line), "%*s%.*s", indent, "", (int)(end - text),
				  text);
			live_screen__go_to_line(screen, screen->line + 1);
			live_screen__put(screen, LIVE_PLAIN, line);
		}
		indent = *end == '\n' ? 0 : indent ?: hanging_indent(text);
		text = end + (*end == ' ' || *end == '\n');
	}
	return nr;
}

/* Draws @room lines of @text from line *@top, which it keeps in range. Returns if more follow. */
bool live_page__draw(struct live_screen *screen, const char *text, int *top, int room)
{
	int nr;

	text += *text == '\n';
	nr = draw_lines(screen, text, /*top=*/0, /*room=*/0);
	*top = max(min(*top, nr - room), 0);
	draw_lines(screen, text, *top, room);
	return *top + room < nr;
}
