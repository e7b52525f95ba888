"""The genetic algorithm that finds controllers which meet the constraints and differ from each other.

A child's games are played in stages, and most children are dropped after the first. A child is accepted only if it
lies so far inside each range, with either colour, that a user's next thousand games will too.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from math import sqrt
from typing import NamedTuple

import numpy as np

from checkers.position import Position
from whymove.agents.evolved.policy import Policy, choices
from whymove.common.progress import Progress
from whymove.common.seeds import child_seed
from whymove.experiments.evolve.batch import Match
from whymove.experiments.evolve.constraints import Constraints, SoftConstraint
from whymove.experiments.evolve.environment import Environment
from whymove.experiments.evolve.operators import crossover, initial_policy, mutate
from whymove.experiments.evolve.opponents import FEINTER, HUNTER
from whymove.runs.result import Schedule

DIFFERENT = 0.02  # two controllers must choose different intents in this share of the probe games' turns
PROBES = 20  # random games in which controllers are compared

_STAGES = (120, 280, 800, 1600, 3200)  # the games of each stage
_FEINTED = 1500  # a stage has 100 games against the feinter for so many others, since those games are long
_SHORT_STAGES = 2
# A child's shortfall must stay under this share of the worst parent's, or under the second figure in generation 1.
_CUTOFF, _FIRST_CUTOFF = 0.5, 0.05
_TOLERANCE = 0.7  # a child may fall short by so many standard errors and still play on
# Margins are shares of a game's standard deviation: for moving first, as a study's agent does, and second.
_MARGINS = np.array([3, 2]) / sqrt(1000)
_WIDEST_MARGIN = 0.35  # as a share of the range
_CHILDREN, _PER_TASK, _PARENTS = 32, 2, 6
_PER_PLACE = 4  # a generation has at most so many children for each controller that is still wanted
_PATIENCE = 640  # evolution stops after so many children without progress
_TRIES = 20  # attempts to make a child that differs from the accepted controllers


@dataclass(frozen=True)
class Evaluator:
    """Plays the games that test a controller against the constraints."""

    constraints: Constraints
    environment: Environment

    def counts(self, policy: Policy, games: int, seed: int) -> np.ndarray:
        """Play games, and return an array indexed by constraint, hits or chances, and game."""
        constraints = self.constraints.soft_constraints()
        tallies = self.environment.match(policy, seed).tallies(games)
        counts = np.zeros((len(constraints), 2, games))
        for constraint, (hits, chances) in zip(constraints, counts, strict=True):
            if constraint.field == "misled":
                some = games // _FEINTED * 100
                feinted = Match.of(policy, FEINTER, self.environment.start, seed).tallies(some)
                hits[:some], chances[:some] = feinted["misled"] > 0, 1
            else:
                hits[:], chances[:] = constraint.counts(tallies)
        return counts

    def defeat(self, policy: Policy) -> tuple[Match, int, str] | None:
        """Find a game that the controller loses. Return its match, its number and the winner's name, or None."""
        opponents = {
            self.environment.options["opponent"]: self.environment.opponent,
            "hunter": HUNTER,
            "random": Policy(),
        }
        for games in 100, 5000:
            for name, opponent in opponents.items():
                match = Match.of(policy, opponent, self.environment.start, 0)
                if len(lost := np.flatnonzero(match.tallies(games)["score"] == 0)):
                    return match, int(lost[0]), name
        return None


class Individual(NamedTuple):
    shortfall: float  # a high estimate of how far it lies outside the ranges, summed
    policy: Policy
    behaviour: np.ndarray  # its intent at each turn of the probe games
    passed: bool  # whether it passed every stage

    @classmethod
    def from_json(cls, shortfall: float, policy: list, behaviour: list[int], passed: bool) -> "Individual":
        kind, table, ranks, *switches, _ = policy  # a controller has no weights
        return cls(
            shortfall, Policy(kind, np.array(table), np.array(ranks), *switches), np.array(behaviour), passed
        )


