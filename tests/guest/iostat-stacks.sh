# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# On the machine "stacks" and Debian's kernel: devices and files that are built on other devices.
# Each stands for its hardware, and the kernel's counters have each of its bytes once.
# shellcheck source=tests/guest/iostat-lib.sh
. /tests/iostat-lib.sh

DISK0=0000:00:08.0 DISK1=0000:00:09.0 PATH0=0000:00:0f.0 PATH1=0000:00:10.0 NIC=0000:00:11.0
IGB=0000:00:12.0 UNCOVERED=0000:00:18.0 POOL="/mnt/my pool"

# make_raid0 DISK DISK
make_raid0() {
	local md=/sys/block/md0/md slot=0 disk

	echo md0 >/sys/module/md_mod/parameters/new_array
	echo raid0 >$md/level
	echo 2 >$md/raid_disks
	echo $((512 << 10)) >$md/chunk_size
	echo none >$md/metadata_version
	for disk; do
		cat "/sys/block/$disk/dev" >$md/new_dev
		echo $((128 << 10)) >"$md/dev-$disk/size"
		echo $slot >"$md/dev-$disk/slot"
		slot=$((slot + 1))
	done
	echo active >$md/array_state
}

# total FIELD: of all rows.
total() { echo $(($(for row in $(rows); do field "$row" "$1"; done | paste -sd+))); }

# rise FILE FIELD: the bytes of the real disks, between the two copies of /proc/diskstats in FILE.
rise() {
	awk -v n="$2" '$3 ~ /^nvme([014]|2c[0-9]+)n1$/ { sum += seen[$3]++ ? $n : -$n }
		END { printf "%.0f\n", 512 * sum }' "$1"
}

# agrees_on FIO_WAY FIELD DISKSTATS_FIELD SLACK
agrees_on() {
	local by_fio

	by_fio=$(jq ".jobs[0].$1.io_bytes" /tmp/fio.json)
	echo "# $1: fio $by_fio, /proc/diskstats $(rise /tmp/inner "$3"), perf iostat $(total "$2")" >&3
	between "$by_fio" "$MIB" $((4 * MIB)) && between "$(total "$2")" "$by_fio" $((by_fio + $4)) &&
		between "$(total "$2")" "$(rise /tmp/inner "$3")" "$(rise /tmp/outer "$3")"
}

# counts_fio PATH ADDRESSES [SLACK]: a file system adds up to SLACK bytes of its own, at any time.
# So there are readings of /proc/diskstats both within the run and around it.
counts_fio() {
	sync
	cat /proc/diskstats >/tmp/outer
	measure "cat /proc/diskstats >/tmp/inner &&
		fio --name=mixed --filename='$1' --size=4M --bs=64k --direct=1 --rw=randrw --rwmixread=60 \
			--invalidate=0 --output-format=json --output=/tmp/fio.json &&
		cat /proc/diskstats >>/tmp/inner" "$1" --source kernel || return
	cat /proc/diskstats >>/tmp/outer
	equal "$(rows)" "$2" && agrees_on read inbound_write_bytes 6 "${3-0}" &&
		agrees_on write inbound_read_bytes 10 "${3-0}"
}

make_file() { must dd if=/dev/zero of="$1" bs=1M count=4 conv=fsync status=none; }

exec 3>&1
must modprobe -a raid0 dm-mod bonding 8021q igbvf loop ext4 xfs overlay btrfs

echo round-robin >/sys/class/nvme-subsystem/nvme-subsys2/iopolicy
measure "$(reads nvme2n1 16)" nvme2n1
check "a multipath disk has a row for each path" equal "$(rows)" "$PATH0 $PATH1"
check "each is named after the disk" equal "$(field $PATH0 devices) $(field $PATH1 devices)" "nvme2n1 nvme2n1"
check "together their PMUs see the transfer" \
	between "$(total inbound_write_bytes)" $((16 * MIB)) $((16 * MIB * 101 / 100))
check "the kernel's counters have fio's bytes once" counts_fio /dev/nvme2n1 "$PATH0 $PATH1"

