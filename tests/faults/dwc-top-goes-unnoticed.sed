# A counter at its top is taken for a count.
# File: dwc_pcie_pmu.c
# Machine: dwc
# Try first: dwc_scenarios counter_at_its_top_shows_the_loss
s/val >= top ||/val > top ||/
