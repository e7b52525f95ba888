"""The agent that picks another agent for each game, and the payoff matrix that it picks from."""
