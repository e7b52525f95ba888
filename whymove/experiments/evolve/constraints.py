"""The constraints that a designer sets for controllers, and the check that they can all be met."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from whymove.agents.evolved.policy import AIMS
from whymove.agents.evolved.saved import Aim, Level, States, Strict, no_boolean, state_name
from whymove.common.settings import checked, read_settings

EXAMPLE = Path(__file__).with_name("examples") / "constraints.toml"

# Levels 2 and 3 exist for deceiving and being deceived. So each has a default: the level, and the least share.
_BY_LEVEL = {"bait": (2, 0.05), "misled": (3, 0.05)}
_REQUIRED_SHARE = 0.01  # this share of the games must take a required transition
_SLACK = 1e-9


def _share(value: Any) -> Any:
    if isinstance(value, str) and (found := re.fullmatch(r"\s*([0-9]+(?:\.[0-9]+)?)\s*%\s*", value)):
        return float(found[1]) / 100
    if isinstance(value, int | float) and 1 < value <= 100:
        raise ValueError(f'a share lies from 0 to 1; write {value / 100:g} or "{value:g}%"')
    return no_boolean(value)


def _step(text: Any) -> Any:
    ends = re.split("-+>|\N{RIGHTWARDS ARROW}", text) if isinstance(text, str) else text
    if not isinstance(ends, list | tuple) or len(ends) != 2:
        raise ValueError(f'write a transition as "calm -> bold", not {str(text)[:40]!r}')
    return tuple(state_name(str(end)) for end in ends)


Fraction = Annotated[float, Field(ge=0, le=1, allow_inf_nan=False), BeforeValidator(_share)]
Steps = Annotated[
    tuple[Annotated[tuple[str, str], BeforeValidator(_step)], ...],
    BeforeValidator(lambda steps: [steps] if isinstance(steps, str) else steps),
]


class Range(Strict):
    min: Fraction = 0.0
    max: Fraction = 1.0

    @model_validator(mode="before")
    @classmethod
    def _from_pair(cls, value: Any) -> Any:
        if isinstance(value, list | tuple) and len(value) == 2:
            return {"min": value[0], "max": value[1]}
        if not isinstance(value, dict | Range):
            raise ValueError(f"give a range, such as {{ min = 0.7, max = 0.8 }}, not {str(value)[:40]!r}")
        return value

    def __str__(self) -> str:
        low, high = (f"{100 * end:g}%" for end in (self.min, self.max))
        if self.max == 1:
            return f"at least {low}"
        return f"{low} to {high}" if self.min else f"at most {high}" if self.max else "never"


class SoftConstraint(NamedTuple):
    """A range in which one figure of a controller's games should lie."""

    name: str
    range: Range
    field: str  # the field of a game's tally that is counted
    cell: tuple[int, ...] = ()

    def counts(self, tallies: np.ndarray) -> tuple[np.ndarray, np.ndarray | int]:
        """Return each game's hits, and its chances of a hit. Their sums give the figure."""
        values = tallies["score"] == 1 if self.field == "wins" else tallies[self.field].T[self.cell[::-1]]
        if self.field == "aims":
            return values, tallies["aims"].sum(axis=1)
        return np.minimum(values, 1), 1


