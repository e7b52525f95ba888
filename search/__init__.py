"""Agents, and the Decision that each returns."""
