# A read from an NMI does not keep out of the core.
# File: event.c
s/if (READ_ONCE(core->busy))/if (false)/
