"""Saved games: the file format, the store, verifying and rendering."""
