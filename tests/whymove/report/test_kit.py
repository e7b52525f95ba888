import shlex
import subprocess
import sys
from base64 import b64decode
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from lxml import etree, html

from checkers.position import Position
from mining.pictures.canvas import Canvas
from whymove import report as kit

HOSTILE = '</title></script><img src=x onerror="document.title=1">&amp; {{7*7}} $\\frac$ \'"'


def net(name):
    canvas = Canvas(name, None, 1)
    for node in "abc":
        canvas.activity(node, name, 1, 0.5)
    canvas.arrow("a", "b", 1, name)
    canvas.arrow("b", "c", 1, name)
    return canvas.svg("")


def everything(name):
    blocks = [
        name,
        kit.Table([name, name], [[name, kit.Estimate(0.5, 0.25, 0.75)]], name),
        kit.Plot(kit.plot_svg(lambda figure: figure.subplots().set_title(name)), name),
        kit.Diagram(net(name), name),
        kit.Gallery([kit.Board(Position.start("3v3"), caption=name, title=name)]),
        kit.Folded(name, [kit.Diagram(net(name)), kit.Bullets([name]), kit.Code(name)]),
    ]
    sections = [kit.Section(name, blocks), kit.Section("empty", [])]
    return kit.Report(name, [name], sections, kit.command_line("compare", name), name).html()


@pytest.fixture
def opened(page):
    Path("report.html").write_text(everything(HOSTILE), "utf-8")
    page.goto(Path("report.html").resolve().as_uri())
    return page


def view(frame):
    return [float(number) for number in frame.locator("svg").get_attribute("viewBox").split()]


def test_the_same_data_gives_the_same_bytes_whatever_the_users_plot_settings():
    from matplotlib import rc_context

    first = everything("a")
    with rc_context({"axes.facecolor": "pink", "svg.hashsalt": None}):
        assert everything("a") == first


def test_ids_are_unique_and_an_empty_section_is_left_out():
    page = html.fromstring(everything("a"))
    assert page.xpath("//@id") == ["findings", "section-1", "reproduce"]
    assert page.xpath("//nav/a/@href") == ["#section-1", "#reproduce"]


@pytest.mark.filterwarnings("error")
def test_control_characters_are_spelled_out_and_break_no_picture():
    page = html.fromstring(everything("a\x00\u202eb").encode())
    assert page.findtext(".//h1") == "a\\x00\\u202eb"
    assert etree.fromstring(b64decode(page.xpath("//img/@src")[0].partition(",")[2])) is not None
    assert b"\\udcff" in kit.Report("\udcff", [], [], "").html().encode()


def test_cells_show_each_kind_of_value():
    values = [
        "x",
        1234,
        np.int64(7),
        -0.0001,
        None,
        np.nan,
        True,
        kit.Estimate(1, 0.5, 1),
        kit.Estimate(*[np.nan] * 3),
    ]
    [cells] = kit.Table(["h"] * len(values), [values]).cells
    assert [cell.text for cell in cells] == [
        "x",
        "1,234",
        "7",
        "0.000",
        "\u2013",
        "\u2013",
        "yes",
        "100.0%",
        "\u2013",
    ]
    assert [cell.interval for cell in cells if cell.interval] == ["50.0% to 100.0%"]
    frame = pd.DataFrame({"held_out": pd.array([3, None], "Int64"), "share": [0.5, 1]})
    table = kit.Table.of(frame)
    assert (table.header, table.rows) == (["held out", "share"], [[3, 0.5], [None, 1.0]])


def both_media(draw, make_blocks):
    explanation = SimpleNamespace(
        position=Position.start("3v3"),
        arrows=(),
        heading="Why 1-5?",
        claims=[
            SimpleNamespace(text=text, part="answer", source="rules", detail=False)
            for text in ("It wins.", "Surely.")
        ],
    )
    table = kit.Table(["agent", "score"], [["uct", kit.Estimate(0.3, 0.1, 0.6)]], "Scores")
    sections = [
        kit.Section("Both", [table, kit.Plot(draw, "A plot", "line"), kit.Code("a  b\n c"), "A remark."]),
        kit.Section("Asked", [kit.Answer(explanation, "uct"), kit.Folded("More", ["Folded away."])]),
        kit.Section("Printed", [kit.TerminalOnly([kit.Bullets(["1-5", "2-6"], "Routes")])]),
        kit.Section("Slow", [kit.PageOnly(make_blocks)]),
    ]
    return kit.Report(
        "Title", ["uct lost."], sections, "whymove x", "10 games", files={"Tables": Path("here")}
    )


def test_the_text_has_the_findings_the_blocks_for_a_terminal_and_the_files():
    assert both_media(pytest.fail, pytest.fail).text().split("\n\n") == [
        "10 games",
        "uct lost.",
        "Scores\nagent                   score\nuct    30.0% (10.0% to 60.0%)",
        "a  b\n c",
        "A remark.",
        "uct: Why 1-5? It wins.",
        "Routes\n1-5\n2-6",
        "Tables: here",
    ]


