# A lane counter that stops at its top stays there.
# File: dwc_pcie_pmu.c
# Machine: dwc
# Try first: dwc_scenarios lane_counter_saturates
s|if (val > top / 4)|if (time_based \&\& val > top / 4)|
