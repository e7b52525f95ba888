"""The commands that play or mine many games. Each is independent of the others."""
