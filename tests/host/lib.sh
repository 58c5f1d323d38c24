# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# For the suites that run perf iostat on the build machine, mostly on a made-up sysfs.
# They use the program in $PERF, if that is set. They run in an empty directory.
. "$(dirname "${BASH_SOURCE[0]}")/../../scripts/lib/common.sh"
. "$TOP/tests/guest/tap.sh"

[ -n "${PERF-}" ] || PERF=$("$TOP/scripts/build-perf" native)/root/usr/bin/perf
mkdir "$SCRATCH"/{bin,work}
cp "$PERF" "$SCRATCH/bin/perf"
cp "$TOP/tests/host/fake-sysfs" "$SCRATCH/bin"
cd "$SCRATCH/work" || exit

# A large tree takes minutes to delete from a disk, so it goes to memory if there is a GiB for it.
room=$(df --output=avail /dev/shm | tail -n 1) || room=0
TREES=$(mktemp -d -p "$( ((room > 1 << 20)) && echo /dev/shm || echo "$SCRATCH")")
export MIB PATH=$SCRATCH/bin:$PATH SYSFS_PATH=$TREES/sys PERF_CONFIG=/dev/null

TMP=$PWD MIB=$((1 << 20))
. "$TOP/tests/guest/iostat-csv.sh"

# As in the guest, a suite goes on after a step that fails.
set +e +o pipefail

# machine <DESCRIPTION: replaces the made-up sysfs. See fake-sysfs.
machine() {
	rm -rf "$SYSFS_PATH"
	must fake-sysfs build || finish
}

# holds FILE CONDITION [JQ_OPTION]...: of the array of its lines, each parsed as JSON by itself.
holds() {
	jq -enR "${@:3}" "[inputs | fromjson] | length > 0 and ($2)" "$1" || { cat "$1"; return 1; }
}

# run ARG...: prints all that perf iostat does. "$(...)" hides a failure, so that fails the suite.
run() { perf iostat "$@" 2>&1 || echo "status $? from perf iostat $*" >>"$SCRATCH/failures"; }
trap 'must prints_nothing cat "$SCRATCH/failures"; rm -rf "$SCRATCH" "$TREES"; [ $tap_failed = 0 ] || exit 1' EXIT
: >"$SCRATCH/failures"

# moved ADDRESS READ WRITTEN: the MiB that its devices have read and written, to the byte.
moved() { equal "$(fields "$1" inbound_write_bytes inbound_read_bytes)" "$(($2 * MIB)),$(($3 * MIB))"; }

# metric FILE SERIES: its value.
metric() { series=$2 awk '$1 == ENVIRON["series"] { print $2 }' "$1"; }

# as_nobody COMMAND...: without root, in $SCRATCH, whose parents that user may not be able to enter.
as_nobody() (
	local drop=()

	chmod 755 "$SCRATCH" "$TREES" && cd "$SCRATCH" || exit
	[ $EUID -ne 0 ] || drop=(setpriv --reuid 65534 --regid 65534 --clear-groups)
	exec env PATH="bin:$PATH" ${SYSFS_PATH:+"SYSFS_PATH=${SYSFS_PATH#"$SCRATCH/"}"} "${drop[@]}" "$@"
)

# on_terminal COLUMNS COMMAND: prints what COMMAND sends to a terminal of that width.
on_terminal() { TERM=xterm script -qec "stty cols $1 rows 40; $2" /dev/null </dev/null; }
