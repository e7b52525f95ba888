"""What a watcher saw of some games between two sides, and a sample of the decisions in them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from mining.decisions import Decisions


@dataclass(frozen=True, eq=False)
class Record:
    """A row for each ply of whole games, in order."""

    options: Decisions  # the legal moves of each ply, with their facts
    played: np.ndarray  # the index of the option that was played
    first: np.ndarray  # whether a game begins here
    side: np.ndarray  # 0 or 1
    boards: np.ndarray  # a number below 2**32 that is the same for the same board and mover
    names: np.ndarray  # of the move that was played
    # Facts of a move that depend on the game so far. They are worked out only for a sample that asks for them.
    derived: Mapping[str, Callable[[Sample], np.ndarray]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.played)

    def followed_by(self, other: Record) -> Record:
        """The games of both records, with the facts that both have."""
        ours, theirs, size = self.options, other.options, self.options.offsets[-1]
        facts = {
            name: np.concatenate([values, theirs.facts[name]])
            for name, values in ours.facts.items()
            if name in theirs.facts
        }
        return Record(
            Decisions(facts, np.concatenate([ours.offsets, theirs.offsets[1:] + size])),
            np.concatenate([self.played, other.played + size]),
            np.concatenate([self.first, other.first]),
            np.concatenate([self.side, other.side]),
            np.concatenate([self.boards, other.boards]),
            np.concatenate([self.names, other.names]),
            self.derived,
        )

    @cached_property
    def game(self) -> np.ndarray:
        """The game of each ply, from 0."""
        return np.cumsum(self.first) - 1

    @cached_property
    def start(self) -> np.ndarray:
        """The first row of each ply's game."""
        return np.flatnonzero(self.first)[self.game]

    @cached_property
    def moves_made(self) -> np.ndarray:
        """By side and row: that side's moves in this game, up to and including the row."""
        return self.running_count(np.ones(len(self), bool))

    def running_count(self, happens: np.ndarray) -> np.ndarray:
        """By side and row: that side's plies in this game at which something happened, the row included."""
        by_side = happens & (self.side == np.arange(2)[:, None])
        totals = np.cumsum(by_side, axis=1, dtype=np.int32)
        return totals - (totals - by_side)[:, self.start]

    def latest(self, happens: np.ndarray) -> np.ndarray:
        """By side and row: that side's last earlier ply in this game at which something happened, or -1."""
        marks = np.where(happens & (self.side == np.arange(2)[:, None]), np.arange(len(self)), -1)
        before = np.full_like(marks, -1)
        before[:, 1:] = np.maximum.accumulate(marks, axis=1)[:, :-1]
        return np.where(before >= self.start, before, -1)

    @cached_property
    def last_moves(self) -> np.ndarray:
        """By side and row: the ply of that side's last move, or -1."""
        return self.latest(np.ones(len(self), bool))

    def fact(self, name: str) -> np.ndarray:
        if name not in self.options.facts:
            raise ValueError(f"the model asks for the unknown fact {name!r}")
        return self.options.facts[name]

    def of_played(self, name: str) -> np.ndarray:
        """A fact of the move that was played at each ply."""
        return self.fact(name)[self.played]


@dataclass(frozen=True, eq=False)
class Sample:
    """Some plies of a record, with their options numbered afresh."""

    record: Record
    rows: np.ndarray
    memo: dict = field(default_factory=dict, repr=False)  # what has been worked out for these plies

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def decisions(self) -> Decisions:
        return Decisions({}, np.concatenate([[0], np.cumsum(self.record.options.counts[self.rows])]))

    @cached_property
    def _shift(self) -> np.ndarray:
        return self.record.options.offsets[self.rows] - self.decisions.offsets[:-1]

    @cached_property
    def options(self) -> np.ndarray:
        """The record's index of each option."""
        return np.arange(self.decisions.offsets[-1]) + self.spread(self._shift)

    @cached_property
    def played(self) -> np.ndarray:
        return self.record.played[self.rows] - self._shift

    def spread(self, values: np.ndarray) -> np.ndarray:
        """Each decision's value, once for each of its options."""
        return np.repeat(values, self.decisions.counts)

    def seat(self, whose: str) -> np.ndarray:
        """The side that `own` or `enemy` means at each decision."""
        return self.record.side[self.rows] ^ (whose == "enemy")

    def last_move(self, whose: str, back: int = 1) -> np.ndarray:
        """The ply of that side's last move, with `back=2` of the one before, and with 0 of its first. Else -1."""
        rows, seat = self.rows, self.seat(whose)
        if back == 0:
            return self.record.latest(
                self.record.moves_made[self.record.side, np.arange(len(self.record))] == 1
            )[seat, rows]
        for _ in range(back):
            rows = np.where(rows >= 0, self.record.last_moves[seat, rows], -1)
        return rows

    def moves_since(self, plies: np.ndarray) -> np.ndarray:
        """How many moves the mover has made after these plies, the present one included."""
        made, seat = self.record.moves_made, self.seat("own")
        return made[seat, self.rows] - np.where(plies >= 0, made[seat, plies], 0)

    def of_moves(self, name: str) -> np.ndarray:
        """A fact of each option."""
        if name not in self.memo:
            derive = self.record.derived.get(name)
            self.memo[name] = derive(self) if derive else self.record.fact(name)[self.options]
        return self.memo[name]

    def of_positions(self, name: str) -> np.ndarray:
        """A fact of each decision: `ply`, `side`, `choices`, `turn%3` and the like, or one that its options share."""
        record = self.record
        if name == "ply":
            return self.rows - record.start[self.rows] + 1
        if name == "side":
            return record.side[self.rows]
        if name == "choices":
            return self.decisions.counts
        if name[:5] == "turn%" and name[5:].isdecimal() and int(name[5:]):
            return record.moves_made[self.seat("own"), self.rows] % int(name[5:])
        return record.fact(name)[record.options.offsets[self.rows]]
