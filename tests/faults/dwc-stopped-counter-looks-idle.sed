# A counter that a reset has stopped is taken for an idle link.
# File: dwc_pcie_pmu.c
# Machine: dwc
# Try first: dwc_scenarios cleared_counter_shows_the_loss
s/if (!val && !dwc/if (false \&\& !dwc/
