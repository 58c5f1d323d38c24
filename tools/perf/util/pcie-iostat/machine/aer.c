// SPDX-License-Identifier: GPL-2.0
/* A function's errors, as the kernel's AER driver has counted them and as its registers show. */
#include "aer.h"

#include <linux/kernel.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../base/sysfs.h"
#include "config.h"
#include "machine.h"

/* The errors that a bad link causes. Probing a bus leaves others, such as Unsupported Request. */
#define LINK_CORRECTABLE	(PCI_ERR_COR_RCVR | PCI_ERR_COR_BAD_TLP | PCI_ERR_COR_BAD_DLLP | \
				 PCI_ERR_COR_REP_ROLL | PCI_ERR_COR_REP_TIMER)
#define LINK_UNCORRECTABLE	(PCI_ERR_UNC_DLP | PCI_ERR_UNC_SURPDN | PCI_ERR_UNC_FCP | \
				 PCI_ERR_UNC_RX_OVER | PCI_ERR_UNC_MALF_TLP | PCI_ERR_UNC_ECRC)
/* Bits that AER reserves stand for the other registers. */
#define IN_DEVICE_STATUS	0x2
#define IN_LANE_STATUS		0x4

#define SECPCI_LANE_ERRORS	0x8

const char * const pcie_severity_names[PCIE_NR_SEVERITIES] = {
	[PCIE_CORRECTABLE]	= "correctable",
	[PCIE_NONFATAL]		= "nonfatal",
	[PCIE_FATAL]		= "fatal",
};

static u64 number_after(const char *line)
{
	return line ? strtoull(line + strcspn(line, " "), NULL, 10) : 0;
}

/* Returns whether the kernel has counters. The totals start when the function is added. */
bool pcie_dev__read_errors(const struct pcie_dev *dev, u64 totals[PCIE_NR_ERROR_COUNTS])
{
	for (int i = 0; i < PCIE_NR_SEVERITIES; i++) {
		char file[32], text[4096], *line;

		/* The file has a line for each kind of error, and then "TOTAL_ERR_COR 3". */
		scnprintf(file, sizeof(file), "aer_dev_%s", pcie_severity_names[i]);
		sysfs_dir__read(dev->dir, file, text, sizeof(text));
		line = strstr(text, "TOTAL_");
		if (!line)
			return false;

		totals[i] = number_after(line);
		if (i == PCIE_CORRECTABLE)
			totals[PCIE_ADVISORY] = number_after(strstr(text, "NonFatalErr"));
	}
	return true;
}

/* Without it, as when the firmware handles errors or with pci=noaer, the counters stay at 0. */
bool pcie_dev__has_aer_service(const struct pcie_dev *dev)
{
	char service[PCIE_ADDRESS_SIZE + sizeof(":pcie002")];

	scnprintf(service, sizeof(service), "%s:pcie002", dev->root->name);
	return sysfs_dir__has(dev->root->dir, service);
}

/* Linux counts an advisory non-fatal error both as correctable and as nonfatal. */
void pcie_errors__count_once(u64 counts[PCIE_NR_ERROR_COUNTS])
{
	counts[PCIE_NONFATAL] -= min(counts[PCIE_NONFATAL], counts[PCIE_ADVISORY]);
}

/* 0 if the function lacks that capability, or it cannot be read. */
static u32 read_register(int config, int capability, int offset)
{
	u32 value;

	return capability && pcie_config__read(config, capability + offset, &value) ? value : 0;
}

/* Reads the sticky status bits in the file @config, whatever it holds. */
struct pcie_error_bits pcie_error_bits__parse(int config)
{
	int express = pcie_config__find_capability(config, PCI_CAP_ID_EXP);
	int aer = express ? pcie_config__next_extended(config, 0, PCI_EXT_CAP_ID_ERR) : 0;
	int lanes = express ? pcie_config__next_extended(config, 0, PCI_EXT_CAP_ID_SECPCI) : 0;
	u32 status = read_register(config, express, PCI_EXP_DEVCTL) >> 16;
	u32 correctable = read_register(config, aer, PCI_ERR_COR_STATUS);
	struct pcie_error_bits bits = {
		.correctable = correctable & LINK_CORRECTABLE &
			       ~read_register(config, aer, PCI_ERR_COR_MASK),
		.uncorrectable = read_register(config, aer, PCI_ERR_UNCOR_STATUS) &
				 LINK_UNCORRECTABLE &
				 ~read_register(config, aer, PCI_ERR_UNCOR_MASK),
	};

	/* Device Status does not tell the kind, so it counts only if nothing else explains it. */
	if (status & PCI_EXP_DEVSTA_CED && !(status & PCI_EXP_DEVSTA_URD) && !correctable)
		bits.correctable |= IN_DEVICE_STATUS;
	if (status & PCI_EXP_DEVSTA_FED)
		bits.uncorrectable |= IN_DEVICE_STATUS;
	if (read_register(config, lanes, SECPCI_LANE_ERRORS))
		bits.correctable |= IN_LANE_STATUS;
	return bits;
}

/* None are set if they cannot be read, which takes root. */
struct pcie_error_bits pcie_dev__error_bits(const struct pcie_dev *dev)
{
	int config = pcie_config__open(dev);
	struct pcie_error_bits bits = pcie_error_bits__parse(config);

	close(config);
	return bits;
}
