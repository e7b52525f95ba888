"""Users' own agents. Their code runs in a process of its own, so that no fault of theirs can take a run down."""
