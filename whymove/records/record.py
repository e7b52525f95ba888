"""The two files that are a setting's record: writing a game into them, and finding it again."""

import csv
import io
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from search.decision import Candidate, Decision
from whymove.games import Game, game_of
from whymove.records.movetable import STUDY_COLUMNS
from whymove_base.state import Outcome, State

MOVES, CANDIDATES = "moves.csv", "candidates.csv"
TABLES = MOVES, CANDIDATES
_CANDIDATE_COLUMNS = ("game", "ply", "agent", "move", "visits", "value", "error", "proof", "plies", "line")
# These follow in candidates.csv if any decision of the setting has either.
PRIOR_COLUMNS = ("prior", "sampled")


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
    """Yield a game's rows of candidates.csv. They have the `PRIOR_COLUMNS` only if this game needs them."""
    decisions = [turn.decision for turn in game.turns]
    is_wide = any(one.sampled for one in decisions) or any(
        option.prior is not None for one in decisions for option in one.candidates
    )
    for ply, (agent, _, decision) in enumerate(game.turns, start=1):
        for option in decision.candidates:
            figures = option.visits, _rounded(option.value), _rounded(option.error)
            row = number, ply, agent, option.move, *figures, option.proof, option.plies, " ".join(option.line)
            if is_wide:
                yield (
                    *row,
                    _rounded(option.prior),
                    1 if decision.sampled and option.move == decision.move else None,
                )
            else:
                yield row


def candidates_table(games: Callable[[], Iterable[bytes]]) -> Iterator[bytes]:
    """Yield candidates.csv in parts. Each call of `games` gives every game's `candidate_rows`, as bytes."""
    has_priors = any(map(_is_wide, games()))
    yield csv_bytes([_CANDIDATE_COLUMNS + PRIOR_COLUMNS if has_priors else _CANDIDATE_COLUMNS])
    for rows in games():
        yield rows.replace(b"\n", b",,\n") if has_priors and not _is_wide(rows) else rows


def stored_rows(folder: Path, game: int) -> tuple[bytes, bytes]:
    """Read a game's rows of both tables, as `played_rows` and `candidate_rows` gave them."""
    moves, candidates = (read_games(folder / table, game, game).partition(b"\n")[2] for table in TABLES)
    if _is_wide(candidates) and candidates.count(b",,\n") == candidates.count(b"\n"):
        candidates = candidates.replace(b",,\n", b"\n")
    return moves, candidates


def _is_wide(rows: bytes) -> bool:
    return len(next(csv.reader([rows[: rows.find(b"\n")].decode()]))) > len(_CANDIDATE_COLUMNS)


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
            prior=float(option["prior"]) if option.get("prior") else None,
        )
        for option in options
    )
    effort = int(played["iterations"]), float(played["budget_used"]), float(played["settled"])
    sampled = any(option.get("sampled") for option in options)
    return Decision(position.parse_move(played["move"]), candidates, *effort, sampled=sampled)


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
    """Read one game's rows. Raises ValueError if the text is not that of a record, or stops in mid-row."""
    if not (rows := read_games(path, game, game)).endswith(b"\n"):
        raise ValueError
    try:
        return list(csv.DictReader(rows.decode().splitlines()))
    except csv.Error:
        raise ValueError from None