def test_the_figures_are_the_page_and_the_named_pictures_each_drawn_once():
    calls = []

    def slow_blocks():
        calls.append("blocks")
        start = Position.start("3v3")
        return [kit.Gallery([kit.Board(start, title="First", name="start"), kit.Board(start)])]

    figures = both_media(lambda figure: calls.append("plot"), slow_blocks).figures()
    assert list(figures) == ["line.svg", "start.svg", "report.html"] and sorted(calls) == ["blocks", "plot"]
    assert ">First<" in figures["start.svg"]
    page = html.fromstring(figures["report.html"]).find("body/main")
    assert page.xpath(".//h2/text()") == ["Findings", "Both", "Asked", "Slow", "Reproduce"]
    shown = page.text_content()
    assert "Folded away." in shown and "Surely." in shown and "Routes" not in shown and "here" not in shown


def test_the_text_spells_out_what_would_control_a_terminal():
    name = "a\x1b[2J\u202e"
    blocks = [name, kit.Table([name, "b"], [[name, 1]], name), kit.Bullets([name], name), kit.Code(name)]
    text = kit.Report("", [name], [kit.Section("", blocks)], subtitle=name, files={"At": Path(name)}).text()
    assert text.count("a\\x1b[2J\\u202e") == 10


def test_the_text_loads_no_game_and_no_heavy_library():
    code = """
import sys
from whymove.report import Plot, Report, Section, Table
Report("", ["a"], [Section("", [Table(["a", "b"], [[1, 2]]), Plot(print, "")])]).text()
print(sorted({"matplotlib", "jinja2", "pandas", "numpy", "checkers"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_a_command_survives_the_shell():
    line = kit.command_line(
        "compare", HOSTILE, minimax_depth=[1, 3], seed=0, name=None, json=True, quiet=False
    )
    assert shlex.split(line) == [
        "whymove",
        "compare",
        HOSTILE,
        "--minimax-depth",
        "1,3",
        "--seed",
        "0",
        "--json",
    ]


def test_hostile_names_stay_text_and_the_page_fits_a_phone(opened):
    assert opened.title() == HOSTILE
    for selector in "h1", "li", "th", "td", "summary", "figcaption", "h3", "details code":
        assert opened.locator(selector).first.text_content() == HOSTILE
    assert (opened.locator("img").count(), opened.locator("script").count()) == (1, 1)
    assert opened.locator("img").evaluate("image => image.naturalWidth") > 0
    opened.set_viewport_size({"width": 340, "height": 700})
    assert opened.evaluate("document.documentElement.scrollWidth") == 340


def test_the_policy_stops_a_script_that_got_into_a_picture(browser):
    svg = '<svg xmlns="http://www.w3.org/2000/svg"><script>document.title = "ran"</script></svg>'
    Path("report.html").write_text(
        kit.Report("safe", [], [kit.Section("s", [kit.Diagram(svg)])], "").html(), "utf-8"
    )
    with browser.new_page() as tab:
        tab.goto(Path("report.html").resolve().as_uri())
        assert (tab.locator("svg script").count(), tab.title()) == (1, "safe")


def test_a_net_pans_and_zooms_by_keyboard_mouse_and_touch(opened):
    frame = opened.locator(".zoom").first
    whole = view(frame)
    frame.press("+")
    zoomed = view(frame)
    assert zoomed[2] == pytest.approx(whole[2] / 1.5)
    frame.press("ArrowRight")
    assert view(frame)[0] > zoomed[0]
    frame.press("0")
    frame.press("-")
    frame.press("ArrowLeft")
    assert view(frame) == pytest.approx(whole)

    frame.scroll_into_view_if_needed()
    box = frame.locator("svg").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    opened.mouse.move(x, y)
    opened.mouse.wheel(0, -100)
    frame.and_(opened.locator(".zoomed")).wait_for()
    zoomed = view(frame)
    opened.mouse.down()
    opened.mouse.move(x - 40, y, steps=4)
    opened.mouse.up()
    scale = min(box["width"] / zoomed[2], box["height"] / zoomed[3])
    assert view(frame)[0] - zoomed[0] == pytest.approx(40 / scale, rel=0.02)
    frame.get_by_role("button", name="Fit").click()
    assert view(frame) == pytest.approx(whole)

    devtools = opened.context.new_cdp_session(opened)
    for kind, spreads in ("touchStart", [60]), ("touchMove", [90]), ("touchEnd", []):
        fingers = [{"x": x + way * spread, "y": y, "id": way + 1} for spread in spreads for way in (-1, 1)]
        devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    assert view(frame)[2] == pytest.approx(whole[2] / 1.5, rel=0.02)

    opened.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert view(frame) == pytest.approx(whole)
    assert opened.locator("details .zoom").is_visible()


def test_a_move_is_not_broken_across_lines(page):
    page.set_content(kit.Report("", ["<i>" + " 11-15" * 200], [], "").html())
    assert page.inner_text("li").split() == ["<i>", *["11-15"] * 200]
    assert (
        page.eval_on_selector_all(".step", "all => all.map(one => one.getClientRects().length)") == [1] * 200
    )


def test_a_command_is_set_as_code_and_stays_text():
    page = html.fromstring(kit.Report("", ["Run `whymove habits <b>` on `mine`."], [], "").html())
    (finding,) = page.xpath("//li[code]")
    assert finding.findtext("code") == "whymove habits <b>"
    assert finding.text_content() == "Run whymove habits <b> on `mine`."
