"""The counts of a checkers board that a side may care about, and the events of a plan."""

from collections.abc import Sequence

import numpy as np

from checkers.bitboard import INDEX_OF, SQUARES, row_and_column
from checkers.movegen import jumpers
from checkers.position import Position
from mining.behaviour import Term
from whymove.games.checkers.placement import PIECES
from whymove.games.traits import Trait, Traits, region

# Arrays have a column for each square, as the side in question sees the board from its own end.
_BIT = np.array([INDEX_OF[square] for square in SQUARES])
_ROW, _COLUMN = np.array([row_and_column(square) for square in SQUARES]).T
_UP, _RIGHT = _ROW - _ROW[:, None], _COLUMN - _COLUMN[:, None]
_STEPS = np.maximum(abs(_UP), abs(_RIGHT))
_WITHIN = [(steps >= _STEPS).astype(np.float32) for steps in range(7)]
# Each moves the pieces of a board one step. The first two go forward, and the list reversed has their opposites.
_SHIFTS = [((up == _UP) & (right == _RIGHT)).astype(np.float32) for up in (1, -1) for right in (1, -1)]
_FORWARD, _BACKWARD = _SHIFTS[0] + _SHIFTS[1], _SHIFTS[2] + _SHIFTS[3]
_BESIDE = ((_UP == 0) & (_RIGHT == 2)).astype(np.float32)
_GUARDED = (abs(_RIGHT) <= -_UP).astype(np.float32)  # from a piece to the men whose way it may cross
_INWARD = np.minimum(_COLUMN, 7 - _COLUMN)
_ORDINALS = "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"

