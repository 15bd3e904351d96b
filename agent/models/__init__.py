"""Reaching a language model. Nothing here knows the game."""
