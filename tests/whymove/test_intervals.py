import numpy as np
import pytest
from scipy.stats import binomtest

from whymove.common.intervals import clustered, wilson


@pytest.mark.parametrize(("hits", "trials"), [(0, 10), (3, 10), (10, 10), (71, 5000)])
def test_wilson_agrees_with_scipy(hits, trials):
    expected = binomtest(hits, trials).proportion_ci(method="wilson")
    assert wilson(hits, trials) == pytest.approx((hits / trials, *expected), abs=1e-12)


def test_the_interval_holds_its_level_when_errors_cluster_in_games():
    random, truth, studies = np.random.default_rng(0), 0.1, 400
    covering = {"clustered": 0, "independent": 0}
    for _ in range(studies):
        trials = random.integers(0, 60, 100)
        hits = random.binomial(trials, random.beta(0.3, 2.7, 100))
        shares = {"clustered": clustered(hits, trials), "independent": wilson(hits.sum(), trials.sum())}
        for method, share in shares.items():
            covering[method] += share.low <= truth <= share.high
    assert covering["clustered"] / studies > 0.9
    assert covering["independent"] / studies < 0.6
