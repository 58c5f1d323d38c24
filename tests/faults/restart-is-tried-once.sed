# A device that does not answer at the first try is gone for good.
# File: state.c
s/^\tif (ret) {/\tif (false) {/
