// SPDX-License-Identifier: GPL-2.0-only
#include <err.h>
#include <stdio.h>

#include "dwc_pmu.h"
#include "eventually.h"

#define DWC_DRIVER	"/sys/bus/platform/drivers/dwc_pcie_pmu"
#define GROUP_6_EVENTS	7

static unsigned int full_id(const struct pmu *pmu)
{
	return pmu->pci.domain << 16 | pmu->pci.id;
}

/* Loads the PMU of a root port, keeps the port awake, and points the injector at it. */
void dwc_select(struct pmu *pmu, const char *port)
{
	pci_parse(&pmu->pci, port);
	snprintf(pmu->name, sizeof(pmu->name), "dwc_rootport_%x", full_id(pmu));
	if (!pmu_reload(pmu) || !injector_open())
		errx(1, "there is no %s, or no injector: boot the machine dwc", pmu->name);
	sysfs_write(TEXT(PCI_DEVICES "/%s/power/control", port), "on");
	injector_select(&pmu->pci);
}

void dwc_unbind(struct pmu *pmu)
{
	sysfs_write(DWC_DRIVER "/unbind", TEXT("dwc_pcie_pmu.%u", full_id(pmu)));
}

void dwc_bind(struct pmu *pmu)
{
	sysfs_write(DWC_DRIVER "/bind", TEXT("dwc_pcie_pmu.%u", full_id(pmu)));
	if (!pmu_reload(pmu))
		errx(1, "%s is not back after a bind", pmu->name);
}

/* Undoes what a test did to the selected PMU. Returns false if it left a counter running. */
bool dwc_restore(struct pmu *pmu)
{
	bool clean;

	injector_open();
	clean = injector_get(INJ_HEALTH) != INJ_ALIVE || !injector_stat(INJ_RUNNING);
	injector_command(INJ_RESTORE);
	if (pmu_reload(pmu))
		dwc_unbind(pmu);

	/* A visit to D3hot clears whatever a dead port kept. The port may be there already. */
	sysfs_write(TEXT(PCI_DEVICES "/%s/power/control", pmu->pci.address), "on");
	injector_set(INJ_D3HOT_CLEARS, INJ_CLEARS_CONTROL | INJ_CLEARS_COUNTERS);
	injector_command(INJ_CLEAR_STATS);
	sysfs_write(TEXT(PCI_DEVICES "/%s/power/control", pmu->pci.address), "auto");
	if (!EVENTUALLY(injector_stat(INJ_RESETS)))
		errx(1, "%s does not go to sleep", pmu->pci.address);
	injector_command(INJ_RESTORE);
	dwc_bind(pmu);
	return clean;
}

/* The IDs of groups 6 and 7, of which all but two have a name. */
unsigned int dwc_nth_lane_event(int n)
{
	return n < GROUP_6_EVENTS ? 0x600 + n : 0x700 + n - GROUP_6_EVENTS;
}

int dwc_open(const struct pmu *pmu, unsigned int code, int leader)
{
	return event_open(pmu, EVENT(.code = code), leader);
}

void dwc_send_writes(const struct pmu *pmu, __u64 times)
{
	injector_send(PACKET(.kind = INJ_RX_MWR, .port = pmu->pci.id,
			     .length = DWC_WRITE_BYTES / 4), times);
}
