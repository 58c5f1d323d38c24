# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2034,SC2154 # scripts/vm shares these variables
# What scripts/vm needs to know to boot an x86 machine. Its kernel and driver are always Debian's.

case $flavour in
default) flavour=debian-6.12 ;;
debian-5.10 | debian-6.1 | debian-6.12) ;;
*) die "the machine '$machine' boots only debian-5.10, debian-6.1 or debian-6.12" ;;
esac
[ ${#packages[@]} -eq 0 ] || die "the machine '$machine' has only busybox: leave out --package"

QEMU=$("$TOP/scripts/build-qemu" x86_64)/qemu-system-x86_64
firmware=$("$TOP/scripts/get-source" x86-firmware)/tree/usr/share
# Linux does not load the uncore driver under a hypervisor. QEMU gives this CPU the model number of
# another, and lacks some of its features.
QEMU_ARGS=(-M "q35,sata=off,smbus=off,i8042=off" -cpu "Icelake-Server,model=0x6a,-hypervisor,check=off"
	-L "$firmware/seabios" -L "$firmware/qemu")
# Mitigations only slow an emulated CPU, and the check of the timer fails on a busy host.
KERNEL_ARGS=(console=ttyS0 mitigations=off no_timer_check)
VIRTIO_SERIAL=virtio-serial-pci,bus=pcie.0
PMU_DEVICE=xeon-iio PMU_DRIVER=intel_uncore

# Prints a directory for each build whose root/ the guest gets.
build_programs() { "$TOP/scripts/build-perf" x86; }
