// SPDX-License-Identifier: GPL-2.0
/* Takes the commands of --control, which has the protocol of perf stat's. */
#include "control.h"

#include <fcntl.h>
#include <internal/lib.h>

#include "util/debug.h"
#include "util/evlist.h"

/* Call it before anything else is opened, which could take the number of a closed descriptor. */
int pcie_control__open(struct pcie_control *control, const char *spec, struct evlist *evlist)
{
	*control = (struct pcie_control){ .fd = -1, .ack_fd = -1 };
	if (!spec)
		return 0;

	if (evlist__parse_control(spec, &control->fd, &control->ack_fd, &control->owns_fds)) {
		pr_err("--control takes fd:ctl-fd[,ack-fd] or fifo:ctl-fifo[,ack-fifo].\n");
		return -1;
	}
	if (fcntl(control->fd, F_GETFD) < 0 ||
	    (control->ack_fd != -1 && fcntl(control->ack_fd, F_GETFD) < 0)) {
		pr_err("--control takes open descriptors.\n");
		return -1;
	}
	/* The evlist would acknowledge a command before the counters have been read for it. */
	return evlist__initialize_ctlfd(evlist, control->fd, /*ack=*/-1);
}

enum pcie_command pcie_control__receive(struct evlist *evlist)
{
	enum evlist_ctl_cmd cmd = EVLIST_CTL_CMD_UNSUPPORTED;

	evlist__ctlfd_process(evlist, &cmd);
	if (cmd == EVLIST_CTL_CMD_ENABLE || cmd == EVLIST_CTL_CMD_DISABLE)
		return cmd == EVLIST_CTL_CMD_ENABLE ? PCIE_ENABLE : PCIE_DISABLE;
	return cmd == EVLIST_CTL_CMD_UNSUPPORTED ? PCIE_NO_COMMAND : PCIE_OTHER_COMMAND;
}

void pcie_control__acknowledge(const struct pcie_control *control)
{
	if (control->ack_fd != -1 &&
	    writen(control->ack_fd, EVLIST_CTL_CMD_ACK_TAG, sizeof(EVLIST_CTL_CMD_ACK_TAG)) < 0)
		pr_err("Cannot acknowledge a command of --control: %m\n");
}

void pcie_control__close(struct pcie_control *control)
{
	evlist__close_control(control->fd, control->ack_fd, &control->owns_fds);
}
