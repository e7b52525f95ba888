"""The rollouts of one decision. Minimax plays the same way each time, so the tree is enough to replay them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from checkers.bitboard import Board
from checkers.position import Position
from checkers.rules import Side, other
from search.montecarlo import HybridAgent
from whymove.analysis.inside.branches import Branch
from whymove.analysis.inside.choices import Choice

if TYPE_CHECKING:
    import pandas as pd

_REMEMBERED = 100_000  # positions; rollouts run into each other, so most moves need explaining only once
_EVENTS_AT_ONCE = 100_000


@dataclass(frozen=True)
class Rollout:
    number: int
    path: tuple[str, ...]  # the moves in the tree that lead to its start
    choices: tuple[Choice, ...]
    ending: str

    def __str__(self) -> str:
        lines = [f"Rollout {self.number:,} starts after {' '.join(self.path)}."]
        width = max((len(choice.move) for choice in self.choices), default=0)
        for ply, choice in enumerate(self.choices, start=len(self.path) + 1):
            lines.append(f"{ply:4}. {choice.position.side:5} {choice.move:{width}}  {choice}")
        return "\n".join([*lines, f"At its end: {self.ending}."])

    def to_dict(self) -> dict[str, Any]:
        moves = [choice.to_dict() for choice in self.choices]
        return {"number": self.number, "path": self.path, "moves": moves, "ending": self.ending}


class Replayer:
    def __init__(self, agent: HybridAgent, root: Position) -> None:
        self._agent, self._root = agent, root
        self._known: dict[tuple[Board, Side], Choice] = {}

    def rollouts(self, branches: Sequence[Branch]) -> Iterator[Rollout]:
        path, positions = list[str](), [self._root]
        for branch in branches:
            path[branch.depth - 1 :] = [branch.move]
            positions[branch.depth :] = [positions[branch.depth - 1].play(branch.move)]
            choices, ending = self.play_out(branch, positions[-1])
            for number in range(branch.rollout, branch.rollout + branch.rollouts):
                yield Rollout(number, tuple(path), choices, ending)

    def play_out(self, branch: Branch, position: Position) -> tuple[tuple[Choice, ...], str]:
        if branch.drawn:
            return (), "drawn"
        if len(self._known) > _REMEMBERED:
            self._known.clear()
        choices = []
        for move in self._agent.rollout(position):
            if (key := (position.board, position.side)) not in self._known:
                self._known[key] = Choice(self._agent, position, move)
            choices.append(self._known[key])
            position = choices[-1].after
        return tuple(choices), _ending(position)


def _ending(position: Position) -> str:
    if not position.legal_moves():
        return f"{other(position.side)} wins"
    own, enemy = (pieces.bit_count() for pieces in position.board[:2])
    if own == enemy:
        return "equal pieces"
    return f"{position.side if own > enemy else other(position.side)} has more pieces"


def event_tables(rollouts: Iterable[Rollout]) -> Iterator[pd.DataFrame]:
    """A case per rollout: the move at the root, minimax's reason for each move, and the ending. In parts."""
    rows: list[tuple] = []
    for rollout in rollouts:
        if len(rows) >= _EVENTS_AT_ONCE:
            yield _table(rows)
            rows = []
        case, start = (rollout.number, " ".join(rollout.path)), len(rollout.path)
        rows.append((*case, 1, f"try {rollout.path[0]}", rollout.path[0], None))
        for ply, choice in enumerate(rollout.choices, start=start + 1):
            rows.append((*case, ply, f"{choice.position.side}: {choice.reason}", choice.move, choice.score))
        rows.append((*case, start + len(rollout.choices) + 1, rollout.ending, "end", None))
    yield _table(rows)


def _table(rows: list[tuple]) -> pd.DataFrame:
    import pandas as pd

    from mining.log import ACTIVITY, CASE, TIMESTAMP

    events = pd.DataFrame(rows, columns=[CASE, "case:path", "ply", ACTIVITY, "move", "score"])
    events[TIMESTAMP] = pd.Timestamp("2000-01-01", tz="UTC") + pd.to_timedelta(events["ply"], unit="s")
    return events[[CASE, ACTIVITY, TIMESTAMP, "case:path", "ply", "move", "score"]].astype({"score": float})
