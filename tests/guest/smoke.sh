# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Usage: smoke.sh LATENCY, the cycles that the model was set to
# Real disk traffic, from QEMU's NVMe device through the model and the driver to perf.
# shellcheck source=tests/guest/tap.sh
. /tests/tap.sh

LATENCY=$1
PMUS=/sys/bus/event_source/devices
MIB=$((1 << 20))
SIZE=$((64 * MIB))
READ0="dd if=/dev/nvme0n1 of=/dev/null bs=1M count=64 iflag=direct status=none"
READ1="dd if=/dev/nvme1n1 of=/dev/null bs=1M count=64 iflag=direct status=none"
WRITE0="dd if=/dev/zero of=/dev/nvme0n1 bs=1M count=64 oflag=direct status=none"
WRITE1="dd if=/dev/zero of=/dev/nvme1n1 bs=1M count=64 oflag=direct status=none"

# measure COMMAND PERF_ARG...: leaves the results for value() and metric().
measure() {
	local command="$1"
	shift

	rm -f /tmp/stat
	must perf stat -x ';' -o /tmp/stat "$@" -- sh -c "$command"
}

value() { awk -F';' -v name="$1" '$3 == name { print $1 }' /tmp/stat; }
metric() { awk -F';' -v name="$1" '$7 ~ name "$" { print $6 }' /tmp/stat; }
calc() { awk "BEGIN { printf \"%.9f\", $1 }"; }
is_transfer() { between "$1" "$SIZE" $((SIZE + SIZE / 100)); }

port_of() { cat "$PMUS/$1/ports/$2"; }

requester_of() {
	# shellcheck disable=SC2046 # the bus, the device and the function
	set -- $(cut -d: -f2- "/sys/class/nvme/$1/address" | tr ':.' '  ')
	echo $((0x$1 << 8 | 0x$2 << 3 | $3))
}

# listed NAME: perf list has it, with a description.
listed() { matches "$(grep -A 1 -E "^  $1( |$)" /tmp/list)" '\[.{40,}'; }

# transfer TITLE COMMAND EVENT PMU PORT CONTROLLER OTHER_PMU
transfer() {
	local title="$1" event="$3" pmu="$4" port

	port=$(port_of "$pmu" "$5")
	measure "$2" -e "$pmu/$event,name=all/" -e "$pmu/$event,port=$port,name=port/" \
		-e "$pmu/$event,bdf=$(requester_of "$6"),name=requester/" \
		-e "$pmu/$event,port=$((0xffff & ~port)),name=other_ports/" -e "$7/$event,name=other_pmu/"
	check "$title: $event with no filter" is_transfer "$(value all)"
	check "$title: $event with its port" is_transfer "$(value port)"
	check "$title: $event with its bdf" is_transfer "$(value requester)"
	check "$title: the other ports see none" equal "$(value other_ports)" 0
	check "$title: the other PMU sees none" equal "$(value other_pmu)" 0
}

share() { calc "$(value "$1") / $(value tx_cpl)"; }

payload() {
	measure "$READ0" -e hisi_pcie0_core0/rx_mwr_flux,port=0x1,len_mode=1,thr_len=5,name=data/ \
		-e hisi_pcie0_core0/rx_mwr_flux,port=0x1,len_mode=1,name=all/
}

COLUMNS=1000 perf list >/tmp/list
for name in rx_mwr rx_mrd rx_cpl tx_mwr tx_mrd tx_cpl; do
	check "perf list describes ${name}_flux" listed "${name}_flux"
	check "perf list describes ${name}_time" listed "${name}_time"
done
for name in rx_mwr rx_mrd tx_mrd; do
	check "perf list describes ${name}_latency" listed "${name}_latency"
	check "perf list describes ${name}_cnt" listed "${name}_cnt"
done
for name in bw_rx_mwr bw_rx_mrd bw_tx_mwr bw_tx_mrd bw_rx_dl bw_tx_dl \
	lat_rx_mwr lat_rx_mrd lat_tx_mrd lat_tx_cfg; do
	check "perf list describes $name" listed $name
done

check "the PMU is a child of its PCI device" \
	matches "$(readlink -f $PMUS/hisi_pcie0_core0)" '/0000:00:01.0/hisi_pcie0_core0$'

transfer "read of nvme0n1" "$READ0" dma_write_bytes hisi_pcie0_core0 0000:00:08.0 nvme0 hisi_pcie0_core1
transfer "write of nvme0n1" "$WRITE0" dma_read_bytes hisi_pcie0_core0 0000:00:08.0 nvme0 hisi_pcie0_core1
transfer "read of nvme1n1" "$READ1" dma_write_bytes hisi_pcie0_core1 0000:00:10.0 nvme1 hisi_pcie0_core0
transfer "write of nvme1n1" "$WRITE1" dma_read_bytes hisi_pcie0_core1 0000:00:10.0 nvme1 hisi_pcie0_core0

# On silicon, as shares of tx_cpl: rx_mwr 0.99, rx_mrd 0.023, tx_mwr 0.001, and the others 0.
set --
for name in rx_mwr rx_mrd rx_cpl tx_mwr tx_mrd tx_cpl; do
	set -- "$@" -e "hisi_pcie0_core0/${name}_flux,name=$name/"
done
measure "$READ0 && $WRITE0" "$@"
check "shape: writes and completions are alike" between "$(share rx_mwr)" 0.95 1.05
check "shape: read requests are a few percent" between "$(share rx_mrd)" 0.01 0.05
check "shape: doorbells are few" between "$(value tx_mwr)" 1 $(($(value tx_cpl) / 200))
check "shape: the CPU reads nothing" equal "$(value tx_mrd) $(value rx_cpl)" "0 0"

# perf rounds the rate to a tenth, hence the allowance below.
measure "$READ0" -M bw_rx_mwr
seconds=$(calc "$(value duration_time) / 1e9")
check "bw_rx_mwr times the elapsed time is the transfer" \
	between "$(calc "$(metric bw_rx_mwr) * $seconds")" "$(calc "63.99 - 0.05 * $seconds")" 64.64
measure "$READ0" -M lat_rx_mwr
check "lat_rx_mwr is the model's latency" between "$(metric lat_rx_mwr)" "$LATENCY" "$LATENCY"

# Only the data comes in full packets. How many completions and interrupts join it can vary.
payload
ours=$(value all)
check "the data alone is exactly the transfer" equal "$(value data)" $((SIZE / 4))
rmmod hisi_pcie_pmu
check "the legacy driver loads" modprobe hisi_pcie_pmu_legacy
payload
check "the legacy driver counts the same data" equal "$(value data)" $((SIZE / 4))
check "the legacy driver counts the same payload, to 0.01%" \
	between "$(value all)" $((ours - ours / 10000)) $((ours + ours / 10000))

check "the kernel is not tainted" equal "$(cat /proc/sys/kernel/tainted)" 0
finish
