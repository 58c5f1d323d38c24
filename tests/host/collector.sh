# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# For the suites of the collector. It gives them lib.sh, and Debian's Prometheus in $PATH.
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

prometheus=$("$TOP/scripts/get-prometheus") || exit
PATH=$prometheus:$PATH

# background COMMAND...: sets $!. The command ends with the suite, however that ends.
background() { setpriv --pdeathsig KILL "$@" & }

# stop PID
stop() { kill "$1"; wait "$1"; }

# findings FILE: each as ADDRESS=ID, without the domain.
findings() {
	grep -q '^# TYPE pcie_finding' "$1" || echo "no metrics"
	sed -n 's/^pcie_finding{address="0000:\(.*\)",id="\(.*\)"} 1$/\1=\2/p' "$1" | sort | xargs
}

# finds FILE FINDINGS
finds() { equal "$(findings "$1")" "$2"; }

# errors ADDRESS KIND TOTAL: sets the kernel's count, where KIND is correctable or nonfatal.
errors() {
	local label=COR

	[ "$2" = correctable ] || label=${2^^}
	echo "TOTAL_ERR_$label $3" 1<>"$SYSFS_PATH/bus/pci/devices/0000:$1/aer_dev_$2"
}
