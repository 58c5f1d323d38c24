// SPDX-License-Identifier: GPL-2.0
/* perf iostat list, which looks at the machine once and counts nothing. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "../machine/target.h"
#include "../source/description.h"
#include "../traffic/monitor.h"
#include "../view/list.h"
#include "../view/options.h"
#include "output.h"
#include "run.h"
#include "util/debug.h"
#include "util/strlist.h"

static int print(const struct pcie_options *options, struct pcie_listing *listing)
{
	struct pcie_output output;
	struct record record;
	int err;

	/* There is no workload to leave standard output to. */
	err = pcie_output__open(&output, options, STDOUT_FILENO);
	if (!err) {
		record = pcie_output__record(&output);
		listing->record = &record;
		pcie_listing__print(listing);
		err = pcie_output__write(&output);
	}
	if (!err && listing->pmus->hint.err)
		pcie_output__remark(&output, listing->pmus->hint.text);
	pcie_output__close(&output);
	return err;
}

int pcie_iostat__list(const struct pcie_options *options, const struct pcie_request *request)
{
	struct pcie_refusal refusal = {};
	struct pcie_machine *machine = pcie_machine__new(request->sysfs, &refusal);
	struct pcie_pmus pmus;
	struct pcie_listing listing = {
		.machine = machine,
		.pmus = &pmus,
		.is_complete = verbose > 0,
		.is_table = !pcie_options__wants_records(options),
	};
	bool *is_target;
	int err;

	if (!machine)
		return !!pcie_refusal__print(&refusal);

	pcie_pmus__init(&pmus);
	err = pcie_pmus__scan(&pmus, machine);
	is_target = pcie_targets__resolve(request->targets, machine, &refusal);
	if (err || !is_target)
		pcie_refusal__add(&refusal, -EIO, "Cannot read the PMUs in %s.", request->sysfs);

	pcie_pmu_families__find_unused(machine, &pmus);
	listing.is_target = strlist__empty(request->targets) ? NULL : is_target;
	err = pcie_refusal__print(&refusal) ?: print(options, &listing);

	free(is_target);
	pcie_pmus__exit(&pmus);
	pcie_machine__delete(machine);
	return !!err;
}
