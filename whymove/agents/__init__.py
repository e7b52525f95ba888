"""Agents by name: the registry, users' own agents, and those that play from a saved file."""
