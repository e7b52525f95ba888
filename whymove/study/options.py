"""What can be asked of a study, from a preset, a TOML file, flags or Python, and the plan that follows."""

import re
import tomllib
from dataclasses import fields
from difflib import get_close_matches
from itertools import product
from math import prod
from numbers import Integral
from pathlib import Path
from typing import Annotated, Any, Literal
from unicodedata import normalize

from bs4.dammit import UnicodeDammit
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from checkers.position import Position
from checkers.rules import STARTS, Side, other
from search.agent import Agent
from whymove.agents import agent
from whymove.study.store import PARAMETERS, SIDES, Lineup, Plan, StudyError

MAX_GAMES = 1_000_000
MAX_SETTINGS = 1000
MAX_FILE_SIZE = 100_000

_PAPER_TRIALS = [
    {"iterations": [1000, 2000, 3000], "simulation_depth": 30, "minimax_depth": 3},
    {"iterations": 3000, "simulation_depth": [10, 20, 30], "minimax_depth": 3},
    {"iterations": 3000, "simulation_depth": 30, "minimax_depth": [1, 2, 3]},
]
PRESETS: dict[str, dict[str, Any]] = {
    "paper": {"rules": "paper", "agent": "hybrid:textbook=true,objective=points", "trial": _PAPER_TRIALS},
    "trials": {"trial": _PAPER_TRIALS},
}
# The sweep of a study that names no agent and no parameter. Its weaker settings win and lose games.
QUICK_ITERATIONS = [5, 20, 100]


def _listed(value: Any) -> Any:
    """`1000`, `"1000,2000"` and `range(1, 4)` are all lists."""
    if isinstance(value, str):
        return [entry.strip() for entry in value.split(",") if entry.strip()]
    return [value] if isinstance(value, Integral | float) or callable(value) else value


def _no_switch(value: Any) -> Any:
    return str(value).lower() if isinstance(value, bool) else value


