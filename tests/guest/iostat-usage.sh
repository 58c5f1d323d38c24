# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# shellcheck disable=SC2086 # lists, and constants with no space
# On the machine "iostat": perf iostat's targets, options, formats and errors.
# shellcheck source=tests/guest/iostat-lib.sh
. /tests/iostat-lib.sh

FIRST=0000:00:08.0 NIC=0000:00:0c.0 SWITCH=0000:00:10.0 KEPT=0000:00:17.0
LEFT=$(cat /sys/class/nvme/nvme3/address) RIGHT=$(cat /sys/class/nvme/nvme4/address)
NUMBER='[0-9]+\.[0-9]+'

list=$(perf iostat list | sed 's/  \[.*\]$//')
check "list gives a disk's port, PMU and link" \
	matches "$list" "^$FIRST +hisi_pcie0_core0 +0000:01:00.0 +2.5 GT/s x1 +nvme0n1$"
check "list gives an interface" matches "$list" "^$NIC +hisi_pcie0_core0 .* eth0$"
check "list goes through a switch" matches "$list" "^$SWITCH +hisi_pcie0_core1 +$RIGHT .* nvme4n1$"
check "list shows a port that no PMU covers" matches "$list" "^0000:00:18.0 +- .* nvme6n1$"

# QEMU's links cannot train low, so claim that this one could be wider.
echo 4 >/tmp/width
mount --bind /tmp/width /sys/bus/pci/devices/0000:01:00.0/max_link_width
check "list flags a degraded link, and no other" \
	equal "$(perf iostat list | grep degraded | sed 's/  \[.*//; s/.* x1  *//')" "nvme0n1  (link degraded, can do 2.5 GT/s x4)"

printf 'n\np\n1\n\n\nw\n' | fdisk /dev/nvme5n1 >/dev/null 2>&1
ln -s /dev/nvme0n1 "/tmp/my disk"
measure true
check "no target is every covered port" \
	equal "$(rows)" "$FIRST 0000:00:0a.0 $NIC 0000:00:0f.0 $SWITCH $KEPT"
for target in $FIRST 00:08.0 0000:01:00.0 01:00.0 nvme0 nvme0n1 /dev/nvme0 /dev/nvme0n1 \
	"/tmp/my disk" "nvme0n1,$FIRST, /dev/nvme0n1,"; do
	check "target '$target'" resolves "$target" $FIRST
done
for target in eth0 0000:00:0C.0 00:0C.0; do
	check "target '$target'" resolves $target $NIC
done
for target in nvme5n1p1 /dev/nvme5n1p1; do
	check "target '$target'" resolves $target $KEPT
done
check "a disk behind a switch" resolves nvme4n1 "$RIGHT"
check "a switch" resolves 05:00.0 $SWITCH
check "several targets" resolves nvme3n1,eth0,nvme0n1 "$FIRST $NIC $LEFT"
measure true nvme0n1 eth0
check "targets separated by spaces" equal "$(rows)" "$FIRST $NIC"
ip link set eth0 name sleep
check "an interface with the name of a command" resolves sleep $NIC
ip link set sleep name eth0
for name in enp3s0 an-alternative-name-longer-than-any-real-one; do
	add-altname eth0 $name
	check "the alternative name $name" resolves $name $NIC
done
ip link set eth0 name a,b
check "a name with a comma" resolves a,b $NIC
ip link set a,b name eth0

# shellcheck disable=SC2046 # a list
many_targets() { perf iostat -x, -o $CSV $(yes 'nvme0n1 00:0C.0' | head -n 2000) true && equal "$(rows)" "$FIRST $NIC"; }
check "4,000 repeated targets" many_targets
check "a target from a file with CRLF" resolves "$(printf 'nvme0n1\r')" $FIRST
# A PMU that is being unregistered has files that open, and then fail to read.
formats=/sys/bus/event_source/devices/hisi_pcie0_core0/format
cp -r $formats /tmp/format
ln -sf / /tmp/format/port
mount --bind /tmp/format $formats
check "a format that cannot be read fails only its events" fails "refuses to count $FIRST" nvme0n1
umount $formats

