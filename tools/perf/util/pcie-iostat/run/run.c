// SPDX-License-Identifier: GPL-2.0
/* A run from start to end: when to sample, when to report, and when to stop. */
#include "run.h"

#include <limits.h>
#include <linux/kernel.h>
#include <linux/time64.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "../source/plan.h"
#include "../traffic/monitor.h"
#include "../view/view.h"
#include "control.h"
#include "output.h"
#include "signals.h"
#include "util/debug.h"
#include "util/evlist.h"
#include "workload.h"

#define SAMPLE_NS	(100 * NSEC_PER_MSEC)
/* What was counted since the last reading is lost with its PMU, so read at least this often. */
#define READING_NS	NSEC_PER_SEC
/* How long a workload may take to end on a signal before we report without it. */
#define GRACE_NS	NSEC_PER_SEC
#define NEVER		UINT64_MAX

struct run {
	const struct pcie_options *options;
	struct pcie_view * const *views;
	struct pcie_monitor monitor;
	struct pcie_report report;
	struct pcie_output output;
	struct pcie_workload workload;
	struct pcie_control control;
	/* It has no events, only the descriptors to poll and the workload. */
	struct evlist *evlist;
	/* As under nohup. */
	bool survives_hangup;
	bool has_hinted, has_disputed;

	/* By the monitor's clock. */
	u64 stop_at;
	/* The signal that is ending the run, and whether to stop waiting for the workload. */
	int signal;
	bool is_impatient;
	bool failed;
};

static void remark_on_pmus(struct run *run)
{
	const struct pcie_row *row = run->monitor.disputing_row;
	char text[512];

	if (run->monitor.pmus.hint.err && !run->has_hinted) {
		pcie_output__remark(&run->output, run->monitor.pmus.hint.text);
		run->has_hinted = true;
	}
	if (!row || run->has_disputed)
		return;

	scnprintf(text, sizeof(text),
		  "PMU %s counted %.0f bytes from %s to the host while the kernel counted %.0f, so it is wrong about this machine. Please report that to linux-perf-users@vger.kernel.org, with the output of 'perf iostat list -v' and 'uname -r'.",
		  row->plan->pmu->name, row->check.by_pmu, row->name, row->check.by_kernel);
	pcie_output__remark(&run->output, text);
	run->has_disputed = true;
}

static void stamp_report(struct run *run)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	run->report.timestamp = now.tv_sec + (double)now.tv_nsec / NSEC_PER_SEC;
	run->report.time = (double)run->monitor.updated_at / NSEC_PER_SEC;
	run->report.record = pcie_output__record(&run->output);
}

static void end_sample(struct run *run)
{
	pcie_monitor__end_span(&run->monitor, PCIE_SAMPLE);
	for (struct pcie_view * const *view = run->views; *view; view++) {
		if ((*view)->sample)
			(*view)->sample(*view, &run->report);
	}
	pcie_monitor__restart_span(&run->monitor, PCIE_SAMPLE);
}

static void end_interval(struct run *run)
{
	pcie_monitor__end_span(&run->monitor, PCIE_INTERVAL);
	stamp_report(run);
	remark_on_pmus(run);
	for (struct pcie_view * const *view = run->views; *view; view++) {
		if ((*view)->interval)
			(*view)->interval(*view, &run->report);
	}
	if (run->options->interval)
		run->failed |= !!pcie_output__write(&run->output);
	pcie_monitor__restart_span(&run->monitor, PCIE_INTERVAL);
}

static bool wake_views(struct run *run, int signo)
{
	bool is_handled = false;

	for (struct pcie_view * const *view = run->views; *view; view++) {
		enum pcie_wake result = PCIE_NOT_HANDLED;

		if ((*view)->wake)
			result = (*view)->wake(*view, &run->report, signo);
		is_handled |= result != PCIE_NOT_HANDLED;
		if (result == PCIE_QUIT)
			run->stop_at = 0;
	}
	return is_handled;
}

static void stop_on_signal(struct run *run, int signo, bool from_terminal)
{
	u64 deadline = pcie_monitor__now(&run->monitor) + GRACE_NS;

	if (!from_terminal)
		pcie_workload__signal(&run->workload, signo == SIGPIPE ? SIGTERM : signo);

	/* Ctrl-C is for the workload to act on, unless it comes twice. */
	run->is_impatient = run->signal || signo != SIGINT || !from_terminal;
	if (!run->workload.pid || run->signal)
		run->stop_at = 0;
	else if (run->is_impatient)
		run->stop_at = min(run->stop_at, deadline);

	run->signal = signo;
}

static void handle_signals(struct run *run)
{
	bool from_terminal;
	int signo;

	while ((signo = pcie_signals__next(&from_terminal))) {
		int reopened = 1;

		if (signo == SIGCHLD) {
			if (pcie_workload__reap(&run->workload))
				run->stop_at = 0;
			continue;
		}
		if (wake_views(run, signo))
			continue;

		/* A terminal that hangs up ends the run, and does not ask for a new log. */
		if (signo == SIGHUP && !from_terminal)
			reopened = pcie_output__reopen(&run->output);
		run->failed |= reopened < 0;
		if (reopened > 0 && !(signo == SIGHUP && run->survives_hangup))
			stop_on_signal(run, signo, from_terminal);
	}
}

