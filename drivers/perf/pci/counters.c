// SPDX-License-Identifier: GPL-2.0-only
/*
 * PCIe PMU core: reading the counters.
 *
 * The core never writes a counter, as other events may depend on it. It adds up
 * the counter's increases in a total instead.
 */
#include "core.h"

/*
 * Keeps perf from adding events, and everyone from the registers, until the PMU
 * has been reset. This can run in an NMI or with a runqueue locked, so it leaves
 * the rest to a work item.
 */
static void pcie_pmu_set_error(struct pcie_pmu_core *core, int error)
{
	WRITE_ONCE(core->error, error);
	WRITE_ONCE(core->ready_cpu, -1);
	irq_work_queue(&core->error_irq_work);
}

/*
 * Brings the total of one of a claim's counters up to date. Returns false if the
 * traffic since the last read is lost. The core must be marked as busy.
 *
 * With @once, the rest of the batch reuses this read. An event that is deleted
 * and added again then costs one access, and misses no traffic in between.
 */
bool pcie_pmu_refresh(struct pcie_pmu_core *core, struct pcie_pmu_claim *claim,
		      unsigned int index, bool once)
{
	struct pcie_pmu_counter *counter = &claim->counters[index];
	u64 value;
	int ret;

	if (!pcie_pmu_is_reachable(core))
		return false;
	if (claim->slot < 0 || counter->batch == core->batch)
		return true;

	ret = core->pmu->ops->read_counter(core->pmu, claim->slot, index, &value);
	if (ret) {
		pcie_pmu_set_error(core, ret);
		return false;
	}

	/* A counter may start from any value, so the first read only finds that value. */
	if (counter->started)
		counter->total += value - counter->raw;
	counter->started = true;
	counter->raw = value;
	if (once)
		counter->batch = core->batch;

	return true;
}

static void pcie_pmu_refresh_all(struct pcie_pmu_core *core)
{
	struct pcie_pmu_claim *claim;

	pcie_pmu_set_busy(core, true);
	for (claim = core->claims.table; claim < core->claims.end; claim++)
		for (unsigned int i = 0; i < PCIE_PMU_SLOT_COUNTERS; i++)
			if (claim->counters[i].used)
				pcie_pmu_refresh(core, claim, i, false);
	pcie_pmu_set_busy(core, false);
}

/* The difference of two reads is right across a wrap, so a late interrupt costs no count. */
irqreturn_t pcie_pmu_irq(int irq, void *data)
{
	struct pcie_pmu_core *core = data;

	if (READ_ONCE(core->ready_cpu) != smp_processor_id() ||
	    !core->pmu->ops->clear_overflows(core->pmu))
		return IRQ_NONE;

	pcie_pmu_refresh_all(core);

	return IRQ_HANDLED;
}

/* The timer runs on the owning CPU, for as long as any slot is programmed. */
enum hrtimer_restart pcie_pmu_poll(struct hrtimer *timer)
{
	struct pcie_pmu_core *core = container_of(timer, struct pcie_pmu_core, poll_timer);

	if (READ_ONCE(core->ready_cpu) != smp_processor_id() || !core->running)
		return HRTIMER_NORESTART;

	pcie_pmu_refresh_all(core);
	hrtimer_forward_now(timer, ms_to_ktime(core->pmu->poll_ms));

	return HRTIMER_RESTART;
}
