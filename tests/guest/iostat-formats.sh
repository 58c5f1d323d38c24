# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Usage: iostat-formats.sh [--record]
# On the machine "iostat": each command line in iostat-formats.txt still gives the same fields in
# the same places, on the same stream and with the same status. Further fields may follow them.
# --record prints that file anew. Do so only to add command lines, with a released perf.
# shellcheck source=tests/guest/tap.sh
. /tests/tap.sh

RECORDED=/tests/iostat-formats.txt
# The NIC on the root bus, which 'list' left out when the file was recorded.
UNLISTED=0000:00:04.0

# Figures become 9, and their decimals as many 9s.
blur() {
	sed -E 's/^(# started on).*/\1/; s/ +/ /g; s/^ //' | awk '{
		for (line = ""; match($0, /[0-9A-Za-z_.:]+/); $0 = substr($0, RSTART + RLENGTH)) {
			word = substr($0, RSTART, RLENGTH)
			if (word ~ /^[0-9]+(\.[0-9]+)?$/) { sub(/^[0-9]+/, "9", word); gsub(/[0-9]/, "9", word) }
			line = line substr($0, 1, RSTART - 1) word
		}
		print line $0
	}'
}

# shape COMMAND
shape() {
	local stream

	rm -f file
	sh -c "$1" >stdout 2>stderr </dev/null
	echo "status: $?"
	for stream in stdout stderr file; do
		[ ! -e $stream ] || grep -v $UNLISTED $stream | blur | sed "s/^/$stream: /; s/ $//"
	done
}

# extends EXPECTED ACTUAL: each line is the same, or goes on after a separator.
extends() {
	awk 'NR == FNR { expected[++lines] = $0; next }
		{ start = expected[FNR]; sub(/}$/, "", start) }
		$0 != expected[FNR] && (index($0, start) != 1 || substr($0, length(start) + 1) !~ /^([,;\t]| \[)/) { bad = 1 }
		END { exit bad || FNR != lines }' "$1" "$2" || { diff "$1" "$2"; return 1; }
}

as_recorded() {
	# awk -v would expand the backslashes in a command.
	title="\$ $1" awk '/^\$ / { wanted = $0 == ENVIRON["title"]; next } wanted' $RECORDED >expected
	[ -s expected ] || { echo "nothing is recorded"; return 1; }
	shape "$1" >actual
	extends expected actual
}

mkfifo control
sed -n 's/^\$ //p' $RECORDED >commands
while read -r command; do
	if [ "${1-}" = --record ]; then
		printf '$ %s\n' "$command"
		shape "$command"
	else
		check "$command" as_recorded "$command"
	fi
done <commands
[ "${1-}" = --record ] || finish
