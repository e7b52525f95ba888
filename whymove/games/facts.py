"""Facts of moves: the form in which a game gives them, and those that every game has."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from mining.rules import Decisions, Term
from whymove.games.lookahead import prove_moves
from whymove_base.state import Move, State

if TYPE_CHECKING:
    import pandas as pd

    from mining.rules.learning import Vocabulary
    from whymove.games.game import Game

PLIES = 2  # the move and a reply
NODES = 5000  # for one position; past that, only the moves that end the game are proven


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
    wins: int  # it is proven to win within `PLIES`
    loses: int
    blocks: int  # it is not proven to lose, though most other moves are
    moves_again: int
    mobility: int  # the legal moves of whoever moves next
    in_danger: int  # most moves lose; alike for all the moves of a position


# "A move that ..."
OF_MOVES = (
    Phrase("wins", ">=", 1, "wins at once", "does not win at once"),
    Phrase("loses", ">=", 1, "allows a win", "allows no win at once"),
    Phrase("blocks", ">=", 1, "blocks a win", "blocks no win"),
    Phrase("moves_again", ">=", 1, "keeps the turn", "passes the turn"),
)
# "The move that ..."
MEASURES = (Measure("mobility", "leaves the most legal moves", "leaves the fewest legal moves"),)
# "When ..."
OF_POSITIONS = (Phrase("in_danger", ">=", 1, "most moves lose", "most moves are safe"),)


def vocabulary(
    of_moves: Iterable[Phrase], measures: Iterable[Measure], of_positions: Iterable[Phrase]
) -> Vocabulary:
    """The terms of decision rules, from a game's phrases."""
    from mining.rules.learning import Vocabulary

    def term_and_opposite(phrase: Phrase) -> tuple[Term, Term]:
        fact, test, value, words, opposite = phrase
        negated = ("<=", value - 1) if test == ">=" else (">=", value + 1)
        return Term(words, fact, test, value), Term(opposite, fact, *negated)

    return Vocabulary(
        tests=[term_and_opposite(phrase) for phrase in of_moves],
        rankings=[
            term
            for fact, most, least in measures
            for term in (Term(most, fact, "most"), Term(least, fact, "least"))
        ],
        situations=[term for phrase in of_positions for term in term_and_opposite(phrase)],
    )


def decisions_of(names: Sequence[str], rows: Sequence[Sequence[Sequence[int]]]) -> Decisions:
    """The table of facts, given a row for each legal move of each position."""
    table = np.array([row for options in rows for row in options], np.int32).reshape(-1, len(names))
    return Decisions(dict(zip(names, table.T.copy(), strict=True)), np.cumsum([0, *map(len, rows)]))


def lookahead_facts(positions: Sequence[State]) -> Decisions:
    """The `Facts` of each legal move of each position."""
    return decisions_of(Facts._fields, [list(_facts(position)) for position in positions])


def _facts(position: State) -> Iterator[Facts]:
    moves = position.legal_moves()
    results = {move: proof.result for move, proof in prove_moves(position, NODES, PLIES)[0].items()}
    in_danger = 2 * list(results.values()).count("loss") > len(moves)
    for move in moves:
        after, wins, loses = position.play(move), results.get(move) == "win", results.get(move) == "loss"
        goes_on, blocks = not after.outcome(), in_danger and not loses
        intent = [wins, loses, blocks, True].index(True)
        mobility = len(after.legal_moves()) if goes_on else 0
        yield Facts(intent, wins, loses, blocks, goes_on and after.side == position.side, mobility, in_danger)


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
    """Play the games of a move table again. Raises ValueError at the first row that does not follow."""
    require_columns(moves, ("game", "ply", "move"))
    positions, places, position, last_ply = [], [], start, 0
    for number, ply, text in zip(moves["game"], moves["ply"], moves["move"], strict=True):
        if ply not in (1, last_ply + 1):
            raise ValueError(f"game {number}, ply {ply}: the ply before it is missing")
        position, last_ply = start if ply == 1 else position, ply
        try:
            move = position.parse_move(str(text))
        except ValueError as error:
            raise ValueError(f"game {number}, ply {ply}: {error}") from None
        positions.append(position)
        places.append(position.legal_moves().index(move))
        position = position.play(move)
    decisions = game.facts(positions)
    return _ReplayedChoices(positions, decisions, decisions.offsets[:-1] + np.array(places, np.int64))


def add_facts(game: Game, moves: pd.DataFrame, start: State | None) -> pd.DataFrame:
    """The move table with the facts of each move played. A blunder is proven to lose, and another move is not."""
    import pandas as pd

    choices = game.choices(moves, start)
    decisions = choices.decisions
    facts = pd.DataFrame(
        {name: values[choices.played] for name, values in decisions.facts.items()}, moves.index
    )
    blunder = (facts["loses"] > 0) & (decisions.total(decisions.facts["loses"]) < decisions.counts)
    return with_facts(moves, facts, game.intents, blunder.to_numpy())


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
