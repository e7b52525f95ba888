"""Checkers on a string of 32 characters, and searches that answer yes or no."""

from functools import lru_cache
from typing import NamedTuple


class TooDeepError(Exception):
    """A search ran out of nodes."""


def place(square: int) -> tuple[int, int]:
    """Row and column, from red's side."""
    row = (square - 1) // 4
    return row, 7 - (2 * ((square - 1) % 4) + (row + 1) % 2)


SQUARE = {place(square): square for square in range(1, 33)}
HEADINGS = {"r": [(1, -1), (1, 1)], "w": [(-1, -1), (-1, 1)]}
HEADINGS["R"] = HEADINGS["W"] = HEADINGS["r"] + HEADINGS["w"]
# For a piece on a square: in each of its directions, the next square and the one beyond (None off the board).
RAYS = {
    (piece, square): [
        (SQUARE[row + up, column + right], SQUARE.get((row + 2 * up, column + 2 * right)))
        for up, right in headings
        if (row + up, column + right) in SQUARE
    ]
    for piece, headings in HEADINGS.items()
    for (row, column), square in SQUARE.items()
}


class Board(NamedTuple):
    cells: str  # indexed by square: r, w, R, W or a dot
    mover: str  # r or w
    must_capture: bool = True

    @classmethod
    def read(cls, fen: str, rules: str = "english") -> "Board":
        mover, *armies = fen.split(":")
        cells = ["."] * 33
        for army in armies:
            man = "w" if army[0] == "W" else "r"
            for entry in filter(None, army[1:].split(",")):
                cells[int(entry.lstrip("K"))] = man.upper() if entry[0] == "K" else man
        return cls("".join(cells), "w" if mover == "W" else "r", rules == "english")

    def fen(self) -> str:
        white, red = (
            ",".join(
                f"K{square}" if self.cells[square].isupper() else str(square) for square in self.squares(side)
            )
            for side in "wr"
        )
        return f"{'W' if self.mover == 'w' else 'B'}:W{white}:B{red}"

    @property
    def enemy(self) -> str:
        return "w" if self.mover == "r" else "r"

    @property
    def side(self) -> str:
        return "red" if self.mover == "r" else "white"

    def squares(self, side: str) -> list[int]:
        return [square for square, piece in enumerate(self.cells.lower()) if piece == side]

    @property
    def lead(self) -> int:
        cells = self.cells.lower()
        return cells.count(self.mover) - cells.count(self.enemy)

    def passed(self) -> "Board":
        return self._replace(mover=self.enemy)


class Step(NamedTuple):
    after: Board
    path: tuple[int, ...]
    taken: tuple[int, ...]
    crowns: bool


@lru_cache(maxsize=200_000)
def moves(board: Board) -> dict[str, Step]:
    cells, enemy = board.cells, board.enemy

    def jumps(piece: str, path: tuple[int, ...], taken: tuple[int, ...]) -> list[tuple]:
        longer = [
            found
            for over, onto in RAYS[piece, path[-1]]
            if onto
            and cells[over].lower() == enemy
            and over not in taken
            and (cells[onto] == "." or onto == path[0])
            for found in jumps(piece, (*path, onto), (*taken, over))
        ]
        return longer or ([(path, taken)] if taken else [])

    own = board.squares(board.mover)
    routes = [route for square in own for route in jumps(cells[square], (square,), ())]
    if not (routes and board.must_capture):
        routes += [
            ((start, end), ()) for start in own for end, _ in RAYS[cells[start], start] if cells[end] == "."
        ]

    steps = {}
    for path, taken in routes:
        piece, after = cells[path[0]], list(cells)
        crowns = piece.islower() and place(path[-1])[0] == (7 if piece == "r" else 0)
        for square in path[0], *taken:
            after[square] = "."
        after[path[-1]] = piece.upper() if crowns else piece
        step = Step(Board("".join(after), enemy, board.must_capture), path, taken, crowns)
        steps[("x" if taken else "-").join(map(str, path))] = step
    return steps


def captures(board: Board) -> dict[str, Step]:
    return {text: step for text, step in moves(board).items() if step.taken}


def distance(square: int, others: list[int]) -> int:
    """In a king's steps."""
    return min(max(abs(a - b) for a, b in zip(place(square), place(other), strict=True)) for other in others)


WON = 99  # a lead that only a win reaches


class Prover:
    def __init__(self, nodes: int) -> None:
        self.nodes = nodes
        self._known: dict[tuple[Board, int, int], bool] = {}
        self._worked: dict[tuple[Board, int], Board] = {}

    def reaches(self, board: Board, depth: int, lead: int) -> bool:
        """Whether the mover can force a win or this lead in pieces, in so many plies and the captures after them."""
        key = board, max(depth, 0), lead
        if key not in self._known:
            self.nodes -= 1
            if self.nodes < 0:
                raise TooDeepError
            self._known[key] = self._search(board, depth, lead)
        return self._known[key]

    def _search(self, board: Board, depth: int, lead: int) -> bool:
        steps = list(moves(board).values())
        if depth <= 0:
            if board.lead >= lead and any(not step.taken for step in steps):
                return True
            steps = [step for step in steps if step.taken]
        boards = sorted(
            (step.after for step in steps), key=lambda after: after != self._worked.get((board, lead))
        )
        for after in boards:
            if not self.reaches(after, depth - 1, 1 - lead):
                self._worked[board, lead] = after
                return True
        return False

    def gains(self, board: Board, move: str, depth: int, gain: int) -> bool:
        """Whether the move wins or gains at least so much, whatever the enemy does."""
        return not self.reaches(moves(board)[move].after, depth - 1, 1 - (board.lead + gain))

    def decides(self, board: Board, move: str, plies: int, winning: bool) -> bool:
        after = moves(board)[move].after
        return not self.reaches(after, plies - 1, 1 - WON) if winning else self.reaches(after, plies - 1, WON)
