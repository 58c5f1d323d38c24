# The timer is not armed again.
# File: counters.c
s/return HRTIMER_RESTART;/return HRTIMER_NORESTART;/
