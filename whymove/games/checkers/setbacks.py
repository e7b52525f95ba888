"""What goes wrong in a line that the search expects, in players' words. The player who starts the line is "you"."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from checkers.bitboard import row_and_column
from checkers.movegen import jumpers, play
from checkers.position import Position
from checkers.rules import Side, other
from search.lookahead import Lookahead
from search.workspace import PIECES
from whymove.common.wording import number, some
from whymove.games.estimates import Estimate, Setback
from whymove_base.state import replay

_PLIES = 16  # the rest of a line is searched too little, and too long to follow
_BACK_ROW = {"red": range(1, 5), "white": range(29, 33)}

Boards = list[Position]  # the start, and the position after each move of a line


class _Sign(NamedTuple):
    words: str
    squares: tuple[int, ...] = ()
    amount: int | None = None


def setbacks(position: Position, estimate: Estimate) -> Iterator[Setback]:
    """Those that the move's line shows and the best move's does not, the most telling first."""
    played, best = (_quiet_prefixes(position, one.line) for one in (estimate.played, estimate.best))
    for name, sign_of in _SIGNS.items():
        if any(map(sign_of, best[-1:] if name in _LASTING else best)):
            continue
        signs = list(map(sign_of, played))
        if name in _LASTING:  # it counts only from where it stays until the end of the line
            signs = [sign if all(signs[place:]) else None for place, sign in enumerate(signs)]
        for boards, sign in zip(played, signs, strict=True):
            if sign:
                yield Setback(name, estimate.played.line[: len(boards) - 1], *sign)
                break


def _quiet_prefixes(position: Position, line: tuple[str, ...]) -> list[Boards]:
    """The line up to each point at which no exchange is under way."""
    boards = replay(position, line[:_PLIES])
    return [boards[: ply + 1] for ply in range(1, len(boards)) if not jumpers(*boards[ply].board)]


def _squares(position: Position, side: Side, king: bool | None = None) -> list[int]:
    pieces = position.pieces().items()
    return [square for square, piece in pieces if piece.side == side and king in (None, piece.king)]


def _pieces_lost(boards: Boards) -> int:
    you = boards[0].side
    before, after = (
        len(_squares(one, you)) - len(_squares(one, other(you))) for one in (boards[0], boards[-1])
    )
    return before - after


def _material(boards: Boards) -> _Sign | None:
    lost = _pieces_lost(boards)
    return _Sign(f"you have lost {some(lost, 'piece')}", amount=lost) if lost > 0 else None


def _king(boards: Boards) -> _Sign | None:
    """The enemy has its first king, you have none, and it has paid no piece for that."""
    you, end = boards[0].side, boards[-1]
    kings = _squares(end, other(you), king=True)
    if not kings or _squares(boards[0], other(you), king=True) or _squares(end, you, king=True):
        return None
    return _Sign(f"{other(you)} has a king for nothing", tuple(kings)) if _pieces_lost(boards) >= 0 else None


def _runaways(position: Position, side: Side) -> list[int]:
    """The men in the enemy's half that have no enemy piece on any square that they could still reach."""
    forward, enemies = 1 if side == "red" else -1, list(map(row_and_column, _squares(position, other(side))))

    def is_free(row: int, column: int) -> bool:
        ahead = (abs(across - column) <= (up - row) * forward for up, across in enemies)
        return (row > 3) == (side == "red") and not any(ahead)

    return [square for square in _squares(position, side, king=False) if is_free(*row_and_column(square))]


def _runaway(boards: Boards) -> _Sign | None:
    you, end = boards[0].side, boards[-1]
    men = _runaways(end, other(you))
    if not men or _runaways(boards[0], other(you)) or _squares(end, you, king=True):
        return None
    words = (
        f"{other(you)} has a runaway man on {men[0]}: no piece of yours stands between it and the king row"
    )
    return _Sign(words, (men[0],))


def _bind(boards: Boards) -> _Sign | None:
    """You are to move, and have several moves, of which one at most does not give a piece away."""
    end, search = boards[-1], Lookahead(boards[0].rules, PIECES)
    moves = end.legal_moves()
    if end.side != boards[0].side or len(moves) < 3:
        return None
    level = search.score(end.board, 0)
    safe = [move for move in moves if -search.score(play(*end.board, move.code), 0) >= level]
    if len(safe) > 1:
        return None
    share = f"all but one of your {number(len(moves))} moves give" if safe else "every move gives"
    return _Sign(f"you are in a bind: {share} up a piece", amount=len(safe))


def _back_row(boards: Boards) -> _Sign | None:
    """Two men or more guarded it, fewer do now, and the enemy has men to crown."""
    you, end = boards[0].side, boards[-1]
    before, after = ([one for one in _squares(at, you) if one in _BACK_ROW[you]] for at in (boards[0], end))
    if len(before) < 2 or len(after) > 1 or not _squares(end, other(you), king=False):
        return None
    guard = f"only the piece on {after[0]} guards it" if after else "no piece guards it"
    return _Sign(f"your back row is broken: {guard}", tuple(after))


Name = Literal["material", "king", "runaway", "bind", "back-row"]

_SIGNS: dict[Name, Callable[[Boards], _Sign | None]] = {
    "bind": _bind,
    "material": _material,
    "king": _king,
    "runaway": _runaway,
    "back-row": _back_row,
}
_LASTING = ("material", "king", "back-row")
