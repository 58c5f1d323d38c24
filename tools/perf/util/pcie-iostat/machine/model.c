// SPDX-License-Identifier: GPL-2.0
/* Names vendors and models from the system's pci.ids, and disks as they name themselves. */
#include "model.h"

#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/zalloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../base/sysfs.h"
#include "identity.h"
#include "machine.h"

/* Returns the text of pci.ids, to be freed, or NULL if the system has none. */
char *pcie_ids__read(void)
{
	const char * const paths[] = {
		getenv("PCI_IDS_PATH"), "/usr/share/misc/pci.ids", "/usr/share/hwdata/pci.ids",
		"/usr/share/pci.ids",
	};
	FILE *file = NULL;
	char *ids = NULL;
	size_t size = 0;

	for (size_t i = 0; !file && i < ARRAY_SIZE(paths); i++)
		file = paths[i] ? fopen(paths[i], "re") : NULL;
	if (!file)
		return NULL;

	if (getdelim(&ids, &size, '\0', file) < 0)
		zfree(&ids);
	fclose(file);
	return ids;
}

/* If @line starts with @key, copies the rest of it. */
static bool copy_name(const char *line, const char *key, char *name, size_t size)
{
	if (!strstarts(line, key))
		return false;

	line += strlen(key);
	scnprintf(name, size, "%.*s", (int)strcspn(line, "\n"), line);
	return true;
}

/* A line has a vendor's ID and name. Those of its devices follow, each after a tab. */
static void look_up(const char *ids, struct pcie_model *model)
{
	const char *line;
	char key[16];

	scnprintf(key, sizeof(key), "\n%04x  ", model->vendor_id);
	line = strstarts(ids, key + 1) ? ids : strstr(ids, key);
	if (!line)
		return;

	line += *line == '\n';
	copy_name(line, key + 1, model->vendor, sizeof(model->vendor));
	scnprintf(key, sizeof(key), "\t%04x  ", model->device_id);
	while ((line = strchr(line, '\n')) && *++line && strchr("\t#\n", *line)) {
		if (copy_name(line, key, model->name, sizeof(model->name)))
			return;
	}
}

/* The kernel pads these with spaces. */
static bool read_trimmed(const char *dir, const char *file, char *text, size_t size)
{
	bool is_read = sysfs_dir__read(dir, file, text, size);

	strim(text);
	return is_read;
}

static void name_disks(const struct pcie_dev *dev, struct pcie_model *model)
{
	char disk[sizeof(model->disk)], firmware[sizeof(model->firmware)];

	for (const struct pcie_classdev *child = dev->classdevs; child; child = child->next) {
		if (child->class != PCIE_DISK)
			continue;

		read_trimmed(child->dir, "device/model", disk, sizeof(disk));
		if (!read_trimmed(child->dir, "device/firmware_rev", firmware, sizeof(firmware)))
			read_trimmed(child->dir, "device/rev", firmware, sizeof(firmware));

		if (*model->disk &&
		    (strcmp(model->disk, disk) || strcmp(model->firmware, firmware))) {
			*model->disk = '\0';
			*model->firmware = '\0';
			return;
		}
		memcpy(model->disk, disk, sizeof(disk));
		memcpy(model->firmware, firmware, sizeof(firmware));
	}
}

/* @ids is from pcie_ids__read(). The results can hold any byte. */
void pcie_dev__model(const struct pcie_dev *dev, const char *ids, struct pcie_model *model)
{
	*model = (struct pcie_model){
		.vendor_id = pcie_dev__vendor(dev),
		.device_id = pcie_dev__device(dev),
	};
	if (ids)
		look_up(ids, model);
	name_disks(dev, model);
}
