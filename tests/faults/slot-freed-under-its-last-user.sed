# A slot is given up while one event still uses it.
# File: claims.c
s/if (!--claim->users)/if (--claim->users <= 1)/
