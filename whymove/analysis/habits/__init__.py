"""What a player does beyond good play, where it blunders, and what it does that another does not."""
