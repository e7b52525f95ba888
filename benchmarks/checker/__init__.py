"""Checks explanations, given as JSON. It imports nothing of whymove, and is written to be plain, not fast."""
