"""The game master: the turn, its memory, its narrators, and the interfaces that drive it."""
