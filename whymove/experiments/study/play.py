"""Playing the games that a study still lacks.

Each finished game goes into its setting's journal at once. When a setting has them all, they are written out
in order, so that the record does not depend on who finished first, or on how often the study was resumed.
"""

import csv
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import partial
from hashlib import sha256
from pathlib import Path

from search.agent import Agent, AgentFailedError
from whymove.agents.own.provenance import Watched, check_not_mixed
from whymove.common.files import replacing
from whymove.common.progress import Progress
from whymove.common.seeds import child_seed
from whymove.executor import Executor
from whymove.records import record
from whymove.records.study import PROVENANCE, Setting, Study, StudyError
from whymove.runs.journal import Journal, discard
from whymove.runs.play import play_game
from whymove_base.state import State

JOURNAL = "unfinished.sqlite"

Recorded = tuple[str, int, bytes, bytes]  # the setting, the game, and its rows of moves and of candidates


def recorded_game(setting: str, game: int, start: State, first: Agent, second: Agent, seed: int) -> Recorded:
    """A worker's task: play one game, and return its rows of the two tables."""
    played = play_game(start, first, second, seed)
    moves, candidates = record.played_rows(game, played), record.candidate_rows(game, played)
    return setting, game, record.csv_bytes(moves), record.csv_bytes(candidates)


def play_missing(study: Study, executor: Executor, progress: Progress) -> int:
    """Complete the record, and return the number of games that this took."""
    games = study.plan.games
    check_not_mixed(study.folder / PROVENANCE)
    watched = Watched(executor, study.folder / PROVENANCE, study.players.values())
    journals: dict[str, Journal] = {}  # of the settings now being played
    total = games * len(study.settings)
    unplayed = {setting.name: setting for setting in study.settings if not setting.played}
    for setting in study.settings:
        _discard_spent_journal(setting)  # a kill may have come just after its record was written
    kept, played = total - games * len(unplayed), 0

    def finish_if_whole(name: str) -> None:
        if len(journals[name].kept) == games:
            with closing(journals.pop(name)) as journal:
                _write_record(unplayed[name], journal)
            _discard_spent_journal(unplayed[name])

    def tasks() -> Iterator[Callable[[], Recorded]]:
        nonlocal kept
        # One setting after another, because a worker's memo of rollouts serves one setting.
        for name, setting in unplayed.items():
            task_for = _task_maker(setting)
            journal = journals[name] = _journal(setting)
            missing = [game for game in range(1, games + 1) if game not in journal.kept]
            kept += len(journal.kept)
            finish_if_whole(name)
            yield from map(task_for, missing)

    try:
        for name, game, moves, candidates in watched.run(tasks()):
            journals[name].keep(game, moves, candidates)
            finish_if_whole(name)
            played += 1
            progress("Playing", kept + played, total)
    except AgentFailedError as error:
        for name, journal in journals.items():
            _write_kept_games(unplayed[name], journal)
        raise AgentFailedError(
            f"{error}. Finished games kept in {study.folder}: {kept + played:,}; the same command resumes"
        ) from None
    finally:
        for journal in journals.values():
            journal.close()
    watched.confirm()
    return played


def plays_the_same(study: Study, executor: Executor) -> bool:
    """Whether the agents, as they are now, play every finished game again as it is stored. If so it is theirs."""
    trial = Watched(executor, study.folder / PROVENANCE, study.players.values(), trial=True)
    for setting in study.settings:
        stored = _finished_games(setting)
        for _, game, *tables in trial.run(map(_task_maker(setting), stored)):
            if _digests(tables) != stored[game]:
                return False
    trial.save()
    return True


def _finished_games(setting: Setting) -> dict[int, list[bytes]]:
    if setting.played:
        setting.check_whole()
        paths = [setting.folder / table for table in record.TABLES]
        return {
            game: _digests(record.read_games(path, game, game).partition(b"\n")[2] for path in paths)
            for game in range(1, setting.study.plan.games + 1)
        }
    if not (setting.folder / JOURNAL).exists():
        return {}
    with closing(_journal(setting)) as journal:
        tables = zip(journal.column("moves"), journal.column("candidates"), strict=True)
        return dict(zip(sorted(journal.kept), map(_digests, tables), strict=True))


def _digests(tables: Iterable[bytes]) -> list[bytes]:
    return [sha256(rows).digest() for rows in tables]


def write_unfinished(study: Study) -> None:
    """Make the finished games of a study that is left behind readable."""
    for setting in study.settings:
        if not setting.played and (setting.folder / JOURNAL).exists():
            with closing(_journal(setting)) as journal:
                _write_kept_games(setting, journal)


def _task_maker(setting: Setting) -> Callable[[int], Callable[[], Recorded]]:
    sides = setting.study.game.sides
    players = [setting.player(side) for side in sides]
    if None in players:
        raise StudyError(setting.why_no_player(sides[players.index(None)]))
    play = partial(recorded_game, setting.name)
    start, seed = setting.study.start, setting.study.plan.seed
    return lambda game: partial(play, game, start, *players, child_seed(seed, game))


def _journal(setting: Setting) -> Journal:
    return Journal(setting.folder / JOURNAL, ("moves", "candidates"))


def _write_record(setting: Setting, journal: Journal) -> None:
    for name, column in (record.CANDIDATES, "candidates"), (record.MOVES, "moves"):
        with replacing(setting.folder / name) as draft, draft.open("wb") as file:
            file.write(record.csv_bytes([record.header(setting.study.game, name)]))
            file.writelines(journal.column(column))


def _write_kept_games(setting: Setting, journal: Journal) -> None:
    """So that they can be read and mined even if the agent is never mended."""
    if not journal.kept:
        return
    game, start = setting.study.game, setting.study.start
    with (
        replacing(_kept_games(setting)) as draft,
        draft.open("w", encoding="utf-8", newline="") as file,
    ):
        for table in journal.column("moves"):
            rows = list(
                csv.DictReader(table.decode().splitlines(), record.header(setting.study.game, record.MOVES))
            )
            moves, tags = tuple(row["move"] for row in rows), {"Round": rows[0]["game"], **setting.agents}
            file.write(f"{game.format_game(start, moves, rows[0]['result'], tags)}\n")


def _kept_games(setting: Setting) -> Path:
    return (setting.folder / setting.study.game.games_file).with_stem("unfinished")


def _discard_spent_journal(setting: Setting) -> None:
    if setting.played:
        discard(setting.folder / JOURNAL)
        _kept_games(setting).unlink(missing_ok=True)
