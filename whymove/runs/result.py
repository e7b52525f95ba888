"""Running a result that is not a study: its folders, its workers and its schedule of games."""

import gzip
import json
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import whymove
from search.agent import Agent
from whymove.common.files import replacing
from whymove.common.ledger import OccupiedError
from whymove.executor import Executor, open_executor
from whymove.folders import Folders, claim_folders
from whymove.runs.journal import Journal, Row, discard
from whymove.runs.options import RunOptions
from whymove.runs.runner import Batch, Runner, Task, other_agents, sample

JSON = ("played",)  # the one column of a journal that `Schedule.map` fills

Files = Callable[[Journal], Mapping[str, str]]  # writes a journal out, as texts by file name


class Schedule:
    """Numbers games in the order in which they are asked for, so a run that asks again in that order resumes."""

    def __init__(self, runner: Runner, journal: Journal, folders: Folders) -> None:
        self._runner, self._journal, self._folders = runner, journal, folders
        self._asked, self._inherited = 0, journal.kept.copy() if folders.is_inherited else set()

    def play(self, tasks: Sequence[Task], stage: str = "", total: int = 0) -> range:
        """Complete these games, and return their numbers. `total` is for a stage that takes several calls."""
        numbers = range(self._asked, self._asked + len(tasks))
        self._asked = numbers.stop
        batch = Batch(self._journal, numbers, lambda number: tasks[number - numbers.start])
        tried = sample(self._inherited.intersection(numbers))
        if tried and not self._runner.repeats((batch.task(one), self._journal.row(one)) for one in tried):
            raise OccupiedError(
                f"{self._folders.logs} was begun by whymove {self._folders.version}, and its games do not "
                f"come out the same in {whymove.__version__}; choose another name"
            )
        self._runner.play([batch], stage, total or len(tasks))
        return numbers

    def map(self, tasks: Iterable[Callable[[], Any]], stage: str = "", total: int = 0) -> list[Any]:
        """The result of each task, in order, as JSON holds it: a tuple or an array becomes a list."""
        numbers = self.play([partial(_as_json, task) for task in tasks], stage, total)
        return [json.loads(*self._journal.row(number)) for number in numbers]


@dataclass(frozen=True)
class Run:
    folders: Folders
    executor: Executor
    runner: Runner

    @contextmanager
    def schedule(self, files: Files = lambda _: {}, columns: Sequence[str] = JSON) -> Iterator[Schedule]:
        """Play games in this block. However it ends, `files` then hold every game that any run has finished."""
        folders = self.folders
        with closing(Journal(folders.journal, columns)) as journal:
            # A damaged archive only means that its games are played again.
            with suppress(FileNotFoundError, gzip.BadGzipFile, EOFError, zlib.error):
                for number, line in enumerate(gzip.decompress(folders.archive.read_bytes()).splitlines()):
                    if number not in journal.kept:
                        journal.keep(number, (line,))
            try:
                yield Schedule(self.runner, journal, folders)
            except BaseException:
                if not journal.kept:
                    journal.close()
                    discard(folders.journal)
                elif not folders.was_finished:
                    folders.save(files(journal))
                raise
            folders.save(files(journal))
            self.runner.confirm()
            if columns == JSON:
                # Unlike the journal's, the archive's bytes do not depend on which game ended first.
                with replacing(folders.archive) as draft:
                    draft.write_bytes(gzip.compress(b"\n".join(journal.column(*JSON)), 6, mtime=0))
        discard(folders.journal)


@contextmanager
def open_run(
    command: str, settings: Mapping[str, Any], options: RunOptions, players: Iterable[Agent] = ()
) -> Iterator[Run]:
    """Start the workers, and claim folders that are empty or hold this result of these very agents."""
    players = list(players)
    check = partial(_check_players, players)
    with (
        open_executor(options.workers, options.scheduler) as executor,
        claim_folders(options.out, command, settings, options.name, check) as folders,
    ):
        yield Run(folders, executor, Runner(executor, folders.provenance, players, options.progress))


def _check_players(players: list[Agent], folders: Folders) -> None:
    if not folders.has_games:
        folders.provenance.unlink(missing_ok=True)
    elif folders.is_inherited and not folders.provenance.exists():
        return  # the schedule replays a sample of its games
    elif cause := other_agents(folders.provenance, players):
        raise OccupiedError(f"{folders.logs} holds games of these agents, but {cause}; choose another name")


def _as_json(task: Callable[[], Any]) -> Row:
    return (json.dumps(task(), default=lambda array: array.tolist()).encode(),)
