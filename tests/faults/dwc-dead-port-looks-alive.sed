# All ones from a dead port is taken for a counter at its top.
# File: dwc_pcie_pmu.c
# Machine: dwc
# Try first: dwc_scenarios payload_reads_all_ones
s/? -ENODEV : -EIO;/? -EIO : -EIO;/
