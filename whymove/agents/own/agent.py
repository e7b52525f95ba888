"""Someone's own class, as an agent like any other."""

import ast
import atexit
import math
import re
import threading
import weakref
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from pathlib import Path
from time import monotonic, sleep
from typing import Any, TypeVar
from uuid import uuid4

import cloudpickle

from search.agent import Agent, AgentFailedError, InvalidAgentError
from search.decision import Decision
from search.interrupts import cancellation, stop_if_cancelled
from whymove.agents.own import host
from whymove.agents.own.answers import Answer
from whymove.agents.own.host import Fault, Recipe, is_bot, is_factory
from whymove.agents.own.module_state import attributes_used_by
from whymove.agents.own.payload import Payload, digest_of
from whymove.agents.own.reads import Read, changed_file
from whymove.executor.worker import Worker, WorkerLostError, outcome_of
from whymove.games import game_of
from whymove_base.state import State

Result = TypeVar("Result")

MOVE_TIMEOUT = 30.0  # seconds
LOAD_TIMEOUT = 60.0
WARM_UP_TIMEOUT = 600.0  # the game's kernels may have to be compiled
FIRST_MOVE = 3  # times as long, since many agents compile or load something then
SEEDS = 2**32  # numpy.random.seed and scikit-learn take no larger one
MAX_TIMEOUT = 86_400
MAX_FILE_SIZE = 10_000_000
_WATCH_SECONDS = 0.1
_GRACE_SECONDS = 1.0  # in which a cancelled move may end, since a new process is slow to start
MAX_RESTING = 16  # processes kept for their agents' next moves
_OBSERVED = 8  # decisions of each agent in one task


@dataclass
class Observed:
    """What one agent read, and a few of the decisions in which it had a choice: those with the lowest seeds."""

    reads: set[Read] = field(default_factory=set)
    decisions: list[tuple[State, int, Decision]] = field(default_factory=list)


_observed = ContextVar[dict[str, Observed] | None]("observed", default=None)


def observing(task: Callable[[], Result]) -> tuple[Result, dict[str, Observed]]:
    """The task's result, and by its spec what each own agent did for it."""
    observed: dict[str, Observed] = {}
    token = _observed.set(observed)
    try:
        result = task()
    finally:
        _observed.reset(token)
    for one in observed.values():
        one.decisions = sorted(one.decisions, key=lambda made: made[1])[:_OBSERVED]
    return result, observed