mkdir -p "$POOL" /mnt/merged /tmp/upper /tmp/work
must mke2fs -F /dev/nvme0n1 16384 >/dev/null
must mount -t ext4 /dev/nvme0n1 "$POOL"
make_file "$POOL/image"
check "a mount point stands for its disk" resolves "$POOL" $DISK0
check "so does fio's file, with fio's bytes" counts_fio "$POOL/image" $DISK0 $MIB
must /sbin/losetup --direct-io=on /dev/loop0 "$POOL/image"
check "and a loop device on that file" counts_fio /dev/loop0 $DISK0 $MIB
chmod 700 "$POOL"
check "even for a user who cannot reach the file" \
	matches "$(setpriv --reuid nobody perf iostat -x, loop0 true 2>&1)" "^$DISK0,"
rm "$POOL/image"
check "or if the file was deleted" resolves loop0 $DISK0
must losetup -d /dev/loop0
must eventually umount "$POOL"

must mkfs.xfs -qfK -l logdev=/dev/nvme1n1,size=64m /dev/nvme0n1
must mount -t xfs -o logdev=/dev/nvme1n1 /dev/nvme0n1 "$POOL"
check "XFS stands for the disk of its log too" resolves "$POOL" "$DISK0 $DISK1"
must umount "$POOL"

must mkfs.btrfs -qfK -d raid0 /dev/nvme0n1 /dev/nvme1n1
must mount -t btrfs -o device=/dev/nvme1n1 /dev/nvme0n1 "$POOL"
make_file "$POOL/image"
check "a file on btrfs stands for all its disks" counts_fio "$POOL/image" "$DISK0 $DISK1" $MIB
must mount -t overlay -o "lowerdir=$POOL,upperdir=/tmp/upper,workdir=/tmp/work" none /mnt/merged
check "an overlay for those of its layers" resolves /mnt/merged/image "$DISK0 $DISK1"
must umount /mnt/merged
must eventually umount "$POOL"

make_raid0 nvme0n1 nvme4n1
must dm-linear vg-data /dev/md0 64
check "md stands for its disks" counts_fio /dev/md0 "$DISK0 $UNCOVERED"
check "dm on md does too" counts_fio /dev/mapper/vg-data "$DISK0 $UNCOVERED"
measure "$(reads mapper/vg-data 16)" vg-data
check "a PMU sees one half of a stripe" moved $DISK0 inbound_write_bytes 8
check "and the kernel the half that is below no PMU" \
	equal "$(fields $DISK0 source) $(fields $UNCOVERED source inbound_write_bytes)" "pmu kernel,$((8 * MIB))"

# The bond sends on each NIC in turn, and the other one receives. Nothing else may send meanwhile.
echo 1 >/proc/sys/net/ipv6/conf/all/disable_ipv6
echo +eth0 >/sys/class/net/bond0/bonding/slaves
echo +eth1 >/sys/class/net/bond0/bonding/slaves
must ip link add link bond0 name bond0.7 type vlan id 7
must ip link set bond0 up
wait_for_link eth0
wait_for_link eth1
measure "send-frames bond0 bond0 200 1000" bond0 --source kernel
check "a bond stands for its NICs" equal "$(rows)" "$NIC $IGB"
# A NIC may count each frame's 4 bytes of checksum.
check "they have what it sent" between "$(total inbound_read_bytes)" 200000 200800
check "and what it received" between "$(total inbound_write_bytes)" 200000 200800
check "a VLAN on it stands for them too" resolves bond0.7 "$NIC $IGB"

PF=$(basename "$(readlink /sys/class/net/eth1/device)")
echo 1 >"/sys/bus/pci/devices/$PF/sriov_numvfs"
VF=$(basename "$(readlink "/sys/bus/pci/devices/$PF/virtfn0")")
check "a virtual function has its own row" resolves "$(ls "/sys/bus/pci/devices/$VF/net")" "$VF"
check "so has its physical function" resolves eth1 "$PF"
finish
