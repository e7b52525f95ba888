"""What whymove adds to OpenSpiel's search, and what the games of a plain Connect Four study cost, in CPU time.

python -m benchmarks.openspiel_games [GAME ...]
"""

import sys
import time
from collections import Counter

import pyspiel

from whymove.agents.openspiel.montecarlo import HybridAgent, UctAgent
from whymove.games import game_named
from whymove.records.movetable import move_table
from whymove.records.record import candidate_rows, csv_bytes
from whymove.runs import play

GAMES = {"connect_four": 40, "mancala": 20, "hex(board_size=5)": 20, "breakthrough": 4, "othello": 2}


def recorded(game, agent, number):
    """Play a game, write both of its tables, and return its rows and its turns."""
    played = play.play_game(game.initial_state(), agent, agent, number)
    rows = list(game.rows(number, played.positions))
    csv_bytes(rows)
    csv_bytes(candidate_rows(number, played))
    return rows, played.turns


def bare(spiel, agent, seeds):
    """The same game by OpenSpiel alone. The same seeds make the same searches."""
    state = spiel.new_initial_state()
    for seed in seeds:
        rollouts = pyspiel.RandomRolloutEvaluator(1, seed)
        bot = pyspiel.MCTSBot(spiel, rollouts, agent.exploration, agent.iterations + 1, 0, True, seed, False)
        state.apply_action(bot.step(state))
    return state.history()


def overhead(game, agent, games):
    ours = theirs = 0.0
    for number in range(games):
        start = time.process_time()
        _, turns = recorded(game, agent, number)
        middle = time.process_time()
        actions = bare(game.spiel, agent, [turn.seed % 2**31 for turn in turns])
        ours, theirs = ours + middle - start, theirs + time.process_time() - middle
        assert actions == [turn.decision.move.number for turn in turns]
    return ours / theirs


def study():
    game, seconds = game_named("connect_four"), Counter()
    for iterations in 5, 20, 100:
        start = time.process_time()
        rows = [row for number in range(100) for row in recorded(game, HybridAgent(iterations), number)[0]]
        middle = time.process_time()
        game.add_facts(move_table(game, rows))
        seconds.update(play=middle - start, facts=time.process_time() - middle)
    print(
        f"hybrid, 3 x 100 games of connect_four: {seconds['play']:.0f} s to play, {seconds['facts']:.1f} s for facts"
    )


if __name__ == "__main__":
    sizes = 100, UctAgent.iterations, 3000
    print("uct, as a multiple of a bare OpenSpiel loop, at", *sizes, "iterations")
    for name in sys.argv[1:] or GAMES:
        games = [max(GAMES.get(name, 1) * UctAgent.iterations // max(size, 500), 1) for size in sizes]
        ratios = [overhead(game_named(name), UctAgent(size), n) for size, n in zip(sizes, games, strict=True)]
        print(f"{name:20}", *(f"{ratio:.2f}" for ratio in ratios))
    if not sys.argv[1:]:
        study()
