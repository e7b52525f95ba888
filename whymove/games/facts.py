"""Facts of moves: the form in which a game gives them, and those that every game has."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, cast

import numpy as np

from mining.decisions import Decisions
from whymove_base.state import Move, State

if TYPE_CHECKING:
    import pandas as pd

    from whymove.games.game import Game

NODES = 2500  # the replies that are tried in one position, before only the likely ones are

Plies = tuple[tuple[int, int, str], ...]


class Phrase(NamedTuple):
    """`words` is true where the fact passes the test, and `opposite` everywhere else."""

    fact: str
    test: str  # ">=" or "<="
    value: int
    words: str
    opposite: str


class Measure(NamedTuple):
    """A fact by which moves can be ranked."""

    fact: str
    most: str
    least: str


class Facts(NamedTuple):
    """One move of any game, seen by the side that makes it. Yes and no are 1 and 0."""

    intent: int  # an index into `Game.intents`
    wins: int  # it is proven to win within two plies, the move included
    loses: int
    blocks: int  # it does not lose within two plies, though most other moves do
    moves_again: int
    mobility: int  # the legal moves of whoever moves next
    restricts: int  # it leaves the enemy fewer legal moves than most other moves do
    # These are alike for all the moves of a position.
    in_danger: int  # most moves lose
    can_win: int
    options: int  # the number of legal moves


# "A move that ..."
OF_MOVES = (
    Phrase("wins", ">=", 1, "wins at once", "does not win at once"),
    Phrase("loses", ">=", 1, "allows a win", "is not seen to allow a win"),
    Phrase("blocks", ">=", 1, "blocks a win", "blocks no win"),
    Phrase("moves_again", ">=", 1, "keeps the turn", "gives up the turn"),
    Phrase("restricts", ">=", 1, "restricts the enemy", "does not restrict the enemy"),
)
# "The move that ..."
MEASURES = (Measure("mobility", "leaves the most legal moves", "leaves the fewest legal moves"),)
# "When ..."
OF_POSITIONS = (
    Phrase("in_danger", ">=", 1, "most moves allow a win", "no threat is seen"),
    Phrase("can_win", ">=", 1, "a move wins at once", "no move wins at once"),
)


class Vocabulary(NamedTuple):
    """A game's facts in players' words."""

    of_moves: Sequence[Phrase]  # these follow "a move that"
    measures: Sequence[Measure]  # "the move that"
    of_positions: Sequence[Phrase]  # "when"; their facts are alike for all the moves of a position


def decisions_of(names: Sequence[str], rows: Sequence[Any]) -> Decisions:
    """The table of facts, given a row for each legal move of each position."""
    tables = [np.asarray(options, np.int32).reshape(-1, len(names)) for options in rows]
    table = np.concatenate(tables) if tables else np.empty((0, len(names)), np.int32)
    return Decisions(dict(zip(names, table.T.copy(), strict=True)), np.cumsum([0, *map(len, rows)]))


class LookaheadFacts:
    """The `Facts` of any game. A subclass may add columns, and look at replies faster than a `State` can."""

    names: Sequence[str] = Facts._fields

    def of(self, positions: Sequence[State]) -> Decisions:
        """The facts of each legal move of each position."""
        tables = {position: self.table(position) for position in dict.fromkeys(positions)}
        return decisions_of(self.names, [tables[position] for position in positions])

    def vocabulary(self) -> Vocabulary:
        return Vocabulary(OF_MOVES, MEASURES, OF_POSITIONS)

    def table(self, position: Any) -> np.ndarray:
        """A row for each legal move, and a column for each of `names`."""
        return self.looked_ahead(position, [position.play(move) for move in position.legal_moves()])

    def replies(self, position: Any) -> Sequence[Hashable]:
        """The legal moves, in the form that `endings` takes."""
        return position.legal_moves()

    def endings(self, position: Any, replies: Sequence[Any]) -> dict[Any, str | None]:
        """The winner after each of these replies that ends the game."""
        return {reply: outcome.winner for reply in replies if (outcome := position.play(reply).outcome())}

    def looked_ahead(self, position: State, reached: Sequence[State]) -> np.ndarray:
        """The `Facts` of the moves that reach these positions."""
        side, options = position.side, len(reached)
        replies = [() if after.outcome() else self.replies(after) for after in reached]
        winners = self._winners(side, reached, replies)
        in_danger, can_win = _most_lose(side, winners), side in winners
        enemys = sorted(
            len(moves) for after, moves in zip(reached, replies, strict=True) if moves and after.side != side
        )
        rows = []
        for after, moves, winner in zip(reached, replies, winners, strict=True):
            wins, loses = winner == side, winner not in (side, None)
            blocks, again = in_danger and not loses, bool(moves) and after.side == side
            restricts = bool(moves) and not again and len(moves) < enemys[(len(enemys) - 1) // 2]
            intent = [wins, loses, blocks, options == 1, again, restricts, True].index(True)
            rows.append(
                Facts(intent, wins, loses, blocks, again, len(moves), restricts, in_danger, can_win, options)
            )
        return np.array(rows, np.int32)

    def _winners(
        self, side: str, reached: Sequence[State], replies: Sequence[Sequence[Any]]
    ) -> list[str | None]:
        """Who is proven to win after each move, by the next ply at the latest.

        Once `NODES` replies are tried, a move meets only those that won after another move. If most moves then
        lose, the rest meet every reply, so that a block is always proven.
        """
        winners: list[str | None] = []
        killers, skimmed, nodes = set[Any](), [], 0
        for index, (after, moves) in enumerate(zip(reached, replies, strict=True)):
            if nodes < NODES or not moves:
                nodes += len(moves)
                winners.append(self._winner(after, moves, killers))
            else:
                skimmed.append(index)
                likely = list(killers.intersection(moves)) if killers else []
                winners.append(after.side if after.side in self.endings(after, likely).values() else None)
        if _most_lose(side, winners):
            for index in skimmed:
                winners[index] = winners[index] or self._winner(reached[index], replies[index], killers)
        return winners

    def _winner(self, position: State, replies: Sequence[Any], killers: set[Any]) -> str | None:
        if outcome := position.outcome():
            return outcome.winner
        if not (endings := self.endings(position, replies)):
            return None
        if winning := [reply for reply, winner in endings.items() if winner == position.side]:
            killers.update(winning)
            return position.side
        all_lose = len(endings) == len(replies) and None not in endings.values()
        return endings[replies[0]] if all_lose else None


def _most_lose(side: str, winners: Sequence[str | None]) -> bool:
    return 2 * sum(winner not in (side, None) for winner in winners) > len(winners)


class Choices(Protocol):
    """Every legal move at each row of a move table. A row's moves lie together, in an order of the game's own."""

    @property
    def decisions(self) -> Decisions:
        """The facts of the moves, with a decision for each row."""

    @property
    def played(self) -> np.ndarray:
        """For each row, the index of the move that was played."""

    def index(self, row: int, move: Move) -> int:
        """The index of one of a row's legal moves."""


