# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# The DKMS package's DesignWare driver loads at boot, and counts for both perfs.
# shellcheck source=tests/guest/debian-lib.sh
. /tests/debian-lib.sh

check "udev loads the DesignWare driver, and not the other" udev_loads dwc_pcie_pmu
check "a port is asleep" eventually grep -qx suspended /sys/bus/pci/devices/0000:00:15.0/power/runtime_status
check "and the driver loads all the same" sh -c 'modprobe -r dwc_pcie_pmu && modprobe dwc_pcie_pmu'
check "each port has our PMU" equal "$(echo /sys/bus/event_source/devices/dwc_rootport_*/ports/* | wc -w)" 6

check_perf_stat_on_fio dwc_rootport_40/rx_pcie_tlp_data_payload/
# shellcheck disable=SC2086 # a command line
check "perf-iostat runs fio" ./perf-iostat nvme0n1 --to-host -j -o /tmp/iostat.json -- $FIO
check "the row is exact" equal "$(iostat_total status)" exact
check "it has what fio says it read" \
	carried "$(iostat_total to_host_bytes)" "$(fio_total .read.io_bytes)" "$(fio_operations)"
finish
