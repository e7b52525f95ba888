"""The attributes of a checkers move in words, and how they may stand to those of an earlier move."""

from functools import partial

import numpy as np

from checkers.bitboard import DIRECTIONS, INDEX_OF, SQUARES, bits_of, row_and_column
from checkers.movegen import captured, origin, target
from mining.behaviour import Sample, Term
from mining.behaviour.modes import last_time
from whymove.games.observer import Attribute, Relation, Scale

# By square, its row and column on the drawn board, from 1.
ROW, COLUMN = np.array([(0, 0), *map(row_and_column, SQUARES)], np.int8).T + np.int8(1)


_STEPS = np.maximum(abs(ROW - ROW[:, None]), abs(COLUMN - COLUMN[:, None]))


def _steps(here: np.ndarray, there: np.ndarray) -> np.ndarray:
    return _STEPS[here, there]


def _gained(listed: np.ndarray, there: np.ndarray) -> np.ndarray:
    """How many steps nearer a move gets to a square. `listed` holds the move's two squares."""
    start, end = np.divmod(listed, 33)
    return _STEPS[start, there] - _STEPS[end, there]


def steps_to(square: int, sample: Sample) -> np.ndarray:
    """How far each option ends from a square."""
    return _STEPS[square][sample.of_moves("to")]


def _steps_to_capture(end: str, whose: str, sample: Sample) -> np.ndarray:
    """How far one end of each option is from the piece that this side took last. 0 before any capture."""
    plies = last_time(Term("", "captures", of=whose), sample)
    squares = sample.spread(sample.record.of_played("victim")[plies])
    return _STEPS[sample.of_moves(end), squares] * sample.spread(plies >= 0)


def quiet_plies(sample: Sample) -> np.ndarray:
    """For each option, the plies of this game since the last capture or move of a man."""
    events = Term("", "captures", of="either"), Term("", "king_move", "==", 0, "either")
    latest = np.max([last_time(event, sample) for event in events], axis=0)
    since = sample.rows - np.maximum(latest + 1, sample.record.start[sample.rows])
    return sample.spread(since.clip(max=127).astype(np.int8))


QUIET_SPELLS = tuple(
    Term(
        f"after {plies} or more quiet plies of kings",
        "quiet_plies",
        ">=",
        plies,
        "position",
        f"within {plies} plies of a capture or a man's move",
    )
    for plies in (4, 6, 8, 10, 15, 20, 30, 40, 60)
)
_CAPTURES = {"enemy": "where it last lost a piece", "own": "where it last took a piece"}
_ENDS = {"to": "ends", "from": "uses the piece"}
CAPTURE_STEPS = {
    f"{end}_{whose}_capture": partial(_steps_to_capture, end, whose) for whose in _CAPTURES for end in _ENDS
}
NEAR_CAPTURES = tuple(
    Term(f"{verb} {distance} {place}", f"{end}_{whose}_capture", test)
    for whose, place in _CAPTURES.items()
    for end, verb in _ENDS.items()
    for distance, test in (("nearest to", "lowest"), ("furthest from", "highest"))
)

# By the bit of a square, those in line with it.
_LINES = {
    name: np.bincount(
        [INDEX_OF[square] for square in SQUARES],
        [bits_of(other for other in SQUARES if in_line(square, other)) for square in SQUARES],
    ).astype(np.int64)
    for name, in_line in {
        "row": lambda one, other: ROW[one] == ROW[other],
        "column": lambda one, other: COLUMN[one] == COLUMN[other],
        "diagonal": lambda one, other: abs(ROW[one] - ROW[other]) == abs(COLUMN[one] - COLUMN[other]),
    }.items()
}
IN_LINE = tuple(
    Term(f"ends on the same {line} as {piece}", f"{whose}_in_{line}")
    for whose, piece in (("own", "another piece of its own"), ("enemy", "an enemy piece"))
    for line in _LINES
)


