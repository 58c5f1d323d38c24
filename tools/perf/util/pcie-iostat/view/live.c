// SPDX-License-Identifier: GPL-2.0
/* perf iostat --live: a screen that is drawn anew for each interval. */
#include <fcntl.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "../base/names.h"
#include "../base/text.h"
#include "../traffic/load.h"
#include "../traffic/monitor.h"
#include "util/debug.h"
#include "view.h"

/* The alternate screen, without a cursor, and cutting long lines short. */
#define ENTER_SCREEN	"\033[?1049h\033[?25l\033[?7l"
#define LEAVE_SCREEN	"\033[?7h\033[?25h\033[?1049l"
#define HOME		"\033[H"
#define CLEAR_LINE	"\033[K"
#define CLEAR_BELOW	"\033[J"

#define MIN_NAME_WIDTH	12
#define MAX_NAME_WIDTH	32
#define MAX_BAR_WIDTH	100
/* All of a line but its name and the insides of its bars, and the last column, which stays free. */
#define FIXED_WIDTH	48
#define HEADING_LINES	2

/* What is on the screen for one row, to draw it again between two intervals. */
struct shown {
	enum pcie_status status;
	/* In bytes a second. */
	double rates[PCIE_NR_DIRECTIONS], peaks[PCIE_NR_DIRECTIONS];
	double shares[PCIE_NR_DIRECTIONS];
};

struct live {
	/* Its input is open only if there is no workload that the keys could be meant for. */
	struct pcie_view view;
	bool is_entered;
	struct termios saved_mode;
	/* By pcie_row::id. A row has none until its first interval has ended. */
	struct shown *shown;
	int nr_shown;
};

#define to_live(v) container_of(v, struct live, view)

struct layout {
	int name_width, bar_width, nr_rows;
};

static struct layout lay_out(void)
{
	struct winsize size = {};
	struct layout layout;
	int spare;

	/* get_term_dimensions() would prefer $COLUMNS, which does not follow a resize. */
	ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
	spare = (size.ws_col ?: 80) - FIXED_WIDTH;
	layout.name_width = min(max(spare / 4, MIN_NAME_WIDTH), MAX_NAME_WIDTH);
	layout.bar_width = min(max((spare - layout.name_width) / 2, 0), MAX_BAR_WIDTH);
	layout.nr_rows = max((size.ws_row ?: 24) - HEADING_LINES, 1);
	return layout;
}

static void draw_direction(const struct layout *layout, const struct shown *shown,
			   enum pcie_direction direction)
{
	int width = layout->bar_width;
	double rate, peak;
	char figure[32];

	if (!shown || (isnan(shown->rates[direction]) && isnan(shown->peaks[direction]))) {
		printf(" %*s %7s", width + 10, "-", "-");
		return;
	}

	rate = shown->rates[direction];
	peak = shown->peaks[direction];
	if (isnan(rate)) {
		printf(" %-*.*s %7.1f", width + 10, width + 10, pcie_status__name(shown->status),
		       peak / MIB);
		return;
	}

	printf(" [");
	for (int i = 0; i < width; i++)
		putchar(shown->shares[direction] * width >= i + 0.5 ? '#' : ' ');
	scnprintf(figure, sizeof(figure), "%s%.*f",
		  shown->status == PCIE_EXACT || shown->status == PCIE_INDIRECT ? "" : "~",
		  rate < 1e4 * MIB, rate / MIB);
	printf("] %7s %7.*f", figure, peak < 1e4 * MIB, peak / MIB);
}

static void draw_row(const struct live *live, const struct layout *layout,
		     const struct pcie_row *row)
{
	const struct shown *shown = row->id < live->nr_shown ? &live->shown[row->id] : NULL;
	const char *names = pcie_row__names(row, PCIE_INTERVAL);
	char text[PCIE_ABRIDGED_SIZE];
	u64 errors = 0;

	printf("\n%s", row->is_whole_port ? "+" : "");
	pcie_text__print_column(stdout, names ? pcie_names__abridge(names, text, sizeof(text)) :
				row->name, layout->name_width - row->is_whole_port);
	draw_direction(layout, shown, PCIE_TO_HOST);
	draw_direction(layout, shown, PCIE_TO_DEVICE);

	for (int i = 0; i < PCIE_NR_SEVERITIES; i++)
		errors += row->errors[i];
	if (row->knows_errors)
		printf(" %8llu" CLEAR_LINE, (unsigned long long)errors);
	else
		printf(" %8s" CLEAR_LINE, "-");
}

static void draw(const struct live *live, const struct pcie_monitor *monitor)
{
	struct layout layout = lay_out();
	int bar = layout.bar_width + 2, nr_left = monitor->nr_rows;
	const struct pcie_row *row;
	bool has_whole_port = false;

	pcie_monitor__for_each_row(monitor, row)
		has_whole_port |= row->is_whole_port;

	printf(HOME "PCIe payload in MiB/s. A full bar is a full link.%s %s quits." CLEAR_LINE "\n",
	       has_whole_port ? " +: whole port." : "", live->view.input ? "q" : "Ctrl-C");
	printf("%-*s %-*.*s %7s %7s %-*.*s %7s %7s %8s" CLEAR_LINE, layout.name_width, "device",
	       bar, bar, "to host", "rate", "peak",
	       bar, bar, "to device", "rate", "peak", "errors");

	pcie_monitor__for_each_row(monitor, row) {
		if (--layout.nr_rows == 0 && nr_left > 1) {
			printf("\n... and %d more" CLEAR_LINE, nr_left);
			break;
		}
		draw_row(live, &layout, row);
		nr_left--;
	}
	printf(CLEAR_BELOW);
	fflush(stdout);
}

