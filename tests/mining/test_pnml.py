import re
from pathlib import Path
from random import Random
from uuid import UUID

import pytest

from mining import pnml
from mining.files.readers import read_log
from mining.log import Log
from mining.model import Model
from mining.net import Net
from mining.pnml import InvalidNetError, read_pnml, to_pnml
from mining.quality import measure
from tests.mining import naive

NET = Net.build([('say: "hi", <b> & é', [0], [1, 1]), (None, [1], [2]), ("tau", [1, 2], [3])], [0], [3])
BARE = """<pnml><net id="n"><place id="i"/><place id="o"/><transition id="t"><name><text>a</text></name></transition>
    <arc id="1" source="i" target="t"/><arc id="2" source="t" target="o"></arc></net></pnml>"""
MANY = "<initialMarking><text>600</text></initialMarking>"


def read(text, encoding="utf-8"):
    Path("net.pnml").write_bytes(text.encode(encoding))
    return read_pnml("net.pnml")


def test_any_net_reads_back_the_same():
    rng = Random(15)
    for net in [NET, *(naive.bounded_net(rng) for _ in range(30))]:
        assert not net.final or read(to_pnml(net)) == net


def test_pm4py_reads_our_files_and_we_read_its():
    import pm4py

    Path("ours.pnml").write_text(to_pnml(NET), encoding="utf-8")
    assert Net.from_pm4py(*pm4py.read_pnml("ours.pnml")) == NET
    pm4py.write_pnml(*NET.to_pm4py(), "theirs.pnml")
    theirs = read_pnml("theirs.pnml")
    assert Net.build(theirs.transitions, theirs.initial, theirs.final) == NET


@pytest.mark.parametrize("name", ["a12.pnml", "running-example.pnml"])
def test_public_nets_read_as_in_pm4py(public, name):
    import pm4py

    net = read_pnml(public / "nets" / name)
    theirs = pm4py.read_pnml(str(public / "nets" / name), auto_guess_final_marking=True)
    assert Net.build(net.transitions, net.initial, net.final) == Net.from_pm4py(*theirs)


@pytest.mark.parametrize(
    ("change", "encoding"),
    [
        (lambda text: text, "utf-8-sig"),
        (lambda text: text.replace("UTF-8", "UTF-16"), "utf-16"),
        (lambda text: text.replace("UTF-8", "ISO-8859-1"), "latin-1"),
        (lambda text: "\r\n" + text.replace("\n", "\r\n"), "utf-8"),
        (
            lambda text: text.replace(
                "<pnml>", '<pnml xmlns="http://www.pnml.org/version-2009/grammar/pnml">'
            ),
            "utf-8",
        ),
        (lambda text: text.replace("<text>", "<text>\n\t").replace("</text>", "\n</text>"), "utf-8"),
        (
            lambda text: text.replace('<transition id="t1">', '</page><page id="2"><transition id="t1">'),
            "utf-8",
        ),
    ],
)
def test_files_as_other_tools_save_them(change, encoding):
    assert read(change(to_pnml(NET)), encoding) == NET


def test_a_transition_without_a_name_goes_by_its_id():
    assert read(BARE.replace("<name><text>a</text></name>", "")).activities == ("t",)


def test_a_net_without_markings_runs_from_its_source_to_its_sink():
    assert read(BARE) == Net.build([("a", [0], [1])], [0], [1])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not well-formed"),
        (BARE[:90], "not well-formed"),
        ("<a>" * 300, "nested more than 256 deep"),
        (f'<!DOCTYPE a [<!ATTLIST b c CDATA "{"x" * 9999}">]><a>{"<b/>" * 999}</a>', "without bounds"),
        ("<!DOCTYPE html>\n<html><meta charset=utf-8>", "it is a web page"),
        ("<log/>", "holds 0 nets"),
        ('<!DOCTYPE pnml [<!ENTITY a "aaaa">]>' + BARE, "entities are not allowed"),
        (
            BARE.replace('"/><place id="o"/>', f'">{MANY}</place><place id="o">{MANY}</place>'),
            "limit of 1,000 tokens",
        ),
        (BARE.replace('id="o"', 'id="i"'), "an id of its own"),
        (BARE.replace('target="o"', 'target="nowhere"'), "'nowhere' does not join"),
        (BARE.replace("</arc>", "<arctype><text>inhibitor</text></arctype></arc>"), "'inhibitor'"),
        (BARE.replace("</arc>", "<inscription><text>99999999999</text></inscription></arc>"), "up to 1,000"),
        (BARE.replace('<place id="o"/>', '<place id="o"/><place id="x"/>'), "no initial marking"),
    ],
    ids=lambda text: text[-25:],
)
def test_a_bad_file_is_refused_with_its_cause(text, message):
    with pytest.raises(InvalidNetError, match=rf"cannot read net\.pnml: .*{message}"):
        read(text)


@pytest.mark.parametrize("limit", ["MOST_BYTES", "MOST_TAGS", "MOST_NODES", "MOST_ARCS"])
def test_a_file_past_a_limit_is_refused(monkeypatch, limit):
    monkeypatch.setattr(pnml, limit, 1)
    with pytest.raises(InvalidNetError, match="limit"):
        read(BARE)


def test_a_missing_file_is_named():
    with pytest.raises(InvalidNetError, match=r"cannot read gone\.pnml"):
        read_pnml("gone.pnml")


def test_each_silent_transition_has_a_uuid_of_its_own_as_prom_demands():
    net = Net.build([(None, [0], [1]), (None, [1], [2])], [0], [2])
    assert len(set(map(UUID, re.findall('localNodeID="(.*?)"', to_pnml(net))))) == 2


@pytest.mark.parametrize(
    "mark",
    [
        '><toolspecific tool="StochasticPetriNet"><property key="invisible">{}</property></toolspecific>',
        '><toolspecific tool="StochasticPetriNet" invisible="{}"/>',
        ' invisible="{}">',
    ],
)
@pytest.mark.parametrize(("flag", "activities"), [("true", ()), ("True", ()), ("false", ("a",))])
def test_stochastic_and_data_nets_mark_silent_transitions_their_own_way(mark, flag, activities):
    assert read(BARE.replace('id="t">', 'id="t"' + mark.format(flag))).activities == activities


def test_a_net_may_start_and_end_without_tokens(data):
    net = read_pnml(data / "logs" / "no_initial_tokens.pnml")
    assert net == read(to_pnml(net)) == Net.as_listed([("wash", [], [0]), ("dry", [0], [])], [], [])
    good = measure(Model(net, read_log(data / "logs" / "no_initial_tokens.csv")))
    assert (good.fitness, good.trace_fitness) == (1, 1)
    bad = measure(Model(net, Log.from_traces([["dry"], ["wash"], []])))
    assert (bad.fitness, bad.fitting_cases, bad.raw_cost) == pytest.approx((0, 1 / 3, 2 / 3))
    assert measure(Model(net, Log.from_traces([["wash"]]))).fitting_cases == 0


def test_a_final_marking_of_zeros_means_the_sink_where_tokens_cannot_vanish():
    zeros = '<finalmarkings><marking><place idref="o"><text>0</text></place></marking></finalmarkings></net>'
    assert read(BARE.replace("</net>", zeros)) == read(BARE)
