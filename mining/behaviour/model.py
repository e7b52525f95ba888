"""The behaviour model and its file.

Tokens mark the modes that the player is in. After each ply, each token takes the first transition from its place
that fires. The habits of the marked places, and those that hold everywhere, then weigh the legal moves.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np

from mining.behaviour.habit import Habit, Tally, Term
from mining.behaviour.record import Sample
from mining.behaviour.rules import habits_of_rules
from whymove_base.text import decode

FORMAT = 2  # format 1 of a rules.json holds decision rules
MAX_FILE_BYTES = 1 << 20
TIE = 1e-9  # options that are no further apart are equally likely


@dataclass(frozen=True)
class Place:
    """A mode, with the habits that hold in it alone."""

    name: str
    habits: tuple[Habit, ...] = ()
    initial: bool = False  # it has a token when a game begins


@dataclass(frozen=True)
class Transition:
    """It fires at a move that passes `event`, or else once the player has made `after` moves in `source`."""

    source: int
    target: int
    event: Term | None = None
    after: int = 0

    def __post_init__(self) -> None:
        if not isinstance(self.after, int) or (self.event is None) != (self.after > 0):
            raise ValueError("a transition has either an event, or a number of moves after which it fires")
        if self.event and self.event.of not in ("own", "enemy", "either"):
            raise ValueError("an event is a term of `own`, `enemy` or `either`")

    @property
    def label(self) -> str:
        return (
            self.event.text if self.event else f"it has made {self.after} move{'s' if self.after > 1 else ''}"
        )


class Contrast(NamedTuple):
    """How a model weighs each option against another of the same decision."""

    likeliest: np.ndarray  # whether no option is likelier
    rivals: np.ndarray  # the other option; the option itself, if all are equally likely
    leads: np.ndarray  # by habit and option: the log-odds by which the habit puts it ahead of its rival

    @property
    def deciding(self) -> np.ndarray:
        """For each option, the habit that does most for it if it is a likeliest one, and else against it, or -1."""
        pulls = np.where(self.likeliest, self.leads, -self.leads)
        return np.vstack([np.full(len(self.rivals), TIE), pulls]).argmax(axis=0) - 1


@dataclass(frozen=True)
class Behaviour:
    """A stochastic Petri net with data. A player without modes has one place."""

    habits: tuple[Habit, ...] = ()  # those that hold in every mode
    places: tuple[Place, ...] = (Place("always", initial=True),)
    transitions: tuple[Transition, ...] = ()
    about: Mapping[str, Any] = field(default_factory=dict, compare=False)  # such as the game that it is of

    def __post_init__(self) -> None:
        if not any(place.initial for place in self.places):
            raise ValueError("some place must be initial")
        ends = [end for step in self.transitions for end in (step.source, step.target)]
        if not all(isinstance(end, int) and 0 <= end < len(self.places) for end in ends):
            raise ValueError(f"a transition joins places from 0 to {len(self.places) - 1}")

    @property
    def has_modes(self) -> bool:
        return len(self.places) > 1

    @property
    def all_habits(self) -> list[Habit]:
        """Those that always hold and then each place's, in the order of `contrast` and of the printed lines."""
        return [*self.habits, *(habit for place in self.places for habit in place.habits)]

    def __str__(self) -> str:
        lines = [habit.text for habit in self.habits]
        for place in self.places:
            lines += [f"Mode {place.name!r}: {habit.text}" for habit in place.habits]
        return "\n".join(lines) or "It picks any legal move."

    def marking(self, sample: Sample) -> np.ndarray:
        """By decision and place: whether the place has a token, after replaying the game so far for the mover."""
        record = sample.record
        initial = [index for index, place in enumerate(self.places) if place.initial]
        marked = np.zeros((len(record), len(self.places)), bool)
        if not self.transitions:
            marked[:, initial] = True
            return marked[sample.rows]
        for side in np.unique(sample.seat("own")):
            leaving: list[list] = [[] for _ in self.places]
            for step in self.transitions:
                leaving[step.source].append((step, step.event and step.event.happens(record)[side].tolist()))
            tokens: list[tuple[int, int]] = []
            for row, (first, own) in enumerate(
                zip(record.first, (record.side == side).tolist(), strict=True)
            ):
                if first:
                    tokens = [(place, 0) for place in initial]
                if own:
                    marked[row, [place for place, _ in tokens]] = True
                tokens = [_fired(leaving[place], place, moves + own, row) for place, moves in tokens]
        return marked[sample.rows]

    def _merits(self, sample: Sample) -> np.ndarray:
        """By habit and option: what the habit adds to the log-odds. That is 0 outside its place."""
        merits = [habit.weight * habit.values(sample) for habit in self.habits]
        for place, marked in zip(self.places, self.marking(sample).T, strict=True):
            merits += [habit.weight * habit.values(sample) * sample.spread(marked) for habit in place.habits]
        return np.array(merits, float).reshape(len(merits), sample.decisions.offsets[-1])

    def probabilities(self, sample: Sample) -> np.ndarray:
        """The probability of each option. Strict habits come first, in their order."""
        decisions, (survived, total) = sample.decisions, self._standing(sample, self._merits(sample))
        total[survived < decisions.highest(survived)] = -np.inf
        odds = np.exp(total - decisions.highest(total))
        return odds / sample.spread(decisions.total(odds))

    def contrast(self, sample: Sample, rivals: np.ndarray | None = None) -> Contrast:
        """Weigh each option against its rival, which is by default the likeliest one that is not just as likely."""
        decisions, merits = sample.decisions, self._merits(sample)
        (survived, total), options = self._standing(sample, merits), np.arange(merits.shape[1])

        def leading(among: np.ndarray) -> np.ndarray:
            among = among & (survived == decisions.highest(np.where(among, survived, -1)))
            return among & (total >= decisions.highest(np.where(among, total, -np.inf)) - TIE)

        def first(among: np.ndarray) -> np.ndarray:
            found = -decisions.highest(np.where(among, -options, -len(options)))
            return np.where(found < len(options), found, options)

        likeliest = leading(options >= 0)
        if rivals is None:
            rivals = np.where(likeliest, first(leading(~likeliest)), first(likeliest))
        leads = merits - merits[:, rivals]
        # The first strict habit that tells two options apart decides alone.
        decisive = (leads != 0) & np.array([[habit.strict] for habit in self.all_habits], bool).reshape(-1, 1)
        leads[decisive.any(axis=0) & ~(decisive & (decisive.cumsum(axis=0) == 1))] = 0
        return Contrast(likeliest, rivals, leads)

    def _standing(self, sample: Sample, merits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each option, how many strict habits it survives, and the log-odds that the others give it."""
        strict = np.array([habit.strict for habit in self.all_habits], bool)
        survived = np.zeros(merits.shape[1], int)
        for done, merit in enumerate(merits[strict]):
            left = survived == done
            survived += left & (merit == sample.decisions.highest(np.where(left, merit, -np.inf)))
        return survived, merits[~strict].sum(axis=0)

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "about": dict(self.about),
            "habits": _written(self.habits),
            "places": [
                {"name": place.name, "initial": place.initial, "habits": _written(place.habits)}
                for place in self.places
            ],
            "transitions": [asdict(step) for step in self.transitions],
        }

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2) + "\n"

    @classmethod
    def read(cls, path: str | Path) -> Behaviour:
        """Read a model's JSON, or a file of decision rules. Raises ValueError if it is neither."""
        kind = "behaviour model"
        try:
            with Path(path).open("rb") as file:
                data = file.read(MAX_FILE_BYTES + 1)
            if len(data) > MAX_FILE_BYTES:
                raise ValueError("it is larger than 1 MB")
            saved = json.loads(decode(data))
            kind = "rules" if "rules" in saved else kind
            return cls(habits_of_rules(saved)) if kind == "rules" else cls._from_dict(saved)
        except OSError as error:
            raise ValueError(f"cannot read the model in {path}: {error.strerror}") from None
        except KeyError as error:
            raise ValueError(f"{path} holds no {kind}: {error} is missing") from None
        except (TypeError, ValueError, AttributeError, OverflowError, RecursionError) as error:
            raise ValueError(f"{path} holds no {kind}: {error}") from None

    @classmethod
    def _from_dict(cls, saved: dict[str, Any]) -> Behaviour:
        if saved["format"] > FORMAT:
            raise ValueError(f"it has format {saved['format']!r:.40}, and this release reads {FORMAT}")
        return cls(
            tuple(map(_habit, saved["habits"])),
            tuple(
                Place(str(place["name"]), tuple(map(_habit, place["habits"])), bool(place["initial"]))
                for place in saved["places"]
            ),
            tuple(
                Transition(**step | {"event": _term(step["event"]) if step.get("event") else None})
                for step in saved["transitions"]
            ),
            dict(saved.get("about", {})),
        )


def _fired(leaving: list, place: int, moves: int, row: int) -> tuple[int, int]:
    """A token's place after a ply, and the player's moves since it came there."""
    for step, happens in leaving:
        if happens[row] if step.event else moves >= step.after:
            return step.target, 0
    return place, moves


def _written(habits: Iterable[Habit]) -> list[dict[str, Any]]:
    return [
        {"text": habit.text} | asdict(habit) | {"tally": habit.tally and habit.tally._asdict()}
        for habit in habits
    ]


def _term(saved: dict[str, Any]) -> Term:
    if saved.get("test") == "in":
        saved = saved | {"value": tuple(saved["value"])}
    return Term(**saved)


def _habit(saved: dict[str, Any]) -> Habit:
    given = {name: value for name, value in saved.items() if name != "text"}
    for name in given.keys() & {"move", "when"}:
        given[name] = tuple(map(_term, given[name]))
    if tally := given.get("tally"):
        given["tally"] = Tally(**{name: value + 0 for name, value in cast(dict, tally).items()})
    return Habit(**given)
