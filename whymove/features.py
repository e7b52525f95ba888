"""What can be derived from a move table by looking at its boards."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd

from checkers.bitboard import INDEX_OF, WIDTH
from checkers.facts import INTENTS, Boards, Facts
from checkers.facts.batch import scratch
from checkers.jit import kernel
from checkers.move import parse_squares
from checkers.movegen import add_moves, captured, is_reversible, origin, play, target
from checkers.position import Position
from checkers.rules import ENGLISH, Rules, rules_named


@dataclass(frozen=True, eq=False)
class Choices:
    """Every legal move at each row of a move table. Row `i` has the moves `offsets[i]:offsets[i + 1]`."""

    boards: Boards
    offsets: np.ndarray
    codes: np.ndarray
    facts: np.ndarray  # a row for each legal move, with the columns of `Facts`
    played: np.ndarray  # for each row of the table, the index of the move that was played

    @classmethod
    def of(cls, moves: pd.DataFrame, rules: str | Rules = ENGLISH) -> "Choices":
        boards, places = _replayed(moves, rules_named(rules))
        rows, codes = boards.legal_moves()
        offsets = np.searchsorted(rows, np.arange(len(moves) + 1))
        return cls(boards, offsets, codes, boards.facts(rows, codes), offsets[:-1] + places)

    @cached_property
    def counts(self) -> np.ndarray:
        return np.diff(self.offsets)

    def fact(self, name: str) -> np.ndarray:
        return self.facts[:, Facts._fields.index(name)]


def add_features(moves: pd.DataFrame, rules: str | Rules = ENGLISH) -> pd.DataFrame:
    """The move table with a column for each fact of the move played, and `options` and `blunder`.

    A `blunder` column that is there already, as from the endgame tables, is kept. Otherwise a blunder is a
    move that loses a piece or the game within four plies, when another move loses less.
    """
    choices = Choices.of(moves, rules)
    derived = pd.DataFrame(choices.facts[choices.played], moves.index, Facts._fields)
    derived["intent"] = pd.array(INTENTS, dtype="str").take(derived["intent"].to_numpy())
    derived["options"] = choices.counts
    if "blunder" not in moves:
        harm = np.where(choices.fact("loses"), 100, np.maximum(-choices.fact("gain"), 0))
        derived["blunder"] = harm[choices.played] > np.minimum.reduceat(harm, choices.offsets[:-1])
    return pd.concat([moves.drop(columns=derived.columns, errors="ignore"), derived], axis="columns")


def _replayed(moves: pd.DataFrame, rules: Rules) -> tuple[Boards, np.ndarray]:
    """Each row's board, and its move's place among the legal moves.

    Playing a move is far quicker than reading a FEN, so one is read only where a run of plies starts.
    """
    if missing := [column for column in ("game", "ply", "side", "fen", "move") if column not in moves]:
        raise ValueError(f"the move table has no column {missing[0]!r}")
    follows = (moves["game"].eq(moves["game"].shift()) & moves["ply"].diff().eq(1)).to_numpy(bool)
    boards, clocks = np.zeros((len(moves), 3), np.int64), np.zeros(len(moves), np.int64)
    which, fens = pd.factorize(moves["fen"][~follows], use_na_sentinel=False)
    boards[~follows] = np.array([Position.from_fen(fen).board for fen in fens], np.int64).reshape(-1, 3)[
        which
    ]

    which, texts = pd.factorize(moves["move"], use_na_sentinel=False)
    by_side = np.array([_squares(str(text)) for text in texts], np.int64).reshape(-1, 2, 3)
    wanted = by_side[which, moves["side"].eq("white").to_numpy(np.int64)]
    places = np.empty(len(moves), np.int64)
    reached = _replay(boards, clocks, follows.copy(), wanted, rules.must_capture, scratch(), places)
    if reached < len(moves):
        row = moves.iloc[reached]
        raise ValueError(
            f"game {row['game']}, ply {row['ply']}: {row['move']} is illegal under {rules} rules"
        )
    return Boards(boards, clocks, rules), places


def _squares(move: str) -> list[tuple[int, int, int]]:
    """The origin, target and captured pieces of a move written in full, as red and as white see them."""
    red = [INDEX_OF[square] for square in parse_squares(move)]
    return [
        (
            path[0],
            path[-1],
            sum({1 << (here + there) // 2 for here, there in pairwise(path) if abs(here - there) > 5}),
        )
        for path in (red, [WIDTH - 1 - index for index in red])
    ]


@kernel
def _replay(
    boards: np.ndarray,
    clocks: np.ndarray,
    follows: np.ndarray,
    wanted: np.ndarray,
    must_capture: bool,
    legal: np.ndarray,
    places: np.ndarray,
) -> int:
    """Fill in the boards that follow from the row before, and return the first row whose move is illegal."""
    for row in range(len(boards)):
        own, enemy, kings = boards[row, 0], boards[row, 1], boards[row, 2]
        for place in range(add_moves(own, enemy, kings, must_capture, legal, 0)):
            move = legal[place]
            if (origin(move), target(move), captured(move)) == (
                wanted[row, 0],
                wanted[row, 1],
                wanted[row, 2],
            ):
                break
        else:
            return row
        places[row] = place
        if row + 1 < len(boards) and follows[row + 1]:
            boards[row + 1, 0], boards[row + 1, 1], boards[row + 1, 2] = play(own, enemy, kings, move)
            clocks[row + 1] = clocks[row] + 1 if is_reversible(kings, move) else 0
    return len(boards)
