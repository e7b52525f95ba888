"""Whether the shaded pieces matter, beside SARFA's and random ones: `python -m benchmarks.saliency [--sample N]`.

Each method picks as many pieces as we shade, among those whose removal leaves the move and its rival legal. The agent
then decides without them, under seeds that no method has seen. Counterfactuals are tried under those seeds too, and
every claim goes to the checker. Checkers needs `whymove solve`.
"""

import argparse
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from random import Random
from typing import Any

import numpy as np
from scipy.special import softmax
from scipy.stats import entropy

from benchmarks.checker.changes import ChangeChecker
from benchmarks.explanations import from_tables
from benchmarks.measure import report
from search.agent import Agent
from search.decision import Decision
from whymove.agents.registry import agent_for
from whymove.analysis.explain.counterfactual import changes
from whymove.analysis.explain.evidence import gather
from whymove.analysis.explain.turning import turning_point
from whymove.games import Game, game_named
from whymove_base.state import Move, State

BOARDS = {
    "3v3": ("english", "3v3", "hybrid"),
    "12v12": ("english", "12v12", "hybrid"),
    "Connect Four": ("connect_four", None, "uct"),
}
FRESH_SEEDS = range(1001, 1005)
# SARFA takes a softmax of values, so their unit matters. Ours run from -1 to 1, and its authors' are in pawns.
SCALES = (1, 10)


def sarfa(move: str, before: Mapping[str, float], after: Mapping[str, float]) -> float:
    """The saliency of one perturbation, after Puri et al. (2020), from each move's value before and after it.

    It is the harmonic mean of specificity, the fall in the move's softmax probability, and relevance, which is
    1 / (1 + KL) between the distributions over the other moves. The KL runs from before to after, as in their code.
    """
    others = [other for other in before if other in after and other != move]
    old, new = (np.array([values[one] for one in (move, *others)]) for values in (before, after))
    specificity = softmax(old)[0] - softmax(new)[0]
    relevance = 1 / (1 + entropy(softmax(old[1:]), softmax(new[1:]))) if others else 1.0
    return float(2 * specificity * relevance / (specificity + relevance)) if specificity > 0 else 0.0


def values_of(decision: Decision, scale: float) -> dict[str, float]:
    """A move that the search never tried counts as lost."""
    return {str(one.move): scale * (-1 if one.value is None else one.value) for one in decision.candidates}


def firm_choices(
    game: Game, start: str | None, agent: Agent, seed: int
) -> Iterator[tuple[State, Move, Move]]:
    """Positions of self-play with a few random moves, with the move of four seeds of four, and the runner-up."""
    random = Random(seed)
    while True:
        position = game.start(start)
        for ply in range(50):
            if position.outcome():
                break
            moves, bare = position.legal_moves(), game.start(game.describe(position))
            if ply > 2 and moves[1:] and random.random() < 0.15:
                decision = agent.decide(bare, 0)
                if all(agent.decide(bare, other).move == decision.move for other in (1, 2, 3)):
                    rivals = (one for one in decision.candidates if one.move != decision.move)
                    yield bare, decision.move, max(rivals, key=lambda one: (one.visits, one.value or 0)).move
            strays = random.random() < 0.08
            position = position.play(random.choice(moves) if strays else agent.decide(position, ply).move)


def removals(game: Game, position: State, moves: Sequence[Move]) -> dict[Any, State]:
    """The position without each piece, by its place."""
    names = set(map(str, moves))
    return {
        edit.places[0]: edit.position
        for edit in game.edits(position, moves)
        if edit.removes
        and not edit.position.outcome()
        and names <= set(map(str, edit.position.legal_moves()))
    }


def measure(name: str, sample: int, seed: int) -> None:
    rules, start, spec = BOARDS[name]
    game, random = game_named(rules), Random(seed)
    agent = agent_for(game, spec)
    shares, found, seconds = defaultdict(list), Counter[str](), []

    def replies(position: State) -> list[str]:
        return [str(agent.decide(position, fresh).move) for fresh in FRESH_SEEDS]

    def ask(fen: str, seed: int) -> str:
        return str(agent.decide(game.start(fen), seed).move)

    for position, move, rival in islice(firm_choices(game, start, agent, seed), sample):
        evidence = gather(position, study=None, budget=600, details=True)
        evidence.analysis  # noqa: B018  Every answer has paid for that already.
        started = time.process_time()
        claims = {
            one.kind: one for one in [*changes(evidence, move, rival), *turning_point(evidence, move, rival)]
        }
        seconds.append(time.process_time() - started)
        found.update(list(claims))
        checker = ChangeChecker.of({"rules": rules, "fen": game.describe(position)}, from_tables, ask)
        for claim in claims.values():
            checker.check(claim.to_dict())

        if claim := claims.get("counterfactual"):
            found["trivial"] += bool(claim.tactic)
            shares["holds"] += [played == str(rival) for played in replies(game.start(claim.change.fen))]
        if claim := claims.get("saliency"):
            without, count = removals(game, position, (move, rival)), len(claim.changes)
            picks = {"ours": claim.shading.places, "random": random.sample(list(without), count)}
            decisions = {place: agent.decide(edited, 0) for place, edited in without.items()}
            for scale in SCALES:
                before = values_of(evidence.decision, scale)
                scores = {
                    place: sarfa(str(move), before, values_of(one, scale)) for place, one in decisions.items()
                }
                picks[f"SARFA, values times {scale}"] = sorted(scores, key=scores.get, reverse=True)[:count]
            played = {place: replies(without[place]) for place in set().union(*picks.values())}
            for method, places in picks.items():
                shares[method].append(
                    np.mean([one != str(move) for place in places for one in played[place]])
                )
            shares["no piece"].append(np.mean([one != str(move) for one in replies(position)]))

    print(f"{name}: {sample} firm choices, and no false claim")
    for kind in "counterfactual", "trivial", "saliency", "turning-point":
        report(f"  {kind}", str(found[kind]))
    report("  the rival is played under fresh seeds", f"{np.mean(shares.pop('holds')):.0%}", "90%")
    for method, changed in shares.items():
        error = np.std(np.subtract(shares["ours"], changed), ddof=1) / len(changed) ** 0.5
        report(
            f"  another move, removing: {method}",
            f"{np.mean(changed):.0%}",
            "" if method == "ours" else f"gap to ours ± {error:.0%}",
        )
    median, high = np.percentile(seconds, [50, 95]) * 1000
    report("  processor time, median and 95th percentile", f"{median:.0f} and {high:.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("boards", nargs="*", default=list(BOARDS))
    parser.add_argument("--sample", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    for board in arguments.boards:
        measure(board, arguments.sample, arguments.seed)