static void handle_control(struct run *run)
{
	enum pcie_command command = pcie_control__receive(run->evlist);

	if (command == PCIE_ENABLE || command == PCIE_DISABLE)
		run->failed |= !!pcie_monitor__enable(&run->monitor, command == PCIE_ENABLE);
	if (command != PCIE_NO_COMMAND)
		pcie_control__acknowledge(&run->control);
}

/* Handles what comes before @deadline. Returns whether that was news of the machine. */
static bool wait_until(struct run *run, u64 deadline)
{
	u64 now = min(pcie_monitor__now(&run->monitor), deadline);
	u64 ms = (deadline - now) / NSEC_PER_MSEC + (now < deadline);

	if (!evlist__poll(run->evlist, min_t(u64, ms, INT_MAX)))
		return false;

	handle_signals(run);
	/* A run that was told to end while it was suspended must not take the terminal again. */
	if (run->stop_at)
		wake_views(run, 0);
	handle_control(run);
	return pcie_monitor__has_news(&run->monitor);
}

/* Whether @next has come. It then moves on in its rhythm, even if a beat was missed. */
static bool is_due(u64 *next, u64 period, u64 now)
{
	if (now < *next)
		return false;

	*next = now + period - (now - *next) % period;
	return true;
}

static bool has_lost_process(const struct pcie_options *options)
{
	return options->pid && !pcie_process__is_alive(options->pid);
}

static void count(struct run *run)
{
	struct pcie_monitor *monitor = &run->monitor;
	u64 interval = monitor->request.interval;
	u64 period = monitor->request.samples || !interval ? SAMPLE_NS : interval;
	u64 next_report = interval ?: NEVER, next_reading;
	int nr_intervals = 0;
	bool is_last = false;

	period = min_t(u64, period, READING_NS);
	next_reading = period;
	while (!is_last && !run->failed) {
		u64 deadline = min(next_reading, next_report), now;
		bool has_news, reads, reports;

		deadline = min(deadline, monitor->turn_ends);
		has_news = wait_until(run, min(deadline, run->stop_at));
		now = pcie_monitor__now(monitor);
		reads = is_due(&next_reading, period, now);
		is_last = now >= run->stop_at || (reads && has_lost_process(run->options));
		reads |= is_last;
		reports = is_due(&next_report, interval, now) || is_last;

		if (reads || reports || has_news)
			run->failed |= !!pcie_monitor__update(monitor);
		if (run->failed)
			break;

		if (reads && monitor->request.samples)
			end_sample(run);
		if (reports) {
			is_last |= ++nr_intervals == run->options->interval_count;
			run->report.is_last = is_last;
			end_interval(run);
		}
		if (now >= monitor->turn_ends && !is_last)
			pcie_monitor__end_turn(monitor);
	}
}

static void wait_for_workload(struct run *run)
{
	while (run->workload.pid && !run->is_impatient)
		wait_until(run, NEVER);
}

static int run_pre_command(const char *command)
{
	if (!command || !system(command))
		return 0;

	pr_err("The command of --pre failed.\n");
	return -1;
}

/* It runs as a workload, so that a signal which ends it still leaves us to write the totals. */
static void run_post_command(struct run *run, const char *command)
{
	int err = pcie_workload__start_script(&run->workload, command);

	wait_for_workload(run);
	if (err || (run->workload.status && !run->signal)) {
		pr_err("The command of --post failed.\n");
		run->workload.status = 1;
	}
}

/* All that can be refused, before the output is emptied and the workload runs. */
static int prepare(struct run *run, const struct pcie_request *request)
{
	const struct pcie_options *options = run->options;

	if (pcie_monitor__init(&run->monitor, request))
		return -1;
	if (has_lost_process(options)) {
		pr_err("There is no process %d.\n", options->pid);
		return -1;
	}

	for (struct pcie_view * const *view = run->views; *view; view++) {
		if ((*view)->prepare && (*view)->prepare(*view, &run->report))
			return -1;
	}
	if (run_pre_command(options->pre_command) ||
	    (options->command && pcie_workload__prepare(run->evlist, options->command)))
		return -1;

	if (pcie_signals__init(run->evlist) ||
	    (run->monitor.uevents >= 0 &&
	     evlist__add_pollfd(run->evlist, run->monitor.uevents) < 0)) {
		pr_err("Cannot wait for signals: %m\n");
		return -1;
	}
	/* A FIFO opens only once it has a reader. Until then, a signal simply ends us. */
	if (pcie_output__open(&run->output, options, STDERR_FILENO))
		return -1;

	run->survives_hangup = pcie_signals__is_ignored(SIGHUP);
	pcie_signals__catch(SIGCHLD, false);
	pcie_signals__catch(SIGINT, false);
	pcie_signals__catch(SIGTERM, false);
	pcie_signals__catch(SIGHUP, false);
	pcie_signals__catch(SIGPIPE, true);
	return 0;
}

