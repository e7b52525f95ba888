"""One player's games, which is all that habits and differences are found from."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from multiprocessing.pool import ThreadPool
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from mining.behaviour import Habit, Record, Sample
from mining.behaviour.repertoire import game_groups
from whymove.games import Game
from whymove.games.observer import BlunderMarks
from whymove.games.watcher import Watcher
from whymove_base.state import State

if TYPE_CHECKING:
    import pandas as pd

EXAMPLES = 3


class Judged(NamedTuple):
    blunders: int
    choices: int  # that the referee judged


class Example(NamedTuple):
    """A move that was played."""

    game: int
    ply: int
    position: State  # before the move
    move: str
    instead_of: str | None = None  # a legal move that the habit speaks against

    def to_dict(self, game: Game) -> dict[str, Any]:
        return self._asdict() | {"position": game.describe(self.position)}

    def __str__(self) -> str:
        return f"game {self.game}, ply {self.ply}: {self.move}" + (
            f", not {self.instead_of}" if self.instead_of else ""
        )


@dataclass(frozen=True, eq=False)
class PlayerGames:
    """Whole games, and which of their moves are one player's.

    Parameters
    ----------
    game : Game
    moves : DataFrame
        A move table, with the moves of both sides.
    own : array of bool
        Which rows are the player's.
    name : str
    start : State, optional
        Where the games began. Checkers needs none, since its rows hold a FEN.
    blunder : array of float, optional
        For each row: 1 for a blunder, 0 for another move, and NaN where the referee does not know.
        By default the game judges the moves.
    referee : str
        What a blunder in that column does, as in `throws away a win or a draw`.
    notes : tuple of str
        What a reader should know about the source, such as the games that could not be read.
    """

    game: Game
    moves: pd.DataFrame
    own: np.ndarray
    name: str = "the player"
    start: State | None = None
    blunder: np.ndarray | BlunderMarks | None = None
    referee: str = "the referee calls one"
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "own", np.asarray(self.own, bool))
        if self.own.shape != (len(self.moves),):
            raise ValueError("`own` needs True or False for each row of the move table")
        if not self.own.any():
            raise ValueError(f"{self.name} has no moves in these games")

    @cached_property
    def watcher(self) -> Watcher:
        return Watcher(self.game)

    @cached_property
    def record(self) -> Record:
        return self.watcher.table(self.moves, self.start)

    @cached_property
    def first(self) -> State:
        """Where the first game began."""
        return self.watcher.observer.first_position(self.moves.iloc[:1], self.start)

    @cached_property
    def judged(self) -> BlunderMarks:
        if isinstance(self.blunder, BlunderMarks):
            return self.blunder
        if self.blunder is not None:
            return BlunderMarks(np.asarray(self.blunder, float), self.referee)
        return self.watcher.observer.blunders(
            self.record, self.own & (self.record.options.counts > 1), self.moves, self.first
        )

    @cached_property
    def choices(self) -> np.ndarray:
        """The rows at which it had more than one legal move."""
        return np.flatnonzero(self.own & (self.record.options.counts > 1))

    @property
    def blunders(self) -> Judged:
        known = self.judged.marks[self.choices]
        return Judged(int(np.nansum(known)), int(np.count_nonzero(~np.isnan(known))))

    @cached_property
    def scores(self) -> np.ndarray:
        """For each row, what the game brought its mover: 1, 0.5, 0, or NaN if it is unfinished."""
        first = (
            self.moves["result"].map({"1-0": 1, "1/2-1/2": 0.5, "0-1": 0}).to_numpy(float, na_value=np.nan)
        )
        return np.where(self.record.side, 1 - first, first)

    @property
    def results(self) -> dict[str, int]:
        """Its wins, draws and losses, in the finished games in which it played one side."""
        seats = (
            self.moves.assign(score=self.scores).loc[self.own, ["game", "side", "score"]].drop_duplicates()
        )
        scores = seats.drop_duplicates("game", keep=False)["score"]
        return {
            name: int(scores.eq(score).sum()) for name, score in (("wins", 1), ("draws", 0.5), ("losses", 0))
        }

    def played_by(self, own: np.ndarray, name: str) -> PlayerGames:
        """Another player of the same games, whose facts need not be worked out again."""
        other = replace(self, own=own, name=name)
        vars(other).update(watcher=self.watcher, record=self.record)
        return other

    @property
    def count(self) -> int:
        return len(np.unique(self.record.game[self.own]))

    @property
    def different(self) -> int:
        """The number of games, without those that repeat another move for move."""
        return len(np.unique(game_groups(self.record)[self.own]))

    def examples(self, rows: np.ndarray) -> list[Example]:
        """The first of these rows that lie in different games and show different boards."""
        return [self._example(row) for row in rows[self._varied(rows)]]

    def showing(self, habit: Habit, sample: Sample, shunned: bool) -> list[Example]:
        """Examples of a habit at work, first those in which the fewest legal moves agree with it.

        Each names a legal move on the other side of the habit: one of its kind, if that kind is `shunned`.
        """
        matches, decisions = habit.matches(sample), sample.decisions
        offered = decisions.total(matches)
        agreeing = (decisions.counts - offered if shunned else offered) / decisions.counts
        kept = np.flatnonzero((offered > 0) & (matches[sample.played] != shunned))
        kept = kept[np.argsort(agreeing[kept], kind="stable")]
        identities = sample.of_moves(self.watcher.observer.identity)
        return [
            self._example(
                sample.rows[index], identities[(matches == shunned) & (decisions.owner == index)][0]
            )
            for index in kept[self._varied(sample.rows[kept])]
        ]

    def _varied(self, rows: np.ndarray) -> np.ndarray:
        places = np.sort(np.unique(self.record.boards[rows], return_index=True)[1])
        return np.sort(places[np.unique(self.record.game[rows[places]], return_index=True)[1]])[:EXAMPLES]

    def _example(self, row: int, other_identity: int | None = None) -> Example:
        observer, first = self.watcher.observer, self.record.start[row]
        position = observer.first_position(self.moves.iloc[first : first + 1], self.start)
        for move in self.record.names[first:row]:
            position = position.play(move)
        other = None
        if other_identity is not None:
            identities = self.watcher.identities(position)
            other = str(position.legal_moves()[np.argmax(identities == other_identity)])
        game, ply = (int(self.moves[column].iloc[row]) for column in ("game", "ply"))
        return Example(game, ply, position, str(self.record.names[row]), other)


@contextmanager
def judging(*players: PlayerGames) -> Iterator[None]:
    """Let the referee judge these players' moves on another core, while the block runs."""
    with ThreadPool(1) as pool:  # unlike an executor's thread, this one does not hold up Ctrl-C
        verdicts = pool.map_async(attrgetter("judged"), players)
        yield
        verdicts.get()
