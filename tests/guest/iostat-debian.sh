# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# shellcheck disable=SC2086 # lists, and constants with no space
# Usage: iostat-debian.sh PACKAGE
# On the machine "iostat", with Debian's kernel and userland: what our own guest cannot show.
# shellcheck source=tests/guest/iostat-lib.sh
. /tests/iostat-lib.sh

UNIT=perf-iostat.service PARANOID=/proc/sys/kernel/perf_event_paranoid

# as_nobody CAPABILITY
as_nobody() {
	setpriv --reuid nobody --regid nogroup --clear-groups --inh-caps +$1 --ambient-caps +$1 \
		perf iostat nvme0n1 --source pmu true
}
counts_with() { matches "$(as_nobody $1 2>&1)" 100.00%; }

check "Debian's paranoia is 3" equal "$(cat $PARANOID)" 3
check "at which CAP_PERFMON gets other advice" \
	refused "Run as root or with CAP_SYS_ADMIN, or set .*paranoid to 0, or to 2 " as_nobody perfmon
check "CAP_SYS_ADMIN works" counts_with sys_admin
echo 2 >$PARANOID
check "so does CAP_PERFMON at 2" counts_with perfmon
echo 0 >$PARANOID
check "and no capability at 0" counts_with wake_alarm
echo 3 >$PARANOID

check "the package installs" dpkg -i "$1"
check "systemd has nothing to say against the unit" prints_nothing systemd-analyze verify --man=no $UNIT
check "it is disabled" equal "$(systemctl is-enabled $UNIT)" disabled
check "and confined" systemd-analyze security --offline=true --threshold=25 /lib/systemd/system/$UNIT
finish
