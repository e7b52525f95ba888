import os
import signal
import subprocess
import sys
import time
from random import Random

import numpy as np
import pytest

from mining import kernels, replay, space, stock
from mining.alignment import Aligner
from mining.discovery import discover
from mining.log import Log
from mining.net import Net
from mining.replay import Replayer
from tests.mining import naive

ABC = Net.build([("a", [0], [1]), ("b", [1], [2]), ("c", [2], [3])], [0], [3])


def nested_options(depth, innermost=("x", None)):
    """A loop around an optional activity that runs beside the next such loop: ambiguous at every level."""
    drafts = [(label, [("in", depth)], [("out", depth)]) for label in innermost]
    for level in range(depth):
        drafts += [
            (None, [("in", level)], [("may", level), ("in", level + 1)]),
            (None, [("in", level)], [("out", level)]),
            (f"a{level}", [("may", level)], [("did", level)]),
            (None, [("may", level)], [("did", level)]),
            (None, [("did", level), ("out", level + 1)], [("out", level)]),
            (None, [("out", level)], [("in", level)]),
        ]
    return Net.build(drafts, [("in", 0)], [("out", 0)])


@pytest.mark.parametrize("make", [naive.sound_net, naive.bounded_net])
def test_fit_enabled_activities_and_precision_equal_a_search_of_all_markings(make):
    rng = Random(1)
    for _ in range(60):
        net = make(rng)
        traces, replayer = naive.noisy_walks(rng, net), Replayer(net)
        found = replayer.replay(Log.from_traces(traces))
        assert found.precision == pytest.approx(naive.precision(net, traces))
        for trace, fits in zip(traces, found.fits, strict=True):
            markings, standing = naive.markings_after(net, trace), replayer.after(trace)
            assert fits == standing.can_end == (net.final in markings)
            assert standing.fits == bool(markings)
            assert set(standing.enabled) == naive.enabled(net, trace)
            assert not markings or standing.marking in markings


def test_tokens_precision_and_generalization_equal_pm4py_without_silent_transitions():
    from pm4py.algo.conformance.tokenreplay import algorithm

    rng = Random(2)
    for _ in range(40):
        model = discover(log := naive.random_log(rng), "alpha")
        cases = stock.event_log(log, {name: name for name in log.activities})
        theirs = algorithm.apply(cases, *model.net.to_pm4py(), parameters={"show_progress_bar": False})
        for tokens in ("missing", "remaining", "consumed", "produced"):
            assert getattr(model.replay, tokens).tolist() == [case[f"{tokens}_tokens"] for case in theirs]
        judge = stock.Conformance(model, log)
        fitness, _, generalization = judge.token_figures()
        assert model.replay.fitness == pytest.approx(fitness)
        assert model.replay.generalization == pytest.approx(generalization)
        assert model.replay.precision in (None, pytest.approx(judge.precision()))
        assert (model.replay.precision is None) == (not naive.enabled(model.net, ()))


def test_an_activity_that_the_net_lacks_costs_one_missing_and_one_remaining_token():
    found = Replayer(ABC).replay(Log.from_traces(["abc", "abcd", "axyzbc"]))
    assert found.missing.tolist() == found.remaining.tolist() == [0, 1, 3]
    assert found.consumed.tolist() == found.produced.tolist() == [4, 5, 7]
    assert found.fits.tolist() == [True, False, False]


def test_precision_says_on_what_share_of_the_prefixes_it_rests():
    found = Replayer(ABC).replay(Log.from_traces(["abc", "acbbb"]))
    assert (found.precision, found.coverage) == (1, 5 / 8)


def test_a_prefix_that_does_not_fit_says_where_it_left_the_net():
    standing = Replayer(ABC).after("abb")
    assert (standing.fits, standing.fitted, standing.enabled, standing.exact) == (False, 2, (), True)


def test_win_rates_count_each_case_once_and_skip_unknown_outcomes():
    log = Log.from_traces(["aaa", "ab", "b", "b"], outcomes=[1, 0, 0.5, np.nan])
    found = Replayer(Net.flower("abc")).replay(log)
    assert found.firings.tolist() == [4, 3, 0]
    np.testing.assert_equal(found.win_rates, [0.5, 0.25, np.nan])