@dataclass(frozen=True, eq=False)
class _ReplayedChoices:
    positions: Sequence[State]
    decisions: Decisions
    played: np.ndarray

    def index(self, row: int, move: Move) -> int:
        return int(self.decisions.offsets[row]) + self.positions[row].legal_moves().index(move)


def replayed_choices(game: Game, moves: pd.DataFrame, start: State) -> Choices:
    """The choices of a move table whose games all begin at `start`."""
    return _choices(_Asked(game.name, game.fingerprint, game), cast(Hashable, start), plies_of(moves))


@dataclass(frozen=True)
class _Asked:
    """A game as the key of a cache. The game itself need not be hashable."""

    name: str
    fingerprint: str
    game: Game = field(compare=False)


@lru_cache(maxsize=4)  # a study asks several times about each table
def _choices(asked: _Asked, start: State, plies: Plies) -> Choices:
    positions, played = replay_plies(plies, lambda row: start if plies[row][1] == 1 else None)
    places = [position.legal_moves().index(move) for position, move in zip(positions, played, strict=True)]
    decisions = asked.game.facts(positions)
    return _ReplayedChoices(positions, decisions, decisions.offsets[:-1] + np.array(places, np.int64))


def plies_of(moves: pd.DataFrame) -> Plies:
    """The game, ply and move of each row of a move table."""
    require_columns(moves, ("game", "ply", "move"))
    return tuple(
        zip(moves["game"].tolist(), moves["ply"].tolist(), map(str, moves["move"].tolist()), strict=True)
    )


def replay_plies(plies: Plies, position_at: Callable[[int], State | None]) -> tuple[list[State], list[Move]]:
    """The position and the move of each row. `position_at` is asked for a row that does not follow the last.

    Raises ValueError at the first row that cannot be played.
    """
    positions, played = list[State](), list[Move]()
    for row, (number, ply, text) in enumerate(plies):
        follows = row > 0 and plies[row - 1][:2] == (number, ply - 1)
        position = positions[-1].play(played[-1]) if follows else position_at(row)
        if position is None:
            raise ValueError(f"game {number}, ply {ply}: the ply before it is missing")
        try:
            played.append(position.parse_move(text))
        except ValueError as error:
            raise ValueError(f"game {number}, ply {ply}: {error}") from None
        positions.append(position)
    return positions, played


def add_facts(game: Game, moves: pd.DataFrame, start: State | None) -> pd.DataFrame:
    """The move table with the facts of each move played, and the column `blunder`."""
    import pandas as pd

    choices = game.choices(moves, start)
    decisions = choices.decisions
    facts = pd.DataFrame(
        {name: values[choices.played] for name, values in decisions.facts.items()}, moves.index
    )
    return with_facts(moves, facts, game.intents, loses_needlessly(decisions, choices.played))


def loses_needlessly(decisions: Decisions, played: np.ndarray) -> np.ndarray:
    """For each decision, whether the move played is proven to lose while another is not."""
    loses = decisions.facts["loses"]
    return (loses[played] > 0) & (decisions.total(loses) < decisions.counts)


def with_facts(
    moves: pd.DataFrame, facts: pd.DataFrame, intents: Sequence[str], blunder: np.ndarray
) -> pd.DataFrame:
    """Join a move table and its facts. Where the table has a referee's word on `blunder`, that is kept."""
    import pandas as pd

    given = moves.get("blunder")
    facts = facts.assign(
        intent=pd.array(intents, dtype="str").take(facts["intent"].to_numpy()),
        blunder=blunder if given is None else given.where(given.notna(), blunder).astype(bool),
    )
    return pd.concat([moves.drop(columns=facts.columns, errors="ignore"), facts], axis="columns")


def require_columns(moves: pd.DataFrame, columns: Iterable[str]) -> None:
    """Raise a ValueError that names the first column which the move table lacks."""
    if missing := [column for column in columns if column not in moves]:
        raise ValueError(f"the move table has no column {missing[0]!r}")
