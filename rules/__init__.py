"""The rules core. Pure: no I/O, no wall clock, no model and no global random."""
