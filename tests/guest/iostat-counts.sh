# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# shellcheck disable=SC2086 # lists, and constants with no space
# On the machine "iostat": traffic lands in the right row and column of each view.
# shellcheck source=tests/guest/iostat-lib.sh
. /tests/iostat-lib.sh

PMU0=hisi_pcie0_core0
FIRST=0000:00:08.0 SECOND=0000:00:0a.0 NIC=0000:00:0c.0 LAST=0000:00:0f.0
SWITCH=0000:00:10.0 OTHER_LAST=0000:00:17.0
LEFT=$(cat /sys/class/nvme/nvme3/address) RIGHT=$(cat /sys/class/nvme/nvme4/address)
BYTES="inbound_read_bytes inbound_write_bytes outbound_read_bytes outbound_write_bytes"
FRAMES=500 FRAME_SIZE=1000

# Disks. Commands and lists of pages make a little traffic in the other direction.
little() { between "$(field "$1" "$2")" 1 $(($3 * MIB / 100)); }

measure "$(reads nvme0n1 32) & $(writes nvme2n1 24) & $(writes nvme3n1 16) & $(reads nvme5n1 8) & wait" \
	nvme0n1,nvme2n1,$SWITCH,nvme5n1
check "a disk read on the first port is an inbound write" moved $FIRST inbound_write_bytes 32
check "a disk write on the last port is an inbound read" moved $LAST inbound_read_bytes 24
check "a disk write on the other PMU's first port" moved $SWITCH inbound_read_bytes 16
check "a disk read on the other PMU's last port" moved $OTHER_LAST inbound_write_bytes 8
check "a disk read is no inbound read" little $FIRST inbound_read_bytes 32
check "a disk write is no inbound write" little $LAST inbound_write_bytes 24
check "doorbells are outbound writes" little $FIRST outbound_write_bytes 32
check "two ports on a PMU are exact" equal "$(fields $FIRST status counted_percent)" exact,100.00
check "a port's row names the disks below it" equal "$(field $SWITCH devices)" "nvme3n1 nvme4n1"

measure "pmu-inject $PMU0 send rx-mwr $SECOND 1 1000; pmu-inject $PMU0 send tx-cpl $SECOND 2 1000
	pmu-inject $PMU0 send rx-cpl $SECOND 3 1000; pmu-inject $PMU0 send tx-mwr $SECOND 4 1000" \
	nvme1n1,nvme0n1
check "exact packets give exact bytes in each column" equal "$(fields $SECOND $BYTES)" 8000,4000,12000,16000
check "an idle port is 0" equal "$(fields $FIRST $BYTES status)" 0,0,0,0,exact

measure "$(reads nvme3n1 32) & $(reads nvme4n1 8) & wait" nvme3n1,nvme4n1,$SWITCH
check "behind a switch, the busy disk has its own figure" moved "$LEFT" inbound_write_bytes 32
check "behind a switch, the quiet disk has its own figure" moved "$RIGHT" inbound_write_bytes 8
check "their port has the sum" moved $SWITCH inbound_write_bytes 40
check "their outbound traffic is unknown" \
	equal "$(fields "$LEFT" outbound_read_bytes outbound_write_bytes status)" ,,exact
measure "$(writes nvme3n1 8) & $(writes nvme4n1 32) & wait" nvme3n1,nvme4n1
check "behind a switch, writes to one disk" moved "$LEFT" inbound_read_bytes 8
check "behind a switch, writes to the other" moved "$RIGHT" inbound_read_bytes 32
check "the table has dashes for them" \
	matches "$(perf iostat nvme3n1 -- true 2>&1)" "^$LEFT +0.000 +0.000 +- +- +100.00% +nvme3n1$"

