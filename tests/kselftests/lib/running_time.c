// SPDX-License-Identifier: GPL-2.0-only
#include <unistd.h>

#include "event.h"
#include "running_time.h"

/* Enabled time that is not running time, which is what makes perf stat print a percentage. */
__u64 time_missed(int fd)
{
	struct reading reading = event_read(fd);

	return reading.enabled - reading.running;
}

bool is_running(int fd)
{
	__u64 before = event_read(fd).running;

	usleep(1000);
	return event_read(fd).running > before;
}
