// SPDX-License-Identifier: GPL-2.0
/* The command that runs while perf iostat counts. */
#include "workload.h"

#include <elf.h>
#include <limits.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../base/text.h"
#include "util/debug.h"
#include "util/evlist.h"
#include "util/path.h"
#include "util/target.h"

/* Where execvp() looks without $PATH. */
#define DEFAULT_PATH	"/bin:/usr/bin"

static bool is_program(const char *path)
{
	return !access(path, X_OK) && is_regular_file(path);
}

static bool can_run(const char *word)
{
	const char *dir = getenv("PATH") ?: DEFAULT_PATH;
	char path[PATH_MAX];

	if (strchr(word, '/'))
		return is_program(word);

	do {
		int len = strcspn(dir, ":");

		/* An empty entry stands for the current directory. */
		scnprintf(path, sizeof(path), "%.*s%s%s", len, dir, len ? "/" : "", word);
		if (is_program(path))
			return true;
		dir += len;
	} while (*dir++);

	return false;
}

static bool holds_binary_data(const char *path)
{
	FILE *file = fopen(path, "re");
	char start[4096] = "";
	size_t len;

	if (!file)
		return false;

	len = fread(start, 1, sizeof(start), file);
	fclose(file);
	return !strstarts(start, ELFMAG) && !strstarts(start, "#!") && memchr(start, '\0', len);
}

/* On some file systems every file is executable, so that does not make a data file a command. */
bool pcie_workload__exists(const char *word)
{
	return can_run(word) && !(strchr(word, '/') && holds_binary_data(word));
}

int pcie_workload__prepare(struct evlist *evlist, const char **command)
{
	struct target whole_system = { .system_wide = true };

	if (!can_run(command[0])) {
		pr_err("Workload failed: there is no program '%s'.\n", pcie_printable(command[0]));
		return -1;
	}
	return evlist__prepare_workload(evlist, &whole_system, command, /*pipe_output=*/false,
					/*exec_error=*/NULL);
}

void pcie_workload__start(struct pcie_workload *workload, struct evlist *evlist, const char *name)
{
	workload->name = name;
	workload->pid = evlist__workload_pid(evlist);
	evlist__start_workload(evlist);
}

int pcie_workload__start_script(struct pcie_workload *workload, const char *script)
{
	const char * const argv[] = { "sh", "-c", script, NULL };

	workload->name = script;
	return -posix_spawn(&workload->pid, "/bin/sh", NULL, NULL, (char **)argv, environ);
}

void pcie_workload__signal(const struct pcie_workload *workload, int signo)
{
	if (workload->pid)
		kill(workload->pid, signo);
}

/* Returns whether it has just ended. */
bool pcie_workload__reap(struct pcie_workload *workload)
{
	int status;

	if (!workload->pid || waitpid(workload->pid, &status, WNOHANG) <= 0)
		return false;

	workload->pid = 0;
	workload->status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
	if (WIFSIGNALED(status))
		psignal(WTERMSIG(status), pcie_printable(workload->name));
	return true;
}
