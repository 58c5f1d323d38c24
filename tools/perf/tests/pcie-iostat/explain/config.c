// SPDX-License-Identifier: GPL-2.0
/* The parsers of configuration space, on a sound one, on damaged ones and on random bytes. */
#include <linux/kernel.h>
#include <linux/unaligned.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../suite.h"
#include "debug.h"
#include "util/pcie-iostat/machine/aer.h"
#include "util/pcie-iostat/machine/config.h"
#include "util/pcie-iostat/machine/settings.h"

#define EXPRESS		0x60
#define AER		0x100
#define LANES		0x180
#define NR_RANDOM	3000

static u8 space[PCI_CFG_SPACE_EXP_SIZE];
static struct pcie_settings settings;
static struct pcie_error_bits bits;

static void put(int offset, u32 dword)
{
	put_unaligned_le32(dword, space + offset);
}

/* A payload of 256 of a possible 512, read requests of 1024, and a target of 8 GT/s. */
static void make_sound(void)
{
	memset(space, 0, sizeof(space));
	put(PCI_CAPABILITY_LIST, 0x40);
	put(0x40, PCI_CAP_ID_PM | EXPRESS << 8);
	put(EXPRESS, PCI_CAP_ID_EXP | 2 << 16);
	put(EXPRESS + PCI_EXP_DEVCAP, 2);
	put(EXPRESS + PCI_EXP_DEVCTL, PCI_EXP_DEVCTL_PAYLOAD_256B | PCI_EXP_DEVCTL_READRQ_1024B);
	put(EXPRESS + PCI_EXP_LNKCTL2, PCI_EXP_LNKCTL2_TLS_8_0GT);
	put(AER, PCI_EXT_CAP_ID_ERR | LANES << 20);
	put(LANES, PCI_EXT_CAP_ID_SECPCI);
}

/* Parses the first @size bytes. Returns the state, or -1. */
static int parse(size_t size)
{
	int config = memfd_create("config", 0);
	bool is_written = write(config, space, size) == (ssize_t)size;

	pcie_settings__parse(&settings, config);
	bits = pcie_error_bits__parse(config);
	close(config);
	return is_written ? (int)settings.state : -1;
}

static int check_damage(void)
{
	make_sound();
	TEST_ASSERT_EQUAL("sound", parse(sizeof(space)), PCIE_CONFIG_READ);
	TEST_ASSERT_EQUAL("payload", settings.sizes.payload, 256);
	TEST_ASSERT_EQUAL("possible payload", settings.sizes.possible_payload, 512);
	TEST_ASSERT_EQUAL("read request", settings.sizes.read_request, 1024);
	TEST_ASSERT_VAL("target speed", settings.target_speed == 8);

	TEST_ASSERT_EQUAL("without root", parse(PCI_STD_HEADER_SIZEOF), PCIE_CONFIG_DENIED);
	TEST_ASSERT_EQUAL("cut short", parse(EXPRESS + PCI_EXP_DEVCTL), PCIE_CONFIG_DAMAGED);
	TEST_ASSERT_EQUAL("empty", parse(0), PCIE_CONFIG_DAMAGED);

	put(EXPRESS + PCI_EXP_DEVCAP, 7);
	TEST_ASSERT_EQUAL("a reserved size", parse(sizeof(space)), PCIE_CONFIG_DAMAGED);
	make_sound();
	put(EXPRESS, PCI_CAP_ID_EXP | 0x40 << 8);
	TEST_ASSERT_EQUAL("a loop", parse(sizeof(space)), PCIE_CONFIG_DAMAGED);
	memset(space, 0xff, sizeof(space));
	TEST_ASSERT_EQUAL("no answer", parse(sizeof(space)), PCIE_CONFIG_DAMAGED);
	TEST_ASSERT_VAL("is no error", !bits.correctable && !bits.uncorrectable);
	return TEST_OK;
}

static int check_error_bits(void)
{
	static const struct {
		bool correctable, uncorrectable;
		struct { int offset; u32 value; } writes[2];
	} cases[] = {
		{ false, false, {} },
		{ true, false, { { AER + PCI_ERR_COR_STATUS, PCI_ERR_COR_BAD_TLP } } },
		{ false, false, { { AER + PCI_ERR_COR_STATUS, PCI_ERR_COR_REP_TIMER },
				  { AER + PCI_ERR_COR_MASK, PCI_ERR_COR_REP_TIMER } } },
		{ false, false, { { AER + PCI_ERR_COR_STATUS, PCI_ERR_COR_ADV_NFAT },
				  { EXPRESS + PCI_EXP_DEVCTL, PCI_EXP_DEVSTA_CED << 16 } } },
		{ false, false, { { AER + PCI_ERR_UNCOR_STATUS, PCI_ERR_UNC_UNSUP } } },
		{ false, true, { { AER + PCI_ERR_UNCOR_STATUS, PCI_ERR_UNC_DLP } } },
		{ true, false, { { EXPRESS + PCI_EXP_DEVCTL, PCI_EXP_DEVSTA_CED << 16 } } },
		{ false, false, { { EXPRESS + PCI_EXP_DEVCTL,
				    (PCI_EXP_DEVSTA_CED | PCI_EXP_DEVSTA_URD) << 16 } } },
		{ true, false, { { LANES + 8, 1 << 3 } } },
		/* The extended capabilities loop. */
		{ false, false, { { LANES + 8, 1 << 3 },
				  { LANES, PCI_EXT_CAP_ID_SECPCI | AER << 20 } } },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		make_sound();
		put(cases[i].writes[0].offset, cases[i].writes[0].value);
		put(cases[i].writes[1].offset, cases[i].writes[1].value);
		parse(sizeof(space));
		TEST_ASSERT_EQUAL("correctable", !!bits.correctable, cases[i].correctable);
		TEST_ASSERT_EQUAL("uncorrectable", !!bits.uncorrectable, cases[i].uncorrectable);
	}
	return TEST_OK;
}

static bool is_size(int size)
{
	return size >= 128 && size <= PCIE_MAX_READ_REQUEST && !(size & (size - 1));
}

/* Wholly random bytes seldom get far, so every other case only spoils a sound space. */
static int check_random(void)
{
	unsigned int seed = 1;
	int nr_read = 0;

	for (int i = 0; i < NR_RANDOM; i++) {
		const struct pcie_sizes *sizes = &settings.sizes;

		make_sound();
		for (int j = 0; j < (i % 2 ? 40 : (int)sizeof(space)); j++)
			space[i % 2 ? rand_r(&seed) % (LANES + 16) : j] = rand_r(&seed) >> 8;

		if (parse(i % 3 ? sizeof(space) : rand_r(&seed) % 512U) != PCIE_CONFIG_READ) {
			TEST_ASSERT_VAL("nothing is known",
					!sizes->payload && !sizes->possible_payload &&
					!settings.target_speed && !settings.has_aspm &&
					!settings.lacks_relaxed_ordering);
			continue;
		}
		TEST_ASSERT_VAL("sizes", is_size(sizes->payload) && is_size(sizes->read_request) &&
				is_size(sizes->possible_payload));
		TEST_ASSERT_VAL("speed", settings.target_speed >= 0 && settings.target_speed <= 64);
		nr_read++;
	}
	TEST_ASSERT_VAL("both outcomes", nr_read > NR_RANDOM / 10 && nr_read < NR_RANDOM / 2);
	return TEST_OK;
}

int test__pcie_iostat_config(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return check_damage() ?: check_error_bits() ?: check_random();
}
