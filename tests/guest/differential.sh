# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Compares our driver with the legacy one: counts of the same packets, and sysfs.
# Start it with neither loaded.
# shellcheck source=tests/guest/tap.sh
. /tests/tap.sh

# record MODULE NAME: writes NAME.counts and NAME.sysfs.
record() {
	modprobe "$1" && differential >"$2.counts" &&
		(cd /sys/bus/event_source/devices && find hisi_pcie*/ -type f | sort | xargs grep -H '') >"$2.sysfs" &&
		rmmod "$1"
}

# results NAME REGEX: the lines "event filter result" that match.
results() { grep -E -- "$2" "$1.counts"; }
outcomes() { results "$@" | cut -d' ' -f3 | sed 's/^[0-9]*$/count/' | sort -u | xargs; }

UNFILTERED=' unfiltered '
LATENCY_BY_REQUESTER='_(latency|cnt) bdf='

same_results() {
	results legacy "^$1 " | grep -Ev "$UNFILTERED|$LATENCY_BY_REQUESTER" >expected &&
		results ours "^$1 " | grep -Ev "$UNFILTERED|$LATENCY_BY_REQUESTER" | diff expected - &&
		between "$(grep -cE ' ([1-9][0-9]*|elapsed)$' expected)" 20 1000
}

no_filter_is_every_port() {
	equal "$(outcomes legacy "$UNFILTERED")" EINVAL && results ours "$UNFILTERED" &&
		equal "$(results ours "$UNFILTERED" | cut -d' ' -f1,3)" \
			"$(results legacy ' port=0xffff ' | cut -d' ' -f1,3)"
}

latency_by_requester_is_refused() {
	equal "$(outcomes legacy "$LATENCY_BY_REQUESTER")" "EINVAL count" &&
		equal "$(outcomes ours "$LATENCY_BY_REQUESTER")" EINVAL
}

# only_in NAME OTHER: files that OTHER lacks or that read differently. perf hands out the type.
only_in() {
	[ -s "$1.sysfs" ] && [ -s "$2.sysfs" ] || echo "nothing was recorded"
	grep -vxFf "$2.sysfs" "$1.sysfs" | grep -v '/type:' | cut -d: -f1 | cut -d/ -f2- | sort -u
}

additions_are_the_documented_ones() {
	equal "$(only_in ours legacy | grep -Ev '^(events/(dma|mmio)_(read|write)_bytes(\.scale|\.unit)?|ports/0000)$')" \
		format/subevent
}

check "the legacy driver runs" record hisi_pcie_pmu_legacy legacy
check "ours runs" record hisi_pcie_pmu ours
echo "# $(wc -l <legacy.counts) results and $(wc -l <legacy.sysfs) sysfs files of the legacy driver"

events=$(sed -n 's|^hisi_pcie0_core0/*events/\([a-z_]*\):.*|\1|p' legacy.sysfs)
check "the legacy driver has 18 events" equal "$(echo "$events" | wc -l)" 18
for event in $events; do
	check "$event is the same under each filter" same_results "$event"
done
check "on purpose: no filter means every port" no_filter_is_every_port
check "on purpose: a latency has no requester filter" latency_by_requester_is_refused
check "each sysfs file of the legacy driver reads the same" prints_nothing only_in legacy ours
check "ours adds only subevent, ports and the byte events" additions_are_the_documented_ones
finish
