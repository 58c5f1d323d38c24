# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2034,SC2154 # scripts/vm shares these variables
# What scripts/vm needs to know to boot an arm64 machine.

QEMU=$("$TOP/scripts/build-qemu" aarch64)/qemu-system-aarch64
# The Cortex-A57 has no 16 KiB pages.
[[ $flavour == *-16k ]] && cpu=neoverse-n1 || cpu=cortex-a57
QEMU_ARGS=(-M "virt,gic-version=3" -cpu "$cpu" -smp 2)
KERNEL_ARGS=(console=ttyAMA0 pci=hpiosize=0)
VIRTIO_SERIAL=virtio-serial-device
PMU_DEVICE=hisi-pcie-pmu PMU_DRIVER=hisi_pcie_pmu

# Prints a directory for each build whose root/ the guest gets.
build_programs() {
	"$TOP/scripts/build-perf"
	"$TOP/scripts/build-guest-tools"
}
