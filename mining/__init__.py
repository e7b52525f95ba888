"""Event logs, miners, conformance and net pictures. Works on tables and knows no game."""
