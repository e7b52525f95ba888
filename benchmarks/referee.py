"""The verdicts beyond the tables: `python -m benchmarks.referee [--every N] [GAMES.pdn]`.

It uses the public interface alone, so it also measures an earlier release that is first on the path.
"""

import argparse
import csv
import time
from itertools import chain
from pathlib import Path
from random import Random
from statistics import mean, quantiles

import whymove
from benchmarks.measure import DATA, report
from checkers.pdn import read_pdn

LOSING, SOUND = -100, -25  # the peer's values, in hundredths of a man


def share(found: list[bool]) -> str:
    return f"{sum(found):,} of {len(found):,}, {mean(found):.1%}"


def why_not(every: int) -> None:
    """Ask about each losing and each sound move of the test set."""
    with (DATA / "full_board_positions.csv").open() as file:
        rows = list(csv.DictReader(file))[::every]
    losing, sound = list[bool](), list[bool]()
    for row in rows:
        position = whymove.Position.from_fen(row["fen"])
        for move, value in (entry.split("=") for entry in row["moves"].split()):
            if not LOSING < int(value) < SOUND:
                answer = whymove.why_not(position, move, agent="random", study=None, **_NO_EXPERIMENTS)
                (losing if int(value) <= LOSING else sound).append(answer.verdict == "mistake")
    report("why-not: losing moves called mistakes", share(losing), "at least 95%")
    report("why-not: sound moves called mistakes", share(sound), "at most 1%")
    report("  control: either kind, flagging as many at random", f"{mean(losing + sound):.1%}")


def review(path: Path, every: int) -> None:
    """Review the decisive games, and a seeded sample of half as many drawn ones."""
    games = read_pdn(path).games
    decisive = [game for game in games if game.result in ("1-0", "0-1")][::every]
    drawn = Random(0).sample([game for game in games if game.result == "1/2-1/2"], len(decisive) // 2)
    losers, winners, marked, seconds = list[bool](), list[bool](), list[list[bool]](), list[float]()
    for game in decisive + drawn:
        start = time.process_time()
        (found,) = whymove.review_games(game).games
        seconds.append((time.process_time() - start) * 60 / max(len(found.moves), 1))
        if game.result == "1/2-1/2":
            marked.append([move.is_turning_point for move in found.moves])
        else:
            erred = {
                move.position.side == ("red" if game.result == "1-0" else "white")
                for move in found.turning_points
            }
            losers.append(False in erred)
            winners.append(True in erred)
    report("review: decisive games with a mistake by the loser", share(losers), "at least 80%")
    report("  control: with a mistake by the winner", share(winners))
    report("review: moves of drawn games that are marked ? or ??", share(list(chain(*marked))), "few")
    report("  drawn games with such a move", share(list(map(any, marked))))
    report(
        "review: processor seconds for 60 plies, mean and 95th percentile",
        f"{mean(seconds[1:]):.2f}, {quantiles(seconds[1:], n=20)[-1]:.2f}",
    )


_NO_EXPERIMENTS = {"budget": 0} if "budget" in whymove.why_not.__kwdefaults__ else {}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="?", type=Path, default=Path("../shared/public/pdn/tinsley.pdn"))
    parser.add_argument("--every", type=int, default=1, help="take every Nth position and decisive game")
    parser.add_argument("--only", choices=["why-not", "review"])
    options = parser.parse_args()
    if options.only != "review":
        why_not(options.every)
    if options.only != "why-not" and options.games.exists():
        review(options.games, options.every)
