# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# shellcheck disable=SC2086 # constants with no space
# perf iostat counts with NVIDIA's PMUs on a made-up sysfs. Each event is really the kernel's
# cpu-clock, scaled to a rate of its own. It needs a machine with several NUMA nodes.
# shellcheck source=tests/guest/iostat-lib.sh
. /tests/iostat-lib.sh

export SYSFS_PATH=/tmp/sys
PMUS=$SYSFS_PATH/bus/event_source/devices

# pmu NAME FORMAT... EVENT=MB_PER_S...
pmu() {
	local dir="$PMUS/$1" word
	shift

	mkdir -p $dir/format $dir/events
	echo 1 >$dir/type
	echo 1 >$dir/cpumask
	for word; do
		case $word in
		*=*) echo config=0 >$dir/events/${word%=*} && echo ${word#*=}e-3 >$dir/events/${word%=*}.scale ;;
		*) echo config2:0-15 >$dir/format/$word ;;
		esac
	done
}

# function_at DIR CLASS
function_at() {
	mkdir -p $1
	echo $2 >$1/class
	echo 0x10de >$1/vendor
	echo 1 >$1/numa_node
	echo 16.0 | tee $1/current_link_speed >$1/max_link_speed
	echo 16 | tee $1/current_link_width >$1/max_link_width
	ln -s $1 $SYSFS_PATH/bus/pci/devices
}

# machine DOMAIN: one root port, with a GPU. It sets $port.
machine() {
	port=$1:00:00.0
	rm -rf $SYSFS_PATH
	mkdir -p $SYSFS_PATH/bus/pci/devices $SYSFS_PATH/devices
	ln -s /sys/devices/system $SYSFS_PATH/devices
	function_at $SYSFS_PATH/devices/$port 0x060400
	function_at $SYSFS_PATH/devices/$port/$1:01:00.0 0x030200
}

# rates NAME=MB_PER_S...: of the port's row, within 2%.
rates() {
	local word rate

	for word; do
		rate=$(fields $port ${word%=*} seconds | awk -F, '$1 { printf "%.0f", $1 / $2 }')
		near "$rate" $((${word#*=} * 1000000)) 2 || return
	done
}

# grace LOCAL REMOTE: the MB/s of reads. Writes have twice that.
grace() {
	machine 0012
	pmu nvidia_pcie_pmu_1 root_port rd_bytes_loc=$1 rd_bytes_rem=$2 wr_bytes_loc=$(($1 * 2)) wr_bytes_rem=$(($2 * 2))
}

grace 200 3800
measure "sleep 1"
check "Grace: a flow is the sum of two events" rates inbound_read_bytes=4000 inbound_write_bytes=8000
check "there is no outbound flow" equal "$(fields $port outbound_read_bytes outbound_write_bytes status source)" ,,exact,pmu
explain $port "sleep 1"
check "DMA to the other socket is a finding" equal "$(findings)" remote-node
check "with its share" matches "$(cat $JSON)" "Other nodes hold 95% of the memory of its DMA"
grace 2000 2000
explain $port "sleep 1"
check "an even share is none" equal "$(findings)" ""

machine 0005
# The capability that puts the port at number 2 of root complex 4, on socket 1.
printf '\43\0\1\0\336\20\100\1\4\0\0\0\0\5\2\4\1\0\0\0' |
	dd of=$SYSFS_PATH/devices/$port/config bs=256 seek=1 status=none
pmu nvidia_pcie_pmu_1_rc_4 src_rp_mask src_bdf src_bdf_en rd_bytes=100 wr_bytes=200
pmu nvidia_pcie_tgt_pmu_1_rc_4 dst_rp_mask rd_bytes=30 wr_bytes=50
measure "sleep 1"
check "Tegra410: two PMUs give one row its four flows" \
	rates inbound_read_bytes=100 inbound_write_bytes=200 outbound_read_bytes=30 outbound_write_bytes=50
check "which are exact" equal "$(rows; fields $port status source)" "$(printf '%s\n' $port exact,pmu)"
rm -r $PMUS/nvidia_pcie_tgt_pmu_1_rc_4
measure "sleep 1"
check "without the second PMU, the outbound flows are not 0 but unknown" \
	equal "$(fields $port outbound_read_bytes outbound_write_bytes status)" ,,exact
finish
