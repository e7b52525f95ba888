"""Files damaged at random. A reader must give a sound result, or a refusal of one line."""

import random
from pathlib import Path

import pytest

from checkers.fen import format_fen, parse_fen
from checkers.pdn import format_game, parse_pdn, read_pdn
from mining.behaviour import Behaviour
from mining.files import xes
from mining.files.labelling import LIFECYCLE
from mining.files.readers import read_log
from mining.log import ACTIVITY
from mining.pnml import read_pnml, to_pnml
from whymove.records.study import read_study

SAMPLE = Path(__file__).parent.parent / "logs" / "sample"
SPLINTERS = [
    *(bytes([character]) for character in b",;\"'\n\r\0\t <>&{}()[]-x:0\\/.*\xff"),
    *b"&amp; &#10; &no; <!-- --> <![CDATA[ <trace> </trace> <event> </event> <event/> <?a?> x: /> null NaN".split(),
    *(b"9" * 25, b"\xef\xbf\xbe", b"\xed\xa0\x80", b"\xc2\xb2", b"\xef\xbb\xbf", b' xmlns="x"', b"\\ud800"),
]
EVENT = '<event>\n<string key="concept:name" value="{}"/><date key="t" value="1" /></event>\n'
TRACE = (
    f'<trace><string key="concept:name" value="1"/>{EVENT.format("&amp;lt;")}{EVENT.format("é")}</trace>\n'
)
XES = f'<?xml version="1.0" encoding="UTF-8"?><log><int key="a" value="1"/>\n{TRACE * 2}</log>'.encode()


def damaged(name, whole, times=400):
    dice = random.Random(0)
    for _ in range(times):
        content = whole
        for _ in range(dice.choice([1, 1, 2, 4])):
            at, elsewhere = dice.randrange(len(content) + 1), dice.randrange(len(content) + 1)
            patch = dice.choice([b"", content[elsewhere : elsewhere + 50], *dice.sample(SPLINTERS, 3)])
            content = content[:at] + patch + content[at + dice.choice([0, 0, 1, 3]) :]
        Path(name).write_bytes(content)
        yield Path(name)


def outcome(read, *arguments):
    try:
        return read(*arguments)
    except ValueError as refusal:
        assert "\n" not in str(refusal)
        assert len(str(refusal)) < 500
        return str(refusal)


def results(read, files):
    found = [one for one in (outcome(read, file) for file in files) if not isinstance(one, str)]
    assert len(found) > 5
    return found


def test_plain_xes_needs_no_tree(monkeypatch):
    monkeypatch.delattr(xes, "_parsed_traces")
    Path("a.xes").write_bytes(XES)
    assert xes.read_xes(Path("a.xes"), ACTIVITY, [ACTIVITY, "t"]) == (
        ["1", "1 (2)"],
        [2, 2],
        [["&lt;", "é"] * 2, ["1"] * 4],
    )


@pytest.mark.parametrize(
    ("whole", "changed"),
    [
        (b"UTF-8", b"ISO-8859-1"),
        (b"<log>", b"<!DOCTYPE log [<!ATTLIST string value NMTOKENS #IMPLIED>]><log>"),
        (b"<log>", b"<log><trace ></trace>"),
        (b"\n<trace>", b"\n<!--<trace>"),
        (b"&amp;lt;", b"a\tb"),
        (b"&amp;lt;", b"a<b"),
        (b"&amp;lt;", b"&eacute;"),
        (b'"t"', b'"concept:name"'),
        (b'"t"', b'"concept&#58;name"'),
        (b'"t" value="1"', b'"lifecycle:transition" value="complete"'),
        (b'\xa9"/><date key="t"', b'\xa9"/><string key="lifecycle:transition"'),
        (b"", b""),
    ],
)
def test_the_short_cut_through_xes_agrees_with_the_xml_parser(whole, changed):
    keys = [ACTIVITY, LIFECYCLE]

    def parsed(path):
        return xes._gathered(xes._parsed_traces(path, ACTIVITY, keys), keys)

    Path("a.xes").write_bytes(XES.replace(whole, changed))
    for path in [Path("a.xes")] if whole else damaged("a.xes", XES, 800):
        assert outcome(xes.read_xes, path, ACTIVITY, keys) == outcome(parsed, path), path.read_bytes()


@pytest.mark.parametrize("time", ["2011-01-25 15:12+01:00", "25/01/11 3:12 PM"])
def test_a_csv_never_gains_events(time):
    def read(path):
        log = read_log(path)
        assert len(log.events) < len(path.read_bytes().splitlines())
        return log

    results(read, damaged("a.csv", f"case,activity,when\n1,a,{time}\n2,b,{time}\n".encode(), 80))


def test_a_game_that_is_read_can_be_played_and_written():
    text = b'[Event "a"]\n[Result "1-0"]\n1. 11-15 {x} 22-18! (1... 23-19) 2. 15x22 25x18 1-0\n'
    for game in (game for file in results(read_pdn, damaged("a.pdn", text)) for game in file.games):
        (again,) = parse_pdn(format_game(game)).games
        assert (again.positions()[-1].fen(), again.result) == (game.positions()[-1].fen(), game.result)


def test_a_fen_that_is_read_can_be_written():
    texts = (path.read_text("latin-1") for path in damaged("a.fen", b"B:W30,31,K32:B10-12"))
    assert all(parse_fen(format_fen(setup)) == setup for setup in results(parse_fen, texts))


def test_a_net_that_is_read_can_be_written():
    whole = (SAMPLE.parent.parent / "figures/sample/i20-s30-m3/red-phases-inductive.pnml").read_bytes()
    for net in results(read_pnml, damaged("a.pnml", whole, 200)):
        Path("b.pnml").write_text(to_pnml(net), "utf-8")
        assert read_pnml("b.pnml") == net


def test_rules_that_are_read_can_be_written():
    for book in results(Behaviour.read, damaged("a.json", (SAMPLE / "i20-s30-m3/rules.json").read_bytes())):
        Path("b.json").write_text(book.to_json(), "utf-8")
        assert Behaviour.read("b.json") == book


def test_a_study_that_is_read_keeps_to_its_folder():
    folders = (path.parent for path in damaged("study.json", (SAMPLE / "study.json").read_bytes()))
    for study in results(read_study, folders):
        assert study.start.legal_moves()
        assert all(setting.folder.resolve().parent == Path.cwd() for setting in study.settings)
