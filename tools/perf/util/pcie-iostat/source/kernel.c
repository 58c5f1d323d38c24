// SPDX-License-Identifier: GPL-2.0
/* The source that needs no PMU: the byte counters of disks, network interfaces and RDMA ports. */
#include "kernel.h"

#include <errno.h>
#include <linux/if_arp.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../base/sysfs.h"
#include "../machine/machine.h"
#include "reading.h"
#include "util/string2.h"

/* A x16 link at 32 GT/s carries this many bytes in a nanosecond. */
#define FASTEST_DEVICE	64
/* The megabits a second in one byte a nanosecond. */
#define MEGABITS	8000

/* The files that count each direction, and the bytes in their unit. */
struct counter_files {
	const char *names[PCIE_NR_DIRECTIONS];
	int unit;
};

static const struct counter_files disk_files = { { "stat" }, 512 };
static const struct counter_files interface_files = {
	{ "statistics/rx_bytes", "statistics/tx_bytes" }, 1
};

static const struct counter_files rdma_files[] = {
	{ { "counters/port_rcv_data", "counters/port_xmit_data" }, 4 },
	{ { "hw_counters/rx_bytes", "hw_counters/tx_bytes" }, 1 },
};

/* The fields of a disk's "stat". See Documentation/block/stat.rst. */
enum { STAT_READS = 0, STAT_READ_SECTORS = 2, STAT_WRITES = 4, STAT_WRITE_SECTORS = 6,
	STAT_IN_FLIGHT = 8, NR_STAT_FIELDS };

/* The counters of one disk, interface or port. */
struct pcie_kernel_counter {
	struct pcie_kernel_counter *next;
	const struct counter_files *files;
	struct sysfs_file kept[PCIE_NR_DIRECTIONS];
	/* As last read. */
	u64 values[PCIE_NR_DIRECTIONS], requests[PCIE_NR_DIRECTIONS];
	/* The value that it fell from, if it has not risen since, or else 0. */
	u64 fell_from[PCIE_NR_DIRECTIONS];
	/* The nanoseconds since the start of the last reading in which an interface received. */
	u64 quiet;
	/* The bytes in a disk's recent requests, and the most that one can have. */
	double mean_request[PCIE_NR_DIRECTIONS], max_request;
	char dir[];
};

/* A faster strtoull(), since a disk has many fields and is read at every sample. */
static u64 next_number(const char **text)
{
	const char *s = *text;
	u64 number = 0;

	while (*s == ' ')
		s++;
	for (; *s >= '0' && *s <= '9'; s++)
		number = 10 * number + *s - '0';
	*text = s;
	return number;
}

/* In bytes a nanosecond. */
static double top_speed(const struct pcie_kernel_counter *counter)
{
	double megabits = counter->files == &interface_files ?
			  sysfs_dir__read_number(counter->dir, "speed") : 0;

	return megabits > 0 ? megabits / MEGABITS : FASTEST_DEVICE;
}

/* Returns the bytes since the last reading. */
static double advance(struct pcie_kernel_counter *counter, int direction, u64 value, u64 elapsed)
{
	double unit = counter->files->unit;
	u64 last = counter->values[direction], *fell_from = &counter->fell_from[direction];

	counter->values[direction] = value;
	if (value == last)
		return 0;
	if (value > last) {
		/* Some NICs' drivers show less while they reset, and then go on as before. */
		if (value >= *fell_from && counter->files != &disk_files)
			last = max(last, *fell_from);
		*fell_from = 0;
		return (value - last) * unit;
	}
	*fell_from = max(*fell_from, last);

	/* It has started again from 0, unless a driver has only dropped some queues' counts. */
	return value < last / 2 && value * unit < top_speed(counter) * elapsed ? value * unit : 0;
}

/* @total was read together with the sectors, and so has requests that have completed since. */
static void add_in_flight(struct pcie_kernel_counter *counter, double total,
			  struct pcie_kernel_reading *reading)
{
	double nr[PCIE_NR_DIRECTIONS];
	char text[32];
	const char *rest = text;

	if (!counter->max_request)
		counter->max_request = 1024 * sysfs_dir__read_number(counter->dir,
								     "queue/max_sectors_kb");

	sysfs_file__read(&counter->kept[1], counter->dir, "inflight", text, sizeof(text));
	for (int i = 0; i < PCIE_NR_DIRECTIONS; i++) {
		nr[i] = next_number(&rest);
		reading->in_flight[i] += nr[i] * (counter->mean_request[i] ?: counter->max_request);
	}
	reading->most_in_flight += fmax(nr[PCIE_TO_HOST], total - nr[PCIE_TO_DEVICE]) *
				   counter->max_request;
}

