# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Runs perf iostat and reads its CSV, in the guest and on the host. It keeps its files in $TMP.

CSV=$TMP/iostat.csv

# measure COMMAND ARG...: with $OPTIONS too. It leaves the results for field() and rows().
measure() {
	local command="$1"
	shift

	rm -f "$CSV"
	must perf iostat -x, -o "$CSV" ${OPTIONS:+"$OPTIONS"} "$@" -- sh -c "$command"
}

# field ADDRESS NAME: one line for each row of that address.
field() {
	awk -F, -v address="$1" -v name="$2" '
		NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; next }
		!(name in column) { print "no field " name; exit }
		$column["address"] == address { print $column[name] }' "$CSV"
}

# fields ADDRESS NAME...: of its last row, separated by commas.
fields() {
	local address="$1" name
	shift

	for name; do field "$address" "$name" | tail -n 1; done | paste -sd,
}

rows() { awk -F, 'NR > 1 { print $1 }' "$CSV" | xargs; }

# resolves TARGETS ADDRESSES
resolves() { measure true "$1" && equal "$(rows)" "$2"; }

# refused REGEX COMMAND...: it fails with that one line, and does not run its workload.
refused() {
	local pattern="$1" output
	shift

	rm -f "$TMP/ran"
	output=$(errors_out "$@" 2>&1) || { echo "$output"; return 1; }
	matches "$output" "$pattern" && equal "$(echo "$output" | wc -l)" 1 && [ ! -e "$TMP/ran" ]
}

# fails REGEX ARG...: perf iostat refuses them.
fails() {
	local pattern="$1"
	shift

	refused "$pattern" perf iostat "$@" -- touch "$TMP/ran"
}

status_of() { "$@" >/dev/null 2>&1; echo $?; }

# statuses ADDRESS: in order, without repeats.
statuses() { field "$1" status | uniq | xargs; }

# intervals_add_up ADDRESS LEAST: more than LEAST intervals have the sum that the summary has.
intervals_add_up() {
	field "$1" inbound_write_bytes | awk -v least="$2" '
		NR > 1 { sum += last } { last = $1 }
		END { printf "%d intervals make %d of %s\n", NR - 1, sum, last; exit NR <= least || last == "" || sum != last }'
}

# These print commands for a workload.
# awaits CONDITION
awaits() { echo "timeout $PATIENCE sh -c 'until $1; do sleep 0.02; done'"; }
# With -I: until one whole interval of a run with up to four rows has passed.
after_an_interval() { echo "export n=\$(wc -l <$CSV); $(awaits "[ \$(wc -l <$CSV) -gt \$((n + 8)) ]")"; }
