# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# shellcheck disable=SC2086 # lists, and constants with no space
# Usage: iostat-gaps.sh [stays-frozen]
# On the machine "crowded", whose PMU has no function reset: nothing is lost in silence while the
# PMU cannot count.
# shellcheck source=tests/guest/iostat-lib.sh
. /tests/iostat-lib.sh

PMU=0000:00:01.0 DRIVER=/sys/bus/pci/drivers/hisi_pcie_pmu PROM=/tmp/pcie.prom
FIRST=0000:00:08.0 SECOND=0000:00:09.0
unbind="echo $PMU >$DRIVER/unbind" bind="echo $PMU >$DRIVER/bind"
owner="/sys/devices/system/cpu/cpu\$(cat /sys/bus/event_source/devices/hisi_pcie0_core0/cpumask)/online"

# six_moves COMMAND: it runs each time that the PMU's CPU is offline.
six_moves() { echo "for _ in 1 2 3 4 5 6; do cpu=$owner; echo 0 >\$cpu; $1; echo 1 >\$cpu; done"; }

notes_time="cut -d' ' -f1 /proc/uptime >>/tmp/times"

# Only the PMU sees the injector's packets, so nothing can make up for them.
measure "$notes_time; $(six_moves "pmu-inject $PMU send rx-mwr $SECOND 32 $((4 * MIB / 128)); $(reads nvme0n1 4)")
	$notes_time" nvme0n1,nvme1n1 -I 1000000
check "no read is lost when the PMU's CPU goes offline six times" near "$(fields $FIRST inbound_write_bytes)" $((24 * MIB)) 2
check "nor is traffic that only the PMU sees" between \
	"$(fields $SECOND inbound_write_bytes counted_percent | awk -F, '{ printf "%d", $1 * $2 / 100 }')" $((18 * MIB)) $((25 * MIB))
check "and none of it is missing" [ "$(fields $SECOND inbound_write_bytes)" -ge $((24 * MIB)) ]
check "the figures stand for the whole run" \
	between "$(fields $FIRST seconds)" "$(xargs </tmp/times | awk '{ print $2 - $1 - 0.01 }')" "$(fields $FIRST time)"
check "and the gaps show" matches "$(fields $FIRST counted_percent status)" '^[0-9]{2}\.[0-9]+,(interrupted|estimate)$'

must perf iostat nvme0n1 -I 5000 --prometheus $PROM -- \
	sh -c "$(reads nvme0n1 32); $unbind; $(reads nvme0n1 32); $bind" >/dev/null
check "the collector loses nothing to an unbind within one interval" \
	near "$(collected $PROM $FIRST)" $((64 * MIB)) 1
measure "$(reads nvme0n1 8); $unbind; $(reads nvme0n1 8)" nvme0n1 >/dev/null
check "a run that ends with no PMU has the kernel's figures" \
	equal "$(fields $FIRST inbound_write_bytes status source)" $((16 * MIB)),indirect,kernel
measure "$(reads nvme0n1 8); $bind; $(after_an_interval); $(after_an_interval); $(reads nvme0n1 8)" \
	nvme0n1 -I 20 --summary >/dev/null
check "one that begins with none takes the PMU when it comes" matches "$(statuses $FIRST)" '^indirect.* exact interrupted$'
check "and has every byte" near "$(fields $FIRST inbound_write_bytes)" $((16 * MIB)) 1
measure "$(reads nvme0n1 8); pmu-inject $PMU kill; $(reads nvme0n1 8); sleep 0.3" nvme0n1
check "so has one whose PMU dies" equal "$(fields $FIRST inbound_write_bytes source)" $((16 * MIB)),kernel
pmu-inject $PMU revive
rebind $PMU

is_up() { matches "$(cat $PROM)" "^pcie_pmu_up.*$FIRST.* $1$"; }
has_read() { near "$(collected $PROM $FIRST)" $(($1 * MIB)) 1; }
rm $PROM
perf iostat nvme0n1 -I 50 --prometheus $PROM &
check "a sound PMU is up" eventually is_up 1
pmu-inject $PMU fatal-error
# Newer kernels tell the driver that the recovery has failed, and it then resumes by itself.
up=$([ "${1-}" = stays-frozen ] && echo 0 || echo 1)
sleep 1
check "after a fatal error that no reset can cure, it is up only if it counts" eventually is_up $up
must sh -c "$(reads nvme0n1 8)"
check "and no byte is lost" eventually has_read 8
check "by the source that does count" matches "$(cat $PROM)" "source=.$([ $up = 1 ] && echo pmu || echo kernel)"
kill $!
finish