@dataclass(frozen=True)
class OwnAgent(Agent):
    recipe: Recipe = field(repr=False)
    digest: str = ""  # of its code
    move_timeout: float = MOVE_TIMEOUT
    reads: frozenset[Read] = field(default=frozenset(), repr=False)  # while it was first loaded
    # Each loading has its own processes, since a file may change between two of them.
    loading: str = field(default="", repr=False)

    @classmethod
    def named(cls, where: str, class_name: str) -> "OwnAgent":
        """`where` is a module or a Python file. Nothing is run before `with_options`."""
        if not where.lower().endswith(".py"):
            return cls(Recipe(where, class_name, folder=str(Path.cwd())))
        path = Path(where).expanduser()
        if not path.is_file():
            raise InvalidAgentError(f"there is no file {where}")
        if path.stat().st_size > MAX_FILE_SIZE:
            raise InvalidAgentError(f"an agent's file has at most {MAX_FILE_SIZE:,} bytes, unlike {where}")
        return cls(Recipe(Path(where).as_posix(), class_name, str(path.resolve().parent), path.read_bytes()))

    @classmethod
    def of(cls, thing: Any) -> "OwnAgent":
        """From a class, an instance, or a function that makes an OpenSpiel bot."""
        if not (hasattr(thing, "decide") or is_bot(thing) or is_factory(thing)):
            raise InvalidAgentError(
                f"an agent is a name, has a method decide, or is an OpenSpiel bot, unlike {str(thing)[:40]!r}"
            )
        is_instance = not (isinstance(thing, type) or is_factory(thing))
        named = type(thing) if is_instance else thing.func if isinstance(thing, partial) else thing
        module, name = named.__module__, named.__name__.strip("<>")
        try:
            sent, state = _sendable(thing) if is_instance else (thing, _bound_values(thing))
            pickled = Payload.of((sent, attributes_used_by(sent, module)))
            digest = digest_of(state)[:8] if state else ""
        except OSError:
            raise
        except Exception as error:
            instead = "name it as FILE.py:NAME"
            if is_instance:
                instead = (
                    f"give {'a function that makes it' if is_bot(thing) else 'its class'}, or {instead},"
                )
            raise InvalidAgentError(
                f"{name} cannot be sent to another process ({error}); {instead} instead"
            ) from None
        return cls(Recipe(module, name, str(Path.cwd()), pickled=pickled, state=digest))

    def with_options(self, options: dict[str, Any]) -> "OwnAgent":
        """The agent with these keywords for its class. It is loaded once now, so that a mistake shows at once."""
        given = {name: _literal(value) for name, value in options.items()}
        timeout = given.pop("move_timeout", self.move_timeout)
        if not isinstance(timeout, int | float) or not 0 < timeout <= MAX_TIMEOUT:
            raise InvalidAgentError(
                f"move_timeout must be from 0 to {MAX_TIMEOUT:,} seconds, not {timeout!r}"
            )
        recipe = replace(self.recipe, options=tuple(sorted((self.options | given).items())))
        unchecked = replace(self, recipe=recipe, move_timeout=timeout)
        try:
            started = _Host(unchecked)  # a new one, which has not imported the code as it was before an edit
        except Fault as fault:
            raise InvalidAgentError(f"agent {unchecked.spec} {fault}") from None
        checked = replace(unchecked, digest=started.digest, reads=frozenset(started.reads)).restarted()
        _rest(checked.loading, started)
        return checked

    def restarted(self) -> "OwnAgent":
        """The same agent with processes of its own, which end when it is no longer used."""
        again = replace(self, loading=uuid4().hex)
        weakref.finalize(again, _stop_resting, again.loading)
        return again

    @property
    def name(self) -> str:  # type: ignore[override]
        return self.recipe.class_name

    @property
    def options(self) -> dict[str, Any]:
        return dict(self.recipe.options)

    @property
    def spec(self) -> str:
        options = ",".join(f"{name}={value}" for name, value in self.recipe.options)
        state = self.recipe.state and f"state={self.recipe.state}"
        return ":".join(
            filter(None, (self.recipe.where, self.name, ",".join(filter(None, (state, options)))))
        )

    @property
    def fingerprint(self) -> str:
        return self.digest

    def decide_with_tree(self, position: State, seed: int = 0) -> Decision:
        return self._decide(position, self._checked(position, seed), with_tree=True)

    def _decide(self, position: State, seed: int, with_tree: bool = False) -> Decision:
        seed %= SEEDS
        try:
            running = _wake(self.loading) or _Host(self)
            answer = running.decide(_without_caches(position), seed, with_tree, self.move_timeout)
        except Fault as fault:
            place = game_of(position).describe(position) or "the start"
            raise AgentFailedError(
                f"agent {self.spec} {fault}; the position was {place}, and the seed {seed}"
            ) from None
        reads = running.reads
        _rest(self.loading, running)
        decision = answer.decision(position)
        if (observed := _observed.get()) is not None:  # whoever observes compares the files of all processes
            mine = observed.setdefault(self.spec, Observed())
            mine.reads |= reads
            if len(decision.candidates) > 1:
                mine.decisions.append((position, seed, decision))
        elif reads != self.reads and (file := changed_file(reads | self.reads)):
            raise AgentFailedError(f"{file} has changed since agent {self.spec} was loaded; load it again")
        return decision


