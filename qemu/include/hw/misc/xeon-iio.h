/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The MSRs of an Ice Lake Xeon's I/O stacks
 */
#ifndef HW_MISC_XEON_IIO_H
#define HW_MISC_XEON_IIO_H

/* The device number of the root port that is part 0 of its stack. */
#define XEON_FIRST_PORT 2

/* An MSR that no stack of @socket has reads as 0 and ignores writes. */
uint64_t xeon_iio_read_msr(unsigned socket, uint32_t msr);
void xeon_iio_write_msr(unsigned socket, uint32_t msr, uint64_t value);

#endif
