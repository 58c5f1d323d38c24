# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# shellcheck disable=SC2046,SC2086 # lists
# Usage: bench-iostat.sh [sysstat]
# On the machine "server", with one CPU: prints the instructions of perf iostat beside those of
# perf stat and its own on a machine of a quarter the size, or beside those of sysstat's iostat.
# Tabs separate the columns.
set -e

FLOWS="dma_read_bytes dma_write_bytes mmio_read_bytes mmio_write_bytes"
INTERVALS=20

# instructions COMMAND...: in user space and in the kernel.
instructions() {
	perf stat -x, -o /tmp/counted -e instructions -- env "$@" >/tmp/report 2>&1 ||
		{ cat /tmp/report >&2; return 1; }
	awk -F, '/instructions/ { print $1 }' /tmp/counted
}

start_up() { instructions "$@" -- true; }

# one_report COMMAND...: its last argument is to be the number of reports.
one_report() {
	local few many

	few=$(instructions "$@" 2)
	many=$(instructions "$@" $((2 + INTERVALS)))
	echo $(((many - few) / INTERVALS))
}

interval() { one_report "$@" -I 100 --interval-count; }

# The same events as perf iostat opens, in the same groups.
events() {
	perf iostat list -x, $1 | tail -n +2 | while IFS=, read -r port pmu _; do
		for flow in $FLOWS; do
			echo "$pmu/$flow,port=$(cat "/sys/bus/event_source/devices/$pmu/ports/$port")/"
		done | paste -sd, | sed 's/.*/{&}/'
	done | paste -sd,
}

# crowd DIR PORTS: a made-up sysfs with eight functions on each port. Its events are software's dummy.
crowd() {
	local pmu=$1/bus/event_source/devices/crowd number port name dev function flow

	mkdir -p "$pmu/ports" "$pmu/format" "$pmu/events" "$1/bus/pci/devices"
	echo 1 >"$pmu/type"
	echo config2:0-15 >"$pmu/format/port"
	echo config2:16-31 >"$pmu/format/bdf"
	for flow in $FLOWS; do echo config=9 >"$pmu/events/$flow"; done

	for number in $(seq "$2"); do
		name=$(printf '0000:00:%02x.%d' $((number / 8)) $((number % 8)))
		port=$1/devices/$name dev=$1/devices/$name/$(printf '0000:%02x:00' "$number")
		echo 1 >"$pmu/ports/$name"
		mkdir -p $dev.0 $dev.1 $dev.2 $dev.3 $dev.4 $dev.5 $dev.6 $dev.7
		for function in "$port" "$dev".?; do
			echo 0x020000 >"$function/class"
			echo 8.0 >"$function/current_link_speed"
			echo 4 >"$function/current_link_width"
		done
		echo 0x060400 >"$port/class"
		ln -s $port $dev.? "$1/bus/pci/devices"
	done
}

# crowd_interval DIR: every function but the ports is a target.
crowd_interval() {
	interval SYSFS_PATH="$1" perf iostat --rate "$(cd "$1/bus/pci/devices" && printf '%s\n' * | grep -v ^0000:00 | paste -sd,)"
}

repeated() { start_up perf iostat $(yes nvme0n1 | head -n "$1"); }

# row SCENARIO BASE_NAME BASE OURS
row() { printf '%s\t%s\t%s\t%s\n' "$@"; }

disks=$(cd /sys/block && echo nvme* | tr ' ' ,)
if [ "${1-}" = sysstat ]; then
	# Naming the disks may cost it more than it saves, so it gets the better of the two.
	all=$(one_report iostat -d 1) named=$(one_report iostat -d $(echo $disks | tr , ' ') 1)
	for source in pmu:--rate kernel:--source=kernel; do
		row rate-${source%:*} "iostat -d" $((all < named ? all : named)) \
			"$(one_report perf iostat $disks --rate ${source#*:} -I 1000 --interval-count)"
	done
	exit
fi

stat="perf stat -a -e $(events $disks)"
row scenario beside base "perf iostat"
for measure in start_up interval; do
	for format in table: "csv:-x," json:-j; do
		row "$(echo $measure | tr _ -)-${format%:*}" "perf stat" \
			"$($measure $stat ${format#*:})" "$($measure perf iostat $disks ${format#*:})"
	done
done

crowd /tmp/small 10
crowd /tmp/large 40
row interval-320-rows "80 rows" "$(crowd_interval /tmp/small)" "$(crowd_interval /tmp/large)"
row start-up-4000-repeats "one target" "$(repeated 1)" "$(repeated 4000)"
