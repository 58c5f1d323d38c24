// SPDX-License-Identifier: GPL-2.0
/* Keeps something about a function for longer than one scan of the machine, in an intlist. */
#include "by-address.h"

#include <linux/zalloc.h>
#include <stdlib.h>

#include "machine.h"
#include "util/intlist.h"

static unsigned long key_of(const struct pcie_dev *dev)
{
	return (unsigned long)dev->address.domain << 16 | dev->address.id;
}

void *pcie_by_address__find(struct intlist *list, const struct pcie_dev *dev)
{
	struct int_node *node = intlist__find(list, key_of(dev));

	return node ? node->priv : NULL;
}

/* A new entry has @size bytes of 0. Returns NULL without memory. */
void *pcie_by_address__findnew(struct intlist *list, const struct pcie_dev *dev, size_t size)
{
	struct int_node *node = intlist__findnew(list, key_of(dev));

	if (node && !node->priv)
		node->priv = zalloc(size);
	return node ? node->priv : NULL;
}

void pcie_by_address__delete(struct intlist *list)
{
	struct int_node *node;

	if (!list)
		return;

	intlist__for_each_entry(node, list)
		free(node->priv);
	intlist__delete(list);
}
