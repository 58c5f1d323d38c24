// SPDX-License-Identifier: GPL-2.0
/*
 * The terminal of --live: its modes, its keys, and text on its screen. It uses only
 * ANSI sequences, because a curses library would need a terminfo database at run time.
 */
#include "live-terminal.h"

#include <fcntl.h>
#include <internal/lib.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "../base/text.h"

/* The alternate screen, without a cursor, and cutting long lines short. */
#define ENTER_SCREEN	"\033[?1049h\033[?25l\033[?7l"
#define LEAVE_SCREEN	"\033[m\033[?7h\033[?25h\033[?1049l"
#define HOME		"\033[H"
#define CLEAR_LINE	"\033[K"
#define GO_TO_COLUMN	"\r\033[%dC"
#define SET_STYLE	"\033[0%sm"

/* These are global because a signal handler needs them. @keyboard is 0 if keys are not read. */
static int keyboard;
static struct termios saved_mode;
static sig_atomic_t is_entered;

static void restore(void)
{
	if (!READ_ONCE(is_entered))
		return;

	if (keyboard) {
		tcflush(keyboard, TCIFLUSH);
		tcsetattr(keyboard, TCSANOW, &saved_mode);
	}
	writen(STDOUT_FILENO, LEAVE_SCREEN, strlen(LEAVE_SCREEN));
	WRITE_ONCE(is_entered, false);
}

static void restore_and_die(int signo)
{
	/* A terminal that takes no output must not keep us alive. */
	signal(SIGALRM, SIG_DFL);
	alarm(1);
	restore();
	raise(signo);
}

/* Those that nothing else has caught or ignored. */
static void catch_fatal_signals(void)
{
	static const bool is_harmless[NSIG] = {
		[SIGCHLD] = true, [SIGCONT] = true, [SIGTSTP] = true, [SIGTTIN] = true,
		[SIGTTOU] = true, [SIGURG] = true, [SIGWINCH] = true,
	};
	const struct sigaction action = {
		.sa_handler = restore_and_die,
		.sa_flags = SA_RESETHAND | SA_NODEFER,
	};
	struct sigaction old;

	for (int signo = 1; signo < NSIG; signo++) {
		if (!is_harmless[signo] && !sigaction(signo, NULL, &old) &&
		    old.sa_handler == SIG_DFL)
			sigaction(signo, &action, NULL);
	}
}

/* Returns the descriptor to read keys from, or 0. */
int live_terminal__open(bool reads_keys)
{
	static char buffer[1 << 16];
	/* Not standard input, which polling would leave non-blocking for the shell too. */
	int fd = reads_keys ? open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;

	/* In the background, tcdrain() waits for 'fg'. Until then, the mode is the shell's own. */
	if (fd > 0 && !tcdrain(fd) && !tcgetattr(fd, &saved_mode))
		keyboard = fd;

	/* A screen that is written in one piece does not flicker. */
	setvbuf(stdout, buffer, _IOFBF, sizeof(buffer));
	catch_fatal_signals();
	return keyboard;
}

void live_terminal__enter(void)
{
	static char messages[1 << 12];
	struct termios mode = saved_mode;

	if (!is_entered) {
		/* A message would vanish with the screen, so it waits until that is left. */
		setvbuf(stderr, messages, _IOFBF, sizeof(messages));
		fputs(ENTER_SCREEN, stdout);
		WRITE_ONCE(is_entered, true);
	}
	mode.c_lflag &= ~(ICANON | ECHO);
	mode.c_cc[VMIN] = 1;
	if (keyboard)
		tcsetattr(keyboard, TCSANOW, &mode);
}

void live_terminal__leave(void)
{
	restore();
	fflush(stderr);
	setvbuf(stderr, NULL, _IONBF, 0);
}

/* Takes one key from the start of *@input, which is not empty. */
int live_terminal__next_key(const char **input)
{
	/* A terminal sends each of these after ESC [ or ESC O. */
	static const struct {
		const char *code;
		int key;
	} sequences[] = {
		{ "A", LIVE_KEY_UP }, { "B", LIVE_KEY_DOWN },
		{ "C", LIVE_KEY_OPEN }, { "D", LIVE_KEY_BACK },
		{ "5~", LIVE_KEY_PAGE_UP }, { "6~", LIVE_KEY_PAGE_DOWN },
		{ "H", LIVE_KEY_HOME }, { "1~", LIVE_KEY_HOME }, { "7~", LIVE_KEY_HOME },
		{ "F", LIVE_KEY_END }, { "4~", LIVE_KEY_END }, { "8~", LIVE_KEY_END },
	};
	static const int characters[256] = {
		['k'] = LIVE_KEY_UP, ['j'] = LIVE_KEY_DOWN,
		['b'] = LIVE_KEY_PAGE_UP, [' '] = LIVE_KEY_PAGE_DOWN,
		['g'] = LIVE_KEY_HOME, ['G'] = LIVE_KEY_END,
		['\n'] = LIVE_KEY_OPEN, ['\r'] = LIVE_KEY_OPEN, ['\033'] = LIVE_KEY_BACK,
		['h'] = '?', ['Q'] = 'q',
	};
	unsigned char first = *(*input)++;
	const char *code = *input + 1;

	if (first != '\033' || (**input != '[' && **input != 'O'))
		return characters[first] ?: first;

	*input = code + strspn(code, "0123456789;");
	*input += !!**input;
	for (size_t i = 0; i < ARRAY_SIZE(sequences); i++) {
		if (strstarts(code, sequences[i].code))
			return sequences[i].key;
	}
	return LIVE_KEY_NONE;
}