static int start_views(struct run *run)
{
	run->report.workload = max(evlist__workload_pid(run->evlist), 0);
	pcie_monitor__look(&run->monitor);
	stamp_report(run);
	remark_on_pmus(run);

	for (struct pcie_view * const *next = run->views; *next; next++) {
		struct pcie_view *view = *next;

		if ((view->start && view->start(view, &run->report)) ||
		    (view->input && evlist__add_pollfd(run->evlist, view->input) < 0))
			return -1;
		/* A signal for job control that the shell has us ignore stays ignored. */
		for (const int *signo = view->signals; signo && *signo; signo++)
			pcie_signals__catch(*signo, /*unless_ignored=*/*signo != SIGWINCH);
	}
	return 0;
}

/* What is typed from now on is for the command of --post or the shell, and must not wake us. */
static void stop_views(struct run *run)
{
	struct fdarray *polled = &evlist__core(run->evlist)->pollfd;

	for (struct pcie_view * const *view = run->views; *view; view++) {
		if ((*view)->stop)
			(*view)->stop(*view);
		for (int i = 0; (*view)->input && i < polled->nr; i++) {
			if (polled->entries[i].fd == (*view)->input)
				polled->entries[i].fd = -1;
		}
	}
}

static int start(struct run *run)
{
	const struct pcie_options *options = run->options;
	struct pcie_monitor *monitor = &run->monitor;
	u64 delay_ends;

	if (options->sync)
		sync();
	if (options->delay)
		pr_info(EVLIST_DISABLED_MSG);
	if (start_views(run) ||
	    (options->delay <= 0 && pcie_monitor__begin(monitor, !options->delay)))
		return -1;
	if (options->command)
		pcie_workload__start(&run->workload, run->evlist, options->command[0]);

	if (options->delay > 0) {
		delay_ends = pcie_monitor__now(monitor) + (u64)options->delay * NSEC_PER_MSEC;
		while (run->stop_at == NEVER && pcie_monitor__now(monitor) < delay_ends)
			wait_until(run, delay_ends);

		pr_info(EVLIST_ENABLED_MSG);
		if (run->stop_at != NEVER)
			run->stop_at = 0;
		if (pcie_monitor__begin(monitor, /*is_enabled=*/true))
			return -1;
	}
	if (options->timeout)
		run->stop_at = min_t(u64, run->stop_at, (u64)options->timeout * NSEC_PER_MSEC);
	return 0;
}

static void finish(struct run *run)
{
	const struct pcie_options *options = run->options;

	/* Nothing but the workload and signals is to act on the run now. */
	evlist__finalize_ctlfd(run->evlist);
	pcie_monitor__end(&run->monitor);
	handle_signals(run);
	if (options->timeout && !run->is_impatient)
		pcie_workload__signal(&run->workload, SIGTERM);
	wait_for_workload(run);

	if (options->post_command && !run->failed && !run->is_impatient && !run->workload.status)
		run_post_command(run, options->post_command);

	if (!run->failed && (!options->interval || options->summary)) {
		run->report.record = pcie_output__record(&run->output);
		for (struct pcie_view * const *view = run->views; *view; view++) {
			if ((*view)->total)
				(*view)->total(*view, &run->report);
		}
		run->failed |= !!pcie_output__write(&run->output);
	}
	if (pcie_signals__pending(SIGPIPE))
		run->signal = SIGPIPE;
}

int pcie_iostat__run(const struct pcie_options *options, const struct pcie_request *request,
		     struct pcie_view * const *views)
{
	struct run run = {
		.options = options,
		.views = views,
		.report = { .options = options, .monitor = &run.monitor },
		.output.fd = -1,
		.evlist = evlist__new(),
		.stop_at = NEVER,
	};
	bool has_started;

	if (!run.evlist || pcie_control__open(&run.control, options->control, run.evlist))
		return 1;

	run.failed = prepare(&run, request) || start(&run);
	has_started = !run.failed;
	count(&run);
	stop_views(&run);

	if (has_started)
		finish(&run);
	else if (evlist__workload_pid(run.evlist) > 0)
		evlist__cancel_workload(run.evlist);

	for (struct pcie_view * const *view = run.views; *view; view++) {
		if ((*view)->exit)
			(*view)->exit(*view);
	}
	pcie_output__close(&run.output);
	pcie_monitor__exit(&run.monitor);
	pcie_control__close(&run.control);
	evlist__put(run.evlist);

	if (run.signal && (!options->command || run.workload.pid || run.signal == SIGPIPE))
		pcie_signals__die(run.signal);
	return run.workload.status ?: (run.failed ? 1 : run.report.status);
}
