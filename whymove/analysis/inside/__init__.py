"""Inside one decision: the search tree, its rollouts, and why minimax played them as it did."""
