// SPDX-License-Identifier: GPL-2.0
/* The file that reports go to, which may hold earlier ones, and may be rotated meanwhile. */
#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <internal/lib.h>
#include <linux/kernel.h>
#include <linux/sizes.h>
#include <linux/string.h>
#include <signal.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "../base/text.h"
#include "../view/options.h"
#include "signals.h"
#include "util/debug.h"

/* A report is written at once, unless it has so many rows that it would waste memory. */
#define MAX_UNWRITTEN	SZ_64K

static bool has_path(const struct pcie_options *options)
{
	return options->output && strcmp(options->output, "-") && !quiet;
}

static int use_fd(struct pcie_output *output, int fd)
{
	struct stat st;

	output->fd = fd;
	if (fd < 0 || fstat(fd, &st)) {
		if (has_path(output->options))
			pr_err("Cannot open '%s': %m\n", pcie_printable(output->options->output));
		else
			pr_err("Cannot write to descriptor %d: %m\n", fd);
		return -1;
	}

	output->is_regular_file = S_ISREG(st.st_mode);
	return 0;
}

/* With O_APPEND, a file that someone truncates does not fill up with NULs. */
static int open_path(struct pcie_output *output)
{
	return use_fd(output, open(output->options->output,
				   O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
}

/* For a file that was renamed. Returns 1 if the output has no name to open again. */
int pcie_output__reopen(struct pcie_output *output)
{
	if (!has_path(output->options))
		return 1;

	close(output->fd);
	output->has_header = false;
	return open_path(output);
}

struct record pcie_output__record(const struct pcie_output *output)
{
	const char *separator = output->options->separator;

	return (struct record){
		.out = output->body,
		.separator = separator,
		.header = separator && !output->header.size ? output->header.file : NULL,
	};
}

/* Whether @line starts something other than rows of CSV: a header, a table or JSON. */
static bool starts_section(const char *line)
{
	line += *line == '"';
	return strstarts(line, "time") || strstarts(line, "address") || strstarts(line, "port") ||
	       *line == '#' || *line == '{';
}

/* Whether rows that are added to the file would come under our own header. */
static bool continues_header(const struct pcie_output *output)
{
	bool is_ours = false, is_cut_short = false;
	char path[32], *line = NULL;
	size_t size;
	ssize_t len;
	FILE *file;

	scnprintf(path, sizeof(path), "/proc/self/fd/%d", output->fd);
	file = fopen(path, "r");
	if (!file)
		return false;

	while ((len = getline(&line, &size, file)) > 0) {
		if (starts_section(line))
			is_ours = !strcmp(line, output->header.text);
		is_cut_short = line[len - 1] != '\n';
	}
	free(line);
	fclose(file);

	/* The last row of a run that met a full disk must not swallow our first. */
	return (!is_cut_short || writen(output->fd, "\n", 1) > 0) && is_ours;
}

static int write_header(struct pcie_output *output)
{
	if (output->is_regular_file) {
		off_t size = lseek(output->fd, 0, SEEK_END);

		if (!size)
			output->has_header = false;
		else if (output->header.size && !output->has_header &&
			 (output->options->append || has_path(output->options)))
			output->has_header = continues_header(output);
	}

	if (output->has_header || !output->header.size)
		return 0;

	output->has_header = true;
	return writen(output->fd, output->header.text, output->header.size) < 0;
}

/* Writes the first @len bytes that wait. They end a line, or the workload could split one. */
static void write_lines(struct pcie_output *output, size_t len)
{
	struct strbuf *text = &output->unwritten;

	if (!len)
		return;

	if (!output->error && output->fd >= 0 &&
	    (fflush(output->header.file) || write_header(output) ||
	     writen(output->fd, text->buf, len) < 0))
		output->error = errno;

	text->len -= len;
	memmove(text->buf, text->buf + len, text->len);
}

static ssize_t add_to_report(void *cookie, const char *text, size_t len)
{
	struct pcie_output *output = cookie;
	struct strbuf *all = &output->unwritten;
	const char *end;

	if (strbuf_add(all, text, len))
		output->error = ENOMEM;

	end = all->len > MAX_UNWRITTEN ? memrchr(all->buf, '\n', all->len) : NULL;
	if (end)
		write_lines(output, end + 1 - all->buf);
	return len;
}

/* Writes the rest of the report that was printed to the body. */
int pcie_output__write(struct pcie_output *output)
{
	fflush(output->body);
	write_lines(output, output->unwritten.len);

	/* A reader that has seen enough is no error to speak of, unless SIGPIPE is ignored. */
	if (output->error && !pcie_signals__pending(SIGPIPE)) {
		errno = output->error;
		pr_err("Cannot write the report: %m\n");
	}
	return output->error ? -1 : 0;
}

/* This empties a file, so call it when nothing else can be refused. */
int pcie_output__open(struct pcie_output *output, const struct pcie_options *options,
		      int default_fd)
{
	static const cookie_io_functions_t body_functions = { .write = add_to_report };
	time_t now = time(NULL);

	*output = (struct pcie_output){ .options = options, .fd = -1 };
	output->body = fopencookie(output, "w", body_functions);
	output->header.file = open_memstream(&output->header.text, &output->header.size);
	if (!output->body || !output->header.file) {
		pr_err("Not enough memory for perf iostat.\n");
		return -1;
	}
	/* Taking the lock for each field would be much of the cost of a report. */
	__fsetlocking(output->body, FSETLOCKING_BYCALLER);
	if (quiet)
		return 0;

	if (has_path(options) ? open_path(output) :
	    use_fd(output, options->output ? STDOUT_FILENO : options->output_fd ?: default_fd))
		return -1;

	if (options->interval_clear && !isatty(output->fd)) {
		pr_err("--interval-clear needs a terminal to write to.\n");
		return -1;
	}
	if (!has_path(options))
		return 0;

	if (output->is_regular_file && !options->append && ftruncate(output->fd, 0)) {
		pr_err("Cannot empty '%s': %m\n", pcie_printable(options->output));
		return -1;
	}
	if (!options->separator && !options->json)
		fprintf(output->body, "# started on %s\n", ctime(&now));
	return 0;
}

/* Tells the user something beside the report, unless it would end up among CSV or JSON records. */
void pcie_output__remark(const struct pcie_output *output, const char *text)
{
	struct stat records, messages;

	if (!pcie_options__wants_records(output->options) || fstat(output->fd, &records) ||
	    fstat(STDERR_FILENO, &messages) || records.st_dev != messages.st_dev ||
	    records.st_ino != messages.st_ino)
		pr_warning("%s\n", text);
}

void pcie_output__close(struct pcie_output *output)
{
	if (output->fd >= 0 && has_path(output->options))
		close(output->fd);
	output->fd = -1;

	if (output->body)
		fclose(output->body);
	if (output->header.file)
		fclose(output->header.file);
	strbuf_release(&output->unwritten);
	free(output->header.text);
}
