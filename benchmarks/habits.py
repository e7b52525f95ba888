"""Do the behaviour models reveal the agent? `python -m benchmarks.habits [PART ...] [--cache FOLDER]`"""

import argparse
import functools
import os
import re
import time
from itertools import pairwise
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd

import whymove
from benchmarks.measure import report, watched
from benchmarks.nets import NetAgent
from benchmarks.planted import DEVELOPMENT, UNSEEN, plain
from mining.behaviour import Sample, Term
from mining.behaviour.modes import typical_modes
from whymove.agents.behaviour import BehaviourModel
from whymove.analysis.habits.diff import find_differences
from whymove.analysis.habits.games import PlayerGames
from whymove.analysis.habits.habits import find_habits
from whymove.games import game_named
from whymove.games.watcher import Watcher

HYBRID = "hybrid:iterations=100"


def likelihood(cache):
    """Each model learns from 200 games, and is scored on 100 others."""
    for agent in plain(HYBRID, "3v3"), plain(HYBRID, "12v12"), plain("random", "3v3"):
        game = game_named(agent.rules)
        (moves, own), (others, _) = agent.games(cache=cache), agent.games(100, seed=2, cache=cache)
        watcher = Watcher(game)
        learnt, tested = (_free(watcher.table(table)) for table in (moves, others))
        models = {
            "gradient boosting on the same facts": _boosted(learnt, tested, watcher.language(learnt.record)),
            "behaviour model": BehaviourModel.mine(game, moves, own).net.probabilities(tested),
            "the paper's labels": _softened(learnt, tested, _replies(learnt)),
        }
        gains = {
            name: np.log(chances[tested.played] * tested.decisions.counts).mean()
            for name, chances in models.items()
        }
        most = next(iter(gains.values()))
        for name, gain in gains.items():
            share = f", {gain / most:.0%}" if agent.base != "random" else ""
            target = "85%" if name == "behaviour model" and share else ""
            report(f"{agent.name}: {name}", f"{gain:z.3f} nats a move{share}", target)


def _free(record):
    return Sample(record, np.flatnonzero(record.options.counts > 1))


def _boosted(learnt, tested, language):
    """Trees that score each option from every raw fact that a habit may test, then a softmax with a fitted scale."""
    from scipy.optimize import minimize_scalar
    from sklearn.ensemble import HistGradientBoostingClassifier

    def table(sample):
        terms = [*language.moves, *(habit.move[0] for habit in language.good_play)]
        facts = dict.fromkeys(term.fact for term in terms)
        ranked = dict.fromkeys(term.fact for term in terms if term.test in ("highest", "lowest"))
        shared = dict.fromkeys(term.fact for term in language.situations if term.of == "position")
        last = dict.fromkeys(
            (term.of, term.back, term.fact) for term in language.situations if term.of != "position"
        )
        timed = [mode for mode in typical_modes(language.events) if mode.moves == 3]
        columns = [
            *map(sample.of_moves, facts),
            *(Term("", fact, "least").values(sample) for fact in ranked),
            *(sample.spread(sample.of_positions(fact)) for fact in shared),
            *(
                sample.spread(sample.record.of_played(fact)[sample.last_move(whose, back)])
                for whose, back, fact in last
            ),
            *(sample.spread(mode.holds(sample)) for mode in timed),
        ]
        return np.array(columns, np.float32).T

    def softmax(sample, merits):
        odds = np.exp(merits - sample.decisions.highest(merits))
        return odds / sample.spread(sample.decisions.total(odds))

    fitted, checked = (
        Sample(learnt.record, learnt.rows[(learnt.record.game[learnt.rows] % 8 == 0) == flag])
        for flag in (False, True)
    )
    (rows, chosen), (check_rows, check_chosen) = (
        (table(part), np.isin(np.arange(len(part.options)), part.played)) for part in (fitted, checked)
    )
    trees = HistGradientBoostingClassifier(max_iter=300, early_stopping=True, random_state=0)
    trees.fit(rows, chosen, X_val=check_rows, y_val=check_chosen)
    merits = trees.decision_function(check_rows)
    scale = minimize_scalar(
        lambda scale: -np.log(softmax(checked, scale * merits)[checked.played]).sum(), bounds=(0, 2)
    ).x
    return softmax(tested, scale * trees.decision_function(table(tested)))


