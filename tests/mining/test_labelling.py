"""Lifecycle transitions and classifiers."""

from pathlib import Path
from random import Random

import pandas as pd
import pytest

from mining.files.readers import Columns, read_file, read_log
from mining.files.source import InvalidLogError
from mining.files.writers import write_csv, write_xes
from mining.log import ACTIVITY, CASE

LIFECYCLE = "lifecycle:transition"
EVENT = {ACTIVITY: "a", "org:resource": "Al", "work item": "cake"}


def xes(*events, classifiers=()):
    head = "".join(f'<classifier name="{name}" keys="{keys}"/>' for name, keys in dict(classifiers).items())
    attributes = ("".join(f'<string key="{key}" value="{event[key]}"/>' for key in event) for event in events)
    body = "".join(f"<event>{written}</event>" for written in attributes)
    Path("log.xes").write_text(f"<log>{head}<trace>{body}</trace></log>")
    return Path("log.xes")


def csv(text):
    Path("log.csv").write_text(text.replace(" ", "\n"))
    return Path("log.csv")


@pytest.mark.parametrize("name", ["start_and_complete.xes", "start_and_complete.csv"])
def test_complete_events_are_kept_and_the_reading_says_so(data, name):
    path = data / "logs" / name
    log, how = read_file(path, Columns())
    assert log.traces() == [("mix", "bake", "pack")] * 6
    assert "kept the 18 complete events of 36" in how
    assert read_log(path, lifecycle="all").lengths.tolist() == [6] * 6
    key = ACTIVITY if name.endswith("xes") else "activity"
    assert read_log(path, classifier=f"{key} {LIFECYCLE}").traces()[0][:2] == ("mix+start", "mix+complete")


@pytest.mark.parametrize("wanted", [None, "start", "Start,complete"])
def test_every_reader_keeps_the_events_that_a_plain_filter_does(wanted):
    rng = Random(1)
    choices = ["start", "complete", "COMPLETE", "suspend", None]
    rows = [
        (str(rng.randrange(20)), rng.choice("abc"), rng.choice(choices), step)
        for step in rng.sample(range(99), 70)
    ]
    frame = pd.DataFrame(rows, columns=[CASE, ACTIVITY, LIFECYCLE, "step"])
    right = {case: () for case, *_ in rows}
    for case, activity, transition, _ in sorted(rows, key=lambda row: row[3]):
        if (transition or "complete").lower() in (wanted or "complete").lower().split(","):
            right[case] += (activity,)
    write_csv(frame, Path("log.csv"))
    write_xes(frame, Path("log.xes"))
    Path("unusual.xes").write_text(Path("log.xes").read_text().replace("<event>", "<event >"))
    for name in "log.csv", "log.xes", "unusual.xes":
        log = read_log(name, timestamp="step", lifecycle=wanted)
        assert dict(zip(log.cases, log.traces(), strict=True)) == right


@pytest.mark.parametrize(
    ("text", "trace", "remark"),
    [
        ("case,activity,Status 1,a,Started 1,a,Completed", "a", "by 'Status', kept the 1 complete"),
        ("case,activity,lifecycle 1,a,start 1,a,Complete.", "a", "keeps 'start' too"),
        ("case,transition,task 1,start,a 1,complete,a", "a", "activity 'task'"),
        ("case,activity,Status 1,a,started 1,b,completed", "ab", "the rows"),
        ("case,activity,lifecycle 1,a,start 1,b,complete", "b", "no event is left of 'a'"),
        ("case,activity,lifecycle 1,a,open 1,a,closed", "aa", "none is marked complete"),
        ("case,activity,lifecycle,time 1,a,start, 1,a,complete,5", "a", "order of 'time'"),
    ],
)
def test_a_lifecycle_column_is_told_by_its_name_or_its_content(text, trace, remark):
    log, how = read_file(csv(text), Columns())
    assert log.traces() == [tuple(trace)]
    assert remark in how


@pytest.mark.parametrize(
    ("classifiers", "options", "name"),
    [
        ({"Both": "concept:name org:resource"}, {}, "a+Al"),
        ({"Both": "concept:name org:resource"}, {"activity": ACTIVITY}, "a"),
        ({"Who": "org:resource", "What": "'work item' concept:name"}, {}, "cake+a"),
        ({"What": "work item concept:name"}, {}, "cake+a"),
        ({"Who": "org:resource"}, {}, "a"),
        ({"Gone": "cost"}, {}, "a"),
        ({"Legacy": f"{ACTIVITY} {LIFECYCLE}"}, {}, "a"),
        ({"Name": ACTIVITY, "Who did it": "org:resource"}, {"classifier": "who did it"}, "Al"),
        ({}, {"classifier": "work item,org:resource"}, "cake+Al"),
    ],
)
def test_a_classifier_names_the_events(classifiers, options, name):
    assert read_log(xes(EVENT, classifiers=classifiers), **options).traces() == [(name,)]


def test_events_need_no_name_if_the_classifier_has_other_keys():
    path = xes({"verb": "mix", "object": "dough"}, classifiers={"Step": "verb object"})
    assert read_log(path).activities == ("mix+dough",)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"lifecycle": "all"}, "--lifecycle would have no effect"),
        ({"classifier": "Nope"}, "'Nope'; give --classifier"),
        ({"classifier": "a", "activity": "a"}, "give one"),
        ({"date_order": "dmy"}, "--date-order would have no effect"),
    ],
)
def test_an_option_that_cannot_apply_is_refused(options, cause):
    for path in xes(EVENT), csv("case,activity 1,a"):
        with pytest.raises(InvalidLogError, match=cause):
            read_log(path, **options)


def test_a_transition_that_no_event_has_is_refused(data):
    with pytest.raises(InvalidLogError, match="'resume'; give --lifecycle all or any of 'complete', 'start'"):
        read_log(data / "logs" / "start_and_complete.xes", lifecycle="resume")
