// SPDX-License-Identifier: GPL-2.0
/* Hears of devices, PMUs and CPUs that come and go, however briefly they stay. */
#include "uevent.h"

#include <errno.h>
#include <linux/netlink.h>
#include <linux/string.h>
#include <stdbool.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define KERNEL_UEVENTS	1
#define UEVENT_SIZE	8192

/* Returns a descriptor to poll and drain, or a negative errno. */
int pcie_uevents__open(void)
{
	struct sockaddr_nl address = { .nl_family = AF_NETLINK, .nl_groups = KERNEL_UEVENTS };
	int fd = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK,
			NETLINK_KOBJECT_UEVENT);
	int err;

	if (fd >= 0 && !bind(fd, (struct sockaddr *)&address, sizeof(address)))
		return fd;

	err = -errno;
	close(fd);
	return err;
}

/* A message is "action@path", and then variables. Each ends with a NUL. */
static const char *find_subsystem(const char *message, ssize_t len)
{
	for (const char *var = message; var < message + len; var += strlen(var) + 1) {
		if (strstarts(var, "SUBSYSTEM="))
			return var + strlen("SUBSYSTEM=");
	}
	return "";
}

static void dispatch(const char *message, ssize_t len, pcie_uevent_fn fn, void *data)
{
	const char *subsystem = find_subsystem(message, len);
	const char *path = message + strcspn(message, "/");
	bool removed = strstarts(message, "remove@");
	bool is_pmu = !strcmp(subsystem, "event_source");
	bool is_pci = !strcmp(subsystem, "pci");

	if (is_pci && (removed || strstarts(message, "add@")))
		fn(PCIE_UEVENT_FUNCTION, path, data);
	else if (is_pmu && removed)
		fn(PCIE_UEVENT_PMU_REMOVED, path, data);
	else if (is_pmu && strstarts(message, "change@"))
		fn(PCIE_UEVENT_PMU_DIED, path, data);
	else if (is_pci || is_pmu || !strcmp(subsystem, "cpu") || !strcmp(subsystem, "block") ||
		 !strcmp(subsystem, "infiniband") ||
		 (!strcmp(subsystem, "net") && !strstarts(path, "/devices/virtual/")))
		fn(PCIE_UEVENT_OTHER, path, data);
}

/* Calls @fn for each waiting uevent that matters. */
void pcie_uevents__drain(int fd, pcie_uevent_fn fn, void *data)
{
	char message[UEVENT_SIZE];

	for (;;) {
		ssize_t len = recv(fd, message, sizeof(message) - 1, 0);

		if (len < 0 && errno != ENOBUFS)
			return;

		if (len < 0) {
			fn(PCIE_UEVENT_OVERRUN, "", data);
			continue;
		}
		message[len] = '\0';
		/* 'udevadm trigger' announces devices that have been there all along. */
		if (!memmem(message, len, "SYNTH_UUID=", strlen("SYNTH_UUID=")))
			dispatch(message, len, fn, data);
	}
}
