// SPDX-License-Identifier: GPL-2.0
/* The errors that the kernel's AER driver has counted for a function. */
#include "aer.h"

#include <linux/kernel.h>
#include <stdlib.h>
#include <string.h>

#include "../base/sysfs.h"
#include "machine.h"

const char * const pcie_severity_names[PCIE_NR_SEVERITIES] = {
	[PCIE_CORRECTABLE]	= "correctable",
	[PCIE_NONFATAL]		= "nonfatal",
	[PCIE_FATAL]		= "fatal",
};

/* Returns whether the kernel counts them. The totals start when the function is added. */
bool pcie_dev__read_errors(const struct pcie_dev *dev, u64 totals[PCIE_NR_SEVERITIES])
{
	for (int i = 0; i < PCIE_NR_SEVERITIES; i++) {
		char file[32], text[4096], *line;

		/* The file has a line for each kind of error, and then "TOTAL_ERR_COR 3". */
		scnprintf(file, sizeof(file), "aer_dev_%s", pcie_severity_names[i]);
		sysfs_dir__read(dev->dir, file, text, sizeof(text));
		line = strstr(text, "TOTAL_");
		if (!line)
			return false;
		totals[i] = strtoull(line + strcspn(line, " "), NULL, 10);
	}
	return true;
}
