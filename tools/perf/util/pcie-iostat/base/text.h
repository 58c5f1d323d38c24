/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_TEXT_H
#define __PERF_PCIE_IOSTAT_TEXT_H

#include <linux/kernel.h>
#include <stddef.h>
#include <stdio.h>

#define PCIE_NUMBER_SIZE	48

/* For a string that is printed at once. The result lasts until the end of the block. */
#define pcie_printable(text)	pcie_text__escape((char [512]) {}, 512, (text))

int pcie_text__next(const char *text, unsigned int *code);
int pcie_text__printable_length(const char *text);
char *pcie_text__escape(char *out, size_t size, const char *text);
void pcie_text__print_column(FILE *out, const char *text, int width);
char *pcie_text__number(char *out, int decimals, double number);

#endif /* __PERF_PCIE_IOSTAT_TEXT_H */
