"""The published StarCraft figures, and the speed of a tournament and of its analysis."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import whymove
from benchmarks.measure import DATA, report, seconds

AGENTS = ["hybrid:iterations=100", "uct:iterations=100", "alphabeta:depth=3", "greedy", "random"]


def main(out: Path) -> None:
    run = partial(whymove.run_tournament, out=out)
    starcraft = DATA / "starcraft_win_percent.csv"
    found, by_rate = run(payoffs=starcraft), run(payoffs=starcraft, by_rate=True)
    for name, target in ("Xelnaga", "41.97%"), ("CruzBot", "28.40%"), ("Skynet", "29.63%"):
        report(f"Nash mixture, {name}", f"{found.nash[name]:.3%}", target)
    targets = {"reply-last": "about 60%, and first", "epsilon-nash": "about 54%", "nash": "about 50%"}
    for method, share in found.methods.items():
        both = f"{share.value:.1%} ({by_rate.methods[method].value:.1%})"
        report(f"Contest, {method} (with --by-rate)", both, targets.get(method, ""))

    for size in 5, 50, 200:
        wins = np.random.default_rng(size).random((size, size))
        names = [f"s{number}" for number in range(size)]
        pd.DataFrame(50 * (1 + wins - wins.T), names, names).round(1).to_csv(out / "random.csv")
        report(
            f"Analysis and report, {size} strategies",
            f"{seconds(partial(run, payoffs=out / 'random.csv')):.1f} s",
        )

    run(AGENTS, games=2, workers=0)  # compiles
    for workers in 1, 2:
        taken = seconds(partial(run, AGENTS, games=60, workers=workers))
        report(f"5 agents, 600 games and the report, workers: {workers}", f"{taken:.1f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
