"""The rollouts of one decision, as text and as an event log."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from search.plain_tree import PlayOut, RolloutMove
from whymove.analysis.inside.branches import Branch
from whymove.common.terminal import printable
from whymove_base.state import State

if TYPE_CHECKING:
    import pandas as pd

_EVENTS_AT_ONCE = 100_000


@dataclass(frozen=True)
class Rollout:
    number: int
    path: tuple[str, ...]  # the moves in the tree that lead to its start
    choices: tuple[RolloutMove, ...]
    ending: str

    def __str__(self) -> str:
        lines = [f"Rollout {self.number:,} starts after {' '.join(self.path)}."]
        width = max((len(choice.move) for choice in self.choices), default=0)
        sides = max([5, *(len(choice.position.side) for choice in self.choices)])
        for ply, choice in enumerate(self.choices, start=len(self.path) + 1):
            lines.append(f"{ply:4}. {choice.position.side:{sides}} {choice.move:{width}}  {choice}")
        return printable([*lines, f"At its end: {self.ending}."])

    def to_dict(self) -> dict[str, Any]:
        moves = [choice.to_dict() for choice in self.choices]
        return {"number": self.number, "path": self.path, "moves": moves, "ending": self.ending}


def all_rollouts(play_out: PlayOut, root: State, branches: Sequence[Branch]) -> Iterator[Rollout]:
    """One for each iteration, in the order of the tree."""
    path, positions = list[str](), [root]
    for branch in branches:
        path[branch.depth - 1 :] = [branch.move]
        positions[branch.depth :] = [positions[branch.depth - 1].play(branch.move)]
        if branch.rollout and branch.rollouts:
            moves, ending = play_out(positions, branch.drawn)
            for number in range(branch.rollout, branch.rollout + branch.rollouts):
                yield Rollout(number, tuple(path), moves, ending)


def event_tables(rollouts: Iterable[Rollout]) -> Iterator[pd.DataFrame]:
    """Yield the log in parts. A case is a rollout: the move at the root, each move's reason, and the ending."""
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
