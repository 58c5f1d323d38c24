// SPDX-License-Identifier: GPL-2.0-only
/* The model's injector, for shell tests. */
#include <ctype.h>
#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "injector.h"
#include "pci_reset.h"

struct name {
	const char *text;
	unsigned int value;
};

static const struct name settings[] = {
	{ "health", INJ_HEALTH },
	{ "irq-delivery", INJ_IRQ_DELIVERY },
	{ "reported-bdf", INJ_REPORTED_BDF },
	{ "reported-info", INJ_REPORTED_INFO },
	{ "identifier", INJ_IDENTIFIER },
	{ "flr-clears", INJ_FLR_CLEARS },
	{ "d3hot-clears", INJ_D3HOT_CLEARS },
	{ "start-main", INJ_START_MAIN },
	{ "start-companion", INJ_START_COMPANION },
	{ "start-keeps", INJ_START_KEEPS },
	{ "irq-halves", INJ_IRQ_HALVES },
	{ "port-rule", INJ_PORT_RULE },
	{ "port-shift", INJ_PORT_SHIFT },
	{ "port-sum", INJ_PORT_SUM },
	{ "dl-sum", INJ_DL_SUM },
	{ "latency-mask", INJ_LATENCY_MASK },
	{ "completion-filter", INJ_COMPLETION_FILTER },
	{ "time-unit-ns", INJ_TIME_UNIT_NS },
	{ "has-rx-dl", INJ_HAS_RX_DL },
	{ "has-tx-dl", INJ_HAS_TX_DL },
	{ "has-tx-cfg", INJ_HAS_TX_CFG },
	{ "busy-code", INJ_BUSY_CODE },
	{ "idle-code", INJ_IDLE_CODE },
	{ "latency", INJ_LATENCY },
	{ "lanes-saturate", INJ_LANES_SATURATE },
	{ "duplicate-every", INJ_DUPLICATE_EVERY },
	{}
};

static const struct name kinds[] = {
	{ "rx-mwr", INJ_RX_MWR },
	{ "rx-mrd", INJ_RX_MRD },
	{ "rx-cpl", INJ_RX_CPL },
	{ "tx-mwr", INJ_TX_MWR },
	{ "tx-mrd", INJ_TX_MRD },
	{ "tx-cpl", INJ_TX_CPL },
	{ "tx-cfg-wr", INJ_TX_CFG_WR },
	{ "tx-cfg-rd", INJ_TX_CFG_RD },
	{}
};

static const struct name statistics[] = {
	{ "reads", INJ_READS },
	{ "writes", INJ_WRITES },
	{ "stops", INJ_STOPS },
	{ "irqs", INJ_IRQS },
	{ "resets", INJ_RESETS },
	{ "running", INJ_RUNNING },
	{ "enabled-slots", INJ_ENABLED_SLOTS },
	{}
};

static const char usage[] =
	"usage: pmu-inject PMU COMMAND\n"
	"PMU is a HiSilicon PMU's name, or a PCI address. PORT and REQUESTER are PCI addresses.\n"
	"  kill | revive                 make the registers read all ones, or work again\n"
	"  latency PORT CYCLES           set the latency of one root port\n"
	"  send KIND PORT DW TIMES [REQUESTER]\n"
	"  pace MS ROUNDS BYTES PORT...  have each port write that much to the host every MS\n"
	"  fatal-error                   report one through AER, and wait for the recovery\n"
	"  link-event ID TIMES           raise a lane event of a DesignWare root port\n"
	"  repeat-on-access              send the last packet again after each register access\n"
	"  set SETTING VALUE | restore   see docs/model.md\n"
	"  stat NAME | clear-stats";

static unsigned int look_up(const struct name *names, const char *text)
{
	for (const struct name *name = names; name->text; name++)
		if (!strcmp(name->text, text))
			return name->value;

	fprintf(stderr, "pmu-inject: '%s' is not one of:", text);
	for (; names->text; names++)
		fprintf(stderr, " %s", names->text);
	fputc('\n', stderr);
	exit(2);
}

