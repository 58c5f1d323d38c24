// SPDX-License-Identifier: GPL-2.0
/* Names the machine as a whole. Serial numbers are left out, since reports are passed on. */
#include "host.h"

#include <api/fs/fs.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "../base/sysfs.h"

/* Firmware pads its strings with spaces. */
static char *read_trimmed(const char *sysfs, const char *file, char *text, size_t size)
{
	sysfs_dir__read(sysfs, file, text, size);
	return strim(text);
}

static void read_model(struct pcie_host *host, const char *sysfs)
{
	char texts[2][sizeof(host->model) / 2];
	const char *vendor, *product;

	vendor = read_trimmed(sysfs, "class/dmi/id/sys_vendor", texts[0], sizeof(texts[0]));
	product = read_trimmed(sysfs, "class/dmi/id/product_name", texts[1], sizeof(texts[1]));
	if (*vendor || *product)
		scnprintf(host->model, sizeof(host->model), "%s%s%s", vendor,
			  *vendor && *product ? " " : "", product);
	else
		read_trimmed(sysfs, "firmware/devicetree/base/model", host->model,
			     sizeof(host->model));
}

/* The results can hold any byte. */
void pcie_host__read(struct pcie_host *host, const char *sysfs)
{
	const char *procfs = procfs__mountpoint() ?: "/proc";

	sysfs_dir__read(procfs, "sys/kernel/hostname", host->name, sizeof(host->name));
	sysfs_dir__read(procfs, "sys/kernel/osrelease", host->kernel, sizeof(host->kernel));
	read_trimmed(sysfs, "class/dmi/id/bios_version", host->firmware, sizeof(host->firmware));
	read_model(host, sysfs);
}
