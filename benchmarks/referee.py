"""The verdicts beyond the tables: `python -m benchmarks.referee [--every N] [GAMES.pdn]`.

It uses the public interface alone, so it also measures an earlier release that is first on the path.
"""

import argparse
import csv
import time
from inspect import signature
from pathlib import Path
from random import Random
from statistics import mean, quantiles

import whymove
from benchmarks.measure import DATA, report
from checkers.pdn import read_pdn

LOSING, SOUND = -100, -25  # on the scale of the engine that valued the test set
# Every so many positions and decisive games were looked at while the thresholds were set, so they are left out.
SEEN, SEEN_GAMES = 16, 6
MISTAKES = ("mistake", "blunder")


def share(found: list[bool]) -> str:
    return f"{sum(found):,} of {len(found):,}, {mean(found):.1%}"


def why_not(every: int) -> None:
    """Ask about each losing and each sound move of the test set."""
    with (DATA / "full_board_positions.csv").open() as file:
        rows = [row for number, row in enumerate(csv.DictReader(file)) if number % SEEN][::every]
    no_experiments = {"budget": 0} if "budget" in signature(whymove.why_not).parameters else {}
    losing, sound = list[bool](), list[bool]()
    for row in rows:
        for move, value in (entry.split("=") for entry in row["moves"].split()):
            if not LOSING < int(value) < SOUND:
                answer = whymove.why_not(row["fen"], move, agent="random", study=None, **no_experiments)
                (losing if int(value) <= LOSING else sound).append(answer.verdict == "mistake")
    report("why-not: losing moves called mistakes", share(losing), "at least 95%")
    report("why-not: sound moves called mistakes", share(sound), "at most 1%")
    report("  control: either kind, flagging as many at random", f"{mean(losing + sound):.1%}")


def review(path: Path, every: int) -> None:
    """Review the decisive games, and a seeded sample of half as many drawn ones."""
    games = read_pdn(path).games
    decisive = [game for game in games if game.result in ("1-0", "0-1")]
    decisive = [game for number, game in enumerate(decisive) if number % SEEN_GAMES][::every]
    drawn = Random(0).sample([game for game in games if game.result == "1/2-1/2"], len(decisive) // 2)
    reviews, seconds = [], []
    for game in decisive + drawn:
        start = time.process_time()
        reviews += whymove.review_games(game).games
        seconds.append((time.process_time() - start) * 60 / max(len(game.moves), 1))

    for who, sides, target in (
        ("the loser", {"1-0": "white", "0-1": "red"}, "at least 80%"),
        ("the winner (control)", {"1-0": "red", "0-1": "white"}, ""),
    ):
        turns = [
            [move.grade for move in one.turning_points if move.position.side == sides[one.game.result]]
            for one in reviews[: len(decisive)]
        ]
        report(f"review: decisive games with a turning point by {who}", share(list(map(bool, turns))), target)
        report(
            "  and with one marked ? or ??", share([any(map(MISTAKES.__contains__, one)) for one in turns])
        )
    moves = [move for one in reviews[len(decisive) :] for move in one.moves]
    report(
        "review: turning points among the moves of drawn games",
        share([one.is_turning_point for one in moves]),
        "few",
    )
    report("  moves marked ?!", share([move.grade == "doubtful" for move in moves]))
    spread = f"{mean(seconds[1:]):.2f}, {quantiles(seconds[1:], n=20)[-1]:.2f}"
    report("review: processor seconds for 60 plies, mean and 95th percentile", spread)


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
