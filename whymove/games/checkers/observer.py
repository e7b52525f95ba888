"""What a watcher sees of a checkers move: its piece, squares and direction, and the captures that it allows."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import numpy as np

from checkers.bitboard import SQUARE_AT, SQUARES, WIDTH
from checkers.facts.replies import REPLY_FACTS, reply_facts
from checkers.movegen import direction_of, origin, target
from checkers.position import Position
from checkers.rules import Rules
from mining.behaviour import Habit, Record, Term
from whymove.games.checkers.attributes import (
    ATTRIBUTES,
    CAPTURE_STEPS,
    COLUMN,
    IN_LINE,
    NEAR_CAPTURES,
    QUIET_SPELLS,
    RELATIONS,
    ROW,
    line_facts,
    quiet_plies,
    steps_to,
)
from whymove.games.checkers.notation import first_fen
from whymove.games.checkers.outlook import CLEARLY, outlook_facts
from whymove.games.checkers.pieces import follow_pieces
from whymove.games.estimates import HOPELESS
from whymove.games.game import Game
from whymove.games.observer import BlunderMarks, Event, Observer, proven_blunders
from whymove_base.state import replay

if TYPE_CHECKING:
    import pandas as pd

_CENTRE = (14, 15, 18, 19)
_GAMES_AT_ONCE = 500  # a verdict on every legal move takes much memory
_HOPELESS = 200 * HOPELESS - 100  # by the fact `outlook`
_SUSPECT = 25  # by the fact `shortfall`: half of what the referee calls a mistake in a level position
# By side and bit index, the square.
_SQUARE = np.array(
    [[SQUARE_AT.get(bit if red else WIDTH - 1 - bit, 0) for bit in range(WIDTH)] for red in (1, 0)], np.int8
)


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
        Term("ends on one of the four central squares", "to", "in", _CENTRE),
        Term("ends on the left or right edge", "column", "in", (1, 8)),
        Term(
            "ends in the left half of the board",
            "column",
            "<=",
            4,
            opposite="ends in the right half of the board",
        ),
        Term(
            "starts in the left half of the board",
            "from_column",
            "<=",
            4,
            opposite="starts in the right half of the board",
        ),
        Term(
            "ends in the four middle columns",
            "column",
            "in",
            (3, 4, 5, 6),
            opposite="ends in the four outer columns",
        ),
        Term("starts on the edge", "from_edge"),
        Term("starts on its back row", "from_row", "==", 1),
        Term("ends nearest to an enemy king", "enemy_king_steps", "lowest"),
        Term("ends furthest from the enemy's kings", "enemy_king_steps", "highest"),
        Term("approaches an enemy king", "king_approach"),
        Term("backs away from an enemy king", "king_approach", "<=", -1),
        Term("ends nearest to a king of its own", "own_king_steps", "lowest"),
        Term("ends furthest from its own kings", "own_king_steps", "highest"),
        Term("uses a piece that is under attack", "from_danger"),
        Term("starts next to an enemy", "from_enemy_steps", "==", 1),
        *IN_LINE,
        *NEAR_CAPTURES,
        *(Term(f"ends nearest to square {square}", f"steps_to_{square}", "lowest") for square in SQUARES),
    )
    derived = MappingProxyType(
        {f"steps_to_{square}": partial(steps_to, square) for square in SQUARES}
        | CAPTURE_STEPS
        | {"quiet_plies": quiet_plies}
    )
    dangers = (
        ("offers_backward", "offers_forward"),
        ("offers_to_king", "offers_to_man"),
        ("offers_left", "offers_right"),
        ("exposes_king", "exposes_man"),
        ("exposes_mover", "exposes_other"),
    )
    of_positions = (
        Term("when level in pieces", "lead", "==", 0, "position", "when ahead or behind"),
        *(Term(f"when ahead by {lead} pieces or more", "lead", ">=", lead, "position") for lead in (2, 3, 4)),
        *(
            Term(f"when behind by {lead} pieces or more", "lead", "<=", -lead, "position")
            for lead in (2, 3, 4)
        ),
        Term("when it stands clearly worse", "outlook", "<=", -CLEARLY, "position"),
        Term("when it stands clearly better", "outlook", ">=", CLEARLY, "position"),
        Term("when it can capture", "captures", of="position", opposite="when all its moves are quiet"),
        Term("when it can crown", "crowns", of="position"),
        Term("when it has more kings than the enemy", "king_lead", of="position"),
        Term("when it has fewer kings than the enemy", "king_lead", "<=", -1, "position"),
        *QUIET_SPELLS,
    )
    trouble = Term(
        "a three-ply search rates its position as clearly worse", "outlook", "<=", -CLEARLY, "position"
    )
    must = None  # a win at once is nearly always a forced capture
    counts = (
        ("pieces", "when it has {} pieces"),
        ("enemy_pieces", "when the enemy has {} pieces"),
        ("all_pieces", "with {} pieces on the board"),
        ("kings", "when it has {} kings"),
        ("gap", "with {} steps between the sides"),
    )
    events = (
        Event("captures", "it captures", "it loses a piece"),
        Event("crowns", "it crowns", "the enemy crowns"),
        Event("takes_king", "it captures a king", "it loses a king"),
        Event("captures", "it captures two pieces at once", "it loses two pieces at once", ">=", 2),
        Event("threatens", "it threatens a capture", "the enemy threatens a capture"),
        Event("offers", "it offers a piece", "the enemy offers a piece"),
        Event("escapes", "it escapes a threat", "the enemy escapes a threat"),
        Event("leaves_back_row", "it moves a man off its back row", "the enemy moves a man off its back row"),
        Event("king_move", "it moves a king", "the enemy moves a king"),
        Event("backward", "it moves backward", "the enemy moves backward"),
        Event("centre", "it moves to the edge", "the enemy moves to the edge", "<=", 0),
        Event("to", "it moves to the centre", "the enemy moves to the centre", "in", _CENTRE),
        Event("row", "it moves in the enemy's half", "the enemy moves in its half", ">=", 5),
        Event("piece:same:own1", "it moves the same piece again", "the enemy moves the same piece again"),
        Event("sideways", "it goes left", "the enemy goes left", "==", 1),
        Event("sideways", "it goes right", "the enemy goes right", "==", 0),
        Event("approach", "it approaches", "the enemy approaches"),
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
        replies = dict(
            zip(REPLY_FACTS, reply_facts(boards, rows, codes, self.rules.must_capture), strict=True)
        )
        # `legal_moves` orders moves by their squares.
        listed = start.astype(np.int16) * 33 + end
        return {
            **outlook_facts(boards, rows, codes, self.rules),
            **line_facts(boards[rows, :2], codes),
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
            "board_row": ROW[end],
            "from_row": np.where(white, 9 - ROW[start], ROW[start]),
            **replies,
            "victim": np.where(replies["victim"] < 0, 0, _SQUARE[white, replies["victim"]]),
        }

    def blunders(self, record: Record, wanted: np.ndarray, moves: pd.DataFrame, start: Any) -> BlunderMarks:
        import pandas as pd

        from whymove.games.checkers.features import add_features
        from whymove.games.sampling import plain_blunders

        referee, moves = self.game.referee, moves.reset_index(drop=True)
        assert referee
        if referee.why_silent(start):
            marks = np.where(wanted, add_features(moves, self.rules)["blunder"], np.nan)
            return BlunderMarks(marks, "loses a piece or the game within four plies, when another loses less")
        if all(referee.covers(self.game.start(fen)) for fen in moves["fen"][record.first].unique()):
            parts = (part for _, part in moves.groupby(record.game // _GAMES_AT_ONCE))
            judged = pd.concat(referee.judge_table(part, start)[["before", "blunder"]] for part in parts)
            return proven_blunders(judged, wanted)
        suspect = record.of_played("shortfall") >= _SUSPECT
        wanted = wanted & (record.of_played("outlook") > _HOPELESS)
        return plain_blunders(referee, moves, wanted, suspect, partial(self.first_position, start=start))

    def history(self, position: Any) -> list[Any]:
        return replay(Position.from_fen(first_fen(position), position.rules), position.moves_played)

    def first_position(self, moves: pd.DataFrame, start: Any) -> Any:
        return self.game.start(moves["fen"].iloc[0])
