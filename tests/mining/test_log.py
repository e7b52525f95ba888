import subprocess
import sys
from random import Random

import numpy as np
import pandas as pd
import pytest

from mining.log import ACTIVITY, CASE, TIMESTAMP, Log, held_out_mask
from mining.net import Net
from mining.process_map import ProcessMap
from tests.mining import naive


def test_a_log_keeps_empty_traces_and_sorts_its_activities():
    log = Log.from_traces(["cb", "", "a"])
    assert (log.cases, log.activities) == (("1", "2", "3"), ("a", "b", "c"))
    assert log.traces() == [("c", "b"), (), ("a",)]
    assert Log.from_frame(log.to_frame(), cases=log.cases) == log
    with pytest.raises(ValueError, match="read-only"):
        log.events[0] = 0


def test_a_table_is_read_in_time_order_with_names_as_text():
    frame = pd.DataFrame(
        {CASE: ["10", "NA", "10", "007", "10"], ACTIVITY: [*"cxayb"], TIMESTAMP: [2, 0, 1, 0, 1]}
    )
    log = Log.from_frame(frame)
    assert dict(zip(log.cases, log.traces(), strict=True)) == {"10": (*"abc",), "NA": ("x",), "007": ("y",)}
    assert Log.from_frame(frame.drop(columns=TIMESTAMP)).traces()[0] == (*"cab",)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Log.from_traces(["a"], cases="xy"), "2 case names were given for 1"),
        (lambda: Log.from_traces(["a"], outcomes=[2]), "between 0 and 1"),
        (lambda: Log.from_frame(pd.DataFrame({CASE: ["1"]})), "no column 'concept:name'"),
        (lambda: Log.from_frame(pd.DataFrame({CASE: ["1"], ACTIVITY: [None]})), "no value"),
        (lambda: Log.from_frame(pd.DataFrame({CASE: ["1"], ACTIVITY: ["a"]}), cases=["2"]), "not listed"),
        (lambda: Log.from_traces(["a"]).split(1), "held-out share"),
    ],
)
def test_bad_input_is_refused_with_its_cause(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def test_selecting_cases_keeps_their_outcomes_and_only_their_activities():
    log = Log.from_traces(["ab", "c", "dd"], outcomes=[1, 0.5, 0]).select([2, 0])
    assert (log.cases, log.activities, log.outcomes.tolist()) == (("3", "1"), (*"abd",), [0, 1])
    assert log.traces() == [("d", "d"), ("a", "b")]


def test_the_split_depends_on_the_names_alone():
    names = [str(game) for game in range(100)]
    seen, unseen = Log.from_traces(["a"] * 100, names).split()
    assert (len(seen), len(unseen), {*seen.cases, *unseen.cases}) == (80, 20, set(names))
    assert set(np.array(names[::-1])[held_out_mask(names[::-1])]) == set(unseen.cases)


def test_frequency_filters():
    log = Log.from_traces(["ab", "ab", "ac", "dddd"])
    assert log.top_activities(2).traces() == [("a",), ("a",), ("a",), (*"dddd",)]
    assert log.frequent_activities(0.5).traces() == [(*"ab",), (*"ab",), ("a",), ()]
    assert log.frequent_variants(0.5).cases == ("1", "2")
    assert log.frequent_variants(0.6).cases == ("1", "2", "3")


def test_a_process_map_counts_steps_cases_and_wins():
    whole = ProcessMap.of(Log.from_traces(["aab", "ab", "c", ""], outcomes=[1, 0, 1, 0.5]))
    assert whole.activities == {"a": (3, 2, 0.5), "b": (2, 2, 0.5), "c": (1, 1, 1)}
    assert (whole.paths["a", "a"], whole.paths[None, None], whole.coverage) == ((1, 1, 1), (1, 1, 0.5), 1)
    reduced = whole.reduced(activities=2, paths=0)
    assert set(reduced.paths) == {(None, "a"), ("a", "b"), ("b", None)}
    assert (reduced.coverage, reduced.event_coverage) == (6 / 10, 5 / 6)


def reached(paths):
    found = {None}
    while more := {after for before, after in paths if before in found} - found:
        found |= more
    return found - {None}


def test_a_reduced_map_keeps_a_way_from_start_to_end_through_every_activity():
    rng, indirect = Random(16), 0
    for _ in range(300):
        weights = [rng.random() ** 3 for _ in "abcdefghij"]
        traces = [rng.choices("abcdefghij", weights, k=rng.randint(1, 12)) for _ in range(rng.randint(1, 8))]
        whole, size = ProcessMap.of(Log.from_traces(traces)), rng.randint(1, 10)
        first = whole.reduced(size, rng.randint(0, 12))
        assert list(first.activities) == list(whole.activities)[:size]
        for shown in first, first.reduced(2, 0):
            arrows, boxes = [*shown.paths, *shown.indirect], set(shown.activities)
            assert reached(arrows) == reached([path[::-1] for path in arrows]) == boxes
            assert shown.paths.items() <= whole.paths.items()
            for before, after in shown.indirect:
                hidden = [
                    (None if a == before else a, b)
                    for a, b in whole.paths
                    if a == before or (a and a not in boxes)
                ]
                assert (after or "end") in reached([(a, b or "end") for a, b in hidden])
        indirect += len(first.indirect)
    assert indirect > 20  # so the logs do put it to the test


def test_a_way_through_hidden_activities_is_drawn_dotted():
    shown = ProcessMap.of(Log.from_traces(["xaay", "zaaw"])).reduced(1, 5)
    assert (set(shown.paths), shown.indirect) == ({("a", "a")}, ((None, "a"), ("a", None)))
    assert all(part in shown.svg() for part in ('id="start"', 'id="end"', "Dotted ones lead through"))


def test_a_net_is_the_same_however_its_parts_are_named_and_ordered():
    rng = Random(14)
    for make in [naive.sound_net, naive.bounded_net] * 40:
        net = make(rng)
        name = dict(enumerate(rng.sample(range(1000), net.places))).get
        drafts = [(label, map(name, ins), map(name, outs)) for label, ins, outs in net.transitions]
        rng.shuffle(drafts)
        built = Net.build(drafts, map(name, net.initial), map(name, net.final))
        assert built == Net.build(net.transitions, net.initial, net.final) == Net.from_pm4py(*net.to_pm4py())


def test_logs_nets_and_pnml_import_nothing_heavy():
    script = "import sys, mining.log, mining.pnml; print({'pandas', 'pm4py', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_prefixes_share_a_number_exactly_when_they_are_equal():
    rng, every = Random(3), [f"{number:03}" for number in range(300)]
    alike = [every[0], every[1], every[256], every[257]]  # whose codes share bytes
    for _ in range(20):
        traces = [tuple(every), *(tuple(rng.choices(alike, k=rng.randint(0, 4))) for _ in range(30))]
        prefixes = [trace[:length] for trace in traces for length in range(len(trace) + 1)]
        numbers = Log.from_traces(traces).prefixes.tolist()
        assert len(set(zip(prefixes, numbers, strict=True))) == len(set(prefixes)) == len(set(numbers))
