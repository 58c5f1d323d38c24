# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# On the machine "iostat", with Debian's userland: --live in tmux.
# shellcheck source=tests/guest/iostat-lib.sh
. /tests/iostat-lib.sh

screen() { tmux capture-pane -p; }
type_line() { tmux send-keys "$1" Enter; }
# shows REGEX: before long.
shows() { eventually shows_now "$1"; }
shows_now() { matches "$(screen)" "$1"; }
has_modes() { equal "$(tmux display -p '#{alternate_on} #{cursor_flag} #{wrap_flag}')" "$1"; }

is_as_found() {
	type_line "clear; stty -g | cmp - /tmp/mode && echo mode-\$((6 * 7))"
	shows mode-42 && has_modes "0 1 1"
}

mkdir -p /dev/pts
mountpoint -q /dev/pts || mount -t devpts none /dev/pts
export LC_ALL=C.UTF-8 SHELL=/bin/dash
tmux -f /dev/null new-session -d -x 80 -y 24 \; set status off \; resize-window -x 80 -y 24
type_line "stty -g >/tmp/mode; echo before-\$((6 * 7)); perf iostat --live -I 200 nvme0n1,eth0,nvme3n1"

IDLE='\[ +\] +0\.0 +0\.0'
check "each device has a row with two bars" shows "^nvme3n1 +$IDLE $IDLE +0$"
check "on the alternate screen" has_modes "1 0 0"
check "the last column is within 80" shows '^device .* errors$'

# 100 MB/s. A link that carries more than it could has no bar.
pmu-inject 0000:00:01.0 pace 50 100000 5000000 00:08.0 &
check "traffic fills the bar of its direction" shows "^nvme0n1 +\[#+ *\] +[1-9][0-9.]+ +[1-9][0-9.]+ $IDLE"
kill $!
check "the peak stays when it ends" shows "^nvme0n1 +\[ +\] +0\.0 +[1-9]"
sh -c "$(injects_error 00 0c)"
check "new errors are counted" shows '^eth0 .* 1$'

tmux resize-window -x 120 -y 24
check "a wider window gets wider bars" shows '^nvme3n1 +\[ {20,}\].* 0$'
tmux resize-window -x 66 -y 4
check "a small one has what fits" shows '^nvme0n1 +\[ {3}\].* 0$'
check "and says what does not" shows '^\.\.\. and 2 more$'
tmux resize-window -x 80 -y 24

tmux send-keys C-z
check "Ctrl-Z gives the screen back" shows before-42
type_line fg
check "and fg takes it again" shows "^nvme3n1 +$IDLE"
tmux send-keys q
check "q ends it, and the screen is as it was" shows before-42
check "so are the terminal's modes" is_as_found

for ending in "tmux send-keys C-c" "kill \$(pidof perf)"; do
	type_line "clear; echo again-\$((6 * 7)); perf iostat --live"
	check "with no target, devices that share a port have their own rows" shows '^nvme4n1 '
	sh -c "$ending"
	must shows again-42
	check "'$ending' leaves the terminal as it was" is_as_found
done

type_line "clear; perf iostat --live --to-host -I 200 nvme0n1"
check "a direction that is not counted has no figure" shows "^nvme0n1 +$IDLE +- +- +0$"
tmux send-keys q
# Until it has ended, perf would take the keys that are meant for the shell.
must eventually has_modes "0 1 1"

type_line "clear; perf iostat --live -I 100 -j -o /dev/full"
check "an error is still there when the screen has gone" shows 'Cannot write the report'

# The workload survives Ctrl-C.
type_line "clear; perf iostat nvme0n1 --timeout 3000 --post 'echo post-\$((6 * 7))' -- \
	sh -c 'trap : INT; trap \"exit 0\" TERM; echo ready-\$((6 * 7)); while :; do sleep 0.1; done'"
must shows ready-42
tmux send-keys C-c
check "--timeout still ends a workload after Ctrl-C, and --post runs" shows post-42

check "--live needs a terminal" fails "needs a terminal" --live
finish
