"""What a setting's games add up to, in a file that an answer can look things up in without pandas.

After a header, each tab-separated line holds a side, a view, a context, an activity and its counts. The lines are
sorted, so those of one context lie together.
"""

from __future__ import annotations

import mmap
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, cast

from whymove.games.labels import Labels
from whymove.records import record
from whymove.records.study import Setting

if TYPE_CHECKING:
    import pandas as pd

FILE = "counts.tsv"
MOST_GAMES = 10_000  # later ones are not counted
SOON = 3  # moves of one's own

_HEADER = "whymove counts, format 1"
_END = "end"


class ActivityCounts(NamedTuple):
    times: int = 0
    paid: int = 0  # the times after which the side earned points in its next `SOON` moves
    wins: int = 0  # these three count games
    draws: int = 0
    losses: int = 0


class Counts:
    def __init__(self, text: bytes | mmap.mmap) -> None:
        self._text = text

    def after(self, side: str, view: str, context: str = "") -> dict[str, ActivityCounts]:
        """What the side did in this context."""
        key = f"\n{side}\t{view}\t{context}\t".encode()
        found, start = {}, self._text.find(key, 0)
        while start >= 0 and self._text[start : start + len(key)] == key:
            end = self._text.find(b"\n", start + 1)
            activity, *figures = self._text[start + len(key) : end].decode().split("\t")
            found[activity], start = ActivityCounts(*map(int, figures)), end
        return found


def counted_games(setting: Setting) -> int:
    return min(setting.study.plan.games, MOST_GAMES)


def read_counts(setting: Setting) -> Counts:
    """The stored counts. If they are missing, cut short or of another format, they are made again in memory."""
    setting.check_whole()
    path = setting.folder / FILE
    if path.is_file() and path.stat().st_size:
        with path.open("rb") as file:
            text = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        if text.readline() == f"{_HEADER}\n".encode() and text[-len(_END) - 2 :] == f"\n{_END}\n".encode():
            return Counts(text)
    return _recounted(SettingVersion.of(setting))


@dataclass(frozen=True)
class SettingVersion:
    """A setting as the key of a cache. The key changes with its moves, or with the other files that are named."""

    stamps: tuple[tuple[Path, int], ...]
    setting: Setting = field(compare=False)

    @classmethod
    def of(cls, setting: Setting, *files: str) -> SettingVersion:
        paths = ((setting.folder / name).resolve() for name in (record.MOVES, *files))
        return cls(tuple((path, path.stat().st_mtime_ns) for path in paths if path.is_file()), setting)


@lru_cache(maxsize=4)
def _recounted(version: SettingVersion) -> Counts:
    return Counts(counts_text(version.setting).encode())


def counts_text(setting: Setting) -> str:
    game, start = setting.study.game, setting.study.start
    moves = game.add_facts(setting.move_table(1, counted_games(setting)), start)
    lines = sorted(line for side in game.sides for line in _lines(game.labels(start), moves, side))
    return "\n".join([_HEADER, *lines, _END, ""])


def _lines(labels: Labels, moves: pd.DataFrame, side: str) -> list[str]:
    from mining.views import events_of

    def activities(view: str) -> pd.Series:
        return cast("pd.Series", events_of(moves, game.views()[view], side, game.sides))

    game, own = labels.game, moves[moves["side"] == side]
    if own.empty:
        return []
    rewards = own.groupby("game")["reward"]
    won, lost = ("1-0", "0-1") if side == game.sides[0] else ("0-1", "1-0")
    rows = own[["game"]].assign(
        paid=sum(rewards.shift(-later, fill_value=0) for later in range(1, SOON + 1)) > 0,
        wins=own["result"] == won,
        draws=own["result"] == "1/2-1/2",
        losses=own["result"] == lost,
    )
    keys = own[game.position_column]
    tables = {
        "position": rows.assign(context=keys, activity=own["move"]),
        "paper": rows.assign(context=labels.cues(own), activity=activities("paper")),
        **{view: rows.assign(context="", activity=activities(view)) for view in labels.coarse_views},
    }

    # Each game's next milestone, from the first time that the side is to move with given forces.
    if labels.forces(keys.iloc[0], side):
        balance = keys.map({key: labels.forces(key, side) for key in keys.unique()})
        reached = rows.assign(context=balance).drop_duplicates(["game", "context"])
        milestones = activities("milestones")
        tables["milestones"] = reached.assign(
            activity=milestones.to_numpy()[milestones.index.searchsorted(reached.index)]
        )
    return [f"{side}\t{view}\t{line}" for view, table in tables.items() for line in _tallied(table)]


def _tallied(rows: pd.DataFrame) -> list[str]:
    keys = ["context", "activity"]
    events = rows.groupby(keys)["paid"].agg(["size", "sum"])
    games = rows.drop_duplicates([*keys, "game"]).groupby(keys)[["wins", "draws", "losses"]].sum()
    columns = [map(str, column.tolist()) for _, column in events.join(games).reset_index().items()]
    return list(map("\t".join, zip(*columns, strict=True)))
