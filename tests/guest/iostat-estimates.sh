# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# shellcheck disable=SC2086 # lists, and constants with no space
# On the machine "crowded" or "dwc", with a steady clock: periodic traffic does not bias an estimate.
# The kernel's counters see a disk's traffic, and not the injector's, which stands for that of
# a user-space driver.
# shellcheck source=tests/guest/iostat-lib.sh
. /tests/iostat-lib.sh

FIRST=0000:00:08.0 BURST=$((128 << 10)) PROM=/tmp/pcie.prom

# paces MILLISECONDS SECONDS PORT...: prints a command that sends a burst in each period.
paces() {
	local period="$1" seconds="$2"
	shift 2

	echo "pmu-inject $PMU pace $period $((seconds * 1000 / period)) $BURST $*"
}

# estimated BYTES PERCENT PORT...
estimated() {
	local bytes="$1" percent="$2" port
	shift 2

	for port; do
		equal "$(fields $port status source)" estimate,pmu &&
			near "$(fields $port to_host_bytes)" $bytes $percent || return
	done
}

# in_bursts COMMAND: six times, a second apart.
in_bursts() { echo "for _ in \$(seq 6); do $1; sleep 1; done"; }

if [ -e /sys/bus/event_source/devices/hisi_pcie0_core0 ]; then
	PMU=hisi_pcie0_core0 TARGETS='' SENDERS="$FIRST 0000:00:09.0 0000:00:0a.0 0000:00:0b.0"
	DISKS="nvme0n1 nvme1n1 nvme2n1 nvme3n1 nvme4n1" DISK_PORTS="$SENDERS 0000:00:0c.0"
else
	PMU=$FIRST TARGETS=nvme0n1 SENDERS=$FIRST DISKS=nvme0n1 DISK_PORTS=$FIRST
fi

measure "$(paces 32 60 $SENDERS)" $TARGETS
check "a burst every 32 ms is within 25% after a minute" estimated $((60000 * BURST / 32)) 25 $SENDERS
echo "# $(for port in $SENDERS; do fields $port to_host_bytes; done | xargs) of $((60000 * BURST / 32))"

measure "$(in_bursts "$(for disk in $DISKS; do echo "$(reads $disk 2);"; done) true")" \
	"$(echo $DISKS | tr ' ' ,)"
check "disks that are read in bursts are within 5%" estimated $((12 * MIB)) 5 $DISK_PORTS
echo "# $(for port in $DISK_PORTS; do fields $port to_host_bytes; done | xargs) of $((12 * MIB))"
measure "$(in_bursts "$(writes nvme0n1 2)")" $TARGETS
check "so is one that is written" near "$(fields $FIRST to_device_bytes)" $((12 * MIB)) 5
measure "sleep 1; $(reads nvme0n1 1); sleep 1" $TARGETS
check "and a single read, whether or not its row had the turn" estimated $MIB 5 $FIRST

# Some row must see one of the bursts, and then has no way to tell how many it has missed.
measure "$(paces 1000 12 $SENDERS)" $TARGETS
unreliable_rows_say_so() {
	local port seen=

	for port in $SENDERS; do
		[ "$(fields $port to_host_bytes)" -ne 0 ] || continue
		equal "$(fields $port status)" rough && seen=yes || return
	done
	[ -n "$seen" ]
}
check "an estimate from a few bursts is rough" unreliable_rows_say_so

must perf iostat $TARGETS -I 10 --prometheus $PROM -- sh -c "$(paces 1 4 $FIRST)"
check "at -I 10, the collector is within 5%, though intervals have no turn" \
	near "$(collected $PROM $FIRST)" $((4000 * BURST)) 5
echo "# $(collected $PROM $FIRST) of $((4000 * BURST))"
finish
