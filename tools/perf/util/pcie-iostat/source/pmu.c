// SPDX-License-Identifier: GPL-2.0
/* Finds the PMUs that have a description, and says what each can count. */
#include "pmu.h"

#include <errno.h>
#include <limits.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/zalloc.h>
#include <stdlib.h>
#include <string.h>

#include "../base/names.h"
#include "../base/sysfs.h"
#include "../machine/machine.h"
#include "claims.h"
#include "description.h"
#include "encode.h"
#include "util/event.h"

/* Debian's and Ubuntu's kernels have levels above this, at which CAP_PERFMON is not enough. */
#define MAX_PARANOID	2

void pcie_pmus__init(struct pcie_pmus *pmus)
{
	*pmus = (struct pcie_pmus){ .probe = pcie_pmu__try_terms };
	INIT_LIST_HEAD(&pmus->list);
}

/* Returns the PMU at @dir, which is added if it is new, or NULL without memory. */
struct pcie_pmu *pcie_pmus__get(struct pcie_pmus *pmus, const char *dir,
				const struct pcie_pmu_description *desc, int die)
{
	struct pcie_pmu *pmu;

	list_for_each_entry(pmu, &pmus->list, node) {
		if (pmu->desc == desc && pmu->die == die && !strcmp(pmu->dir, dir))
			return pmu;
	}

	pmu = zalloc(sizeof(*pmu) + strlen(dir) + 1);
	if (!pmu)
		return NULL;

	memcpy(pmu->dir, dir, strlen(dir));
	pmu->name = basename(pmu->dir);
	pmu->desc = desc;
	pmu->die = die;
	pmu->cpu = -1;
	INIT_LIST_HEAD(&pmu->groups);
	list_add_tail(&pmu->node, &pmus->list);
	return pmu;
}

/* Returns 0 if an event with these terms would open. Takes note if the user lacks permission. */
int pcie_pmus__probe(struct pcie_pmus *pmus, struct pcie_pmu *pmu, const char *terms)
{
	int err = pmus->probe(pmu, terms);

	pmus->is_denied |= err == -EACCES || err == -EPERM;
	return err;
}

/* Only trying tells, since containers and security modules have rules of their own. */
void pcie_pmus__check_permission(struct pcie_pmus *pmus)
{
	struct pcie_pmu *pmu = list_first_entry_or_null(&pmus->list, struct pcie_pmu, node);

	if (pmu)
		pcie_pmus__probe(pmus, pmu, "config=0");
}

static int add_pmu(const char *path, const char *name, void *data)
{
	const struct pcie_pmu_description *desc;
	struct pcie_claims *claims = data;
	char dir[PATH_MAX];
	int err;

	sysfs_dir__resolve(path, dir, sizeof(dir));
	desc = pcie_pmu_description__find(name, dir, &claims->pmus->hint);
	if (!desc)
		return 0;

	claims->nr = 0;
	claims->pmu = pcie_pmus__get(claims->pmus, dir, desc, /*die=*/-1);
	err = claims->pmu ? desc->claim_ports(claims) : -ENOMEM;
	if (!err)
		pcie_claims__grant(claims);
	return err;
}

/* Finds which PMUs cover each root port of @machine. */
int pcie_pmus__scan(struct pcie_pmus *pmus, const struct pcie_machine *machine)
{
	struct pcie_claims claims = { .machine = machine, .pmus = pmus };
	struct pcie_pmu *pmu;
	int err = -ENOMEM;

	/* A PMU whose driver was bound anew has a new type. */
	list_for_each_entry(pmu, &pmus->list, node)
		pcie_pmu__forget_formats(pmu);

	free(pmus->covers);
	pmus->covers = calloc(machine->nr_devs + 1, sizeof(*pmus->covers));
	claims.list = calloc(machine->nr_devs + 1, sizeof(*claims.list));
	if (pmus->covers && claims.list)
		err = sysfs_dir__for_each(machine->sysfs, PCIE_PMUS_DIR, add_pmu, &claims);
	free(claims.list);
	return err;
}

void pcie_pmus__exit(struct pcie_pmus *pmus)
{
	struct pcie_pmu *pmu, *next;

	list_for_each_entry_safe(pmu, next, &pmus->list, node) {
		pcie_pmu__forget_formats(pmu);
		free(pmu);
	}
	free(pmus->covers);
}

/* Returns the PCIE_PMUS_PER_PORT covers of the root port above @dev. A PMU may be NULL. */
const struct pcie_cover *pcie_pmus__cover(const struct pcie_pmus *pmus, const struct pcie_dev *dev)
{
	static const struct pcie_cover none[PCIE_PMUS_PER_PORT];

	return pmus->covers ? pmus->covers[dev->root->index] : none;
}

static int add_latency(const char *path __maybe_unused, const char *event, void *names)
{
	char name[NAME_MAX + 1];

	if (!str_ends_with(event, "_latency"))
		return 0;

	scnprintf(name, sizeof(name), "%.*s", (int)(strlen(event) - strlen("_latency")), event);
	return pcie_names__add(names, name);
}

