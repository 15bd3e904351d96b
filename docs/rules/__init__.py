"""The rules pages, installed with the game so that /rules and /ask can read them."""
