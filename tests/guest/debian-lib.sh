# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# For the tests in Debian's userland: the manual's commands, and fio as a workload that keeps its own totals.
# shellcheck source=tests/guest/tap.sh
. /tests/tap.sh

FIO="fio --name=mixed --filename=/dev/nvme0n1 --direct=1 --ioengine=libaio --iodepth=8 --rw=randrw --rwmixread=70
	--bs=4k --size=16M --output-format=json --output=/tmp/fio.json"

# follow HEADING: checks each command that follows a root prompt in that section of installing.md.
follow() {
	local command

	awk -v heading="$1" '/^```/ { fenced = !fenced; next }
		!fenced && sub(/^#+ /, "") { inside = $0 == heading }
		inside && fenced && sub(/^# /, "")' installing.md >/tmp/commands
	check "the manual has commands under '$1'" test -s /tmp/commands
	while read -r command; do
		check "$1: $command" sh -c "$command" </dev/null
	done </tmp/commands
}

# carried MEASURED BYTES OPERATIONS: those bytes, and at most 128 more for each operation's
# command or descriptor, its completion and its interrupt.
carried() { [ "$2" -gt 0 ] && between "$1" "$2" $(($2 + 128 * $3)); }

fio_total() { jq ".jobs[0] | $1" /tmp/fio.json; }
fio_operations() { fio_total '.read.total_ios + .write.total_ios'; }

# iostat_total FIELD: of the one row in /tmp/iostat.json.
iostat_total() { jq -r ".$1" /tmp/iostat.json; }

# The bytes read and written.
diskstats() { awk '$3 == "nvme0n1" { print $6 * 512, $10 * 512 }' /proc/diskstats; }

check_iostat_on_fio() {
	local before

	before=$(diskstats)
	# shellcheck disable=SC2086 # a command line
	check "perf-iostat runs fio" perf-iostat nvme0n1 -j -o /tmp/iostat.json -- $FIO
	# shellcheck disable=SC2046,SC2086 # two numbers each
	set -- $before $(diskstats) "$(iostat_total inbound_write_bytes)" "$(iostat_total inbound_read_bytes)"

	echo "# fio read $(fio_total .read.io_bytes) and wrote $(fio_total .write.io_bytes); perf-iostat saw $5 and $6"
	check "the row is exact" equal "$(iostat_total status)" exact
	check "it has what fio says it read" carried "$5" "$(fio_total .read.io_bytes)" "$(fio_operations)"
	check "it has what fio says it wrote" carried "$6" "$(fio_total .write.io_bytes)" "$(fio_operations)"
	check "it has the reads of /proc/diskstats" carried "$5" $(($3 - $1)) "$(fio_operations)"
	check "it has the writes of /proc/diskstats" carried "$6" $(($4 - $2)) "$(fio_operations)"
}

# The count of the one event in /tmp/stat.csv.
perf_stat_total() { awk -F, '/^[0-9]/ { print $1 }' /tmp/stat.csv; }

# check_perf_stat_on_fio EVENT: with Debian's own perf.
check_perf_stat_on_fio() {
	# shellcheck disable=SC2086 # a command line
	check "Debian's perf stat runs fio" perf stat -a -x, -o /tmp/stat.csv -e "$1" -- $FIO
	check "it has what fio says it read" carried "$(perf_stat_total)" "$(fio_total .read.io_bytes)" "$(fio_operations)"
}

loaded_drivers() { cut -d' ' -f1 /proc/modules | grep _pcie_pmu | xargs; }

# udev_loads DRIVER: unloads our drivers, and has Debian's udev go over the PCI devices as at boot.
udev_loads() {
	modprobe -r hisi_pcie_pmu dwc_pcie_pmu && [ ! -e /sys/module/pcie_pmu ] &&
		/lib/systemd/systemd-udevd --daemon --resolve-names=never >/dev/null 2>&1 &&
		udevadm trigger --action=add --subsystem-match=pci && udevadm settle --timeout=$PATIENCE &&
		udevadm control --exit --timeout=$PATIENCE && equal "$(loaded_drivers)" "$1"
}
