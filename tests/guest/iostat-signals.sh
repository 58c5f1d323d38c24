# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# shellcheck disable=SC2086 # lists, and constants with no space
# On the machine "iostat": signals, log rotation and failing output lose nothing.
# shellcheck source=tests/guest/iostat-lib.sh
. /tests/iostat-lib.sh

FIRST=0000:00:08.0
wait_until() { sh -c "$(awaits "$1")"; }
has_lines() { wait_until "[ -e $CSV ] && [ \$(wc -l <$CSV) -ge $1 ]"; }

# ends_on SIGNAL STATUS TRAP: the workload is running when the signal comes.
ends_on() {
	rm -f $CSV /tmp/ready /tmp/got
	perf iostat nvme0n1 -x, --log-fd 3 -- sh -c "trap '$3' $1; $(reads nvme0n1 8); echo \$\$ >/tmp/ready
		while [ -e /tmp/ready ]; do sleep 0.05; done" 3>$CSV >/dev/null 2>&1 &
	wait_until "[ -s /tmp/ready ]" && kill -$1 $!
	wait $!
	equal $? "$2" && moved $FIRST inbound_write_bytes 8 && wait_until "[ -e /tmp/got ]"
}

for signal in TERM HUP; do
	check "on SIG$signal the workload gets it, and the totals are written" \
		ends_on $signal 7 "touch /tmp/got; exit 7"
done
check "so they are if the workload carries on" ends_on TERM 143 "touch /tmp/got"
rm -f /tmp/ready

ends_without_workload() {
	rm -f $CSV
	perf iostat nvme0n1 -x, -o $CSV -I 20 --summary &
	has_lines 2 && sh -c "$(reads nvme0n1 8)" && kill -TERM $!
	wait $!
	equal $? 143 && moved $FIRST inbound_write_bytes 8 && intervals_add_up $FIRST 1
}
check "and with no workload" ends_without_workload

ends_during_post() {
	rm -f $CSV /tmp/ready
	# shellcheck disable=SC2016 # for that shell
	perf iostat nvme0n1 -x, -o $CSV --post 'echo $$ >/tmp/ready; exec sleep 60' -- sh -c "$(reads nvme0n1 8)" &
	wait_until "[ -s /tmp/ready ]" && kill -TERM $!
	wait $!
	equal $? 143 && moved $FIRST inbound_write_bytes 8 && wait_until "[ ! -e /proc/$(cat /tmp/ready)/exe ]"
}
check "and during --post, which gets the signal" ends_during_post

# rotates COMMAND: it is given the file and perf's PID.
rotates() {
	local rotated

	rm -f $CSV
	perf iostat nvme0n1 -x, -o $CSV -I 20 &
	has_lines 9 && sh -c "$1" - $CSV $! && has_lines 3
	rotated=$?
	kill -TERM $!
	wait $!
	equal "$? $rotated" "143 0" && equal "$(grep -c ^time, $CSV) $(head -c 5 $CSV) $(tr -dc '\0' <$CSV | wc -c)" "1 time, 0"
}
# shellcheck disable=SC2016 # for that shell
check "on SIGHUP the file of -o is opened again" rotates 'mv $1 $1.old && kill -HUP $2'
# shellcheck disable=SC2016 # for that shell
check "a file that is truncated gets its header, and no NULs" rotates ': >$1'

survives_hangup() {
	rm -f $CSV
	(trap '' HUP; exec perf iostat nvme0n1 -x, -I 20 -o - >$CSV) &
	has_lines 2 && kill -HUP $! && has_lines $(($(wc -l <$CSV) + 9)) && kill -TERM $!
	wait $!
	equal $? 143
}
check "under nohup, SIGHUP does not end the run" survives_hangup

# ends_though_blocked STATUS: the FIFO takes nothing.
ends_though_blocked() {
	perf iostat -j -I 1 -o /tmp/fifo &
	wait_until "grep -Eqs \"wait_for_partner|pipe_write\" /proc/$!/wchan" && kill -TERM $!
	wait_until "! grep -qs ^State:.S /proc/$!/status" || kill -KILL $!
	wait $!
	equal $? "$1"
}
mkfifo /tmp/fifo
check "SIGTERM ends a run whose FIFO has no reader" ends_though_blocked 143
check "or one that does not read" ends_though_blocked 142 3<>/tmp/fifo

mkdir /tmp/small
mount -t tmpfs -o size=4k none /tmp/small
check "a full disk gives one error, and ends the run" \
	refused "Cannot write.*No space" timeout $PATIENCE perf iostat -j -I 5 -o /tmp/small/log

# reader_leaves TRAP: prints what perf said, and its status.
reader_leaves() { { sh -c "$1 timeout $PATIENCE perf iostat nvme0n1 -j -I 5 -o - 2>&3; echo \$? >&3" | head -c 1 >/dev/null; } 3>&1; }
check "so does a closed pipe with SIGPIPE ignored" \
	equal "$(reader_leaves "trap '' PIPE;" | xargs)" "Cannot write the report: Broken pipe 1"
check "otherwise that ends it quietly" equal "$(reader_leaves "")" 141

check "the workload's status is passed on under -I" \
	equal "$(status_of perf iostat nvme0n1 -I 20 -- sh -c 'sleep 0.1; exit 3')" 3
check "also after the last interval" \
	equal "$(status_of perf iostat nvme0n1 -I 20 --interval-count 1 -- sh -c 'sleep 0.3; exit 3')" 3

mkfifo /tmp/control /tmp/ack
tell() { echo "echo $1 >/tmp/control; head -c 5 /tmp/ack >/dev/null"; }
measure "$(reads nvme0n1 4); $(tell enable); $(reads nvme0n1 8); $(tell disable); $(reads nvme0n1 4)" \
	nvme0n1 -I 60000 -D -1 --control fifo:/tmp/control,/tmp/ack
check "--control counts from its acknowledged start to its end, within one interval" moved $FIRST inbound_write_bytes 8
check "exactly" equal "$(field $FIRST status)" exact
finish
