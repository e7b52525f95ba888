"""Deciding whether a stored result is that of an own agent as it is now.

Beside each result lies what its own agents read, and a sample of what they decided. The result is an agent's only
if those files are unchanged and the agent makes those decisions again. The sample stands in for all that cannot be
watched, such as a file that C code reads.
"""

import json
import logging
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from time import monotonic
from typing import NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from search.agent import Agent, AgentFailedError
from search.decision import Decision
from whymove.agents.own.agent import Observed, OwnAgent, observing
from whymove.agents.own.reads import Read, changed_file, digest_of_file, inputs
from whymove.common.files import write_text
from whymove.executor import Executor
from whymove.games import game_named, game_of
from whymove_base.state import State

Result = TypeVar("Result")

FORMAT = 1
SAMPLE = 48  # decisions of each agent
_QUICK_SAMPLE, _QUICK_SECONDS = 6, 0.5  # a question replays at least so many, and more for so long
_CHANCE_ROUNDS, _CHANCE_SECONDS = 50, 5  # a rare random move takes many decisions to show again
_SCREENING_SECONDS = 0.25  # for which an agent that has repeated its sample goes on doing so

_DOUBTS = {
    "chance": "has a source of chance of its own, a clock or a memory",
    "changed": "changed while those games were played",
}


class AgentChangedError(AgentFailedError):
    """An own agent is no longer the one that began the run, so the same command would not resume it."""


class SampledDecision(NamedTuple):
    """One decision, in the plain values that JSON holds."""

    seed: int
    rules: str
    position: str  # as `Game.serialize` writes it
    move: str
    figures: tuple[float | None, ...]  # each legal move's visits, value and prior

    @classmethod
    def of(cls, position: State, seed: int, decision: Decision) -> "SampledDecision":
        game = game_of(position)
        return cls(seed, game.name, game.serialize(position), str(decision.move), _figures(decision))

    def question(self) -> tuple[State, int]:
        """The arguments of `decide`."""
        return game_named(self.rules, trusted=False).deserialize(self.position), self.seed

    def agrees_with(self, decision: Decision) -> bool:
        """Whether a decision is this one, but for the last digits, which vary with a network's number of threads."""
        figures = _figures(decision)
        return (self.move, len(self.figures)) == (str(decision.move), len(figures)) and all(
            one == two or (one is not None and two is not None and math.isclose(one, two, **_TOLERANCE))
            for one, two in zip(self.figures, figures, strict=True)
        )


_TOLERANCE = {"rel_tol": 1e-4, "abs_tol": 1e-5}


def _figures(decision: Decision) -> tuple[float | None, ...]:
    return tuple(
        figure for option in decision.candidates for figure in (option.visits, option.value, option.prior)
    )


@dataclass
class Provenance:
    """What one agent read and decided for a result."""

    files: list[Read] = field(default_factory=list)
    decisions: list[SampledDecision] = field(default_factory=list)
    doubt: str = ""  # a key of `_DOUBTS`


def own_agents(players: Iterable[Agent]) -> dict[str, OwnAgent]:
    """The own agents among these players and in their portfolios, by spec."""
    members = (member for player in players for member in getattr(player, "members", [player]))
    return {member.spec: member for member in members if isinstance(member, OwnAgent)}


def read_provenance(path: Path) -> dict[str, Provenance] | None:
    """Each agent's provenance by its spec, or None if the file is missing or damaged."""
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            return None
        return {
            spec: Provenance(
                [(str(file), str(digest)) for file, digest in one["files"]],
                [
                    SampledDecision._make(tuple(x) if type(x) is list else x for x in row)
                    for row in one["decisions"]
                ],
                one["doubt"] and {doubt: doubt for doubt in _DOUBTS}[one["doubt"]],
            )
            for spec, one in stored["agents"].items()
        }
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return None


def difference(
    stored: dict[str, Provenance] | None, players: Iterable[Agent], quick: bool = False
) -> str | None:
    """Why a result is not these agents', as a clause, or None if it is. `quick` replays less of the sample."""
    for spec, player in own_agents(players).items():
        if stored is None:
            return f"it is not known what {player.name} read then"
        if (one := stored.get(spec)) is None:  # it had not played yet
            continue
        if one.doubt:
            return f"{player.name} {_DOUBTS[one.doubt]}"
        if file := _edited_file(player, one.files):
            return f"{file} has changed since"
        if not (_repeats_quickly if quick else _repeats)(player, one.decisions):
            return f"{player.name} now decides differently"
    return None


def _edited_file(player: OwnAgent, earlier: Iterable[Read] = ()) -> str | None:
    """A file that is no longer as the agent read it, earlier or while it was loaded."""
    read = inputs([*earlier, *player.reads])
    return changed_file(
        [*read, *((file, digest_of_file(Path(player.recipe.folder, file))) for file, _ in read)]
    )


def check_not_mixed(path: Path) -> None:
    """Refuse a result whose agent changed under it, even if no agent is named now."""
    for spec, one in (read_provenance(path) or {}).items():
        if one.doubt == "changed":
            raise AgentChangedError(
                f"{path.parent} may hold the games of two agents, as {spec} {_DOUBTS[one.doubt]}"
            )