def evolve_controllers(
    evaluator: Evaluator, wanted: int, seed: int, schedule: Schedule, progress: Progress
) -> tuple[list[Individual], int]:
    """Return the accepted controllers and the number of generations. If too few pass, the nearest misses fill up."""
    accepted, parents, misses = list[Individual](), list[Individual](), list[Individual]()
    generation, stalled, nearest = 0, 0, np.inf
    while len(accepted) < wanted and stalled < _PATIENCE:
        progress("Evolving", len(accepted), wanted)
        generation += 1
        pool = [child.policy for child in (*parents, *accepted)]
        taken = [child.behaviour for child in accepted]
        cutoff = _CUTOFF * parents[-1].shortfall if parents else _FIRST_CUTOFF
        offspring = min(_CHILDREN, _PER_PLACE * (wanted - len(accepted)))
        seeds = (child_seed(seed, generation, task) for task in range(offspring // _PER_TASK))
        made = schedule.map(
            partial(_make_children, evaluator, pool, taken, cutoff, one) for one in sorted(seeds)
        )
        children = sorted((Individual.from_json(*child) for some in made for child in some), key=_shortfall)
        size = len(accepted)
        _accept(accepted, (child for child in children if child.passed), wanted, evaluator)
        parents = sorted(parents + children, key=_shortfall)[:_PARENTS]
        misses = sorted(misses + children[:_PARENTS], key=_shortfall)
        stalled += offspring
        if len(accepted) > size or parents[-1].shortfall < 0.95 * nearest:
            stalled, nearest = 0, min(nearest, parents[-1].shortfall)
    _accept(accepted, iter(misses), wanted, evaluator)
    progress("Evolving", len(accepted), wanted)
    return accepted, generation


def _shortfall(child: Individual) -> float:
    return child.shortfall


def _accept(
    accepted: list[Individual], children: Iterator[Individual], wanted: int, evaluator: Evaluator
) -> None:
    while len(accepted) < wanted and (child := next(children, None)):
        if _is_new(child.behaviour, [one.behaviour for one in accepted]) and evaluator.defeat(child.policy):
            accepted.append(child)


def _is_new(own: np.ndarray, taken: Sequence[np.ndarray]) -> bool:
    return all(difference(own, other) >= DIFFERENT for other in taken)


def difference(these: np.ndarray, those: np.ndarray) -> float:
    """Return the share of turns at which two behaviours differ."""
    return np.count_nonzero(these != those) / max(len(these), 1)


def behaviour(policy: Policy, start: Position) -> np.ndarray:
    """Return the intent that a controller would choose at each turn of some random games."""
    games = _probes(start)
    return np.concatenate([choices(policy, start.board, played, start.rules, 0)[:, 1] for played in games])


@lru_cache(maxsize=1)
def _probes(start: Position) -> list[list[int]]:
    match = Match.of(Policy(), Policy(), start, 0)
    return [match.codes(game)[:-1] for game in range(PROBES)]


def _make_children(
    evaluator: Evaluator, parents: list[Policy], taken: list[np.ndarray], cutoff: float, seed: int
) -> list[Individual]:
    rng = np.random.default_rng(seed)
    return [
        _evaluate(evaluator, *_novel_child(evaluator, parents, taken, rng), cutoff, rng)
        for _ in range(_PER_TASK)
    ]


def _novel_child(
    evaluator: Evaluator, parents: list[Policy], taken: list[np.ndarray], rng: np.random.Generator
) -> tuple[Policy, np.ndarray]:
    """Make a child, and return it with its behaviour. One too like an accepted controller is made again."""
    for _ in range(_TRIES):
        policy = crossover(parents, rng) if parents else initial_policy(evaluator.constraints, rng)
        policy = mutate(policy, evaluator.constraints, rng)
        if _is_new(own := behaviour(policy, evaluator.environment.start), taken):
            break
    return policy, own


def _evaluate(
    evaluator: Evaluator, policy: Policy, own: np.ndarray, cutoff: float, rng: np.random.Generator
) -> Individual:
    """Play the short stages while the child may beat `cutoff`, and the long ones while it may pass."""
    counts = []
    for stage, games in enumerate(_STAGES):
        counts.append(evaluator.counts(policy, games, int(rng.integers(1 << 48))))
        outside, errors = _outside(evaluator.constraints.soft_constraints(), np.concatenate(counts, axis=2))
        is_hopeless = np.maximum(outside - _TOLERANCE * errors, 0).sum() > (
            cutoff if stage < _SHORT_STAGES else 0
        )
        if is_hopeless or (games >= _FEINTED and (outside + 2 * errors <= 0).all()):
            break
    return Individual(np.maximum(outside + errors, 0).sum(), policy, own, bool((outside <= 0).all()))


def _outside(constraints: list[SoftConstraint], counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return how far each constraint and colour lies outside the narrowed range, and the standard errors."""
    games = counts.shape[2] // 2
    hits, chances = counts.reshape(len(constraints), 2, games, 2).transpose(1, 2, 0, 3)
    per_game = np.maximum(chances.mean(axis=0), 1 / games)
    share = hits.mean(axis=0) / per_game
    deviation = (hits - share * chances).std(axis=0) / per_game
    low, high = np.reshape([(one.range.min, one.range.max) for one in constraints], (-1, 2)).T[:, :, None]
    margin = np.minimum(
        _MARGINS * deviation * np.sqrt(np.minimum(per_game, 1)), _WIDEST_MARGIN * (high - low)
    )
    below, above = np.where(low > 0, low + margin - share, -1), np.where(high < 1, share - high + margin, -1)
    return np.where(chances.any(axis=0), np.maximum(below, above), -1), deviation / sqrt(games)