class _Host:
    """The process in which one agent lives. It ends at its first fault."""

    def __init__(self, agent: OwnAgent) -> None:
        self.worker = Worker({"PYTHONHASHSEED": "0"})
        self.reads = frozenset[Read]()
        self._has_moved, self._deadline = False, math.inf
        self._cancellation: threading.Event | None = None  # of the move that is being made
        threading.Thread(target=self._watch, daemon=True).start()
        self.digest: str = self._call(max(LOAD_TIMEOUT, agent.move_timeout), host.load, agent.recipe)

    def decide(self, position: State, seed: int, with_tree: bool, seconds: float) -> Answer:
        if not self._has_moved:
            self._call(WARM_UP_TIMEOUT, host.warm_up, position)
            self._has_moved, seconds = True, seconds * FIRST_MOVE
        self._cancellation = cancellation()
        try:
            return self._call(seconds, host.decide, position, seed, with_tree)
        finally:
            self._cancellation = None

    def _call(self, seconds: float, work: Callable[..., Any], *arguments: Any) -> Any:
        task = cloudpickle.dumps(partial(host.with_reads, work, *arguments))
        self._deadline = monotonic() + seconds
        try:
            answer, reads = outcome_of(self.worker.call(task))
        except WorkerLostError as error:
            stop_if_cancelled()
            if monotonic() >= self._deadline:
                raise Fault(
                    f"gave no answer in {seconds:g} s (the option move_timeout allows more)"
                ) from None
            raise Fault(f"ended its process ({error})") from None
        except BaseException:
            self.worker.close()
            raise
        finally:
            self._deadline = math.inf
        if reads:
            self.reads = self.reads.union(reads)
        return answer

    def _watch(self) -> None:
        """Kill the worker at its deadline. One thread times all moves, since a timer costs more than a simple move."""
        unwanted = 0.0  # the seconds since the move was cancelled
        while self.worker.process.returncode is None:
            sleep(_WATCH_SECONDS)
            event = self._cancellation
            unwanted = unwanted + _WATCH_SECONDS if event and event.is_set() else 0.0
            if monotonic() >= self._deadline or unwanted > _GRACE_SECONDS:
                self.worker.kill()


_resting: list[tuple[str, _Host]] = []  # by `OwnAgent.loading`, the longest unused first
_resting_lock = threading.Lock()


def _wake(loading: str) -> _Host | None:
    with _resting_lock:
        for place in reversed(range(len(_resting))):
            if _resting[place][0] == loading and _resting[place][1].worker.alive:
                return _resting.pop(place)[1]
    return None


def _rest(loading: str, running: _Host) -> None:
    with _resting_lock:
        _resting[:] = [entry for entry in _resting if entry[1].worker.process.returncode is None]
        _resting.append((loading, running))
        if len(_resting) > MAX_RESTING:
            _resting.pop(0)[1].worker.close()


def _stop_resting(loading: str) -> None:
    """Close the idle processes of one loading. It takes no lock, as the garbage collector may call it at any time."""
    for owner, running in _resting.copy():
        if owner == loading:
            running.worker.close()


@atexit.register
def _close_resting() -> None:
    with _resting_lock:
        while _resting:
            _resting.pop()[1].worker.close()


def _sendable(instance: Any) -> tuple[Any, Any]:
    """What to pickle for an instance, and the attributes that tell it from others of its class."""
    if not is_bot(instance):
        return instance, instance.__getstate__()
    from whymove.agents.own.bots import PicklableBot

    return PicklableBot(instance), vars(instance)


def _bound_values(maker: Any) -> Any:
    """What tells a function from others of its name, if anything does."""
    is_plain = getattr(maker, "__name__", "").isidentifier() and not getattr(maker, "__closure__", None)
    return None if is_plain else maker


def _without_caches(position: State) -> State:
    """Copy a position without its cached legal moves, which are quicker to make again than to unpickle."""
    if not hasattr(position, "__dict__"):
        return position
    bare = copy(position)
    for name in _cached_names(type(position)):
        vars(bare).pop(name, None)
    return bare


@cache
def _cached_names(kind: type) -> list[str]:
    return [name for name, member in vars(kind).items() if isinstance(member, cached_property)]


def _literal(value: Any) -> Any:
    """`3`, `0.5` and `true` reach a class as a number or a switch, and anything else as text."""
    if isinstance(value, str):
        value = value.strip()
        with suppress(ValueError, SyntaxError, MemoryError, RecursionError):
            return ast.literal_eval(value.title() if re.fullmatch("(?i)true|false|none", value) else value)
    return value
