"""Decision rules and state machines, mined from a move table."""