static void read_latencies(struct pcie_pmu *pmu)
{
	char *names = NULL, name[sizeof(*pmu->latencies)], packets[PATH_MAX];
	const char *rest;

	sysfs_dir__for_each(pmu->dir, "events", add_latency, &names);
	for (rest = names; (rest = pcie_names__next(rest, name, sizeof(name)));) {
		scnprintf(packets, sizeof(packets), "events/%s_cnt", name);
		if (pmu->nr_latencies < PCIE_MAX_LATENCIES && sysfs_dir__has(pmu->dir, packets))
			memcpy(pmu->latencies[pmu->nr_latencies++], name, sizeof(name));
	}
	free(names);
}

/* Returns those of the @wanted measures that @pmu, which may be NULL, has events for. */
unsigned long pcie_pmu__measures(struct pcie_pmu *pmu, unsigned long wanted)
{
	const struct pcie_pmu_description *desc;
	unsigned long measures = 0;

	if (!pmu)
		return 0;

	desc = pmu->desc;
	for (int i = 0; i < PCIE_NR_FLOWS; i++)
		measures |= desc->flows[i] ? BIT(i) : 0;
	measures |= desc->directions[0] ? PCIE_DIRECTIONS : 0;
	measures |= desc->remote_flows[0] ? BIT(PCIE_REMOTE) : 0;
	measures |= desc->duplicates ? BIT(PCIE_DUPLICATES) : 0;
	measures |= desc->requests[0] ? PCIE_ALL_REQUESTS : 0;

	if (wanted & PCIE_LATENCIES && !pmu->nr_latencies)
		read_latencies(pmu);
	for (int i = 0; i < pmu->nr_latencies; i++)
		measures |= PCIE_LATENCY(i);
	return measures & wanted;
}

bool pcie_pmu__filters_requester(const struct pcie_pmu *pmu)
{
	const char *terms = pmu->desc->requester_filter;
	char file[NAME_MAX + 1];

	if (!terms)
		return false;

	if (strchr(terms, ','))
		terms = strrchr(terms, ',') + 1;
	scnprintf(file, sizeof(file), "format/%s", terms);
	return sysfs_dir__has(pmu->dir, file);
}

static void add_lack_of_permission(struct pcie_refusal *refusal)
{
	bool is_strict = perf_event_paranoid() > MAX_PARANOID;

	pcie_refusal__add(refusal, -EACCES,
			  "No permission to use the PCIe PMU. Run as root or with %s, or set kernel.perf_event_paranoid to 0%s.",
			  is_strict ? "CAP_SYS_ADMIN" : "CAP_PERFMON",
			  is_strict ? ", or to 2 so that CAP_PERFMON will do" : "");
}

/* Whether a PMU can count any of @measures for the root port above @dev. If not, says why. */
bool pcie_pmus__can_count(const struct pcie_pmus *pmus, const struct pcie_dev *dev,
			  unsigned long measures, struct pcie_refusal *refusal)
{
	const struct pcie_cover *cover = pcie_pmus__cover(pmus, dev);
	const struct pcie_pmu *pmu = cover->pmu;
	const struct pcie_dev *port = dev->root;
	/* It does not matter which PMU an empty port belongs to. */
	const struct pcie_pmu *rival = port->nr_endpoints ? cover->rival : NULL;
	const char *name = dev->names ?: dev->name;

	if (!pmu && !pcie_dev__is_root_port(port))
		pcie_refusal__add(refusal, -ENXIO,
				  "No PMU covers '%s': %s is not below a root port. %s", name,
				  dev->name, PCIE_SEE_LIST);
	else if (!pmu)
		pcie_refusal__add(refusal, -ENXIO,
				  "No PMU covers root port %s, which '%s' uses. %s", port->name,
				  name, PCIE_SEE_LIST);
	else if (pmus->is_denied)
		add_lack_of_permission(refusal);
	else if (rival == pmu)
		pcie_refusal__add(refusal, -ENOTUNIQ, "PMU %s does not say if it covers %s, or %s.",
				  pmu->name, port->name,
				  "the root port at that address in another domain");
	else if (rival)
		pcie_refusal__add(refusal, -ENOTUNIQ, "PMUs %s and %s both claim root port %s. %s",
				  pmu->name, rival->name, port->name,
				  "Unbind the wrong one, or name targets on other ports.");
	else if (pcie_pmu__measures(cover->pmu, measures))
		return true;
	else if (measures & PCIE_PAYLOADS)
		pcie_refusal__add(refusal, -EOPNOTSUPP,
				  "PMU %s cannot tell inbound traffic from outbound. %s", pmu->name,
				  "Use --to-host or --to-device.");
	else
		pcie_refusal__add(refusal, -EOPNOTSUPP,
				  "PMU %s has no latency events. Leave out --latency.", pmu->name);
	return false;
}
