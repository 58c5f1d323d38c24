# What a new slot's counter starts at is taken for traffic.
# File: counters.c
/if (counter->started)/d
