"""What runs in the process of someone's own agent: loading it, asking it, and checking its answer."""

import inspect
import math
import random
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from search.agent import Agent
from search.decision import Candidate, Decision
from whymove.agents.own.module_state import StateError, restore
from whymove.agents.own.neighbours import Neighbours
from whymove.agents.own.payload import Payload
from whymove.agents.own.reads import Read, Recorder, is_users
from whymove_base.state import Move, State

MAX_VALUE = 1e9  # JSON has no infinity
_FILE_MODULE = "own_agent"
_QUOTED = 200  # characters of an agent's own text in a message


class Fault(Exception):
    """What the agent did wrong, as the rest of a sentence that begins with its name."""


# The chosen move's place among the legal ones, each one's fields of a Candidate, and the other fields of a Decision.
Answer = tuple[int, list[tuple], tuple[int, float, float]]


@dataclass(frozen=True)
class Recipe:
    """All that another process, even on another machine, needs to make the agent."""

    where: str  # a module or a file, as the user wrote it
    class_name: str
    folder: str  # in which its imports are looked for too
    source: bytes | None = None  # of the file
    pickled: Payload | None = None  # a class or an instance that was given in Python, with its modules' state
    state: str = ""  # a digest of the instance's attributes, which tells it from others of its class
    options: tuple[tuple[str, Any], ...] = ()


_decide: Callable[[State, int], Any]  # of the one agent that lives in this process
_recorder: Recorder


def load(recipe: Recipe) -> str:
    """Make the agent, and return a digest of its code."""
    global _decide, _recorder
    sys.path.append(recipe.folder)
    neighbours = Neighbours(recipe.folder)
    neighbours.install()
    ignored = [recipe.pickled.path] if recipe.pickled else []
    _recorder = Recorder(recipe.folder, "" if recipe.source else recipe.where.partition(".")[0], ignored)
    _seed_libraries(0)
    sys.addaudithook(_recorder)
    with _blamed("could not be loaded:"):
        found = _unpickled(recipe.pickled) if recipe.pickled else _find_class(recipe, neighbours)
        if recipe.options and not isinstance(found, type):
            raise Fault("is an instance, so it takes no options; give its class instead")
        player = _instance(found, dict(recipe.options)) if isinstance(found, type) else found
    if not callable(getattr(player, "decide", None)):
        raise Fault("needs a method decide(self, position, seed) that returns a legal move")
    _decide = _taking_seed(player.decide)
    given = recipe.pickled.digest.encode() if recipe.pickled else recipe.source or b""
    return sha256(b"\0".join([given, *_imported_code(recipe)])).hexdigest()[:16]


def with_reads(work: Callable[..., Any], *arguments: Any) -> tuple[Any, list[Read]]:
    """What `load` or `decide` returns, and the files that the agent read for it."""
    return work(*arguments), _recorder.take()


def _unpickled(payload: Payload) -> Any:
    thing, attributes = payload.load()
    try:
        restore(attributes)
    except StateError as error:
        raise Fault(f"cannot be sent to another process: {error}") from None
    return thing


def warm_up(position: State) -> None:
    """Load the game's code, so that this does not count against the time for a move."""
    position.play(position.legal_moves()[0]).outcome()


def decide(position: State, seed: int) -> Answer:
    _seed_libraries(seed)
    with _blamed("raised"):
        answer = _decide(position, seed)
    try:
        return _plain(position, answer)
    except (ValueError, TypeError, AttributeError, OverflowError) as error:
        raise Fault(f"gave a wrong answer: {str(error)[:_QUOTED]}") from None


def _instance(kind: type, options: dict[str, Any]) -> Any:
    if issubclass(kind, Agent) and kind.decide is not Agent.decide:
        kind.__abstractmethods__ -= {"_decide"}  # which only Agent.decide would call
    return kind(**options)


def _taking_seed(decide: Callable[..., Any]) -> Callable[[State, int], Any]:
    """The seed goes to a parameter of that name, or else to a second one that has no default."""
    others = list(inspect.signature(decide).parameters.values())[1:]
    if any(one.name == "seed" and one.kind != one.POSITIONAL_ONLY for one in others):
        return lambda position, seed: decide(position, seed=seed)
    if others and others[0].kind < others[0].KEYWORD_ONLY and others[0].default is others[0].empty:
        return decide
    return lambda position, _: decide(position)


