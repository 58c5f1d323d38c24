// SPDX-License-Identifier: GPL-2.0
/* Turns signals into something that evlist__poll() wakes up for, without a race. */
#include "signals.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/compiler.h>
#include <signal.h>
#include <unistd.h>

#include "util/evlist.h"

/* The longest that an output which takes nothing can keep us alive after SIGTERM. */
#define TERMINATION_SECONDS	10

enum { NOT_PENDING, FROM_PROCESS, FROM_KERNEL };

static sig_atomic_t pending[NSIG];
static int wakeup[2];

static void note_signal(int signo, siginfo_t *info, void *context __maybe_unused)
{
	int saved_errno = errno;

	WRITE_ONCE(pending[signo], info->si_code == SI_KERNEL ? FROM_KERNEL : FROM_PROCESS);
	if (signo == SIGTERM)
		alarm(TERMINATION_SECONDS);
	/* If the pipe is full, the loop will wake up anyway. */
	if (write(wakeup[1], "", 1) < 0)
		errno = saved_errno;
}

int pcie_signals__init(struct evlist *evlist)
{
	if (pipe2(wakeup, O_CLOEXEC | O_NONBLOCK))
		return -1;
	return evlist__add_pollfd(evlist, wakeup[0]) < 0 ? -1 : 0;
}

bool pcie_signals__is_ignored(int signo)
{
	struct sigaction action;

	return !sigaction(signo, NULL, &action) && action.sa_handler == SIG_IGN;
}

void pcie_signals__catch(int signo, bool unless_ignored)
{
	struct sigaction action = {
		.sa_sigaction = note_signal,
		.sa_flags = SA_SIGINFO | SA_RESTART,
	};
	sigset_t set;

	if (unless_ignored && pcie_signals__is_ignored(signo))
		return;

	sigaction(signo, &action, NULL);
	sigemptyset(&set);
	sigaddset(&set, signo);
	sigprocmask(SIG_UNBLOCK, &set, NULL);
}

bool pcie_signals__pending(int signo)
{
	return READ_ONCE(pending[signo]);
}

/* Takes a pending signal, or returns 0. One from the terminal has reached the workload too. */
int pcie_signals__next(bool *from_terminal)
{
	char byte;

	if (read(wakeup[0], &byte, 1) <= 0)
		return 0;

	for (int signo = 1; signo < NSIG; signo++) {
		if (pcie_signals__pending(signo)) {
			*from_terminal = READ_ONCE(pending[signo]) == FROM_KERNEL;
			WRITE_ONCE(pending[signo], NOT_PENDING);
			return signo;
		}
	}
	return 0;
}

/* Lets our parent see which signal ended the run. */
void pcie_signals__die(int signo)
{
	signal(signo, SIG_DFL);
	raise(signo);
}
