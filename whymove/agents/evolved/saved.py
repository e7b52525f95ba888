"""The JSON files of controllers and utility agents."""

import json
import re
from collections import Counter
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from checkers.facts import INTENTS
from checkers.position import Position
from whymove.agents.evolved.policy import AIMS, CONTROLLER, GOALS, MAX_STATES, TERMS, UTILITY, Policy
from whymove.common.settings import plain_key, read_settings

FORMAT = 1
MAX_WEIGHT = 1000
_LOWEST_TEMPERATURE = 1e-9  # stands in for a temperature of 0


def _one_of(words: tuple[str, ...]) -> AfterValidator:
    def known(word: str) -> str:
        if plain_key(word) not in words:
            raise ValueError(f"{word[:40]!r} is not one of {', '.join(words)}")
        return plain_key(word)

    return AfterValidator(known)


def state_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w ]{0,19}", name.strip()):
        raise ValueError(f"a state's name has up to 20 letters, digits or spaces, unlike {name[:40]!r}")
    return name.strip().lower()


def _distinct(names: tuple[str, ...]) -> tuple[str, ...]:
    if twice := [name for name, times in Counter(names).items() if times > 1]:
        raise ValueError(f"{twice[0]} is listed twice")
    return names


def no_boolean(value: Any) -> Any:
    """Turn a boolean into text, which is then refused. pydantic would read `true` as 1."""
    return str(value).lower() if isinstance(value, bool) else value


Aim = Annotated[str, _one_of(AIMS)]
Goal = Annotated[str, _one_of(GOALS)]
State = Annotated[str, AfterValidator(state_name)]
States = Annotated[tuple[State, ...], Field(min_length=1, max_length=MAX_STATES), AfterValidator(_distinct)]
Level = Annotated[int, Field(ge=1, le=3), BeforeValidator(no_boolean)]
Weight = Annotated[
    float, Field(ge=-MAX_WEIGHT, le=MAX_WEIGHT, allow_inf_nan=False), BeforeValidator(no_boolean)
]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Saved(Strict):
    format: int = FORMAT
    kind: str
    start: str = "3v3"  # this and `rules` name the game that it was evolved for. It can play any other
    rules: str = "english"

    @classmethod
    def read(cls, path: str | Path) -> Self:
        return read_settings(Path(path), cls, _parse_json)

    @model_validator(mode="before")
    @classmethod
    def _is_of_this_kind(cls, values: dict[str, Any]) -> dict[str, Any]:
        kind = cls.model_fields["kind"].default
        if plain_key(found := str(values.get("kind", kind))) != kind:
            raise ValueError(f"its kind is {found[:40]!r}, not {kind}")
        if (found := str(values.get("format", FORMAT))) not in (f"{FORMAT}", f"{FORMAT}.0"):
            raise ValueError(f"it has format {found[:40]}, and this release reads {FORMAT}")
        return values | {"kind": kind}

    @model_validator(mode="after")
    def _names_a_game(self) -> Self:
        Position.start(self.start, self.rules)
        return self

    def to_json(self) -> str:
        """Return the file's text, with each row and each list of words on one line."""
        text = json.dumps(self.model_dump(), indent=2, ensure_ascii=False)
        flat = r'\{\s+"state"[^{}]*\}|\[[^][{}]*\]'
        return re.sub(flat, lambda found: json.dumps(json.loads(found[0]), ensure_ascii=False), text) + "\n"


def _parse_json(text: str) -> Any:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        _distinct(tuple(key[:40] for key, _ in pairs))
        return dict(pairs)

    return json.loads(text, object_pairs_hook=without_repeats)


class Row(Strict):
    state: State
    enemy: Annotated[str, _one_of(INTENTS)]  # the intent of its last move
    belief: Goal
    intent: Aim
    next: State


class Controller(Saved):
    kind: Literal["fsm"] = "fsm"
    level: Level
    states: States  # it begins in the first
    belief: Goal = GOALS[0]  # the initial belief, which only level 3 can change
    fallback: Annotated[tuple[Aim, ...], AfterValidator(_distinct)]
    table: tuple[Row, ...]

    @classmethod
    def of(cls, policy: Policy, level: int, states: tuple[str, ...], start: str, rules: str) -> Self:
        rows = [
            Row(state=state, enemy=enemy, belief=belief, intent=AIMS[aim], next=states[following])
            for state, by_enemy in zip(states, policy.table.tolist(), strict=True)
            for enemy, by_belief in zip(INTENTS, by_enemy, strict=True)
            for belief, (aim, following) in zip(GOALS, by_belief, strict=True)
            if policy.infers or belief == GOALS[policy.belief]
        ]
        return cls(
            start=start,
            rules=rules,
            level=level,
            states=states,
            belief=GOALS[policy.belief],
            fallback=tuple(AIMS[aim] for aim in np.argsort(policy.ranks)),
            table=tuple(rows),
        )

    @property
    def beliefs(self) -> tuple[str, ...]:
        return GOALS if self.level == 3 else (self.belief,)

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if missing := [aim for aim in AIMS if aim not in self.fallback]:
            raise ValueError(f"fallback lacks {missing[0]}: it must put every intent in order")
        for row in self.table:
            if unknown := {row.state, row.next} - set(self.states):
                raise ValueError(f"the table names the state {min(unknown)!r}, which is not among the states")
        rows = Counter((row.state, row.enemy, row.belief) for row in self.table)
        for key in product(self.states, INTENTS, self.beliefs):
            if rows[key] != 1:
                raise ValueError(
                    "the table has {} rows for state {}, enemy {}, belief {}".format(rows[key], *key)
                )
        return self

    def policy(self) -> Policy:
        table = np.zeros((len(self.states), len(INTENTS), len(GOALS), 2), np.int64)
        for row in self.table:
            place = self.states.index(row.state), INTENTS.index(row.enemy), GOALS.index(row.belief)
            table[place] = AIMS.index(row.intent), self.states.index(row.next)
        ranks = np.array([self.fallback.index(aim) for aim in AIMS], np.int64)
        return Policy(CONTROLLER, table, ranks, GOALS.index(self.belief), self.level == 3)


class Utility(Saved):
    kind: Literal["utility"] = "utility"
    weights: dict[Annotated[str, _one_of(tuple(TERMS))], Weight]  # a term that is left out weighs 0

    def strongest(self) -> list[str]:
        """Return the terms by the size of their weights, the largest first."""
        return sorted(self.weights, key=lambda term: -abs(self.weights[term]))

    def policy(self, temperature: float = 1.0) -> Policy:
        weights = np.array([self.weights.get(term, 0.0) for term in TERMS])
        return Policy(UTILITY, weights=weights / max(temperature, _LOWEST_TEMPERATURE))
