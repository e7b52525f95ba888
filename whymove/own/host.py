"""What runs in the process of someone's own agent: loading it, asking it, and checking its answer."""

import inspect
import math
import os
import pickle
import random
import re
import site
import sys
import sysconfig
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from checkers.move import Move
from checkers.position import Position
from search.agent import Agent
from search.decision import Candidate, Decision
from whymove.agents import PACKAGES

MAX_VALUE = 1e9  # JSON has no infinity
_CLASS_ID = re.compile(rb"\x8c [0-9a-f]{32}")  # cloudpickle gives a class a new one in each process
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
    pickled: bytes | None = None  # a class or an instance that was given in Python
    state: str = ""  # a digest of the instance's attributes, which tells it from others of its class
    options: tuple[tuple[str, Any], ...] = ()


_decide: Callable[[Position, int], Any]  # of the one agent that lives in this process


def load(recipe: Recipe) -> str:
    """Make the agent, and return a digest of its code."""
    global _decide
    sys.path.append(recipe.folder)
    _seed_libraries(0)
    with _blamed("could not be loaded:"):
        found = pickle.loads(recipe.pickled) if recipe.pickled else _find_class(recipe)
        if recipe.options and not isinstance(found, type):
            raise Fault("is an instance, so it takes no options; give its class instead")
        player = _instance(found, dict(recipe.options)) if isinstance(found, type) else found
    if not callable(getattr(player, "decide", None)):
        raise Fault("needs a method decide(self, position, seed) that returns a legal move")
    _decide = _taking_seed(player.decide)
    return digest_of(b"\0".join([recipe.source or recipe.pickled or b"", *_imported_code(recipe)]))


def digest_of(content: bytes) -> str:
    """Of code or a pickle, and the same in every process."""
    return sha256(_CLASS_ID.sub(b"", content)).hexdigest()[:16]


def decide(position: Position, seed: int) -> Answer:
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


def _taking_seed(decide: Callable[..., Any]) -> Callable[[Position, int], Any]:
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
            and (name == recipe.where or _is_users(file))
            and Path(file).is_file()
        ):
            yield Path(file).read_bytes()


def _is_users(file: str) -> bool:
    return not (file.startswith(_other_code()) or file.endswith(".pyx"))  # compiled libraries give no folder


@cache
def _other_code() -> tuple[str, ...]:
    ours = [Path(__file__).parents[2] / package for package in PACKAGES]
    libraries = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    return "<frozen", *(f"{folder}{os.sep}" for folder in (*ours, *libraries))


def _seed_libraries(seed: int) -> None:
    """So that an agent that just calls `random.choice` plays the same game twice."""
    random.seed(seed)
    np.random.seed(seed)


def _find_class(recipe: Recipe) -> Any:
    if recipe.source is None:
        module = import_module(recipe.where)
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
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if _is_users(frame.filename)]
        place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
        said = f"{type(error).__name__}: {str(error)[:_QUOTED]}".removesuffix(": ")
        hint = "; name it as PACKAGE.MODULE:CLASS" * ("no known parent package" in said)
        raise Fault(f"{verb} {said}{place}{hint}") from None


def _plain(position: Position, answer: Any) -> Answer:
    """A move, a move with the values of some moves, or a Decision, checked and put in plain types."""
    if isinstance(answer, tuple) and len(answer) == 2 and isinstance(answer[1], Mapping | list | np.ndarray):
        answer = Decision(answer[0], _valued(position, answer[1]))
    elif isinstance(answer, Move | str):
        answer = Decision(position.parse_move(answer), ())
    elif not isinstance(answer, Decision):
        raise TypeError(f"{answer!r} is not a move")
    chosen, moves = position.parse_move(answer.move), position.legal_moves()
    given = dict(_checked(position, candidate) for candidate in answer.candidates)
    figures = [given.get(move.path) or (0, None, (str(move),)) for move in moves]
    effort = int(answer.iterations), _figure(answer.budget_used) or 0.0, _figure(answer.settled) or 0.0
    return moves.index(chosen), figures, effort


def _valued(position: Position, values: Mapping | list | np.ndarray) -> tuple[Candidate, ...]:
    if not isinstance(values, Mapping):
        if len(values) != len(moves := position.legal_moves()):
            raise ValueError(
                f"a list of values needs one for each legal move: {len(moves)}, not {len(values)}"
            )
        values = dict(zip(moves, values, strict=True))
    return tuple(Candidate(move, value=value) for move, value in values.items())


def _checked(position: Position, candidate: Candidate) -> tuple[tuple[int, ...], tuple]:
    """The move's path, and its figures with a line that can be played. A proof that nobody can check is left out."""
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
    return move.path, figures


def _figure(value: Any) -> float | None:
    return None if value is None or math.isnan(value) else max(-MAX_VALUE, min(MAX_VALUE, float(value)))
