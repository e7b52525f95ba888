from itertools import pairwise, permutations
from random import Random

import numpy as np
import pytest

from whymove.agents.portfolio.choosing import METHODS, Chooser, Memory
from whymove.agents.portfolio.metagame import MAX_CYCLES, dominance, nash, rating_bounds, ratings
from whymove.agents.portfolio.payoffs import Payoffs, read_payoffs
from whymove.common.intervals import mean_score


@pytest.fixture(scope="module")
def starcraft(data):
    return read_payoffs(data / "starcraft_win_percent.csv")


def random_scores(size, seed, levels=101):
    wins = np.random.default_rng(seed).integers(levels, size=(size, size)) / (levels - 1)
    return (1 + wins - wins.T) / 2


def elo_scores(points):
    return 1 / (1 + 10 ** ((points - points[:, None]) / 400))


def test_the_nash_mixture_is_the_papers(starcraft):
    assert starcraft.equilibrium.mixture == pytest.approx([0.4197, 0.2840, 0, 0, 0.2963], abs=1e-4)
    assert starcraft.equilibrium.is_unique


@pytest.mark.parametrize("seed", range(12))
def test_nothing_beats_the_nash_mixture(seed):
    scores = random_scores(2 + seed, seed, levels=2 if seed % 2 else 101)
    mixture = nash(scores).mixture
    assert mixture.sum() == pytest.approx(1)
    assert mixture.min() >= 0
    assert (mixture @ scores).min() > 0.5 - 1e-7


def test_twins_share_their_place_in_the_mixture():
    rock_twice = np.array([[0.5, 0, 1], [1, 0.5, 0], [0, 1, 0.5]])[np.ix_([0, 0, 1, 2], [0, 0, 1, 2])]
    found = nash(rock_twice)
    assert not found.is_unique
    assert found.mixture.min() > 0
    assert found.mixture[2:] == pytest.approx([1 / 3, 1 / 3])
    assert nash(np.full((3, 3), 0.5)).mixture == pytest.approx([1 / 3] * 3)


def test_ratings_recover_those_behind_the_scores():
    points = np.array([500, 100, -50, -550])
    assert ratings(elo_scores(points), 10**9) == pytest.approx(points, abs=0.01)


def test_an_agent_that_wins_everything_has_a_finite_rating_and_a_range():
    sweep = np.triu(np.ones((4, 4)), 1) + np.eye(4) / 2
    points, (low, high) = ratings(sweep, 10), rating_bounds(np.array([sweep] * 10), 0)
    assert (np.diff(points) < 0).all()
    assert np.isfinite([low, high]).all()
    assert (low < points).all()
    assert (points < high).all()


def test_rating_bounds_cover_the_truth():
    rng, points, covered = np.random.default_rng(0), np.array([150, 0, -150]), []
    for seed in range(60):
        wins = np.triu(rng.random((20, 3, 3)) < elo_scores(points), 1)
        low, high = rating_bounds(wins + np.tril(1 - wins.mT, -1) + np.eye(3) / 2, seed)
        covered += list((low < points) & (points < high))
    assert 0.89 < np.mean(covered) < 1


@pytest.mark.parametrize("chances", [[0.5, 0, 0.5], [0.02, 0.9, 0.08], [0.03, 0, 0.97], [0.2, 0.3, 0.5]])
@pytest.mark.parametrize("starts", [5, 20, 100])
def test_a_score_interval_covers_the_truth(chances, starts):
    truth, samples = (
        np.dot(chances, [0, 0.5, 1]),
        np.random.default_rng(0).choice([0, 0.5, 1], (500, starts), p=chances),
    )
    assert np.mean([low <= truth <= high for _, low, high in map(mean_score, samples)]) > 0.92


@pytest.mark.parametrize("seed", range(5))
def test_the_cycles_are_all_those_that_trying_every_order_finds(seed):
    scores = random_scores(6, seed, levels=5)
    orders = (order for length in range(3, 7) for order in permutations(range(6), length))
    closed = [
        order
        for order in orders
        if order[0] == min(order) and all(scores[edge] > 0.5 for edge in pairwise((*order, order[0])))
    ]
    assert list(dominance(scores).cycles) == closed


def test_of_very_many_cycles_the_shortest_are_listed():
    found = dominance(random_scores(60, 0))
    assert found.has_more_cycles
    assert list(map(len, found.cycles)) == [3] * MAX_CYCLES


def test_reply_last_leads_the_contest_and_nash_breaks_even(starcraft):
    shares = Chooser(starcraft).contest(0).mean(axis=0)
    averages = dict(zip(METHODS, (shares.sum(axis=1) - 0.5) / 5, strict=True))
    assert max(averages, key=averages.get) == "reply-last"
    assert [averages[name] for name in ("reply-last", "epsilon-nash", "nash")] == pytest.approx(
        [0.60, 0.54, 0.50], abs=0.015
    )
    # CruzBot wins 74% against Xelnaga, and epsilon-nash plays it two times in five.
    against_single = dict(zip(METHODS, shares[:, METHODS.index("single-choice")], strict=True))
    assert against_single["frequentist"] == pytest.approx(0.74, abs=0.01)
    assert against_single["epsilon-nash"] == pytest.approx(0.4 * 0.74 + 0.6 * 0.5, abs=0.01)


def test_each_method_follows_its_definition(starcraft):
    xelnaga, cruz, nus, _, skynet = range(5)
    memory = Memory(1, 5)
    for match in (nus, xelnaga, 1), (nus, xelnaga, 1), (nus, xelnaga, 0), (skynet, cruz, 1):
        memory.record(*(np.array([value]) for value in match))
    only, mixture = np.eye(5), starcraft.equilibrium.mixture
    expected = {
        "frequentist": only[cruz],
        "reply-last": only[skynet],
        "single-choice": only[xelnaga],
        "nash": mixture,
        "epsilon-nash": 0.4 * only[cruz] + 0.6 * mixture,
        "alpha-greedy": 0.04 + 0.8 * only[nus],
    }
    for method, chances in expected.items():
        assert Chooser(starcraft).chances(method, memory)[0] == pytest.approx(chances)
    assert Chooser(starcraft, by_rate=True).chances("alpha-greedy", memory).argmax() == skynet


def test_a_strategy_without_a_chance_is_never_chosen():
    chooser = Chooser(Payoffs(("a", "b", "c"), elo_scores(np.array([0, 100, 0]))))
    lots = np.array([0, Random(0).random(), np.nextafter(1, 0)])
    assert chooser.choose("nash", Memory(3, 3), lots).tolist() == [1, 1, 1]
