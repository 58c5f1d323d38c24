// SPDX-License-Identifier: GPL-2.0-only
/*
 * PCIe PMU core: keeping the hardware's slots in step with the claims.
 *
 * A slot can only be changed while the whole PMU is stopped, and every event
 * misses the traffic of that moment. So a slot that has no users runs on, until
 * another claim needs it or the whole PMU is idle.
 */
#include "core.h"

static void pcie_pmu_stop(struct pcie_pmu_core *core)
{
	if (core->running && core->pmu->ops->stop)
		core->pmu->ops->stop(core->pmu);
}

static void pcie_pmu_start(struct pcie_pmu_core *core)
{
	struct pcie_pmu *pmu = core->pmu;

	if (pmu->ops->start)
		pmu->ops->start(pmu);
	if (pmu->poll_ms && !core->running)
		hrtimer_start(&core->poll_timer, ms_to_ktime(pmu->poll_ms),
			      HRTIMER_MODE_REL_PINNED_HARD);
	core->running = true;
}

static void pcie_pmu_free_slot(struct pcie_pmu_core *core, unsigned int slot)
{
	struct pcie_pmu_claim *claim = core->slots[slot];

	core->pmu->ops->free_slot(core->pmu, slot, claim->word);
	core->slots[slot] = NULL;
	claim->slot = -1;
}

static void pcie_pmu_free_all_slots(struct pcie_pmu_core *core)
{
	pcie_pmu_stop(core);
	for (unsigned int slot = 0; slot < core->pmu->nr_slots; slot++)
		if (core->slots[slot])
			pcie_pmu_free_slot(core, slot);
	core->running = false;
}

/* Prefers a free slot to one without users. pcie_pmu_get_claim() has left one of the two. */
static unsigned int pcie_pmu_choose_slot(struct pcie_pmu_core *core)
{
	unsigned int slot;

	for (slot = 0; slot < core->pmu->nr_slots; slot++)
		if (!core->slots[slot])
			return slot;

	for (slot = 0; core->slots[slot]->users; slot++)
		;

	return slot;
}

static void pcie_pmu_take_slot(struct pcie_pmu_core *core, struct pcie_pmu_claim *claim)
{
	unsigned int slot = claim->fixed_slot >= 0 ? claim->fixed_slot : pcie_pmu_choose_slot(core);

	if (core->slots[slot])
		pcie_pmu_free_slot(core, slot);

	core->pmu->ops->program_slot(core->pmu, slot, claim->word);
	core->slots[slot] = claim;
	claim->slot = slot;
}

/* Reads the value that each newly programmed counter starts from. */
static void pcie_pmu_read_new_counters(struct pcie_pmu_core *core)
{
	for (unsigned int slot = 0; slot < core->pmu->nr_slots; slot++) {
		struct pcie_pmu_claim *claim = core->slots[slot];

		for (unsigned int i = 0; claim && i < PCIE_PMU_SLOT_COUNTERS; i++)
			if (claim->counters[i].used && !claim->counters[i].started)
				pcie_pmu_refresh(core, claim, i, false);
	}
}

/* Ends a batch, by writing what differs between the claims and the slots. */
void pcie_pmu_sync_slots(struct pcie_pmu_core *core)
{
	struct pcie_pmu_claim *claim;
	bool stopped = false;

	if (!pcie_pmu_is_reachable(core))
		return;

	if (!core->claims.nr_wanted) {
		pcie_pmu_free_all_slots(core);
		pcie_pmu_init_claims(&core->claims, core->pmu->nr_slots);
		return;
	}

	for (claim = core->claims.table; claim < core->claims.end; claim++) {
		if (!claim->users) {
			/* An event that comes back later must wait for its trigger again. */
			if (claim->group)
				claim->spent = true;
		} else if (claim->slot < 0) {
			if (!stopped)
				pcie_pmu_stop(core);
			stopped = true;
			pcie_pmu_take_slot(core, claim);
		}
	}

	/* Reads are slow, so they come after the start, which keeps the stop short. */
	if (stopped) {
		pcie_pmu_start(core);
		pcie_pmu_read_new_counters(core);
	}
}

/* Resets the hardware, and forgets what it held. No event may be scheduled. */
int pcie_pmu_reset_slots(struct pcie_pmu_core *core)
{
	struct pcie_pmu_claim *claim;

	for (claim = core->claims.table; claim < core->claims.end; claim++)
		claim->slot = -1;
	memset(core->slots, 0, sizeof(core->slots));
	core->running = false;

	return core->pmu->ops->reset(core->pmu);
}
