# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# shellcheck disable=SC2086 # lists, and constants with no space
# On the machine "unseen", with Debian's kernel and userland: a sound PMU is never disputed,
# whatever the kernel counts that the PMU does not, or the reverse.
# shellcheck source=tests/guest/iostat-lib.sh
. /tests/iostat-lib.sh

PMU=hisi_pcie0_core0 DISK=0000:00:08.0 NIC=0000:00:0c.0 SWITCH=0000:00:10.0
# busybox's, which comes first in PATH, cannot write zeroes.
BLKDISCARD=/sbin/blkdiscard
IGB=$(basename "$(readlink /sys/class/net/eth0/device)")

# believed ADDRESS: every line of it has the PMU's own, whole figures.
believed() { equal "$(statuses $1) $(field $1 source | uniq)" "exact pmu"; }
sectors() { awk "{ print \$$2 }" /sys/block/$1/stat; }

measure "$BLKDISCARD -f /dev/nvme0n1" nvme0n1
check "the kernel has counted a discard" between "$(sectors nvme0n1 14)" $((256 * MIB / 512)) $MIB
check "which does not dispute the PMU" believed $DISK
measure "$BLKDISCARD -f -z /dev/nvme0n1" nvme0n1
check "the kernel has counted write-zeroes as writes" between "$(sectors nvme0n1 7)" $((256 * MIB / 512)) $MIB
check "which do not either" believed $DISK
check "and add nothing to its figure" between "$(fields $DISK inbound_read_bytes)" 1 $MIB

for _ in 1 2 3 4; do
	until [ -e /tmp/stop ]; do dd if=/dev/nvme0n1 of=/dev/null bs=16M count=4 iflag=direct status=none; done &
done
measure "$(reads nvme0n1 64); $(awaits "[ \$(wc -l <$CSV) -gt 100 ]")" nvme0n1 -I 1 --summary
touch /tmp/stop
wait
check "nor do reads that are in flight at the ends of the run and of each interval" believed $DISK
check "of which there were some" [ "$(fields $DISK inbound_write_bytes)" -gt $((80 * MIB)) ]

measure "pmu-inject $PMU send rx-mwr $DISK 32 $((64 * MIB / 128)); $(reads nvme0n1 8)" nvme0n1
check "nor traffic that the kernel does not see, as of a user-space driver" believed $DISK
check "which is in the figure" moved $DISK inbound_write_bytes 72

modprobe igbvf
ip link set eth0 up
ip link set eth1 up
echo 2 >/sys/bus/pci/devices/$IGB/sriov_numvfs
for number in 0 1; do
	ip link set "$(ls /sys/bus/pci/devices/$IGB/virtfn$number/net)" name vf$number
	ip link set vf$number up
done
for name in eth0 eth1 vf0 vf1; do wait_for_link $name; done
VF=$(basename "$(readlink /sys/class/net/vf0/device)")

# The drivers fetch their counts from the NIC every two seconds.
for sender in eth1 vf1; do
	measure "send-frames $sender vf0 3000 1400; sleep 3" eth0,vf0
	check "frames from $sender to a virtual function do not dispute its row" believed $VF
	check "nor that of its physical function" believed $IGB
	check "and are in its figure" between "$(fields $VF inbound_write_bytes)" $((3000 * 1400)) $((3000 * 1500))
done
measure "send-frames vf1 vf0 3000 1400; sleep 3" $NIC
check "frames that the NIC switches by itself do not dispute its port" believed $NIC

# The model counts all DMA at the root port. So the disk only claims to have read, as it would
# into its neighbour's memory.
claims_a_read() {
	local stat
	stat=$(realpath /sys/block/nvme1n1/stat)

	echo 0 0 0 0 0 0 0 0 0 0 0 >/tmp/stat
	mount --bind /tmp/stat $stat
	measure "echo 64 0 $((64 * MIB / 512)) 0 0 0 0 0 0 0 0 1<>/tmp/stat" $SWITCH >/dev/null
	umount $stat
}
claims_a_read
check "with no peer that has memory, a read that the PMU missed disputes it" \
	equal "$(fields $SWITCH status)" indirect
peer=$(cat /sys/class/nvme/nvme2/address)
echo "$peer" >/sys/bus/pci/drivers/nvme/unbind
claims_a_read
check "beside a device that the kernel does not drive, it may have gone to that peer" believed $SWITCH
finish
