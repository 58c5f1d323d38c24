# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# shellcheck disable=SC2086 # lists, and constants with no space
# Usage: iostat-faults.sh [no-unbind]
# On the machine "iostat", under any driver: what befalls a PMU or its CPU never passes for a count.
# Before Linux 6.16, unbinding mainline's driver with events open uses freed memory.
# shellcheck source=tests/guest/iostat-lib.sh
. /tests/iostat-lib.sh

PMU=0000:00:01.0 DRIVER=/sys/bus/pci/drivers/hisi_pcie_pmu
FIRST=0000:00:08.0 SECOND=0000:00:0a.0 SWITCH=0000:00:10.0 OTHER=0000:00:17.0
BYTES="inbound_read_bytes inbound_write_bytes outbound_read_bytes outbound_write_bytes"

# iostat-gaps.sh has what the kernel's counters make of the same faults.
OPTIONS=--source=pmu

unbind="echo $PMU >$DRIVER/unbind" bind="echo $PMU >$DRIVER/bind"
reset="echo 1 >/sys/bus/pci/devices/$PMU/reset"
kill="pmu-inject $PMU kill" revive="pmu-inject $PMU revive; $reset"
restore() { sh -c "$unbind" 2>/dev/null; pmu-inject $PMU revive; sh -c "$bind"; }
is_gone() { equal "$(fields $FIRST $BYTES counted_percent status)" ,,,,,pmu-gone; }
no_jump() { matches "$(field $FIRST inbound_write_bytes)" '^[0-9]+$' && ! grep -E ',[0-9]{13}' $CSV; }

# goes_away WHAT COMMAND
goes_away() {
	measure "$(reads nvme0n1 8); $2; $(reads nvme0n1 8); $(reads nvme5n1 8)" nvme0n1,nvme5n1
	check "a PMU that $1 has no total" is_gone
	check "the other PMU counts on" moved $OTHER inbound_write_bytes 8
	restore
	measure "$(after_an_interval); $2; $(reads nvme0n1 8); $(after_an_interval)" nvme0n1 -I 20 --summary
	check "its intervals are exact until then, and gone after" \
		matches "$(statuses $FIRST)" "^exact( estimate| rough| interrupted| not-counted)* pmu-gone( not-counted pmu-gone)*$"
	check "its summary is gone" is_gone
	restore
}

goes_away dies "$kill"
[ "${1-}" = no-unbind ] || goes_away "is unbound" "$unbind"

sh -c "$kill"
measure "sleep 0.05" nvme0n1
check "a PMU that died earlier has no total" is_gone
check "nor has it in the table" matches "$(perf iostat $OPTIONS -- sleep 0.3 2>&1)" "^$FIRST( +<PMU gone>){4} +- "
measure "sleep 0.05" nvme0n1 --latency
check "nor has it a latency" equal "$(statuses $FIRST)" pmu-gone
restore

measure "$(reads nvme0n1 8); $kill; $reset; $(after_a_look); $revive; $(reads nvme0n1 8)" nvme0n1
check "a PMU that dies and revives has no total" is_gone
measure "$kill; $(after_an_interval); $revive; $(after_an_interval); $(reads nvme0n1 8)" nvme0n1 -I 20
check "but its intervals have figures again" matches "$(statuses $FIRST)" "pmu-gone.* exact$"
check "and none of them jumps" no_jump

# last_exact_bytes ADDRESS: of the exact intervals since the last one that was not.
last_exact_bytes() {
	field "$1" status >/tmp/statuses
	field "$1" inbound_write_bytes | paste /tmp/statuses - |
		awk '{ sum = $1 == "exact" ? sum + $2 : 0 } END { printf "%d", sum }'
}
counts_on() { between "$(last_exact_bytes "$1")" $((8 * MIB)) $((8 * MIB * 101 / 100)); }

measure "$reset; $(after_an_interval); $(reads nvme0n1 8)" nvme0n1 -I 20
check "a function reset gives no jump" no_jump
check "its interval is not exact" matches "$(statuses $FIRST)" '[a-z] exact$'
check "the later ones are" counts_on $FIRST

if [ "${1-}" != no-unbind ]; then
	measure "$(reads nvme0n1 8); $(after_an_interval); $unbind; $(after_an_interval); $bind
		$(after_an_interval); $(reads nvme0n1 8)" nvme0n1 -I 20 --summary
	check "counting resumes after a rebind" matches "$(statuses $FIRST)" "pmu-gone.* exact interrupted$"
	check "the total has what was counted" moved $FIRST inbound_write_bytes 16
	check "and is the sum of the intervals" intervals_add_up $FIRST 9
fi

# The second PMU now claims the ports of the first.
pmu-inject 0000:00:02.0 set reported-bdf 0x00780040
rebind 0000:00:02.0
check "a port that two PMUs claim" \
	fails "PMUs hisi_pcie0_core[01] and hisi_pcie0_core[01] both claim root port $SECOND" $OPTIONS nvme1n1
OPTIONS='' measure "$(reads nvme1n1 8)" nvme1n1
check "is counted by the kernel" moved $SECOND inbound_write_bytes 8
check "list names both" matches "$(perf iostat list nvme1n1)" "^$SECOND +- .*claimed by .*core[01] and .*core[01]"
pmu-inject 0000:00:02.0 restore
rebind 0000:00:02.0

# Linux 6.12 and 6.18 migrate only the first group. On the older drivers, only one of a PMU is exact.
targets=nvme0n1,nvme5n1 ports="$FIRST $OTHER"
[ ! -e /sys/bus/event_source/devices/hisi_pcie0_core0/bdf_min ] ||
	targets=$targets,nvme1n1,$SWITCH ports="$ports $SECOND $SWITCH"
owner=/sys/devices/system/cpu/cpu$(cat /sys/bus/event_source/devices/hisi_pcie0_core0/cpumask)/online
measure "$(after_an_interval); echo 0 >$owner; $(after_an_interval); $(after_an_interval)
	$(reads nvme0n1 8); $(reads nvme1n1 8); $(reads nvme3n1 8); $(reads nvme5n1 8)" $targets -I 20
for port in $ports; do
	check "$port is marked when its CPU goes offline" \
		matches "$(statuses $port)" "^exact [a-z -]*(interrupted|not-counted)[a-z -]* exact$"
	check "and counts on" counts_on $port
done
finish
