# Two words get the same fixed slot.
# File: claims.c
s/if (fixed_slot >= 0 &&/if (fixed_slot < -1 \&\&/
