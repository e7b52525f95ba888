"""The two files that are a setting's record: writing a game into them, and finding it again."""

import csv
import io
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from search.decision import Candidate, Decision
from whymove.games import Game, game_of
from whymove.records.movetable import STUDY_COLUMNS
from whymove_base.state import Outcome, State

MOVES, CANDIDATES = "moves.csv", "candidates.csv"
TABLES = MOVES, CANDIDATES
_CANDIDATE_COLUMNS = ("game", "ply", "agent", "move", "visits", "value", "error", "proof", "plies", "line")


class Turn(NamedTuple):
    agent: str  # the short name
    seed: int
    decision: Decision


class PlayedGame(NamedTuple):
    positions: tuple[Any, ...]  # the start, and the State after each turn
    turns: tuple[Turn, ...]
    outcome: Outcome


def header(game: Game, table: str) -> tuple[str, ...]:
    """The columns of moves.csv or candidates.csv."""
    return (*game.columns, *STUDY_COLUMNS) if table == MOVES else _CANDIDATE_COLUMNS


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(float(value), 6) + 0.0  # adding turns -0.0 into 0.0


def played_rows(number: int, game: PlayedGame) -> Iterator[tuple]:
    ending, rows = game.outcome.reason, game_of(game.positions[0]).rows(number, game.positions)
    for row, (agent, seed, decision) in zip(rows, game.turns, strict=True):
        figures = decision.budget_used, decision.settled, decision.chosen.value
        yield *row, ending, agent, seed, decision.iterations, *map(_rounded, figures)


def candidate_rows(number: int, game: PlayedGame) -> Iterator[tuple]:
    for ply, (agent, _, decision) in enumerate(game.turns, start=1):
        for option in decision.candidates:
            sampled = option.visits, _rounded(option.value), _rounded(option.error)
            yield number, ply, agent, option.move, *sampled, option.proof, option.plies, " ".join(option.line)


def recorded_decision(position: State, played: dict[str, str], options: list[dict[str, Any]]) -> Decision:
    """The decision that one row of moves, and its rows of candidates, were written from."""
    candidates = tuple(
        Candidate(
            position.parse_move(option["move"]),
            visits=int(option["visits"]),
            value=float(option["value"]) if option["value"] else None,
            line=tuple(option["line"].split()),
            error=float(option["error"]) if option["error"] else None,
            proof=option["proof"] or None,
            plies=int(option["plies"]) if option["plies"] else None,
        )
        for option in options
    )
    effort = int(played["iterations"]), float(played["budget_used"]), float(played["settled"])
    return Decision(position.parse_move(played["move"]), candidates, *effort)


def read_games(path: Path, first: int, last: int) -> bytes:
    """The header and the rows of games `first` to `last`. Rows are in order, so bisection finds them."""
    with path.open("rb") as file:
        header = file.readline()
        size = file.seek(0, io.SEEK_END)

        def row_after(offset: int) -> int:
            file.seek(offset)
            file.readline()
            return file.tell()

        def game_after(offset: int) -> int:
            row_after(offset)
            return int(file.readline().partition(b",")[0] or last + 1)

        start, stop = (
            row_after(bisect_left(range(size), game, key=game_after)) for game in (first, last + 1)
        )
        file.seek(start)
        return header + file.read(stop - start)


def read_game(path: Path, game: int) -> list[dict[str, str]]:
    """Raises ValueError if the text is not that of a record, or stops in mid-row."""
    if not (rows := read_games(path, game, game)).endswith(b"\n"):
        raise ValueError
    try:
        return list(csv.DictReader(rows.decode().splitlines()))
    except csv.Error:
        raise ValueError from None
