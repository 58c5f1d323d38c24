# The driver forgets that a counter went back to 0.
# File: dwc_pcie_pmu.c
# Machine: dwc
# Try first: dwc_scenarios lane_counter_wraps
/slots\[slot\].last = 0;/d