static bool read_disk(struct pcie_kernel_counter *counter, u64 elapsed, bool with_in_flight,
		      struct pcie_kernel_reading *reading)
{
	u64 fields[NR_STAT_FIELDS];
	char text[256];
	const char *rest = text;

	if (!sysfs_file__read(counter->kept, counter->dir, "stat", text, sizeof(text)) || !*text)
		return false;

	for (int i = 0; i < NR_STAT_FIELDS; i++)
		fields[i] = next_number(&rest);

	for (int i = 0; i < PCIE_NR_DIRECTIONS; i++) {
		u64 sectors = fields[i == PCIE_TO_HOST ? STAT_READ_SECTORS : STAT_WRITE_SECTORS];
		u64 requests = fields[i == PCIE_TO_HOST ? STAT_READS : STAT_WRITES];
		double bytes = advance(counter, i, sectors, elapsed);

		if (elapsed && requests > counter->requests[i])
			counter->mean_request[i] = bytes / (requests - counter->requests[i]);
		counter->requests[i] = requests;
		reading->bytes[i] += bytes;
		reading->read += i == PCIE_TO_HOST ? bytes : 0;
	}

	if (with_in_flight && fields[STAT_IN_FLIGHT])
		add_in_flight(counter, fields[STAT_IN_FLIGHT], reading);
	return true;
}

static void add_received(struct pcie_kernel_counter *counter, double bytes, u64 elapsed,
			 struct pcie_kernel_reading *reading)
{
	reading->has_interface = true;

	/* The bytes after a fall are a guess, which must not dispute a PMU. */
	if (bytes && !counter->fell_from[PCIE_TO_HOST]) {
		reading->received += bytes;
		reading->received_age = max(reading->received_age, counter->quiet);
		counter->quiet = 0;
	}
	counter->quiet = elapsed ? min_t(u64, counter->quiet + elapsed, PCIE_MAX_LAG_NS) :
				   PCIE_MAX_LAG_NS;
}

static bool read_port(struct pcie_kernel_counter *counter, u64 elapsed,
		      struct pcie_kernel_reading *reading)
{
	for (int i = 0; i < PCIE_NR_DIRECTIONS; i++) {
		char text[32];
		const char *rest = text;
		double bytes;
		u64 value;

		/* An RDMA port that lacks the counter says "N/A". */
		if (!sysfs_file__read(&counter->kept[i], counter->dir, counter->files->names[i],
				      text, sizeof(text)) || *text < '0' || *text > '9')
			return false;

		/* An InfiniBand port that has only counters of 32 bits stops at their top. */
		value = next_number(&rest);
		if (counter->files == &rdma_files[0] && value == UINT32_MAX)
			return false;

		bytes = advance(counter, i, value, elapsed);
		reading->bytes[i] += bytes;
		if (i == PCIE_TO_HOST && counter->files == &interface_files)
			add_received(counter, bytes, elapsed, reading);
	}
	return true;
}

static bool read_counter(struct pcie_kernel_counter *counter, u64 elapsed, bool with_in_flight,
			 struct pcie_kernel_reading *reading)
{
	if (counter->files == &disk_files)
		return read_disk(counter, elapsed, with_in_flight, reading);
	return read_port(counter, elapsed, reading);
}

/* Adds the counters in @dir to the list, if they can be read. Their first values are the base. */
static int add_counter(struct pcie_kernel_counter **counters, const char *dir,
		       const struct counter_files *files)
{
	struct pcie_kernel_counter *counter = zalloc(sizeof(*counter) + strlen(dir) + 1);
	struct pcie_kernel_reading base = {};

	if (!counter)
		return -ENOMEM;

	counter->files = files;
	memcpy(counter->dir, dir, strlen(dir));
	if (read_counter(counter, /*elapsed=*/0, /*with_in_flight=*/false, &base)) {
		counter->next = *counters;
		*counters = counter;
	} else {
		pcie_kernel_counters__close(counter);
	}
	return 0;
}

static int add_rdma_port(const char *path, const char *name __maybe_unused, void *data)
{
	struct pcie_kernel_counter **counters = data, *before = *counters;
	int err = 0;

	for (size_t i = 0; !err && *counters == before && i < ARRAY_SIZE(rdma_files); i++)
		err = add_counter(counters, path, &rdma_files[i]);
	return err;
}