static void enter_screen(struct live *live)
{
	static char messages[1 << 12];

	/* A message would vanish with the screen, so it waits until that is left. */
	setvbuf(stderr, messages, _IOFBF, sizeof(messages));
	if (live->view.input && !tcgetattr(live->view.input, &live->saved_mode)) {
		struct termios mode = live->saved_mode;

		mode.c_lflag &= ~(ICANON | ECHO);
		tcsetattr(live->view.input, TCSANOW, &mode);
	}
	printf(ENTER_SCREEN);
	live->is_entered = true;
}

static void leave_screen(struct pcie_view *view)
{
	struct live *live = to_live(view);

	if (!live->is_entered)
		return;

	if (view->input)
		tcsetattr(view->input, TCSAFLUSH, &live->saved_mode);
	printf(LEAVE_SCREEN);
	fflush(stdout);
	fflush(stderr);
	setvbuf(stderr, NULL, _IONBF, 0);
	live->is_entered = false;
}

static int prepare(struct pcie_view *view __maybe_unused, struct pcie_report *report)
{
	const struct pcie_options *options = report->options;

	if (!isatty(STDOUT_FILENO))
		pr_err("--live needs a terminal as its standard output. Use -I instead.\n");
	else if (pcie_options__wants_rows(options) && !options->output_fd &&
		 (!options->output || !strcmp(options->output, "-")))
		pr_err("--live takes up the terminal, so give -x or -j a file with -o.\n");
	else
		return 0;
	return -1;
}

static int start(struct pcie_view *view, struct pcie_report *report)
{
	static const int signals[] = { SIGWINCH, SIGTSTP, SIGQUIT, 0 };
	static char buffer[1 << 16];

	/* A screen that is written in one piece does not flicker. */
	setvbuf(stdout, buffer, _IOFBF, sizeof(buffer));

	/* Not standard input, which polling would leave non-blocking for the shell too. */
	if (!report->options->command)
		view->input = max(open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC), 0);
	view->signals = signals;

	enter_screen(to_live(view));
	draw(to_live(view), report->monitor);
	return 0;
}

static void interval(struct pcie_view *view, struct pcie_report *report)
{
	const struct pcie_monitor *monitor = report->monitor;
	struct live *live = to_live(view);
	struct shown *all = reallocarray(live->shown, monitor->nr_rows, sizeof(*all));
	const struct pcie_row *row;

	if (!all)
		return;

	live->shown = all;
	pcie_monitor__for_each_row(monitor, row) {
		struct shown *shown = &all[row->id];
		struct pcie_figures figures;

		pcie_row__figures(row, PCIE_INTERVAL, monitor->request.measures, &figures);
		shown->status = figures.status;
		for (int i = 0; i < PCIE_NR_DIRECTIONS; i++) {
			shown->rates[i] = pcie_figures__rate(&figures, PCIE_PAYLOAD(i));
			shown->shares[i] = pcie_row__payload_share(row, PCIE_INTERVAL, &figures, i);
			shown->peaks[i] = fmax(row->id < live->nr_shown ? shown->peaks[i] : NAN,
					       shown->rates[i]);
		}
	}
	live->nr_shown = monitor->nr_rows;
	draw(live, monitor);
}

static enum pcie_wake read_keys(int keyboard)
{
	ssize_t len;
	char key;

	while ((len = read(keyboard, &key, 1)) > 0) {
		if (key == 'q' || key == 'Q')
			return PCIE_QUIT;
	}
	/* A terminal that has gone would wake us for ever. */
	return len ? PCIE_HANDLED : PCIE_QUIT;
}

static enum pcie_wake wake(struct pcie_view *view, struct pcie_report *report, int signo)
{
	struct live *live = to_live(view);
	bool is_entered = live->is_entered;

	if (!signo && view->input)
		return read_keys(view->input);
	if (signo != SIGWINCH && signo != SIGTSTP)
		return PCIE_NOT_HANDLED;

	if (signo == SIGTSTP) {
		leave_screen(view);
		raise(SIGSTOP);
		if (is_entered)
			enter_screen(live);
	}
	if (is_entered)
		draw(live, report->monitor);
	return PCIE_HANDLED;
}

static void free_shown(struct pcie_view *view)
{
	free(to_live(view)->shown);
}

struct pcie_view *pcie_live_view__new(struct pcie_request *request)
{
	const struct live live = {
		.view = {
			.prepare = prepare,
			.start = start,
			.interval = interval,
			.wake = wake,
			.stop = leave_screen,
			.exit = free_shown,
		},
	};

	request->rows = PCIE_ROW_PER_DEVICE;
	request->links = true;
	request->errors = true;
	return memdup(&live, sizeof(live));
}
