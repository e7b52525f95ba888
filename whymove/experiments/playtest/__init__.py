"""What a start, rules and rewards do to the game."""
