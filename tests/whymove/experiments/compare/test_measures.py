"""The measures and the decision graph, on cases worked out beforehand."""

from math import nan

import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy, kendalltau

from whymove.experiments.compare.measures import divergence, rankings, sharpness
from whymove.experiments.compare.verdicts import verdicts


def test_the_divergence_is_scipys_in_both_directions():
    rng = np.random.default_rng(0)
    for size in range(2, 12):
        p, q = rng.multinomial(10, np.ones(size) / size, 2) / 10
        smooth_p, smooth_q = 0.99 * p + 0.01 / size, 0.99 * q + 0.01 / size
        assert divergence(p, q) == pytest.approx(entropy(smooth_p, smooth_q) + entropy(smooth_q, smooth_p))
    assert divergence(np.array([1.0, 0]), np.array([0, 1.0])) == pytest.approx(2 * 0.99 * np.log(199))


def test_ranking_alike_is_kendalls_tau_and_leaves_out_ties_and_unknowns():
    first, second = np.random.default_rng(0).random((2, 9))
    ranked, alike = rankings(first, second)
    assert 2 * alike / ranked - 1 == pytest.approx(kendalltau(first, second).statistic)
    assert rankings(np.array([3, 2, 2, nan]), np.array([2, 1, 3, 0])) == (2, 1)


def test_a_disagreement_is_sharp_when_both_prefer_their_own_move():
    values = np.array([[0.9, 0.1], [0, 0.2], [nan, nan], [0, 20], [1, 0]])
    assert sharpness(values, np.array([0, 1, 1, 1, 0])) == pytest.approx(
        [0.4, 0.2, 0.8**0.5, nan], nan_ok=True
    )


def verdict(
    agreement=(0.6, 0.6),
    apart=1.0,
    uneven=1.0,
    held=True,
    settles=(0, 0),
    spends=(0, 0),
    thrown=(0, 0),
    chance=0.2,
):
    """Of agents a and b, which agree with themselves on 60%. In turn, `settles` and `spends` are added to b's.

    `thrown` is how many of 1,000 critical positions each throws away.
    """
    rows = []
    for game in range(10):
        a, b = (0.3, 0.6), (0.3 + settles[game % 2], 0.6 + spends[game % 2])
        for ply in range(50):
            errs = [
                10 * ply + game in range(100 * shadow, 100 * shadow + thrown[shadow]) for shadow in (0, 1)
            ]
            for main, shadow in np.ndindex(2, 2):
                effort = *(a, b)[main], *(a, b)[shadow]
                rows.append((main, shadow, game, ply, *effort, 4, 3, float(errs[shadow] and not main)))
    columns = (
        "main shadow game ply main_convergence main_budget_used convergence budget_used ranked ranked_alike"
    )
    columns += " thrown_away"
    agents = {"agent": ["a", "b"], "unevenness": [1, uneven], "held_to_budget": [True, held]}
    pairs = {"main": list("aabb"), "agreement": [0.6, *agreement, 0.6], "chance": chance, "divergence": apart}
    pairs |= {
        "agreement_low": np.add(pairs["agreement"], -0.1),
        "agreement_high": np.add(pairs["agreement"], 0.1),
    }
    (found,) = verdicts(
        pd.DataFrame(rows, columns=columns.split()), pd.DataFrame(agents), pd.DataFrame(pairs)
    )
    return found


@pytest.mark.parametrize(
    ("case", "finding", "preferred"),
    [
        ({}, "interchangeable", None),
        ({"agreement": (0.55, 0.55), "chance": 0.54}, "different", None),
        ({"agreement": (0.5, 0.7)}, "interchangeable", None),
        ({"agreement": (0.3, 0.7), "settles": (0.2, 0.2)}, "different", None),
        ({"agreement": (0.3, 0.3), "apart": 0.05}, "interchangeable", None),
        ({"agreement": (0.3, 0.3), "apart": 0.05, "uneven": 0}, "different", None),
        ({"held": False, "settles": (0.2, 0.2)}, "budget unknown", None),
        ({"settles": (0.1, 0.2), "spends": (-0.3, -0.3)}, "converges sooner", "a"),
        ({"settles": (-0.1, -0.2)}, "converges sooner", "b"),
        ({"settles": (0.01, 0.02), "spends": (-0.3, -0.3)}, "spends less", "b"),
        ({"settles": (0.5, -0.3)}, "interchangeable", None),
    ],
)
def test_the_walk_through_the_decision_graph(case, finding, preferred):
    assert (verdict(**case).finding, verdict(**case).preferred) == (finding, preferred)


def test_agents_that_agree_on_most_moves_are_not_alike_if_one_errs_far_more():
    found = verdict(settles=(-0.1, -0.2), thrown=(1, 41))
    assert (found.finding, found.preferred, found.sounder) == ("different", None, "a")
    assert str(found) == (
        "a and b decide differently: they agree on 60% of moves (chance 20%, with themselves 60%). They part where "
        "the result is at stake: of 1,000 critical positions, b throws away 4.1% and a 0.1%."
    )


def test_a_small_gap_in_errors_leaves_agents_alike_and_is_stated():
    assert str(verdict(settles=(-0.1, -0.2), thrown=(4, 7))) == (
        "b and a decide alike: they agree on 60% of moves (chance 20%, with themselves 60%), and their values "
        "order 75% of move pairs alike. The graph prefers b, which settles 15% of the budget sooner. "
        "Of 1,000 critical positions, b throws away 0.7% and a 0.4%, which may be chance."
    )


def test_agents_with_a_wide_gap_in_errors_that_may_be_chance_are_not_said_to_decide_alike():
    found = str(verdict(thrown=(75, 96)))
    assert "cannot be told apart in these games" in found
    assert "b throws away 9.6% and a 7.5%, which may be chance" in found


def test_a_difference_that_may_be_chance_is_not_stated_as_a_fact():
    assert "takes more games to tell" in str(verdict(agreement=(0.52, 0.52)))
    assert "a and b decide differently" in str(verdict(agreement=(0.48, 0.48)))


def test_agreeing_by_chance_is_not_called_deciding_alike():
    assert "alike only in choosing about as chance would" in str(verdict(chance=0.58))