# For each frame the NIC reads a 16-byte descriptor, writes it back and then its 4-byte status,
# and sends up to two 4-byte interrupts. Timers add a few more. The frame itself may take a word
# more than its size: for an unaligned start when sent, and for its checksum when received.
ip link set eth0 up
ip link set eth1 up
wait_for_link eth0 && wait_for_link eth1
least=$((FRAMES * FRAME_SIZE)) most=$((FRAMES * (FRAME_SIZE + 4)))
reading=$((FRAMES * 16)) writing=$((FRAMES * (16 + 4 + 2 * 4) + 256))
measure "send-frames eth0 eth1 $FRAMES $FRAME_SIZE" eth0
check "sent frames are inbound reads" \
	between "$(field $NIC inbound_read_bytes)" $least $((most + reading))
check "sent frames are no inbound writes" between "$(field $NIC inbound_write_bytes)" 1 $writing
measure "send-frames eth1 eth0 $FRAMES $FRAME_SIZE" eth0
check "received frames are inbound writes" \
	between "$(field $NIC inbound_write_bytes)" $least $((most + writing))
check "received frames are no inbound reads" between "$(field $NIC inbound_read_bytes)" 1 $reading

# Intervals.
measure "$(reads nvme0n1 16); $(after_an_interval); $(reads nvme0n1 16); $(after_an_interval)
	$(reads nvme0n1 16)" nvme0n1 -I 50 --summary
check "intervals add up to the total" intervals_add_up $FIRST 3
check "that total is the transfer" moved $FIRST inbound_write_bytes 48
measure "$(reads nvme0n1 16)" nvme0n1 -I 60000 --summary
check "a run that is shorter than its interval is printed" intervals_add_up $FIRST 1
check "and loses nothing" moved $FIRST inbound_write_bytes 16

# With -I 1, perf spends its time printing, so the workload tends to end outside poll().
ends_are_counted() {
	for _ in 1 2 3 4 5 6 7 8; do
		perf iostat -x, -o $CSV -I 1 --summary nvme0n1,nvme3n1,nvme4n1 -- \
			pmu-inject $PMU0 send rx-mwr $FIRST 1 1000 || return
		equal "$(fields $FIRST inbound_write_bytes)" 4000 && intervals_add_up $FIRST 1 || return
	done
}
check "traffic at the very end is in the last interval" ends_are_counted

# Rates. Each link here is 2.5 GT/s x1, which carries 250 MB/s. One that carries more is nominal.
# rate_fits FIELD UNIT AMOUNT: to within 1%, and the field's rounding to two decimals or more.
rate_fits() {
	# shellcheck disable=SC2046 # the two bounds
	between "$(field $FIRST "$1")" $(field $FIRST seconds |
		awk "{ rate = $3 / $2 / \$1; print rate * 0.99 - 0.005, rate * 1.01 + 0.005 }")
}

measure "pmu-inject $PMU0 send rx-mwr $FIRST 250 100000; pmu-inject $PMU0 send rx-cpl $FIRST 250 50000
	pmu-inject $PMU0 send tx-cpl $FIRST 250 20000; pmu-inject $PMU0 send tx-mwr $FIRST 250 10000
	sleep 1" nvme0n1 --rate
check "the link's capacity" equal "$(field $FIRST link_mib_s)" 238.419
check "the rate times the time is the megabytes sent" rate_fits inbound_write_mib_s 1048.576 100000
check "the share of the link to the host" rate_fits to_host_percent 2500 150000
check "the share of the link to the device" rate_fits to_device_percent 2500 30000

# QEMU's links have one speed, so this one only claims to get faster and then slower.
echo 2.5 >/tmp/speed
for end in $FIRST 0000:01:00.0; do mount --bind /tmp/speed /sys/bus/pci/devices/$end/current_link_speed; done
measure "for s in 2.5 5.0 2.5; do echo \$s 1<>/tmp/speed; $(after_an_interval); done" nvme0n1 --rate -I 50 --summary
check "intervals follow the link's speed, and the total has the highest" \
	equal "$(field $FIRST link_mib_s | uniq | xargs)" "238.419 476.837 238.419 476.837"

