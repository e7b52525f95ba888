"""What a watcher sees of a checkers move: its piece, squares and direction, and the captures that it allows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from checkers.bitboard import SQUARE_AT, WIDTH
from checkers.facts import Intent
from checkers.facts.replies import REPLY_FACTS, reply_facts
from checkers.movegen import direction_of, origin, target
from checkers.position import Position
from checkers.rules import Rules
from mining.behaviour import Habit, Record, Term
from whymove.games.checkers.attributes import ATTRIBUTES, COLUMN, RELATIONS, ROW
from whymove.games.checkers.notation import first_fen
from whymove.games.checkers.outlook import are_mistakes, outlook_facts
from whymove.games.checkers.pieces import follow_pieces
from whymove.games.game import Game
from whymove.games.observer import BlunderMarks, Event, Observer
from whymove_base.state import replay

if TYPE_CHECKING:
    import pandas as pd

# By side and bit index, the square.
_SQUARE = np.array(
    [[SQUARE_AT.get(bit if red else WIDTH - 1 - bit, 0) for bit in range(WIDTH)] for red in (1, 0)], np.int8
)


def _by_number(words: str) -> tuple[str, str]:
    return words.format("at most {}"), words.format("at least {}")


class CheckersObserver(Observer):
    identity = "listed"
    attributes = ATTRIBUTES
    relations = RELATIONS
    of_moves = (
        Term("is a plain mistake", "mistake"),
        Term("does best in material", "gain", "highest", opposite="throws away material"),
        Term("allows a backward capture", "offers_backward"),
        Term("allows a forward capture", "offers_forward"),
        Term("allows a capture by a king", "offers_to_king"),
        Term("allows a capture by a man", "offers_to_man"),
        Term("allows a capture towards its own left", "offers_left"),
        Term("allows a capture towards its own right", "offers_right"),
        Term("allows a double capture", "offers", ">=", 2),
        Term("exposes a king to capture", "exposes_king"),
        Term("exposes a man to capture", "exposes_man"),
        Term("exposes the piece that moves", "exposes_mover"),
        Term("leaves another piece exposed", "exposes_other"),
        Term("captures two pieces or more", "captures", ">=", 2),
        Term("captures a king", "takes_king"),
        Term("ends next to a friend", "support", "==", 1),
        Term("ends next to an enemy", "enemy_steps", "==", 1),
        Term("ends nearest to an enemy piece", "enemy_steps", "lowest"),
        Term("ends furthest from the enemy's pieces", "enemy_steps", "highest"),
        Term("uses the piece nearest to the enemy", "from_enemy_steps", "lowest"),
        Term("uses the piece furthest from the enemy", "from_enemy_steps", "highest"),
        Term("leaves the enemy the fewest legal moves", "enemy_moves", "lowest"),
        Term("leaves the enemy the most legal moves", "enemy_moves", "highest"),
        Term("keeps the most moves open", "own_moves", "highest"),
        Term("keeps the fewest moves open", "own_moves", "lowest"),
        Term("ends in a double corner", "to", "in", (1, 5, 28, 32)),
        Term("ends on the long diagonal", "to", "in", (4, 8, 11, 15, 18, 22, 25, 29)),
        Term("ends on one of the four central squares", "to", "in", (14, 15, 18, 19)),
        Term("ends on a side of the board", "column", "in", (1, 8)),
        Term("starts on the edge", "from_edge"),
    )
    halves = (
        ("offers_backward", "offers_forward"),
        ("offers_to_king", "offers_to_man"),
        ("offers_left", "offers_right"),
        ("exposes_king", "exposes_man"),
        ("exposes_mover", "exposes_other"),
    )
    counts = (
        ("pieces", *_by_number("when it has {} pieces")),
        ("enemy_pieces", *_by_number("when the enemy has {} pieces")),
        ("all_pieces", *_by_number("with {} pieces on the board")),
        ("lead", *_by_number("when its lead in pieces is {}")),
        ("gap", *_by_number("when the sides are {} steps apart")),
    )
    events = (
        Event("captures", "it captures", "it loses a piece"),
        Event("crowns", "it crowns", "the enemy crowns"),
        Event("threatens", "it threatens a capture", "the enemy threatens a capture"),
        Event("offers", "it offers a piece", "the enemy offers a piece"),
        Event("king_move", "it moves a king", "the enemy moves a king"),
        Event("backward", "it moves backward", "the enemy moves backward"),
        Event("centre", "it moves to the edge", "the enemy moves to the edge", "<=", 0),
        Event("row", "it moves in the enemy's half", "the enemy moves in its half", ">=", 5),
        *(
            Event("intent", f"it {words}", f"the enemy {words}", "==", int(intent))
            for intent, words in (
                (Intent.ESCAPE, "escapes a threat"),
                (Intent.TRADE, "offers a trade"),
                (Intent.THREATEN, "makes a quiet threat"),
                (Intent.APPROACH, "quietly approaches"),
                (Intent.WAIT, "makes a waiting move"),
            )
        ),
    )
    good_play = (
        Habit((Term("a three-ply search rates higher", "log_shortfall", "least"),), weight=1),
        Habit((Term("a three-ply search rates far higher", "shortfall", "least"),), weight=1),
        Habit((Term("a three-ply search rates highest", "log_shortfall", "lowest"),), weight=1),
        Habit((Term("is a plain mistake", "mistake"),), weight=-1),
        Habit((Term("does best in material", "gain", "highest", opposite="throws away material"),), weight=1),
        Habit((Term("wins by force", "wins"),), weight=1),
    )

    def __init__(self, game: Game, rules: Rules) -> None:
        super().__init__(game)
        self.rules = rules

    def attributes_of(self, positions: Sequence[Any]) -> dict[str, np.ndarray]:
        moves = [(row, move) for row, position in enumerate(positions) for move in position.legal_moves()]
        rows, codes, pieces = (
            np.array([(row, move.code, move.piece) for row, move in moves], np.int64).reshape(-1, 3).T
        )
        boards = np.array([position.board for position in positions], np.int64)
        white = np.array([position.side == "white" for position in positions], np.int8)
        return self._attributes(boards, rows.copy(), codes.copy(), white[rows], pieces.astype(np.int8))

    def attributes_of_table(self, moves: pd.DataFrame, choices: Any) -> dict[str, np.ndarray]:
        first = moves["game"].ne(moves["game"].shift()).to_numpy()
        fens = moves["fen"][first].tolist()
        numbering = {fen: Position.from_fen(fen).ids for fen in set(fens)}
        ids = np.array([numbering[fen] for fen in fens], np.int8).reshape(-1, 33)
        white = moves["side"].eq("white").to_numpy(np.int8)[choices.rows]
        starts, ends = (_SQUARE[white, end.py_func(choices.codes)] for end in (origin, target))  # type: ignore[attr-defined]
        pieces = np.empty(len(starts), np.int8)
        follow_pieces(ids, first.copy(), choices.decisions.offsets, choices.played, starts, ends, pieces)
        return self._attributes(choices.boards.boards, choices.rows, choices.codes, white, pieces)

    def _attributes(
        self, boards: np.ndarray, rows: np.ndarray, codes: np.ndarray, white: np.ndarray, pieces: np.ndarray
    ) -> dict[str, np.ndarray]:
        start, end = (_SQUARE[white, square.py_func(codes)] for square in (origin, target))  # type: ignore[attr-defined]
        heading = direction_of.py_func(codes, 0).astype(np.int8)  # type: ignore[attr-defined]
        direction = np.where(white, 3 - heading, heading)
        table = reply_facts(boards, rows, codes, self.rules.must_capture)
        # `legal_moves` orders moves by their squares.
        listed = start.astype(np.int16) * 33 + end
        return {
            **outlook_facts(boards, rows, codes, self.rules),
            "piece": pieces,
            "from": start,
            "to": end,
            "listed": listed,
            "direction": direction,
            "sideways": direction & 1,
            "vertical": direction >> 1,
            "own_direction": heading,
            "own_sideways": heading & 1,
            "backward": heading >> 1,
            "column": COLUMN[end],
            "from_column": COLUMN[start],
            "own_column": np.where(white, 9 - COLUMN[end], COLUMN[end]),
            "own_from_column": np.where(white, 9 - COLUMN[start], COLUMN[start]),
            "from_row": np.where(white, 9 - ROW[start], ROW[start]),
            **dict(zip(REPLY_FACTS, table, strict=True)),
        }

    def blunders(self, record: Record, wanted: np.ndarray, moves: pd.DataFrame, start: Any) -> BlunderMarks:
        from checkers.referee import judge_rows
        from whymove.games.checkers.features import Choices

        choices, rows = Choices.of(moves, self.rules), np.flatnonzero(wanted)
        verdicts = judge_rows(choices.boards, rows)
        codes = choices.codes[choices.played]
        played = verdicts.codes == codes[verdicts.rows]
        blunder, covered = np.full(len(record), np.nan), verdicts.covered[played]
        blunder[rows] = verdicts.blunders[played]
        # A short search takes many a sacrifice for a loss, so it only names the suspects.
        suspects = rows[~covered & (record.of_played("mistake")[rows] > 0)]
        blunder[suspects] = are_mistakes(choices.boards.boards[suspects], codes[suspects], self.rules)
        by_tables, by_search = (
            "throws away a win or a draw",
            "looks clearly worse than another to a seven-ply search, as a deep sacrifice may",
        )
        if covered.all():
            return BlunderMarks(blunder, by_tables)
        meaning = f"{by_tables} or, beyond the endgame tables, {by_search}" if covered.any() else by_search
        return BlunderMarks(blunder, meaning, "suspected blunder")

    def history(self, position: Any) -> list[Any]:
        return replay(Position.from_fen(first_fen(position), position.rules), position.moves_played)

    def first_position(self, moves: pd.DataFrame, start: Any) -> Any:
        return self.game.start(moves["fen"].iloc[0])
