# Validation leaves out the event that is joining the group.
# File: event.c
s/claims, newcomer) ? 0 : -EINVAL/claims, newcomer) ? 0 : 0/
