# An idle slot keeps its fired trigger for the next user.
# File: slots.c
s/claim->spent = true;/claim->spent = false;/
