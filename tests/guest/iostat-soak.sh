# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# shellcheck disable=SC2086 # lists, and constants with no space
# Usage: iostat-soak.sh INTERVALS MILLISECONDS
# On the machine "iostat": a collector that runs through hotplug and rebinds does not grow.
# shellcheck source=tests/guest/iostat-lib.sh
. /tests/iostat-lib.sh

FIRST=0000:00:08.0 RIGHT=$(cat /sys/class/nvme/nvme4/address)

intervals() { grep -c ",$FIRST," $CSV; }
footprint() { echo "$(awk '/^VmData/ { print $2 }' /proc/$collector/status) $(find /proc/$collector/fd -type l 2>/dev/null | wc -l)"; }
has_traffic() { between "$1" $((rounds * MIB / 2)) $((rounds * MIB * 2)); }

upheaval() {
	# The read counts only once the collector has come back from the last rebind.
	must sh -ec "$(after_an_interval); $(reads nvme0n1 1); $(removes $RIGHT); $(finds nvme4n1); $(reads nvme4n1 1)"
	rebind 0000:00:01.0
	echo 0 >/sys/devices/system/cpu/cpu$((rounds % 2))/online
	echo 1 >/sys/devices/system/cpu/cpu$((rounds % 2))/online
	rounds=$((rounds + 1))
}

# Files are opened and closed all the time, so take the least of some looks.
settled() { sleep 1; for _ in 1 2 3 4 5 6 7 8; do footprint; done | sort -n -k 2 | head -n 1; }

# The C library's cache of freed blocks scatters the heap over some 200 KiB more, which would look like a leak.
GLIBC_TUNABLES=glibc.malloc.tcache_count=0 perf iostat nvme0n1,nvme4n1 -I $2 --summary -x, -o $CSV --prometheus /tmp/pcie.prom &
collector=$! rounds=0
must sh -c "$(awaits "[ -s $CSV ]")"
for _ in 1 2 3 4; do upheaval; done
early=$(settled)
while [ "$(intervals)" -lt "$1" ] || [ $rounds -lt 8 ]; do
	grep -qs ^VmData /proc/$collector/status || { echo "not ok the collector has died"; exit 1; }
	upheaval
	sleep $(($1 / 20000))
done
late=$(settled)
kill $collector
wait $collector
check "the collector ran until it was ended" equal $? 143

echo "# $(intervals) intervals, $rounds rounds of hotplug and rebinds; KiB and files: $early, then $late"
# On a slow host, every look can catch the two descriptors of the file that is being written.
check "open files are flat" between "${late#* }" 1 $((${early#* } + 2))
# With the same bytes in use, the C library's heap varies by the 128 KiB that it keeps in reserve.
check "so is memory" between "${late% *}" 1 $((${early% *} + 128))
check "the intervals add up to the total" intervals_add_up $FIRST "$1"
check "that total has the traffic" has_traffic "$(fields $FIRST inbound_write_bytes)"
check "and is the collector's counter" \
	matches "$(cat /tmp/pcie.prom)" "$FIRST.*inbound_write.*\} $(fields $FIRST inbound_write_bytes)$"
# The PMU hardly counts an interval in which that disk comes back, so its total is an estimate.
check "the intervals of the disk that came and went have its traffic" has_traffic \
	"$(field "$RIGHT" inbound_write_bytes | sed '$d' | awk '{ sum += $1 } END { printf "%.0f", sum }')"
check "and so has its total" has_traffic "$(fields "$RIGHT" inbound_write_bytes)"
finish