def _replies(learnt):
    """The paper's net at its best: how often each piece and direction answered each piece and direction."""

    def labels(sample):
        last = sample.last_move("enemy")
        cue = [np.where(last < 0, -1, sample.record.of_played(name)[last]) for name in ("piece", "direction")]
        parts = [
            *map(sample.spread, (sample.of_positions("side"), *cue)),
            *map(sample.of_moves, ("piece", "direction")),
        ]
        return pd.Series(np.ravel_multi_index(np.array(parts, int) + 1, [16] * 5))

    known = labels(learnt)
    rates = (known[learnt.played].value_counts().reindex(known.unique(), fill_value=0) + 1) / (
        known.value_counts() + 5
    )

    def chances(sample):
        odds = labels(sample).map(rates).fillna(1 / 5).to_numpy()
        return odds / sample.spread(sample.decisions.total(odds))

    return chances


def _softened(learnt, tested, chances):
    """Mix a model with a uniform choice, in the share that suits it best, so that no move is impossible."""

    def mixed(sample, exact, share):
        return (1 - share) * exact + share / sample.spread(sample.decisions.counts)

    exact = chances(learnt)
    share = max(
        np.linspace(0.01, 1, 100), key=lambda share: np.log(mixed(learnt, exact, share)[learnt.played]).sum()
    )
    return mixed(tested, chances(tested), share)


def strength(cache, games=100):
    """The likeliest move against the agent that the model describes."""
    game, hybrid = game_named(), whymove.agent(HYBRID)
    for start in "3v3", "12v12":
        for base in HYBRID, "random":
            model = BehaviourModel.mine(game, *plain(base, start).games(cache=cache))
            lost = sum(_loses(model, hybrid, game.start(start), number) for number in range(games))
            report(
                f"{start}: the model of {base} loses to {HYBRID}",
                f"{lost} of {games}",
                "" if base == "random" else "30%",
            )


def _loses(model, enemy, position, number):
    side, rng = model.game.sides[number % 2], Random(number)
    while not (outcome := position.outcome()):
        if position.side == side:
            chances = model.probabilities(position)
            move = max(rng.sample(list(chances), len(chances)), key=chances.get)
        else:
            move = enemy.decide(position, rng.getrandbits(32)).move
        position = position.play(move)
    return outcome.winner not in (None, side)


def planted(cache):
    """Is the planted habit among the first three? The control asks the same of the base agent's games."""
    for title, agents in ("development", DEVELOPMENT), ("unseen", UNSEEN):
        hits = controls = 0
        for agent in agents:
            rank = _rank(agent, _habits(agent, cache))
            hits += rank is not None
            controls += _rank(agent, _habits(plain("random", agent.start, agent.rules), cache)) is not None
            report(
                f"  {agent.name} ({agent.start or agent.rules}, {agent.base}, {agent.obeys:.0%})",
                f"habit {rank}" if rank else "missed",
            )
        if agents:
            report(f"{title} agents whose habit is among the first three", f"{hits} of {len(agents)}", "90%")
            report("  the same sentences about random", f"{controls} of {len(agents)}")


def _games(agent, cache, count=200, seed=0):
    return PlayerGames(game_named(agent.rules), *agent.games(count, seed, cache), agent.name)


@functools.cache
def _habits(agent, cache):
    return find_habits(_games(agent, cache)).habits


def _rank(agent, habits):
    return next(
        (
            rank
            for rank, habit in enumerate(habits[:3], start=1)
            if re.search(agent.words, habit.text, re.IGNORECASE)
        ),
        None,
    )


