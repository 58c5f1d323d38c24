# A NULL attribute group ends the list.
# File: core.c
/if (pmu->formats)/d
