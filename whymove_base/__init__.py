"""What every other package shares: the compile policy, and the decoding of users' text files."""

PACKAGES = ("whymove_base", "checkers", "search", "mining", "whymove")
