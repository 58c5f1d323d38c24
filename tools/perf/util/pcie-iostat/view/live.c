// SPDX-License-Identifier: GPL-2.0
/* perf iostat --live: a screen that is drawn anew for each interval, and for each key. */
#include "live.h"

#include <errno.h>
#include <limits.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "../traffic/monitor.h"
#include "util/debug.h"
#include "util/intlist.h"
#include "view.h"

/* The title, the heading, the verdict on the selected line, and the keys. */
#define FRAME_LINES	4
/* More lines than any screen or page has. */
#define FAR		(INT_MAX / 2)

struct live {
	/* Its input is open only if there is no workload that the keys could be meant for. */
	struct pcie_view view;
	enum { ENDED, SHOWN, STALE } state;
	struct live_nodes nodes;
	struct live_judge judge;
	struct live_lines lines;
	/* The lines that the last screen had for the table or the page. */
	int room;

	enum { TABLE, VERDICT, HELP } page;
	int page_top;
	const struct live_node *explained;
};

#define to_live(v) container_of(v, struct live, view)

static void put_count(struct live_screen *screen, enum live_style style, int nr, const char *one,
		      const char *several)
{
	char text[64];

	scnprintf(text, sizeof(text), "%d %s  ", nr, nr == 1 ? one : several);
	if (nr && screen->column + (int)strlen(text) - 2 <= screen->width)
		live_screen__put(screen, style, text);
}

/* Puts @text at the right edge, if it fits there. */
static void put_last(struct live_screen *screen, enum live_style style, const char *text)
{
	int gap = screen->width - screen->column - live_text__width(text);

	live_screen__cell(screen, LIVE_PLAIN, gap, "");
	live_screen__put(screen, style, gap < 0 ? "" : text);
}

static void draw_title(struct live_screen *screen, const struct live_nodes *nodes)
{
	int nr_devices = 0, nr_full = 0, nr_marked = 0;
	struct utsname host = {};
	time_t now = time(NULL);
	char clock[16], text[128];

	for (int i = 0; i < nodes->nr; i++) {
		const struct live_node *node = nodes->list[i];

		nr_devices += !node->is_link && node->is_present;
		nr_marked += !node->is_link && node->finding;
		/* The functions of a card share its link. */
		nr_full += node->history->is_full &&
			   !(node->parent && !strcmp(node->port, node->parent->port));
	}
	live_screen__put(screen, LIVE_BOLD, "PCIe  ");
	put_count(screen, LIVE_PLAIN, screen->width < 60 && nr_full + nr_marked ? 0 : nr_devices,
		  "device", "devices");
	put_count(screen, LIVE_BAD, nr_full, "full link", "full links");
	put_count(screen, LIVE_BAD, nr_marked, "with a finding", "with findings");

	uname(&host);
	strftime(clock, sizeof(clock), "%T", localtime(&now));
	scnprintf(text, sizeof(text), "%s  %s", host.nodename, clock);
	put_last(screen, LIVE_PLAIN,
		 screen->column + live_text__width(text) > screen->width ? clock : text);
}

/* As much as fits in a line, in whole sentences if it can. Enter gives the rest. */
static void draw_verdict(struct live_screen *screen, const struct live_node *node)
{
	enum live_style style = node->finding ? LIVE_BAD : LIVE_PLAIN;
	const char *verdict = node->is_present ? node->verdict : "It was removed.";
	char label[sizeof(node->names) + 32];
	int len, room;

	if (node->is_link && !node->finding && node->nr_moments)
		verdict = node->history->is_full ? "Its link is full." : "Its link has no finding.";
	scnprintf(label, sizeof(label), node->nr_devices > 1 ? "%s for %d devices: " : "%s: ",
		  node->names, node->nr_devices);
	if (*verdict && live_text__width(label) + (int)strcspn(verdict, ".") < screen->width)
		live_screen__put(screen, LIVE_BOLD, label);

	len = strlen(verdict);
	room = screen->width - screen->column;
	if (len > room)
		len = strcspn(verdict, ".") + 1;
	live_screen__cell(screen, style, len > room ? room - (int)strlen("...") : len, verdict);
	live_screen__put(screen, style, len > room ? "..." : "");
}

static const char *page_text(const struct live *live)
{
	if (live->page == HELP)
		return live_help;
	if (!live->explained->is_present)
		return "The device was removed.";
	return live->explained->explanation ?: "There is no verdict yet.";
}

