"""How well the agents play: `python -m benchmarks.strength [targets] [alphabeta] [full-board] [parts]`.

Needs `whymove solve`. Times are CPU times, and budgets are matched to them before a comparison starts.
"""

import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import islice
from random import Random
from statistics import mean

import whymove
from benchmarks import openspiel
from benchmarks.measure import report, rows_of
from benchmarks.positions import critical_positions, home_start, keeping_moves, result_for
from checkers.position import Position
from search.agent import Agent
from search.montecarlo import Guidance, HybridAgent
from whymove.runs.play import play_game

HYBRID, TEXTBOOK = whymove.agent("hybrid"), whymove.agent("hybrid:textbook=true")
FRESH_SEED = 2027  # nothing was tuned on these positions


def on_two_cores(function, items) -> list:
    with ThreadPoolExecutor(2) as threads:
        return list(threads.map(function, items))


def blunders(agent: Agent, positions: list[Position]) -> str:
    thrown = sum(on_two_cores(lambda one: str(agent.decide(one).move) not in keeping_moves(one), positions))
    return f"{thrown} of {len(positions):,} = {thrown / len(positions):.2%}"


def finishes(agent: Agent, starts: list[Position]) -> str:
    def length_of_win(start: Position) -> float | None:
        """As a multiple of the fastest."""
        players = agent, whymove.agent("perfect")
        game = play_game(start, *(players if start.side == "red" else players[::-1]))
        return len(game.turns) / whymove.probe(start).plies if game.outcome.winner == start.side else None

    won = list(filter(None, on_two_cores(length_of_win, starts)))
    return f"{len(won)} of {len(starts)} = {len(won) / len(starts):.1%}, {mean(won or [0]):.3f} x the fastest"


def milliseconds(agent: Agent, positions: list[Position]) -> float:
    agent.decide(positions[0])
    start = time.process_time()
    for position in positions:
        agent.decide(position)
    return 1000 * (time.process_time() - start) / len(positions)


def at_equal_time(agent: Agent, budget: str, positions: list[Position]) -> Agent:
    """The agent with its `budget` option scaled until it takes as long as the default hybrid."""
    wanted = milliseconds(HYBRID, positions[::3])
    for sample in positions[1::3], positions[2::3]:
        taken = milliseconds(agent, sample)
        agent = replace(agent, **{budget: round(getattr(agent, budget) * wanted / taken)})
    report(f"  the rival at the hybrid's {wanted:.1f} ms a move", f"{getattr(agent, budget):,} {budget}")
    return agent


def match(agent: Agent, rival: Agent, starts: list[Position]) -> str:
    """Each start is played with both colours."""

    def pair(start: Position) -> list[str]:
        first, second = play_game(start, agent, rival).outcome, play_game(start, rival, agent).outcome
        return [result_for("red", first), result_for("white", second)]

    return scoreline(Counter(result for results in on_two_cores(pair, starts) for result in results))


def scoreline(results: Counter) -> str:
    score = (results["win"] + results["draw"] / 2) / results.total()
    return f"+{results['win']} ={results['draw']} -{results['loss']}, {score:.1%}"


def openings(count: int) -> list[Position]:
    """The full board after three random plies."""
    random, found = Random(FRESH_SEED), []
    for _ in range(count):
        position = Position.start("12v12")
        for _ in range(3):
            position = position.play(random.choice(position.legal_moves()))
        found.append(position)
    return found


def midgame_positions() -> list[Position]:
    games = (play_game(start, HYBRID, replace(TEXTBOOK, iterations=200), 1) for start in openings(4))
    return [position for game in games for position in game.positions[:-1]]


def fresh(count: int) -> list[Position]:
    return list(islice(critical_positions(Random(FRESH_SEED)), count))


def held_out(name: str) -> list[Position]:
    return [Position.from_fen(row["fen"]) for row in rows_of(f"{name}_positions.csv")]


