import os
import sys
from pathlib import Path
from random import Random
from xml.etree import ElementTree

import pytest

from mining.discovery import MINERS, discover
from mining.log import Log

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