_USUAL = (
    Trait("pieces", "piece", "", "being ahead in pieces", "giving pieces away"),
    Trait("back_row", "man", "on its back row", "keeping its back row", "moving its men off the back row"),
    Trait("edge", "piece", "on the side edges", "having pieces on the edge", "keeping off the edge"),
    Trait("centre", "piece", "in the centre", "holding the centre", "keeping out of the centre"),
    Trait("kings", "king", "", "getting kings", "putting off crowning"),
    Trait("advance", "row", "of advance", "advancing its men", "holding its men back"),
    Trait("pairs", "pair", "of neighbouring pieces", "keeping its pieces together", "spreading its pieces out"),
    Trait("mobility", "step", "open to its pieces", "keeping its mobility", "having few moves"),
    Trait("corners", "piece", "in the double corners", "holding the double corners", "leaving the double corners"),
    Trait("distance", "step", "between its pieces and the enemy", "keeping its distance", "closing in"),
    Trait("total", "piece", "", "avoiding trades", "trading pieces", is_shared=True),
    Trait("safe", "safe step", "", "keeping safe moves in hand", "having few safe moves"),
    Trait("stuck", "piece", "with no safe step", "having pieces that cannot move", "keeping its pieces free to move"),
    Trait(
        "runaways", "man", "with a clear run to crown",
        "having a clear run for a king", "keeping its men from running",
    ),
    Trait(
        "loose", "piece", "with an empty square behind",
        "leaving gaps behind its pieces", "keeping its pieces backed up",
    ),
    Trait(
        "king_centre", "step", "between its kings and the rim",
        "centralising its kings", "keeping its kings on the edge",
    ),
)  # fmt: skip
_UNUSUAL = (
    Trait("core", "piece", "on the four centre squares", "holding the very centre", "leaving the very centre"),
    Trait("across", "man", "in the enemy's half", "advancing into the enemy's half", "staying in its own half"),
    Trait(
        "left", "piece", "on the left of the board",
        "playing on the board's left (red's left, white's right)",
        "playing on the board's right (red's right, white's left)",
    ),
    Trait(
        "rightward", "column", "between its pieces and the board's left edge",
        "playing to the board's right (red's right, white's left)",
        "playing to the board's left (red's left, white's right)",
    ),
    Trait("gap", "step", "between the sides", "keeping its distance", "closing in", is_shared=True),
    Trait(
        "single", "piece", "on its single-corner side",
        "playing on its single-corner side", "playing on its double-corner side",
    ),
    Trait("diagonal", "piece", "on the long diagonal", "holding the long diagonal", "leaving the long diagonal"),
    Trait("inward", "column", "between its pieces and the sides", "keeping to the centre", "keeping to the edges"),
    Trait("spread", "step", "between pairs of its pieces", "spreading out", "keeping its pieces together"),
    Trait(
        "bridge", "bridge", "(men on both bridge squares)",
        "keeping the bridge on its back row", "breaking its bridge",
    ),
    Trait("triangle", "triangle", "(a man backed by two)", "backing its men in triangles", "breaking up its triangles"),
    Trait("abreast", "pair", "of pieces side by side", "having pieces side by side", "not having pieces side by side"),
    Trait("alone", "piece", "with no friend next to it", "sending pieces out alone", "keeping its pieces together"),
    Trait(
        "contact", "piece", "within two steps of the enemy",
        "keeping close to the enemy", "keeping away from the enemy",
    ),
    Trait("space", "empty square", "nearer to it than to the enemy", "gaining space", "giving up space"),
    Trait("lopsided", "piece", "more on one wing than on the other", "massing on one wing", "balancing its wings"),
    Trait(
        "front", "row", "of advance for its leading man",
        "advancing its leading man", "holding its leading man back",
    ),
    Trait("rear", "row", "of advance for its last man", "advancing its last man", "leaving a man behind"),
    Trait(
        "rim", "piece", "on the rim of the board",
        "keeping to the edges of the board", "keeping off the edges of the board",
    ),
    Trait(
        "king_home", "row", "between its kings and the far end",
        "bringing its kings back home", "leaving its kings at the far end",
    ),
)  # fmt: skip
COUNTED = (
    *_USUAL,
    *(trait._replace(sort="unusual") for trait in _UNUSUAL),
    *(region(f"row_{row + 1}", "piece", f"on its {_ORDINALS[row]} row") for row in range(1, 8)),
    *(
        region(f"column_{column + 1}", "piece", f"in the board's {ordinal} column from the left")
        for column, ordinal in enumerate(_ORDINALS)
    ),
    *(region(f"square_{square}", "piece", f"on square {square}", "place") for square in SQUARES),
)

EVENTS = (
    Term("captures", "captures"),
    Term("crowns", "crowns"),
    Term("offers a trade", "trades"),
    Term("threatens a capture", "threatens"),
    Term("leaves its back row", "leaves_back_row"),
    Term("moves into the centre", "centre", ">=", 2),
    Term("moves to the edge", "centring", "<=", -1),
)

_RIM = np.minimum(_INWARD, np.minimum(_ROW, 7 - _ROW))  # steps from it
_CENTRE, _CORE, _CORNERS = (
    np.isin(SQUARES, squares)
    for squares in ((10, 11, 14, 15, 18, 19, 22, 23), (14, 15, 18, 19), (1, 5, 28, 32))
)


def count(positions: Sequence[Position]) -> np.ndarray:
    movers = np.array([position.board for position in positions], np.int64).reshape(-1, 3, 1) >> _BIT & 1
    is_red = np.array([position.side == "red" for position in positions], bool)[:, None, None]
    red = np.where(is_red, movers, movers[:, (1, 0, 2), ::-1]).astype(np.float32)
    boards = np.concatenate([red, red[:, (1, 0, 2), ::-1]])
    drawn = np.concatenate([red[:, 0], red[:, 1]])
    counts = _as_seen(*boards.swapaxes(0, 1)) | _as_drawn(drawn)
    table = np.column_stack([counts[trait.name] for trait in COUNTED]).astype(int)
    return table.reshape(2, len(positions), len(COUNTED)).swapaxes(0, 1)