def spots(cache):
    """Is a planted weak spot found beyond the tables? The controls blunder without regard to losses."""
    reckless = next(agent for agent in DEVELOPMENT if agent.name == "reckless after a loss")
    for agent in reckless, plain("hybrid:iterations=5", "12v12"), plain("random", "12v12"):
        found = find_habits(_games(agent, cache))
        report(f"{agent.name}: {found.games.blunders.blunders} plain blunders", "")
        for spot in found.weak_spots:
            print(f"  {spot.text}")


def modes(cache, seeds=range(100, 112)):
    """Is a planted net found? The control is the share of moves in the commonest mode."""
    shares, controls, exact = [], [], 0
    for agent in map(NetAgent, seeds):
        model = BehaviourModel.mine(game_named("connect_four"), *agent.planted.games(cache=cache))
        games = _games(agent.planted, cache, 100, 1)
        columns = games.record.of_played("column").tolist()
        truth = pd.Series([agent.place(columns[start:row]) for row, start in enumerate(games.record.start)])
        marking = model.net.marking(Sample(games.record, np.arange(len(truth))))
        found = np.unique(marking, axis=0, return_inverse=True)[1].ravel()
        shares.append(pd.crosstab(found, truth).max(axis=1).sum() / len(truth))
        controls.append(truth.value_counts(normalize=True).max())
        exact += shares[-1] == 1
        report(
            f"  net {agent.seed}, of {agent.places} places",
            f"{len(model.net.places)} places, {shares[-1]:.0%}",
        )
    report("Moves of other games whose true mode the marking tells: median", f"{np.median(shares):.0%}")
    report("  with one place", f"{np.median(controls):.0%}")
    report("Nets for which it tells every one", f"{exact} of {len(shares)}")


def false_discovery(cache, runs=20):
    for start, rules in ("3v3", "english"), ("12v12", "english"), ("", "connect_four"):
        samples = [_games(plain("random", start, rules), cache, seed=seed) for seed in range(runs + 1)]
        clean = sum(not find_habits(games).habits for games in samples[1:])
        report(f"{start or rules}: random has no habit", f"{clean} of {runs}", "95%")
        alike = sum(not find_differences(*pair).differences for pair in pairwise(samples))
        report(f"{start or rules}: random has no difference from itself", f"{alike} of {runs}", "95%")
    samples = [_games(plain("hybrid:iterations=20", "3v3"), cache, 100, seed) for seed in range(runs + 1)]
    alike = sum(not find_differences(*pair).differences for pair in pairwise(samples))
    report("3v3: hybrid:iterations=20 has no difference from itself", f"{alike} of {runs}", "95%")


def speed(cache):
    """From a move table to the finished result, with warm kernels."""
    find_habits(_games(plain(HYBRID, "3v3"), cache, 100, 2))
    agents = [plain(base, start) for base in (HYBRID, "random") for start in ("3v3", "12v12")]
    for agent in *agents, plain("uct:iterations=100", "", "connect_four"):
        _timed(_games(agent, cache), "3 s")


def large(cache):
    """Run it alone and with cached games, or the memory is that of the other work too."""
    _timed(_games(plain("hybrid:iterations=5", "3v3"), cache, 10_000), "60 s, 2,000 MB")


def _timed(games, target):
    before = time.process_time()
    seconds, megabytes = watched(os.getpid(), functools.partial(find_habits, games))
    figures = f"{seconds:.1f} s ({time.process_time() - before:.1f} of the processor), {megabytes:,.0f} MB"
    report(f"{games.count:,} games of {games.name}, {len(games.moves):,} plies", figures, target)


PARTS = {
    "planted": planted,
    "spots": spots,
    "modes": modes,
    "false-discovery": false_discovery,
    "speed": speed,
    "large": large,
    "likelihood": likelihood,
    "strength": strength,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join(PARTS))
    parser.add_argument("--cache", type=Path, help="a folder that keeps the agents' games between runs")
    arguments = parser.parse_args()
    for part in arguments.parts or PARTS:
        PARTS[part](arguments.cache)
