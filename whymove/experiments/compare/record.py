"""The two logs of a comparison. Everything else is derived from them, without playing again."""

import csv
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from mining.files.writers import FORMULA
from whymove.experiments.compare.plan import Plan
from whymove.experiments.compare.shadowing import GAME_COLUMNS, decision_columns, shadowed_game
from whymove.records.record import csv_bytes
from whymove.runs.journal import Journal
from whymove.runs.result import Run

GAMES, DECISIONS = "games.csv", "decisions.csv"

Row = dict[str, str]


class Shadowed(NamedTuple):
    """A position with more than one legal move, as the log has it."""

    main: int  # the main agent's place in the plan
    game: int
    ply: int
    played: Row
    shadows: list[Row]  # in the order of the plan


def complete_record(plan: Plan, run: Run) -> None:
    """Play the games that are missing. However that ends, the finished ones are written out."""
    total, logs = plan.games * len(plan.entrants), run.folders.logs
    is_whole = all((logs / name).is_file() for name in (GAMES, DECISIONS)) and len(read_games(logs)) == total
    if is_whole and not run.folders.journal.exists():
        return

    def files(journal: Journal) -> dict[str, str]:
        return {
            DECISIONS: _text(decision_columns(plan.game), journal.column("decisions")),
            GAMES: _text(GAME_COLUMNS, journal.column("summary")),
        }

    cells = _cells(plan)
    with run.schedule(files, ["summary", "decisions"]) as schedule:
        schedule.play([partial(shadowed_game, plan, cells, number) for number in range(total)], "Shadowing")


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
