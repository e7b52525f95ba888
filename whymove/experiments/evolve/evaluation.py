"""Evaluating a controller in games that evolution never saw."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from checkers.movegen import captured
from checkers.rules import Side
from whymove.agents.evolved.policy import Policy
from whymove.common.intervals import Share, as_json, clustered, mean_score, wilson
from whymove.experiments.evolve.batch import Match
from whymove.experiments.evolve.constraints import SoftConstraint
from whymove.experiments.evolve.genetic import Evaluator
from whymove.experiments.evolve.opponents import FEINTER, HUNTER

_FEWEST_FEINT_GAMES = 250  # against the feinter, and against the hunter. These games are long


class Example(NamedTuple):
    """A game that shows a defeat or a deception."""

    moves: tuple[str, ...]
    side: Side  # the controller's side
    score: float
    ply: int  # where the deception happens, or 0
    opponent: str

    @classmethod
    def of(cls, match: Match, game: int, opponent: str, event: str = "") -> "Example":
        tally = match.tallies(game + 1)[game]
        ply = int(tally[event]) if event else 0
        return cls(match.moves(game), match.side(game), float(tally["score"]), ply, opponent)


class ConstraintResult(NamedTuple):
    """How far one constraint is met."""

    constraint: SoftConstraint
    share: Share
    by_side: dict[Side, float]

    @property
    def shortfall(self) -> float:
        """The distance by which the worse colour lies outside the range."""
        bounds = self.constraint.range
        return max(max(bounds.min - share, share - bounds.max, 0) for share in self.by_side.values())

    def to_dict(self) -> dict[str, Any]:
        figures = as_json(self.share) | {side: round(share, 6) for side, share in self.by_side.items()}
        outcome = {"met": not self.shortfall, "shortfall": round(self.shortfall, 6)}
        return {"name": self.constraint.name, **self.constraint.range.model_dump(), **figures, **outcome}


@dataclass(frozen=True)
class Evaluation:
    constraints: list[ConstraintResult]
    samples: dict[str, np.ndarray]  # a figure for each game: a score, or whether something happened
    steps: np.ndarray  # how often it went from each state to each
    examples: dict[str, Example]  # "beaten", and "bait" and "misled" if they happened

    @property
    def met(self) -> bool:
        return not any(result.shortfall for result in self.constraints)

    def to_json(self) -> tuple:
        return [result[1:] for result in self.constraints], self.samples, self.steps, self.examples

    @classmethod
    def from_json(cls, asked: list[SoftConstraint], stored: list) -> "Evaluation":
        results, samples, steps, examples = stored
        return cls(
            [
                ConstraintResult(one, Share(*share), sides)
                for one, (share, sides) in zip(asked, results, strict=True)
            ],
            {name: np.array(sample) for name, sample in samples.items()},
            np.array(steps),
            {name: Example(tuple(moves), *rest) for name, (moves, *rest) in examples.items()},
        )


def share_of(sample: np.ndarray) -> Share:
    """Return the mean of scores, or the share of true values, with its 95% interval."""
    return (
        mean_score(sample) if sample.dtype != bool and len(sample) else wilson(int(sample.sum()), len(sample))
    )


def evaluate(evaluator: Evaluator, policy: Policy, games: int, seed: int) -> Evaluation:
    """Play `games` fresh games, and at level 3 also some against the feinter and the hunter."""
    match, defeat = evaluator.environment.match(policy, seed), evaluator.defeat(policy)
    assert defeat, "only a beatable controller is accepted"
    tallies = feinted = match.tallies(games)
    baited = tallies["bait"] > 0
    samples = {"score": tallies["score"], "bait": baited, "score_with_bait": tallies["score"][baited]}
    samples["score_without_bait"] = tallies["score"][~baited]
    examples = {"beaten": Example.of(*defeat)}
    examples |= _example("bait", match, tallies, evaluator.environment.options["opponent"])

    if policy.infers:
        some, start = max(_FEWEST_FEINT_GAMES, games // 32 * 2), evaluator.environment.start
        feints = Match.of(policy, FEINTER, start, seed)
        feinted = feints.tallies(some)
        samples |= {
            "misled_by_feinter": feinted["misled"] > 0,
            "misled_by_hunter": Match.of(policy, HUNTER, start, seed).tallies(some)["misled"] > 0,
            "score_against_feinter": feinted["score"],
            "score_if_told": Match.of(policy._replace(infers=False), FEINTER, start, seed).tallies(some)[
                "score"
            ],
        }
        examples |= _example("misled", feints, feinted, "feinter")

    results = []
    for constraint in evaluator.constraints.soft_constraints():
        hits, chances = np.broadcast_arrays(
            *constraint.counts(feinted if constraint.field == "misled" else tallies)
        )
        by_side = {match.side(at): float(hits[at::2].sum() / max(chances[at::2].sum(), 1)) for at in (0, 1)}
        share = mean_score(hits) if constraint.field == "score" else clustered(hits, chances)
        results.append(ConstraintResult(constraint, share, by_side))
    return Evaluation(results, samples, tallies["steps"].sum(axis=0), examples)


def _example(event: str, match: Match, tallies: np.ndarray, opponent: str) -> dict[str, Example]:
    """Find the first game in which the event happened and the piece was then taken."""
    for game in np.flatnonzero(tallies[event]).tolist():
        if any(map(captured, match.codes(game)[tallies[event][game] :][:1])):
            return {event: Example.of(match, game, opponent, event)}
    return {}