check "--log-fd that is closed" fails "open descriptor" --log-fd 3 3>&-
check "--control that is closed" fails "open descriptors" --control fd:3 3>&-

measure "$(reads nvme0n1 8); $(reads nvme1n1 8); $(reads nvme2n1 8)" --to-host
check "--to-host takes half of the counters, so four ports are exact" \
	equal "$(fields $FIRST status inbound_read_bytes to_device_bytes)" exact,,
check "its sum is that of the two flows" equal "$(fields $FIRST to_host_bytes)" \
	$(($(fields $FIRST inbound_write_bytes outbound_read_bytes | tr , +)))
measure "$(writes nvme0n1 8)" nvme0n1 --to-device
check "--to-device has a write" moved $FIRST to_device_bytes 8
check "its table has that direction" matches "$(perf iostat nvme0n1 --to-device true 2>&1)" \
	'^address +Inbound Read.MiB. +Outbound Write.MiB. +To Device.MiB. +counted'
check "both directions are refused" fails "Choose either" --to-host --to-device

addresses() { perf iostat list -x, "$@" | cut -d, -f3 | xargs; }
check "list takes a target" equal "$(addresses nvme0n1)" "address 0000:01:00.0"
check "with the switch above it" equal "$(addresses nvme4n1)" "address 0000:05:00.0 $RIGHT"
check "or a port, and one that no PMU covers" \
	equal "$(addresses $SWITCH,nvme6n1)" "address 0000:05:00.0 $LEFT $RIGHT 0000:0a:00.0"

cp /usr/bin/perf /tmp/perf-iostat
check "a copy named perf-iostat needs no other file" \
	matches "$(env -i /tmp/perf-iostat nvme0n1 /bin/true 2>&1)" "^$FIRST .*100.00%"
for option in -h --help; do
	check "its $option has its own options" \
		equal "$(/tmp/perf-iostat $option 2>&1 | grep -Eo -e '--(rate|event|per-core) ' | xargs)" --rate
done

run() { perf iostat "$@" 2>&1; }

# shellcheck disable=SC2046 # a command
table=$(run nvme0n1 -- $(reads nvme0n1 16))
check "the table has the four columns" matches "$table" \
	'^address +Inbound Read\(MiB\) +Inbound Write\(MiB\) +Outbound Read\(MiB\) +Outbound Write\(MiB\) '
check "the table is in MiB with decimals" \
	matches "$table" "^$FIRST +0\.[0-9]{3} +16\.0[0-9]{2} +0\.000 +0\.000 +100.00% +nvme0n1$"
check "--inbound has two columns" matches "$(run --inbound nvme0n1 true)" "^$FIRST( +0\.000){2} +100.00%"
check "--rate has the link and its shares" \
	matches "$(run --rate nvme0n1 true)" "^$FIRST( +0\.000){4} +238\.4( +0\.00){2} +100.00%"
check "options go before the targets" matches "$(run -x ';' -I 100 --summary nvme0n1 true)" "^summary;$FIRST;"
check "options go after the targets" matches "$(run nvme0n1 -x ';' -I 100 --summary true)" "^summary;$FIRST;"
check "a table of intervals has their times" \
	equal "$(run nvme0n1 -I 50 --interval-count 3 | grep -Ec "^ +$NUMBER +$FIRST ")" 3
check "a table of intervals explains its dashes once" \
	equal "$(run --latency nvme3n1 -I 50 --interval-count 3 | grep -c 'Name the root port')" 1
