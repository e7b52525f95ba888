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
        own = self.made_by("own")
        totals = np.cumsum(own, axis=1, dtype=np.int32)
        return totals - (totals - own)[:, self.start]

    def made_by(self, whose: str) -> np.ndarray:
        """By side and row: whether the move is that side's `own`, its `enemy`'s, or `either`'s."""
        own = self.side == np.arange(2)[:, None]
        return np.ones_like(own) if whose == "either" else own == (whose == "own")

    @cached_property
    def last_moves(self) -> np.ndarray:
        """By side and row: the ply of that side's last earlier move in this game, or -1."""
        before = np.full((2, len(self)), -1)
        before[:, 1:] = np.maximum.accumulate(
            np.where(self.made_by("own"), np.arange(len(self)), -1), axis=1
        )[:, :-1]
        return np.where(before >= self.start, before, -1)

    def fact(self, name: str) -> np.ndarray:
        if name not in self.options.facts:
            raise ValueError(f"the model asks for the unknown fact {name!r}")
        return self.options.facts[name]

    def of_played(self, name: str) -> np.ndarray:
        """A fact of the move that was played at each ply."""
        return self._as_played.of_moves(name) if name in self.derived else self.fact(name)[self.played]

    @cached_property
    def _as_played(self) -> Sample:
        return _AsPlayed(self, np.arange(len(self)))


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
        if (whose, back) not in self.memo:
            self.memo[whose, back] = self._last_move(self.rows, self.seat(whose), back)
        return self.memo[whose, back]

    def _last_move(self, rows: np.ndarray, seat: np.ndarray, back: int) -> np.ndarray:
        if back == 0:
            record = self.record
            firsts = np.flatnonzero(record.moves_made[record.side, np.arange(len(record))] == 1)
            by_game = np.full((2, record.game[-1] + 1), len(record))
            by_game[record.side[firsts], record.game[firsts]] = firsts
            plies = by_game[seat, record.game[rows]]
            return np.where(plies < rows, plies, -1)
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
        """A fact of each decision: `ply`, `side`, `choices`, `turn%3` and the like, or its options' highest value."""
        if ("position", name) not in self.memo:
            self.memo["position", name] = self._of_positions(name)
        return self.memo["position", name]

    def _of_positions(self, name: str) -> np.ndarray:
        record = self.record
        if name == "ply":
            return self.rows - record.start[self.rows] + 1
        if name == "side":
            return record.side[self.rows]
        if name == "choices":
            return self.decisions.counts
        if name[:5] == "turn%" and name[5:].isdecimal() and int(name[5:]):
            return record.moves_made[self.seat("own"), self.rows] % int(name[5:])
        return np.maximum.reduceat(self.of_moves(name), self.decisions.offsets[:-1])


class _AsPlayed(Sample):
    """Plies with the move that was played as their only option."""

    @cached_property
    def decisions(self) -> Decisions:
        return Decisions({}, np.arange(len(self) + 1))

    @cached_property
    def options(self) -> np.ndarray:
        return self.record.played[self.rows]
