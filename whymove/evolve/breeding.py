"""Evolving a cast of controllers that meet the constraints and differ from each other.

A child's games are played in stages, and most children fall out at the first. To join the cast it must lie so far
inside each range, with either colour, that a user's next thousand games will too.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from math import sqrt
from typing import NamedTuple

import numpy as np

from checkers.position import Position
from whymove.evolve.batch import Match
from whymove.evolve.constraints import Constraints, Wish
from whymove.evolve.genes import crossed, founder, mutated
from whymove.evolve.ground import Ground
from whymove.evolve.policy import Policy, choices
from whymove.evolve.sparring import FEINTER, HUNTER
from whymove.executor import Executor
from whymove.games import child_seed
from whymove.progress import Progress

DIFFERENT = 0.02  # two controllers must choose other intents in this share of the probes' turns
PROBES = 20  # games

_STAGES = (120, 280, 800, 1600, 3200)  # games
_FEINTED = 1500  # games for each 100 against the feinter, which are long. The first stages have none
_SHORT_STAGES = 2
_BAR, _FIRST_BAR = 0.5, 0.05  # of the worst parent's shortfall, and before there are parents
_LUCK = 0.7  # standard errors by which a child may fall short, and still play on
# Of a game's standard deviation: moving first, as a study's agent does, and moving second.
_MARGINS = np.array([3, 2]) / sqrt(1000)
_WIDEST_MARGIN = 0.35  # of a range
_CHILDREN, _PER_TASK, _PARENTS = 32, 2, 6
_PER_PLACE = 4  # children for each free place in the cast, if that makes fewer
_PATIENCE = 640  # children without progress
_TRIES = 20


@dataclass(frozen=True)
class Trial:
    """The games that judge a controller."""

    constraints: Constraints
    ground: Ground

    def counts(self, policy: Policy, games: int, seed: int) -> np.ndarray:
        """For each wish and game, the hits and the chances."""
        wishes = self.constraints.wishes()
        tallies = self.ground.match(policy, seed).tallies(games)
        counts = np.zeros((len(wishes), 2, games))
        for wish, (hits, chances) in zip(wishes, counts, strict=True):
            if wish.field == "misled":
                some = games // _FEINTED * 100
                feinted = Match.of(policy, FEINTER, self.ground.start, seed).tallies(some)
                hits[:some], chances[:some] = feinted["misled"] > 0, 1
            else:
                hits[:], chances[:] = wish.counts(tallies)
        return counts

    def defeat(self, policy: Policy) -> tuple[Match, int, str] | None:
        """A game that the controller loses, which shows that it is playable, and who wins it."""
        opponents = {
            self.ground.options["opponent"]: self.ground.opponent,
            "hunter": HUNTER,
            "random": Policy(),
        }
        for games in 100, 5000:
            for name, opponent in opponents.items():
                match = Match.of(policy, opponent, self.ground.start, 0)
                if len(lost := np.flatnonzero(match.tallies(games)["score"] == 0)):
                    return match, int(lost[0]), name
        return None


class Child(NamedTuple):
    shortfall: float  # a high estimate of how far it lies outside the ranges, summed
    policy: Policy
    habits: np.ndarray  # its intent at each probe
    passed: bool  # every stage


def breed(
    trial: Trial, wanted: int, seed: int, executor: Executor, progress: Progress
) -> tuple[list[Child], int]:
    """The cast and the number of generations. Where too few pass, the nearest misses make up the number."""
    cast, parents, misses = list[Child](), list[Child](), list[Child]()
    generation, in_vain, nearest = 0, 0, np.inf
    while len(cast) < wanted and in_vain < _PATIENCE:
        progress("Evolving", len(cast), wanted)
        generation += 1
        pool, taken = [child.policy for child in (*parents, *cast)], [child.habits for child in cast]
        bar = _BAR * parents[-1].shortfall if parents else _FIRST_BAR
        brood = min(_CHILDREN, _PER_PLACE * (wanted - len(cast)))
        seeds = (child_seed(seed, generation, task) for task in range(brood // _PER_TASK))
        raised = dict(executor.run(partial(_raise_some, trial, pool, taken, bar, one) for one in seeds))
        children = sorted((child for one in sorted(raised) for child in raised[one]), key=_shortfall)
        size = len(cast)
        _admit(cast, (child for child in children if child.passed), wanted, trial)
        parents = sorted(parents + children, key=_shortfall)[:_PARENTS]
        misses = sorted(misses + children[:_PARENTS], key=_shortfall)
        in_vain += brood
        if len(cast) > size or parents[-1].shortfall < 0.95 * nearest:
            in_vain, nearest = 0, min(nearest, parents[-1].shortfall)
    _admit(cast, iter(misses), wanted, trial)
    progress("Evolving", len(cast), wanted)
    return cast, generation


def _shortfall(child: Child) -> float:
    return child.shortfall


def _admit(cast: list[Child], children: Iterator[Child], wanted: int, trial: Trial) -> None:
    while len(cast) < wanted and (child := next(children, None)):
        if _is_new(child.habits, [member.habits for member in cast]) and trial.defeat(child.policy):
            cast.append(child)


def _is_new(own: np.ndarray, taken: Sequence[np.ndarray]) -> bool:
    return all(difference(own, other) >= DIFFERENT for other in taken)


def difference(these: np.ndarray, those: np.ndarray) -> float:
    return np.count_nonzero(these != those) / max(len(these), 1)


def habits(policy: Policy, start: Position) -> np.ndarray:
    """The intent that a controller would choose at each turn of some random games."""
    games = _probes(start)
    return np.concatenate([choices(policy, start.board, played, start.rules, 0)[:, 1] for played in games])


@lru_cache(maxsize=1)
def _probes(start: Position) -> list[list[int]]:
    match = Match.of(Policy(), Policy(), start, 0)
    return [match.codes(game)[:-1] for game in range(PROBES)]


def _raise_some(
    trial: Trial, parents: list[Policy], taken: list[np.ndarray], bar: float, seed: int
) -> tuple[int, list[Child]]:
    rng = np.random.default_rng(seed)
    return seed, [_judged(trial, *_novel(trial, parents, taken, rng), bar, rng) for _ in range(_PER_TASK)]


def _novel(
    trial: Trial, parents: list[Policy], taken: list[np.ndarray], rng: np.random.Generator
) -> tuple[Policy, np.ndarray]:
    """A child with its habits. One that is too like a member of the cast is not worth its games."""
    for _ in range(_TRIES):
        policy = crossed(parents, rng) if parents else founder(trial.constraints, rng)
        policy = mutated(policy, trial.constraints, rng)
        if _is_new(own := habits(policy, trial.ground.start), taken):
            break
    return policy, own


def _judged(trial: Trial, policy: Policy, own: np.ndarray, bar: float, rng: np.random.Generator) -> Child:
    """The short stages go on while it may beat the `bar` for parents, the long ones while it may pass."""
    counts = []
    for stage, games in enumerate(_STAGES):
        counts.append(trial.counts(policy, games, int(rng.integers(1 << 48))))
        outside, errors = _outside(trial.constraints.wishes(), np.concatenate(counts, axis=2))
        is_hopeless = np.maximum(outside - _LUCK * errors, 0).sum() > (bar if stage < _SHORT_STAGES else 0)
        if is_hopeless or (games >= _FEINTED and (outside + 2 * errors <= 0).all()):
            break
    return Child(np.maximum(outside + errors, 0).sum(), policy, own, bool((outside <= 0).all()))


def _outside(wishes: list[Wish], counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each wish and colour, how far the share lies outside the narrowed range, and its standard error."""
    games = counts.shape[2] // 2
    hits, chances = counts.reshape(len(wishes), 2, games, 2).transpose(1, 2, 0, 3)
    per_game = np.maximum(chances.mean(axis=0), 1 / games)
    share = hits.mean(axis=0) / per_game
    deviation = (hits - share * chances).std(axis=0) / per_game
    low, high = np.reshape([(wish.range.min, wish.range.max) for wish in wishes], (-1, 2)).T[:, :, None]
    margin = np.minimum(
        _MARGINS * deviation * np.sqrt(np.minimum(per_game, 1)), _WIDEST_MARGIN * (high - low)
    )
    below, above = np.where(low > 0, low + margin - share, -1), np.where(high < 1, share - high + margin, -1)
    return np.where(chances.any(axis=0), np.maximum(below, above), -1), deviation / sqrt(games)
