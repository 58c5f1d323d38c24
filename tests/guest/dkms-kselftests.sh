# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Usage: dkms-kselftests.sh [PROGRAM]...
# Runs these kselftests, or all for HiSilicon, with the DKMS modules. The tests that it leaves out need
# what docs/installing.md says that such kernels lack, and unpatched_perf checks what holds instead.

status=0
run() {
	echo "# $* at $(cut -d' ' -f1 /proc/uptime) s"
	{ "$@" 2>&1; echo $? >/tmp/status; } | tee /tmp/output
	# Options that choose no test would pass.
	grep -qx 0 /tmp/status && grep -q '^ok ' /tmp/output || status=1
}

grep -qx 1 /sys/kernel/slab/kmalloc-1k/poison || { echo "not ok freed memory is not poisoned"; exit 1; }

[ $# -gt 0 ] || set -- unpatched_perf /usr/bin/*_test
for program; do
	case ${program##*/} in
	probe_test)
		# Debian's kernels cannot inject a failed allocation.
		run probe_test -T each_allocation_fails
		;;
	reset_test)
		# These three expect the counts to be saved before a fatal error's reset.
		run reset_test -V fatal_error
		run reset_test -T counting_carries_on -T first_since_enumeration -T trigger -v fatal_error
		;;
	removal_test)
		# These two expect an unbind to revoke a software event.
		run removal_test -F removed
		run removal_test -T under_a_software_leader -T with_only_a_software_event_left -f removed
		;;
	hotplug_test)
		# These two are for faults in perf that software events alone can cause.
		run hotplug_test -T during_random_groups -T leader_that_was_left_behind_takes_no_member
		;;
	*) run env PCIE_PMU_STEPS=2500 "${program##*/}" ;;
	esac
done
exit $status