static void draw_keys(struct live_screen *screen, const struct live *live, bool has_more)
{
	static const char * const orders[LIVE_NR_ORDERS] = {
		"traffic", "load", "finding", "address",
	};
	const struct live_lines *lines = &live->lines;
	int nr_hidden = live->nodes.nr - min(lines->nr, live->room);
	char keys[128], more[32] = "";

	if (live->page == TABLE && nr_hidden)
		scnprintf(more, sizeof(more), "%d more", nr_hidden);
	else if (has_more)
		scnprintf(more, sizeof(more), "more below");

	if (!live->view.input)
		scnprintf(keys, sizeof(keys), "Ctrl-C quits");
	else if (live->page != TABLE)
		scnprintf(keys, sizeof(keys), "Esc back  Up Down scroll");
	else if (screen->width < 70)
		scnprintf(keys, sizeof(keys), "? keys  q quit  s by %s", orders[lines->order]);
	else
		scnprintf(keys, sizeof(keys), "? keys  q quit  Enter verdict  t %s  s sorted by %s",
			  lines->is_flat ? "tree" : "list", orders[lines->order]);
	live_screen__put(screen, LIVE_FAINT, keys);
	put_last(screen, LIVE_BOLD, more);
}

static void draw(struct live *live)
{
	struct live_screen screen = live_screen__begin();
	struct live_lines *lines = &live->lines;
	bool has_more = false;

	draw_title(&screen, &live->nodes);
	live->room = max(screen.height - (live->page == TABLE ? FRAME_LINES : 2), 1);
	if (live->page == TABLE) {
		live_lines__arrange(lines, &live->nodes, live->room);
		live_screen__go_to_line(&screen, 1);
		live_table__draw(&screen, &live->nodes, lines, live->room);
		live_screen__go_to_line(&screen, 2 + live->room);
		if (lines->nr)
			draw_verdict(&screen, lines->list[lines->cursor]);
		else
			live_screen__put(&screen, LIVE_PLAIN, "No device is there.");
	} else {
		has_more = live_page__draw(&screen, page_text(live), &live->page_top, live->room);
	}
	live_screen__go_to_line(&screen, max(screen.height - 1, screen.line + 1));
	draw_keys(&screen, live, has_more);
	live_screen__end(&screen);
}

static bool is_within(const struct live_node *node, const struct live_node *top)
{
	while (node && node != top)
		node = node->parent;
	return node;
}

/* Only devices have verdicts, so a link stands for the foremost device below it. */
static void open_verdict(struct live *live)
{
	const struct live_lines *lines = &live->lines;

	for (int i = 0; lines->nr && i < live->nodes.nr && live->page == TABLE; i++) {
		live->explained = live->nodes.list[i];
		if (!live->explained->is_link &&
		    is_within(live->explained, lines->list[lines->cursor]))
			live->page = VERDICT;
	}
	live->page_top = 0;
}

static void scroll(struct live *live, int steps)
{
	if (live->page == TABLE)
		live_lines__move(&live->lines, &live->nodes, live->room, steps);
	else
		live->page_top = min(max(live->page_top + steps, 0), FAR);
}

static void press(struct live *live, int key)
{
	struct live_lines *lines = &live->lines;

	switch (key) {
	case LIVE_KEY_UP:
	case LIVE_KEY_DOWN:
		scroll(live, key == LIVE_KEY_UP ? -1 : 1);
		break;
	case LIVE_KEY_PAGE_UP:
	case LIVE_KEY_PAGE_DOWN:
		scroll(live, key == LIVE_KEY_PAGE_UP ? -live->room : live->room);
		break;
	case LIVE_KEY_HOME:
	case LIVE_KEY_END:
		scroll(live, key == LIVE_KEY_HOME ? -FAR : FAR);
		break;
	case LIVE_KEY_OPEN:
		if (live->page == TABLE)
			open_verdict(live);
		else
			live->page = TABLE;
		break;
	case LIVE_KEY_BACK:
	case 'q':
		live->page = TABLE;
		break;
	case '?':
		live->page = live->page == HELP ? TABLE : HELP;
		live->page_top = 0;
		break;
	case 's':
		live->page = TABLE;
		lines->order = (lines->order + 1) % LIVE_NR_ORDERS;
		scroll(live, -FAR);
		break;
	case 't':
		live->page = TABLE;
		lines->is_flat = !lines->is_flat;
		break;
	default:
		break;
	}
}