def line_facts(boards: np.ndarray, codes: np.ndarray) -> dict[str, np.ndarray]:
    """The facts of `IN_LINE`: how many pieces are in line with the end of each move, once it is played."""
    start, end, taken = (part.py_func(codes) for part in (origin, target, captured))  # type: ignore[attr-defined]
    return {
        f"{whose}_in_{line}": np.bitwise_count(pieces & squares[end]).astype(np.int8)
        for whose, pieces in (("own", boards[:, 0] & ~(1 << start)), ("enemy", boards[:, 1] & ~taken))
        for line, squares in _LINES.items()
    }


ATTRIBUTES = (
    Attribute(
        "piece",
        "uses piece {}",
        "uses the same piece as {}",
        scale=Scale(
            "uses one of pieces 1 to {}",
            "uses piece {} or higher",
            "uses the lowest-numbered piece",
            "uses the highest-numbered piece",
        ),
        parity="uses an {}-numbered piece",
        rested=("uses the piece that has waited longest", "uses a piece that moved in its last {} moves"),
        used=(
            "uses a piece that has moved before",
            "uses the piece that has moved most often",
            "uses the piece that has moved least often",
        ),
    ),
    Attribute(
        "sideways",
        "goes {}",
        "goes the same way, left or right, as {}",
        {0: "right", 1: "left"},
        other="goes the opposite way, left or right, to {}",
    ),
    Attribute("backward", "goes {}", labels={0: "forward", 1: "backward"}),
    Attribute(
        "vertical",
        "goes {} the board",
        "goes the same way, up or down, as {}",
        {0: "up", 1: "down"},
        other="goes the opposite way, up or down, to {}",
    ),
    Attribute(
        "direction",
        "goes {}",
        "goes in the same direction as {}",
        dict(enumerate(DIRECTIONS)),
        rested=(
            "goes in the direction that it used longest ago",
            "goes in a direction that it used in its last {} moves",
        ),
    ),
    Attribute("own_sideways", "goes to the mover's own {}", labels={0: "right", 1: "left"}),
    Attribute(
        "own_direction",
        "goes {}, as the mover sees it",
        labels=dict(enumerate(("forward-right", "forward-left", "backward-right", "backward-left"))),
    ),
    Attribute(
        "column",
        "ends in {}",
        "ends in the same column as {}",
        {1: "the leftmost column", 8: "the rightmost column"}
        | {column: f"column {column} from the left" for column in range(2, 8)},
        Scale(
            "ends in {} or further left",
            "ends in {} or further right",
            "ends furthest left",
            "ends furthest right",
            "ends to the left of {}",
            "ends to the right of {}",
            "ends in a column next to {}",
        ),
        parity="ends in an {}-numbered column from the left",
    ),
    Attribute(
        "from_column",
        "starts in column {} from the left",
        "starts in the same column as {} did",
        scale=Scale(
            "starts in the left {} columns",
            "starts in column {} from the left or further right",
            "uses the leftmost piece",
            "uses the rightmost piece",
        ),
    ),
    Attribute(
        "own_column",
        "ends in column {} from its own left",
        scale=Scale(
            "ends in the {} columns on its own left",
            "ends in column {} from its own left or beyond",
            "ends furthest to its own left",
            "ends furthest to its own right",
        ),
    ),
    Attribute(
        "own_from_column",
        scale=Scale(
            "", "", "uses the piece furthest to its own left", "uses the piece furthest to its own right"
        ),
    ),
    Attribute(
        "row",
        "ends on row {} from home",
        "ends as far from home as {}",
        scale=Scale(
            "ends within {} rows of home",
            "ends on row {} from home or beyond",
            "ends nearest home",
            "ends furthest from home",
            "ends nearer home than {}",
            "ends further from home than {}",
        ),
        parity="ends on an {}-numbered row from home",
    ),
    Attribute(
        "board_row",
        same="ends on the same row as {}",
        scale=Scale("", "", "ends lowest on the board", "ends highest on the board"),
    ),
    Attribute(
        "from_row",
        "starts on row {} from home",
        scale=Scale(
            "starts within {} rows of home",
            "starts on row {} from home or beyond",
            "uses the rearmost piece",
            "uses the most advanced piece",
        ),
    ),
    Attribute(
        "to",
        "ends on square {}",
        "ends on the same square as {}",
        parity="ends on an {}-numbered square",
        scale=Scale("", "", "ends on the lowest-numbered square", "ends on the highest-numbered square"),
        rested=(
            "ends on the square that it visited longest ago",
            "ends on a square that it visited in its last {} moves",
        ),
        used=(
            "ends on a square that it has visited before",
            "ends on the square that it has visited most",
            "ends on the square that it has visited least",
        ),
        used_by_enemy="ends on a square that the enemy has visited",
    ),
    Attribute(
        "from",
        "starts on square {}",
        parity="starts on an {}-numbered square",
        scale=Scale("", "", "starts on the lowest-numbered square", "starts on the highest-numbered square"),
    ),
    Attribute(
        "listed",
        scale=Scale(
            "", "", "comes first in the list of legal moves", "comes last in the list of legal moves"
        ),
    ),
)

