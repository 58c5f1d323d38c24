# Traffic since the last read is lost in a reset.
# File: state.c
s/^\(\t* *\)PCIE_PMU_SUSPENDED);/\1PCIE_PMU_FROZEN);/
