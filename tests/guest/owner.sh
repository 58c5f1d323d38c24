# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Which CPU owns a PMU. Each of four CPUs is its own NUMA node, and CPU 1 is isolated.
# From node 3, node 2 is the nearest and node 0 the farthest.
# shellcheck source=tests/guest/tap.sh
. /tests/tap.sh

PMU=/sys/bus/event_source/devices/hisi_pcie0_core0
DRIVER=/sys/bus/pci/drivers/hisi_pcie_pmu
FUNCTION=0000:00:01.0

put_on_node() {
	must sh -ec "echo $1 >$DRIVER/$FUNCTION/numa_node
		echo $FUNCTION >$DRIVER/unbind
		echo $FUNCTION >$DRIVER/bind"
}

set_online() { must sh -c "echo $2 >/sys/devices/system/cpu/cpu$1/online"; }
owner_is() { equal "$(cat "$PMU/cpumask")" "$1"; }
state_of() { sed -n "s|^ *\([0-9]*\): $1\$|\1|p" /sys/devices/system/cpu/hotplug/states; }

# Dynamic states come after the workqueue's.
check "the core's hotplug state comes after perf's" \
	test "$(state_of perf/pcie:online)" -gt "$(state_of perf:online)"
check "and is a fixed one" test "$(state_of perf/pcie:online)" -lt "$(state_of workqueue:online)"

check "CPU 1 is isolated" equal "$(cat /sys/devices/system/cpu/isolated)" 1
put_on_node 1
check "it is not the owner, though it is alone on the PMU's node" owner_is 0
set_online 1 0
set_online 1 1
check "nor when it comes online there" owner_is 0

put_on_node 3
check "a housekeeping CPU on the PMU's node is the owner" owner_is 3
set_online 3 0
check "the nearest CPU takes over" owner_is 2
set_online 2 0
check "and then a distant one, not the isolated one" owner_is 0
set_online 2 1
check "a CPU that is merely nearer comes online, and nothing migrates" owner_is 0
set_online 3 1
check "the PMU returns to its node" owner_is 3
finish
