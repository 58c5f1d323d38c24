# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# shellcheck disable=SC2086 # lists, and constants with no space
# Usage: iostat-collector.sh [no-unbind]
# On the machine "iostat", with Debian's userland: --prometheus, as Prometheus's own tools see it.
# Before Linux 6.16, unbinding mainline's driver with events open uses freed memory.
# shellcheck source=tests/guest/iostat-lib.sh
. /tests/iostat-lib.sh

DIR="/tmp/text files" FILE="/tmp/text files/pcie.prom" LISTEN=127.0.0.1:9100
FIRST=0000:00:08.0 NIC=0000:00:0c.0 DRIVER=/sys/bus/pci/drivers/hisi_pcie_pmu
BYTES="pcie_payload_bytes_total{address=\"$FIRST\",direction=\"to_host\",flow=\"inbound_write\"}"
UP="pcie_pmu_up{address=\"$FIRST\",pmu=\"hisi_pcie0_core0\"}"

value() { grep -F "$1 " "${2:-$FILE}" | awk '{ printf "%.0f\n", $NF }'; }

# reaches SERIES LOW [HIGH]: before long.
reaches() { eventually has_value "$@"; }
has_value() { between "$(value "$1")" "$2" "${3:-$2}"; }
has_read() { reaches "$BYTES" $(($1 * MIB)) $(($1 * MIB * 101 / 100)); }

mkdir "$DIR"
ip link set lo up
ip link set eth0 name "$(printf 'a"b\\\377')"
prometheus-node-exporter --web.listen-address=$LISTEN --collector.disable-defaults --collector.textfile \
	--collector.textfile.directory="$DIR" >/dev/null 2>&1 &
(umask 077; exec perf iostat --prometheus "$FILE" -I 50 nvme0n1,$NIC,nvme3n1 2>/tmp/errors) &
collector=$!

sh -c "$(awaits "[ -e \"$FILE\" ]"); $(reads nvme0n1 8)"
check "the counter has the transfer" has_read 8
check "promtool takes the file, with its odd name" \
	sh -c "grep -q '=.a..b' '$FILE' && promtool check metrics <'$FILE'"
check "anyone can read it" equal "$(stat -c %a "$FILE")" 644
check "it has the link" equal "$(value "pcie_link_capacity_bytes_per_second{address=\"$FIRST\"}")" 250000000
check "the time counted is the time elapsed" \
	equal "$(grep "_seconds_total{address=\"$FIRST\"} [0-9.]*[1-9]" "$FILE" | cut -d' ' -f2 | uniq -c | xargs | cut -c1)" 2
sh -c "$(injects_error 00 0c)"
check "it counts errors" reaches "pcie_aer_errors_total{address=\"$NIC\",severity=\"correctable\"}" 1

check "a reader never sees a part of it" \
	matches "$(for _ in $(seq 100); do wc -l <"$FILE"; done | uniq -c | xargs)" '^100 [1-9][0-9]*$'

sh -c "$(awaits "busybox wget -q -O /tmp/scraped http://$LISTEN/metrics 2>/dev/null")"
check "node_exporter serves it" has_value "$BYTES" "$(value "$BYTES" /tmp/scraped)"
check "without an error" equal "$(value node_textfile_scrape_error /tmp/scraped | tail -n 1)" 0

if [ "${1-}" != no-unbind ]; then
	echo 0000:00:01.0 >$DRIVER/unbind
	check "the PMU is down while its driver is unbound" reaches "$UP" 0
	check "and the counter stays" has_read 8
	echo 0000:00:02.0 >$DRIVER/unbind
	check "the collector lets go of the module" sh -c "$(awaits "rmmod hisi_pcie_pmu 2>/dev/null")"
	modprobe hisi_pcie_pmu
	check "it is up again once that is loaded again" reaches "$UP" 1
	sh -c "$(reads nvme0n1 8)"
	check "and the counter goes on" has_read 16
fi

sh -c "$(removes 0000:01:00.0)"
only_others_are_up() { grep ^pcie_pmu_up "$FILE" >/tmp/up && ! grep $FIRST /tmp/up; }
check "a row that no longer counts does not vouch for its PMU" eventually only_others_are_up

kill $collector
wait $collector
check "the collector ran until it was ended" equal $? 143
check "it printed nothing, and left no other file" equal "$(cat /tmp/errors; ls "$DIR")" pcie.prom
check "it does not replace what is no file" fails "must be a regular one" --prometheus /dev/null
check "it needs a directory" fails "does not exist" --prometheus /no/such/file
finish