check "an estimate points to --inbound" matches "$(run sleep 0.2)" '^~ .*, as does --inbound\.$'
check "but not where that is refused" matches "$(run --latency sleep 0.2)" '^~ .*fewer counters\.$'
# The command outlasts the only interval, since it waits to see that.
check "an interval is flushed while the command runs" \
	perf iostat nvme0n1 -I 50 --interval-count 1 --summary -o /tmp/once -- sh -c "$(awaits "grep -q $FIRST /tmp/once")"
check "a summary claims only the time of its intervals" \
	matches "$(xargs </tmp/once)" " ($NUMBER) $FIRST .* \\1 seconds time elapsed"
check "-o leaves standard error empty" prints_nothing perf iostat -o /tmp/table nvme0n1 true
check "-o writes the table" matches "$(cat /tmp/table)" "^$FIRST "
for _ in 1 2; do run nvme0n1 -x, --append -o /tmp/appended true; done
check "--append keeps one header in CSV" equal "$(cut -d, -f1 /tmp/appended | xargs)" "address $FIRST $FIRST"
for view in --rate "" ""; do run nvme0n1 -x, $view --append -o /tmp/appended true; done
check "and writes a new one for each change of view" \
	equal "$(awk -F, '/^address/ { n = NF; headers++ } NF != n { bad++ } END { print headers, NR, bad + 0 }' \
	/tmp/appended)" "3 8 0"
check "-o - is standard output" matches "$(perf iostat -o - -j nvme0n1 true 2>/dev/null)" "^\{.*\"$FIRST\""
before=$(date +%s)
measure true nvme0n1
check "a record has the time of day" between "$(field $FIRST timestamp)" "$before" $(($(date +%s) + 1))
check "a separator within a field is quoted" matches "$(run -x: nvme0n1 true)" "^\"$FIRST\":nvme0n1:0:"
check "perf stat takes the same targets" matches "$(perf stat --iostat=eth0 true 2>&1)" "^$NIC "

same_fields() {
	measure "sleep 0.2" "$@" &&
		equal "$(awk -F, '{ print NF }' $CSV | sort -u | wc -l)" 1 && between "$(wc -l <$CSV)" 5 999
}
for view in --summary --rate --latency --inbound; do
	check "CSV of $view has the same fields in each row" \
		same_fields $view nvme0n1,nvme3n1,$SWITCH -I 100 --summary
done

# shellcheck disable=SC2016 # must arrive as it is
check "the workload's arguments arrive as quoted" \
	equal "$(perf iostat nvme0n1 -- printf '[%s]' 'a  b' '' '*' '$HOME' -- -x 2>/dev/null)" \
	'[a  b][][*][$HOME][--][-x]'
check "a workload needs no --" equal "$(perf iostat echo nvme0n1 -x 2>/dev/null)" "nvme0n1 -x"
check "the workload's status is passed on" equal "$(status_of perf iostat -- sh -c 'sleep 0.5; exit 127')" 127

# SIGINT goes to the PID alone, once an interval has been flushed.
runs_until_interrupted() {
	rm -f /tmp/live
	perf iostat nvme0n1 -j -I 1000 --summary -o /tmp/live >/dev/null 2>&1 &
	eventually test -s /tmp/live || return
	# A buffer that had to fill up first would end within a line.
	matches "$(tail -n 1 /tmp/live)" '"total": false.*\}$' || return
	kill -INT $!
	wait $!
	matches "$(tail -n 1 /tmp/live)" '"total": true.*\}$' && ! pidof perf
}
check "with no command it flushes each interval until interrupted" runs_until_interrupted

check "an unknown name" fails "no PCI address, disk or network interface 'nvme9n1'.*list" nvme0n1,nvme9n1
check "an unknown name with no command" refused "interface 'nvme9n1'" perf iostat nvme9n1
echo kept >/tmp/kept
check "an unknown command, whose options are not perf's" \
	refused "interface 'mybench'.*before a command" perf iostat nvme0n1 mybench --name=x -o /tmp/kept
