# Reading a lane counter clears it, as in mainline.
# File: dwc_pcie_pmu.c
# Machine: dwc
# Try first: dwc_random steps_match_the_tally
s/DWC_PCIE_EVENT_CNT_CTL, word);/DWC_PCIE_EVENT_CNT_CTL, word | DWC_PCIE_EVENT_PER_CLEAR);/
