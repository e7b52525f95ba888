"""Playing the games that a study still lacks.

Each finished game goes into its setting's journal at once. When a setting has them all, they are written out
in order, so that the record does not depend on who finished first, or on how often the study was resumed.
"""

import csv
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial

from checkers.pdn import Game, format_game
from checkers.position import Position
from search.agent import Agent, AgentFailedError
from whymove.executor import Executor
from whymove.files import replacing
from whymove.games import child_seed, play_game
from whymove.journal import Journal, discard
from whymove.progress import Progress
from whymove.study import record
from whymove.study.store import SIDES, Setting, Study, StudyError

JOURNAL = "unfinished.sqlite"
KEPT_GAMES = "unfinished.pdn"
CHECKED_GAMES = 20  # of each setting, when an agent was edited in the middle of a study

Recorded = tuple[str, int, bytes, bytes]  # the setting, the game, and its rows of moves and of candidates


def recorded_game(setting: str, game: int, start: Position, red: Agent, white: Agent, seed: int) -> Recorded:
    """A worker's task: play one game, and return its rows of the two tables."""
    played = play_game(start, red, white, seed)
    moves, candidates = record.played_rows(game, played), record.candidate_rows(game, played)
    return setting, game, record.csv_bytes(moves), record.csv_bytes(candidates)


def play_missing(study: Study, executor: Executor, progress: Progress) -> int:
    """Complete the record, and return the number of games that this took."""
    games = study.plan.games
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
        for name, game, moves, candidates in executor.run(tasks()):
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
    return played


def check_same_play(study: Study, executor: Executor) -> None:
    """Refuse to finish a study with an edited agent, if that plays a sample of the finished games differently."""
    for setting in study.settings:
        if setting.played:
            table, sample = setting.folder / record.MOVES, _spread(range(1, study.plan.games + 1))
            stored = {game: record.read_games(table, game, game).partition(b"\n")[2] for game in sample}
        else:
            with closing(_journal(setting)) as journal:
                sample, rows = _spread(sorted(journal.kept)), journal.column("moves")
                pairs = zip(sorted(journal.kept), rows, strict=True)
                stored = {game: moves for game, moves in pairs if game in sample}
        for _, game, moves, _ in executor.run(map(_task_maker(setting), sample)):
            if moves != stored[game]:
                raise StudyError(
                    f"an agent was edited since {study.folder} was begun, and now plays its finished games "
                    "differently; choose another name"
                )


def _spread(games: Sequence[int]) -> Sequence[int]:
    return games[:: len(games) // (CHECKED_GAMES + 1) + 1]


def _task_maker(setting: Setting) -> Callable[[int], Callable[[], Recorded]]:
    players = [setting.player(side) for side in SIDES]
    if None in players:
        raise StudyError(setting.why_no_player(SIDES[players.index(None)]))
    play = partial(recorded_game, setting.name)
    start, seed = setting.study.start, setting.study.plan.seed
    return lambda game: partial(play, game, start, *players, child_seed(seed, game))


def _journal(setting: Setting) -> Journal:
    return Journal(setting.folder / JOURNAL, ("moves", "candidates"))


def _write_record(setting: Setting, journal: Journal) -> None:
    for name, column in (record.CANDIDATES, "candidates"), (record.MOVES, "moves"):
        with replacing(setting.folder / name) as draft, draft.open("wb") as file:
            file.write(record.csv_bytes([record.HEADERS[name]]))
            file.writelines(journal.column(column))


def _write_kept_games(setting: Setting, journal: Journal) -> None:
    """So that they can be read and mined even if the agent is never mended."""
    if not journal.kept:
        return
    start, players = setting.study.start, {"Black": setting.agents["red"], "White": setting.agents["white"]}
    with (
        replacing(setting.folder / KEPT_GAMES) as draft,
        draft.open("w", encoding="utf-8", newline="") as file,
    ):
        for table in journal.column("moves"):
            rows = list(csv.DictReader(table.decode().splitlines(), record.HEADERS[record.MOVES]))
            moves, tags = tuple(row["move"] for row in rows), {"Round": rows[0]["game"], **players}
            file.write(f"{format_game(Game(start, moves, rows[0]['result'], tags))}\n")


def _discard_spent_journal(setting: Setting) -> None:
    if setting.played:
        discard(setting.folder / JOURNAL)
        (setting.folder / KEPT_GAMES).unlink(missing_ok=True)
