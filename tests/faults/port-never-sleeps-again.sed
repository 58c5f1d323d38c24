# A closed event still keeps its port awake.
# File: event.c
# Machine: dwc
# Try first: dwc_scenarios port_is_awake_while_it_has_events
/pm_runtime_put(/d
