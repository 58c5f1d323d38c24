# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Usage: dkms-install.sh STEP...
# Installs and removes our driver with Debian's own dkms and compiler, over mainline's.
# The current directory has what "make packages" writes, version 0.1 in old/, and installing.md.
# shellcheck source=tests/guest/debian-lib.sh
. /tests/debian-lib.sh

PMU=/sys/bus/event_source/devices/hisi_pcie0_core0
[ -d $PMU ] || PMU=/sys/bus/event_source/devices/dwc_rootport_40
VERSION=$(dpkg-deb -f pcie-pmu-dkms_*_all.deb Version)
OTHER_KERNEL=$(basename /lib/modules/*-rt-arm64)

# Only our driver lists the ports.
loaded_driver() { if [ -d $PMU/ports ]; then echo ours; elif [ -d $PMU ]; then echo "mainline's"; fi; }

mainline_is_back() {
	equal "$(loaded_driver)" "mainline's" && [ ! -e /sys/module/pcie_pmu ] &&
		equal "$(find /lib/modules/ /usr/src /var/lib/dkms -name 'pcie[-_]pmu*' -o -name 'dwc_pcie_pmu*')" ""
}

# While perf holds the driver, the script must leave it loaded and say so.
busy_driver_stays() {
	matches "$(perf stat -a -e hisi_pcie0_core0/dma_write_bytes/ -- /usr/src/pcie-pmu-*/reload-driver 2>&1)" \
		'is in use' && equal "$(loaded_driver)" ours
}

# The directory in sysfs is a new one if the module has been loaded again.
driver_instance() { stat -c %i /sys/module/hisi_pcie_pmu; }

# reloads_ours COMMAND...: DKMS then has only the new version, and that is loaded.
reloads_ours() {
	local old

	old=$(driver_instance) && "$@" && [ "$(driver_instance)" != "$old" ] && equal "$(loaded_driver)" ours &&
		equal "$(dkms status)" "pcie-pmu/$VERSION, $(uname -r), aarch64: installed" &&
		equal "$(echo /usr/src/pcie-pmu-*)" "/usr/src/pcie-pmu-$VERSION"
}

# The hook is what the package of a new kernel runs. The running kernel's driver is left alone.
new_kernel_gets_the_modules() {
	local old

	old=$(driver_instance) && ! modinfo -k "$OTHER_KERNEL" hisi_pcie_pmu && /etc/kernel/postinst.d/dkms "$OTHER_KERNEL" &&
		equal "$(driver_instance)" "$old" &&
		matches "$(modinfo -k "$OTHER_KERNEL" -F vermagic hisi_pcie_pmu)" "^$OTHER_KERNEL "
}

# As in a kernel with some of 6.1's features: it passes Kbuild's own check, and the compiler refuses it.
unfit_kernel_is_skipped() {
	local header output

	header=$(echo /usr/src/linux-headers-*-common-rt/include/linux/sched/isolation.h)
	sed -i.whole s/HK_TYPE_DOMAIN/HK_TYPE_OTHER/ "$header" || return
	output=$(/etc/kernel/postinst.d/dkms "$OTHER_KERNEL" 2>&1) || { echo "$output"; return 1; }
	mv "$header.whole" "$header" && says_once_that_it_skips "$output" "$OTHER_KERNEL" 'error: .*HK_TYPE_DOMAIN' &&
		errors_out modinfo -k "$OTHER_KERNEL" hisi_pcie_pmu
}

# Debian 12 has no headers for the running kernel, so those of 6.1 stand in, with the old perf_event.h.
old_kernel_is_skipped() {
	local output

	cp perf_event.h /usr/src/linux-headers-*-common-rt/include/linux &&
		ln -s "/usr/src/linux-headers-$OTHER_KERNEL" "/lib/modules/$(uname -r)/build" &&
		rm -r /lib/modules/6.* || return
	output=$(dpkg -i pcie-pmu-dkms_*_all.deb 2>&1) || { echo "$output"; return 1; }
	says_once_that_it_skips "$output" "$(uname -r)" 'needs Linux 6.1 or later'
}

# says_once_that_it_skips OUTPUT KERNEL REASON
says_once_that_it_skips() { matches "$1" "$3" && equal "$(echo "$1" | grep -c "skips Linux $2")" 1; }

