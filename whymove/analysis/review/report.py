"""A review as a page."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from whymove.analysis.review.grading import GradedMove
from whymove.analysis.review.text import move_blocks
from whymove.common.wording import counted, listed
from whymove.report import Answer, Block, Board, Bullets, Folded, Plot, Report, Section, Table
from whymove_base.arrow import Arrow
from whymove_base.state import replay

if TYPE_CHECKING:
    from whymove.analysis.review.result import GameReview, Review

_GAMES, _TURNS, _LISTED = 5, 4, 1000  # games in full, boards for each, and games in the table


def report_of(review: Review) -> Report:
    """Lead with the costliest move of all, and show in full the games that hold the costliest ones."""
    games = sorted(review.games, key=lambda game: -max(map(_coster(game), game.turning_points), default=-1))
    headlines, exhibit = {"In all": _totals(review.games)}, list[Block]()
    if games and games[0].turning_points:
        move = max(games[0].turning_points, key=_coster(games[0]))
        side = move.position.side
        reason = move.explanation.claims[0].text if move.explanation else move.note
        said = f"It is {side}'s move {move.number} in game {games[0].game.number}. {reason}"
        headlines = {"The costliest move": said} | headlines
        arrows, caption = [Arrow(move.move, "doubted")], f"{side.capitalize()} plays {move.move} (orange)."
        if move.better:
            arrows.append(Arrow(move.better))
            caption += f" {move.better} (blue) was better."
        exhibit.append(Board(move.position, arrows, caption, "The costliest move"))
    elif games:
        headlines["Where the record ends"] = f"{games[0].title}. {games[0].closing}"
        exhibit.append(Board(replay(games[0].game.start, games[0].game.moves)[-1], title="The last position"))
    if any(game.turning_points for game in games):
        headlines["How sure this is"] = (
            "A move marked ?? is proven to throw away a win or a draw. Other marks are estimates."
        )
    shown = sorted(games[:_GAMES], key=lambda game: game.game.number)
    return Report(
        f"Review of {review.name}",
        list(headlines.values()),
        [
            *(Section(game.title, list(_game(game))) for game in shown),
            Section("Every game", [_every_game(review.games)] if games[_GAMES:] else []),
            Section(
                "Not read", [Bullets(list(map(str, review.skipped[:_LISTED])))] if review.skipped else []
            ),
        ],
        headlines=headlines,
        exhibit=exhibit,
    )


def _coster(game: GameReview) -> Callable[[GradedMove], float]:
    """Return the function that tells how much of its winning chances a move of this game cost the mover."""
    chances = [game.start.chances, *(move.standing.chances for move in game.moves)]
    return lambda move: (
        (chances[move.ply - 1] - chances[move.ply]) * (1 if move.position.side == "red" else -1)
    )


def _totals(games: Sequence[GameReview]) -> str:
    turns = [move for game in games for move in game.turning_points]
    if not turns:
        return f"No turning point was found in {counted(len(games), 'game')}."
    sides = (f"{sum(move.position.side == side for move in turns):,} by {side}" for side in ("red", "white"))
    return (
        f"{counted(len(turns), 'move')} turned the course of {counted(len(games), 'game')}: {listed(sides)}."
    )


def _game(game: GameReview) -> Iterator[Block]:
    if game.moves:
        yield Plot(game.svg(), "Each side's winning chances, move by move.", f"game-{game.game.number}")
    costliest = sorted(game.turning_points, key=_coster(game))[-_TURNS:]
    for move in game.turning_points:
        if move.explanation and move in costliest:
            yield Answer(move.explanation, f"{move.label} by {move.position.side}")
    yield game.closing
    if game.moves:
        yield Folded("The moves and their grades", move_blocks(game.moves, "How many moves got each grade"))


def _every_game(games: Sequence[GameReview]) -> Table:
    rows = [[game.title, ", ".join(move.label for move in game.turning_points)] for game in games[:_LISTED]]
    caption = f"The first {_LISTED:,} games" if games[_LISTED:] else "Every game"
    return Table(["game", "turning points"], rows, f"{caption}. The annotated PDN has the reasons.", texts=2)
