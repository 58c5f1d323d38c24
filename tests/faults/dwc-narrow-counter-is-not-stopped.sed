# The narrow counter is started again while it runs, which does not clear it.
# File: dwc_pcie_pmu.c
# Machine: dwc
# Try first: dwc_scenarios narrow_counter
s/dwc_pcie_pmu_free_slot(&pcie_pmu->pmu, index, slot->word);/slot->last = 0;/
