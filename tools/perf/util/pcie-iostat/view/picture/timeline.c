// SPDX-License-Identifier: GPL-2.0
/* Keeps the samples of a run in a fixed number of points, by joining pairs when all are used. */
#include "timeline.h"

#include <errno.h>
#include <linux/time64.h>
#include <linux/zalloc.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../../traffic/monitor.h"

#define HALF	(PCIE_TIMELINE_POINTS / 2)

static struct pcie_point join(struct pcie_point first, struct pcie_point second)
{
	return (struct pcie_point){
		.bytes = first.bytes + second.bytes,
		.seconds = first.seconds + second.seconds,
		.peak = fmax(first.peak, second.peak),
	};
}

static void join_pairs(struct pcie_timeline *timeline)
{
	for (int id = 0; id < timeline->nr_series; id++) {
		for (int way = 0; timeline->series[id] && way < PCIE_NR_DIRECTIONS; way++) {
			struct pcie_point *points = timeline->series[id]->points[way];

			for (int i = 0; i < HALF; i++)
				points[i] = join(points[2 * i], points[2 * i + 1]);
			memset(points + HALF, 0, HALF * sizeof(*points));
		}
	}
	for (int i = 0; i < HALF; i++)
		timeline->ends[i] = timeline->ends[2 * i + 1];
	timeline->order++;
}

/* A device that is plugged in during the run adds a row. */
static int make_room(struct pcie_timeline *timeline, int nr_rows)
{
	struct pcie_series **series;

	if (nr_rows <= timeline->nr_series)
		return 0;

	series = reallocarray(timeline->series, nr_rows, sizeof(*series));
	if (!series)
		return -ENOMEM;

	timeline->series = series;
	while (timeline->nr_series < nr_rows)
		series[timeline->nr_series++] = NULL;
	return 0;
}

static int add_row(struct pcie_series **series, int point, const struct pcie_row *row,
		   const struct pcie_row_use *use)
{
	double seconds = (double)row->tallies[PCIE_SAMPLE].elapsed / NSEC_PER_SEC;

	for (int way = 0; way < PCIE_NR_DIRECTIONS; way++) {
		double rate = use->flux[way].payload;
		struct pcie_point sample = { rate * seconds, seconds, rate };

		if (!isfinite(rate))
			continue;

		*series = *series ?: zalloc(sizeof(**series));
		if (!*series)
			return -ENOMEM;

		(*series)->points[way][point] = join((*series)->points[way][point], sample);
	}
	return 0;
}

/* Takes the rates from which the monitor has just taken its peaks. */
int pcie_timeline__add_sample(struct pcie_timeline *timeline, const struct pcie_monitor *monitor)
{
	int point, err = make_room(timeline, monitor->nr_rows);
	const struct pcie_row *row;

	if (timeline->nr_samples >> timeline->order == PCIE_TIMELINE_POINTS)
		join_pairs(timeline);

	point = timeline->nr_samples++ >> timeline->order;
	timeline->nr_points = point + 1;
	timeline->ends[point] = (double)monitor->updated_at / NSEC_PER_SEC;

	pcie_monitor__for_each_row(monitor, row) {
		if (row->dev && !err)
			err = add_row(&timeline->series[row->id], point, row,
				      monitor->history[row->dev->index].use);
	}
	return err;
}

/* Returns NULL if nothing is known of that row's traffic. */
const struct pcie_series *pcie_timeline__series(const struct pcie_timeline *timeline, int row_id)
{
	return row_id < timeline->nr_series ? timeline->series[row_id] : NULL;
}

void pcie_timeline__exit(struct pcie_timeline *timeline)
{
	for (int id = 0; id < timeline->nr_series; id++)
		free(timeline->series[id]);
	free(timeline->series);
}
