"""Scoring a model as a game master."""
