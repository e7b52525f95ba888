"""What can be derived from a move table by looking at its boards."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd

from checkers.bitboard import INDEX_OF, WIDTH
from checkers.facts import INTENTS, Boards, Facts
from checkers.facts.batch import scratch
from checkers.fen import MAX_PIECES
from checkers.move import Move, parse_squares
from checkers.movegen import add_moves, captured, is_reversible, origin, play, target
from checkers.position import Position
from checkers.referee import judge_rows
from checkers.rules import ENGLISH, Rules, rules_named
from mining.decisions import Decisions
from whymove.common.threads import in_threads
from whymove.games.facts import require_columns, with_facts
from whymove_base.jit import kernel

_PART = 5000  # moves, for one thread


@dataclass(frozen=True, eq=False)
class Choices:
    """Every legal move at each row of a move table."""

    boards: Boards
    rows: np.ndarray  # of each legal move, in rising order
    codes: np.ndarray
    played: np.ndarray  # for each row, the index of the move that was played

    @classmethod
    def of(cls, moves: pd.DataFrame, rules: str | Rules = ENGLISH) -> "Choices":
        boards, played = _replayed(moves, rules_named(rules))
        return cls.at(boards, np.arange(len(moves)), played)

    @classmethod
    def at(cls, boards: Boards, wanted: np.ndarray, played: np.ndarray) -> "Choices":
        rows, codes = boards.legal_moves(wanted)
        return cls(boards, rows, codes, np.flatnonzero(codes == played[rows]))

    def index(self, row: int, move: Move) -> int:
        """The index of one of a row's legal moves."""
        first, end = self.decisions.offsets[row : row + 2]
        return int(first) + self.codes[first:end].tolist().index(move.code)

    @cached_property
    def decisions(self) -> Decisions:
        """The facts of every move."""
        table = np.empty((len(Facts._fields), len(self.rows)), np.int8)

        def write(first: int) -> None:
            part = slice(first, first + _PART)
            table[:, part] = self.boards.facts(self.rows[part], self.codes[part]).T

        in_threads(write, range(0, len(self.rows), _PART))
        facts = dict(zip(Facts._fields, table, strict=True))
        return Decisions(facts, np.append(np.flatnonzero(np.diff(self.rows, prepend=-1)), len(self.rows)))


def add_features(moves: pd.DataFrame, rules: str | Rules = ENGLISH) -> pd.DataFrame:
    """The move table with a column for each fact of the move played, and the column `blunder`.

    A blunder loses a piece or the game within four plies, when another move loses less. Where the table has
    a value for `blunder` already, as from the referee, that is kept.
    """
    boards, played = _replayed(moves, rules_named(rules))
    derived = pd.DataFrame(boards.facts(np.arange(len(moves)), played), moves.index, Facts._fields)

    harm = _harm(derived["loses"].to_numpy(), derived["gain"].to_numpy())
    suspects = np.flatnonzero(harm)
    others = Choices.at(boards, suspects, played)
    harms = _harm(others.decisions.facts["loses"], others.decisions.facts["gain"])
    # The facts look past a draw by rule, but nothing is lost after the game's end.
    harms[judge_rows(boards, suspects, tables=False).by_rule] = 0
    blunder = np.zeros(len(moves), bool)
    blunder[suspects] = others.decisions.total(harms < harms[others.played][others.decisions.owner])
    return with_facts(moves, derived, INTENTS, blunder)


def _harm(loses: np.ndarray, gain: np.ndarray) -> np.ndarray:
    return np.where(loses, MAX_PIECES + 1, np.maximum(-gain, 0))


def _replayed(moves: pd.DataFrame, rules: Rules) -> tuple[Boards, np.ndarray]:
    """Each row's board, and the code of its move.

    Playing a move is far quicker than reading a FEN, so one is read only where a run of plies starts.
    """
    require_columns(moves, ("game", "ply", "side", "fen", "move"))
    follows = (moves["game"].eq(moves["game"].shift()) & moves["ply"].diff().eq(1)).to_numpy(bool)
    boards, clocks = np.zeros((len(moves), 3), np.int64), np.zeros(len(moves), np.int64)
    which, fens = pd.factorize(moves["fen"][~follows], use_na_sentinel=False)
    boards[~follows] = np.array([Position.from_fen(fen).board for fen in fens], np.int64).reshape(-1, 3)[
        which
    ]

    which, texts = pd.factorize(moves["move"], use_na_sentinel=False)
    by_side = np.array([_squares(str(text)) for text in texts], np.int64).reshape(-1, 2, 3)
    wanted = by_side[which, moves["side"].eq("white").to_numpy(np.int64)]
    played = np.empty(len(moves), np.int64)
    reached = _replay(boards, clocks, follows.copy(), wanted, rules.must_capture, scratch(), played)
    if reached < len(moves):
        row = moves.iloc[reached]
        raise ValueError(
            f"game {row['game']}, ply {row['ply']}: {row['move']} is illegal under {rules} rules"
        )
    return Boards(boards, clocks, rules), played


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
    played: np.ndarray,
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
        played[row] = move
        if row + 1 < len(boards) and follows[row + 1]:
            boards[row + 1, 0], boards[row + 1, 1], boards[row + 1, 2] = play(own, enemy, kings, move)
            clocks[row + 1] = clocks[row] + 1 if is_reversible(kings, move) else 0
    return len(boards)
