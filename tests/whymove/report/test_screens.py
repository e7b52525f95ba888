"""A page with each kind of block at its widest, on a phone and in the dark."""

from io import BytesIO
from random import Random

import numpy as np
import pytest
from PIL import Image

from checkers.position import Position
from mining.discovery import discover
from mining.log import Log
from whymove import report as kit
from whymove.analysis.review.grading import GradedMove
from whymove.analysis.review.plot import plot
from whymove.analysis.review.standing import Assessment
from whymove.report.charts import Panel, dots_svg, outcomes_svg

NAME = "hybrid:iterations=1000,simulation_depth=30,minimax_depth=3"
START = Position.start("3v3")


@pytest.fixture(scope="module")
def document():
    rng, score = Random(0), kit.Estimate(0.5, 0.25, 1)
    log = Log.from_traces([[f"step number {rng.randrange(30)}" for _ in range(9)] for _ in range(30)])
    white_leads = Assessment(0, 0.1)
    review = plot("White leads", white_leads, [GradedMove(1, 1, START, "10-14", "good", white_leads)])
    blocks = [
        kit.Table(["agent", *"abcdefg"], [[NAME, *[score] * 7]] * 2),
        kit.Folded("More", [kit.Table(["one", "other"], [[NAME, NAME]], texts=2)]),
        kit.Plot(review, "review"),
        kit.Plot(dots_svg("Dots", [Panel("", [(NAME, score)])]), "dots"),
        kit.Plot(outcomes_svg("Bars", ["won", "drawn", "lost"], {"": [("uct", [1, 2, 3])]}), "bars"),
        kit.Diagram(discover(log, "directly-follows").svg("A map")),
    ]
    sections = [kit.Section("All", blocks)]
    return kit.Report("", [], sections, headlines={"The winner": NAME}, exhibit=[kit.Board(START)]).html()


@pytest.fixture
def phone(page, document):
    page.set_viewport_size({"width": 390, "height": 800})
    page.set_content(document)
    return page


def lightness(element):
    return np.asarray(Image.open(BytesIO(element.screenshot())).convert("L")) / 255


def test_on_a_phone_nothing_is_cut_off_and_a_nets_labels_can_be_read(phone):
    phone.locator("summary").click()
    phone.locator("details .stacked").wait_for()
    parts = phone.locator("td, img, svg, dd")
    assert max(parts.evaluate_all("all => all.map(one => one.getBoundingClientRect().right)")) <= 390
    assert phone.locator("td").nth(7).evaluate("one => getComputedStyle(one, '::before').content") == '"g"'
    sizes = phone.locator(".zoom text").evaluate_all(
        "all => all.map(one => one.getAttribute('font-size') * one.getScreenCTM().a)"
    )
    assert len(sizes) > 20 and min(sizes) > 6.5
    phone.set_viewport_size({"width": 1200, "height": 800})
    phone.locator("th").first.wait_for()


def test_pictures_follow_dark_mode_but_the_sides_keep_their_colours(phone):
    for scheme, is_dark in ("light", False), ("dark", True):
        phone.emulate_media(color_scheme=scheme)
        for picture in phone.get_by_alt_text("dots"), phone.locator(".zoom > svg"):
            shades = lightness(picture)
            assert (np.median(shades) < 0.2) == is_dark and np.ptp(shades) > 0.6
        board = lightness(phone.locator(".diagram-board svg"))
        words, cell = board[board.shape[1] + 2 :], board.shape[1] / 8
        assert (np.median(words) < 0.2) == is_dark and np.ptp(words) > 0.4
        white, red = (
            board[round(row * cell), round(column * cell)] for row, column in ((0.5, 1.5), (5.5, 2.5))
        )
        assert white > 0.8 and red < 0.4

        graph = lightness(phone.get_by_alt_text("review"))
        paper, ground, lead = (graph[round(len(graph) * down), -20] for down in (0.16, 0.3, 0.52))
        assert (paper < 0.2) == is_dark and lead - ground > 0.6
