import re
from dataclasses import replace
from pathlib import Path
from shutil import copytree

import pytest

import whymove
from tests.reports import opening
from whymove.report.settings import setting_in


def test_habits_and_diff_open_with_findings_and_a_board(cli, data):
    copytree(data.parent.parent / "logs" / "sample", "logs/sample")
    for command, sources, topic in ("habits", 1, "How it plays"), ("diff", 2, "What changed"):
        assert cli(command, *["sample"] * sources, "--export", command).returncode == 0
        [page] = Path("figures", command).glob("*/report.html")
        assert topic in opening(page).findings
        assert Path(command, "findings-board-1.pdf").is_file()

    found = whymove.diff("sample", "sample")
    players = [
        replace(one, name=f"sample/i{count}") for one, count in zip(found.players, (5, 50), strict=True)
    ]
    report = replace(found, players=players).report()
    assert re.fullmatch(
        r"A is sample/i5 \(5 iterations\) .* B is sample/i50 \(50 iterations\) .*", report.subtitle
    )
    assert "of the choices of B" in report.headlines["Who does better"]
    in_notebook = replace(found, players=[replace(one, name="<b>") for one in found.players])._repr_html_()
    assert "<img" in in_notebook and "&lt;b&gt;" in in_notebook and "<b>" not in in_notebook


@pytest.mark.parametrize(
    ("name", "words"),
    [("mine/i1", "1 iteration"), ("a-i5-s9-red", "5 iterations and simulation depth 9"), ("i7 laptop", "")],
)
def test_only_a_settings_name_is_spelled_out(name, words):
    assert setting_in(name) == words