# Latency.
mean_latencies() { grep ",$1,.*,rx_mwr," $CSV | cut -d, -f5 | sort -u | xargs; }
busy_intervals() { grep -c ",$1,.*,rx_mwr,[1-9]" $CSV; }

pmu-inject $PMU0 latency $FIRST 250
pmu-inject $PMU0 latency $LAST 900
# Cycles and packets are read one after the other, so perf is stopped while packets arrive.
measure "for i in 1 2 3; do
		kill -STOP \$PPID; export status=/proc/\$PPID/status; $(awaits "grep -q stopped \$status")
		$(reads nvme0n1 4); $(reads nvme2n1 4)
		kill -CONT \$PPID; $(after_an_interval); $(after_an_interval)
	done" nvme0n1,nvme2n1 --latency -I 100
check "one port has its latency in each interval" equal "$(mean_latencies $FIRST)" 250.000
check "another port has its own" equal "$(mean_latencies $LAST)" 900.000
check "in several intervals" between "$(busy_intervals $LAST)" 3 1000
check "an interval with no packets has no mean" matches "$(cat $CSV)" ",$FIRST,nvme0n1,rx_mwr,,0,"
table=$(perf iostat --latency nvme0n1,nvme3n1 -- pmu-inject $PMU0 send tx-mrd $FIRST 1 77 2>&1)
check "the table has the mean and the packets" matches "$table" "^$FIRST +tx_mrd +250.0 +77 +100.00%"
check "the table has a dash for no packets" matches "$table" "^$FIRST +rx_mwr +- +0 +100.00%"
check "the table has dashes for a shared port" matches "$table" "^$LEFT +rx_mwr +- +- +- +nvme3n1$"
check "so it has if that is the only target" \
	matches "$(perf iostat --latency nvme3n1 -- true 2>&1)" 'Name the root port instead'

# Four busy ports on eight counters.
FOUR=nvme0n1,nvme1n1,eth0,nvme2n1
busy() {
	echo "$(reads nvme0n1 "$1") & $(reads nvme1n1 "$1") & $(reads nvme2n1 "$1") &
		send-frames eth1 eth0 $FRAMES $FRAME_SIZE & wait"
}

# Without scaling, a figure would be about half of the transfer.
estimated() {
	equal "$(field "$1" status)" estimate && between "$(field "$1" counted_percent)" 25 75 &&
		near "$(field "$1" inbound_write_bytes)" $((256 * MIB)) 5
}

measure "$(busy 256)" $FOUR
for port in $FIRST $SECOND $LAST; do
	check "of four busy ports, $port is scaled and marked" estimated "$port"
done
check "so is the NIC" equal "$(field $NIC status)" estimate
check "the table marks every estimate" matches "$(perf iostat $FOUR -- sleep 0.3 2>&1)" \
	"^$FIRST( +~0.000){4} +[0-9]{2}\.[0-9]{2}% +nvme0n1$"
measure "$(busy 16)" $FOUR --inbound
for port in $FIRST $SECOND $LAST; do
	check "--inbound counts $port exactly" moved "$port" inbound_write_bytes 16
done
check "and the NIC" \
	between "$(field $NIC inbound_write_bytes)" $least $((most + writing))
check "all four of them, all the time" equal "$(grep -c ',100.00,exact,' $CSV)" 4

# Counters that someone else holds.
pinned=$(seq -s, 8 | sed "s|[0-9]|$PMU0/rx_mrd_flux,port=&/D|g")
starved() { perf stat -o /dev/null -e "$pinned" -- perf iostat nvme0n1 "$@" -- true 2>&1; }
check "a port that never got a counter has the kernel's figures" matches "$(starved -x,)" ",indirect,.*,kernel$"
check "or none, with --source pmu" matches "$(starved -x, --source pmu)" ",,,,,[0-9.]+,0.00,not-counted,"
check "nor has it in the table" matches "$(starved --source pmu)" "^$FIRST( +<not counted>){4} +0.00%"
finish
