"""The one runner: it plays the numbered games that a journal lacks, and keeps each as soon as it ends."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple, TypeVar

from search.agent import Agent, AgentFailedError
from whymove.agents.own import provenance
from whymove.common.progress import Progress, silent
from whymove.executor import Executor
from whymove.runs.journal import Journal, Row

Key = TypeVar("Key")
Task = Callable[[], Row]  # plays one game on a worker

SAMPLE = 20  # the games of a batch that a new version of whymove must repeat before it goes on


class Batch(NamedTuple):
    """Games that go into one journal."""

    journal: Journal
    numbers: range
    task: Callable[[int], Task]  # for the game with this number
    finish: Callable[[], None] = lambda: None  # is called once the journal has them all


class Runner:
    """Plays games on an executor. `path` is the file that records what own agents read and decided."""

    def __init__(
        self, executor: Executor, path: Path, players: Iterable[Agent], progress: Progress = silent
    ) -> None:
        self._executor, self._path, self._players, self._progress = executor, path, list(players), progress
        self._watched = provenance.Watched(executor, path, self._players)
        self.done = Counter[str]()  # the finished games of each stage, stored ones included
        self.played = 0

    def play(self, batches: Iterable[Batch], stage: str = "", total: int = 0, advice: str = "") -> None:
        """Play the missing games. No worker waits between batches. `advice` follows the error of a failing agent."""
        provenance.check_not_mixed(self._path)
        begun: list[Batch] = []
        missing = Counter[int]()

        def tasks() -> Iterator[Callable[[], tuple[tuple[int, int], Row]]]:
            for place, batch in enumerate(batches):
                numbers = [number for number in batch.numbers if number not in batch.journal.kept]
                begun.append(batch)
                missing[place] = len(numbers)
                self.done[stage] += len(batch.numbers) - len(numbers)
                if not numbers:
                    batch.finish()
                yield from (partial(_keyed, (place, number), batch.task(number)) for number in numbers)

        try:
            for (place, number), row in self._watched.run(tasks()):
                begun[place].journal.keep(number, row)
                missing[place] -= 1
                if not missing[place]:
                    begun[place].finish()
                self.played += 1
                self.done[stage] += 1
                if stage:
                    self._progress(stage, self.done[stage], total)
        except AgentFailedError as error:
            kept = f"Finished games kept in {self._path.parent}: {self.done.total():,}"
            advice = "" if isinstance(error, provenance.AgentChangedError) else advice
            raise type(error)(f"{error}. {kept}{advice}" if self.done.total() else str(error)) from None

    def repeats(self, games: Iterable[tuple[Task, Row]], adopt: bool = False) -> bool:
        """Whether each task gives its stored row again. If so, `adopt` makes the games those of the present agents."""
        watched = provenance.Watched(self._executor, self._path, self._players, trial=True)
        tasks = (partial(_keyed, _digest(row), task) for task, row in games)
        if not all(stored == _digest(row) for stored, row in watched.run(tasks)):
            return False
        if adopt:
            watched.save()
        return True

    def confirm(self) -> None:
        """Refuse the games of an agent that changed meanwhile. Call it after the last game."""
        self._watched.confirm()


def sample(numbers: Iterable[int]) -> Sequence[int]:
    """Up to `SAMPLE` of these numbers, evenly spread."""
    ordered = sorted(numbers)
    size = min(SAMPLE, len(ordered))
    return [ordered[place * len(ordered) // size] for place in range(size)]


def other_agents(path: Path, players: Iterable[Agent]) -> str | None:
    """Why the stored games are not those of `players` as they are now, as a clause. None if they are."""
    return provenance.difference(provenance.read_provenance(path), players)


def _keyed(key: Key, task: Task) -> tuple[Key, Row]:
    return key, task()


def _digest(row: Row) -> list[bytes]:
    return [sha256(column).digest() for column in row]
