"""Seeded scripts that make every file which the agents ship with. Not part of the installed package."""
