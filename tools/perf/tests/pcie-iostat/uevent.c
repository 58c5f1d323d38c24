// SPDX-License-Identifier: GPL-2.0
/* Which uevents matter. */
#include <linux/kernel.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "debug.h"
#include "suite.h"
#include "util/pcie-iostat/machine/uevent.h"

#define IGNORED	-1

static const struct {
	const char *action_and_path, *variable;
	int kind;
} cases[] = {
	{ "add@/devices/pci0/0000:00:08.0", "SUBSYSTEM=pci", PCIE_UEVENT_FUNCTION },
	{ "remove@/devices/pci0/0000:00:08.0", "SUBSYSTEM=pci", PCIE_UEVENT_FUNCTION },
	{ "bind@/devices/pci0/0000:00:08.0", "SUBSYSTEM=pci", PCIE_UEVENT_OTHER },
	{ "remove@/devices/pmu0", "SUBSYSTEM=event_source", PCIE_UEVENT_PMU_REMOVED },
	{ "change@/devices/pmu0", "SUBSYSTEM=event_source", PCIE_UEVENT_PMU_DIED },
	{ "offline@/devices/system/cpu/cpu0", "SUBSYSTEM=cpu", PCIE_UEVENT_OTHER },
	{ "move@/devices/pci0/0000:00:08.0/net/eth0", "SUBSYSTEM=net", PCIE_UEVENT_OTHER },
	{ "add@/devices/virtual/net/veth0", "SUBSYSTEM=net", IGNORED },
	{ "add@/module/nvme", "SUBSYSTEM=module", IGNORED },
};

static void note(enum pcie_uevent_kind kind, const char *path __maybe_unused, void *data)
{
	*(int *)data = kind;
}

static int kind_of(int fds[2], const char *first, const char *second, const char *third)
{
	char message[256];
	int len = scnprintf(message, sizeof(message), "%s%c%s%c%s", first, 0, second, 0, third);
	int kind = IGNORED;

	if (write(fds[1], message, len + 1) > 0)
		pcie_uevents__drain(fds[0], note, &kind);
	return kind;
}

int test__pcie_iostat_uevents(struct test_suite *test __maybe_unused,
			      int subtest __maybe_unused)
{
	int fds[2];

	TEST_ASSERT_VAL("socket", !socketpair(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK, 0, fds));
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		const char *first = cases[i].action_and_path, *second = cases[i].variable;

		TEST_ASSERT_VAL(first, kind_of(fds, first, second, "SEQNUM=1") == cases[i].kind);
		TEST_ASSERT_VAL("synthetic",
				kind_of(fds, first, second, "SYNTH_UUID=0") == IGNORED);
	}
	close(fds[0]);
	close(fds[1]);
	return TEST_OK;
}
