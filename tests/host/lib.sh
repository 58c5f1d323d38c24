# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# For the suites that run perf iostat on the build machine, mostly on a made-up sysfs.
# They use the program in $PERF, if that is set. They run in an empty directory.
. "$(dirname "${BASH_SOURCE[0]}")/../../scripts/lib/common.sh"
. "$TOP/tests/guest/tap.sh"

if [ -z "${PERF-}" ]; then
	[ "$HOSTTYPE" = aarch64 ] && variant=patched || variant=x86
	PERF=$("$TOP/scripts/build-perf" $variant)/root/usr/bin/perf
fi
mkdir "$SCRATCH"/{bin,work}
cp "$PERF" "$SCRATCH/bin/perf"
cp "$TOP/tests/host/fake-sysfs" "$SCRATCH/bin"
cd "$SCRATCH/work" || exit
export PATH=$SCRATCH/bin:$PATH SYSFS_PATH=$SCRATCH/sys PERF_CONFIG=/dev/null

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
