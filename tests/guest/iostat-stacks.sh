# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# On the machine "stacks" and Debian's kernel: devices that are built on other devices.
# shellcheck source=tests/guest/iostat-lib.sh
. /tests/iostat-lib.sh

DISK0=0000:00:08.0 DISK1=0000:00:09.0 PATH0=0000:00:0f.0 PATH1=0000:00:10.0 NIC=0000:00:11.0
IGB=$(basename "$(readlink /sys/class/net/eth1/device)")

make_raid0() {
	local md=/sys/block/md0/md slot

	echo md0 >/sys/module/md_mod/parameters/new_array
	echo raid0 >$md/level
	echo 2 >$md/raid_disks
	echo $((512 << 10)) >$md/chunk_size
	echo none >$md/metadata_version
	for slot in 0 1; do
		cat "/sys/block/nvme${slot}n1/dev" >$md/new_dev
		echo $((128 << 10)) >"$md/dev-nvme${slot}n1/size"
		echo $slot >"$md/dev-nvme${slot}n1/slot"
	done
	echo active >$md/array_state
}

modprobe -a raid0 dm-mod bonding 8021q igbvf loop ext4 overlay btrfs

echo round-robin >/sys/class/nvme-subsystem/nvme-subsys2/iopolicy
measure "$(reads nvme2n1 16)" nvme2n1
check "a multipath disk has a row for each path" equal "$(rows)" "$PATH0 $PATH1"
check "each is named after the disk" equal "$(field $PATH0 devices) $(field $PATH1 devices)" "nvme2n1 nvme2n1"
check "together they carry the transfer" between \
	$(($(field $PATH0 inbound_write_bytes) + $(field $PATH1 inbound_write_bytes))) \
	$((16 * MIB)) $((16 * MIB * 101 / 100))

measure "$(reads nvme2n1 16)" nvme2n1 --source kernel
check "the kernel's counters have it once" \
	equal $(($(field $PATH0 inbound_write_bytes) + $(field $PATH1 inbound_write_bytes))) $((16 * MIB))

mkdir -p "/mnt/my pool" /mnt/merged /tmp/upper /tmp/work
must mkfs.btrfs -qf /dev/nvme0n1 /dev/nvme1n1
must mount -o device=/dev/nvme1n1 /dev/nvme0n1 "/mnt/my pool"
mkdir "/mnt/my pool/layer"
truncate -s 1M "/mnt/my pool/layer/image"
check "a file on btrfs stands for all its disks" resolves "/mnt/my pool/layer/image" "$DISK0 $DISK1"
must mount -t overlay -o "lowerdir=/mnt/my pool/layer,upperdir=/tmp/upper,workdir=/tmp/work" none /mnt/merged
check "an overlay for those of its layers" resolves /mnt/merged/image "$DISK0 $DISK1"
must losetup /dev/loop0 "/mnt/my pool/layer/image"
check "a loop device for those of its file" resolves /dev/loop0 "$DISK0 $DISK1"
rm "/mnt/my pool/layer/image"
check "even if that was deleted" resolves loop0 "$DISK0 $DISK1"
must losetup -d /dev/loop0
must umount /mnt/merged
must eventually umount "/mnt/my pool"

make_raid0
dm-linear vg-data /dev/md0 64
check "md stands for its disks" resolves md0 "$DISK0 $DISK1"
check "dm on md does too" resolves /dev/mapper/vg-data "$DISK0 $DISK1"
measure "$(reads mapper/vg-data 16)" vg-data
check "one disk of a stripe carries half" moved $DISK0 inbound_write_bytes 8
check "the other disk carries the rest" moved $DISK1 inbound_write_bytes 8
measure "$(reads mapper/vg-data 16)" vg-data --source kernel
check "by the kernel's counters too" \
	equal "$(field $DISK0 inbound_write_bytes) $(field $DISK1 inbound_write_bytes)" "$((8 * MIB)) $((8 * MIB))"

echo 1 >"/sys/bus/pci/devices/$IGB/sriov_numvfs"
VF=$(basename "$(readlink "/sys/bus/pci/devices/$IGB/virtfn0")")
VF_NAME=$(ls "/sys/bus/pci/devices/$VF/net")
check "a virtual function has its own row" resolves "$VF_NAME" "$VF"
check "so has its physical function" resolves eth1 "$IGB"

echo +eth0 >/sys/class/net/bond0/bonding/slaves
echo +eth1 >/sys/class/net/bond0/bonding/slaves
ip link add link bond0 name bond0.7 type vlan id 7
check "a bond stands for its NICs" resolves bond0 "$NIC $IGB"
check "a VLAN on it does too" resolves bond0.7 "$NIC $IGB"
finish
