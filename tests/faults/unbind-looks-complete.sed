# Events run until they are revoked, so nothing shows that they were cut short.
# File: core.c
# Try first: removal_test time_afterwards_is_not_counted
/pcie_pmu_suspend(core->pmu);/d
