# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# perf-iostat on Debian's kernel and userland, beside its linux-perf.
# The current directory has the program, its package and installing.md.
# shellcheck source=tests/guest/debian-lib.sh
. /tests/debian-lib.sh

PAGE=/usr/share/man/man1/perf-iostat.1.gz

needs_no_other_file() {
	mkdir -p /tmp/bare/sys /tmp/bare/proc && cp perf-iostat /tmp/bare &&
		mount --bind /sys /tmp/bare/sys && mount --bind /proc /tmp/bare/proc &&
		matches "$(chroot /tmp/bare /perf-iostat nvme0n1 --timeout 100 2>&1)" '^0000:00:08.0 .*% +nvme0n1$'
}

# eth1 gets a namespace of its own, or the traffic would take the loopback device.
# With segmentation offload the NIC would make up headers that never cross PCIe.
connect_nics() {
	ip netns add peer && ip link set eth1 netns peer &&
		ethtool -K eth0 tso off gso off gro off &&
		ip address add 192.0.2.1/24 dev eth0 && ip link set eth0 up &&
		ip -n peer address add 192.0.2.2/24 dev eth1 && ip -n peer link set eth1 up &&
		ip netns exec peer iperf3 --server --daemon --bind 192.0.2.2 &&
		eventually iperf3 --client 192.0.2.2 --bytes 1K --length 1K
}

nic_counter() { cat "/sys/class/net/eth0/statistics/$1"; }

# iperf3_shows FIELD tx|rx [IPERF3_OPTION]
iperf3_shows() {
	local bytes frames all

	bytes=$(nic_counter "$2_bytes") frames=$(nic_counter "$2_packets")
	all=$(($(nic_counter tx_packets) + $(nic_counter rx_packets)))
	perf-iostat eth0 -j -o /tmp/iostat.json -- iperf3 --client 192.0.2.2 --bytes 8M ${3:+"$3"} || return
	bytes=$(($(nic_counter "$2_bytes") - bytes)) frames=$(($(nic_counter "$2_packets") - frames))
	all=$(($(nic_counter tx_packets) + $(nic_counter rx_packets) - all))

	echo "# eth0 counted $bytes bytes in $frames $2 frames; perf-iostat saw $(iostat_total "$1")" >&3
	# The NIC counts each frame's 4 bytes of checksum, which never reach memory.
	[ "$bytes" -gt $((4 << 20)) ] && carried "$(iostat_total "$1")" $((bytes - 4 * frames)) "$all"
}

# The kernel's counters have the data alone, so they must agree to the byte.
# kernel_agrees COMMAND...: which runs perf-iostat.
kernel_agrees() {
	local before after

	before=$(diskstats)
	# shellcheck disable=SC2086 # a command line
	"$@" nvme0n1 -j -o /tmp/iostat.json -- $FIO || return
	after=$(diskstats)
	set -- "$(iostat_total inbound_write_bytes) $(iostat_total inbound_read_bytes)"
	equal "$(iostat_total status)" indirect &&
		equal "$1" "$(fio_total .read.io_bytes) $(fio_total .write.io_bytes)" &&
		equal "$1" "$((${after% *} - ${before% *})) $((${after#* } - ${before#* }))"
}

without_root() {
	chown nobody /dev/nvme0n1 /tmp/iostat.json /tmp/fio.json &&
		setpriv --reuid nobody --regid nogroup --clear-groups "$@"
}

# json_holds VIEW CONDITION
json_holds() {
	perf-iostat nvme0n1 "$1" -j -o /tmp/view.json true && cat /tmp/view.json && jq -es "$2" /tmp/view.json
}

exec 3>&1
echo "# Linux $(uname -r)"
must cp $PAGE /tmp/debians-page

check "the program needs no other file" needs_no_other_file
follow "Copy one file"
# Metrics need the format len_mode.
[ ! -e /sys/bus/event_source/devices/hisi_pcie0_core0/format/len_mode ] || follow "The full perf"

follow "Install it as a package"
check "the man page is ours" matches "$(zcat $PAGE)" inbound_write_bytes
check "Debian's perf still runs" matches "$(perf stat -e task-clock true 2>&1)" 'msec task-clock'
check "the package upgrades" dpkg -i perf-iostat_*_arm64.deb

check_iostat_on_fio
check "the kernel's counters have just what fio and /proc/diskstats have" kernel_agrees perf-iostat --source kernel
check "they stand in without root" kernel_agrees without_root perf-iostat
check "a PMU's latencies are sound JSON" json_holds --latency \
	'map(.event) == ["rx_mrd", "rx_mwr", "tx_mrd"] and all(.packets >= 0 and .source == "pmu")'
check "so are those of an explanation" json_holds --explain '.[0].latencies | length == 3'
check "the two NICs reach each other" connect_nics
check "what iperf3 sends matches the interface's counters" iperf3_shows inbound_read_bytes tx
check "so does what it receives" iperf3_shows inbound_write_bytes rx --reverse

follow "Remove the program"
check "the program is gone" test ! -e /usr/bin/perf-iostat
check "Debian's man page is back" cmp $PAGE /tmp/debians-page
finish