def _as_drawn(own: np.ndarray) -> dict[str, np.ndarray]:
    return {
        "left": own @ (_COLUMN < 4),
        "rightward": own @ _COLUMN,
        **{f"column_{column + 1}": own @ (column == _COLUMN) for column in range(8)},
        **{f"square_{square}": own[:, square - 1] for square in SQUARES},
    }


def _as_seen(own: np.ndarray, enemy: np.ndarray, crowned: np.ndarray) -> dict[str, np.ndarray]:
    kings, men, empty = own * crowned, own * (1 - crowned), 1 - own - enemy
    to_enemy, to_own = (
        sum((side @ within == 0).view(np.int8) for within in _WITHIN) for side in (enemy, own)
    )
    safe = _safe_steps(own, enemy, crowned)
    by_square = {
        "pairs": own @ _FORWARD * own,
        "mobility": (own @ _FORWARD + kings @ _BACKWARD) * empty,
        "distance": own * to_enemy,
        "spread": own @ np.triu(_STEPS).astype(np.float32) * own,
        "total": own + enemy,
        "pieces": own,
        "kings": kings,
        "safe": safe,
        "stuck": own * (safe == 0),
        "runaways": men * (enemy @ _GUARDED == 0),
        "triangle": men * (men @ _FORWARD == 2),
        "abreast": own @ _BESIDE * own,
        "loose": own * (empty @ _FORWARD > 0) * (_RIM > 0),
        "alone": own * (own @ (_FORWARD + _BACKWARD) == 0),
        "contact": own * (to_enemy <= 2),
        "space": empty * (to_own < to_enemy),
    }
    return {
        **{name: counts.sum(axis=1) for name, counts in by_square.items()},
        **{f"row_{row + 1}": own @ (row == _ROW) for row in range(1, 8)},
        "back_row": men @ (_ROW == 0),
        "edge": own @ (_INWARD == 0),
        "centre": own @ _CENTRE,
        "core": own @ _CORE,
        "across": men @ (_ROW >= 4),
        "advance": (men * _ROW + kings * 7).sum(axis=1),
        "single": own @ (_COLUMN < 4),
        "corners": own @ _CORNERS,
        "diagonal": own @ (_ROW == _COLUMN),
        "inward": own @ _INWARD,
        "bridge": men[:, 0] * men[:, 2],
        "lopsided": abs(own @ np.where(_COLUMN < 4, 1, -1)),
        "front": (men * _ROW + kings * 7).max(axis=1),
        "rear": np.where(men, _ROW, 7).min(axis=1),
        "gap": np.where(own, to_enemy, 7).min(axis=1),
        "rim": own @ (_RIM == 0),
        "king_centre": kings @ _RIM,
        "king_home": kings @ (7 - _ROW),
    }


def _safe_steps(own: np.ndarray, enemy: np.ndarray, crowned: np.ndarray) -> np.ndarray:
    """For each piece, its steps to a square on which it cannot be jumped."""
    empty, opposites = 1 - own - enemy, _SHIFTS[::-1]
    # By the direction in which the attacker lies: the squares that have one there, and those with room behind.
    attacked = [(enemy if way < 2 else enemy * crowned) @ back for way, back in enumerate(opposites)]
    jumped = [attackers * (empty @ shift) for attackers, shift in zip(attacked, _SHIFTS, strict=True)]
    # An attacker straight ahead lands on the square that the piece has just left.
    free = empty * (sum(jumped) == 0)
    steps = [
        (own if way < 2 else own * crowned) * (free * (1 - attacked[way]) @ back)
        for way, back in enumerate(opposites)
    ]
    return np.sum(steps, axis=0)


def settled(position: Position) -> Position:
    """The position once the forced captures are over, where each side takes the first of its longest."""
    while position.rules.must_capture and jumpers(*position.board):
        position = position.play(max(position.legal_moves(), key=lambda move: len(move.captured)))
    return position


TRAITS = Traits(EVENTS, COUNTED, count, settled, PIECES)
