"""Every feature gives a move the same verdict, with the draw rules counted, and in words that fit the board."""

import json
from pathlib import Path
from shutil import copytree

import pandas as pd
import pytest

import whymove
from checkers.pdn import read_pdn
from checkers.position import Position
from tests.shortcuts import unreported
from whymove.analysis.review.run import review_games
from whymove.experiments.compare.record import read_games
from whymove.games.checkers import estimates
from whymove.games.checkers.features import add_features
from whymove.games.checkers.lines import threats, winning_threat
from whymove.games.checkers.movetable import move_rows, move_table
from whymove.games.checkers.referee import Tables
from whymove.records.values import stored_reach, with_blunders
from whymove_base.state import replay

START = "B:WK32:BK1,K5"  # a win that weak players let run into the draw rules
SAMPLE = Path(__file__).parents[2] / "logs" / "sample"


@pytest.fixture(scope="module")
@unreported()
def studied(tmp_path_factory):
    out = tmp_path_factory.mktemp("refereed")
    return whymove.run_study(
        agent="greedy", start=START, games=6, views=["milestones"], workers=0, out=out
    ).study


def test_study_review_and_why_call_the_same_moves_blunders(studied):
    setting = studied.setting()
    values = pd.read_csv(setting.folder / "values.csv").set_index(["game", "ply"])
    reviewed = review_games(read_pdn(setting.folder / "games.pdn").games, nodes=1000)
    forgiven = 0
    for number, game in enumerate(reviewed.games, start=1):
        for move in game.moves:
            row = values.loc[number, move.ply]
            assert (move.grade == "blunder") == row["blunder"]
            raw = whymove.probe_moves(move.position)
            by_tables = raw[move.position.parse_move(move.move)].result != whymove.probe(move.position).result
            forgiven += by_tables and not row["blunder"]
            if by_tables or row["blunder"]:
                answer = whymove.why(
                    whymove.locate(study=setting, game=number, ply=move.ply), source="tables"
                )
                assert (answer.verdict == "mistake") == row["blunder"]
    assert values["blunder"].any()
    assert forgiven
    assert "draw" in set(values["before"])


@unreported()
def test_beyond_the_tables_every_feature_calls_the_same_moves_mistakes(monkeypatch):
    monkeypatch.setattr(estimates, "NODES", 1000)
    found = whymove.run_study(agent="random", start="6v6", games=3, views=["milestones"], workers=0)
    setting = found.study.setting()
    values = pd.read_csv(setting.folder / "values.csv")
    estimated = values[values["proven"] == 0]
    (number,) = set(estimated["game"])
    assert estimated["before"].isna().all()
    (game,) = review_games(setting.folder / "games.pdn", number, nodes=1000).games
    for row in estimated.itertuples():
        move = game.moves[row.ply - 1]
        assert move.is_mistake == row.blunder
        if row.blunder or row.ply < 4:
            answer = whymove.why_not(move.position, move.move, agent="greedy", study=None, budget=0)
            assert (answer.verdict == "mistake") == row.blunder
            assert not row.blunder or move.better in answer.text()

    (result,) = pd.read_csv(found.study.folder / "results.csv").itertuples()
    assert (result.judged_games, result.estimated_blunders) == (1, estimated["blunder"].sum())
    mistakes = {move.ply for move in game.moves if move.is_mistake}
    assert result.blunders == len(mistakes) > 0
    games = whymove.habits(setting).games
    plain = games.moves[(games.judged.marks == 1) & (games.moves["game"] == number)]
    assert set() < set(plain["ply"]) <= mistakes


@pytest.mark.usefixtures("undrawn")
def test_compare_counts_the_blunders_that_a_study_would():
    found = whymove.compare(["greedy", "random"], opponent="greedy", start=START, games=4, workers=0)
    critical = 0
    for game in read_games(found.folders.logs):
        moves = move_table(move_rows(1, replay(found.plan.start, game["moves"].split())))
        critical += (
            Tables()
            .judge_table(moves, whymove.Position.start())
            .query("side == @game['side']")["critical"]
            .sum()
        )
    assert found.critical == critical > 0


def test_the_perfect_agent_takes_a_draw_that_the_rules_offer():
    *_, position = replay(Position.from_fen("B:WK32:BK1,K5"), (["1-6", "32-28", "6-1", "28-32"] * 2)[:7])
    for seed in range(5):
        chosen = whymove.agent("perfect").decide(position, seed).chosen
        assert (str(chosen.move), chosen.proof) == ("28-32", "draw")


def test_the_move_that_ends_a_game_by_rule_is_no_blunder_beyond_the_tables():
    start = Position.from_fen("B:WK19,K32,29,30:BK10,K1,3,4")
    # 10-15 would give a king away, but the third time it ends the game.
    moves = ["10-15", "32-28", "15-10", "28-32"] * 2 + ["10-15"]
    positions = replay(Position.from_fen(start.fen(), "paper"), moves)
    blunders = add_features(move_table(move_rows(1, positions)), "paper")["blunder"]
    assert positions[-1].outcome().reason == "repetition"
    assert list(blunders[::4]) == [True, True, False]


def test_verdicts_of_an_earlier_referee_are_not_served(tmp_path):
    setting = whymove.open_study(copytree(SAMPLE, tmp_path / "logs" / "sample")).setting()
    assert (setting.folder / "values.csv").exists()
    assert stored_reach(setting) is None
    (setting.folder / "values.csv").write_text("game,ply,blunder\n1,1,1\n")
    moves = setting.move_table()
    judged = with_blunders(setting, moves)["blunder"].dropna()
    assert list(judged) == list(Tables().judge_table(moves, whymove.Position.start())["blunder"]) != []


def test_a_long_win_speaks_of_the_forty_move_rule():
    answer = whymove.why("B:W30,32:B1,23", agent="perfect", study=None)
    assert answer.claims[0].result == "win"
    assert "40-move rule" in answer.claims[0].text


@pytest.mark.parametrize("tables", [True, False])
@pytest.mark.parametrize("fen", ["W:W29:B28", "W:W29:B28,K18", "W:W29,K1:B5,6,10", "B:W14:B9"])
def test_review_names_the_only_move(fen, tables):
    Path("one.pdn").write_text(f'[FEN "{fen}"]\n*\n')
    (move,) = Position.from_fen(fen).legal_moves()
    closing = review_games("one.pdn", nodes=1000, tables=tables).games[0].closing
    assert f"{move} " in closing
    assert "all one" not in closing


def test_an_even_trade_is_no_threat():
    guarded, loose = (Position.from_fen(fen) for fen in ("B:W20,32:B4,8,16", "B:W20,32:B1,2,16"))
    assert [str(move) for move in threats(guarded)] == ["20x11"]
    assert (winning_threat(guarded), winning_threat(loose)) == (None, "20x11")


def test_an_illegal_move_names_the_study_that_chose_the_start(tmp_path, cli):
    copytree(SAMPLE, tmp_path / "logs" / "sample")
    said = "The start is that of the newest study, sample"
    assert said in cli("why", "--moves", "9-13").stderr
    assert said in cli("what-next", "--if", "9-13").stderr
    assert said in json.loads(cli("why-not", "9-13", "--json").stdout)["claims"][0]["text"]
    assert "study" not in cli("why", "--fen", "3v3", "--moves", "9-13").stderr
