"""Reviewing the games of a file."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from checkers.pdn import Game, PdnFile, read_pdn
from checkers.picture import status
from checkers.position import Position
from whymove.analysis.findings import Analysis
from whymove.analysis.review.course import review_moves
from whymove.analysis.review.grading import outlook
from whymove.analysis.review.result import GameReview, Review
from whymove.games.checkers.estimates import NODES

MIN_NODES, MAX_NODES = 1_000, 2_000_000


def review_games(
    source: str | Path | Game | Iterable[Game],
    games: int | str | Iterable[int] | None = None,
    *,
    nodes: int = NODES,
    tables: bool = True,
    progress: Callable[[str, int, int], None] | None = None,
) -> Review:
    """Grade each move of a PDN file's games. Print the result, or `.save(folder)` it.

    Parameters
    ----------
    source : str, Path, Game or list of Game
        A PDN file, or games that were read from one.
    games : int, str or list of int, optional
        Only these, by their place in the file, as numbers or as text such as "3,10-12".
    nodes : int
        The budget of the search's first look at each position. With the default, `why_not` gives the same verdicts.
    tables : bool
        Use the endgame tables where they apply, if they are built.
    progress : callable, optional
        Is called with a label, the number of games done and their total.

    Returns
    -------
    Review

    Raises
    ------
    ValueError
        If `nodes` is out of range, or the file or `games` leaves no game to review.
    """
    if not MIN_NODES <= nodes <= MAX_NODES:
        raise ValueError(f"nodes must be from {MIN_NODES:,} to {MAX_NODES:,}, not {nodes:,}")
    if isinstance(source, str | Path):
        name, found = Path(source).stem, read_pdn(source)
    else:
        name, found = "games", PdnFile(_numbered([source] if isinstance(source, Game) else list(source)), [])
    if games is not None:
        picked = str(games) if isinstance(games, int | str) else ",".join(map(str, games))
        name, found = f"{name}-{picked}", _picked(found, picked)

    reviews = []
    for game in found.games:
        reviews.append(_review(game, nodes, tables))
        if progress and found.games[1:]:
            progress("Reviewing", len(reviews), len(found.games))
    return Review(name, tuple(reviews), tuple(found.problems))


def _numbered(games: list[Game]) -> list[Game]:
    """Give each game a number of its own, since those made in Python all have the same."""
    if len({game.number for game in games}) == len(games):
        return games
    return [replace(game, number=number) for number, game in enumerate(games, start=1)]


def _picked(found: PdnFile, picked: str) -> PdnFile:
    total = max([game.number for game in found.games] + [problem.number for problem in found.problems])
    wanted: set[int] = set()
    for part in picked.split(","):
        span = re.fullmatch(r"\s*([0-9]+)\s*(?:-\s*([0-9]+)\s*)?", part)
        if not span or not 1 <= int(span[1]) <= int(span[2] or span[1]) <= total:
            raise ValueError(f"there are games 1 to {total}, so {part!r} picks none; write 3 or 3,10-12")
        wanted.update(range(int(span[1]), int(span[2] or span[1]) + 1))
    games = [game for game in found.games if game.number in wanted]
    problems = [problem for problem in found.problems if problem.number in wanted]
    if not games:
        raise ValueError(str(problems[0]))
    return PdnFile(games, problems)


def _review(game: Game, nodes: int, tables: bool) -> GameReview:
    def analyse(position: Position) -> Analysis:
        return Analysis(position, tables, referee_nodes=nodes)

    start, moves, last = review_moves(game, analyse)
    claim, closing = (None, f"{status(last)}.") if last.outcome() else outlook(analyse(last), nodes)
    return GameReview(game, start, moves, claim, closing)
