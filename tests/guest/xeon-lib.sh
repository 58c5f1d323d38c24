# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash disable=SC2034 # the tests use these
# For the tests on the machines "xeon" and "xeon-snc".
# shellcheck source=tests/guest/iostat-lib.sh
. /tests/iostat-lib.sh

# The ports of nvme0n1 and nvme1n1, each alone in stack 0 of its socket.
NEAR=0000:16:02.0 FAR=0000:97:02.0
# Those of nvme2n1 to nvme4n1, which share a stack.
FIRST=0000:b0:02.0 SECOND=0000:b0:03.0 THIRD=0000:b0:05.0

# counted ADDRESS READ WRITTEN: exactly, by the PMU, for a disk that read and wrote so many MiB.
counted() {
	equal "$(fields "$1" status source)" exact,pmu && moved "$1" inbound_write_bytes "$2" &&
		moved "$1" inbound_read_bytes "$3"
}

# each_socket_counts: each disk moves its own amounts, so that a row of the wrong die shows.
each_socket_counts() {
	measure "$(reads nvme0n1 16); $(writes nvme0n1 12); $(reads nvme1n1 8); $(writes nvme1n1 20)" "$@" &&
		counted $NEAR 16 12 && counted $FAR 8 20
}

# sets_cpu NUMBER 0|1: prints a command.
sets_cpu() { echo "echo $2 >/sys/devices/system/cpu/cpu$1/online"; }
