"""Do the views and the decision rules predict games they have not seen? `python -m benchmarks.models [SEED]`.

The games are fresh: no view or setting of the miner was chosen on this seed. Shares of results thrown away
need the tables of `whymove solve`.
"""

import sys
import time

import numpy as np
import pandas as pd

import whymove
from benchmarks.games import self_play
from checkers.tables.probe import pieces_covered
from mining.discovery import discover
from mining.quality import measure
from whymove.common.seeds import child_seed
from whymove.games.checkers.features import Choices
from whymove.games.checkers.views import VIEWS

SEED = 90210
WHOLE_GAME_VIEWS = {
    "phases",
    "material",
    "milestones",
    "intent",
    "material-intent",
    "distance",
    "direction",
    "paper",
}


def fresh_games(spec: str, games: int, seed: int) -> pd.DataFrame:
    moves = self_play(spec, {number: child_seed(seed, spec, number) for number in range(1, games + 1)})
    print(f"\n{games:,} games of {spec}:", moves.drop_duplicates("game")["result"].value_counts().to_dict())
    return moves


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def views(moves: pd.DataFrame) -> None:
    """The net is mined from four fifths of the games, and every figure is from the rest."""
    moves = whymove.add_features(moves)
    print(f"{'':24}{'fitness':>9}{'precision':>11}{'x flower':>10}{'activities':>12}{'transitions':>13}")
    print(f"{'target':24}{'>= 0.95':>9}{'>= 0.75':>11}{'>= 3':>10}{'>= 8':>12}{'<= 40':>13}")
    for side in "red", "white":
        passing = set()
        for name, view in VIEWS.items():
            seen, unseen = whymove.log_of(moves, view, side).split(0.2)
            if not len(unseen):
                print(f"{side:6}{name:18}  too few games")
                continue
            model = discover(seen, "directly-follows", noise=view.noise)
            quality, net = measure(model, unseen), model.net
            if None in (quality.trace_fitness, quality.precision):
                print(f"{side:6}{name:18}  not computed")
                continue
            ratio = quality.precision / quality.flower_precision
            predicts = quality.trace_fitness >= 0.95 and quality.precision >= 0.75 and ratio >= 3
            if predicts and len(net.activities) >= 8 and len(net.transitions) <= 40:
                passing.add(name)
            print(
                f"{side:6}{name:18}{quality.trace_fitness:9.3f}{quality.precision:11.3f}{ratio:10.1f}"
                f"{len(net.activities):12}{len(net.transitions):13}{'  passes' if name in passing else ''}"
            )
        met = len(passing) >= 3 and bool(passing & WHOLE_GAME_VIEWS)
        print(f"{side}: {len(passing)} views pass; target 3, one of them over whole games: {verdict(met)}")


def rules(moves: pd.DataFrame, spec: str) -> None:
    start = time.process_time()
    report = whymove.study_rules(moves, agents={"red": spec, "white": spec}, replays=len(moves))
    print(f"{report}\nMined in {time.process_time() - start:.1f} CPU-s.")
    print(pd.DataFrame(report.comparison).round(3).to_string(index=False))
    ours, *_, ceiling = report.comparison
    share = ours["agreement"] / ceiling["agreement"]
    print(f"agreement: {share:.1%} of the ceiling; target at least 80%: {verdict(share >= 0.8)}")
    if pieces_covered() < 6:
        print("results thrown away: not measured; run `whymove solve` first")
    else:
        thrown = ours["thrown_away"]
        print(f"results thrown away: {thrown:.1%}; target at most 6%: {verdict(thrown <= 0.06)}")


def facts(moves: pd.DataFrame) -> None:
    choices = Choices.of(moves)
    rows, codes = np.resize(choices.rows, 1_000_000), np.resize(choices.codes, 1_000_000)
    start = time.process_time()
    choices.boards.facts(rows, codes)
    print(f"The facts of a million moves take {time.process_time() - start:.2f} CPU-s.")


def main(seed: int) -> None:
    spec = "hybrid:iterations=300"
    moves = fresh_games(spec, 1000, seed)
    views(moves)
    facts(moves)
    rules(moves, spec)
    for spec in "hybrid", "hybrid:iterations=20":  # the second errs, so many of its positions are won or lost
        rules(fresh_games(spec, 100, seed), spec)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else SEED)
