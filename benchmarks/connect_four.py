"""What iterations and minimax depth buy in Connect Four, by the solver: `python -m benchmarks.connect_four`.

Every agent decides in the same critical positions, where some move throws away a win or a draw. Each position comes
from a game of its own, so the intervals may treat them as independent. Every agent also plays `uct:iterations=100`,
once with each colour from each of the same openings. Times are CPU times.

With `--claims N`, it checks every claim of the answers about N such games' positions instead.
"""

import argparse
import time
from collections.abc import Iterator
from itertools import islice
from random import Random

from benchmarks.checker.audit import Audit
from benchmarks.explanations import ROOT
from benchmarks.subjects import decided
from whymove import what_next, why, why_not
from whymove.agents.registry import agent_for
from whymove.common.intervals import Share, mean_score, wilson
from whymove.games import game_named
from whymove.runs.play import play_game

GAME = game_named("connect_four")
OPPONENT = "uct:iterations=100"
# The openings of each agent's match. The slow ones play fewer.
AGENTS = {
    "random": 100,
    "uct:iterations=20": 100,
    "uct:iterations=100": 100,
    "uct:iterations=500": 50,
    "hybrid:iterations=20": 100,
    "hybrid:iterations=100": 50,
    "hybrid:iterations=500": 12,
    "hybrid:iterations=100,simulation_depth=0": 50,
    "hybrid:iterations=100,minimax_depth=1": 50,
    "hybrid:iterations=100,minimax_depth=3": 12,
    "hybrid:iterations=100,minimax_depth=4": 8,
}
PUCT = f"{ROOT / 'examples' / 'puct.py'}:Puct"
EXPLAINED = (
    "hybrid",
    "uct",
    "uct:iterations=5",
    "alphabeta:depth=4",
    PUCT,
    f"{PUCT}:iterations=6,temperature=1",
)


def game_positions(seed: int) -> Iterator:
    """One position from each of many games between `uct` agents of mixed strength, with no board twice."""
    rng, seen = Random(seed), set()
    while True:
        players = [agent_for(GAME, f"uct:iterations={rng.choice([30, 100, 300])}") for _ in GAME.sides]
        position = rng.choice(play_game(GAME.start(), *players, rng.getrandbits(31)).positions[:-1])
        if GAME.key(position) not in seen:
            seen.add(GAME.key(position))
            yield position


def critical_positions(seed: int) -> Iterator[tuple]:
    """Positions with their blunders."""
    for position in game_positions(seed):
        verdicts = GAME.referee.judge(position)
        if blunders := {move for move, verdict in verdicts.items() if verdict.is_blunder(verdicts.values())}:
            yield position, blunders


def check_answers(audit: Audit, position, agent, seed: int) -> None:
    """Ask all three questions, with and without the solver."""
    decision = agent.decide(position, seed)
    for source in "all", "search":
        options = {"agent": agent, "seed": seed, "source": source, "study": None, "decision": decision}
        options["budget"] = 0  # benchmarks.reasons checks the experiments
        others = [why_not(position, str(column), **options) for column in range(1, 8)]
        for answer in why(position, **options), what_next(position, **options), *others:
            audit.check(answer.to_dict(), decided=decided(decision))


def check_claims(positions: int, seed: int) -> None:
    audit, agents = Audit(), [agent_for(GAME, spec) for spec in EXPLAINED]
    for number, position in enumerate(islice(game_positions(seed), positions)):
        check_answers(audit, position, agents[number % len(agents)], number)
    print(
        f"{audit.true.total():,} true claims:",
        ", ".join(f"{n} {kind}" for kind, n in audit.true.most_common()),
    )
    print(f"{len(audit.false)} false claims", *audit.false[:20], sep="\n")


def match_score(spec: str, openings: list, seed: int) -> Share:
    players, scores = (agent_for(GAME, spec), agent_for(GAME, OPPONENT)), []
    for number, start in enumerate(openings):
        score = 0.0
        for place, side in enumerate(GAME.sides):
            played = play_game(start, players[place], players[1 - place], seed + 2 * number + place)
            score += {side: 0.5, None: 0.25}.get(played.positions[-1].outcome().winner, 0)
        scores.append(score)
    return mean_score(scores)


def shown(share: Share) -> str:
    return f"{share.value:.0%} ({share.low * 100:.0f} to {share.high * 100:.0f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the positions and the games")
    parser.add_argument("--claims", type=int, metavar="N")
    options = parser.parse_args()
    if reason := GAME.referee.why_silent(GAME.start()):
        parser.exit(1, f"{reason}\n")
    if options.claims:
        check_claims(options.claims, options.seed)
        return
    critical = list(islice(critical_positions(options.seed), round(300 * options.scale)))
    openings = GAME.varied_starts(GAME.start(), round(max(AGENTS.values()) * options.scale), options.seed)
    print(f"{len(critical)} critical positions; 95% intervals\n")
    print(f"| Agent | Blunders | Score against `{OPPONENT}` | Games | ms a move |\n|---|---|---|---|---|")
    for spec, pairs in AGENTS.items():
        player, began = agent_for(GAME, spec), time.process_time()
        errs = sum(player.decide(at, seed).move in bad for seed, (at, bad) in enumerate(critical))
        each = (time.process_time() - began) / len(critical) * 1000
        starts = openings[: max(round(pairs * options.scale), 1)]
        blunders, score = shown(wilson(errs, len(critical))), shown(match_score(spec, starts, options.seed))
        print(f"| `{spec}` | {blunders} | {score} | {2 * len(starts)} | {each:.1f} |", flush=True)
    print(f"\n{time.process_time():.0f} s of CPU time")


if __name__ == "__main__":
    main()