/* Whether other counters have the same bytes. RDMA over Ethernet bypasses the interface's. */
static bool is_counted_elsewhere(const char *interface, bool has_rdma_counters)
{
	char port[32];

	/* A representor repeats the counts of a virtual function or a subfunction. */
	sysfs_dir__read(interface, "phys_port_name", port, sizeof(port));
	if (strglobmatch(port, "*pf[0-9]*"))
		return true;

	return has_rdma_counters && sysfs_dir__read_number(interface, "type") == ARPHRD_INFINIBAND;
}

static bool keeps_no_statistics(const char *disk)
{
	char text[8];

	return sysfs_dir__read(disk, "queue/iostats", text, sizeof(text)) && *text == '0';
}

static int add_counters_of(struct pcie_kernel_counter **counters, const struct pcie_dev *dev)
{
	const struct pcie_kernel_counter *before = *counters;
	const struct pcie_classdev *child;
	bool has_rdma_counters;
	int err = 0;

	for (child = dev->classdevs; !err && child; child = child->next) {
		if (child->class == PCIE_RDMA)
			err = sysfs_dir__for_each(child->dir, "ports", add_rdma_port, counters);
	}
	has_rdma_counters = *counters != before;

	for (child = dev->classdevs; !err && child; child = child->next) {
		if (child->class == PCIE_DISK && !keeps_no_statistics(child->dir))
			err = add_counter(counters, child->dir, &disk_files);
		if (child->class == PCIE_INTERFACE &&
		    !is_counted_elsewhere(child->dir, has_rdma_counters))
			err = add_counter(counters, child->dir, &interface_files);
	}
	return err;
}

static void go_on_from(struct pcie_kernel_counter *new, const struct pcie_kernel_counter *old)
{
	for (int i = 0; i < PCIE_NR_DIRECTIONS; i++) {
		/* A disk's count falls only if it is a new disk with the old name. */
		bool is_new_disk = new->files == &disk_files && new->values[i] < old->values[i];

		new->values[i] = is_new_disk ? 0 : old->values[i];
		new->fell_from[i] = old->fell_from[i];
	}
}

/*
 * Replaces the list @counters with all those at or below @top, or with NULL if
 * there are none. A counter that stays goes on from its last reading.
 */
int pcie_kernel_counters__follow(struct pcie_kernel_counter **counters, const struct pcie_dev *top)
{
	struct pcie_kernel_counter *old = *counters;
	int err = 0;

	*counters = NULL;
	for (const struct pcie_dev *dev = top; dev; dev = pcie_dev__walk(top, dev))
		err = err ?: add_counters_of(counters, dev);

	for (struct pcie_kernel_counter *new = *counters; new; new = new->next) {
		for (const struct pcie_kernel_counter *same = old; same; same = same->next) {
			if (!strcmp(same->dir, new->dir))
				go_on_from(new, same);
		}
	}
	pcie_kernel_counters__close(old);
	return err;
}

static bool had_disk(const struct pcie_machine *machine, const char *dir)
{
	const struct pcie_dev *dev = pcie_machine__find_on_path(machine, dir);
	const struct pcie_classdev *child;

	for (child = dev ? dev->classdevs : NULL; child; child = child->next) {
		if (!strcmp(child->dir, dir))
			return true;
	}
	return false;
}

/*
 * A disk that @before lacks has moved all its bytes during the run, so the next
 * reading gets them. Returns whether there are any.
 */
bool pcie_kernel_counters__rewind_new(struct pcie_kernel_counter *counters,
				      const struct pcie_machine *before)
{
	bool has_bytes = false;

	for (; counters; counters = counters->next) {
		if (counters->files != &disk_files || had_disk(before, counters->dir))
			continue;

		has_bytes |= counters->values[PCIE_TO_HOST] || counters->values[PCIE_TO_DEVICE];
		memset(counters->values, 0, sizeof(counters->values));
	}
	return has_bytes;
}

/* Fills in @reading, which is of the last @elapsed nanoseconds. */
void pcie_kernel_counters__read(struct pcie_kernel_counter *counters, u64 elapsed,
				bool with_in_flight, struct pcie_kernel_reading *reading)
{
	*reading = (struct pcie_kernel_reading){};
	for (; counters; counters = counters->next)
		reading->is_known |= read_counter(counters, elapsed, with_in_flight, reading);
}

void pcie_kernel_counters__close(struct pcie_kernel_counter *counters)
{
	while (counters) {
		struct pcie_kernel_counter *next = counters->next;

		for (int i = 0; i < PCIE_NR_DIRECTIONS; i++)
			sysfs_file__close(&counters->kept[i]);
		free(counters);
		counters = next;
	}
}
