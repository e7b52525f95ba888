"""Playing the games that a study still lacks.

Each finished game goes into its setting's journal at once. When a setting has them all, they are written out
in order, so that the record does not depend on who finished first, or on how often the study was resumed.
"""

import csv
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from search.agent import Agent, AgentFailedError
from whymove.common.files import replacing
from whymove.common.progress import Progress, silent
from whymove.common.seeds import child_seed
from whymove.executor import Executor
from whymove.records import record
from whymove.records.study import PROVENANCE, Setting, Study, StudyError
from whymove.runs.journal import Journal, Row, discard
from whymove.runs.play import play_game
from whymove.runs.runner import Batch, Runner, Task, sample
from whymove_base.state import State

JOURNAL = "unfinished.sqlite"
_STAGE = "Playing"


def recorded_game(game: int, start: State, first: Agent, second: Agent, seed: int) -> Row:
    """Play one game, and return its rows of moves and of candidates."""
    played = play_game(start, first, second, seed)
    return record.csv_bytes(record.played_rows(game, played)), record.csv_bytes(
        record.candidate_rows(game, played)
    )


def play_missing(study: Study, executor: Executor, progress: Progress) -> int:
    """Complete the record, and return the number of games that this took."""
    games, runner = study.plan.games, _runner(study, executor, progress)
    unplayed = [setting for setting in study.settings if not setting.played]
    runner.done[_STAGE] = games * (len(study.settings) - len(unplayed))
    for setting in study.settings:
        _discard_spent_journal(setting)  # a kill may have come just after its record was written

    def batches(journals: ExitStack) -> Iterator[Batch]:
        # The settings take turns, because a worker's memo of rollouts serves one setting.
        for setting in unplayed:
            task, journal = _task_maker(setting), journals.enter_context(closing(_journal(setting)))
            yield Batch(journal, range(1, games + 1), task, partial(_write_record, setting, journal))

    try:
        with ExitStack() as journals:
            runner.play(batches(journals), _STAGE, games * len(study.settings), "; the same command resumes")
    except AgentFailedError:
        write_unfinished(study)
        raise
    runner.confirm()
    return runner.played


def plays_the_same(study: Study, executor: Executor, every_game: bool) -> bool:
    """Whether a sample of the finished games, or `every_game`, comes out as stored when it is played again."""

    def games() -> Iterator[tuple[Task, Row]]:
        choose = sorted if every_game else sample
        for setting in study.settings:
            if setting.played:
                setting.check_whole()
                numbers, task = choose(range(1, study.plan.games + 1)), _task_maker(setting)
                yield from ((task(game), record.stored_rows(setting.folder, game)) for game in numbers)
            elif (setting.folder / JOURNAL).exists():
                with closing(_journal(setting)) as journal:
                    task = _task_maker(setting)
                    yield from ((task(game), journal.row(game)) for game in choose(journal.kept))

    return _runner(study, executor).repeats(games(), adopt=every_game)


def write_unfinished(study: Study) -> None:
    """Write out the games of each unfinished setting, so that they can be read even if it is never finished."""
    game, start = study.game, study.start
    for setting in study.settings:
        if setting.played or not (setting.folder / JOURNAL).exists():
            continue
        with closing(_journal(setting)) as journal:
            if not journal.kept:
                continue
            with (
                replacing(_kept_games(setting)) as draft,
                draft.open("w", encoding="utf-8", newline="") as file,
            ):
                for table in journal.column("moves"):
                    rows = list(
                        csv.DictReader(table.decode().splitlines(), record.header(game, record.MOVES))
                    )
                    moves, tags = [row["move"] for row in rows], {"Round": rows[0]["game"], **setting.agents}
                    file.write(f"{game.format_game(start, moves, rows[0]['result'], tags)}\n")


def _runner(study: Study, executor: Executor, progress: Progress = silent) -> Runner:
    return Runner(executor, study.folder / PROVENANCE, study.players.values(), progress)


def _task_maker(setting: Setting) -> Callable[[int], Task]:
    sides = setting.study.game.sides
    players: list[Any] = [setting.player(side) for side in sides]
    if None in players:
        raise StudyError(setting.why_no_player(sides[players.index(None)]))
    first, second = players
    start, seed = setting.study.start, setting.study.plan.seed
    return lambda game: partial(recorded_game, game, start, first, second, child_seed(seed, game))


def _journal(setting: Setting) -> Journal:
    return Journal(setting.folder / JOURNAL, ("moves", "candidates"))


def _write_record(setting: Setting, journal: Journal) -> None:
    candidates = record.candidates_table(partial(journal.column, "candidates"))
    moves = chain(
        [record.csv_bytes([record.header(setting.study.game, record.MOVES)])], journal.column("moves")
    )
    for name, parts in (record.CANDIDATES, candidates), (record.MOVES, moves):
        with replacing(setting.folder / name) as draft, draft.open("wb") as file:
            file.writelines(parts)
    journal.close()
    _discard_spent_journal(setting)


def _kept_games(setting: Setting) -> Path:
    return (setting.folder / setting.study.game.games_file).with_stem("unfinished")


def _discard_spent_journal(setting: Setting) -> None:
    if setting.played:
        discard(setting.folder / JOURNAL)
        _kept_games(setting).unlink(missing_ok=True)
