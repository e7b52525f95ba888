"""What runs in the process of someone's own agent: loading it and asking it."""

import inspect
import random
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from hashlib import sha256
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from search.agent import Agent
from whymove.agents.own.answers import Answer, checked_answer
from whymove.agents.own.module_state import StateError, restore
from whymove.agents.own.neighbours import Neighbours
from whymove.agents.own.payload import Payload
from whymove.agents.own.reads import Read, Recorder, is_users
from whymove_base.state import State

_FILE_MODULE = "own_agent"
_QUOTED = 200  # characters of an agent's own text in a message


class Fault(Exception):
    """What the agent did wrong, as the rest of a sentence that begins with its name."""


@dataclass(frozen=True)
class Recipe:
    """All that another process, even on another machine, needs to make the agent."""

    where: str  # a module or a file, as the user wrote it
    class_name: str
    folder: str  # in which its imports are looked for too
    source: bytes | None = None  # of the file
    pickled: Payload | None = None  # a class or an instance that was given in Python, with its modules' state
    state: str = ""  # a digest of the instance's attributes, which tells it from others of its class
    options: tuple[tuple[str, Any], ...] = field(default=(), hash=False)  # a value may be a list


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
        found = _unpickled(recipe.pickled) if recipe.pickled else _find(recipe, neighbours)
        _decide = _taking_seed(_player(found, dict(recipe.options)).decide)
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


def decide(position: State, seed: int, with_tree: bool = False) -> Answer:
    _seed_libraries(seed)
    with _blamed("raised"):
        answer = _decide(position, seed)
    try:
        return checked_answer(position, answer, with_tree)
    except (ValueError, TypeError, AttributeError, OverflowError) as error:
        raise Fault(f"gave a wrong answer: {str(error)[:_QUOTED]}") from None


def _player(found: Any, options: dict[str, Any]) -> Any:
    """An object with the method `decide`."""
    if options and not (isinstance(found, type) or is_factory(found)):
        raise Fault("is an instance, so it takes no options; give its class instead")
    if isinstance(found, type) and not is_bot(found):
        if issubclass(found, Agent) and found.decide is not Agent.decide:
            found.__abstractmethods__ -= {"_decide"}  # Only Agent.decide would call it.
        found = found(**options)
    if callable(getattr(found, "decide", None)):
        return found
    if not (is_bot(found) or (is_factory(found) and find_spec("pyspiel"))):
        raise Fault("needs a method decide(self, position, seed) that returns a legal move")
    from whymove.agents.own.bots import BotPlayer

    return BotPlayer(found, options)


def is_bot(thing: Any) -> bool:
    """Whether it is an OpenSpiel bot, or the class of one."""
    return hasattr(thing, "step") and not hasattr(thing, "decide")


def is_factory(thing: Any) -> bool:
    """Whether it is a function, which can be an agent only by making an OpenSpiel bot."""
    return inspect.isroutine(thing) or isinstance(thing, partial)


def _taking_seed(decide: Callable[..., Any]) -> Callable[[State, int], Any]:
    """Wrap `decide` so that the seed goes to a parameter of that name, or else to a second one without a default."""
    others = list(inspect.signature(decide).parameters.values())[1:]
    if any(one.name == "seed" and one.kind != one.POSITIONAL_ONLY for one in others):
        return lambda position, seed: decide(position, seed=seed)
    if others and others[0].kind < others[0].KEYWORD_ONLY and others[0].default is others[0].empty:
        return decide
    return lambda position, _: decide(position)


def _imported_code(recipe: Recipe) -> Iterator[bytes]:
    """The code of the agent's module, and of the user's other modules that it has imported."""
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
    """Seed the global generators, so that an agent that calls `random.choice` plays the same game twice."""
    random.seed(seed)
    np.random.seed(seed)


def _find(recipe: Recipe, neighbours: Neighbours) -> Any:
    if recipe.source is None:
        module = import_module(neighbours.name_of(recipe.where))
    else:
        module = sys.modules[_FILE_MODULE] = ModuleType(_FILE_MODULE)
        module.__file__ = str(Path(recipe.folder, Path(recipe.where).name))
        exec(compile(recipe.source, module.__file__, "exec"), module.__dict__)
    if not hasattr(module, recipe.class_name):
        known = [
            name
            for name, one in vars(module).items()
            if isinstance(one, type) and (hasattr(one, "decide") or is_bot(one))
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
