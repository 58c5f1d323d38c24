# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Usage: examples.sh PAGE...
# Runs the commands that follow a root prompt in each page, in order.
# shellcheck source=tests/guest/tap.sh
. /tests/tap.sh

# "# " in the pages' examples, or "$# " in the HiSilicon one. Markdown headings are not indented.
commands() {
	awk '/^```/ { fenced = !fenced }
		more || (fenced ? /^# / : /^ +\$?# /) {
			sub(/^ *(\$?# )?/, ""); more = sub(/\\$/, ""); printf "%s%s", $0, more ? "" : "\n"
		}' "$1"
}

# An example with no workload runs until the user interrupts it.
works() {
	local command="$1"

	case $command in
	"perf stat"*sleep* | "perf stat"*" -- "*) ;;
	"perf stat"*) command="$command sleep 0.1" ;;
	esac
	sh -c "$(echo "$command" | sed 's/sleep 5$/sleep 0.1/')" >/tmp/output 2>&1 </dev/null &&
		! grep -E '<not (counted|supported)>' /tmp/output && return
	cat /tmp/output
	return 1
}

# What udev does at boot.
driver_for_the_device() {
	rmmod hisi_pcie_pmu 2>/dev/null || rmmod hisi_pcie_pmu_legacy || return
	modprobe -b "$(cat /sys/bus/pci/devices/0000:00:01.0/modalias)"
	basename "$(readlink /sys/bus/pci/devices/0000:00:01.0/driver/module)"
}

for page in "$@"; do
	commands "$page" >/tmp/commands
	check "$page has examples" test -s /tmp/commands
	while read -r command; do
		check "$page: $command" works "$command"
	done </tmp/commands
done

# The HiSilicon page comes last, and its last example switches to the legacy driver.
check "the legacy driver counts" works "perf stat -e hisi_pcie0_core0/rx_mwr_flux,port=1/"
check "the two do not load together" errors_out modprobe hisi_pcie_pmu
check "the blacklist keeps the legacy driver at boot" equal "$(driver_for_the_device)" hisi_pcie_pmu_legacy
echo "blacklist hisi_pcie_pmu_legacy" >/etc/modprobe.d/hisi_pcie_pmu.conf
check "the other line chooses the new one" equal "$(driver_for_the_device)" hisi_pcie_pmu
finish
