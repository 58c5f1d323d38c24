# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Downloads from Debian's archive. Source it after common.sh.

# Debian's name for the architecture of the test machine.
GUEST_ARCH=${GUEST_ARCH:-arm64}

# use_apt deb|deb-src SUITE...: an apt state of our own, so that the system's gains no suite.
# Changes to an empty directory, and sets the array APT to the options for apt's commands.
# It knows the packages for GUEST_ARCH, or for the list in APT_ARCHITECTURES.
use_apt() {
	local state=$SCRATCH/apt mirror suite

	# shellcheck disable=SC2016 # apt expands it
	mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' |
		awk '/debian/ && !/security/ && !found++')
	[ -n "$mirror" ] || die "apt has no Debian mirror configured"
	mkdir -p "$state/lists/partial" "$state/empty" "$SCRATCH/download"
	for suite in "${@:2}"; do
		echo "$1 [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main"
	done >"$state/sources.list"
	APT=(-o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts="$state/empty"
		-o Dir::State::Lists="$state/lists" -o Dir::State::status=/dev/null
		-o Dir::Cache="$state" -o Dir::Cache::archives="$SCRATCH/download" -o Dir::Cache::pkgcache=cache
		-o Dir::Cache::srcpkgcache= -o Acquire::Languages=none -o Debug::NoLocking=1
		-o APT::Architecture="$GUEST_ARCH" -o APT::Architectures="${APT_ARCHITECTURES:-$GUEST_ARCH}"
		-o APT::Sandbox::User="$(id -un)")
	apt-get "${APT[@]}" --error-on=any update
	cd "$SCRATCH/download" || return
}