def _repeats(player: OwnAgent, decisions: Sequence[SampledDecision], seconds: float = math.inf) -> bool:
    deadline, question = monotonic() + seconds, cache(SampledDecision.question)
    try:
        for done, one in enumerate(decisions):
            if done >= _QUICK_SAMPLE and monotonic() > deadline:
                break
            if not one.agrees_with(player.decide(*question(one))):
                return False
    except (ValueError, TypeError):  # it fails where it did not, or the sample is damaged
        return False
    return True


_repeated: WeakKeyDictionary[OwnAgent, dict[str, bool]] = WeakKeyDictionary()


def _repeats_quickly(player: OwnAgent, decisions: Sequence[SampledDecision]) -> bool:
    """Whether the agent repeats its first sampled decisions. The answer is cached, as the page asks at every click."""
    known, key = _repeated.setdefault(player, {}), repr(decisions)
    if key not in known:
        known[key] = _repeats(player, decisions, _QUICK_SECONDS)
    return known[key]


def _is_erratic(player: OwnAgent, decisions: Sequence[SampledDecision]) -> bool:
    """Whether an agent that did not repeat its sample answers one question in two ways, in one process or two."""
    first, second = player.restarted(), player.restarted()
    answers = []
    for one in decisions:
        question = one.question()
        answers.append((question, SampledDecision.of(*question, first.decide(*question))))
        if not answers[-1][1].agrees_with(second.decide(*question)):
            return True
    if all(one.agrees_with(first.decide(*one.question())) for one in decisions):
        return True  # It has just failed to repeat these very decisions.
    deadline = monotonic() + _CHANCE_SECONDS
    for _ in range(_CHANCE_ROUNDS):
        answers.reverse()  # An agent with a memory answers differently in another order.
        if not all(answer.agrees_with(second.decide(*question)) for question, answer in answers):
            return True
        if monotonic() > deadline:
            break
    return False


class Watched:
    """An executor that keeps the provenance of its tasks' results in a file, and yields none of a changed agent."""

    def __init__(self, executor: Executor, path: Path, players: Iterable[Agent], trial: bool = False) -> None:
        """A `trial` starts from nothing, and leaves the file alone until `save`."""
        self._executor, self._path, self._trial = executor, path, trial
        self._players = own_agents(players)
        self._stored = ({} if trial else read_provenance(path)) or {}
        self._played: set[str] = set()
        for spec, player in self._players.items():
            if file := _edited_file(player):
                raise AgentChangedError(f"{file} has changed since agent {spec} was loaded; load it again")

    def run(self, tasks: Iterable[Callable[[], Result]]) -> Iterator[Result]:
        if not self._players:
            yield from self._executor.run(tasks)
            return
        for result, observed in self._executor.run(partial(observing, task) for task in tasks):
            self._check_files(observed)
            if sum(self._add(spec, one) for spec, one in observed.items()) and not self._trial:
                self.save()  # before the caller keeps the result
            yield result

    def confirm(self) -> None:
        """After the last game, have each agent make its sample again, in a new process that reads its files anew.

        Raises AgentFailedError if one has changed. One that does not repeat itself is logged, and never reused.
        """
        for spec in sorted(self._played):
            player, stored = self._players[spec], self._stored[spec]
            again = player.restarted()
            same, observed = observing(partial(_repeats, again, stored.decisions))
            self._check_files(observed)
            if same and _repeats(again, stored.decisions * _CHANCE_ROUNDS, _SCREENING_SECONDS):
                continue
            stored.doubt = "chance" if same or _is_erratic(player, stored.decisions) else "changed"
            self.save()
            if stored.doubt == "changed":
                raise AgentChangedError(
                    f"agent {spec} changed during the run, as it no longer makes the decisions that it made; "
                    f"the games in {self._path.parent} may be of two agents, so run it again"
                )
            logging.getLogger(__name__).warning(
                "Agent %s does not repeat its decisions: it %s. Its games are never reused or resumed.",
                *(spec, _DOUBTS["chance"]),
            )

    def save(self) -> None:
        agents = {spec: asdict(one) for spec, one in sorted(self._stored.items())}
        write_text(self._path, json.dumps({"format": FORMAT, "agents": agents}) + "\n")

    def _check_files(self, observed: dict[str, Observed]) -> None:
        """Compare the files of all agents together, since each setting of a sweep has its own agent."""
        reads: list[Read] = []
        for spec, player in self._players.items():
            earlier = self._stored[spec].files if spec in self._stored else ()
            now = observed[spec].reads if spec in observed else ()
            folder = player.recipe.folder
            reads += [(str(Path(folder, file)), digest) for file, digest in {*player.reads, *earlier, *now}]
        if file := changed_file(reads):
            raise AgentChangedError(
                f"{file} changed during the run, so the agent did too; undo that to go on with the same games, "
                "or run the command again to begin anew"
            )

    def _add(self, spec: str, observed: Observed) -> bool:
        """Add to an agent's provenance, and return whether it changed.

        The sample keeps the lowest seeds, so it does not depend on which games ended first.
        """
        self._played.add(spec)
        old = self._stored.get(spec)
        new = replace(old or Provenance())
        new.files = sorted({*new.files, *observed.reads})
        for position, seed, decision in observed.decisions:
            if len(new.decisions) < SAMPLE or seed <= new.decisions[-1].seed:
                questions = {
                    one[:3]: one for one in (SampledDecision.of(position, seed, decision), *new.decisions)
                }
                new.decisions = [questions[key] for key in sorted(questions)[:SAMPLE]]
        self._stored[spec] = new
        return new != old
