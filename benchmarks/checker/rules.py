"""Applying decision rules, and recounting their figures. The facts that they test are taken as given."""

from collections.abc import Callable
from hashlib import blake2b
from statistics import fmean

from benchmarks.checker.agent import Claim

Facts = dict[str, dict[str, int]]  # of each legal move

# For a FEN, a rule set and moves from there: the facts in each position, the last one included.
FactFinder = Callable[[str, str, list[str]], list[Facts]]


def _liking(rule: Claim, facts: dict[str, int]) -> int:
    liking = 1 if rule["action"] == "prefer" else -1
    for term in *rule["when"], *rule["move"]:
        fact = facts[term["fact"]]
        liking *= {"most": fact, "least": -fact, ">=": fact >= term["value"], "<=": fact <= term["value"]}[
            term["test"]
        ]
    return liking


def narrowed(rules: list[Claim], facts: Facts) -> list[list[str]]:
    """All the moves, and then those that are left after each rule."""
    stages = [list(facts)]
    for rule in rules:
        likings = {move: _liking(rule, facts[move]) for move in stages[-1]}
        stages.append([move for move, liking in likings.items() if liking == max(likings.values())])
    return stages


def recount_rules(
    rules: list[Claim], games: dict[str, list[str]], plan: dict, find: FactFinder
) -> list[Claim]:
    """Each rule's figures. The fifth of the games whose names hash lowest is held out."""
    mined = sorted(games, key=lambda name: blake2b(name.encode(), digest_size=8).digest())[len(games) // 5 :]
    sides = ("red", "white") if plan["start"].startswith("B") else ("white", "red")
    uses: list[list[tuple[bool, float]]] = [[] for _ in rules]
    for name in mined:
        positions = find(plan["start"], plan["rules"], games[name])
        for ply, played in enumerate(games[name]):
            stages = narrowed(rules, positions[ply]) if sides[ply % 2] in plan["sides"] else []
            for use, before, after in zip(uses, stages, stages[1:], strict=False):
                if played in before and after != before:
                    use.append((played in after, len(after) / len(before)))
    return [
        {
            "support": len(use),
            "confidence": fmean([followed for followed, _ in use] or [0]),
            "chance": fmean([share for _, share in use] or [0]),
        }
        for use in uses
    ]
