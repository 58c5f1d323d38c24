// SPDX-License-Identifier: GPL-2.0-only
/*
 * PCIe PMU core: reset, sleep, errors, and a device that stops answering.
 *
 * Events are scheduled only while the PMU can count, so perf's own running time
 * shows every gap.
 */
#include <linux/pci.h>
#include <linux/pm_runtime.h>

#include "core.h"

/* After a failed read, the core tries to restart the PMU at doubling intervals. */
#define PCIE_PMU_MIN_RETRY_MS	100U
#define PCIE_PMU_MAX_RETRY_MS	1000U

struct pcie_pmu_request {
	struct pcie_pmu_core *core;
	enum pcie_pmu_state state;
};

static void pcie_pmu_serve_request(void *data)
{
	struct pcie_pmu_request *request = data;
	struct pcie_pmu_core *core = request->core;
	bool ready = request->state == PCIE_PMU_READY && !core->error;

	hrtimer_cancel(&core->poll_timer);
	core->state = request->state;
	WRITE_ONCE(core->ready_cpu, ready ? smp_processor_id() : -1);
}

/* The owning CPU changes the state itself, so that no callback sees it change halfway. */
static void pcie_pmu_request_state(struct pcie_pmu_core *core, enum pcie_pmu_state state)
{
	struct pcie_pmu_request request = { core, state };

	lockdep_assert_held(&core->lock);
	smp_call_function_single(core->cpu, pcie_pmu_serve_request, &request, true);
}

/* Changes the state, and has perf schedule or deschedule the events to match. */
void pcie_pmu_set_state(struct pcie_pmu_core *core, enum pcie_pmu_state state)
{
	pcie_pmu_request_state(core, state);
	perf_pmu_resched_cpu(&core->perf, core->cpu);
}

/* Tells the log and user space if the device has stopped answering, or is back. */
static void pcie_pmu_report(struct pcie_pmu_core *core)
{
	bool gone = READ_ONCE(core->error) == -ENODEV;

	if (gone == core->reported_gone)
		return;

	core->reported_gone = gone;
	if (gone)
		dev_err(core->perf.parent, "%s is gone and counts nothing\n", core->pmu->name);
	else
		dev_info(core->perf.parent, "%s counts again\n", core->pmu->name);
	kobject_uevent(&core->perf.dev->kobj, KOBJ_CHANGE);
}

/* Resets the hardware and schedules the events again. If that fails, it is tried again later. */
static int pcie_pmu_restart(struct pcie_pmu_core *core)
{
	struct pci_dev *port = core->pmu->port;
	int ret;

	/* Unless a suspend has saved the counts, the registers may no longer hold them. */
	if (core->state != PCIE_PMU_SUSPENDED)
		pcie_pmu_set_state(core, PCIE_PMU_FROZEN);
	pcie_pmu_report(core);

	/* Without events the port may be in D3cold, where it would seem to be gone. */
	if (port)
		pm_runtime_get_sync(&port->dev);
	ret = pcie_pmu_reset_slots(core);
	if (port)
		pm_runtime_put(&port->dev);

	WRITE_ONCE(core->error, ret);
	pcie_pmu_set_state(core, PCIE_PMU_READY);
	pcie_pmu_report(core);

	if (ret) {
		core->retry_ms = min(2 * core->retry_ms, PCIE_PMU_MAX_RETRY_MS);
		schedule_delayed_work(&core->retry_work, msecs_to_jiffies(core->retry_ms));
	}

	return ret;
}

static void pcie_pmu_retry_work(struct work_struct *work)
{
	struct pcie_pmu_core *core = container_of(work, struct pcie_pmu_core, retry_work.work);

	guard(mutex)(&core->lock);

	/* In the other states, it is for the driver to say when the PMU can be used again. */
	if (core->state == PCIE_PMU_READY && READ_ONCE(core->error))
		pcie_pmu_restart(core);
}

/* A read has failed. Deschedule the events, so that the time from here on is not running time. */
static void pcie_pmu_error_work(struct work_struct *work)
{
	struct pcie_pmu_core *core = container_of(work, struct pcie_pmu_core, error_work);

	guard(mutex)(&core->lock);

	pcie_pmu_report(core);
	perf_pmu_resched_cpu(&core->perf, core->cpu);

	core->retry_ms = PCIE_PMU_MIN_RETRY_MS;
	schedule_delayed_work(&core->retry_work, msecs_to_jiffies(core->retry_ms));
}

