"""Playing the games that a study still lacks.

Each finished game goes into its setting's journal at once. When a setting has them all, they are written out
in order, so that the record does not depend on who finished first, or on how often the study was resumed.
"""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial

from checkers.position import Position
from search.agent import Agent
from whymove.agents import agent
from whymove.executor import Executor
from whymove.files import replacing
from whymove.games import child_seed, play_game
from whymove.study import record
from whymove.study.store import SIDES, Progress, Setting, Study

JOURNAL = "unfinished.sqlite"


class Journal:
    """The finished games of a setting that is not finished. SQLite keeps each whole or not at all."""

    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        setting.folder.mkdir(exist_ok=True)
        self._games = sqlite3.connect(setting.folder / JOURNAL, isolation_level=None)
        # Exclusive locking lets the write-ahead log work on network drives too.
        self._games.executescript(
            "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "CREATE TABLE IF NOT EXISTS games (game INTEGER PRIMARY KEY, moves BLOB, candidates BLOB)"
        )
        kept = {game for (game,) in self._games.execute("SELECT game FROM games")}
        self.missing = set(range(1, setting.study.plan.games + 1)) - kept

    def keep(self, game: int, moves: bytes, candidates: bytes) -> None:
        self._games.execute("INSERT INTO games VALUES (?, ?, ?)", (game, moves, candidates))
        self.missing.remove(game)

    def write_record(self) -> None:
        for name, column in (record.CANDIDATES, "candidates"), (record.MOVES, "moves"):
            with replacing(self._setting.folder / name) as draft, draft.open("wb") as file:
                file.write(record.csv_bytes([record.HEADERS[name]]))
                file.writelines(
                    rows for (rows,) in self._games.execute(f"SELECT {column} FROM games ORDER BY game")
                )
                file.flush()
                os.fsync(file.fileno())  # the journal is about to go

    def close(self) -> None:
        self._games.close()
        _discard_spent_journal(self._setting)


def _discard_spent_journal(setting: Setting) -> None:
    if setting.played:
        for path in setting.folder.glob(f"{JOURNAL}*"):
            path.unlink()


def recorded_game(
    setting: str, game: int, start: Position, red: Agent, white: Agent, seed: int
) -> tuple[str, int, bytes, bytes]:
    """A worker's task: play one game, and return its rows of the two tables."""
    played = play_game(start, red, white, seed)
    moves, candidates = record.played_rows(game, played), record.candidate_rows(game, played)
    return setting, game, record.csv_bytes(moves), record.csv_bytes(candidates)


def play_missing(study: Study, executor: Executor, progress: Progress) -> int:
    """Complete the record, and return the number of games that this took."""
    plan, start = study.plan, study.start
    journals: dict[str, Journal] = {}  # of the settings now being played
    total = plan.games * len(study.settings)
    unplayed = [setting for setting in study.settings if not setting.played]
    for setting in study.settings:
        _discard_spent_journal(setting)  # a kill may have come just after its record was written
    kept, played = total - plan.games * len(unplayed), 0

    def finish_if_whole(name: str) -> None:
        if not journals[name].missing:
            with closing(journals.pop(name)) as journal:
                journal.write_record()

    def tasks() -> Iterator[Callable[[], tuple[str, int, bytes, bytes]]]:
        nonlocal kept
        # One setting after another, because a worker's memo of rollouts serves one setting.
        for setting in unplayed:
            journal = journals[setting.name] = Journal(setting)
            missing = sorted(journal.missing)
            kept += plan.games - len(missing)
            finish_if_whole(setting.name)
            red, white = (agent(setting.agents[side]) for side in SIDES)
            for game in missing:
                yield partial(
                    recorded_game, setting.name, game, start, red, white, child_seed(plan.seed, game)
                )

    try:
        for name, game, moves, candidates in executor.run(tasks()):
            journals[name].keep(game, moves, candidates)
            finish_if_whole(name)
            played += 1
            progress("Playing", kept + played, total)
    except sqlite3.Error as error:
        raise OSError(f"cannot keep the games in {study.folder / '*' / JOURNAL}: {error}") from error
    finally:
        for journal in journals.values():
            journal.close()
    return played
