"""The shortest route to a goal, by A*. Both sides help, so no real game gets there sooner."""

from collections.abc import Callable
from dataclasses import dataclass
from heapq import heappop, heappush
from typing import NamedTuple

from checkers import movegen
from checkers.bitboard import ALL, SQUARE_AT, WIDTH, Board
from checkers.move import line_of
from checkers.position import Position
from checkers.rules import Side
from whymove.experiments.playtest.boards import successors

MAX_POSITIONS = 400_000
NEVER = 10**6

_SELF_BLOCKADE = 8  # the fewest pieces that can leave themselves without a move: four kings behind four men
_ROW_AT = {index: (square - 1) // 4 for index, square in SQUARE_AT.items()}


class Goal(NamedTuple):
    words: str  # what a side does
    is_met: Callable[[Board, int, Board], bool]  # takes the board before, the move and the board after
    bound: Callable[[Board, bool], int]  # the fewest plies still needed, given whether the side is to move


def _gap(board: Board) -> int:
    """Count the diagonal steps between the nearest enemies. A ply closes at most one, so no capture comes sooner."""
    near, enemy, _ = board
    if not (near and enemy):
        return NEVER
    steps = 0
    while not near & enemy:
        near |= (near << 4 | near << 5 | near >> 4 | near >> 5) & ALL
        steps += 1
    return steps


def _on_own_turn(plies: int, is_to_move: bool) -> int:
    return plies + (plies % 2 != is_to_move)


def _capture_bound(board: Board, is_to_move: bool) -> int:
    return _on_own_turn(_gap(board), is_to_move)


def _crown_bound(board: Board, is_to_move: bool) -> int:
    """Bound the plies to a crown. The leading man walks a row each turn, unless some man jumps."""
    if not (men := board[0 if is_to_move else 1] & ~board[2]):
        return NEVER
    leader = men.bit_length() - 1 if is_to_move else WIDTH - (men & -men).bit_length()
    return min(2 * (7 - _ROW_AT[leader]) - is_to_move, _capture_bound(board, is_to_move))


def _win_bound(board: Board, is_to_move: bool) -> int:
    """Bound the plies to a win. The loser is captured or blocked, and a blocker is as near as a capturer."""
    if board[1 if is_to_move else 0].bit_count() >= _SELF_BLOCKADE:
        return _on_own_turn(1, is_to_move)
    return _on_own_turn(max(1, _gap(board) - 1), is_to_move)


GOALS = {
    "crown": Goal("crown a man", lambda board, code, _: movegen.crowns(board[2], code), _crown_bound),
    "capture": Goal("capture", lambda _, code, __: movegen.captured(code) != 0, _capture_bound),
    "win": Goal("win", lambda _, __, after: not movegen.can_move(*after), _win_bound),
}


@dataclass(frozen=True)
class Route:
    goal: str
    side: Side
    line: tuple[str, ...]  # empty if none was found
    # The line's plies, or a lower bound if the search gave up, or None if there is no route.
    at_least: int | None
    positions: int  # how many the search reached

    def __str__(self) -> str:
        words = GOALS[self.goal].words
        if self.at_least is None:
            return f"{self.side} can never {words}"
        if self.line:
            return f"{self.side} can {words} at ply {self.at_least}"
        return f"{self.side} cannot {words} before ply {self.at_least} (the search stopped there)"


def shortest_route(start: Position, goal: str, side: Side, limit: int = MAX_POSITIONS) -> Route:
    """Find the fewest plies in which a side can reach a goal, if its opponent helps.

    The draw rules are ignored, since a shortest line never repeats a position.

    Parameters
    ----------
    start : Position
    goal : str
        A key of `GOALS`.
    side : str
        The side that is to reach the goal.
    limit : int
        The search gives up after so many positions.

    Returns
    -------
    Route
    """
    _, is_met, bound = GOALS[goal]
    root = (start.board, start.side == side)
    # For each state, this holds the fewest plies to it, the state before, and the move from there.
    reached: dict[tuple[Board, bool], tuple[int, tuple[Board, bool], int]] = {root: (0, root, 0)}
    # Of equal estimates the deepest comes first. A move in the last place is one that meets the goal.
    frontier = [(bound(*root), 0, root, 0)]
    while frontier and frontier[0][0] < NEVER:
        estimate, negated_plies, state, last_move = heappop(frontier)
        if last_move:
            codes = [last_move]
            while state != root:
                _, state, code = reached[state]
                codes.append(code)
            return Route(goal, side, line_of(reversed(codes), start.side), len(codes), len(reached))
        if len(reached) > limit:
            return Route(goal, side, (), estimate, len(reached))
        (board, is_to_move), plies = state, 1 - negated_plies
        if plies - 1 > reached[state][0]:
            continue
        for code, after in successors(board, start.rules):
            following = (after, not is_to_move)
            if is_to_move and is_met(board, code, after):
                heappush(frontier, (plies, -plies, state, code))
            elif following not in reached or plies < reached[following][0]:
                reached[following] = (plies, state, code)
                heappush(frontier, (max(estimate, plies + bound(*following)), -plies, following, 0))
    return Route(goal, side, (), None, len(reached))
