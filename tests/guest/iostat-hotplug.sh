# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# shellcheck disable=SC2086 # lists, and constants with no space
# On the machine "iostat": rows follow devices that come and go, and say so.
# shellcheck source=tests/guest/iostat-lib.sh
. /tests/iostat-lib.sh

FIRST=0000:00:08.0 SECOND=0000:00:0a.0 SWITCH=0000:00:10.0 SIXTH=0000:00:17.0 LAST=0000:00:18.0
address_of() { cat "/sys/class/nvme/$1/address"; }
DISK0=$(address_of nvme0) DISK1=$(address_of nvme1) LEFT=$(address_of nvme3) RIGHT=$(address_of nvme4)
now() { must sh -c "$1"; }

now "$(removes $RIGHT)"
measure "$(finds nvme4n1); $(reads nvme4n1 16)" nvme3n1
check "a port whose disk gets a neighbour says so, and names both" \
	equal "$(fields $SWITCH status devices whole_port)" "changed,nvme3n1 nvme4n1,true"
check "the disk gets a row without the neighbour's traffic" \
	equal "$(fields $LEFT inbound_write_bytes status)" 0,changed

now "$(removes $RIGHT)"
measure "kill -STOP \$PPID; $(finds nvme4n1); $(reads nvme4n1 16); $(removes $RIGHT); kill -CONT \$PPID" nvme3n1
check "a neighbour that came and went unseen is not exact either" equal "$(field $SWITCH status)" changed
now "$(finds nvme4n1)"

for OPTIONS in --source=kernel ''; do
	now "$(removes $RIGHT)"
	measure "kill -STOP \$PPID; $(finds nvme4n1); $(reads nvme4n1 16); kill -CONT \$PPID; $(after_a_look)"
	check "a disk keeps what it read before it was seen ${OPTIONS:-by default}" \
		equal "$(awk -F, 'NR > 1 { sum += $4 } END { print int(sum / 1048576) }' $CSV)" 16
done

# with_limit OPTION: adds a disk to a run whose limit of open files just suffices without it.
with_limit() {
	local limit

	now "$(removes "$(address_of nvme5)")"
	rm -f $CSV
	limit=$(sh -c "ulimit -n 12; exec perf iostat true" 2>&1 | sed -En 's/.*needs ([0-9]+) open.*/\1/p')
	sh -c "ulimit $1 $limit; exec \"\$@\"" - perf iostat -x, -o $CSV -I 20 -- sh -c \
		"$(finds nvme5n1); $(after_an_interval); $(after_an_interval)
		grep -q 'open files *$limit ' /proc/\$PPID/limits && echo not raised" 2>&1
}
check "a disk that is added gets the files that it needs" equal "$(with_limit -Sn) $(fields $SIXTH status)" " exact"
check "or one warning, if their limit cannot be raised" \
	equal "$(with_limit -n | grep -c 'open files') $(fields $SIXTH status)" "1 indirect"

measure "$(reads nvme4n1 8); $(after_an_interval); $(removes $RIGHT); $(after_an_interval)" \
	nvme4n1 -I 20 --summary
# The disk goes before its function, and intervals may end in between.
check "a disk that is removed from a switch says so" matches "$(statuses $RIGHT)" "^exact( changed| exact)* removed$"
check "its later intervals have no figures" \
	matches "$(field $RIGHT inbound_write_bytes | paste -sd,)" '^[0-9].*,,[0-9]+$'
check "its total has those from before" moved $RIGHT inbound_write_bytes 8
now "$(finds nvme4n1)"

measure "$(removes $DISK0)" nvme0n1
check "so does a disk that has a port to itself" equal "$(fields $FIRST status devices)" removed,nvme0n1
now "$(finds nvme0n1)"
check "and so does the table" matches "$(perf iostat nvme0n1 sh -c "$(removes $DISK0)" 2>&1)" \
	"^$FIRST( +![0-9.]+){4} .* nvme0n1$"
now "$(finds nvme0n1)"

measure "echo $DISK0 >/sys/bus/pci/drivers/nvme/unbind" nvme0n1
check "a disk that loses its driver is not exact" equal "$(field $FIRST status)" changed
now "echo $DISK0 >/sys/bus/pci/drivers/nvme/bind; $(finds nvme0n1)"

# That leaves one disk and three empty ports on the first PMU.
for dev in $DISK1 "$(address_of nvme2)" "$(basename "$(readlink /sys/class/net/eth0/device)")"; do
	now "$(removes $dev)"
done
measure "$(reads nvme0n1 4)"
check "empty ports take no counters" equal "$(field $FIRST status)" exact
check "so a short transfer is right" moved $FIRST inbound_write_bytes 4
check "they keep their zero rows" \
	equal "$(fields $SECOND devices inbound_read_bytes outbound_write_bytes status)" ,0,0,exact
check "but leave the table" equal "$(perf iostat --source pmu true 2>&1 | grep -Eo '^0000:00:0.\.0')" $FIRST
check "unless they are named" matches "$(perf iostat $SECOND true 2>&1)" "^$SECOND( +0.000){4} +100.00% +-$"

# Probing one device alone keeps its name known.
echo 0 >/sys/bus/pci/drivers_autoprobe
measure "$(after_an_interval); echo 1 >/sys/bus/pci/devices/$SECOND/rescan
	echo $DISK1 >/sys/bus/pci/drivers_probe; $(awaits "[ -b /dev/nvme1n1 ]")
	$(after_an_interval); $(after_an_interval); $(reads nvme1n1 8)" $SECOND -I 20 --summary
check "a disk that is added to an empty port is marked" matches "$(statuses $SECOND)" "^exact( changed( estimate| rough)* exact)+ changed$"
check "and named" equal "$(field $SECOND devices | uniq | xargs)" nvme1n1
check "and counted" moved $SECOND inbound_write_bytes 8

pmu-inject 0000:00:02.0 set reported-bdf 0x00c00088
rebind 0000:00:02.0
measure "$(removes $LAST)" nvme6n1
check "a port that is removed says so" equal "$(fields $LAST status devices)" removed,nvme6n1
finish
