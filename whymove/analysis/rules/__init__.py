"""Mining a behaviour model from a move table, and testing it on held-out games."""
