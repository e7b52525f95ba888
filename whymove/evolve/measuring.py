"""What a controller does in games that evolution never saw."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from checkers.movegen import captured
from checkers.rules import Side
from whymove.evolve.batch import Match
from whymove.evolve.breeding import Trial
from whymove.evolve.constraints import Wish
from whymove.evolve.policy import Policy
from whymove.evolve.sparring import FEINTER, HUNTER
from whymove.intervals import Share, clustered, wilson
from whymove.scores import as_json, mean_score

_SPARRING_GAMES = 250  # at least, against each partner; these games are long


class Example(NamedTuple):
    moves: tuple[str, ...]
    side: Side  # the controller's
    score: float
    ply: int  # to look at, or 0
    opponent: str

    @classmethod
    def of(cls, match: Match, game: int, opponent: str, event: str = "") -> "Example":
        tally = match.tallies(game + 1)[game]
        ply = int(tally[event]) if event else 0
        return cls(match.moves(game), match.side(game), float(tally["score"]), ply, opponent)


class Verdict(NamedTuple):
    """How far one constraint is met."""

    wish: Wish
    share: Share
    by_side: dict[Side, float]

    @property
    def shortfall(self) -> float:
        """How far outside its range the worse colour lies."""
        bounds = self.wish.range
        return max(max(bounds.min - share, share - bounds.max, 0) for share in self.by_side.values())

    def to_dict(self) -> dict[str, Any]:
        figures = as_json(self.share) | {side: round(share, 6) for side, share in self.by_side.items()}
        verdict = {"met": not self.shortfall, "shortfall": round(self.shortfall, 6)}
        return {"name": self.wish.name, **self.wish.range.model_dump(), **figures, **verdict}


@dataclass(frozen=True)
class Measured:
    verdicts: list[Verdict]
    samples: dict[str, np.ndarray]  # a figure for each game: a score, or whether something happened
    steps: np.ndarray  # how often it went from each state to each
    examples: dict[str, Example]  # "beaten", and "bait" and "misled" if they happened

    @property
    def met(self) -> bool:
        return not any(verdict.shortfall for verdict in self.verdicts)


def share_of(sample: np.ndarray) -> Share:
    return (
        mean_score(sample) if sample.dtype != bool and len(sample) else wilson(int(sample.sum()), len(sample))
    )


def measure(trial: Trial, policy: Policy, games: int, seed: int) -> Measured:
    match, defeat = trial.ground.match(policy, seed), trial.defeat(policy)
    assert defeat, "only a beatable controller joins the cast"
    tallies = feinted = match.tallies(games)
    baited = tallies["bait"] > 0
    samples = {"score": tallies["score"], "bait": baited, "score_with_bait": tallies["score"][baited]}
    samples["score_without_bait"] = tallies["score"][~baited]
    examples = {"beaten": Example.of(*defeat)}
    examples |= _example("bait", match, tallies, trial.ground.options["opponent"])

    if policy.infers:
        some, start = max(_SPARRING_GAMES, games // 32 * 2), trial.ground.start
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

    verdicts = []
    for wish in trial.constraints.wishes():
        hits, chances = np.broadcast_arrays(*wish.counts(feinted if wish.field == "misled" else tallies))
        by_side = {match.side(at): float(hits[at::2].sum() / max(chances[at::2].sum(), 1)) for at in (0, 1)}
        verdicts.append(
            Verdict(wish, mean_score(hits) if wish.field == "score" else clustered(hits, chances), by_side)
        )
    return Measured(verdicts, samples, tallies["steps"].sum(axis=0), examples)


def _example(event: str, match: Match, tallies: np.ndarray, opponent: str) -> dict[str, Example]:
    """The first game in which the event happened and the piece was then taken."""
    for game in np.flatnonzero(tallies[event]).tolist():
        if any(map(captured, match.codes(game)[tallies[event][game] :][:1])):
            return {event: Example.of(match, game, opponent, event)}
    return {}
