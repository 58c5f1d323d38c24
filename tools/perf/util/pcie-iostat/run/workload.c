// SPDX-License-Identifier: GPL-2.0
/* The command that runs while perf iostat counts. */
#include "workload.h"

#include <limits.h>
#include <linux/kernel.h>
#include <signal.h>
#include <spawn.h>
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

bool pcie_workload__exists(const char *word)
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

int pcie_workload__prepare(struct evlist *evlist, const char **command)
{
	struct target whole_system = { .system_wide = true };

	if (!pcie_workload__exists(command[0])) {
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
