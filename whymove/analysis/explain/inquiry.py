"""The experiments on one decision: making it again under other seeds, following its futures, and asking nearby."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from random import Random

from search.decision import Decision
from whymove.analysis.explain.experiments import Experimenter
from whymove.analysis.explain.futures import PLIES, Future, expected, played_on, spaced
from whymove.analysis.explain.preferences import (
    Basis,
    Group,
    Opinion,
    Regression,
    Survey,
    alike_futures,
    alike_moves,
    opinions,
)
from whymove.analysis.features import Features, Moves

SEEDS = 12  # under which the decision is made again
FUTURES = 12  # that are drawn from each tree, for each move
GAMES = 4  # that an agent which shows no futures plays on
NEARBY = 32  # positions in one round
ROUNDS = 6  # of a survey; every third is kept for its test
SURVEY_TIME = 0.75  # the share of the budget after which no further round is begun
NEARBY_FUTURES = 6  # that are drawn from the tree of each
WALK = 10  # random plies, as a rule at most, that lead to one of them
FAINT = 0.02  # a gap between values, on the scale from -1 to 1, that is too small to bear a reason
FAINT_PRIOR = 0.2  # the logarithm of a ratio of priors that is no more than noise
STRONG_PRIOR = 0.6  # the logarithm of a ratio of priors that can outweigh values which agree with it
MOST = 0.5  # of a gap, which a cause must account for


class Inquiry:
    """Runs each experiment when it is first needed. Moves are given as text."""

    def __init__(self, experimenter: Experimenter, features: Features, decision: Decision) -> None:
        self.experimenter, self.features, self.decision = experimenter, features, decision
        self._futures: dict[str, dict[int, list[Future]]] = {}
        self._rounds: dict[int, dict[Moves, Decision]] = {}
        self._surveys: dict[Basis, Survey] = {}
        self._evaluations: dict[Moves, float] = {}
        self._asked: set[str] = set()

    @cached_property
    def repeats(self) -> dict[int, Decision]:
        """The decision under other seeds, by trial."""
        repeats = {}
        with self.experimenter.budget(SEEDS, share=0.5):
            for trial in range(1, SEEDS + 1):
                repeats[trial] = self.experimenter.ask(self.features.at(()), trial, tree=True)
        return repeats

    @property
    def seeds(self) -> tuple[int, ...]:
        return tuple(map(self.experimenter.seed_of, self.repeats))

    @cached_property
    def votes(self) -> Counter[str]:
        """How often each move is played under the other seeds."""
        return Counter(str(decision.move) for decision in self.repeats.values())

    @property
    def firmness(self) -> float | None:
        return self.votes[str(self.decision.move)] / len(self.repeats) if self.repeats else None

    @cached_property
    def opinions(self) -> dict[str, Opinion]:
        """Of each legal move, over all seeds."""
        return opinions([self.decision, *self.repeats.values()])

    def gap(self, move: str, rival: str, basis: Basis) -> float | None:
        """By how much the agent scores one move above another, if it scores both."""
        first, second = (self.opinions[one].score(basis) for one in (move, rival))
        return None if first is None or second is None else first - second

    def basis(self, move: str, rival: str) -> Basis:
        """Which of the agent's figures puts one move ahead of another."""
        bases: tuple[Basis, ...] = "prior", "value", "visits"
        prior, value, visits = (self.gap(move, rival, basis) or 0.0 for basis in bases)
        # In a search with priors, a move's visits are its prior times a factor that rises with its value.
        if prior > FAINT_PRIOR and (value <= 0 or (visits > 0 and prior >= max(MOST * visits, STRONG_PRIOR))):
            return "prior"
        if value > 0 or visits > 0:
            return "value" if value > 0 else "visits"
        return "tie" if self.gap(move, rival, "value") == 0 else "choice"

    def evaluations(self, lines: Sequence[Moves]) -> list[float]:
        """What the agent's evaluation makes of the end of each line, for the side that decides."""
        new = [line for line in dict.fromkeys(lines) if line not in self._evaluations]
        values = self.experimenter.evaluate(list(map(self.features.settled, new)), self.features.at(()).side)
        self._evaluations |= zip(new, values, strict=True)
        return [self._evaluations[line] for line in lines]

    @cached_property
    def shows_futures(self) -> bool:
        """Whether the agent's decisions have a tree or lines."""
        return any(one.tree or one.chosen.line[1:] for one in self.repeats.values())

    def futures(self, move: str) -> dict[int, list[Future]]:
        """By trial, the futures after a move. An agent that shows none is asked to play on."""
        if move not in self._futures:
            self._futures[move] = self._shown(move) if self.shows_futures else self._played_on((move,))
        return self._futures[move]

    def _shown(self, move: str) -> dict[int, list[Future]]:
        return {
            trial: expected(self.features, decision, (), move, spaced(FUTURES, (trial - 0.5) / SEEDS))
            for trial, decision in self.repeats.items()
        }

    def _played_on(self, line: Moves) -> dict[int, list[Future]]:
        futures = {}
        with self.experimenter.budget(GAMES * PLIES, share=0.2):
            for trial in range(1, GAMES + 1):
                futures[trial] = [played_on(self.experimenter, self.features, line, trial)]
        return futures

    def log(self, move: str, half: int | None = None) -> list[Moves]:
        """The futures after a move in all trials, or in the odd (1) or even (0) ones. Without any, the move alone."""
        chosen = (futures for trial, futures in self.futures(move).items() if half in (None, trial % 2))
        return [line for futures in chosen for line, _ in futures] or [(move,)]

    def log_after(self, line: Moves) -> list[Moves]:
        """The futures after any line. The agent searches anew at its end, unless it is the agent's own move."""
        if line == (str(self.decision.move),) and any(future[1:] for future in self.log(line[0])):
            return self.log(line[0])
        if not self.shows_futures:
            return [future.line for futures in self._played_on(line).values() for future in futures]
        log = []
        with self.experimenter.budget(SEEDS):
            for trial in range(1, SEEDS + 1):
                decision = self.experimenter.ask(self.features.at(line), trial, tree=True)
                move, points = (
                    None if decision.tree else str(decision.move),
                    spaced(FUTURES, (trial - 0.5) / SEEDS),
                )
                log += [future.line for future in expected(self.features, decision, line, move, points)]
        return log

    def survey(self, basis: Basis) -> Survey:
        """What the agent cares about hereabouts, whichever two moves are compared."""
        if basis not in self._surveys:
            deep = basis == "value" and self.shows_futures and bool(self.features.counted)
            origins = self.log(str(self.decision.move))
            moves = sorted(self.opinions, key=lambda move: self.opinions[move][:2], reverse=True)[:3]
            seen, fresh = (self.future_groups(moves, half) if deep else [] for half in (1, 0))
            # A bare choice tells far less than a score for each move does.
            for number in range(ROUNDS * (2 if basis in ("choice", "tie") else 1)):
                if number > 1 and self.experimenter.spent > SURVEY_TIME * self.experimenter.seconds:
                    break
                # A slow agent may get no more than two rounds, so the second is already a fresh one.
                (fresh if number % 3 == 1 else seen).extend(self.nearby_groups(number, origins, basis, deep))
            found, check = (Regression(self.features, groups, basis) for groups in (seen, fresh))
            weights = found.weights()
            self._surveys[basis] = Survey(weights, check, found.places(weights))
        return self._surveys[basis]

    def future_groups(self, moves: Sequence[str], half: int) -> list[Group]:
        """The futures after some moves under the odd seeds (1), or those that only the even ones (0) have."""
        groups = []
        for by_trial in map(self.futures, moves):
            odd, even = (
                {one for trial in by_trial if trial % 2 == rest for one in by_trial[trial]} for rest in (1, 0)
            )
            trials = tuple(trial for trial in by_trial if trial % 2 == half)
            groups += alike_futures(self.features, (), trials, odd if half else even - odd)
        return groups

    def nearby_groups(self, number: int, origins: Sequence[Moves], basis: Basis, deep: bool) -> list[Group]:
        """The moves of a round of nearby decisions, and if `deep`, their futures too."""
        trial = SEEDS + 1 + number
        decisions = self.nearby(trial, origins, tree=deep)
        groups = alike_moves(self.features, decisions, trial, basis)
        for root, decision in decisions.items() if deep else ():
            futures = expected(self.features, decision, root, None, spaced(NEARBY_FUTURES))
            groups += alike_futures(self.features, root, (trial,), futures)
        return groups

    def nearby(self, trial: int, origins: Sequence[Moves], tree: bool) -> dict[Moves, Decision]:
        """A round of decisions in new positions, a few random moves off some futures.

        The moves are random because the agent's own would lead only to positions that suit its tastes.
        """
        if trial in self._rounds:
            return self._rounds[trial]
        features, random = self.features, Random(self.experimenter.seed_of(trial))
        self._rounds[trial] = decisions = {}
        side = features.at(()).side
        with self.experimenter.budget(NEARBY, share=0.5):
            for attempt in range(10 * NEARBY):
                line = random.choice(origins)[: random.randrange(PLIES)]
                # Where few positions lie near, the walks grow longer.
                steps = len(line) + random.randint(2, WALK + max(attempt - 3 * NEARBY, 0) // 4)
                # The agent may have other tastes on the other side of the board.
                while not (end := features.at(line)).outcome() and (len(line) < steps or end.side != side):
                    line = (*line, str(random.choice(end.legal_moves())))
                # Another order of moves to a known position would be no fresh evidence.
                key = features.game.key(features.at(line))
                if key not in self._asked and not features.at(line).outcome() and features.is_level(line):
                    self._asked.add(key)
                    decisions[line] = self.experimenter.ask(features.at(line), trial, tree, quick=True)
        return decisions
