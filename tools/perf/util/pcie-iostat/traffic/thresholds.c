// SPDX-License-Identifier: GPL-2.0
#include "thresholds.h"

const struct pcie_thresholds pcie_thresholds = {
	.busy_bytes	   = 1 << 20,	/* payload below which a device is idle */
	.least_load	   = 0.01,	/* of the link, below which little can hold a device back */
	.busy_gpu	   = 0.5,	/* of a slowed link, from where a GPU would speed it up */

	.full_link	   = 0.85,	/* of the link, with headers */
	.full_if_split	   = 0.89,	/* the same, with completions of 64 bytes */
	.nearly_full	   = 0.7,	/* from where the size of packets matters */
	.line_rate	   = 0.93,	/* of a network port, */
	.beyond_line	   = 1.2,	/* but so much cannot have passed that port */
	.least_share	   = 0.05,	/* of the run, for which a link or port is full, */
	.least_seconds	   = 0.25,	/* and for how long */

	.overrun	   = 1.05,	/* of the link, in payload alone: the link is nominal, */
	.overrun_seconds   = 0.25,	/* if that lasts this long */

	.doubt_of_estimate = 0.05,	/* the least by which a load may be too low */
	.doubt_of_kernel   = 0.1,

	.busy_neighbour	   = 0.25,	/* of the link */

	.bulk_flow	   = 0.25,	/* of the device's inbound payload */
	.own_packets	   = 0.8,	/* of the port's payload in that flow */
	.small_writes	   = 0.6,	/* of the possible payload, up to ample_payload */
	.ample_payload	   = 256,	/* bytes */
	.small_reads	   = 192,	/* bytes */

	.local		   = 0.5,	/* of what an even spread would give the device's node */
	.interrupts	   = 10,	/* the fewest that show where they go */
	.busy_command	   = 0.05,	/* CPU time, of the length of the run, */
	.command_seconds   = 0.1,	/* and in all */
};