def targets() -> None:
    critical, won = held_out("critical"), held_out("won")
    report("hybrid: critical positions thrown away", blunders(HYBRID, critical), "at most 0.5%")
    report("textbook", blunders(TEXTBOOK, critical))
    report("hybrid, pruned as in Appendix G", blunders(replace(HYBRID, prune=True), critical))
    report("hybrid: won positions won against perfect", finishes(HYBRID, won), "at least 90%")
    report("textbook, the first 100", finishes(TEXTBOOK, won[:100]))


def alphabeta() -> None:
    positions = fresh(10_000)
    rival = at_equal_time(whymove.agent("alphabeta:depth=60,nodes=40000"), "nodes", positions[:600])
    report("alphabeta: critical positions thrown away", blunders(rival, held_out("critical")))
    report("hybrid: fresh positions thrown away", blunders(HYBRID, positions), "fewer than alphabeta")
    report("alphabeta", blunders(rival, positions))
    report("alphabeta: won positions won against perfect", finishes(rival, held_out("won")))
    random = Random(FRESH_SEED)
    starts = [home_start(random) for _ in range(50)]
    report("hybrid against alphabeta, 3v3", match(HYBRID, rival, starts), "over 50%")


def full_board() -> None:
    positions, starts = midgame_positions(), openings(50)
    textbook = at_equal_time(replace(TEXTBOOK, iterations=300), "iterations", positions)
    report("hybrid against textbook, 12v12", match(HYBRID, textbook, starts), "at least 60%")
    report("pruned against whole, 12v12", match(replace(HYBRID, prune=True), HYBRID, starts[:25]))

    simulations, results = 40, Counter()
    for games in 4, 100:  # the first few set the bot's budget
        clocks: dict[bool, list[float]] = {True: [], False: []}
        play = partial(openspiel.play_bot, HYBRID, simulations=simulations, clocks=clocks)
        results = Counter(play(side=("red", "white")[seed % 2], seed=seed) for seed in range(games))
        ours, theirs = (1000 * mean(clocks[side]) for side in (True, False))
        report(f"  MCTSBot at {simulations} simulations", f"{theirs:.1f} ms to our {ours:.1f} ms")
        simulations = round(1.1 * simulations * ours / theirs)
    report("hybrid against OpenSpiel's MCTSBot, 12v12", scoreline(results), "at least 95%")


def guided_by(**changes: float) -> Agent:
    return type("Changed", (HybridAgent,), {"guidance": Guidance(**changes)})()


def parts() -> None:
    """The hybrid with one part taken out at a time."""
    positions = fresh(20_000)
    won = [
        one
        for one in positions
        if whymove.probe(one).result == "win" and 15 <= whymove.probe(one).plies <= 59
    ]
    # Most positions trouble no agent, so keep those where a search of one or four plies goes wrong.
    shallow = [whymove.agent("alphabeta", depth=depth) for depth in (1, 4)]
    hard = [
        one for one in positions if any(str(a.decide(one).move) not in keeping_moves(one) for a in shallow)
    ]
    agents = {
        "whole": HYBRID,
        "no rollouts": replace(HYBRID, simulation_depth=0),
        "no minimax back-up": guided_by(minimax_share=0),
        "nor evaluating new children": guided_by(minimax_share=0, evaluates_children=False),
        "no narrowing of exploration": guided_by(focus=0),
        "no discount": guided_by(discount=1),
        "no avoiding of repetition": guided_by(winning=9),
        "no proofs": guided_by(proves=False),
        "no noise": guided_by(noise=0),
    }
    for name, agent in agents.items():
        report(
            f"{name}: hard positions thrown away", blunders(agent, hard), f"wins {finishes(agent, won[:100])}"
        )


if __name__ == "__main__":
    everything = {"targets": targets, "alphabeta": alphabeta, "full-board": full_board, "parts": parts}
    for part in sys.argv[1:] or everything:
        everything[part]()
