"""What can be asked of a study, from a preset, a TOML file, flags or Python, and the plan that follows."""

import re
from functools import cached_property
from itertools import product, starmap
from math import prod
from numbers import Integral
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from search.agent import Agent
from whymove.agents.registry import agent_for, options_of
from whymove.common.settings import checked, plain_key, read_settings
from whymove.games import Game, game_named
from whymove.records.plan import PARAMETERS, Lineup, Plan
from whymove.records.study import StudyError
from whymove.runs.options import opening

MAX_GAMES = 1_000_000
MAX_SETTINGS = 1000

_PAPER_TRIALS = [
    {"iterations": [1000, 2000, 3000], "simulation_depth": 30, "minimax_depth": 3},
    {"iterations": 3000, "simulation_depth": [10, 20, 30], "minimax_depth": 3},
    {"iterations": 3000, "simulation_depth": 30, "minimax_depth": [1, 2, 3]},
]
PAPER_MINERS = ("alpha", "heuristics", "inductive")
_PAPER_STUDY = {"trial": _PAPER_TRIALS, "views": ["paper"]}
PRESETS: dict[str, dict[str, Any]] = {
    "paper": {"rules": "paper", "agent": "hybrid:textbook=true,objective=points", **_PAPER_STUDY},
    "trials": _PAPER_STUDY,
}
# The sweep of a study that names no agent and no parameter. Its weaker settings win and lose games.
QUICK_ITERATIONS = [5, 20, 100]


def _listed(value: Any) -> Any:
    """Read `1000`, `"1000,2000"` and `range(1, 4)` as lists."""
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


class AnalysisOptions(BaseModel):
    """What to derive. None of this changes the games, so it may differ from one run of a study to the next."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    views: Annotated[list[Any], BeforeValidator(_listed)] = []
    miners: Annotated[list[Annotated[str, BeforeValidator(_word)]], BeforeValidator(_listed)] = []
    engine: Annotated[Literal["whymove", "pm4py"], BeforeValidator(_word)] = "whymove"
    full: bool = False
    paper_layout: bool = False
    facts: Path | None = None


class Options(Grid, AnalysisOptions):
    name: Annotated[str, Field(coerce_numbers_to_str=True)] | None = None
    games: Annotated[Whole, Field(ge=1, le=MAX_GAMES)] = 100
    seed: Whole = 0
    start: str | None = None
    rules: Any = None
    agent: Any = None
    opponent: Any = None
    side: Annotated[str, BeforeValidator(_word)] | None = None
    trial: list[Grid] = []

    @cached_property
    def game(self) -> Game:
        if isinstance(self.rules, int | float | list | dict):
            raise StudyError(f"rules: should be the name of a game, not {self.rules!r:.40}")
        return game_named(self.rules)

    @cached_property
    def players(self) -> dict[str, Agent]:
        """Every agent that plays, by its spec."""
        return {player.spec: player for pair in self._pairs for player in pair}

    def plan(self) -> Plan:
        game = getattr(self.game, "plain", self.game)
        if repr(game) != repr(game_named(game.name, trusted=False)):  # == ignores the points of checkers
            raise StudyError(f"a study stores its rules by name, and these are not the {game} rules")
        start = game.describe(opening(self.start, game))
        if self.side is not None and self.side not in game.sides:
            raise StudyError(f"side: should be {' or '.join(map(repr, game.sides))}, not {self.side[:40]!r}")
        if self.opponent is None and self.side is not None:
            raise StudyError("side needs an opponent: without one, the agent plays both sides")
        lineups = {lineup.name: lineup for lineup in starmap(self._lineup, self._pairs)}
        sides = list(game.sides) if self.opponent is None else [self.side or game.sides[0]]
        ordered = sorted(lineups.values(), key=lambda lineup: list(lineup.parameters.values()))
        return Plan(start, game.name, self.games, self.seed, sides, ordered, game.fingerprint)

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
        points, spec = self._points(), self.agent
        if spec is None:
            # In other games the hybrid searches in Python, so it plays only if a depth of its own is swept.
            sweeps_depth = any(point.keys() - {"iterations"} for point in points)
            spec = "hybrid" if self.game.family == "checkers" or sweeps_depth else "uct"
        studied = [agent_for(self.game, spec, **point) for point in points]
        opponent = None if self.opponent is None else agent_for(self.game, self.opponent)
        return [(player, opponent or player) for player in studied]

    def _lineup(self, studied: Agent, opponent: Agent) -> Lineup:
        known = options_of(studied)
        parameters = {name: known[name] for name in PARAMETERS if isinstance(known.get(name), int)}
        name = "-".join(f"{name[0]}{value}" for name, value in parameters.items()) or studied.name
        own = self.side or self.game.sides[0]
        agents = {side: (studied if side == own else opponent).spec for side in self.game.sides}
        return Lineup(name, parameters, agents)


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
    options = checked(Options, merged | given)
    if source == "paper" and options.game.family != "checkers":
        raise StudyError(
            f"the paper's agent plays only checkers; `whymove study trials` runs the same sweeps in {options.game}"
        )
    return options
