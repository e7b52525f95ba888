"""The traits of a board, counted square by square."""

from itertools import combinations, product

from benchmarks.checker.board import RAYS, Board, captures, distance, place


def settled(board: Board) -> Board:
    while board.must_capture and (steps := captures(board)):
        board = max(
            sorted(steps.values(), key=lambda step: step.path), key=lambda step: len(step.taken)
        ).after
    return board


def of_checkers(board: Board, side: str) -> dict[str, int]:
    board, own, enemy = settled(board), side[0], "w" if side == "red" else "r"
    cells, pieces, enemies = board.cells, board.squares(own), board.squares(enemy)
    seen = {square: place(square if own == "r" else 33 - square) for square in pieces}  # from its own end
    rows = [seen[square][0] for square in pieces if cells[square].islower()]
    columns = [column for _, column in seen.values()]
    kings = len(pieces) - len(rows)
    return {
        "pieces": len(pieces),
        "back_row": rows.count(0),
        "edge": columns.count(0) + columns.count(7),
        "centre": sum(2 <= row <= 5 and 2 <= column <= 5 for row, column in seen.values()),
        "core": len({14, 15, 18, 19} & set(pieces)),
        "kings": kings,
        "across": sum(row > 3 for row in rows),
        "advance": sum(rows) + 7 * kings,
        "left": sum(column < 4 for column in columns),
        "pairs": sum(near in pieces for square in pieces for near, _ in RAYS["r", square]),
        "mobility": sum(cells[near] == "." for square in pieces for near, _ in RAYS[cells[square], square]),
        "corners": len({1, 5, 28, 32} & set(pieces)),
        "diagonal": len({4, 8, 11, 15, 18, 22, 25, 29} & set(pieces)),
        "inward": sum(min(column, 7 - column) for column in columns),
        "distance": sum(distance(square, enemies) if enemies else 7 for square in pieces),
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
    return {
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