static __u64 parse_value(const char *text)
{
	__u64 value;
	char *end;

	errno = 0;
	value = strtoull(text, &end, 0);
	if (!isdigit(*text) || *end || errno)
		errx(2, "'%s' is not a number", text);
	return value;
}

static unsigned int pci_id(const char *text)
{
	struct pci_function pci;

	if (!pci_parse(&pci, text) && !pci_parse(&pci, TEXT("0000:%s", text)))
		errx(2, "'%s' is not a PCI address", text);
	return pci.id;
}

static void set_port_latency(const char *port, __u64 cycles)
{
	unsigned int lowest = injector_get(INJ_REPORTED_BDF) & 0xffff;
	unsigned int n = (pci_id(port) >> 3) - (lowest >> 3);

	if (n >= INJ_NR_PORTS)
		errx(2, "the PMU does not cover %s", port);
	injector_set(INJ_PORT_LATENCY + n, cycles);
}

static void send_packets(char **args)
{
	struct packet packet = {
		.kind = look_up(kinds, args[0]),
		.port = pci_id(args[1]),
		.length = parse_value(args[2]),
		.requester = args[4] ? pci_id(args[4]) : 0,
	};

	injector_send(&packet, parse_value(args[3]));
}

static void pace(char **args)
{
	struct packet packet = { .kind = INJ_RX_MWR, .length = 32 };
	struct timespec next;

	clock_gettime(CLOCK_MONOTONIC, &next);
	for (__u64 rounds = parse_value(args[1]); rounds; rounds--) {
		for (char **port = &args[3]; *port; port++) {
			packet.port = pci_id(*port);
			injector_send(&packet, parse_value(args[2]) / (4 * packet.length));
		}
		next.tv_nsec += parse_value(args[0]) * 1000000;
		next.tv_sec += next.tv_nsec / 1000000000;
		next.tv_nsec %= 1000000000;
		clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &next, NULL);
	}
}

int main(int argc, char **argv)
{
	int nr_args = argc - 3;
	const char *command;
	struct pmu pmu;

	if (argc < 3)
		errx(2, "%s", usage);
	if (!pci_parse(&pmu.pci, argv[1]) && !pmu_load(&pmu, argv[1]))
		errx(2, "there is no PMU '%s'", argv[1]);
	if (!injector_open())
		errx(1, "this machine has no injector");
	injector_select(&pmu.pci);

	command = argv[2];
	if (!strcmp(command, "kill") && !nr_args)
		injector_set(INJ_HEALTH, INJ_DEAD);
	else if (!strcmp(command, "revive") && !nr_args)
		injector_set(INJ_HEALTH, INJ_ALIVE);
	else if (!strcmp(command, "latency") && nr_args == 2)
		set_port_latency(argv[3], parse_value(argv[4]));
	else if (!strcmp(command, "send") && (nr_args == 4 || nr_args == 5))
		send_packets(&argv[3]);
	else if (!strcmp(command, "pace") && nr_args > 3)
		pace(&argv[3]);
	else if (!strcmp(command, "fatal-error") && !nr_args)
		fatal_error(&pmu);
	else if (!strcmp(command, "link-event") && nr_args == 2)
		injector_raise(parse_value(argv[3]), parse_value(argv[4]));
	else if (!strcmp(command, "repeat-on-access") && !nr_args)
		injector_write(INJ_SEND_ON_ACCESS, 1);
	else if (!strcmp(command, "set") && nr_args == 2)
		injector_set(look_up(settings, argv[3]), parse_value(argv[4]));
	else if (!strcmp(command, "restore") && !nr_args)
		injector_command(INJ_RESTORE);
	else if (!strcmp(command, "stat") && nr_args == 1)
		printf("%llu\n", injector_stat(look_up(statistics, argv[3])));
	else if (!strcmp(command, "clear-stats") && !nr_args)
		injector_command(INJ_CLEAR_STATS);
	else
		errx(2, "%s", usage);
	return 0;
}
