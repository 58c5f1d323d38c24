# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# shellcheck disable=SC2086 # constants with no space
# The package's unit under a running systemd, as Debian's node_exporter serves it.
# The current directory has the package, that of version 0.1, reload-driver and installing.md.
# shellcheck source=tests/guest/debian-lib.sh
. /tests/debian-lib.sh

UNIT=perf-iostat.service MIB=1048576

# systemd must be process 1, so it gets a namespace, in which this script then starts again.
if [ ! -d /run/systemd/system ]; then
	ip link set lo up
	mount -t cgroup2 none /sys/fs/cgroup
	systemd-machine-id-setup 2>/dev/null
	useradd --system prometheus
	echo ARGS=--web.listen-address=127.0.0.1:9100 >/etc/default/prometheus-node-exporter
	# The machine has booted already.
	for target in sysinit basic; do
		echo '[Unit]' >/etc/systemd/system/$target.target
		rm -rf /lib/systemd/system/$target.target.wants
	done
	container=guest unshare --pid --fork --mount-proc /lib/systemd/systemd --unit=basic.target >/dev/null 2>&1 &
	eventually test -S /run/systemd/private
	exec nsenter --target $(($(cat /proc/$!/task/$!/children))) --pid --mount --wd=. sh "$0"
fi

scraped() {
	busybox wget -q -O - http://127.0.0.1:9100/metrics |
		awk '/^pcie_payload_bytes_total.*0000:00:08.0.*inbound_write/ { printf "%.0f\n", $NF }'
}
serves() { between "$(scraped)" $(($1 * MIB)) $(($1 * MIB * 101 / 100)); }
serves_a_read() { eventually serves 0 && dd if=/dev/nvme0n1 of=/dev/null bs=1M count=8 iflag=direct && eventually serves 8; }

collector() { systemctl show --value -p MainPID $UNIT; }
status_field() { awk -v name="$1:" '$1 == name { print $2 }' "/proc/$(collector)/status"; }

# restarts_it COMMAND...: the collector then runs the program that is installed now.
restarts_it() {
	local old

	old=$(collector)
	[ "$old" -gt 0 ] && "$@" && systemctl is-active $UNIT && [ "$(collector)" != "$old" ] &&
		eventually runs_the_installed_program
}
runs_the_installed_program() { equal "$(readlink "/proc/$(collector)/exe")" /usr/bin/perf-iostat; }

upgrade() { dpkg -i perf-iostat_*_arm64.deb; }

# The directory in sysfs is a new one if the module has been loaded again.
driver_instance() { stat -c %i /sys/module/hisi_pcie_pmu; }

# DKMS runs reload-driver when it has installed or removed our modules.
gives_up_the_driver() {
	local old

	old=$(driver_instance)
	eventually counts_with pmu && errors_out rmmod hisi_pcie_pmu && restarts_it sh reload-driver "$(uname -r)" &&
		[ "$(driver_instance)" != "$old" ] && eventually counts_with pmu
}

check_nothing_is_left() {
	check "the collector has stopped" errors_out busybox pidof perf-iostat
	check "nothing of it is left but dpkg's records" prints_nothing \
		find /etc /run /usr /var -ignore_readdir_race -path /var/lib/dpkg -prune -o \
		-name '*perf-iostat*' -print -o -name pcie.prom -print
	check "nor is the diversion of its page" prints_nothing dpkg-divert --list perf-iostat
}

works_with_perfmon() {
	echo 2 >/proc/sys/kernel/perf_event_paranoid
	sed '/^#/!s/CAP_SYS_ADMIN/CAP_PERFMON/' /lib/systemd/system/$UNIT >/run/systemd/system/$UNIT
	systemctl daemon-reload && systemctl restart $UNIT && serves_a_read && counts_with pmu &&
		equal "$(status_field CapEff)" 0000004000000000 && rm /run/systemd/system/$UNIT
}

counts_with() { grep "^pcie_source_info.*0000:00:08.0.*$1" /run/perf-iostat/pcie.prom; }

needs_no_driver() {
	systemctl stop $UNIT && rmmod hisi_pcie_pmu && systemctl start $UNIT && serves_a_read &&
		counts_with kernel && modprobe hisi_pcie_pmu && eventually counts_with pmu
}

check "node_exporter starts" systemctl start prometheus-node-exporter

check "version 0.1 installs" dpkg -i old/perf-iostat_0.1_arm64.deb
check "and its collector starts" systemctl enable --now $UNIT
check "and is served" serves_a_read
check "the upgrade from 0.1 restarts the collector" restarts_it upgrade
check "with the new unit" equal "$(systemctl show --value -p Description $UNIT)" \
	"$(dpkg --fsys-tarfile perf-iostat_*_arm64.deb | tar -xO ./lib/systemd/system/$UNIT | sed -n 's/^Description=//p')"
check "which stays enabled" systemctl is-enabled $UNIT
check "and is served" serves_a_read
follow "Remove the program"
check_nothing_is_left

follow "Install it as a package"
check "the collector is not running" equal "$(collector)" 0
check "an upgrade" upgrade
check "neither starts nor enables it" equal "$(collector) $(systemctl is-enabled $UNIT)" "0 disabled"

follow "Run it as a collector"
check "node_exporter serves a disk's traffic" serves_a_read
check "the collector is not root" between "$(status_field Uid)" 61184 65519
check "and has only CAP_SYS_ADMIN" equal "$(status_field CapEff)" 0000000000200000
check "an upgrade restarts it" restarts_it upgrade
check "it does not keep an old driver loaded" gives_up_the_driver
check "it counts without a driver, and takes the PMU when that comes" needs_no_driver
check "CAP_PERFMON will do for the PMU at a paranoia of 2" works_with_perfmon

follow "Remove the program"
check_nothing_is_left
finish
