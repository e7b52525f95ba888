import re
from pathlib import Path

import pytest

import whymove
from checkers.position import Position
from mining.discovery import discover
from mining.log import Log
from whymove import report as kit
from whymove.report.charts import Panel, dots_svg


def exported(*blocks):
    paths = whymove.export(kit.Report("", [], [kit.Section("A king's worth", blocks)]), "paper")
    return {path.name: path.read_bytes() for path in paths}


def test_every_kind_of_picture_becomes_a_pdf_that_keeps_its_text():
    files = exported(
        kit.Plot(lambda figure: figure.subplots().set_title("a"), "", "line"),
        kit.Plot(dots_svg("a", [Panel("", [("b", kit.Estimate(0.5, 0.2, 0.9))])]), ""),
        kit.Folded("", [kit.Diagram(discover(Log.from_traces(["ab"])).svg())]),
        kit.PageOnly([kit.Gallery([kit.Board(Position.start("3v3")), kit.Board(Position.start("6v6"))])]),
        kit.TerminalOnly([kit.Table(["unseen"], [])]),
    )
    unnamed = [f"a-kings-worth-{name}.pdf" for name in ("plot-1", "diagram-1", "board-1", "board-2")]
    assert list(files) == ["line.pdf", *unnamed]
    for name, content in files.items():
        assert content.startswith(b"%PDF") and b"/FontFile" in content, name


def test_users_text_stays_text_in_latex():
    name = "[x] \\input{a} 5% & $_#^~<|>\n--"
    [text] = exported(kit.Table([name, "b"], [[name, kit.Estimate(0.3, -0.1, 0.6)]], name)).values()
    escaped = (
        r"{[}x{]} \textbackslash{}input\{a\} 5\% \& \$\_\#\textasciicircum{}\textasciitilde{}"
        r"\textless{}\textbar{}\textgreater{}\textbackslash{}n-{}-"
    )
    assert text.decode().count(escaped) == 3
    assert rf"{escaped} & 30.0\% {{\footnotesize ($-$10.0\% to 60.0\%)}} \\" in text.decode().splitlines()


def test_a_long_table_is_split_into_floats_without_losing_a_row():
    [text] = exported(kit.Table(["n"], [[number] for number in range(90)])).values()
    assert re.findall(rb"(?m)^(\d+) ", text) == [b"%d" % number for number in range(90)]
    assert (text.count(rb"\begin{table}"), text.count(rb"\label")) == (3, 1)


def test_a_table_that_was_edited_for_the_paper_is_not_overwritten():
    [name] = exported(table := kit.Table(["n"], [[1]]))
    Path("paper", name).write_text("mine")
    with pytest.raises(ValueError, match="it was edited"):
        exported(table)
    with pytest.raises(ValueError, match="has no report"):
        whymove.export(Position.start(), "paper")
