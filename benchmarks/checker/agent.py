"""Checking the claims that are about the agent's decision, in any game."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, NamedTuple

Claim = dict[str, Any]

_ROUNDING = 1e-3


class FalseClaimError(Exception):
    pass


def require(truth: object, what: str) -> None:
    if not truth:
        raise FalseClaimError(what)


class Figures(NamedTuple):
    """What the agent made of one move."""

    visits: int
    value: float | None
    prior: float | None = None


class Decided(NamedTuple):
    """The decision that an answer is about."""

    move: str
    candidates: dict[str, Figures]
    sampled: bool = False
    # The lines of its tree, or else of its candidates, each with its value for the side that moves last.
    values: Mapping[tuple[str, ...], float | None] = {}
    visits: Mapping[tuple[str, ...], int] = {}  # of each line of its tree


def _same(stated: float | None, true: float | None) -> bool:
    return stated is true if stated is None or true is None else abs(stated - true) < _ROUNDING


class AgentChecker(ABC):
    """Each public method checks the kind of claim that it is named after. Figures are checked if `decided` is known."""

    decided: Decided | None

    @abstractmethod
    def _results(self) -> dict[str, str | None]:
        """Each legal move, with its true result if that is known."""

    def _ratings(self, claim: Claim, *of_decision: str) -> None:
        results = self._results()
        for rating in (claim[name] for name in ("chosen", "rival", "asked") if name in claim):
            require(rating["move"] in results, "an illegal move is rated")
            require(len({results[rating["move"]], rating.get("proof")} - {None}) < 2, "no proof")
        if not self.decided:
            return
        require(claim["chosen"]["move"] == self.decided.move, "the agent chose another move")
        for rating in map(claim.__getitem__, of_decision):
            visits, value, prior = self.decided.candidates[rating["move"]]
            same = _same(rating.get("value"), value) and _same(rating.get("prior"), prior)
            require(same and visits == rating["visits"], "other figures")
        self._simulations(claim)

    def _simulations(self, claim: Claim) -> None:
        if self.decided and "simulations" in claim:
            total = sum(figures.visits for figures in self.decided.candidates.values())
            require(claim["simulations"] == total, f"there were {total} simulations")

    def choice(self, claim: Claim) -> None:
        self._ratings(claim, "chosen", "rival")
        require(not (self.decided and self.decided.sampled), "the move was drawn at random")

    def prior(self, claim: Claim) -> None:
        self.choice(claim)
        chosen, rival = claim["chosen"], claim["rival"]
        require(chosen["prior"] >= rival["prior"], "the prior speaks for the rival")

    def sampled(self, claim: Claim) -> None:
        self._ratings(claim, "chosen", "rival")
        require(not self.decided or self.decided.sampled, "the move was not drawn at random")
        chosen, rival = claim["chosen"], claim["rival"]
        if "proof" not in chosen and "proof" not in rival:
            own, other = ([one.get(name, 0) for name in Figures._fields] for one in (chosen, rival))
            require(own >= other if claim["favourite"] else own <= other, "the agent has another favourite")

    def untried(self, claim: Claim) -> None:
        self._simulations(claim)
        if self.decided:
            visits, _, prior = self.decided.candidates[claim["line"][0]]
            require(not visits, f"it was tried {visits} times")
            require(_same(claim.get("prior"), prior), "it has another prior")

    def second_look(self, claim: Claim) -> None:
        self._ratings(claim, "chosen")
        require("proof" in claim["asked"] or claim["asked"]["visits"] == claim["budget"], "another budget")

    def leaning(self, claim: Claim) -> None:
        require(
            claim["other"] in self._results() and "result" not in claim,
            "an estimate is passed off as a proof",
        )

    def agreement(self, claim: Claim) -> None:
        require(len(claim["line"]) == 1, "no one move is agreed on")
        require(not self.decided or claim["line"] == [self.decided.move], "the agent chose another move")
