# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Compares the DesignWare driver with mainline's: sysfs, injected packets and real disks.
# Start it with neither loaded. It leaves ours loaded.
# shellcheck source=tests/guest/tap.sh
. /tests/tap.sh

BYTES=$((8 << 20))

# record NAME: writes NAME.counts and NAME.sysfs. perf hands out the type.
record() {
	dwc-differential >"$1.counts" && (
		cd /sys/bus/event_source/devices &&
			find dwc_rootport_*/ -type f | sort | xargs grep -sH '' | grep -Ev '/power/|/type:[0-9]'
	) >"$1.sysfs" && [ -s "$1.counts" ]
}

# counts_disk PMU DISK: commands and interrupts add a little. A write carries up to 128 bytes.
counts_disk() {
	perf stat -x, -o counts -e "$1/rx_pcie_tlp_data_payload/,$1/rx_memory_write,lane=0/" -- \
		dd if="/dev/$2" of=/dev/null bs=1M count="$((BYTES >> 20))" iflag=direct &&
		between "$(grep payload counts | cut -d, -f1)" "$BYTES" $((BYTES + 4096)) &&
		between "$(grep memory_write counts | cut -d, -f1)" $((BYTES / 128)) $((BYTES / 128 + 256))
}

# run NAME
run() {
	check "$1: the events count" record "$1"
	check "$1: a disk read" counts_disk dwc_rootport_40 nvme0n1
	check "$1: one behind a switch" counts_disk dwc_rootport_80 nvme2n1
	check "$1: one in the second domain" counts_disk dwc_rootport_18000 nvme3n1
}

insmod /test-modules/dwc_pcie_pmu_legacy.ko
run mainline
rmmod dwc_pcie_pmu_legacy
modprobe dwc_pcie_pmu
run ours

echo "# $(wc -l <mainline.counts) results and $(wc -l <mainline.sysfs) sysfs files of mainline's driver"
check "every result is the same" diff mainline.counts ours.counts
# 100 + 101 + 102 are the packets of the three received kinds, of which reads have no payload.
check "received payload is what was sent, in whole units" \
	matches "$(cat ours.counts)" "^0x21 $((202 * 132 / 16 * 16)) $((2 * (202 * 132 / 16 * 16)))$"
check "each lane event counted on lane 0" equal "$(grep -c '^0x10[67].. [1-9]' ours.counts)" 32
check "each sysfs file of mainline's driver reads the same" \
	sh -c '[ -s mainline.sysfs ] && grep -xFf mainline.sysfs ours.sysfs | diff mainline.sysfs -'
check "ours adds only ports" equal "$(grep -vxFf mainline.sysfs ours.sysfs | sed 's|//*|/|g' | xargs)" \
	"$(printf 'dwc_rootport_%s:0x0\n' 18000/ports/0001:80:00.0 40/ports/0000:00:08.0 60/ports/0000:00:0c.0 \
		80/ports/0000:00:10.0 a0/ports/0000:00:14.0 a8/ports/0000:00:15.0 | xargs)"
finish
