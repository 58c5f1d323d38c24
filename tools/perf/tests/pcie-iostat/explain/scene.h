/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TESTS_PCIE_IOSTAT_SCENE_H
#define __PERF_TESTS_PCIE_IOSTAT_SCENE_H

#include "util/pcie-iostat/traffic/evidence.h"

/* Disks of 16 GT/s x4. The last two share a link of the same. */
#define DISK	"0000:01:00.0"
#define LEFT	"0000:05:00.0"
#define RIGHT	"0000:06:00.0"
/* A NIC of 100 Gb/s and a GPU, each of 8 GT/s x16. */
#define NIC	"0000:02:00.0"
#define GPU	"0000:07:00.0"
/* The second port of that NIC. */
#define SPARE	"0000:02:00.1"
/* A disk of 64 GT/s x4. */
#define FLITS	"0000:08:00.0"

/* One flow of one device, through a run of 50 samples. */
struct scene_load {
	const char *address;
	enum pcie_flow flow;
	double mb_per_s;
	/* If there is a @period, it runs for the first @on samples of each. */
	int on, period;
	/* Its counter is brought up to date only once in so many samples. */
	int lag;
};

/* A run on a made-up machine, with made-up readings and no clock. The first load is judged. */
struct scene {
	struct scene_load loads[2];
	/* If this is not 0, a PMU counts, and sees packets of this size. */
	double packet_bytes;
	/* The share of each sample that the PMU does not count. */
	double uncounted;
	bool is_disputed;
	/* The disks offer a command to write zeroes. */
	bool can_write_zeroes;
	/* The speed of the device's link after the first reading, and in samples with traffic. */
	const char *idle_speed, *busy_speed;
};

int scene__run(const struct scene *scene, int (*check)(struct pcie_evidence *evidence));
bool scene__finds(const struct pcie_evidence *evidence, const char *ids, const char *text);

#endif /* __PERF_TESTS_PCIE_IOSTAT_SCENE_H */
