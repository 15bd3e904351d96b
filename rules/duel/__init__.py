"""The duel: hypnotists, arcanists and parasitists, on a d20 and 3/3 tracks."""
