"""Going through a game: the referee's verdict on each move, and the standing after it."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from checkers.move import Move
from checkers.pdn import Game
from checkers.pdn.game import move_number
from checkers.position import Position
from whymove.analysis.findings import Analysis
from whymove.analysis.review.grading import GradedMove, graded
from whymove.analysis.review.standing import Assessment, final_standing, standing
from whymove.common.threads import in_threads
from whymove.games.checkers.estimates import best_move
from whymove.games.estimates import Estimate, Rating

_ADRIFT = 0.3  # the winning chances below which a side has drifted into a loss


def review_moves(
    game: Game, analyse: Callable[[Position], Analysis]
) -> tuple[Assessment, tuple[GradedMove, ...], Position]:
    """The standing at the start, each move with its grade, and the last position."""
    positions, moves = _course(game)
    analyses = list(map(analyse, positions[:-1]))
    estimates = in_threads(Analysis.estimate, analyses, moves)
    outlooks = [_deeper(*pair) for pair in pairwise([None, *estimates, None])]
    standings = list(map(standing, analyses, outlooks[:-1]))
    if outcome := positions[-1].outcome():
        standings.append(final_standing(positions[-1], outcome.result))
    else:
        last = analyse(positions[-1])
        standings.append(
            standing(last, None if last.exact else outlooks[-1] or best_move(last.position).best)
        )
    plies = enumerate(zip(analyses, moves, standings[1:], strict=True), start=1)
    grades = [graded(ply, move_number(game.start, ply), *played) for ply, played in plies]
    if drift := _drift(grades, estimates):
        grades[drift.ply - 1] = replace(drift, drifts=True)
    return standings[0], tuple(grades), positions[-1]


def _course(game: Game) -> tuple[list[Position], list[Move]]:
    positions, moves = [game.start], list[Move]()
    for text in game.moves:
        if positions[-1].outcome():  # nobody claimed the draw, so the count starts again
            positions[-1] = replace(positions[-1], history=())
        moves.append(positions[-1].parse_move(text))
        positions.append(positions[-1].play(text))
    return positions, moves


def _drift(moves: list[GradedMove], estimates: list[Estimate | None]) -> GradedMove | None:
    """The costliest doubtful move of a side that ends up probably lost, although it made no mistake."""
    if not moves or _ADRIFT <= (chances := moves[-1].standing.chances) <= 1 - _ADRIFT:
        return None
    own = [move for move in moves if move.position.side == ("red" if chances < _ADRIFT else "white")]
    losses = {move.ply: one.loss for move in own if (one := estimates[move.ply - 1]) and one.fault}
    if not losses or any(move.is_mistake for move in own):
        return None
    return moves[max(losses, key=losses.__getitem__) - 1]


def _deeper(arriving: Estimate | None, leaving: Estimate | None) -> Rating | None:
    """The best move in a position. The verdicts on the moves into it and out of it have both searched it."""
    if arriving and not (leaving and leaving.depth >= arriving.depth):
        return Rating(1 - arriving.played.chances, arriving.played.line[1:])
    return leaving.best if leaving else None
