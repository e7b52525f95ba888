"""What can be wrong with a position or a move."""


class InvalidFenError(ValueError):
    """The text does not describe a position."""


class UnknownRulesError(ValueError):
    """No rule set has this name."""


class InvalidMoveError(ValueError):
    """The text is not a move in any position."""


class IllegalMoveError(ValueError):
    """The move cannot be played here. `reason` says why, in a player's words."""

    def __init__(self, move: str, reason: str) -> None:
        super().__init__(move, reason)
        self.move, self.reason = move, reason

    def __str__(self) -> str:
        return f"{self.move} is illegal: {self.reason}"


class AmbiguousMoveError(ValueError):
    """The text fits more than one legal jump."""


class GameOverError(ValueError):
    """A decision was asked for after the end of the game."""
