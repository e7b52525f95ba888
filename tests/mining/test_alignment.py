from random import Random

import pytest

from mining import stock
from mining.alignment import Aligner
from mining.deviations import deviations
from mining.errors import LimitError
from mining.log import Log
from mining.model import Model
from mining.net import Net
from mining.replay import Replayer
from tests.mining import naive

ABC = Net.build([("a", [0], [1]), ("b", [1], [2]), ("c", [2], [3])], [0], [3])


@pytest.mark.parametrize("make", [naive.sound_net, naive.bounded_net])
def test_costs_equal_dijkstra_over_all_markings_and_are_zero_exactly_when_replay_fits(make):
    rng, aligned = Random(6), 0
    for _ in range(80):
        net = make(rng)
        if naive.alignment_cost(net, ()) is None:
            with pytest.raises(LimitError, match="no run reaches its final marking"):
                Aligner(net)
            continue
        traces, aligner = naive.noisy_walks(rng, net), Aligner(net)
        log = Log.from_traces(traces)
        costs = aligner.align(log).costs
        assert costs.tolist() == [naive.alignment_cost(net, trace) for trace in traces]
        assert (costs == 0).tolist() == Replayer(net).replay(log).fits.tolist()
        moves = aligner.moves(traces[-1])
        assert sum(move.kind != "both" for move in moves) == costs[-1]
        assert tuple(move.activity for move in moves if move.kind != "model") == traces[-1]
        assert net.final in naive.markings_after(net, [move.activity for move in moves if move.kind != "log"])
        aligned += 1
    assert aligned > 15


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_costs_and_trace_fitness_equal_pm4py():
    rng = Random(7)
    for _ in range(8):
        net = naive.sound_net(rng)
        log = Log.from_traces(naive.noisy_walks(rng, net))
        ours, theirs = Aligner(net).align(log), stock.Conformance(Model(net, log), log).alignments()
        assert ours.costs.tolist() == theirs.costs.tolist()
        assert ours.trace_fitness == pytest.approx(theirs.trace_fitness)


def test_figures_follow_the_definitions_of_prom():
    found = Aligner(ABC).align(Log.from_traces(["abc", "axxc"]))  # the second: 2 log moves, 1 model move
    assert found.raw_cost == 3 / 2
    assert found.move_log_fitness == pytest.approx((1 + 1 - 2 / 4) / 2)
    assert found.move_model_fitness == pytest.approx((1 + 1 - 1 / 3) / 2)
    assert found.trace_fitness == pytest.approx((1 + 1 - 3 / (4 + 3)) / 2)


def test_thirty_branches_side_by_side_align():
    drafts = [("in", ["in"], range(30)), ("out", range(30, 60), ["out"])]
    drafts += [(f"a{branch}", [branch], [30 + branch]) for branch in range(30)]
    found = Aligner(Net.build(drafts, ["in"], ["out"])).align(
        Log.from_traces([["in", "a9", "a2", "a9", "out"]])
    )
    assert (found.shortest_run, found.raw_cost) == (32, 28 + 1)


def test_a_search_without_end_stops_at_its_cap():
    net = Net.build([("a", [0], [0, 1, 1]), ("b", [0, 1, 1], [0])], [0], [0, 1])
    with pytest.raises(LimitError, match="passed its cap"):
        Aligner(net, effort=100_000)


def test_deviations_name_the_case_the_event_and_the_cause():
    log = Log.from_traces(["abc", "abcd", "ac", "abbc", "abcd"], cases="vwxyz")
    found = deviations(ABC, log)
    assert [(each.case, each.kind, each.activity) for each in found] == [
        ("w", "unknown", "d"),
        ("x", "skipped", "b"),
        ("y", "unexpected", "b"),
        ("z", "unknown", "d"),
    ]
    assert str(found[0]) == "case w, event 4: the net has no activity 'd'"
    assert str(found[1]) == "case x, event 2: 'b' should have come first"


def test_an_unsound_net_still_gives_each_cases_first_deviation():
    stuck = Net.build([("a", [0], [1]), ("b", [1], [2]), ("c", [2, 4], [3])], [0], [3])
    assert deviations(stuck, Log.from_traces(["ab", "bad"])) == [
        ("1", 3, "unfinished", ""),
        ("2", 1, "unexpected", "b"),
        ("2", 3, "unknown", "d"),
    ]
