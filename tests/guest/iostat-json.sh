# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Usage: iostat-json.sh NAME, a name to give the NIC
# On the machine "iostat": prints a tar of perf iostat's JSON, since the guest has no parser.
# shellcheck source=tests/guest/iostat-lib.sh
. /tests/iostat-lib.sh
set -e

# json FILE COMMAND ARG...
json() {
	local file="$1" command="$2"
	shift 2

	perf iostat -j -o "$file" "$@" -- sh -c "$command" >&2
}

ip link set eth0 name "$1"
pmu-inject hisi_pcie0_core0 latency 00:08.0 250

perf iostat list -j -o list
json total "$(reads nvme0n1 16)" nvme0n1,00:0c.0,nvme3n1
json rate "$(reads nvme0n1 16); sleep 0.3" nvme0n1,nvme3n1 --rate -I 100 --summary
json latency "pmu-inject hisi_pcie0_core0 send tx-mrd 00:08.0 1 77" nvme0n1,nvme3n1 --latency
json estimate "sleep 0.5" --source pmu
json explain "pmu-inject hisi_pcie0_core0 send rx-mwr 00:08.0 8 100000" --explain nvme0n1,nvme3n1
json gone "pmu-inject hisi_pcie0_core0 kill" nvme0n1 --source pmu
tar -c list total rate latency estimate explain gone
