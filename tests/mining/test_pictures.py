import os
import sys
from collections import Counter
from pathlib import Path
from random import Random
from xml.etree import ElementTree

import pytest
from networkx import DiGraph, descendants

from mining.discovery import MINERS, discover
from mining.log import Log
from mining.pictures.outline import Outline

AWKWARD = ['say: "hi", <b>', "a\\n\\N b\\", "R&D &amp; é", "<script>", "{x|y} ]]>"]


def parts(svg):
    """By id: the text, the tooltip and the attributes of the first shape."""
    found = {}
    for group in ElementTree.fromstring(svg).iterfind(".//{*}g[@class]"):
        link, shape = group.find(".//{*}a"), group.find(".//{*}path")
        text = [line.text for line in group.iterfind(".//{*}text")]
        tooltip = None if link is None else link.get("{http://www.w3.org/1999/xlink}title")
        found[group.get("id")] = (text, tooltip, None if shape is None else shape.attrib)
    return found


def words(svg):
    return " ".join(line.text for line in ElementTree.fromstring(svg).iterfind(".//{*}text"))


@pytest.mark.parametrize("miner", MINERS)
def test_users_text_is_drawn_intact(miner):
    svg = discover(Log.from_traces([AWKWARD] * 3), miner).svg("<i>title", {AWKWARD[0]: ["if x < 1 & y"]})
    labels = {text[0]: tooltip for text, tooltip, _ in parts(svg).values() if text}
    for name in AWKWARD:
        assert labels[name].startswith(name)
        assert any(name in tooltip for part, (_, tooltip, _) in parts(svg).items() if "-" in part)
    assert "<i>title" in words(svg)
    assert "[1] if x < 1 & y" in words(svg)
    assert "if x < 1 & y" in labels[AWKWARD[0]]


def test_control_characters_and_long_names_leave_the_svg_well_formed():
    text, tooltip, _ = parts(discover(Log.from_traces([["\x00\x1b" + "long " * 5000]]), "alpha").svg())["t0"]
    assert len("".join(text)) < 80
    assert tooltip.startswith("\N{REPLACEMENT CHARACTER}")


def test_width_shows_frequency_and_colour_shows_score():
    log = Log.from_traces(["ab"] * 9 + ["ac"], outcomes=[1] * 9 + [0])
    drawn = parts(svg := discover(log, "directly-follows").svg())
    assert float(drawn["a0-a1"][2]["stroke-width"]) > float(drawn["a0-a2"][2]["stroke-width"])
    assert (drawn["a1"][2]["fill"], drawn["a2"][2]["fill"]) == ("#67a9cf", "#f1a340")
    assert drawn["a0"][0] == ["a", "10\N{MULTIPLICATION SIGN} \N{MIDDLE DOT} 90%"]
    assert "score" in words(svg)
    assert "score" not in discover(Log.from_traces(["ab"]), "directly-follows").svg()


def test_a_small_net_is_drawn_whole_and_shows_in_jupyter():
    model = discover(Log.from_traces(["abcd", "acbd", "ad"]))
    drawn = parts(model._repr_svg_())
    assert (
        sum(name[0] in "pt" for name in drawn)
        == model.net.places + len(model.net.transitions) + model.net.arcs
    )
    assert "Reduced" not in words(model.svg())


@pytest.mark.parametrize("miner", MINERS)
def test_a_large_model_is_reduced_to_its_frequent_part_and_says_so(miner, capfd):
    rng, names = Random(16), [f"rare{number}" for number in range(90)]
    model = discover(Log.from_traces([["common", *rng.choices(names, k=12)] for _ in range(40)]), miner)
    for svg in [model.svg(), *([model.cnet_svg()] if model.cnet else [])]:
        assert "Reduced to its most frequent behaviour" in words(svg)
        assert "common" in words(svg)
        assert 5 <= words(svg).count("rare") < 20
    assert capfd.readouterr().err == ""


@pytest.mark.skipif(sys.platform == "win32", reason="makes a shell script")
def test_the_systems_dot_is_used_when_there_is_one(monkeypatch):
    Path("dot").write_text("#!/bin/sh\ncat > given.dot\necho '<svg>from dot</svg>'\n")
    Path("dot").chmod(0o755)
    monkeypatch.setenv("PATH", f"{Path.cwd()}{os.pathsep}{os.environ['PATH']}")
    assert discover(Log.from_traces(["ab"]), "alpha").svg() == "<svg>from dot</svg>\n"
    assert "rankdir=LR" in Path("given.dot").read_text()


def shuffled_log(seed, activities, cases=30):
    """Cases with order, choices, repeats and noise, so that the miners make nets of every shape."""
    rng, names = Random(seed), [f"activity {number}" for number in range(activities)]

    def trace():
        steps = [name for name in names for _ in range(rng.choice([0, 1, 1, 1, 2]))]
        return sorted(steps, key=lambda name: names.index(name) + rng.gauss(0, 0.6)) or names[:1]

    return Log.from_traces([trace() for _ in range(cases)])


@pytest.mark.parametrize("miner", MINERS)
def test_a_reduced_picture_can_be_read_on_a_phone_and_leads_from_its_start_to_its_boxes(miner):
    model = discover(shuffled_log(1, 40), miner)
    svg = model.svg()
    drawn, root = parts(svg), ElementTree.fromstring(svg)
    shrunk = 356 / float(root.get("viewBox").split()[2])
    assert shrunk * min(float(text.get("font-size")) for text in root.iterfind(".//{*}text")) > 6.5
    boxes = {name for name, (text, _, _) in drawn.items() if name != "graph0" and "activity" in "".join(text)}
    assert len(boxes) >= 6
    [start] = (name for name, (_, tooltip, _) in drawn.items() if tooltip in ("start", "start and end"))
    arrows = DiGraph(name.split("-") for name in drawn if "-" in name)
    assert len(boxes & descendants(arrows, start)) >= (
        1 if miner == "alpha" else 6
    )  # it leaves loops unconnected
    assert len(words(model.svg(whole=True))) > len(words(svg))


def short_traces(steps, initial, final, longest=4):
    """Play the token game. A step is a label, its inputs and its outputs."""
    found, frontier, seen = set(), [((), Counter(initial))], set()
    while frontier:
        trace, marking = frontier.pop()
        if len(trace) <= longest and (state := (trace, frozenset(marking.items()))) not in seen:
            seen.add(state)
            found |= {trace} if marking == Counter(final) else set()
            frontier += [
                (trace + (label,) * bool(label), marking - Counter(inputs) + Counter(outputs))
                for label, inputs, outputs in steps
                if all(place in marking for place in inputs)
            ]
    return found


def spelled_out(step):
    """The transitions that a step's marks stand for."""
    if step.is_optional:
        yield None, step.inputs, step.outputs
    yield step.label, step.inputs, step.outputs
    if step.repeats:
        again = [f"again {step.index}"]
        yield from (
            (step.label, step.inputs, again),
            (step.label, again, again),
            (step.label, again, step.outputs),
        )


@pytest.mark.parametrize("seed", range(12))
def test_folding_silent_steps_away_allows_the_same_traces(seed):
    model = discover(shuffled_log(seed, 4, cases=2 + seed), "inductive")
    net, folded = model.net, Outline.of(model.net, model.replay.firings).folded()
    assert len(folded.steps) < len(net.transitions)
    steps = [one for step in folded.steps for one in spelled_out(step)]
    expected = short_traces(net.transitions, net.initial, net.final)
    assert short_traces(steps, folded.initial, folded.final) == expected != set()
