# An event does not keep its port awake.
# File: event.c
# Machine: dwc
# Try first: dwc_scenarios port_is_awake_while_it_has_events
s/priv = { .port = pmu->port };/priv = {};/
