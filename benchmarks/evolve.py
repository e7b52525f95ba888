"""Evolving both kinds of agent, checking them in new games, and the known-answer test."""

import json
import subprocess
import sys
import time
from functools import partial
from itertools import combinations
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

import whymove
from benchmarks.measure import report
from checkers.facts import facts_of
from whymove.common.seeds import child_seed
from whymove.executor import local_executor
from whymove.experiments.evolve.environment import environment_of
from whymove.runs.play import play_game

NEW_GAMES = 1000
REPLAYED = 3  # controllers that also play through the game runner, which is far slower
UTILITY_SEEDS = 5
CONTROLS = 10


def evolved(kind: str, out: str, *options: object) -> tuple[dict, float]:
    command = [sys.executable, "-m", "whymove", "evolve", kind, "--out", out, "--json", *map(str, options)]
    start = time.perf_counter()
    printed = subprocess.run(command, capture_output=True, check=True).stdout
    return json.loads(printed), time.perf_counter() - start


def by_the_runner(file: str) -> tuple[float, float]:
    """The score as red, and the share of games with an offer that wins material, told by the tactical facts."""
    player, random, figures = whymove.agent(file), whymove.agent("random"), []
    for number in range(NEW_GAMES):
        game = play_game(whymove.Position.start(), player, random, child_seed(number, "benchmark"))
        turns = zip(game.positions[::2], game.positions[1::2], strict=False)
        offers = (
            facts_of(before)[after.last_move]
            for before, after in turns
            if not after.last_move.captured and any(reply.captured for reply in after.legal_moves())
        )
        baits = any(facts.wins or facts.gain > 0 for facts in offers)
        figures.append(({"red": 1, None: 0.5, "white": 0}[game.outcome.winner], baits))
    return tuple(np.mean(figures, axis=0))


def span(shares: list[float]) -> str:
    return f"{min(shares):.1%} to {max(shares):.1%}"


def controllers(out: str) -> list[str]:
    result, seconds = evolved("fsm", out)
    files = [controller["file"] for controller in result["controllers"]]
    report("evolve fsm", f"{seconds:.1f} s", "at most 30 s")
    report("  controllers that meet the example file", f"{result['met']} of {len(files)}", "30")

    environment = environment_of(None, None, "random")
    policies = [whymove.agent(file).policy for file in files]
    tallies = [environment.match(policy, seed).tallies(2 * NEW_GAMES) for seed, policy in enumerate(policies)]
    for first, side in enumerate(("red", "white")):
        games = [tally[first::2] for tally in tallies]
        report(
            f"  score in 1,000 more games as {side}",
            span([one["score"].mean() for one in games]),
            "70 to 80%",
        )
        report("    games with bait", span([(one["bait"] > 0).mean() for one in games]), "at least 20%")
    with local_executor() as executor:
        scores, baits = zip(
            *executor.run(partial(by_the_runner, file) for file in files[:REPLAYED]), strict=True
        )
    report(f"  score of the first {REPLAYED} through the game runner", span(scores), "70 to 80%")
    report("    games with bait", span(baits), "at least 20%")

    played = [[environment.match(policy, 0).codes(game) for game in range(200)] for policy in policies]
    apart = [np.mean([a != b for a, b in zip(*pair, strict=True)]) for pair in combinations(played, 2)]
    report(
        "  games that differ under the same seeds: closest pair, median",
        f"{min(apart):.0%}, {median(apart):.0%}",
    )
    for name, share in result["figures"].items():
        report(f"  {name.replace('_', ' ')}", "{value:.1%} ({low:.1%} to {high:.1%})".format_map(share))
    return files


def utilities(out: str) -> list[str]:
    runs = [evolved("utility", out, "--seed", seed) for seed in range(UTILITY_SEEDS)]
    report(
        f"evolve utility, slowest of {UTILITY_SEEDS} seeds",
        f"{max(run[1] for run in runs):.1f} s",
        "at most 30 s",
    )
    report("  score against random", span([trained["score"]["value"] for trained, _ in runs]), "at least 90%")
    return [trained["file"] for trained, _ in runs]


def known_answers(controller_files: list[str], utility_files: list[str]) -> None:
    tested = whymove.known_answers(controller_files).agents
    modes = [one["modes"] for one in tested]
    report(
        "Known answers: controllers that pass",
        f"{sum(one['passed'] for one in tested)} of {len(tested)}",
        "all",
    )
    for model in tested[0]["intents"]:
        shares = [one["intents"][model]["value"] for one in tested]
        target = "at least 90%" if model == "machine" else ""
        report(
            f"  intents by {model.replace('_', ' ')}: range, median",
            f"{span(shares)}, {median(shares):.1%}",
            target,
        )
    report("  controllers with a mined mode", f"{sum(map(bool, modes))} of {len(tested)}")
    matched = sum(any(mode["matches"] for mode in found) for found in modes)
    report("    with one that matches a true state or belief", f"{matched} of {len(tested)}")
    terms = [term["rule"] for one in whymove.known_answers(utility_files).agents for term in one["terms"]]
    report("  strongest terms found in the habits", f"{sum(map(bool, terms))} of {len(terms)}", "all")
    false = [whymove.known_answers("utility", seed=seed).random_habits for seed in range(CONTROLS)]
    report("  runs in which random has no habit", f"{false.count([])} of {CONTROLS}", "95%")


if __name__ == "__main__":
    environment_of(None, None, "random").compile()
    with TemporaryDirectory() as folder:
        known_answers(controllers(folder), utilities(folder))