/* The value of a variable, or NULL if it is empty. */
static const char *setting(const char *name)
{
	const char *value = getenv(name);

	return value && *value ? value : NULL;
}

/* DEC's terminals have none, and terminfo names a variant that has none with -m or -mono. */
static bool has_colour(const char *type)
{
	const char *variant = strrchr(type, '-') ?: "";

	return *type && !strstarts(type, "vt") && strcmp(variant, "-m") &&
	       strcmp(variant, "-mono") && !setting("NO_COLOR");
}

/* A static program cannot count on loading a locale, so this goes by its name. */
static bool has_unicode(const char *type)
{
	const char *locale = setting("LC_ALL") ?: setting("LC_CTYPE") ?: setting("LANG") ?: "";

	/* The fonts of the Linux console lack the blocks that a history is drawn with. */
	return (strcasestr(locale, "UTF-8") || strcasestr(locale, "UTF8")) && strcmp(type, "linux");
}

struct live_screen live_screen__begin(void)
{
	const char *type = setting("TERM") ?: "";
	struct winsize size = {};

	/* get_term_dimensions() would prefer $COLUMNS, which does not follow a resize. */
	ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
	fputs(HOME, stdout);
	return (struct live_screen){
		/* Clearing the rest of a line would erase a character in the last column. */
		.width = (size.ws_col ?: 80) - 1,
		.height = size.ws_row ?: 24,
		.has_colour = has_colour(type),
		.has_unicode = has_unicode(type),
	};
}

/* In characters. */
int live_text__width(const char *text)
{
	int width = 0;

	for (; *text; width++)
		text = live_text__skip(text, 1);
	return width;
}

/* Returns what follows the first @width characters. */
const char *live_text__skip(const char *text, int width)
{
	for (; *text && width > 0; width--)
		text += pcie_text__printable_length(text) ?: 1;
	return text;
}

/* Returns whether the terminal may have given it no column, or two. */
static bool put_character(const struct live_screen *screen, const char *text)
{
	int len = pcie_text__printable_length(text);
	unsigned int code;

	if (!len || (len > 1 && !screen->has_unicode)) {
		putchar(*text ? '?' : ' ');
		return false;
	}
	fwrite(text, 1, len, stdout);
	pcie_text__next(text, &code);
	/* Latin letters take one, as do the lines and blocks that we draw with. */
	return code >= 0x300 && code >> 8 != 0x25;
}

static void set_style(struct live_screen *screen, enum live_style style)
{
	/* Without colour, and with it. */
	static const char * const codes[][2] = {
		[LIVE_PLAIN]	= { "", "" },
		[LIVE_BOLD]	= { ";1", ";1" },
		[LIVE_FAINT]	= { "", ";2" },
		[LIVE_REVERSE]	= { ";7", ";7" },
		[LIVE_GOOD]	= { "", ";32" },
		[LIVE_WARNING]	= { "", ";33" },
		[LIVE_BAD]	= { ";1", ";1;31" },
	};

	if (style != screen->style)
		printf(SET_STYLE, codes[style][screen->has_colour]);
	screen->style = style;
}

/* Prints @text, cut or padded to @width and to the screen. */
void live_screen__cell(struct live_screen *screen, enum live_style style, int width,
		       const char *text)
{
	bool has_odd_width = false;

	width = min(width, screen->width - screen->column);
	if (width <= 0 || screen->line >= screen->height)
		return;

	set_style(screen, style);
	for (int i = 0; i < width; i++, text = live_text__skip(text, 1))
		has_odd_width |= put_character(screen, text);

	screen->column += width;
	if (has_odd_width)
		printf(GO_TO_COLUMN, screen->column);
}

void live_screen__put(struct live_screen *screen, enum live_style style, const char *text)
{
	live_screen__cell(screen, style, live_text__width(text), text);
}

/* Clears all that lies between the cursor and the start of a later @line. */
void live_screen__go_to_line(struct live_screen *screen, int line)
{
	set_style(screen, LIVE_PLAIN);
	while (screen->line < line) {
		if (++screen->line < screen->height)
			fputs(CLEAR_LINE "\r\n", stdout);
		screen->column = 0;
	}
}

void live_screen__end(struct live_screen *screen)
{
	live_screen__go_to_line(screen, screen->height - 1);
	fputs(CLEAR_LINE, stdout);
	fflush(stdout);
}
