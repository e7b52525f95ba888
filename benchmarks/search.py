"""Speed of the engine and the agents on one core: `python -m benchmarks.search`."""

from random import Random

import whymove
from benchmarks import openspiel
from benchmarks.measure import report, rows_of, seconds
from benchmarks.positions import home_start
from checkers.position import Position
from search.agent import Agent
from search.workspace import forget
from whymove.runs.play import play_game

FULL_BOARD = Position.start("12v12")


def rate(agent: Agent, positions: list[Position]) -> float:
    forget()
    iterations = []
    taken = seconds(
        lambda: iterations.extend(agent.decide(one, seed).iterations for seed, one in enumerate(positions))
    )
    return sum(iterations) / taken


def self_play_rate(agent: Agent, starts: list[Position]) -> float:
    forget()
    iterations = []

    def play_all() -> None:
        for seed, start in enumerate(starts):
            iterations.extend(turn.decision.iterations for turn in play_game(start, agent, agent, seed).turns)

    taken = seconds(play_all)
    return sum(iterations) / taken


def main() -> None:
    whymove.perft(FULL_BOARD, 2)
    leaves = []
    taken = seconds(lambda: leaves.append(whymove.perft(FULL_BOARD, 11)))
    report(f"perft 11 = {leaves[0]:,}", f"{leaves[0] / taken / 1e6:,.0f} M leaves/s", "85,242,128 leaves")

    critical = [Position.from_fen(row["fen"]) for row in rows_of("critical_positions.csv")]
    random = Random(0)
    varied = [home_start(random) for _ in range(30)]
    for spec, leeway in ("hybrid:textbook=true", ""), ("hybrid", ", or half of it"):
        agent = whymove.agent(spec)
        agent.decide(FULL_BOARD)
        games = self_play_rate(agent, [Position.start("3v3")] * 100)
        report(f"{spec}, 100 self-play games", f"{games:,.0f} iterations/s", f"1,000,000{leeway}")
        report(
            f"{spec}, critical positions", f"{rate(agent, critical):,.0f} iterations/s", f"400,000{leeway}"
        )
        report(f"{spec}, 30 games from other starts", f"{self_play_rate(agent, varied):,.0f} iterations/s")
        report(f"{spec}, a 12v12 game", f"{self_play_rate(agent, [FULL_BOARD]):,.0f} iterations/s")

    simulations, searches = 3000, 10
    ours = rate(whymove.agent("uct", iterations=simulations), [FULL_BOARD] * searches * 10)
    bots = [openspiel.bot(simulations, seed) for seed in range(searches)]
    theirs = (
        simulations
        * searches
        / seconds(lambda: [bot.step(openspiel.GAME.new_initial_state()) for bot in bots])
    )
    report("uct from the 12v12 start", f"{ours:,.0f} simulations/s")
    report("OpenSpiel's MCTSBot", f"{theirs:,.0f} simulations/s")
    report("uct over OpenSpiel", f"{ours / theirs:.0f} times", "40 times")


if __name__ == "__main__":
    main()
