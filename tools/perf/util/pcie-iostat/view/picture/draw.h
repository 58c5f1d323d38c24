/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_DRAW_H
#define __PERF_PCIE_IOSTAT_DRAW_H

#include "scene.h"
#include "svg.h"

struct pcie_head;

/* In pixels. Each device has a row, with its card, its chart and its figures. */
#define ROW_HEIGHT	56
#define PART_HEIGHT	48
#define GAUGE_WIDTH	200
#define DEVICE_WIDTH	600

#define AT_LEAST	"\u2265"

struct pcie_size {
	int width, height;
};

/* parts.c. @x and @y are those of the upper left corner. */
int pcie_draw_badge(FILE *out, int x, int y, int number);
void pcie_draw_arrow(FILE *out, int x, int y, int way);
void pcie_draw_bar(FILE *out, int x, int y, int width, int way, const struct pcie_load *load);
void pcie_scene__draw_link(const struct pcie_scene *scene, const struct pcie_link *link, FILE *out,
			   int x, int y);
void pcie_scene__draw_headings(const struct pcie_scene *scene, FILE *out, int x, int y);
void pcie_scene__draw_device(const struct pcie_scene *scene, const struct pcie_dev *dev, FILE *out,
			     int x, int y);

/* tree.c */
struct pcie_size pcie_scene__draw_machine(const struct pcie_scene *scene, FILE *out, int x, int y);

/* page.c */
int pcie_scene__draw(const struct pcie_scene *scene, const struct pcie_head *head, FILE *out);

#endif /* __PERF_PCIE_IOSTAT_DRAW_H */
