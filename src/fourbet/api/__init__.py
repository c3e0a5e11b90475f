"""The commands as functions, for those that have no function of their own in a lower layer."""
