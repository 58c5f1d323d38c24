# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# shellcheck disable=SC2086 # lists
# On the machine "xeon", with --steady-clock and upstream's perf in upstream/: prints the
# instructions of an interval of that perf's iostat and of ours, as bench-iostat.sh does.
set -e

# Each of these stacks has one port with a device, so both programs count the same events.
STACKS=0000:16,0000:30,0000:97
INTERVALS=300
INSTRUCTIONS_PER_MS=250000

# instructions COMMAND...: QEMU has no counter of them on x86, but the steady clock is one.
# Reading the other socket costs an interrupt, so each program starts on the same one.
instructions() {
	taskset -c 0 upstream/usr/bin/perf stat -x, -o /tmp/counted -e task-clock -- "$@" >/tmp/report 2>&1 ||
		{ cat /tmp/report >&2; return 1; }
	awk -F, -v factor=$INSTRUCTIONS_PER_MS '$2 == "msec" { printf "%d\n", $1 * factor }' /tmp/counted
}

interval() {
	local few many

	few=$(instructions "$@" -I 100 --interval-count 2) || return
	many=$(instructions "$@" -I 100 --interval-count $((2 + INTERVALS))) || return
	[ "$(grep -c 0000:97 /tmp/report)" -eq $((2 + INTERVALS)) ] || { cat /tmp/report >&2; return 1; }
	echo $(((many - few) / INTERVALS))
}

printf '%s\t%s\t%s\t%s\n' scenario beside base "perf iostat"
for format in table: "csv:-x,"; do
	upstream=$(interval upstream/usr/bin/perf stat --iostat=$STACKS ${format#*:})
	# Upstream's perf puts its own directory first in PATH.
	ours=$(interval /usr/bin/perf iostat $STACKS ${format#*:})
	printf '%s\t%s\t%s\t%s\n' xeon-${format%:*} upstream "$upstream" "$ours"
done
