# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# A shell in tmux, in the guest and on the host. The server has a socket of its own in $TMP.

term() { LC_ALL=C.UTF-8 tmux -S "$TMP/tmux.socket" -f /dev/null "$@"; }
screen() { term capture-pane -p; }
press() { term send-keys "$@"; }
type_line() { term send-keys -l "$1" && press Enter; }
resize() { term resize-window -x "$1" -y "$2"; }

# shows REGEX...: before long, one screen has a line for each, or has none for one that starts with !.
shows() { eventually shows_now "$@"; }
shows_now() {
	local text pattern

	text=$(screen) || return
	for pattern; do
		case $pattern in
		!*) ! printf '%s\n' "$text" | grep -E -- "${pattern#!}" || return ;;
		*) matches "$text" "$pattern" || return ;;
		esac
	done
}

# has_modes "ALTERNATE_SCREEN CURSOR WRAPPING"
has_modes() { equal "$(term display -p '#{alternate_on} #{cursor_flag} #{wrap_flag}')" "$1"; }

open_terminal() { term new-session -d 'PS1="$ " dash -i' \; set status off && resize 80 24; }
