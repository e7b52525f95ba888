import json
import shlex
from html import unescape
from pathlib import Path

import pandas as pd
import pytest
from scipy import stats

import whymove
from checkers.position import Position
from checkers.rules import Rules
from checkers.tables.probe import covers
from tests.reports import opening
from whymove.experiments.playtest.tuning import tune
from whymove.runs.matches import Played

SMALL = {"rules": "paper", "crown_points": 20, "agents": ["random", "greedy"], "games": 6, "target": "70%"}


def files_under(root):
    return {path.relative_to(root): path.read_bytes() for path in root.glob("*/*/[!.]*")}


@pytest.fixture(scope="module")
def tested(tmp_path_factory):
    return whymove.run_playtest(**SMALL, workers=0, out=tmp_path_factory.mktemp("tested"))


def test_the_figures_are_what_the_saved_games_say(tested):
    games = whymove.read_pdn(tested.folders.logs / "games.pdn").games
    assert len(games) == len(tested.games) == tested.games["seed"].nunique()
    games = [
        game for game in games if game.tags["Event"].endswith("balance") and game.tags["Black"] == "greedy"
    ]
    balance, lengths = tested.levels[1].balance, [len(game.moves) for game in games]
    assert balance.draws.value == sum(game.result == "1/2-1/2" for game in games) / 6
    assert balance.plies[1:] == pytest.approx(stats.ttest_1samp(lengths, 0).confidence_interval())
    # The record replays at the usual 7 points for each.
    reds = [after.last_move for game in games for after in game.positions()[1::2]]
    points = sum(7 * len(move.captured) + 20 * (move.reward // 7 - len(move.captured)) for move in reds)
    assert balance.red_points.value == pytest.approx(points / 6)


def test_a_finalist_is_judged_on_fresh_games_alone(tested):
    games, best = pd.read_csv(tested.folders.logs / "games.csv"), tested.tuning.finalists[0]
    fresh = games[games["part"].str.startswith("confirmation") & (games["fen"] == best.start.fen())]
    assert len(fresh) == 12
    assert best.fresh.red_score.value == fresh["result"].map({"1-0": 1, "1/2-1/2": 0.5, "0-1": 0}).mean()


def test_routes_and_exploits_are_saved_as_games(tested):
    lines = whymove.read_pdn(tested.folders.logs / "lines.pdn")
    assert (len(lines.games), lines.problems) == (6, [])
    assert [exploit.points for exploit in tested.exploits.found] == [20, 20]


def test_the_reports_command_resumes_a_stopped_run_on_workers_with_the_same_bytes(tested, cli, tmp_path):
    def interrupt(stage, done, total):
        if (stage, done) == ("Search 1", 60):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        whymove.run_playtest(**SMALL, workers=0, progress=interrupt)
    assert len(whymove.read_pdn("logs/playtest/games.pdn").games) == 36 + 60
    page = (tested.folders.figures / "report.html").read_text()
    command = unescape(page[page.rindex("whymove playtest --") :].partition("<")[0])
    printed = cli(*shlex.split(command)[1:], "--workers", 2).stdout
    assert "Exploit: red can farm points with a king on the back row" in printed
    assert files_under(tmp_path) == files_under(tested.folders.logs.parent.parent)


def test_english_rules_have_no_exploit(cli):
    found = json.loads(cli("playtest", "--agent", "random", "--games", 30, "--workers", 0, "--json").stdout)
    assert (found["exploits"], found["exploit_search"]["paying_steps"]) == ([], 0)
    assert found["levels"][0]["farmed_points"]["high"] == 0
    assert [route["at_least"] for route in found["routes"]] == [7, 8, 5, 6]


@pytest.mark.usefixtures("undrawn")
def test_an_agent_that_repeats_one_game_is_not_taken_for_evidence():
    found = whymove.run_playtest("B:W14:B10", agents="random", games=20, goals=[], workers=0)
    assert "random played only 1 distinct game" in " ".join(str(found).split())
    assert "in 0 positions" not in str(found)


def test_the_search_for_a_target_offers_an_agent_only_starts_that_it_can_play():
    def play(part, starts, total):
        assert all(map(covers, starts))
        return [Played("1-0", "", 1, 0, 0, 0, "")] * len(starts)

    assert tune(Position.start("B:W27,28:B5,6"), 0.5, "perfect", 2, 0, play, covers).starts_tried > 48


@pytest.mark.parametrize(("capture", "crown", "move"), [(500, 1, "10x17"), (1, 500, "27-32")])
def test_greedy_follows_the_rewards(capture, crown, move):
    position = Position.from_fen("B:W14,31:B10,27", Rules("mine", False, False, capture, crown))
    decision = whymove.agent("greedy").decide(position)
    assert str(decision.move) == move
    assert decision.chosen.value < 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--games 1", "games must be a whole number from 2"),
        ("--goal glory", "unknown goal 'glory'"),
        ("--target 170", "such as 70% or 0.7"),
        ("--target nan", "such as 70% or 0.7"),
        ("--crown-points -1", "crown points must be a whole number from 0"),
        ("--crown-points 9 --agent hybrid:objective=points", "cannot test other rewards"),
        ("--start B:W:B10", "red has won"),
        ("--start 4v4", "give 3v3, 6v6, 12v12 or a FEN"),
        ("--rules house", "unknown rules"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(cli, arguments, cause):
    refused = cli("playtest", *arguments.split())
    assert (refused.returncode, refused.stderr.count("\n")) == (2, 1)
    assert cause in refused.stderr
    assert not Path("logs").exists()


def test_the_report_opens_with_the_exploit_on_its_board(tested):
    findings, fen, _ = opening(tested.folders.report)
    assert "red can farm points" in findings["Can the rewards be gamed?"]
    assert fen == tested.exploits.found[0].fen
