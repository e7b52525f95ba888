"""The traits of a board, counted square by square."""

from collections.abc import Iterable
from itertools import combinations, product

from benchmarks.checker.board import RAYS, Board, captures, distance, place


def settled(board: Board) -> Board:
    while board.must_capture and (steps := captures(board)):
        board = max(
            sorted(steps.values(), key=lambda step: step.path), key=lambda step: len(step.taken)
        ).after
    return board


def _safe_steps(board: Board, square: int) -> int:
    """The steps of a piece after which no first jump takes it."""
    piece, safe = board.cells[square], 0
    for end, _ in RAYS[piece, square]:
        cells = dict(enumerate(board.cells)) | {square: ".", end: piece}
        enemies = [one for one in range(1, 33) if cells[one].lower() not in (".", piece.lower())]
        jumps = (ray for enemy in enemies for ray in RAYS[cells[enemy], enemy])
        safe += board.cells[end] == "." and not any(
            over == end and onto and cells[onto] == "." for over, onto in jumps
        )
    return safe


def of_checkers(board: Board, side: str, settle: bool = True) -> dict[str, int]:
    board, own, enemy = settled(board) if settle else board, side[0], "w" if side == "red" else "r"
    cells, pieces, enemies = board.cells, board.squares(own), board.squares(enemy)
    seen = {square: place(square if own == "r" else 33 - square) for square in pieces}  # from its own end
    rows = [seen[square][0] for square in pieces if cells[square].islower()]
    columns = [column for _, column in seen.values()]
    kings, men = len(pieces) - len(rows), [square for square in pieces if cells[square].islower()]
    crowned, drawn = (
        [seen[square] for square in pieces if square not in men],
        [place(one)[1] for one in pieces],
    )
    theirs = [place(square if own == "r" else 33 - square) for square in enemies]
    behind = {square: [cells[near] for near, _ in RAYS[enemy, square]] for square in pieces}
    safe = [_safe_steps(board, square) for square in pieces]

    def away(square: int, others: list[int]) -> int:
        return distance(square, others) if others else 7

    def from_rim(row: int, column: int) -> int:
        return min(row, column, 7 - row, 7 - column)

    return {
        **{f"square_{square}": int(square in pieces) for square in range(1, 33)},
        **{f"column_{column + 1}": drawn.count(column) for column in range(8)},
        **{f"row_{row + 1}": sum(one == row for one, _ in seen.values()) for row in range(1, 8)},
        "left": sum(column < 4 for column in drawn),
        "rightward": sum(drawn),
        "safe": sum(safe),
        "stuck": safe.count(0),
        "runaways": sum(
            all(abs(column - seen[man][1]) > row - seen[man][0] for row, column in theirs) for man in men
        ),
        "loose": sum("." in behind[square] and from_rim(*seen[square]) > 0 for square in pieces),
        "triangle": sum(behind[man] == [own, own] for man in men),
        "bridge": int({(0, 2), (0, 6)} <= {seen[man] for man in men}),
        "abreast": sum((row, column + 2) in seen.values() for row, column in seen.values()),
        "alone": sum(all(near not in pieces for near, _ in RAYS["R", square]) for square in pieces),
        "contact": sum(away(square, enemies) <= 2 for square in pieces),
        "gap": min((away(square, enemies) for square in pieces), default=7),
        "space": sum(cells[one] == "." and away(one, pieces) < away(one, enemies) for one in range(1, 33)),
        "lopsided": abs(sum(1 if column < 4 else -1 for column in columns)),
        "front": 7 if kings else max(rows, default=0),
        "rear": min(rows, default=7),
        "rim": sum(from_rim(*one) == 0 for one in seen.values()),
        "king_centre": sum(from_rim(*one) for one in crowned),
        "king_home": sum(7 - row for row, _ in crowned),
        "pieces": len(pieces),
        "back_row": rows.count(0),
        "edge": columns.count(0) + columns.count(7),
        "centre": sum(2 <= row <= 5 and 2 <= column <= 5 for row, column in seen.values()),
        "core": len({14, 15, 18, 19} & set(pieces)),
        "kings": kings,
        "across": sum(row > 3 for row in rows),
        "advance": sum(rows) + 7 * kings,
        "single": sum(column < 4 for column in columns),
        "pairs": sum(near in pieces for square in pieces for near, _ in RAYS["r", square]),
        "mobility": sum(cells[near] == "." for square in pieces for near, _ in RAYS[cells[square], square]),
        "corners": len({1, 5, 28, 32} & set(pieces)),
        "diagonal": len({4, 8, 11, 15, 18, 22, 25, 29} & set(pieces)),
        "inward": sum(min(column, 7 - column) for column in columns),
        "distance": sum(away(square, enemies) for square in pieces),
        "spread": sum(distance(square, [other]) for square, other in combinations(pieces, 2)),
        "total": len(pieces) + len(enemies),
    }


_CELLS = set(product(range(1, 8), range(1, 7)))
_LINES = [
    line
    for (column, row), (right, up) in product(_CELLS, [(1, 0), (0, 1), (1, 1), (1, -1)])
    if (line := {(column + step * right, row + step * up) for step in range(4)}) <= _CELLS
]


def of_connect_four(moves: list[str], side: str) -> dict[str, int]:
    discs = [(int(move), moves[: ply + 1].count(move)) for ply, move in enumerate(moves)]
    own = set(discs[side != "red" :: 2])
    columns, rows = [column for column, _ in own], [row for _, row in own]
    filled = [len(line & own) for line in _LINES if not line & (set(discs) - own)]
    enemy = set(discs) - own
    twos = [line for line in _LINES if len(line & own) > 1 and not line & enemy]
    spans = [tuple(len(set(axis)) > 1 for axis in zip(*line, strict=True)) for line in twos]

    def touching(pairs: Iterable) -> list[int]:
        """For each pair of discs that touch, 2 if they do so diagonally, and else 1."""
        return [abs(a - c) + abs(b - d) for (a, b), (c, d) in pairs if max(abs(a - c), abs(b - d)) == 1]

    return {
        **{f"cell_{column}_{row}": int((column, row) in own) for column, row in _CELLS},
        **{f"column_{column}": columns.count(column) for column in range(1, 8)},
        **{f"row_{row}": rows.count(row) for row in range(1, 7)},
        "across": spans.count((True, False)),
        "upright": spans.count((False, True)),
        "slanting": spans.count((True, True)),
        "diagonal": touching(combinations(own, 2)).count(2),
        "touching": len(touching(combinations(own, 2))),
        "contact": len(touching(product(own, enemy))),
        "covering": sum((column, row - 1) in enemy for column, row in own),
        "columns": len(set(columns)),
        "upper": sum(row > 3 for row in rows),
        "rightward": sum(columns) - len(columns),
        "centre": columns.count(4),
        "middle": sum(3 <= column <= 5 for column in columns),
        "edge": columns.count(1) + columns.count(7),
        "outward": sum(abs(column - 4) for column in columns),
        "left": sum(column < 4 for column in columns),
        "right": sum(column > 4 for column in columns),
        "bottom": rows.count(1),
        "height": sum(rows),
        "odd": sum(row % 2 for row in rows),
        "threats": filled.count(3),
        "twos": sum(count > 1 for count in filled),
        "lines": sum(filled),
        "blocked": sum(bool(line & own) for line in _LINES),
        "stacked": sum((column, row - 1) in own for column, row in own),
        "beside": sum((column - 1, row) in own for column, row in own),
    }