RELATIONS = (
    Relation(
        "opposite",
        "direction",
        "direction",
        lambda now, then: now + then == 3,
        "goes in the opposite direction to {}",
    ),
    Relation(
        "mirrored",
        "direction",
        "direction",
        lambda now, then: now ^ then == 1,
        "goes in the direction of {}, with left and right swapped",
    ),
    Relation(
        "flipped",
        "direction",
        "direction",
        lambda now, then: now ^ then == 2,
        "goes in the direction of {}, with up and down swapped",
    ),
    Relation("vacated", "to", "from", np.equal, "ends on the square that {} left"),
    Relation(
        "undone", "listed", "listed", lambda now, then: now == then % 33 * 33 + then // 33, "takes back {}"
    ),
    Relation("taken", "victim", "to", np.equal, "captures the piece that made {}"),
    Relation(
        "towards",
        "listed",
        "to",
        lambda now, then: _gained(now, then) > 0,
        "steps towards the piece that made {}",
    ),
    Relation(
        "away",
        "listed",
        "to",
        lambda now, then: _gained(now, then) < 0,
        "steps away from the piece that made {}",
    ),
    Relation(
        "beside", "to", "to", lambda now, then: _steps(now, then) == 1, "ends next to the piece that made {}"
    ),
    Relation(
        "turned",
        "to",
        "to",
        lambda now, then: now + then == 33,
        "ends on the square opposite to {}, across the centre",
    ),
    Relation(
        "mirrored",
        "column",
        "column",
        lambda now, then: now + then == 9,
        "ends in the column that mirrors {}",
    ),
    Relation(
        "half",
        "column",
        "column",
        lambda now, then: (now > 4) == (then > 4),
        "ends on the same wing as {}",
        opposite="ends on the other wing from {}",
    ),
    Relation(
        "distance",
        "to",
        "to",
        _steps,
        "ends nearest to the piece that made {}",
        "ends furthest from the piece that made {}",
    ),
    Relation(
        "distance",
        "from",
        "to",
        _steps,
        "uses the piece nearest to {}",
        "uses the piece furthest from {}",
    ),
    Relation(
        "closer",
        "from",
        "to",
        lambda now, then: _steps(now, then) <= 2,
        "uses a piece within two steps of {}",
    ),
    Relation(
        "same",
        "king_move",
        "king_move",
        np.equal,
        "uses the same kind of piece as {}",
        opposite="uses the other kind of piece than {}",
    ),
    Relation(
        "next",
        "piece",
        "piece",
        lambda now, then: now == then + 1,
        "uses the piece numbered next after that of {}",
    ),
)
