/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * PCIe PMU core: what its files share.
 *
 * An event does not hold a slot but a claim on one, which it shares with every
 * event that has the same control word.
 *
 * To reschedule, perf deletes and adds again all events of a PMU, even those
 * that stay. Such a run of calls is a batch. During a batch only the claims
 * change, and at its end the slots are made to match them.
 *
 * One CPU owns the PMU, and uses its claims, slots and registers with interrupts
 * off. So perf's callbacks need no lock.
 */
#ifndef _PCIE_PMU_CORE_H
#define _PCIE_PMU_CORE_H

#include <linux/hrtimer.h>
#include <linux/interrupt.h>
#include <linux/irq_work.h>
#include <linux/notifier.h>
#include <linux/pcie_pmu.h>
#include <linux/perf_event.h>
#include <linux/workqueue.h>
#include <linux/xarray.h>

struct pcie_pmu_counter {
	u64 raw;		/* the value that was last read */
	u64 total;		/* the sum of its increases */
	u64 batch;		/* the last batch that read it */
	bool used;		/* an event has asked for it */
	bool started;		/* it has been read, so raw is valid */
};

struct pcie_pmu_claim {
	u64 word;
	u64 group;		/* the only group that may use it, or 0 */
	unsigned int users;
	int slot;		/* -1 while it has none */
	int fixed_slot;		/* the only slot that suits it, or -1 */
	bool spent;		/* its trigger may have fired, so no event may join */
	struct pcie_pmu_counter counters[PCIE_PMU_SLOT_COUNTERS];
};

/*
 * A claim is live while it has users or a slot. In the middle of a batch, every
 * slot can belong to an old claim while as many new ones wait.
 */
struct pcie_pmu_claims {
	unsigned int nr_slots;
	unsigned int nr_wanted;		/* claims that have users, at most nr_slots */
	struct pcie_pmu_claim *end;	/* of the part of the table that has been used */
	struct pcie_pmu_claim table[2 * PCIE_PMU_MAX_SLOTS];
};

enum pcie_pmu_state {
	PCIE_PMU_SUSPENDED,	/* perf adds no event, but can still save their counts */
	PCIE_PMU_READY,
	PCIE_PMU_FROZEN,	/* perf adds no event, and the registers are out of reach */
};

struct pcie_pmu_core {
	struct pmu perf;
	struct pcie_pmu *pmu;
	const struct attribute_group *groups[6];

	/* While events are scheduled, only the owning CPU changes these. */
	enum pcie_pmu_state state;
	int error;		/* of a failed read, until a reset succeeds */
	int ready_cpu;		/* the owner if the PMU is ready and has no error, or -1 */
	int batch_cpu;		/* the owner during a batch, or -1 */
	bool group_read;	/* perf is reading a whole group */
	bool busy;		/* see pcie_pmu_set_busy() */
	u64 batch;		/* the number of the current or the next batch */
	bool running;		/* some slot is programmed */
	struct pcie_pmu_claims claims;
	struct pcie_pmu_claim *slots[PCIE_PMU_MAX_SLOTS];
	struct irq_work error_irq_work;
	struct hrtimer poll_timer;

	struct mutex lock;	/* guards changes of state, and the fields below */
	int cpu;		/* the owner */
	struct hlist_node cpuhp_node;
	struct work_struct error_work;
	struct delayed_work retry_work;
	unsigned int retry_ms;
	bool reported_gone;
	struct xarray ports;
	struct notifier_block ports_notifier;
};

#define to_pcie_pmu_core(p) container_of(p, struct pcie_pmu_core, perf)

static inline bool pcie_pmu_is_reachable(struct pcie_pmu_core *core)
{
	return core->state != PCIE_PMU_FROZEN && !core->error;
}

/*
 * A sample or a BPF program can read an event from an NMI, a breakpoint or a
 * probe, in the middle of the core's own work. Such a read backs off while the
 * core is busy.
 */
static inline void pcie_pmu_set_busy(struct pcie_pmu_core *core, bool busy)
{
	barrier();
	WRITE_ONCE(core->busy, busy);
	barrier();
}

/* claims.c */
void pcie_pmu_init_claims(struct pcie_pmu_claims *claims, unsigned int nr_slots);
struct pcie_pmu_claim *pcie_pmu_get_claim(struct pcie_pmu_claims *claims, u64 word,
					  u64 group, int fixed_slot);
void pcie_pmu_put_claim(struct pcie_pmu_claims *claims, struct pcie_pmu_claim *claim);

/* counters.c */
bool pcie_pmu_refresh(struct pcie_pmu_core *core, struct pcie_pmu_claim *claim,
		      unsigned int index, bool once);
irqreturn_t pcie_pmu_irq(int irq, void *data);
enum hrtimer_restart pcie_pmu_poll(struct hrtimer *timer);

/* slots.c */
void pcie_pmu_sync_slots(struct pcie_pmu_core *core);
int pcie_pmu_reset_slots(struct pcie_pmu_core *core);

/* event.c */
void pcie_pmu_init_events(struct pcie_pmu_core *core);

/* state.c */
void pcie_pmu_init_state(struct pcie_pmu_core *core);
void pcie_pmu_exit_state(struct pcie_pmu_core *core);
void pcie_pmu_set_state(struct pcie_pmu_core *core, enum pcie_pmu_state state);

/* cpu.c */
extern const struct attribute_group pcie_pmu_cpumask_group;
int pcie_pmu_own(struct pcie_pmu_core *core);
void pcie_pmu_disown(struct pcie_pmu_core *core);

/* ports.c */
extern const struct attribute_group pcie_pmu_ports_group;
int devm_pcie_pmu_list_ports(struct pcie_pmu_core *core);

#endif /* _PCIE_PMU_CORE_H */