static void pcie_pmu_error_irq_work(struct irq_work *work)
{
	schedule_work(&container_of(work, struct pcie_pmu_core, error_irq_work)->error_work);
}

/**
 * pcie_pmu_suspend() - save the counts, and deschedule the events until pcie_pmu_resume()
 * @pmu: the PMU, which is about to be reset or to lose power
 *
 * Calls do not nest, and a second one does nothing. May sleep.
 */
void pcie_pmu_suspend(struct pcie_pmu *pmu)
{
	struct pcie_pmu_core *core = pmu->core;

	guard(mutex)(&core->lock);

	/* A frozen PMU must not be read, so its events leave without their last counts. */
	pcie_pmu_set_state(core, core->state == PCIE_PMU_FROZEN ? PCIE_PMU_FROZEN :
								  PCIE_PMU_SUSPENDED);
}
EXPORT_SYMBOL_NS_GPL(pcie_pmu_suspend, "PCIE_PMU");

/**
 * pcie_pmu_set_frozen() - keep off the registers while an error has cut the device off
 * @pmu: the PMU
 * @frozen: false once access is allowed again, which saves the counts and suspends the PMU
 *
 * Events stay scheduled meanwhile, as their counts may yet be saved. May sleep.
 */
void pcie_pmu_set_frozen(struct pcie_pmu *pmu, bool frozen)
{
	guard(mutex)(&pmu->core->lock);

	if (frozen)
		pcie_pmu_request_state(pmu->core, PCIE_PMU_FROZEN);
	else
		pcie_pmu_set_state(pmu->core, PCIE_PMU_SUSPENDED);
}
EXPORT_SYMBOL_NS_GPL(pcie_pmu_set_frozen, "PCIE_PMU");

/**
 * pcie_pmu_resume() - program the hardware afresh and carry on counting
 * @pmu: the PMU, which may be suspended, frozen or gone
 *
 * Return: 0, or -ENODEV if the device does not answer, in which case the core
 * keeps trying. May sleep.
 */
int pcie_pmu_resume(struct pcie_pmu *pmu)
{
	guard(mutex)(&pmu->core->lock);

	pmu->core->retry_ms = PCIE_PMU_MIN_RETRY_MS;

	return pcie_pmu_restart(pmu->core);
}
EXPORT_SYMBOL_NS_GPL(pcie_pmu_resume, "PCIE_PMU");

/**
 * pcie_pmu_mark_gone() - deschedule the events, refuse new ones, and leave the device alone
 * @pmu: the PMU, whose error recovery has failed
 *
 * Only pcie_pmu_resume() undoes this. May sleep.
 */
void pcie_pmu_mark_gone(struct pcie_pmu *pmu)
{
	struct pcie_pmu_core *core = pmu->core;

	guard(mutex)(&core->lock);

	pcie_pmu_set_state(core, PCIE_PMU_FROZEN);
	WRITE_ONCE(core->error, -ENODEV);
	pcie_pmu_report(core);
}
EXPORT_SYMBOL_NS_GPL(pcie_pmu_mark_gone, "PCIE_PMU");

/* The PMU begins suspended. */
void pcie_pmu_init_state(struct pcie_pmu_core *core)
{
	core->state = PCIE_PMU_SUSPENDED;
	core->ready_cpu = -1;
	mutex_init(&core->lock);
	init_irq_work(&core->error_irq_work, pcie_pmu_error_irq_work);
	INIT_WORK(&core->error_work, pcie_pmu_error_work);
	INIT_DELAYED_WORK(&core->retry_work, pcie_pmu_retry_work);
	hrtimer_setup(&core->poll_timer, pcie_pmu_poll, CLOCK_MONOTONIC,
		      HRTIMER_MODE_REL_PINNED_HARD);
}

/* Suspends the PMU for good. Each of these can queue the next, so the order matters. */
void pcie_pmu_exit_state(struct pcie_pmu_core *core)
{
	pcie_pmu_suspend(core->pmu);
	irq_work_sync(&core->error_irq_work);
	flush_work(&core->error_work);
	cancel_delayed_work_sync(&core->retry_work);
}