class Constraints(Strict):
    level: Level = 3
    states: States = ("calm", "wary", "bold")
    score: Range | None = None
    wins: Range | None = None
    bait: Range | None = None
    misled: Range | None = None
    use: dict[Aim, Range] = Field(default_factory=dict)
    require: Steps = ()
    forbid: Steps = ()

    def soft_constraints(self) -> list[SoftConstraint]:
        soft = [SoftConstraint(name, bounds, name) for name, bounds in self.shares().items()]
        soft += [
            SoftConstraint(f"use {aim}", bounds, "aims", (AIMS.index(aim),))
            for aim, bounds in self.use.items()
        ]
        for steps, bounds in (self.require, Range(min=_REQUIRED_SHARE)), (self.forbid, Range(max=0)):
            for step in dict.fromkeys(steps):
                soft.append(
                    SoftConstraint(" -> ".join(step), bounds, "steps", tuple(map(self.states.index, step)))
                )
        return soft

    def exits(self, state: str) -> list[str]:
        return [other for other in self.states if (state, other) not in self.forbid]

    def shares(self) -> dict[str, Range]:
        implied = {
            name: Range(min=least) for name, (level, least) in _BY_LEVEL.items() if self.level >= level
        }
        ranges = {name: getattr(self, name) or implied.get(name) for name in ("score", "wins", *_BY_LEVEL)}
        return {name: bounds for name, bounds in ranges.items() if bounds}

    @model_validator(mode="after")
    def _can_be_met(self) -> Self:
        if unknown := {state for step in (*self.require, *self.forbid) for state in step} - set(self.states):
            raise ValueError(f"there is no state {min(unknown)!r}; the states are {', '.join(self.states)}")
        if faults := [*self._contradictory_shares(), *self._contradictory_steps()]:
            raise ValueError(f"the constraints contradict each other: {'; '.join(faults)}")
        return self

    def _contradictory_shares(self) -> Iterator[str]:
        shares = self.shares() | {f"use.{aim}": bounds for aim, bounds in self.use.items()}
        for name, bounds in shares.items():
            if bounds.min > bounds.max:
                yield f"{name} has min {bounds.min:g} above max {bounds.max:g}"
        for name, level in {"bait": 2, "use.bait": 2, "use.lure": 2, "misled": 3}.items():
            if name in shares and shares[name].min and self.level < level:
                yield f"{name} needs level {level}, and level is {self.level}"

        score, wins, bait, baiting = (
            shares.get(name, Range()) for name in ("score", "wins", "bait", "use.bait")
        )
        for name, bounds in ("score", score), ("wins", wins):
            if bounds.min == 1:
                yield f"{name} of 100% leaves no game lost, and a controller must be beatable"
        if wins.min > score.max:
            yield f"wins of {wins} make more than a score of {score}"
        if score.min > (1 + wins.max) / 2 + _SLACK:
            yield f"wins of {wins} cannot make a score of {score}, even if all other games are drawn"
        if (bait.min and not baiting.max) or (baiting.min and not bait.max):
            yield f"bait is {bait}, and use.bait is {baiting}"
        uses = [self.use.get(aim, Range()) for aim in AIMS]
        if (least := sum(bounds.min for bounds in uses)) > 1 + _SLACK:
            yield f"the min shares under use add up to {least:.0%}"
        if (most := sum(bounds.max for bounds in uses)) < 1 - _SLACK:
            yield f"the max shares under use add up to only {most:.0%}"

    def _contradictory_steps(self) -> Iterator[str]:
        reached = {self.states[0]}
        for _ in self.states:
            reached |= {following for state in reached for following in self.exits(state)}
        for state in self.states:
            if not self.exits(state):
                yield f"forbid leaves {state} no next state, not even itself"
        for state, following in dict.fromkeys(self.require):
            if (state, following) in self.forbid:
                yield f"{state} -> {following} is in both require and forbid"
            elif state not in reached:
                yield f"{state} -> {following} is required, and forbid leaves no way to {state}"


def read_constraints(source: str | Path | dict[str, Any] | None, level: int | None = None) -> Constraints:
    """Read and check constraints.

    Parameters
    ----------
    source : str, Path, dict or None
        A TOML file, or a dict with its keys. None is the example file, without its bait at level 1.
    level : int, optional
        Overrides the source's level.

    Returns
    -------
    Constraints

    Raises
    ------
    ValueError
        If the source is invalid, or its constraints contradict each other.
    """
    if source is None:
        values = read_settings(EXAMPLE, Constraints).model_dump(exclude_unset=True)
        if level == 1:
            del values["bait"]
    elif isinstance(source, dict):
        values = source
    else:
        values = read_settings(Path(source).expanduser(), Constraints).model_dump(exclude_unset=True)
    return checked(Constraints, values if level is None else values | {"level": level})


def constraints_toml(constraints: Constraints) -> str:
    """Return the text of a TOML file that gives these constraints again."""
    ranges = constraints.shares() | {f"use.{aim}": bounds for aim, bounds in constraints.use.items()}
    values: dict[str, Any] = {"level": constraints.level, "states": constraints.states}
    values |= {name: [bounds.min, bounds.max] for name, bounds in ranges.items()}
    values |= {
        name: [" -> ".join(step) for step in getattr(constraints, name)] for name in ("require", "forbid")
    }
    return "".join(
        f"{name} = {json.dumps(value, ensure_ascii=False)}\n" for name, value in values.items() if value
    )
