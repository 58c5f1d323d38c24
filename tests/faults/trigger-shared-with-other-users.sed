# Events of different groups share a trigger.
# File: claims.c
s/ && claim->group == group//
