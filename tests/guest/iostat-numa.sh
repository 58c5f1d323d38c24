# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# On the machine "server", where nvme0n1 and CPUs 0 and 1 are on node 0.
# shellcheck source=tests/guest/iostat-lib.sh
. /tests/iostat-lib.sh

# explain_on CPU ARG...: the disk interrupts the CPU that asked.
explain_on() {
	local cpu="$1"
	shift

	rm -f "$JSON"
	must taskset -c "$cpu" perf iostat --explain -j -o "$JSON" nvme0n1 "$@"
}
READ="dd if=/dev/nvme0n1 of=/dev/null bs=1M count=24 iflag=direct status=none; sleep 0.2"

explain_on 1 -- sh -c "$READ"
check "work on the disk's node has no finding" equal "$(findings) $(fact remote_command_percent)" " 0.00"
explain_on 3 -- sh -c "$READ"
check "work on another node has" equal "$(findings) $(fact numa_node)" "remote-node 0"
check "the command is its evidence" equal "$(fact remote_command_percent)" 100.00
check "and so are the interrupts" between "$(fact remote_interrupts_percent)" 90 100
# The disk's load comes from its own node meanwhile.
mkfifo /tmp/begun /tmp/done
explain_on 3 --pre "(cat /tmp/begun; taskset -c 1 $(reads nvme0n1 8); sleep 5; : >/tmp/done) &" -- \
	sh -c ': >/tmp/begun; : </tmp/done'
check "the disk is busy while a command waits" \
	between "$(awk "BEGIN { print $(fact inbound_write_mib_s) * $(fact seconds) }")" 7.9 8.1
check "a command that only waits is not the work" equal "$(findings) $(fact remote_command_percent)" " 100.00"
explain_on 3 -- dd if=/dev/zero of=/dev/null bs=1M count=64 status=none
check "nor is one that leaves the disk idle" equal "$(findings) $(fact remote_command_percent)" " 100.00"
check "nor is sleep" equal "$(explain_on 3 -- sleep 0.01; findings)" ""

taskset -c 3 sh -c 'until [ -e /tmp/enough ]; do :; done' &
program=$!
rm $JSON
(eventually test -e $JSON; sleep 1; : >/tmp/enough) &
explain_on 1 -p $program
check "-p sees where a running program is" equal "$(fact remote_command_percent)" 100.00
check "list has the node" matches "$(perf iostat list nvme4n1)" ", node 1,"
finish
