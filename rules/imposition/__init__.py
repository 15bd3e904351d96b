"""Spells of imposition, on a pool of d20s."""
