/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_SVG_H
#define __PERF_PCIE_IOSTAT_SVG_H

#include <linux/compiler.h>
#include <stdio.h>

/* Where a text goes, and how it looks. Lengths are in pixels, and @y is the baseline. */
struct pcie_pen {
	int x, y, size;
	/* Classes of the style sheet, or NULL. */
	const char *style;
	/* The width that the text may take, or 0 for any. */
	int room;
};

void pcie_svg__escape(FILE *out, const char *text);
void pcie_svg__text(FILE *out, struct pcie_pen pen, const char *fmt, ...) __printf(3, 4);
void pcie_svg__paragraph(FILE *out, struct pcie_pen *pen, const char *fmt, ...) __printf(3, 4);
void pcie_svg__box(FILE *out, const char *style, int x, int y, double width, int height);
void pcie_svg__line(FILE *out, const char *style, int x, int y, int to_x, int to_y);

#endif /* __PERF_PCIE_IOSTAT_SVG_H */
