"""The selective search from Python: the score and the expected line of each move."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from checkers.move import Move, line_of
from checkers.position import Position
from search.interrupts import run_search
from search.selective import deepen, expected_line, remember
from search.selective_state import MAX_PLY, TABLE_SIZE, Selectivity
from search.workspace import FITTED, MAX_DEPTH, UNLIMITED, Workspace, workspace

_SMALLEST_TABLE = 1 << 15


class Scored(NamedTuple):
    move: Move
    score: int  # for the mover, out of CERTAIN. Beyond that the search sees the game end, WIN less the plies
    depth: int  # 0 if the nodes ran out before the move was looked at
    line: tuple[str, ...]  # starts with the move


class Analysis(NamedTuple):
    moves: list[Scored]  # the best first
    nodes: int
    settled: int  # the nodes after which the best move no longer changed


def analyse(
    position: Position,
    nodes: int = UNLIMITED,
    depth: int = MAX_DEPTH,
    *,
    moves: Sequence[Move] | None = None,
    exact: Collection[Move] = (),
    evaluation: int = FITTED,
    selectivity: Selectivity = Selectivity(),  # noqa: B008
) -> Analysis:
    """Search ever deeper, up to `depth` or `nodes`. The result depends on the arguments alone.

    Parameters
    ----------
    position : Position
        Its history counts: a line that repeats a position, or reaches the 40-move rule, is a draw.
    nodes, depth : int
        The limits. No new depth is begun once half of the nodes are used. Where they run out within a depth,
        the moves that it has finished count.
    moves : sequence of Move, optional
        Those to choose from, by default all. The earlier one wins a tie.
    exact : collection of Move
        Those that need a score of their own. Of any other move but the best, the deep search shows only that it is
        no better. Its score is the lesser of that bound and the score of a shallow search.
    """
    moves = position.legal_moves() if moves is None else moves
    work = _prepared(position, nodes, evaluation, selectivity)
    state = work["selective"]
    roots = state["roots"][: len(moves)]
    roots[:] = [(move.code, 0, 0, move in exact) for move in moves]
    run_search(deepen, work, depth, nodes, *position.board, len(moves), depth)

    by_code, line, scored = {move.code: move for move in moves}, np.empty(MAX_PLY, np.int64), list[Scored]()
    used = min(int(work["nodes"]), nodes)
    for code, score, reached, _ in roots.tolist():
        length = expected_line(work, *position.board, code, line)
        if scored:  # the nodes can run out just after the best move's score has fallen
            score = min(score, scored[0].score)
        scored.append(Scored(by_code[code], score, reached, line_of(line[:length].tolist(), position.side)))
    return Analysis(scored, used, int(state["settled"]))


def _prepared(position: Position, nodes: int, evaluation: int, selectivity: Selectivity) -> Workspace:
    work = workspace(position.rules, evaluation)
    state = work["selective"]
    work["node_limit"], state["tuning"] = nodes, selectivity
    state["mask"] = min(max(1 << (nodes // 2).bit_length(), _SMALLEST_TABLE), TABLE_SIZE) - 1
    for clock, board in enumerate((*position.history, position.board)):
        remember(work, *board, clock)
    return work
