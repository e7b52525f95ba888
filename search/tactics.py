"""What can be forced, found by exhaustive search. Repetition and the 40-move rule play no part here."""

from typing import Literal, NamedTuple

from checkers.move import line_of
from checkers.movegen import DRAW_PLIES
from checkers.position import Position
from search.lookahead import Lookahead, OutOfNodesError, plies_to_end
from search.minimax import DECISIVE
from search.workspace import MAX_DEPTH, NOTHING


class Proof(NamedTuple):
    result: Literal["win", "loss"]  # for the mover
    plies: int
    line: tuple[str, ...]  # to the end of the game


def forced_result(position: Position, nodes: int, max_plies: int = MAX_DEPTH) -> Proof | None:
    """The fastest win or slowest loss that a search of so many nodes can prove, if it takes `max_plies` or less."""
    return search_for_result(position, nodes, max_plies)[0]


def search_for_result(position: Position, nodes: int, max_plies: int) -> tuple[Proof | None, int]:
    """`forced_result`, and how many of the nodes it took."""
    search = Lookahead(position.rules, NOTHING, nodes)
    found = None
    try:
        for depth in range(min(max_plies, MAX_DEPTH) + 1):
            score = search.score(position.board, depth)
            plies = plies_to_end(score, depth)
            if plies is not None and plies <= max_plies:
                found = score, plies, depth
                # Captures past the horizon can finish a long win before a shorter one comes into view.
                if plies <= depth + 1:
                    break
    except OutOfNodesError:
        pass
    used = min(search.nodes, nodes)
    if found is None:
        return None, used
    score, plies, depth = found
    line = line_of(search.line(position.board, depth, score), position.side)
    return Proof("win" if score > DECISIVE else "loss", plies, line), used


def holds_despite_history(position: Position, plies: int) -> bool:
    """Whether a win in so many plies is sure to come before any draw.

    The fastest win never visits a position twice, so only one that has already occurred twice can draw it.
    """
    seen = [(board, age % 2) for age, board in enumerate((*position.history, position.board))]
    return plies == 0 or (position.clock + plies <= DRAW_PLIES and len(set(seen)) == len(seen))
