import json

import pytest

from mining import replay
from mining.discovery import ENGINES, MINERS, discover
from mining.log import Log
from mining.model import Model
from mining.net import Net
from mining.quality import ALIGNMENT_FIGURES, FIGURES, assess, measure

pytestmark = pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")

LOG = Log.from_traces(["abcd", "acbd", "aed"] * 5)


def test_a_model_that_allows_just_its_log_is_perfect_beside_a_flower():
    quality = measure(discover(LOG, "alpha"))
    assert (quality.fitness, quality.precision, quality.trace_fitness, quality.raw_cost) == (1, 1, 1, 0)
    assert quality.flower_precision == pytest.approx((3 + 3 * 3 + 5) / (11 * 5))
    assert quality.not_computed == {}


def test_both_engines_agree_and_commas_in_labels_change_nothing():
    import pm4py

    commas = Log.from_traces(
        [[f"{name},{name}" for name in trace] for trace in [*LOG.traces(), "abd", "aecd"]]
    )
    ours, theirs = (measure(discover(commas, "alpha", engine)) for engine in ENGINES)
    assert ours.fitness < 1
    assert set(theirs.not_computed) == {"precision_coverage", *ours.not_computed}
    for figure in set(FIGURES) - {*theirs.not_computed, "move_log_fitness", "move_model_fitness"}:
        assert getattr(ours, figure) == pytest.approx(getattr(theirs, figure)), figure
    assert ours.simplicity == pytest.approx(
        pm4py.simplicity_petri_net(*discover(commas, "alpha").net.to_pm4py())
    )


def test_held_out_figures_come_from_a_model_that_has_not_seen_those_cases():
    found = assess(Log.from_traces([["a", f"only in {case}"] for case in range(10)]), "inductive")
    assert (found.quality.cases, found.quality.fitting_cases) == (10, 1)
    assert (found.held_out.cases, found.held_out.fitting_cases, found.held_out.raw_cost) == (2, 0, 2)


@pytest.mark.parametrize("engine", ENGINES)
def test_an_unsound_net_has_no_alignment_figures_and_says_why(engine):
    stuck = Net.build([("a", [0], [1]), ("b", [1, 2], [3])], [0], [3])
    quality = measure(Model(stuck, Log.from_traces(["ab"]), engine=engine))
    assert quality.fitness < 1
    for figure in ALIGNMENT_FIGURES:
        assert getattr(quality, figure) is None
        assert "unsound" in quality.not_computed[figure]


def test_a_capped_replay_gives_no_fitness(monkeypatch):
    monkeypatch.setattr(replay, "BASE_EFFORT", 0)
    monkeypatch.setattr(replay, "EFFORT_PER_ARC", 0)
    net = Net.build([(None, [0], [1]), (None, [1], [2]), ("a", [2], [3])], [0], [3])
    quality = measure(Model(net, Log.from_traces(["a"])))
    assert (quality.fitness, quality.precision) == (None, None)
    assert "cap" in quality.not_computed["fitness"]


@pytest.mark.parametrize("miner", MINERS)
@pytest.mark.parametrize("traces", [[""], ["a"], ["", "aa", "ab", "b", "ba"], ["aaa"] * 5], ids=str)
def test_tiny_logs_give_a_full_row_with_a_reason_for_each_gap_and_a_picture(miner, traces):
    found = assess(Log.from_traces(traces), miner)
    row = json.loads(json.dumps(found.to_row(), allow_nan=False))
    assert row.keys() == assess(LOG, "alpha").to_row().keys()
    assert {name for name in FIGURES if row[name] is None} == found.quality.not_computed.keys()
    assert found.model.svg().startswith("<svg")


def test_a_log_without_cases_is_refused():
    with pytest.raises(ValueError, match="no cases"):
        assess(Log.from_traces([]), "alpha")


def test_noise_reaches_the_miners_that_take_it_and_the_others_refuse_it():
    log = Log.from_traces(["abc"] * 40 + ["ac"])
    for miner in "inductive", "directly-follows":
        fits = [assess(log, miner, noise=noise).model.replay.fits.sum() for noise in (0, 0.2)]
        assert fits == [41, 40]
    for miner in "alpha", "heuristics":
        with pytest.raises(ValueError, match="noise would have no effect"):
            assess(log, miner, noise=0.2)
