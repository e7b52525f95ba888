"""Endgame tables: the true result of every position with up to three pieces a side."""