def _word(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


Whole = Annotated[int, BeforeValidator(_no_switch)]
Sweep = Annotated[list[Whole], BeforeValidator(_listed), Field(min_length=1)]


class Grid(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    iterations: Sweep | None = None
    simulation_depth: Sweep | None = None
    minimax_depth: Sweep | None = None

    def sweeps(self) -> dict[str, list[int]]:
        return {name: values for name in PARAMETERS if (values := getattr(self, name))}


class Analysis(BaseModel):
    """What to derive. None of this changes the games, so it may differ from one run of a study to the next."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    views: Annotated[list[Any], BeforeValidator(_listed)] = []
    miners: Annotated[list[Annotated[str, BeforeValidator(_word)]], BeforeValidator(_listed)] = []
    engine: Annotated[Literal["whymove", "pm4py"], BeforeValidator(_word)] = "whymove"
    paper_layout: bool = False


class Options(Grid, Analysis):
    name: Annotated[str, Field(coerce_numbers_to_str=True)] | None = None
    games: Annotated[Whole, Field(ge=1, le=MAX_GAMES)] = 100
    seed: Whole = 0
    start: str = "3v3"
    rules: str = "english"
    agent: str = "hybrid"
    opponent: str | None = None
    side: Annotated[Side, BeforeValidator(_word)] = "red"
    trial: list[Grid] = []

    def plan(self) -> Plan:
        if ":" not in self.start and _word(self.start) not in STARTS:
            raise StudyError(f"unknown start {self.start!r}; give {', '.join(STARTS)} or a FEN")
        start = Position.start(self.start, self.rules)
        if outcome := start.outcome():
            raise StudyError(f"there is nothing to play from {start.fen()}: {outcome.winner} has won")
        if self.opponent is None and "side" in self.model_fields_set:
            raise StudyError("side needs an opponent: without one, the agent plays both sides")
        lineups = {lineup.name: lineup for lineup in map(self._lineup, self._points())}
        sides = list(SIDES) if self.opponent is None else [self.side]
        ordered = sorted(lineups.values(), key=lambda lineup: list(lineup.parameters.values()))
        return Plan(start.fen(), start.rules.name, self.games, self.seed, sides, ordered)

    def _points(self) -> list[dict[str, int]]:
        grids = [self.sweeps() | trial.sweeps() for trial in self.trial] or [self.sweeps()]
        if (count := sum(prod(map(len, grid.values())) for grid in grids)) > MAX_SETTINGS:
            raise StudyError(f"that makes {count:,} settings, and the most is {MAX_SETTINGS:,}")
        for name in PARAMETERS:
            if any(name in grid for grid in grids) and re.search(f"{name} *=", _key(self.agent)):
                raise StudyError(f"{name} is swept, so it cannot also be set in the agent {self.agent!r}")
        return [dict(zip(grid, point, strict=True)) for grid in grids for point in product(*grid.values())]

    def _lineup(self, point: dict[str, int]) -> Lineup:
        studied = agent(self.agent, **point)
        opponent = studied if self.opponent is None else agent(self.opponent)
        known = {option.name for option in fields(studied)}
        parameters = {name: getattr(studied, name) for name in PARAMETERS if name in known}
        name = "-".join(f"{name[0]}{value}" for name, value in parameters.items()) or studied.name
        agents = {self.side: studied.spec, other(self.side): opponent.spec}
        return Lineup(name, parameters, {side: agents[side] for side in SIDES})


def read_options(source: str | Path | None, given: dict[str, Any]) -> Options:
    """The options of a preset or a TOML file, overridden by those that were `given` directly."""
    if source is None:
        chooses = any(name in given for name in (*PARAMETERS, "agent", "trial"))
        base = Options() if chooses else Options(iterations=QUICK_ITERATIONS)
    elif source in PRESETS:
        base = _checked(PRESETS[str(source)])
    else:
        base = _read_file(Path(source))
    merged = base.model_dump(exclude_unset=True)
    if base.trial:
        merged["trial"] = [
            {name: values for name, values in trial.sweeps().items() if name not in given}
            for trial in base.trial
        ]
    return _checked(merged | {name: _spec(value) for name, value in given.items()})


def _spec(value: Any) -> Any:
    return value.spec if isinstance(value, Agent) else value


def _read_file(path: Path) -> Options:
    if not path.is_file():
        raise StudyError(f"{str(path)!r} is not {', '.join(PRESETS)}, a stored study or a settings file")
    try:
        with path.open("rb") as file:
            if len(content := file.read(MAX_FILE_SIZE + 1)) > MAX_FILE_SIZE:
                raise StudyError(f"a settings file has at most {MAX_FILE_SIZE:,} bytes")
        text = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
        # Text that was pasted from a page has no-break spaces and the like.
        if not (options := tomllib.loads("\n".join(normalize("NFKC", text).splitlines()))):
            raise StudyError("it sets nothing")
        return _checked(_with_plain_keys(options))
    except RecursionError:
        raise StudyError(f"{path}: its brackets are nested too deeply") from None
    except ValueError as error:
        raise StudyError(f"{path}: {error}") from None


def _key(written: str) -> str:
    return written.strip().lower().replace("-", "_")


def _with_plain_keys(value: Any) -> Any:
    """`Simulation-Depth` is `simulation_depth`."""
    if isinstance(value, list):
        return list(map(_with_plain_keys, value))
    if not isinstance(value, dict):
        return value
    keys = list(map(_key, value))
    if twice := [key for key in set(keys) if keys.count(key) > 1]:
        raise StudyError(f"{min(twice)} is given twice")
    return dict(zip(keys, map(_with_plain_keys, value.values()), strict=True))


def _checked(values: dict[str, Any]) -> Options:
    try:
        return Options(**values)
    except ValidationError as errors:
        error = errors.errors()[0]
    *within, name = [part for part in error["loc"] if isinstance(part, str)]
    if error["type"] != "extra_forbidden":
        wrong = error["msg"].removeprefix("Input ").partition(", unable")[0].partition(" or instance of")[0]
        raise StudyError(f"{name}: {wrong[0].lower()}{wrong[1:]}, not {str(error['input'])[:40]!r}")
    if within:
        raise StudyError(f"a [[trial]] takes only {', '.join(PARAMETERS)}; put {name} above the first one")
    known = list(Options.model_fields)
    close = get_close_matches(name, known, n=1)
    advice = f"did you mean {close[0]}?" if close else f"the options are {', '.join(known)}"
    raise StudyError(f"unknown option {name!r}; {advice}")
