# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# shellcheck disable=SC2086 # constants with no space
# On the machine "xeon-snc", with part-shift=1 in the stack of bus b0.
# shellcheck source=tests/guest/xeon-lib.sh
. /tests/xeon-lib.sh

check "the machine has four nodes on its two dies" \
	equal "$(cat /sys/devices/system/node/online /sys/bus/pci/devices/$FAR/numa_node | xargs)" "0-3 3"
check "each socket counts its own disk" each_socket_counts
eval "$(sets_cpu 3 0)"
check "also when the port's node has no CPU left" each_socket_counts

measure "$(reads nvme2n1 16)" nvme2n1 >/tmp/said
check "a wrong part gives way to the kernel" \
	equal "$(fields $FIRST inbound_write_bytes status source)" $((16 * MIB)),indirect,kernel
check "with a message" matches "$(cat /tmp/said)" "PMU uncore_iio_1 counted 0 bytes from $FIRST"
finish
