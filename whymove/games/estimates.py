"""What a referee's search makes of a move whose result it cannot prove."""

from typing import Literal, NamedTuple

Fault = Literal["mistake", "doubtful"]

# The winning chances that a move must give away to have each fault.
MISTAKE, DOUBTFUL = 0.10, 0.06
IN_TROUBLE = (0.2, 0.42)  # with these chances the draw is at stake, and a doubtful move is a mistake


class Rating(NamedTuple):
    """A move, and what the search expects of it."""

    chances: float  # the mover's winning chances, a draw counting as half a win
    line: tuple[str, ...]  # starts with the move

    @property
    def move(self) -> str:
        return self.line[0]


class Estimate(NamedTuple):
    """A move beside the best one that the search found, which may be the same."""

    played: Rating
    best: Rating
    worst: float  # the chances after the worst move, at most
    depth: int  # in plies, although the search follows most lines less far

    @property
    def loss(self) -> float:
        return self.best.chances - self.played.chances

    @property
    def margin(self) -> float:
        """The least loss that is a mistake here."""
        return DOUBTFUL if IN_TROUBLE[0] <= self.best.chances < IN_TROUBLE[1] else MISTAKE

    @property
    def fault(self) -> Fault | None:
        return "mistake" if self.loss >= self.margin else "doubtful" if self.loss >= DOUBTFUL else None

    @property
    def is_critical(self) -> bool:
        """Whether there was a mistake to be made."""
        return self.best.chances - min(self.worst, self.played.chances) >= self.margin


class Setback(NamedTuple):
    """A loss that players have a name for, which stands on the board at the end of `line`."""

    name: str  # such as `bind`
    line: tuple[str, ...]
    words: str
    squares: tuple[int, ...] = ()
    amount: int | None = None
