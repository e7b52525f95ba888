"""`whymove mine`: from anyone's log or games to models, each with how much it says."""
