# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Usage: perf-test.sh UNPATCHED_PERF
# Runs perf's own tests of PMUs and events, on a machine that has the PMU.
# shellcheck source=tests/guest/tap.sh
. /tests/tap.sh

UNPATCHED=$1

# results PERF SUITE: a line of "case: result" for each of its cases.
results() {
	COLUMNS=300 "$1" test "$2" >/tmp/output 2>&1 || echo "status $? of $2: FAILED"
	sed -En 's/^ *[0-9]+\.[0-9]+: +(.*[^ ]) *: (Ok|Skip|FAILED).*/\1: \2/p' /tmp/output | sort -u
}

# all_within FILE OTHER: prints the lines of FILE that OTHER lacks, and fails if there are any.
all_within() {
	awk 'FILENAME == ARGV[1] { known[$0]; next } !($0 in known) { print; bad = 1 } END { exit bad }' "$2" "$1"
}

# Unpatched perf fails some cases on this machine, and is run only to tell which.
no_worse() {
	results perf "$1" >/tmp/patched
	grep -q ': Ok$' /tmp/patched || { cat /tmp/patched; return 1; }
	grep -v ': Ok$' /tmp/patched >/tmp/not-ok || return 0
	results "$UNPATCHED" "$1" >/tmp/unpatched
	all_within /tmp/not-ok /tmp/unpatched
}

# One case parses many strings, and fails here anyway for a few that need tracepoints.
# good_strings PERF: those that it has tried, and gone on from with no failure.
good_strings() {
	"$1" test -vv "Test event parsing" 2>&1 | awk '
		/^running test |^---- end/ { if (last) print last; last = "" }
		/^running test / { last = $0 }
		/^Event test failure|unexpected signal/ { last = "" }'
}

parses_as_much() {
	good_strings perf >/tmp/patched
	good_strings "$UNPATCHED" >/tmp/unpatched
	[ -s /tmp/unpatched ] && all_within /tmp/unpatched /tmp/patched
}

for suite in "Sysfs PMU tests" "PMU JSON event tests" "Parse event definition strings"; do
	check "'$suite' fails nothing that it passes unpatched" no_worse "$suite"
done
check "no event string fails that parses unpatched" parses_as_much
finish
