"""What `review` prints."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING

from whymove.analysis.review.grading import GRADES, GradedMove
from whymove.common.terminal import aligned, counted

if TYPE_CHECKING:
    from whymove.analysis.review.result import GameReview, Review

IN_FULL = 5  # a file of more games gets a line for each
WIDTH = 100


def review_lines(review: Review) -> Iterator[str]:
    in_full = len(review.games) <= IN_FULL
    for game in review.games:
        yield from [*game_lines(game), ""] if in_full else [f"{game.title}: {_in_brief(game)}"]
    yield from (f"Skipped {problem}" for problem in review.skipped)
    plies = counted(sum(len(game.moves) for game in review.games), "ply", "plies")
    turns = counted(sum(len(game.turning_points) for game in review.games), "turning point")
    skipped = f"; {len(review.skipped):,} skipped" if review.skipped else ""
    yield f"Reviewed {counted(len(review.games), 'game')} ({plies}, {turns}){skipped}."
    if not in_full and any(game.turning_points for game in review.games):
        yield "?? is proven and ? is an estimate. The reasons are in the annotated PDN; --game N prints them."


def game_lines(game: GameReview) -> Iterator[str]:
    yield game.title
    if game.moves:
        yield from (line.replace("_", " ") for line in _paragraph(" ".join(map(_listed, game.moves))))
        counts = [[side, *map(str, game.grades(side).values())] for side in ("red", "white")]
        yield from ["", *aligned([["", *GRADES], *counts])]
        if not game.turning_points:
            yield from ["", "No turning point was found."]
    for move in game.moves:
        if move.explanation:
            yield from _paragraph(f"{move.label} {move.note}", "    ")
    yield from _paragraph(game.closing)


def _listed(move: GradedMove) -> str:
    """Tied to its number, so that no line ends between them."""
    number, written = move.label.split()
    return f"{number}_{written}" if move.position.side == "red" or move.ply == 1 else written


def _paragraph(text: str, indent: str = "") -> list[str]:
    return ["", *textwrap.wrap(text, WIDTH, subsequent_indent=indent, break_on_hyphens=False)]


def _in_brief(game: GameReview) -> str:
    if not game.moves:
        return game.closing
    return ", ".join(move.label for move in game.turning_points) or "no turning point found"