check "an unknown name after -o" refused nvme9n1 perf stat -o /tmp/kept --iostat=nvme9n1 true
check "neither touches the file" equal "$(cat /tmp/kept)" kept
check "an unknown address" fails "no PCI address.*'00:1f.7'" 00:1f.7
check "an empty target" fails 'targets is empty' ""
check "an interface that is not PCI" fails "'lo' is not a PCI device.*list" lo
check "a directory that is on no disk" fails "'/tmp' is not a PCI device" /tmp
check "a node that is not PCI" fails "'/dev/null' is not a PCI device" /dev/null
check "a port that no PMU covers" fails "No PMU covers root port 0000:00:18.0, which 'nvme6n1'.*list" nvme6n1
check "a device below no port" fails "'eth1'.* not below a root port" eth1

# rejects REGEX COMMAND...: as refused(), but the usage may follow.
rejects() {
	local pattern="$1" output
	shift

	rm -f /tmp/ran
	output=$(errors_out "$@" -- touch /tmp/ran 2>&1) || { echo "$output"; return 1; }
	matches "$output" "$pattern" && [ ! -e /tmp/ran ]
}

for option in "-C 0" "-p 1" "-t 1" "-G group" -A "-e cs" "-M bw_rx_mwr" -d; do
	check "option $option" rejects "unknown switch .$(printf %s "$option" | cut -c2)" perf iostat nvme0n1 $option
done
check "option -r 2" rejects "Leave out -r" perf iostat -r 2
check "option --no-scale" rejects "Leave out --no-scale" perf stat --iostat --no-scale
check "perf stat record" rejects "record cannot take --iostat" perf stat record --iostat=nvme0n1
for separator in '' '"' ',"' '
'; do
	check "a separator that makes CSV unreadable" fails "separator of -x cannot" -x "$separator"
done

# keeps_file ARG...: the file of -o is as it was, though perf iostat had reached that option.
keeps_file() { errors_out perf iostat -o /tmp/kept "$@" && equal "$(cat /tmp/kept)" kept; }

for bad in "--interval-count 2" "--timeout 5" "-I 10 --timeout 100" "-j -x," "--log-fd 2" --bogus \
	--interval-clear "--control nonsense" "--pre false" nvme6n1 "-- no-such-program" "list -I 10"; do
	check "$bad leaves the file of -o alone" keeps_file $bad
done

few_files() { sh -c "ulimit $1 20; exec perf iostat -x, -- touch /tmp/ran"; }
check "too few open files" refused "needs [0-9]+ open files.* limit is 20.*ulimit -n" few_files -n
check "a soft limit is raised" equal "$(few_files -Sn 2>&1 | grep -Ec '^0000:00:1[07]\.0,.*,exact,')" 2
check "a report that cannot be written" refused "Cannot write.*No space" perf iostat -j -o /dev/full true
check "a list that cannot be written" refused "Cannot write.*No space" perf iostat list -j -o /dev/full

check "two views" fails "cannot take --rate" --rate --latency
check "list with a command" fails "cannot take a command" list
check "--rate without --iostat" refused "need --iostat" perf stat --rate touch /tmp/ran
check "too little privilege" refused "No permission.*root" su nobody -c "perf iostat -- touch /tmp/ran"
check "list needs no privilege" matches "$(su nobody -c "perf iostat list")" nvme0n1
echo 0 >/proc/sys/kernel/perf_event_paranoid
check "the advice on privilege works" matches "$(su nobody -c "perf iostat nvme0n1 true" 2>&1)" 100.00%

echo 0 >/sys/devices/system/cpu/cpu0/online
for command in iostat "stat --iostat"; do
	check "with CPU 0 offline, perf $command prints records only" \
		equal "$(perf $command -j nvme0n1,nvme3n1 true 2>&1 | cut -c1 | xargs)" "{ {"
done

rmmod hisi_pcie_pmu
check "no PMU" fails "no PCIe PMU.*load its driver" nvme0n1
check "no PMU to list" refused "no PCIe PMU" perf iostat list
finish
