# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# For the tests of perf iostat: workloads, and a reader of its CSV.
# shellcheck source=tests/guest/tap.sh
. /tests/tap.sh

MIB=$((1 << 20))
CSV=/tmp/iostat.csv

# A pipe or "$(...)" hides the status of a program that crashes after printing, so ask the kernel.
echo 1 >/proc/sys/kernel/print-fatal-signals
nothing_crashed() { dmesg >/tmp/dmesg && ! grep -A 2 'unexpected fatal signal' /tmp/dmesg; }
trap 'must nothing_crashed || exit 1' EXIT

# reads DISK MIB, writes DISK MIB: these print a command.
reads() { echo "dd if=/dev/$1 of=/dev/null bs=1M count=$2 iflag=direct status=none"; }
writes() { echo "dd if=/dev/zero of=/dev/$1 bs=1M count=$2 oflag=direct status=none"; }

# measure COMMAND ARG...: with $OPTIONS too. It leaves the results for field() and rows().
measure() {
	local command="$1"
	shift

	rm -f $CSV
	must perf iostat -x, -o $CSV ${OPTIONS:+"$OPTIONS"} "$@" -- sh -c "$command"
}

# field ADDRESS NAME: one line for each row of that address.
field() {
	awk -F, -v address="$1" -v name="$2" '
		NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; next }
		!(name in column) { print "no field " name; exit }
		$column["address"] == address { print $column[name] }' $CSV
}

# fields ADDRESS NAME...: of its last row, separated by commas.
fields() {
	local address="$1" name
	shift

	for name; do field "$address" "$name" | tail -n 1; done | paste -sd,
}

rows() { awk -F, 'NR > 1 { print $1 }' $CSV | xargs; }

# moved ADDRESS NAME MIB: that much, and at most 1% more for commands and interrupts.
# A disk also fetches lists of pages, which grow as memory fragments, so it may read 3% more.
moved() {
	local percent=1

	case $2 in inbound_read_bytes | to_device_bytes) percent=3 ;; esac
	between "$(fields "$1" "$2")" $(($3 * MIB)) $(($3 * MIB + $3 * MIB * percent / 100))
}

# near ACTUAL EXPECTED PERCENT
near() { between "$1" $(($2 * (100 - $3) / 100)) $(($2 * (100 + $3) / 100)); }

# collected FILE ADDRESS: the bytes to the host in the collector's file.
collected() {
	awk -v series="pcie_payload_bytes_total{address=\"$2\",direction=\"to_host\"" '
		index($0, series) == 1 { sum += $NF; found = 1 }
		END { if (found) printf "%.0f\n", sum }' "$1"
}

# resolves TARGETS ADDRESSES
resolves() { measure true "$1" && equal "$(rows)" "$2"; }

# refused REGEX COMMAND...: it fails with that one line, and does not run its workload.
refused() {
	local pattern="$1" output
	shift

	rm -f /tmp/ran
	output=$(errors_out "$@" 2>&1) || { echo "$output"; return 1; }
	matches "$output" "$pattern" && equal "$(echo "$output" | wc -l)" 1 && [ ! -e /tmp/ran ]
}

# fails REGEX ARG...: perf iostat refuses them.
fails() {
	local pattern="$1"
	shift

	refused "$pattern" perf iostat "$@" -- touch /tmp/ran
}

# rebind ADDRESS: of a PMU.
rebind() { for action in unbind bind; do echo "$1" >/sys/bus/pci/drivers/hisi_pcie_pmu/$action; done; }

status_of() { "$@" >/dev/null 2>&1; echo $?; }

# The rest print commands for a workload.
# awaits CONDITION
awaits() { echo "timeout $PATIENCE sh -c 'until $1; do sleep 0.02; done'"; }
# With -I: until one whole interval of a run with up to four rows has passed.
after_an_interval() { echo "export n=\$(wc -l <$CSV); $(awaits "[ \$(wc -l <$CSV) -gt \$((n + 8)) ]")"; }
# Without -I: until perf has woken up several times, and so has looked at the PMUs and the links.
after_a_look() {
	local sleeps="\$(grep ^voluntary \$status | cut -f2)"

	echo "export status=/proc/\$PPID/status; export n=$sleeps; $(awaits "[ $sleeps -gt \$((n + 4)) ]")"
}
removes() { echo "echo 1 >/sys/bus/pci/devices/$1/remove"; }
# finds DISK
finds() { echo "echo 1 >/sys/bus/pci/rescan; $(awaits "$(reads "$1" 0) 2>/dev/null")"; }

# statuses ADDRESS: in order, without repeats.
statuses() { field "$1" status | uniq | xargs; }

# intervals_add_up ADDRESS LEAST: more than LEAST intervals have the sum that the summary has.
intervals_add_up() {
	field "$1" inbound_write_bytes | awk -v least="$2" '
		NR > 1 { sum += last } { last = $1 }
		END { printf "%d intervals make %d of %s\n", NR - 1, sum, last; exit NR <= least || last == "" || sum != last }'
}

wait_for_link() { must eventually grep -qx 1 "/sys/class/net/$1/carrier"; }

JSON=/tmp/iostat.json

# explain TARGET COMMAND: leaves the result for findings() and fact().
explain() {
	rm -f $JSON
	must perf iostat --explain -j -o $JSON "$1" -- sh -c "$2"
}

# findings: their IDs. It prints nothing only for a whole report that has none.
findings() {
	grep -q '"findings": .*"verdict": .*}$' $JSON || { echo "no report"; return 1; }
	sed 's/"unchecked".*//' $JSON | grep -Eo '"id": "[a-z-]+"' | cut -d'"' -f4 | xargs
}

fact() { grep -Eo "\"$1\": [^,]+" $JSON | cut -d' ' -f2; }

# injects_error BUS DEVICE: prints a command that reports a bad TLP there. Both are in hex.
injects_error() {
	printf "printf '\\\\%o\\\\%o\\\\0\\\\0\\\\0\\\\0\\\\0\\\\0\\\\100%s' | dd of=/dev/aer_inject bs=32 iflag=fullblock status=none" \
		"0x$1" "0x$2" "$(printf '\\0%.0s' $(seq 23))"
}
