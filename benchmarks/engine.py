"""Play on the full board: `python -m benchmarks.engine peer --engine COMMAND | parts | depths | truth | speed`.

`peer` plays any engine that reads lines of `MILLISECONDS FEN MOVE...`, and answers each with a line that begins with
its move. Jumps are written in full. The endgame tables decide a game that reaches them, so `whymove solve` comes first.
"""

import argparse
import shlex
import subprocess
import time
from dataclasses import replace
from itertools import pairwise
from random import Random

import whymove
from benchmarks.matches import match, openings, outside_player, own_player
from benchmarks.measure import report, rows_of
from checkers.position import Position
from search.alphabeta import AlphaBetaAgent
from search.engine import analyse
from search.minimax import INFINITY
from search.selective_state import Selectivity
from search.workspace import MAX_DEPTH

LOSING = -100  # on the scale of the test set
TARGETS = {"alphabeta": "at least 50%, and aim for 67%", "hybrid": "at least 35%"}
WITHOUT = {
    "history": {"history": False, "replies": False},
    "history of replies": {"replies": False},
    "aspiration": {"aspiration": INFINITY},
    "reductions": {"reduction": 0},
    "reverse futility": {"futility_depth": 0},
    "ProbCut": {"probcut_depth": MAX_DEPTH + 1},
    "extension of forced moves": {"forced_extension": False},
    "the stop between depths": {"last_start": 100},
}


def _starts(plies: int, count: int) -> list[Position]:
    every = openings(plies)
    return Random(0).sample(every, min(count, len(every)))


def peer(options: argparse.Namespace) -> None:
    pace, pipes = options.milliseconds, {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    agents = {
        "alphabeta": AlphaBetaAgent(depth=MAX_DEPTH, nodes=round(12_000 * pace)),
        "hybrid": whymove.agent("hybrid", iterations=round(300 * pace)),
    }
    for name in options.agents:
        with subprocess.Popen(shlex.split(options.engine), text=True, **pipes) as engine:
            players = own_player(agents[name], pace), outside_player(engine, pace)
            report(f"{name} at {pace:g} ms", match(*players, _starts(3, options.openings)), TARGETS[name])


def parts(options: argparse.Namespace) -> None:
    """`alphabeta` without one part against the whole, at equal time."""
    whole, starts = AlphaBetaAgent(depth=MAX_DEPTH, nodes=15_000), _starts(4, options.openings)
    for name, changes in WITHOUT.items():
        changed = type("Changed", (AlphaBetaAgent,), {"selectivity": Selectivity(**changes)})
        players = own_player(changed(whole.depth, whole.nodes), 1.5), own_player(whole, 1.5)
        report(f"without {name}", match(*players, starts))


def depths(options: argparse.Namespace) -> None:
    """Each step of the hybrid's options against the step before, and the last against the first."""
    base, starts = whymove.agent("hybrid:iterations=100"), _starts(4, options.openings)
    steps = {"simulation_depth": (0, 2, 6, 30), "minimax_depth": (1, 2, 3, 4), "iterations": (100, 300)}
    for option, values in steps.items():
        for less, more in dict.fromkeys([*pairwise(values), (values[0], values[-1])]):
            players = (own_player(replace(base, **{option: value})) for value in (more, less))
            report(f"{option} {more} against {less}", match(*players, starts))


def truth(options: argparse.Namespace) -> None:
    """Losing moves played in the test set, among the positions that have one."""
    cases = []
    for row in rows_of("full_board_positions.csv"):
        position = Position.from_fen(row["fen"])
        values = (entry.split("=") for entry in row["moves"].split())
        if losing := {move for move, value in values if int(value) <= LOSING}:
            cases.append((position, losing))
    for name, target in ("hybrid", "at most 0.5%"), ("alphabeta", ""), ("random", "the control"):
        moves = ((whymove.agent(name).decide(position).move, losing) for position, losing in cases)
        played = sum(bool({str(move), f"{move.path[0]}x{move.path[-1]}"} & losing) for move, losing in moves)
        report(f"{name}: losing moves", f"{played} of {len(cases):,} = {played / len(cases):.2%}", target)


def speed(options: argparse.Namespace) -> None:
    positions = [Position.from_fen(row["fen"]) for row in rows_of("full_board_positions.csv")[::20]]
    analyse(positions[0], 100)
    for limit in 100_000, 1_000_000:
        start = time.process_time()
        found = [analyse(position, limit) for position in positions]
        rate = sum(one.nodes for one in found) / (time.process_time() - start) / 1e6
        depth = sum(one.moves[0].depth for one in found) / len(found)
        report(f"up to {limit:,} nodes", f"{rate:.1f} million a second", f"depth {depth:.1f}")


if __name__ == "__main__":
    everything = {one.__name__: one for one in (peer, parts, depths, truth, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=everything)
    parser.add_argument("--engine", help="the peer's command")
    parser.add_argument("--milliseconds", type=float, default=10)
    parser.add_argument("--agents", nargs="+", choices=TARGETS, default=list(TARGETS))
    parser.add_argument("--openings", type=int, default=174, help="a seeded sample of so many")
    arguments = parser.parse_args()
    everything[arguments.part](arguments)
