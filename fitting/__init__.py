"""Scripts that make the weights which the agents ship with. Not part of the installed package."""
