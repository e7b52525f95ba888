"""The local page of `whymove serve`. The rules of the game and all answers stay on the server."""
