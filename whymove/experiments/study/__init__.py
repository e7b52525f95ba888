"""Studies: play a grid of settings, keep the record, and derive logs, models and figures from it.

Nothing is imported here, so that opening a stored study (`store`) stays quick.
"""