def _imported_code(recipe: Recipe) -> Iterator[bytes]:
    """Of the agent's module, and of the user's other modules that it has imported."""
    for name, module in sorted(sys.modules.items()):
        file = vars(module).get("__file__") if isinstance(module, ModuleType) else None
        if (
            file
            and name != _FILE_MODULE
            and (name == recipe.where or is_users(file))
            and Path(file).is_file()
        ):
            yield Path(file).read_bytes()


def _seed_libraries(seed: int) -> None:
    """So that an agent that just calls `random.choice` plays the same game twice."""
    random.seed(seed)
    np.random.seed(seed)


def _find_class(recipe: Recipe, neighbours: Neighbours) -> Any:
    if recipe.source is None:
        module = import_module(neighbours.name_of(recipe.where))
    else:
        module = sys.modules[_FILE_MODULE] = ModuleType(_FILE_MODULE)
        module.__file__ = str(Path(recipe.folder, Path(recipe.where).name))
        exec(compile(recipe.source, module.__file__, "exec"), module.__dict__)
    if not hasattr(module, recipe.class_name):
        known = [
            name for name, one in vars(module).items() if isinstance(one, type) and hasattr(one, "decide")
        ]
        raise Fault(f"does not exist: {recipe.where} has {', '.join(known) or 'no class that decides'}")
    return getattr(module, recipe.class_name)


@contextmanager
def _blamed(verb: str) -> Iterator[None]:
    try:
        yield
    except Fault:
        raise
    except (Exception, SystemExit) as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if is_users(frame.filename)]
        place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
        said = f"{type(error).__name__}: {str(error)[:_QUOTED]}".removesuffix(": ")
        hint = "; name it as PACKAGE.MODULE:CLASS" if "no known parent package" in said else ""
        raise Fault(f"{verb} {said}{place}{hint}") from None


def _plain(position: State, answer: Any) -> Answer:
    """A move, a move with the values of some moves, or a Decision, checked and put in plain types."""
    if isinstance(answer, tuple) and len(answer) == 2 and isinstance(answer[1], Mapping | list | np.ndarray):
        answer = Decision(answer[0], _valued(position, answer[1]))
    elif answer is None:
        raise TypeError("None is not a move")
    elif not isinstance(answer, Decision):
        answer = Decision(answer, ())
    chosen, moves = position.parse_move(answer.move), position.legal_moves()
    given = dict(_checked(position, candidate) for candidate in answer.candidates)
    figures = [given.get(move) or (0, None, (str(move),)) for move in moves]
    effort = int(answer.iterations), _figure(answer.budget_used) or 0.0, _figure(answer.settled) or 0.0
    return moves.index(chosen), figures, effort


def _valued(position: State, values: Mapping | list | np.ndarray) -> tuple[Candidate, ...]:
    if not isinstance(values, Mapping):
        if len(values) != len(moves := position.legal_moves()):
            raise ValueError(
                f"a list of values needs one for each legal move: {len(moves)}, not {len(values)}"
            )
        values = dict(zip(moves, values, strict=True))
    return tuple(Candidate(move, value=value) for move, value in values.items())


def _checked(position: State, candidate: Candidate) -> tuple[Move, tuple]:
    """The move, and its figures with a line that can be played. A proof that nobody can check is left out."""
    move, line = position.parse_move(candidate.move), []
    for step in candidate.line:
        position = position.play(step)
        line.append(str(position.last_move))
    if line[:1] not in ([], [str(move)]):
        raise ValueError(f"the line of {move} starts with {line[0]}")
    figures = (
        int(candidate.visits),
        _figure(candidate.value),
        tuple(line) or (str(move),),
        _figure(candidate.error),
    )
    return move, figures


def _figure(value: Any) -> float | None:
    return None if value is None or math.isnan(value) else max(-MAX_VALUE, min(MAX_VALUE, float(value)))