static enum pcie_wake read_keys(struct live *live)
{
	char input[256];
	ssize_t len = read(live->view.input, input, sizeof(input) - 1);

	/* A terminal that has gone would wake us for ever. */
	if (len <= 0)
		return len && errno == EAGAIN ? PCIE_HANDLED : PCIE_QUIT;

	input[len] = '\0';
	for (const char *rest = input; *rest;) {
		int key = live_terminal__next_key(&rest);

		if (key == 'q' && live->page == TABLE)
			return PCIE_QUIT;
		press(live, key);
		if (live->page == TABLE)
			live_lines__arrange(&live->lines, &live->nodes, live->room);
	}
	draw(live);
	return PCIE_HANDLED;
}

static enum pcie_wake wake(struct pcie_view *view, struct pcie_report *report __maybe_unused,
			   int signo)
{
	struct live *live = to_live(view);

	if (signo && signo != SIGWINCH && signo != SIGTSTP && signo != SIGCONT)
		return PCIE_NOT_HANDLED;

	if (signo == SIGTSTP) {
		live_terminal__leave();
		raise(SIGSTOP);
	}
	if (live->state == ENDED)
		return PCIE_HANDLED;

	/* The screen is drawn anew once all signals are handled, since one may end the run. */
	if (signo) {
		live->state = STALE;
		return PCIE_HANDLED;
	}
	if (live->state == STALE) {
		live_terminal__enter();
		live->state = SHOWN;
		draw(live);
	}
	return view->input ? read_keys(live) : PCIE_HANDLED;
}

static int prepare(struct pcie_view *view __maybe_unused, struct pcie_report *report)
{
	const struct pcie_options *options = report->options;

	if (!isatty(STDOUT_FILENO))
		pr_err("--live needs a terminal as its standard output. Use -I instead.\n");
	else if (!strcmp(getenv("TERM") ?: "", "dumb"))
		pr_err("--live needs a terminal that can move its cursor, and TERM is dumb. Use -I instead.\n");
	else if (pcie_options__wants_rows(options) && !options->output_fd &&
		 (!options->output || !strcmp(options->output, "-")))
		pr_err("--live takes up the terminal, so give -x or -j a file with -o.\n");
	else
		return 0;
	return -1;
}

static int start(struct pcie_view *view, struct pcie_report *report)
{
	static const int signals[] = { SIGWINCH, SIGTSTP, SIGCONT, SIGQUIT, 0 };
	struct live *live = to_live(view);

	live->nodes.all = intlist__new(NULL);
	if (!live->nodes.all || live_judge__init(&live->judge, &live->nodes, report->monitor) ||
	    live_nodes__update(&live->nodes, report->monitor)) {
		pr_err("Not enough memory for perf iostat.\n");
		return -1;
	}

	view->input = live_terminal__open(/*reads_keys=*/!report->options->command);
	view->signals = signals;
	live_terminal__enter();
	live->state = SHOWN;
	draw(live);
	return 0;
}

static void sample(struct pcie_view *view, struct pcie_report *report __maybe_unused)
{
	pcie_recent__add_sample(&to_live(view)->judge.recent);
}

static void interval(struct pcie_view *view, struct pcie_report *report)
{
	struct live *live = to_live(view);

	if (live_nodes__update(&live->nodes, report->monitor))
		return;

	live_judge__add_interval(&live->judge);
	if (live->state == SHOWN)
		draw(live);
}

static void stop(struct pcie_view *view)
{
	live_terminal__leave();
	to_live(view)->state = ENDED;
}

static void release(struct pcie_view *view)
{
	struct live *live = to_live(view);

	live_nodes__exit(&live->nodes);
	free(live->lines.list);
	live_judge__exit(&live->judge);
}

struct pcie_view *pcie_live_view__new(struct pcie_request *request)
{
	const struct live live = {
		.view = {
			.prepare = prepare,
			.start = start,
			.sample = sample,
			.interval = interval,
			.wake = wake,
			.stop = stop,
			.exit = release,
		},
	};

	/* It counts what --explain does, so that the two agree, unless the user asked for less. */
	if (request->measures == PCIE_PAYLOADS)
		request->measures |= PCIE_ALL_REQUESTS | PCIE_LATENCIES | BIT(PCIE_DUPLICATES) |
				     BIT(PCIE_REMOTE);
	request->rows = PCIE_ROWS_WITH_NEIGHBOURS;
	request->samples = true;
	request->errors = true;
	return memdup(&live, sizeof(live));
}
