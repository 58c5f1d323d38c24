# SPDX-License-Identifier: GPL-2.0-only
obj-$(CONFIG_PCIE_PMU) += pcie_pmu.o
pcie_pmu-y := claims.o core.o counters.o cpu.o event.o ports.o slots.o state.o

obj-y += hisilicon/
obj-$(CONFIG_PCIE_PMU_KUNIT_TEST) += pcie_pmu_kunit.o
