"""What can be asked of a study, from a preset, a TOML file, flags or Python, and the plan that follows."""

import re
from functools import cached_property
from itertools import product, starmap
from math import prod
from numbers import Integral
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from checkers.position import Position
from checkers.rules import STARTS, Side, other
from search.agent import Agent
from whymove.agents.registry import agent, options_of
from whymove.common.settings import checked, plain_key, read_settings
from whymove.records.study import PARAMETERS, SIDES, Lineup, Plan, StudyError

MAX_GAMES = 1_000_000
MAX_SETTINGS = 1000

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
    agent: Any = "hybrid"
    opponent: Any = None
    side: Annotated[Side, BeforeValidator(_word)] = "red"
    trial: list[Grid] = []

    @cached_property
    def players(self) -> dict[str, Agent]:
        """Every agent that plays, by its spec."""
        return {player.spec: player for pair in self._pairs for player in pair}

    def plan(self) -> Plan:
        if ":" not in self.start and _word(self.start) not in STARTS:
            raise StudyError(f"unknown start {self.start!r}; give {', '.join(STARTS)} or a FEN")
        start = Position.start(self.start, self.rules)
        if outcome := start.outcome():
            raise StudyError(f"there is nothing to play from {start.fen()}: {outcome.winner} has won")
        if self.opponent is None and "side" in self.model_fields_set:
            raise StudyError("side needs an opponent: without one, the agent plays both sides")
        lineups = {lineup.name: lineup for lineup in starmap(self._lineup, self._pairs)}
        sides = list(SIDES) if self.opponent is None else [self.side]
        ordered = sorted(lineups.values(), key=lambda lineup: list(lineup.parameters.values()))
        return Plan(start.fen(), start.rules.name, self.games, self.seed, sides, ordered)

    def _points(self) -> list[dict[str, int]]:
        grids = [self.sweeps() | trial.sweeps() for trial in self.trial] or [self.sweeps()]
        if (count := sum(prod(map(len, grid.values())) for grid in grids)) > MAX_SETTINGS:
            raise StudyError(f"that makes {count:,} settings, and the most is {MAX_SETTINGS:,}")
        typed = plain_key(self.agent) if isinstance(self.agent, str) else ""
        for name in PARAMETERS:
            if any(name in grid for grid in grids) and re.search(f"{name} *=", typed):
                raise StudyError(f"{name} is swept, so it cannot also be set in the agent {self.agent!r}")
        return [dict(zip(grid, point, strict=True)) for grid in grids for point in product(*grid.values())]

    @cached_property
    def _pairs(self) -> list[tuple[Agent, Agent]]:
        """The studied agent and its opponent, for each setting."""
        studied = [agent(self.agent, **point) for point in self._points()]
        opponent = None if self.opponent is None else agent(self.opponent)
        return [(player, opponent or player) for player in studied]

    def _lineup(self, studied: Agent, opponent: Agent) -> Lineup:
        known = options_of(studied)
        parameters = {name: known[name] for name in PARAMETERS if isinstance(known.get(name), int)}
        name = "-".join(f"{name[0]}{value}" for name, value in parameters.items()) or studied.name
        agents = {self.side: studied.spec, other(self.side): opponent.spec}
        return Lineup(name, parameters, {side: agents[side] for side in SIDES})


def read_options(source: str | Path | None, given: dict[str, Any]) -> Options:
    """The options of a preset or a TOML file, overridden by those that were `given` directly."""
    if source is None:
        chooses = any(name in given for name in (*PARAMETERS, "agent", "trial"))
        base = Options() if chooses else Options(iterations=QUICK_ITERATIONS)
    elif source in PRESETS:
        base = checked(Options, PRESETS[str(source)])
    elif Path(source).is_file():
        base = read_settings(Path(source), Options)
    else:
        raise StudyError(f"{str(source)!r} is not {', '.join(PRESETS)}, a stored study or a settings file")
    merged = base.model_dump(exclude_unset=True)
    if base.trial:
        merged["trial"] = [
            {name: values for name, values in trial.sweeps().items() if name not in given}
            for trial in base.trial
        ]
    return checked(Options, merged | given)
