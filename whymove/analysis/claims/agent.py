"""Claims about what the agent thought. They are true of the agent, and need not be true of the game."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from whymove.analysis.claims.base import Claim, Result, Source
from whymove.common.wording import counted, estimate, listed, percent

ValueUnit = Literal["result", "points", "own"]

_SCALES = {"result": "-1 is lost, +1 won", "points": "its lead in points", "own": "on its own scale"}


class Rating(NamedTuple):
    """What an agent's search made of one move."""

    move: str
    visits: int
    value: float | None
    error: float | None
    proof: Result | None
    prior: float | None = None

    def words(self) -> str:
        return estimate(self.value or 0.0, self.error)


def _ratings(first: Rating, second: Rating, scale: ValueUnit, name: Callable[[str], str]) -> str:
    """Word two ratings, as in `estimates 11-15 at +0.10 and 12-16 at -0.30`. A proof is never called an estimate."""
    rated = [
        f"{name(one.move)} at {one.words()}"
        for one in (first, second)
        if not one.proof and one.value is not None
    ]
    proven = [f"{name(one.move)} a {one.proof}" for one in (first, second) if one.proof]
    untried = [name(one.move) for one in (first, second) if one.value is None and not one.proof]
    parts = [
        f"estimates {listed(rated)} ({_SCALES[scale]})" if rated else "",
        f"has proven {listed(proven)}" if proven else "",
        f"has no value for {listed(untried, 'or')}" if untried else "",
    ]
    return ", and ".join(filter(None, parts[::-1] if first.proof else parts))


@dataclass(frozen=True, kw_only=True)
class Cause(Claim):
    """The figures of the decision that the agent made, for its move and a rival."""

    part = "agent"

    source: Source = "search"
    chosen: Rating
    rival: Rating
    simulations: int | None = None  # None for an agent that runs none
    scale: ValueUnit = "result"


@dataclass(frozen=True, kw_only=True)
class SearchChoice(Cause):
    """What the search made of the two moves."""

    kind = "choice"

    def words(self) -> str:
        chosen, rival = self.chosen, self.rival
        ratings = _ratings(chosen, rival, self.scale, self.name)
        if not self.simulations:
            return f"the agent {ratings}"
        visits = (
            f"gave them {chosen.visits:,} and {rival.visits:,} of {counted(self.simulations, 'simulation')}"
        )
        return f"the agent {ratings}, and {visits}"


@dataclass(frozen=True, kw_only=True)
class Prior(Cause):
    """The prior puts the move ahead of `rival`."""

    kind = "prior"

    def words(self) -> str:
        chosen, rival = self.chosen, self.rival
        priors = listed(f"{percent(one.prior or 0)} to {self.name(one.move)}" for one in (chosen, rival))
        follows = f"the agent follows its prior, which gives {priors}"
        if rival.value is None:
            return f"{follows}, a move that it never valued"
        if chosen.value is not None and rival.value >= chosen.value:
            return f"{follows}, though it values {self.name(rival.move)} no less: {rival.words()} to {chosen.words()}"
        return follows


@dataclass(frozen=True, kw_only=True)
class Sampled(Cause):
    """The move was drawn at random."""

    kind = "sampled"

    favourite: bool  # the agent likes `rival` no better than the move that it drew

    def words(self) -> str:
        chosen, rival = self.chosen, self.rival
        drew = f"the agent drew {self.name(chosen.move)} at random"
        if self.simulations:
            share = f"{chosen.visits:,} of {counted(self.simulations, 'simulation')}"
            weights = f"it had {share}, and {self.name(rival.move)} had {rival.visits:,}"
        elif chosen.prior is not None and rival.prior is not None:
            others = f"that of {self.name(rival.move)} is {percent(rival.prior)}"
            weights = f"its prior is {percent(chosen.prior)}, and {others}"
        elif chosen.value is not None:
            weights = f"it {_ratings(chosen, rival, self.scale, self.name)}"
        else:
            return f"sampling made the choice: {drew}"
        if self.favourite:
            return f"{drew}: {weights}"
        return f"sampling, not the value, made the choice: {drew}; {weights}"


@dataclass(frozen=True, kw_only=True)
class Untried(Claim):
    """No simulation of the agent's search went to the move."""

    kind = "untried"
    part = "agent"

    source: Source = "search"
    simulations: int
    prior: float | None = None

    def words(self) -> str:
        never = f"the agent never tried {self.name(self.line[0])} in its {counted(self.simulations, 'simulation')}"
        return never if self.prior is None else f"{never}: its prior is {percent(self.prior)}"


@dataclass(frozen=True, kw_only=True)
class Expectation(Claim):
    kind = "expectation"
    part = "agent"

    source: Source = "search"

    def words(self) -> str:
        return f"after {self.name(self.line[0])} the agent expects {' '.join(self.line[1:])}"


@dataclass(frozen=True, kw_only=True)
class SecondLook(Claim):
    """The move that was asked about, searched as hard as the chosen one."""

    kind = "second-look"
    part = "agent"

    source: Source = "search"
    asked: Rating
    chosen: Rating
    budget: int  # the simulations that each move got
    scale: ValueUnit = "result"

    def words(self) -> str:
        given = f"given the same {counted(self.budget, 'simulation')} as its choice"
        return f"{given}, the agent {_ratings(self.asked, self.chosen, self.scale, self.name)}"


@dataclass(frozen=True, kw_only=True)
class Leaning(Claim):
    """The agent rates a move far below another, where nothing proven separates them."""

    kind = "leaning"

    source: Source = "search"
    other: str

    def words(self) -> str:
        doubt = f"{self.subject} looks like a mistake, though nothing is proven"
        return f"{doubt}: the agent rates it far below {self.name(self.other)}"


@dataclass(frozen=True, kw_only=True)
class Agreement(Claim):
    kind = "agreement"

    source: Source = "search"

    def words(self) -> str:
        return f"{self.subject} is the very move that the agent chose"


@dataclass(frozen=True, kw_only=True)
class StandIn(Claim):
    kind = "stand-in"
    part = "agent"

    source: Source = "search"
    agent: str
    changed: bool = False  # it is the logged agent, as a later version of whymove has it

    def words(self) -> str:
        if self.changed:
            return f"{self.agent} has changed since this game, and looked ahead as it is now"
        return f"the logged agent is loaded only if you name it, so {self.agent} looked ahead in its place"
