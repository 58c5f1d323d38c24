# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# The DKMS modules load at boot, and count for both perfs.
# shellcheck source=tests/guest/debian-lib.sh
. /tests/debian-lib.sh

# Only our driver names this event.
EVENT=hisi_pcie0_core0/dma_write_bytes,port=1/
READ="dd if=/dev/nvme0n1 of=/dev/null bs=1M iflag=direct status=none"

# The delay of -D ends on a command, and not by the clock.
delay_is_left_out() {
	local online

	online=/sys/devices/system/cpu/cpu$(cat /sys/bus/event_source/devices/hisi_pcie0_core0/cpumask)/online
	mkfifo /tmp/control /tmp/ack
	perf stat -a -x, -o /tmp/stat.csv -e "$EVENT" \
		-D -1 --control fifo:/tmp/control,/tmp/ack -- sh -ec "echo 0 >$online; $READ count=24
			echo enable >/tmp/control; read -r ack </tmp/ack; $READ count=8; echo 1 >$online" &&
		carried "$(perf_stat_total)" $((8 << 20)) 64
}

check "udev loads the HiSilicon driver, and not the other" udev_loads hisi_pcie_pmu
cp perf-iostat /usr/bin
check_iostat_on_fio
check_perf_stat_on_fio $EVENT
check "perf stat -D leaves out its delay, though the owning CPU goes offline in it" delay_is_left_out
finish
