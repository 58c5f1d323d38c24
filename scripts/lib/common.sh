# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What every script needs: strict error handling, messages, the main paths and scratch space.

set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C
# Variables on the caller's make command line must not reach Kbuild.
unset MAKEFLAGS MAKELEVEL MFLAGS

TOP=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
CACHE=$(realpath -m "${PCIE_PMU_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/pcie-pmu}")
JOBS=${JOBS:-$(nproc)}
# Only Debian and its kin also give a machine's own compiler a prefix.
[ "$HOSTTYPE" = aarch64 ] && CROSS='' || CROSS=aarch64-linux-gnu-
CROSS_X86=x86_64-linux-gnu-
[ "$HOSTTYPE" != x86_64 ] || [ -z "${HAVE_PACKAGES-}" ] || CROSS_X86=''
export TOP JOBS CROSS CROSS_X86

say() { printf '%s\n' "$*" >&2; }
die() { say "${0##*/}: $*"; exit 1; }

# show_progress NAME LOG PID: a line every 15 s for as long as PID runs.
show_progress() {
	local start=$SECONDS

	while ! timeout 15 tail -s 0.05 --pid="$3" -f /dev/null; do
		say "$1: $((SECONDS - start)) s: $(tail -n 1 "$2" | tr -s ' ' | cut -c1-70)"
	done
}

[[ $CACHE != *[[:space:]:,]* ]] ||
	die "Linux cannot be built under '$CACHE': set PCIE_PMU_CACHE to a path with no space, colon or comma"
mkdir -p "$CACHE"/{locks,logs,results,tmp,trees}
SCRATCH=$(mktemp -d "$CACHE/tmp/XXXXXXXX")
trap 'rm -rf "$SCRATCH"' EXIT

files_in() { find "$1" ! -type d -printf '%P\n' | sort; }
