# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# On the machine "iostat", with Debian's userland: what --live needs a PMU or a kernel's news for.
# tests/make-test/21-host-live has the rest.
# shellcheck source=tests/guest/iostat-lib.sh
. /tests/iostat-lib.sh
# shellcheck source=tests/guest/tmux.sh
. /tests/tmux.sh

mkdir -p /dev/pts
mountpoint -q /dev/pts || mount -t devpts none /dev/pts
must open_terminal
resize 120 24
type_line "LC_ALL=C perf iostat --live nvme0n1,nvme3n1"

IDLE='\.+ +0% +~?0\.0 +~?0\.0'
check "a target's shared link and its neighbour have lines" \
	shows "switch +[0-9.x]+ $IDLE $IDLE" "-nvme3n1 " "-nvme4n1 " "0 nvme0n1 " '!eth0'

# 100 MB/s, of which the kernel's counters know nothing.
pmu-inject 0000:00:01.0 pace 50 100000 5000000 00:08.0 &
check "what only the PMU counts fills the bar of its direction" \
	shows "nvme0n1 +[0-9.x]+ #+\.* +[1-9][0-9]*% +~?[1-9][0-9.]+ +[1-9][0-9.]+ $IDLE"
press t Enter
check "the verdict has the sizes of its packets" shows '^nvme0n1 at ' '^  Packets +writes [0-9]+ bytes'
press Escape
kill $!
check "the peak stays when it ends" shows 'nvme0n1 +[0-9.x]+ \.+ +0% +~?0\.0 +[1-9]'

sh -c "$(removes 0000:07:00.0)"
check "a device that is removed stays, and is marked" shows '^!.* nvme3n1 +- removed'
sh -c "$(finds nvme3n1)"
check "and has its bars again when it returns" shows 'nvme3n1 +[0-9.x]+ \.+ +0%' '!removed'
press q
must eventually has_modes "0 1 1"

type_line "clear; LC_ALL=C perf iostat --live --to-host nvme0n1"
check "a direction that is not counted has no figure" shows "nvme0n1 +[0-9.x]+ $IDLE +- +- +- "
term kill-server
finish
