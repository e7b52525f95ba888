"""Claims about nearby positions: what would change the agent's choice, or the verdict on a move."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from whymove.analysis.claims.base import Claim, Source
from whymove.common.wording import listed
from whymove.games.edits import Edit
from whymove.games.game import Game
from whymove_base.shading import Place, Shading
from whymove_base.verdict import Result

_WOULD = {"win": "win", "draw": "draw", "loss": "lose"}


class Change(NamedTuple):
    """An edit of the position, as JSON shows it."""

    fen: str  # the edited position
    words: str
    places: tuple[Place, ...]

    @classmethod
    def of(cls, game: Game, edit: Edit) -> "Change":
        return cls(game.describe(edit.position), edit.words, edit.places)


@dataclass(frozen=True, kw_only=True)
class Counterfactual(Claim):
    """Under each of `seeds`, the agent plays `move` here and `rival` after the change."""

    kind = "counterfactual"

    source: Source = "search"
    move: str
    rival: str
    change: Change
    seeds: tuple[int, ...]
    # If the change makes a new capture, crowning or win: the rival itself, or the move and the reply to it.
    tactic: tuple[str, ...] = ()
    ends_game: bool = False  # the tactic does

    def words(self) -> str:
        would = f"the agent would play {self.name(self.rival)} if {self.change.words}"
        if not self.tactic:
            return would
        first, *reply = map(self.name, self.tactic)
        if self.ends_game:
            deed = "loses at once" if reply else "wins at once"
        else:
            deed = f"allows {reply[0]}" if reply else "scores at once"
        return f"{would}, but that is trivial: {first} then {deed}"

    @property
    def shading(self) -> Shading:
        return Shading(self.change.places, "outline", f"A change here makes it play {self.name(self.rival)}")


@dataclass(frozen=True, kw_only=True)
class Saliency(Claim):
    """Under each of `seeds`, the agent plays `move` here, and another move after each of one or two changes."""

    kind = "saliency"

    source: Source = "search"
    move: str
    changes: tuple[Change, ...]  # each takes away the piece on its first place
    pieces: tuple[str, ...]
    seeds: tuple[int, ...]

    def words(self) -> str:
        which = "either" if self.pieces[1:] else "it"
        return (
            f"the choice rests on {listed(self.pieces)}: without {which} there, the agent plays another move"
        )

    @property
    def shading(self) -> Shading:
        places = tuple(change.places[0] for change in self.changes)
        which = "either of these" if places[1:] else "this piece"
        return Shading(places, "fill", f"Without {which}, it gives up {self.name(self.move)}")


class NamedIdea(NamedTuple):
    """An `Idea` that gives its side a better result than it has in the other position, or after the mistake."""

    name: str
    side: str
    words: str
    line: tuple[str, ...]  # playable from that position
    place: Place
    where: Literal["here", "there"]


@dataclass(frozen=True, kw_only=True)
class TurningPoint(Claim):
    """`move` is a mistake either here or after the change, and has the best result in the other position."""

    kind = "turning-point"

    move: str
    here: Result
    there: Result
    change: Change
    idea: NamedIdea | None = None

    def words(self) -> str:
        turn = f"{self.name(self.move)} would {_WOULD[self.there]} if {self.change.words}"
        if not (idea := self.idea):
            return turn
        return f"{turn}; {'as it is,' if idea.where == 'here' else 'then'} {idea.side} {idea.words}"

    @property
    def opening_moves(self) -> tuple[str, ...]:
        return (self.move,)

    @property
    def shading(self) -> Shading:
        legend = f"A change here makes {self.name(self.move)} {_WOULD[self.there]}"
        return Shading(self.change.places, "outline", legend)


def shading_of(claims: Iterable[Claim]) -> list[Shading]:
    """What to shade on the board: the first of each style, with the fill below the outline."""
    by_style: dict[str, Shading] = {}
    for claim in claims:
        if isinstance(claim, Counterfactual | Saliency | TurningPoint) and claim.shading.places:
            by_style.setdefault(claim.shading.style, claim.shading)
    return [by_style[style] for style in sorted(by_style)]
