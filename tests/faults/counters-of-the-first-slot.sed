# Every counter is read from slot 0.
# File: hisilicon/hisi_pcie_pmu.c
# Try first: random_test steps_match_the_tally
s/HISI_PCIE_EXT_CNT(slot) : HISI_PCIE_CNT(slot)/HISI_PCIE_EXT_CNT(0) : HISI_PCIE_CNT(0)/
