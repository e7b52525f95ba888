"""The agents that look one move ahead: `flat` and `greedy`."""

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import cycle, islice
from random import Random

from search.agent import Agent, BudgetedAgent, number
from search.decision import Candidate, Decision
from search.plain_tree import Node
from whymove.agents.openspiel.rollouts import OutOfCallsError, Rollouts
from whymove.agents.openspiel.tree import error_of, proof_of
from whymove.games.openspiel.adapter import action_numbers, spiel_of
from whymove_base.state import State


@dataclass(frozen=True)
class FlatAgent(BudgetedAgent):
    """Monte-Carlo search: the same number of random rollouts after each move, and no tree."""

    name = "flat"

    iterations: int = number(500, 1, 1_000_000)

    def decide_with_tree(self, position: State, seed: int = 0) -> Decision:
        decision = self.decide(position, seed)
        moves = [
            Node(str(one.move), one.visits, one.value, error=one.error, side=position.side)
            for one in decision.candidates
        ]
        return replace(decision, tree=Node(visits=decision.iterations, children=moves))

    def _decide(self, position: State, seed: int) -> Decision:
        (game, state), rng = spiel_of(position), Random(seed)
        moves = dict(zip(action_numbers(position), position.legal_moves(), strict=True))
        rollouts, player, scale = Rollouts(game, rng, self.budget), state.current_player(), game.max_utility()
        order, visits, totals = (
            rng.sample(list(moves), len(moves)),
            dict.fromkeys(moves, 0),
            dict.fromkeys(moves, 0.0),
        )
        with suppress(OutOfCallsError):
            for action in islice(cycle(order), self.iterations):
                rollouts.meter.pay(1)
                totals[action] += rollouts.evaluate(state.child(action))[player] / scale
                visits[action] += 1
        means = {action: totals[action] / visits[action] for action in order if visits[action]}
        candidates = tuple(
            Candidate(move, visits[a], means.get(a), (str(move),), error_of(means.get(a, 0.0), visits[a]))
            for a, move in moves.items()
        )
        done, calls = sum(visits.values()), rollouts.meter.calls
        used = calls / self.budget if self.budget else done / self.iterations
        choice = moves[max(means, key=means.__getitem__, default=order[0])]
        return Decision(choice, candidates, done, used, used, calls if self.budget else None)


@dataclass(frozen=True)
class GreedyAgent(Agent):
    """A move that wins at once, or else any that does not lose at once."""

    name = "greedy"

    def _decide(self, position: State, seed: int) -> Decision:
        candidates = []
        for move in position.legal_moves():
            outcome = position.play(move).outcome()
            score = (
                0.0 if not (outcome and outcome.winner) else 1.0 if outcome.winner == position.side else -1.0
            )
            proof = proof_of(score) if outcome else None
            candidates.append(Candidate(move, 1, score, (str(move),), None, proof, 1 if score else None))
        choice = max(
            Random(seed).sample(candidates, len(candidates)), key=lambda candidate: candidate.value or 0
        )
        return Decision(choice.move, tuple(candidates), len(candidates), 1.0, 1.0, len(candidates))
