// SPDX-License-Identifier: GPL-2.0
/* The notes: settings that may cost throughput. Most have a reason, so no advice forces one. */
#include "rule.h"

/* A device with no real link has made-up settings too, or ones that cost nothing. */
static bool can_check(struct pcie_finding *finding, const struct pcie_evidence *evidence,
		      const struct pcie_settings *settings)
{
	static const char * const reasons[] = {
		[PCIE_CONFIG_ASLEEP]	= "It is asleep, and reading its settings would wake it.",
		[PCIE_CONFIG_DENIED]	= "Only root can read its configuration space.",
		[PCIE_CONFIG_DAMAGED]	= "Its configuration space is damaged or short.",
	};

	if (!evidence->nr_hops && !evidence->has_unread_link)
		return false;
	if (reasons[settings->state] && !*finding->evidence)
		pcie_finding__say(finding, "%s", reasons[settings->state]);
	return settings->state == PCIE_CONFIG_READ;
}

void pcie_check_aspm(struct pcie_finding *finding, const struct pcie_evidence *evidence)
{
	for (int i = 0; i < evidence->nr_hops; i++) {
		const struct pcie_settings *settings = &evidence->hops[i].facts.dev_settings;
		const struct pcie_dev *dev = evidence->hops[i].link->dev;

		if (!settings->has_aspm)
			continue;

		pcie_finding__say(finding, "ASPM is on for the link above %s.", dev->name);
		if (settings->aspm_file)
			pcie_finding__find(finding, dev,
					   "Without it the link draws more power. To try that until the next boot, run as root:\necho 0 > /sys/bus/pci/devices/%s/link/%s",
					   dev->name, settings->aspm_file);
		else
			pcie_finding__find(finding, dev,
					   "Turn it off in the firmware's settings. The link then draws more power.");
		return;
	}
	if (!evidence->hops->facts.dev_settings.knows_aspm)
		can_check(finding, evidence, &evidence->settings);
}

/* iommu_group_store_type() allows this one change while a driver is bound. */
void pcie_check_iommu(struct pcie_finding *finding, const struct pcie_evidence *evidence)
{
	if (!evidence->settings.has_strict_iommu)
		return;

	pcie_finding__say(finding, "The type of its IOMMU group is DMA, which is strict.");
	if (evidence->is_external)
		pcie_finding__find(finding, evidence->dev,
				   "Leave it so: Linux does not trust a device on an external port.");
	else
		pcie_finding__find(finding, evidence->dev,
				   "Lazy mode is faster, but costs isolation: the group's devices can reach memory for a moment after it is unmapped. Only a reboot or unbinding the drivers undoes it. To switch, run as root:\necho DMA-FQ > /sys/bus/pci/devices/%s/iommu_group/type",
				   evidence->dev->name);
}

/* See pcie_find_smpss(). pci=pcie_bus_perf is no choice, since it caps read requests. */
void pcie_finding__advise_payload(struct pcie_finding *finding, const struct pcie_dev *dev)
{
	pcie_finding__find(finding, dev,
			   "Raise the maximum payload in the firmware's settings, or boot with pci=pcie_bus_safe. That option lowers it to 128 below a switch with hot-plug slots, and wherever one device can do no more. It can also break peer-to-peer traffic between root ports.");
}

void pcie_check_payload(struct pcie_finding *finding, const struct pcie_evidence *evidence)
{
	const struct pcie_sizes *sizes = &evidence->settings.sizes;

	if (!can_check(finding, evidence, &evidence->settings) ||
	    sizes->payload >= sizes->possible_payload ||
	    sizes->payload >= pcie_thresholds.ample_payload)
		return;

	pcie_finding__say(finding, "The maximum payload is set to %d, and %d is possible.",
			  sizes->payload, sizes->possible_payload);
	pcie_finding__advise_payload(finding, evidence->dev);
}

/* See pci_configure_extended_tags(). */
void pcie_check_tags(struct pcie_finding *finding, const struct pcie_evidence *evidence)
{
	if (!can_check(finding, evidence, &evidence->settings) ||
	    !evidence->settings.lacks_extended_tags)
		return;

	pcie_finding__say(finding, "It can use extended tags, and they are off.");
	pcie_finding__find(finding, evidence->dev,
			   "Linux turns them on unless it knows of a device that mishandles them, so do not force them. See whether it says so:\ndmesg | grep 'Extended Tags'");
}

/* See pci_configure_relaxed_ordering(). */
void pcie_check_ordering(struct pcie_finding *finding, const struct pcie_evidence *evidence)
{
	if (!can_check(finding, evidence, &evidence->settings) ||
	    !evidence->settings.lacks_relaxed_ordering)
		return;

	pcie_finding__say(finding, "Relaxed ordering is off in its Device Control register.");
	pcie_finding__find(finding, evidence->dev,
			   "Do not force it: some root ports are slow with it, or corrupt data. If the firmware offers it, first see whether Linux turned it off:\ndmesg | grep 'Relaxed Ordering'");
}

void pcie_check_acs(struct pcie_finding *finding, const struct pcie_evidence *evidence)
{
	const struct pcie_dev *port = evidence->redirector;

	if (!port) {
		if (evidence->nr_hops > 1 && evidence->shares_port)
			can_check(finding, evidence, &evidence->hops->facts.port_settings);
		return;
	}

	pcie_finding__say(finding, "Switch port %s redirects requests to peers upwards.",
			  port->name);
	pcie_finding__find(finding, port,
			   "This matters only for peer-to-peer traffic. Booting with pci=disable_acs_redir=%s ends it, but removes the isolation between the devices: do not, if any is given to a guest.",
			   port->name);
}
