# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# TAP output for tests, on the host and in the guest. End each test file with "finish".

tap_count=0
tap_failed=0

# The seconds after which a wait gives up. It only ends a hang, so no check may rely on its value.
PATIENCE=180

# check DESCRIPTION COMMAND...: passes if COMMAND does. Its output is shown if it fails.
check() {
	local description="$1" output
	shift

	tap_count=$((tap_count + 1))
	if output=$("$@" 2>&1); then
		echo "ok $tap_count $description"
	else
		echo "not ok $tap_count $description"
		printf '%s\n' "$output" | tail -n 60 | sed 's/^/# /'
		tap_failed=1
	fi
}

# must COMMAND...: for a step that later checks rely on. It counts as a check only if it fails.
must() {
	local output status=0

	output=$("$@" 2>&1) || status=$?
	[ -z "$output" ] || printf '%s\n' "$output" | sed 's/^/# /'
	[ $status -ne 0 ] || return 0
	check "status $status from: $(printf %s "$*" | tr '\n\t#' '   ')" false
	return $status
}

# eventually COMMAND...: repeats COMMAND until it passes.
eventually() {
	local deadline=$(($(date +%s) + PATIENCE))

	until "$@" >/dev/null 2>&1; do
		[ "$(date +%s)" -lt $deadline ] || { "$@"; return; }
		sleep 0.1
	done
}

# prints_nothing COMMAND...: it succeeds, and writes to neither stream.
prints_nothing() { equal "$("$@" 2>&1; echo "status $?")" "status 0"; }

# errors_out COMMAND...: it fails by its own choice. Unlike "!", this does not pass if COMMAND
# times out, is missing or dies of a signal. Status 129 is perf's for a wrong option.
errors_out() {
	local status=0

	"$@" || status=$?
	case $status in
	0 | 12[4-7] | 1[3-5]?) echo "expected an error, got status $status"; return 1 ;;
	esac
}

# equal ACTUAL EXPECTED: to expect no output, use prints_nothing.
equal() { [ "$1" = "$2" ] || { printf 'got:      %s\nexpected: %s\n' "$1" "$2"; return 1; }; }

# between ACTUAL LOW HIGH: for numbers, with or without decimals.
between() {
	awk -v n="$1" -v low="$2" -v high="$3" 'BEGIN {
		exit !(n ~ /^[0-9]+(\.[0-9]+)?$/ && low ~ /^-?[0-9]/ && high ~ /^[0-9]/ &&
			n + 0 >= low + 0 && n + 0 <= high + 0) }' ||
		{ echo "got '$1', expected $2 to $3"; return 1; }
}

# matches TEXT REGEX: grep -q could end before printf does, which pipefail would take for a failure.
matches() {
	[ "$(printf '%s\n' "$1" | grep -Ec -- "$2")" -gt 0 ] ||
		{ printf 'no /%s/ in:\n%s\n' "$2" "$1"; return 1; }
}

finish() {
	[ $tap_count -gt 0 ] || check "the file has checks" false
	echo "1..$tap_count"
	exit "$tap_failed"
}
