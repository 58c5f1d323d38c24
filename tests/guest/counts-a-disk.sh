# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Usage: counts-a-disk.sh DESCRIPTION
# The driver that is loaded counts a read of 16 MiB, and the commands that go with it.
# shellcheck source=tests/guest/tap.sh
. /tests/tap.sh

must perf stat -x, -o /tmp/count -e hisi_pcie0_core0/dma_write_bytes,port=0x1/ -- \
	dd if=/dev/nvme0n1 of=/dev/null bs=1M count=16 iflag=direct status=none
check "$1" between "$(awk -F, '/dma_write_bytes/ { print $1 }' /tmp/count)" $((16 << 20)) $((17 << 20))
finish
