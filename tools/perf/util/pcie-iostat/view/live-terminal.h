/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_LIVE_TERMINAL_H
#define __PERF_PCIE_IOSTAT_LIVE_TERMINAL_H

#include <stdbool.h>

/* Keys that are not a character. */
enum {
	LIVE_KEY_NONE,
	LIVE_KEY_UP = 0x100,
	LIVE_KEY_DOWN,
	LIVE_KEY_PAGE_UP,
	LIVE_KEY_PAGE_DOWN,
	LIVE_KEY_HOME,
	LIVE_KEY_END,
	LIVE_KEY_OPEN,
	LIVE_KEY_BACK,
};

enum live_style {
	LIVE_PLAIN,
	LIVE_BOLD,
	LIVE_FAINT,
	LIVE_REVERSE,
	LIVE_GOOD,
	LIVE_WARNING,
	LIVE_BAD,
};

/* A screen that is being drawn, from left to right and from top to bottom. */
struct live_screen {
	int width, height;
	bool has_colour, has_unicode;
	int column, line;
	enum live_style style;
};

int live_terminal__open(bool reads_keys);
void live_terminal__enter(void);
void live_terminal__leave(void);
int live_terminal__next_key(const char **input);

struct live_screen live_screen__begin(void);
void live_screen__put(struct live_screen *screen, enum live_style style, const char *text);
void live_screen__cell(struct live_screen *screen, enum live_style style, int width,
		       const char *text);
void live_screen__go_to_line(struct live_screen *screen, int line);
void live_screen__end(struct live_screen *screen);

int live_text__width(const char *text);
const char *live_text__skip(const char *text, int width);

#endif /* __PERF_PCIE_IOSTAT_LIVE_TERMINAL_H */