# Compiling takes long here. From now on, make only hands over cross-built modules.
use_prebuilt() {
	mkdir /tmp/prebuilt
	# shellcheck disable=SC2016 # for that script
	printf '#!/bin/sh\nfor arg; do case $arg in M=*) cp %s/*.ko "${arg#M=}" ;; esac; done\n' "$PWD" >/tmp/prebuilt/make
	chmod +x /tmp/prebuilt/make
	PATH=/tmp/prebuilt:$PATH
}

check "mainline's driver is loaded" equal "$(loaded_driver)" "mainline's"
for step; do
	echo "# $step at $(cut -d' ' -f1 /proc/uptime) s"
	case $step in
	prebuilt) use_prebuilt ;;
	compile) PATH=${PATH#/tmp/prebuilt:} ;;
	install)
		follow "Load a module"
		check "ours has replaced it" equal "$(loaded_driver)" ours
		check "the DesignWare driver is installed too" matches "$(modinfo -n dwc_pcie_pmu)" /updates/
		check "but not loaded on this machine" equal "$(loaded_drivers)" hisi_pcie_pmu
		check "udev loads it as at a boot" udev_loads hisi_pcie_pmu
		check "and that is ours" equal "$(loaded_driver)" ours
		;;
	upgrade)
		check "version 0.1 installs" dpkg -i old/pcie-pmu-dkms_0.1_all.deb
		check "and is loaded" equal "$(loaded_driver)" ours
		check "the upgrade from 0.1 replaces it" reloads_ours dpkg -i pcie-pmu-dkms_*_all.deb
		check "so does one from this version" reloads_ours dpkg -i pcie-pmu-dkms_*_all.deb
		;;
	designware)
		check "the package installs" dpkg -i pcie-pmu-dkms_*_all.deb
		check "and loads our DesignWare driver in place of mainline's" equal "$(loaded_driver)" ours
		check "udev loads it as at a boot" udev_loads dwc_pcie_pmu
		check "and that is ours" equal "$(loaded_driver)" ours
		check "the package goes" dpkg -r pcie-pmu-dkms
		check "and so does its driver" test ! -e /sys/module/pcie_pmu
		;;
	use)
		check "modprobe finds ours" \
			sh -c "modprobe -r hisi_pcie_pmu && modprobe hisi_pcie_pmu && test -d $PMU/ports"
		cp perf-iostat /usr/bin
		check_iostat_on_fio
		check_perf_stat_on_fio hisi_pcie0_core0/dma_write_bytes,port=1/
		check "a driver that is in use stays" busy_driver_stays
		;;
	unfit-kernel) check "a kernel that cannot build installs, and is told why it is skipped" unfit_kernel_is_skipped ;;
	new-kernel) check "a new kernel gets the modules" new_kernel_gets_the_modules ;;
	old-kernel)
		check "the package installs, and says once that the kernel is too old" old_kernel_is_skipped
		check "mainline's driver stays" equal "$(loaded_driver)" "mainline's"
		;;
	remove)
		follow "Remove the module"
		check "mainline's is there, and nothing of ours is left" mainline_is_back
		;;
	tarball)
		follow "Load it without dpkg"
		check "ours has replaced it" equal "$(loaded_driver)" ours
		follow "Remove it without dpkg"
		check "mainline's is back, and nothing of the tarball is left" mainline_is_back
		;;
	rpm)
		# rpm gives its scripts a PATH of its own, in which they would miss the "prebuilt" make.
		echo "%_install_script_path $PATH" >~/.rpmmacros
		# Debian's rpm does not know of the packages that dpkg has installed.
		check "the RPM installs, and loads ours" reloads_ours rpm -i --nodeps pcie-pmu-dkms-*.noarch.rpm
		check "it can replace itself" reloads_ours rpm --reinstall --nodeps pcie-pmu-dkms-*.noarch.rpm
		check "it goes" rpm -e pcie-pmu-dkms
		check "mainline's is back, and nothing of the RPM is left" mainline_is_back
		;;
	*) echo "there is no step '$step'" >&2; exit 1 ;;
	esac
done
finish
