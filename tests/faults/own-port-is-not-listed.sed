# A PMU inside a root port has an empty ports/.
# File: ports.c
# Machine: dwc
# Try first: dwc_scenarios ports_names_its_port
s/return pcie_pmu_add_port(core, core->pmu->port, 0);/return 0;/
