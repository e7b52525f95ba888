"""Comparing how agents decide: each one shadows the others, on their positions and under one budget."""
