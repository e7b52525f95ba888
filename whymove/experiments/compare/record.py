"""The two logs of a comparison. Everything else is derived from them, without playing again."""

import csv
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from mining.files.writers import FORMULA
from whymove.agents.own.provenance import Watched
from whymove.common.progress import Progress
from whymove.executor import Executor
from whymove.experiments.compare.plan import Plan
from whymove.experiments.compare.shadowing import GAME_COLUMNS, decision_columns, shadowed_game
from whymove.folders import Folders
from whymove.records.record import csv_bytes
from whymove.runs.journal import discard, kept_games

GAMES, DECISIONS = "games.csv", "decisions.csv"

Row = dict[str, str]


class Shadowed(NamedTuple):
    """A position with more than one legal move, as the log has it."""

    main: int  # the main agent's place in the plan
    game: int
    ply: int
    played: Row
    shadows: list[Row]  # in the order of the plan


def complete_record(plan: Plan, folders: Folders, executor: Executor, progress: Progress) -> None:
    """Play the games that are missing. However that ends, the finished ones are written out."""
    total = plan.games * len(plan.entrants)
    if all((folders.logs / name).is_file() for name in (GAMES, DECISIONS)) and (
        len(read_games(folders.logs)) == total
    ):
        discard(folders.journal)  # left by a kill just after the last game was saved
        return
    watched = Watched(executor, folders.provenance, plan.players)
    with kept_games(folders, ["summary", "decisions"]) as journal:
        missing = [number for number in range(total) if number not in journal.kept]
        try:
            for finished in watched.run(partial(shadowed_game, plan, _cells(plan), one) for one in missing):
                journal.keep(*finished)
                progress("Shadowing", len(journal.kept), total)
        finally:
            if journal.kept:
                # The games come last, since their number tells whether the record is whole.
                folders.save({DECISIONS: _text(decision_columns(plan.game), journal.column("decisions"))})
                folders.save({GAMES: _text(GAME_COLUMNS, journal.column("summary"))})
    watched.confirm()


def read_games(folder: Path) -> list[Row]:
    return list(_rows(folder / GAMES))


def read_positions(plan: Plan, folder: Path) -> Iterator[Shadowed]:
    places = {cell: place for place, cell in enumerate(_cells(plan))}
    for (main, game, ply), rows in groupby(_rows(folder / DECISIONS), itemgetter("main", "game", "ply")):
        played, *shadows = rows
        if shadows:
            yield Shadowed(places[main], int(game), int(ply), played, shadows)


def _cells(plan: Plan) -> list[str]:
    """The names, made safe for a spreadsheet."""
    return [f"'{name}" if FORMULA.match(name) else name for name in plan.names]


def _text(header: tuple[str, ...], parts: Iterator[bytes]) -> str:
    return b"".join([csv_bytes([header]), *parts]).decode()


def _rows(path: Path) -> Iterator[Row]:
    with path.open(encoding="utf-8", newline="") as file:
        yield from csv.DictReader(file)
