"""Reading the first screen of a report."""

from pathlib import Path
from typing import NamedTuple

from lxml import html


class Opening(NamedTuple):
    findings: dict[str, str]  # by topic
    fen: str  # of the board
    caption: str


def opening(path):
    """Every report opens with a few findings and one board, which this insists on."""
    first = html.fromstring(Path(path).read_bytes()).get_element_by_id("findings")
    findings = {topic.text: topic.getnext().text_content() for topic in first.iter("dt")}
    assert 2 <= len(findings) <= 6
    [board] = first.find_class("diagram-board")
    caption = "".join(board.xpath("figcaption//text()"))
    return Opening(findings, board.findtext("svg/title").rpartition(" ")[2], caption)
