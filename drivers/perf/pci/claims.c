// SPDX-License-Identifier: GPL-2.0-only
/*
 * PCIe PMU core: which events share a slot, and how many can run at once.
 *
 * Nothing here touches the hardware, so group validation runs the same code on
 * a table of its own.
 */
#include "core.h"

void pcie_pmu_init_claims(struct pcie_pmu_claims *claims, unsigned int nr_slots)
{
	claims->nr_slots = nr_slots;
	claims->nr_wanted = 0;
	claims->end = claims->table;
}

static bool pcie_pmu_claim_is_live(const struct pcie_pmu_claim *claim)
{
	return claim->users || claim->slot >= 0;
}

/* Returns the live claim that an event can join, or else a new one. */
static struct pcie_pmu_claim *pcie_pmu_find_claim(struct pcie_pmu_claims *claims, u64 word,
						  u64 group)
{
	struct pcie_pmu_claim *claim, *unused = NULL;

	for (claim = claims->table; claim < claims->end; claim++) {
		if (!pcie_pmu_claim_is_live(claim))
			unused = unused ?: claim;
		else if (claim->word == word && claim->group == group && !claim->spent)
			return claim;
	}

	if (!unused && claims->end < claims->table + 2 * claims->nr_slots)
		unused = claims->end++;
	if (unused)
		*unused = (struct pcie_pmu_claim) { .word = word, .group = group, .slot = -1 };

	return unused;
}

static bool pcie_pmu_slot_is_wanted(struct pcie_pmu_claims *claims, int fixed_slot)
{
	struct pcie_pmu_claim *claim;

	for (claim = claims->table; claim < claims->end; claim++)
		if (claim->users && claim->fixed_slot == fixed_slot)
			return true;

	return false;
}

/* Adds a user to the claim for @word. Returns NULL if no slot is left for that claim. */
struct pcie_pmu_claim *pcie_pmu_get_claim(struct pcie_pmu_claims *claims, u64 word,
					  u64 group, int fixed_slot)
{
	struct pcie_pmu_claim *claim = pcie_pmu_find_claim(claims, word, group);

	if (!claim)
		return NULL;

	if (!claim->users) {
		if (claims->nr_wanted == claims->nr_slots)
			return NULL;
		if (fixed_slot >= 0 && pcie_pmu_slot_is_wanted(claims, fixed_slot))
			return NULL;

		claim->fixed_slot = fixed_slot;
		claims->nr_wanted++;
	}
	claim->users++;

	return claim;
}

void pcie_pmu_put_claim(struct pcie_pmu_claims *claims, struct pcie_pmu_claim *claim)
{
	if (!--claim->users)
		claims->nr_wanted--;
}
