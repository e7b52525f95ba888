import json

import pytest


def test_probe_lists_the_best_move_first(cli):
    assert cli("probe", "B:W17,19:B6,11").stdout.splitlines() == [
        "Red to move: draw",
        "  6-10   draw",
        "  6-9    loss in 48 plies",
        "  11-16  loss in 44 plies",
        "  11-15  loss in 2 plies",
    ]


def test_probe_gives_json(cli):
    answer = json.loads(cli("probe", "W:W17,19:B6,15", "--json").stdout)
    assert (answer["result"], answer["plies"], answer["line"]) == ("win", 1, ["19x10x1"])
    assert answer["moves"] == [{"move": "19x10x1", "result": "win", "plies": 1, "may_be_drawn": False}]


def test_probe_says_that_a_long_win_beats_the_forty_move_rule(cli):
    assert "40-move rule" in cli("probe", "B:W30,32:B1,23").stdout
    assert not json.loads(cli("probe", "B:W30,32:B1,23", "--json").stdout)["may_be_drawn"]


def test_solve_counts_the_positions(cli):
    assert json.loads(cli("solve", "--pieces", 2, "--json").stdout)["positions"] == 992 + 868 + 868 + 760


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["probe", "3v3"], "whymove solve"),
        (["probe", "B:W33:B1"], "bad FEN"),
        (["solve", "--pieces", 7], "--pieces"),
    ],
)
def test_bad_input_gets_one_line(cli, arguments, cause):
    run = cli(*arguments)
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (2, "", 1)
    assert cause in run.stderr
