# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# perf's ten metrics give what known packets on two PMUs should, under both drivers.
# shellcheck source=tests/guest/tap.sh
. /tests/tap.sh

PMU0=0000:00:01.0 PORT0=0000:00:0c.0 PMU1=0000:00:02.0 PORT1=0000:00:10.0
NAMES='^  ((bw|lat)_[rt]x_|[rt]x_[a-z]+_(flux|time|latency|cnt))'
# The model adds this many DW to each packet at the data link layer.
OVERHEAD=5

# measure COMMAND PERF_ARG...
measure() {
	local command="$1"
	shift

	rm -f /tmp/stat
	must perf stat -x ';' -o /tmp/stat "$@" -- sh -c "$command"
}

# metric NAME: one line for each that perf printed.
metric() { awk -F';' -v name="$1" '$NF ~ " " name "$" { print $(NF - 1) }' /tmp/stat; }

# mib NAME: its rate times the time that perf divided by, summed over intervals.
mib() {
	awk -F';' -v name="$1" '
		$NF ~ " " name "$" { rate = $(NF - 1); lines++ }
		/;duration_time;/ && lines { sum += rate * $(NF - 6) / 1e9 / lines; lines = 0 }
		END { printf "%.2f", sum }' /tmp/stat
}

# carried NAME MIB: within 1%, and what perf's rounding to 0.1 MiB/s makes over the time of the run.
carried() {
	local rounding

	rounding=$(awk -F';' '/;duration_time;/ { ns += $(NF - 6) } END { printf "%d", ns / 1e9 * 0.05 }' /tmp/stat)
	between "$(mib "$1")" $(($2 * 99 / 100 - rounding)) $(($2 * 101 / 100 + rounding))
}

# send KIND MIB: a quarter on one PMU and the rest on the other, in packets of 32 DW.
send() {
	echo "pmu-inject $PMU0 send $1 $PORT0 32 $(($2 * 2048));"
	echo "pmu-inject $PMU1 send $1 $PORT1 32 $(($2 * 3 * 2048));"
}

# With 1 packet in 4 at the first latency, the mean is 400 and the mean of the PMUs' means 300.
pmu-inject $PMU0 latency $PORT0 100
pmu-inject $PMU1 latency $PORT1 500
payload=$(send rx-mwr 1600; send tx-cpl 3200; send tx-mwr 6400; send rx-cpl 12800)

check_metrics() {
	measure "$payload" -M PCIeBandwidth
	check "$1: bw_rx_mwr" carried bw_rx_mwr 1600
	check "$1: bw_rx_mrd" carried bw_rx_mrd 3200
	check "$1: bw_tx_mwr" carried bw_tx_mwr 6400
	check "$1: bw_tx_mrd" carried bw_tx_mrd 12800

	measure "$payload" -M PCIeInferred
	check "$1: bw_rx_dl" carried bw_rx_dl $(((1600 + 12800) * (32 + OVERHEAD) / 32))
	check "$1: bw_tx_dl" carried bw_tx_dl $(((3200 + 6400) * (32 + OVERHEAD) / 32))

	for pair in rx_mwr:rx-mwr rx_mrd:rx-mrd tx_mrd:tx-mrd tx_cfg:tx-cfg-rd; do
		measure "$(send "${pair#*:}" 1)" -M "lat_${pair%:*}"
		check "$1: lat_${pair%:*}" equal "$(metric "lat_${pair%:*}")" 400.0
	done

	measure "$(send rx-mwr 1600) timeout $PATIENCE sh -c 'until grep -q bw_rx_mwr /tmp/stat; do sleep 0.1; done'
		$(send rx-mwr 1600)" -M bw_rx_mwr -I 1000
	check "$1: -I 1000 prints each interval" \
		between "$(metric bw_rx_mwr | wc -l)" 2 "$(grep -c ';duration_time;' /tmp/stat)"
	check "$1: the intervals add up" carried bw_rx_mwr 3200

	check "$1: perf list has the events and metrics" equal "$(listed)" 32
}

listed() { perf list >/tmp/list && [ -s /tmp/list ] && grep -Eo "${NAMES}[a-z]*" /tmp/list | sort -u | wc -l; }

check_metrics "new driver"

measure "dd if=/dev/nvme0n1 of=/dev/null bs=1M count=200 iflag=direct status=none &
	dd if=/dev/nvme1n1 of=/dev/null bs=1M count=100 iflag=direct status=none; wait" -M PCIe
check "real reads on two PMUs add up" carried bw_rx_mwr 300
check "the seven known metrics are counted together" \
	equal "$(grep -c 'port=0xffff.*;100.00;' /tmp/stat)" 10
check "the three others say that they are inferred" \
	equal "$(perf list -j metric | grep -c 'Description.*inferred')" 3

rmmod hisi_pcie_pmu
modprobe hisi_pcie_pmu_legacy
check_metrics "legacy driver"

rmmod hisi_pcie_pmu_legacy
check "nothing is listed without the PMU" equal "$(listed)" 0

# A sysfs with one PMU, whose identifier is the same as ours.
listed_with() (
	export SYSFS_PATH="/tmp/$1"
	pmu=$SYSFS_PATH/bus/event_source/devices/$1
	mkdir -p "$pmu/format" && cd "$pmu" || exit
	ln -s /sys/devices "$SYSFS_PATH"
	echo 99 >./type
	echo 0 >cpumask
	echo 0x30 >identifier
	echo config:0-16 >format/event
	listed
)
check "nor with another PMU that has an identifier" equal "$(listed_with hisi_sccl1_l3c0)" 0
check "though the same files under our name do" equal "$(listed_with hisi_pcie8_core2)" 32
finish
