/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PCIE_IOSTAT_SIGNALS_H
#define __PERF_PCIE_IOSTAT_SIGNALS_H

#include <stdbool.h>

struct evlist;

int pcie_signals__init(struct evlist *evlist);
bool pcie_signals__is_ignored(int signo);
void pcie_signals__catch(int signo, bool unless_ignored);
int pcie_signals__next(bool *from_terminal);
bool pcie_signals__pending(int signo);
void pcie_signals__die(int signo);

#endif /* __PERF_PCIE_IOSTAT_SIGNALS_H */
