# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Usage: selfcheck.sh [--slow]
# Runs pcie_pmu_selfcheck on the machine of that name.
# shellcheck source=tests/guest/tap.sh
. /tests/tap.sh

PMU0=hisi_pcie0_core0 PMU1=hisi_pcie0_core1 PMU2=hisi_pcie0_core2
DRIVER=/sys/bus/pci/drivers/hisi_pcie_pmu
FACTS=9

# reports DISK STATUS [FACT:VERDICT]...: the self-check ends so, and every fact not named held.
reports() {
	local disk="$1" expected="$2" status
	shift 2

	pcie_pmu_selfcheck "$disk" >/tmp/report 2>&1
	status=$?
	cat /tmp/report
	equal "$(sed -En 's/^([a-z-]+): (FALSE|undecided) .*/\1:\2/p' /tmp/report | xargs)" "$*" &&
		equal "$(grep -c '^[a-z-]*: held ' /tmp/report)" $((FACTS - $#)) &&
		equal "$status" "$expected"
}

# scans STATUS ARGUMENT...
scans() {
	local expected="$1"
	shift

	pcie_pmu_selfcheck "$@" >/tmp/report 2>&1
	equal $? "$expected" || { cat /tmp/report; return 1; }
}

# The model makes up the first and the last of the codes that the scan tries.
finds_made_up_codes() {
	with "busy-code=0xff33 idle-code=0x0009" scans 0 "$@" &&
		equal "$(grep -E '^0x|codes:' /tmp/report)" "0x0009: does not follow the disk (bus utilisation)
0xff33: follows the disk (buffer occupancy)
2560 codes: 2 implemented, 1 following the disk"
}

scan_beside_perf() {
	perf stat -o /dev/null -e "$PMU0/tx_mwr_flux/D" -- \
		sh -c 'pcie_pmu_selfcheck --scan nvme0n1; echo "status $?"' >/tmp/report
	report_has '^9 held' && report_has 'Is perf running' && report_has '^status 3$' &&
		! grep 'codes:' /tmp/report
}

report_has() { matches "$(cat /tmp/report)" "$1"; }
report_lacks() { report_has '^[0-9]+ held' && ! grep -E "$1" /tmp/report; }
fits_a_mail() { report_lacks '.{73}|[^ -~]'; }

# only_questions FACT VERDICTS: FACT gets one of VERDICTS for nvme0n1, and no other fact is false.
# This suits background traffic, whose timing may leave other facts undecided.
only_questions() {
	pcie_pmu_selfcheck nvme0n1 >/tmp/report
	report_has "^$1: ($2)" && ! grep -v "^$1:" /tmp/report | grep FALSE
}

# with "SETTING=VALUE..." COMMAND...: on every PMU, which are restored afterwards.
with() {
	local pmu setting status

	for pmu in $PMU0 $PMU1 $PMU2; do
		for setting in $1; do
			pmu-inject "$pmu" set "${setting%=*}" "${setting#*=}" || return
		done
	done
	shift
	"$@"
	status=$?
	for pmu in $PMU0 $PMU1 $PMU2; do
		pmu-inject "$pmu" restore || return
	done
	return "$status"
}

# amid KIND REQUESTER COMMAND...: 4 KiB of that kind cross nvme0n1's link at each access to the PMU's registers.
amid() {
	pmu-inject "$PMU0" send "$1" 00:08.0 1024 0 "$2" && pmu-inject "$PMU0" repeat-on-access &&
		shift 2 && "$@"
}

# beside BACKGROUND COMMAND...: BACKGROUND repeats while COMMAND runs.
beside() {
	local status

	touch /tmp/go-on
	(while [ -e /tmp/go-on ]; do $1; done) >/dev/null 2>&1 &
	shift
	"$@"
	status=$?
	rm /tmp/go-on
	wait
	return "$status"
}

# crowded COMMAND...: runs it while other users want more slots than the PMU has.
crowded() {
	# shellcheck disable=SC2046 # one word for each argument
	perf stat -o /dev/null $(seq 9 | sed "s|.*|-e $PMU0/rx_mwr_flux,thr_len=&/|") -- \
		sh -c 'touch /tmp/go-on; while [ -e /tmp/go-on ]; do sleep 0.1; done' &
	eventually test -e /tmp/go-on && beside "sleep 0.1" "$@"
}

# refuses MESSAGE COMMAND...: with one line, and no report.
refuses() {
	local message="$1" status
	shift

	"$@" >/tmp/stdout 2>/tmp/stderr
	status=$?
	matches "$(cat /tmp/stderr)" "^pcie_pmu_selfcheck: $message" &&
		equal "$(wc -l </tmp/stderr)" 1 && equal "$(cat /tmp/stdout)" "" && equal "$status" 1
}

# The disk's content, and how many writes, discards and flushes it has had.
fingerprint() {
	dd if=/dev/nvme2n1 bs=1M iflag=direct 2>/dev/null | md5sum
	cat /sys/block/nvme2*/stat | awk '{ print $5, $12, $16 }'
}

# The first partition has 1 MiB, which is less than one run reads. The second has one sector.
make_partitions() {
	{
		head -c 446 /dev/zero
		printf '\0\0\0\0\203\0\0\0\0\10\0\0\0\10\0\0'
		printf '\0\0\0\0\203\0\0\0\0\20\0\0\1\0\0\0'
		head -c 32 /dev/zero
		printf '\125\252'
		yes | head -c $((4 * 1024 * 1024 - 512))
	} | dd of=/dev/nvme2n1 bs=1M conv=fsync && blockdev --rereadpt /dev/nvme2n1
}

# as_if_in_sysfs DIR COMMAND...: /dev/mock is a disk whose directory in sysfs is DIR.
as_if_in_sysfs() {
	local status

	mount -t tmpfs none /sys/dev/block && ln -s "$1" /sys/dev/block/240:0 || return
	shift
	"$@"
	status=$?
	umount /sys/dev/block && return "$status"
}

rebind() { echo "$1" >$DRIVER/unbind && echo "$1" >$DRIVER/bind; }

check "every fact holds on the model" reports nvme0n1 0
sed 's/^/# /' /tmp/report
check "the report names the kernel" report_has "^kernel: +$(uname -r) aarch64$"
check "and the PMU" report_has "^PMU: +$PMU0 at 0000:00:01.0"
check "and its identifier" report_has '^identifier: 0x47$'
check "and the disk" report_has '^disk: +nvme0n1 at 0000:01:00.0 .* below 0000:00:08.0$'
check "it says what the first port cannot show" report_has 'first port'
check "the sum takes in a second port" report_has '^    event=0x2004,port=0x101: 256 to 256,'
check "it fits a mail: plain text, 72 columns" fits_a_mail
check "it scans nothing unasked" report_lacks '[Ss]can'
check "it says that this PMU cannot tell the port rules apart" report_has 'Both known rules give'
check "and which PMU can" equal "$(grep 'tell them apart' /tmp/report | xargs)" \
	"A disk below $PMU2 would tell them apart."

check "a disk behind a switch, by its path" reports /dev/nvme1n1 0

empty=$(fingerprint)
check "a disk gets data and partitions" make_partitions
written=$(fingerprint)
check "which shows in its fingerprint" test "$written" != "$empty"
check "that disk is multipath" matches "$(readlink -f /sys/block/nvme2n1)" /virtual/nvme-subsystem/
check "a multipath disk, on a later port" reports nvme2n1 0
check "whose bit it confirms" report_has 'port=0x40\. The bits that count it are 0x40\.'
ln -s /dev/nvme2n1p1 /tmp/by-id
check "a small partition of it, through a link" reports /tmp/by-id 0
check "neither run wrote to the disk" equal "$(fingerprint)" "$written"

check "port-shift=2" with port-shift=2 reports nvme0n1 2 port-bit:FALSE
check "it finds the true bit" report_has 'port=0x1\. The bits that count it are 0x4\.'
check "which fits no rule" report_has 'neither known rule'
check "a PMU for which the port rules differ" reports nvme4n1 0
check "confirms the driver's rule" report_has "The rule is 2 x \(device - the PMU's lowest\)"
check "port-rule=1" with port-rule=1 reports nvme4n1 2 port-bit:FALSE
check "it names the other rule" report_has 'The rule is 2 x \(device mod 8\)'
check "port-rule=1 where the rules agree" with port-rule=1 reports nvme2n1 0
check "port-sum=0" with port-sum=0 reports nvme0n1 2 port-sum:FALSE dl-sum:FALSE
check "port-sum=2, on the first port" with port-sum=2 reports nvme0n1 2 port-sum:FALSE dl-sum:FALSE
check "dl-sum=0" with dl-sum=0 reports nvme0n1 2 dl-sum:FALSE
check "dl-sum=2, on the first port" with dl-sum=2 reports nvme0n1 2 dl-sum:FALSE
check "dl-sum=2, on a later port, by what is sent" with "dl-sum=2 has-rx-dl=0" \
	reports nvme2n1 2 rx-dl:FALSE dl-sum:FALSE
check "latency-mask=0" with latency-mask=0 reports nvme0n1 2 latency-mask:FALSE
check "completion-filter=0" with completion-filter=0 reports nvme0n1 2 completion-filter:FALSE
check "time-unit-ns=1024" with time-unit-ns=1024 reports nvme0n1 2 time-unit:FALSE
check "it finds the true unit" report_has 'between 10[12][0-9]\.[0-9] and 10[23][0-9]\.[0-9] ns'
check "has-rx-dl=0" with has-rx-dl=0 reports nvme0n1 2 rx-dl:FALSE
check "has-tx-dl=0" with has-tx-dl=0 reports nvme0n1 2 tx-dl:FALSE
check "has-tx-cfg=0" with has-tx-cfg=0 reports nvme0n1 2 tx-cfg:FALSE
check "several false facts at once" with "port-shift=13 port-sum=0 time-unit-ns=10" \
	reports nvme2n1 2 port-bit:FALSE port-sum:FALSE time-unit:FALSE dl-sum:FALSE

check "the scan finds the model's made-up codes, and no other" finds_made_up_codes --scan nvme2n1
sed -n '/^Scan/,$s/^/# /p' /tmp/report
check "its report fits a mail too" fits_a_mail
check "it wrote nothing" equal "$(fingerprint)" "$written"

check "a little other traffic on the port changes nothing" with "" amid rx-mwr 01:00.0 reports nvme0n1 0
check "nor does a busy disk on another port" \
	beside "dd if=/dev/nvme1n1 of=/dev/null bs=1M iflag=direct" reports nvme2n1 0
check "another requester's completions hide the filter, but not a missing event" \
	with has-tx-dl=0 amid tx-cpl 00:08.0 reports nvme0n1 2 completion-filter:undecided tx-dl:FALSE
check "writes to the disk hide the filter, and make nothing false" \
	beside "dd if=/dev/zero of=/dev/nvme0n1 bs=1M oflag=direct" only_questions completion-filter undecided
check "a flood under the driver's bit does not pass for the disk" with port-shift=8 \
	beside "pmu-inject $PMU0 send rx-mwr 00:0c.0 1024 512" only_questions port-bit 'FALSE|undecided'

undecided=$(printf '%s:undecided ' port-bit port-sum completion-filter time-unit rx-dl tx-dl tx-cfg \
	dl-sum latency-mask)
# shellcheck disable=SC2086 # one word for each fact
check "a PMU that is full decides nothing" crowded reports nvme0n1 3 $undecided
check "and the report says why" report_has 'Is perf running'
check "a scan that shares the PMU with one other event is undecided" scan_beside_perf

pmu-inject $PMU0 set reported-bdf 0x00c00080 && rebind 0000:00:01.0
check "of two PMUs that claim a port, it takes the one that sees it" reports nvme1n1 0
# shellcheck disable=SC2086 # one word for each fact
check "a PMU that does not see the disk decides nothing" reports nvme3n1 3 $undecided
pmu-inject $PMU0 restore && rebind 0000:00:01.0

check "--help" matches "$(pcie_pmu_selfcheck --help)" '^usage: pcie_pmu_selfcheck DISK$'
check "no argument" refuses 'give the name of one disk' pcie_pmu_selfcheck
check "two disks" refuses 'give the name of one disk' pcie_pmu_selfcheck nvme0n1 nvme1n1
check "an option" refuses 'give the name of one disk' pcie_pmu_selfcheck --write
check "--scan with no disk" refuses 'give the name of one disk' pcie_pmu_selfcheck --scan
check "no such disk" refuses 'cannot find /dev/sdz: No such file' pcie_pmu_selfcheck sdz
check "a long name" refuses 'that name is too long' pcie_pmu_selfcheck "$(seq -s '' 500)"
check "a controller" refuses '/dev/nvme0 is not a disk' pcie_pmu_selfcheck nvme0
check "a tiny partition" refuses 'nvme2n1p2 is smaller than 128 KiB' pcie_pmu_selfcheck nvme2n1p2
check "a port with no PMU" refuses 'no PMU covers 0000:00:18.0' pcie_pmu_selfcheck nvme3n1
check "not root" refuses 'cannot open /dev/nvme0n1: Permission denied' \
	su nobody -c 'pcie_pmu_selfcheck nvme0n1'

mknod /dev/mock b 240 0
mkdir -p /tmp/dm-0 /tmp/nvme9n1/device
ln -s /sys/class/nvme/nvme0 /sys/class/nvme/nvme1 /tmp/nvme9n1/device
check "a virtual disk" as_if_in_sysfs /tmp/dm-0 refuses 'dm-0 is not on PCI' pcie_pmu_selfcheck mock
check "a disk with two paths" as_if_in_sysfs /tmp/nvme9n1 \
	refuses 'nvme9n1 has 2 controllers' pcie_pmu_selfcheck mock
check "a disk on the root bus" as_if_in_sysfs /sys/bus/pci/devices/0000:00:04.0 \
	refuses '.* is not below a root port' pcie_pmu_selfcheck mock

rmmod hisi_pcie_pmu
check "no driver" refuses 'there is no HiSilicon PCIe PMU' pcie_pmu_selfcheck nvme0n1
modprobe hisi_pcie_pmu_legacy
check "every fact holds under the legacy driver" reports nvme2n1 0
check "which the report names" report_has '^driver: +hisi_pcie_pmu_legacy$'
[ "${1-}" != --slow ] || check "the scan works there too" finds_made_up_codes nvme2n1 --scan
finish
