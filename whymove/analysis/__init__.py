"""What can be learned from a position or a record, without playing new games."""
