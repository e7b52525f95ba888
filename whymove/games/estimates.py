"""What a referee's search makes of a move whose result it cannot prove."""

from typing import Literal, NamedTuple

Fault = Literal["mistake", "doubtful"]

# A mistake gives away `LARGE` of the winning chances. `SMALL` is enough if that leaves them below `LOSING`, unless
# they were `HOPELESS` already. A doubtful move gives away 40% of what a mistake takes, and at least `SMALL`.
LARGE, SMALL = 0.25, 0.06
LOSING, HOPELESS = 0.25, 0.15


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
        if self.best.chances < HOPELESS:
            return LARGE
        return min(max(self.best.chances - LOSING, SMALL), LARGE)

    @property
    def fault(self) -> Fault | None:
        if self.loss >= self.margin:
            return "mistake"
        return "doubtful" if self.loss >= max(0.4 * self.margin, SMALL) else None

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
