// SPDX-License-Identifier: GPL-2.0
/* Keeps the reason for a failure until the caller knows whether to print it. */
#include "refusal.h"

#include <limits.h>
#include <stdarg.h>

#include "text.h"
#include "util/debug.h"

/* @refusal may be NULL, if the reason is of no interest. */
void pcie_refusal__add(struct pcie_refusal *refusal, int err, const char *fmt, ...)
{
	char text[PATH_MAX];
	va_list args;

	if (!refusal || refusal->err)
		return;

	refusal->err = err;
	va_start(args, fmt);
	vscnprintf(text, sizeof(text), fmt, args);
	va_end(args);
	pcie_text__escape(refusal->text, sizeof(refusal->text), text);
}

/* Returns the error, which is 0 if there is nothing to print. */
int pcie_refusal__print(const struct pcie_refusal *refusal)
{
	if (refusal->err)
		pr_err("%s\n", refusal->text);
	return refusal->err;
}