def test_forty_optional_branches_side_by_side_are_not_interleaved():
    drafts = [(None, ["in"], range(40)), ("z", range(40, 80), ["out"])]
    drafts += [(label, [branch], [40 + branch]) for branch in range(40) for label in (f"a{branch}", None)]
    standing = Replayer(Net.build(drafts, ["in"], ["out"])).after(["a7", "a30"])
    assert set(standing.enabled) == {"z", *(f"a{branch}" for branch in range(40))} - {"a7", "a30"}


def test_dropping_markings_that_others_lead_to_loses_nothing():
    net, rng = nested_options(5, innermost="x"), Random(0)
    for _ in range(10):
        trace = rng.choices(net.activities, k=8)
        standing = Replayer(net).after(trace)
        assert set(standing.enabled) == naive.enabled(net, trace)
        assert standing.can_end == (net.final in naive.markings_after(net, trace))


def test_deeply_nested_loops_replay_exactly():
    net, rng = nested_options(8), Random(3)
    found = Replayer(net).replay(
        log := Log.from_traces([rng.choices(net.activities, k=60) for _ in range(3)])
    )
    assert found.fits.all()
    assert found.coverage == 1
    assert found.precision == Replayer(Net.flower(net.activities)).replay(log).precision


def test_a_search_that_is_cut_short_is_not_taken_for_an_answer(monkeypatch):
    monkeypatch.setattr(replay, "BASE_EFFORT", 100)
    monkeypatch.setattr(replay, "EFFORT_PER_ARC", 0)
    replayer = Replayer(nested_options(20))
    found = replayer.replay(Log.from_traces([["x"]]))
    assert (found.settled.tolist(), found.precision) == ([False], None)
    assert not replayer.after(["x"]).exact


def test_results_depend_neither_on_room_nor_on_what_was_asked_before(monkeypatch):
    rng = Random(4)
    log = Log.from_traces([rng.choices("abcdefghijkl", k=30) for _ in range(30)])
    net = discover(log, "heuristics").net
    expected = Replayer(net).replay(log)
    monkeypatch.setattr(space, "SMALLEST_ROOM", 4)
    replayer = Replayer(net)
    replayer.replay(log.select(range(29, 10, -1)))
    np.testing.assert_equal(vars(replayer.replay(log)), vars(expected))


def test_a_long_replay_returns_to_python_on_the_way(monkeypatch):
    calls, compiled = [], kernels.replay
    monkeypatch.setattr(kernels, "replay", lambda *arguments: calls.append(1) or compiled(*arguments))
    rng = Random(5)
    found = Replayer(Net.flower("ab")).replay(
        Log.from_traces([rng.choices("ab", k=100) for _ in range(1000)])
    )
    assert len(calls) > 2
    assert found.firings.sum() == 100_000


def test_a_token_is_fetched_however_many_ways_lead_to_it():
    sources = range(10)
    ways = [(None, [source], [(source, "on"), (source, way)]) for source in sources for way in range(10)]
    join = None, [(source, "on") for source in sources], ["joined"]
    net = Net.build([*ways, join, ("a", ["joined", "never filled"], ["end"])], sources, ["end"])
    found = Replayer(net).replay(Log.from_traces(["a"]))
    assert (found.missing.tolist(), found.remaining.tolist()) == ([1], [10])


def test_the_kernels_can_be_imported_where_no_cache_can_be_written():
    nowhere = {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator", "NUMBA_CACHE_DIR": ""}
    script = "from mining.kernels import replay; print(replay.stats.cache_path)"
    assert (
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | nowhere).strip() == b"None"
    )


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_cached_kernels_load_without_heavy_libraries_and_stop_on_ctrl_c():
    script = """if True:
        import signal, sys
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
        from mining.alignment import Aligner
        from mining.net import Net
        from mining.pnml import read_pnml
        from mining.replay import Replayer
        Aligner(Net.flower("a"))
        enabled = Replayer(Net.flower("ab")).after("a").enabled
        print(enabled, {"pandas", "pm4py", "scipy.linalg"} & set(sys.modules), flush=True)
        endless = [("a", [0], [0, place, place]) for place in range(1, 300)]
        Aligner(Net.build([*endless, *(("b", [0, p, p], [0]) for p in range(1, 300))], [0], [0, 1]), 10**15)
    """
    Replayer(ABC).after("a")
    Aligner(ABC)
    with subprocess.Popen([sys.executable, "-c", script], stdout=-1, stderr=-1, text=True) as child:
        assert child.stdout.readline() == "('a', 'b') set()\n"
        time.sleep(0.3)
        child.send_signal(signal.SIGINT)
        assert "KeyboardInterrupt" in child.communicate(timeout=10)[1]
