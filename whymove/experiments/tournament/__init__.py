"""Round robins, and the game of choosing among their agents."""
