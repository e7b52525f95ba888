import json
import pickle
import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from lxml import etree

import whymove
from checkers.position import Position
from search.agent import AgentFailedError
from search.simple import RandomAgent
from tests.reports import opening
from tests.tiny import Stones
from whymove.agents.portfolio.payoffs import read_payoffs
from whymove.common.intervals import mean_score
from whymove.experiments.tournament.showcase import showcase
from whymove.games import game_named
from whymove.runs.play import play_game

AGENTS = ["random", "alphabeta:depth=2,textbook=true", "greedy"]
CYCLE = "agent,random,greedy,alphabeta:depth=1\nrandom,-,0,100\ngreedy,100,-,0\nalphabeta:depth=1,0,100,-\n"


def files_under(root):
    return {path.relative_to(root): path.read_bytes() for path in root.glob("*/*/[!.]*")}


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    return whymove.run_tournament(AGENTS, games=8, workers=0, out=tmp_path_factory.mktemp("played"))


@pytest.fixture
def cycle():
    Path("cycle.csv").write_text(CYCLE)
    return "portfolio:file=cycle.csv"


def test_the_matrix_is_what_the_saved_games_say(played):
    games = whymove.read_pdn(played.folders.logs / "games.pdn").games
    assert len(games) == 24
    assert len({(game.start.fen(), game.tags["Black"], game.tags["White"]) for game in games}) == 24
    by_start = {}
    for game in games:
        winner = {"red": "Black", "white": "White"}.get(game.positions()[-1].outcome().winner)
        if {game.tags["Black"], game.tags["White"]} == {"greedy", "random"}:
            by_start.setdefault(game.start.fen(), []).append(
                float(game.tags[winner] == "greedy") if winner else 0.5
            )
    assert list(map(len, by_start.values())) == [2] * 4
    assert played.payoff(2, 0) == mean_score([sum(pair) / 2 for pair in by_start.values()])
    assert played.names[played.ranking[0]] == AGENTS[1]


def test_its_own_payoffs_file_reads_back_and_makes_a_portfolio(played):
    file = played.folders.logs / "payoffs.csv"
    assert read_payoffs(file).scores == pytest.approx(played.payoffs.scores)
    assert whymove.agent("portfolio", file=file).members == tuple(map(whymove.agent, AGENTS))


def test_a_stopped_run_resumes_on_workers_with_the_same_bytes(played, tmp_path):
    def interrupt(stage, done, total):
        if done == 10:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        whymove.run_tournament(AGENTS, games=8, workers=0, progress=interrupt)
    assert len(whymove.read_pdn("logs/tournament/games.pdn").games) == 10
    steps = []
    whymove.run_tournament(AGENTS, games=8, workers=2, progress=lambda stage, done, total: steps.append(done))
    assert steps == list(range(11, 25))
    assert files_under(tmp_path) == files_under(played.folders.logs.parent.parent)
    assert not list(tmp_path.rglob("*.sqlite*"))


def test_a_finished_tournament_is_not_played_again(played, tmp_path, monkeypatch):
    monkeypatch.delattr("whymove.runs.matches.play_game")
    shutil.copytree(played.folders.logs.parents[1], ".", dirs_exist_ok=True)
    before = files_under(tmp_path)
    Path("figures/tournament/report.html").unlink()
    whymove.run_tournament(iter(AGENTS), games=np.int64(8), workers=0)
    assert files_under(tmp_path) == before


def test_the_games_before_an_agent_failed_are_kept():
    @dataclass(frozen=True)
    class FailsAsRed(RandomAgent):
        def _decide(self, position, seed):
            if position.side == "red":
                raise KeyError
            return super()._decide(position, seed)

    with pytest.raises(AgentFailedError, match=r"KeyError.*kept in logs/tournament"):
        whymove.run_tournament(["greedy", FailsAsRed()], workers=0)
    assert len(whymove.read_pdn("logs/tournament/games.pdn").games) == 1


def test_the_command_gives_the_papers_mixture_as_json(cli, data, undrawn):
    found = json.loads(cli("tournament", "--payoffs", data / "starcraft_win_percent.csv", "--json").stdout)
    expected = {"Xelnaga": 0.4197, "CruzBot": 0.2840, "NUSBot": 0, "Aiur": 0, "Skynet": 0.2963}
    assert found["nash"] == pytest.approx(expected, abs=1e-4)
    assert found["cycles"][0] == {"names": ["Xelnaga", "Skynet", "CruzBot"], "sure": None}
    assert Path(found["report"]).is_file()


def test_names_stay_text_everywhere(cli):
    Path("odd.csv").write_text(",<b>$x$\x1b[2J,=1+1\n<b>$x$\x1b[2J,-,70\n=1+1,30,-\n")
    printed = cli("tournament", "--payoffs", "odd.csv", "--games", 100, "--export", "paper").stdout
    assert r"\textless{}b\textgreater{}\$x\$" in Path("paper/standings-table-1.tex").read_text()
    assert Path("paper/payoffs.pdf").read_bytes().startswith(b"%PDF")
    assert "\x1b" not in printed
    assert "70% (60% to 78%)" in printed
    assert "<b>$x" not in Path("figures/tournament/report.html").read_text()
    for picture in Path("figures/tournament").glob("*.svg"):
        etree.parse(picture)
    assert "\n'=1+1," in Path("logs/tournament/standings.csv").read_text()
    assert read_payoffs("logs/tournament/payoffs.csv").names[1] == "=1+1"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("random", "name from 2 to 40 agents"),
        ("alphabeta alphabeta:depth=7", "the same agent"),
        ("random greedy --games 5", "must be even"),
        ("random greedy uct --games 100000", "at most 200,000"),
        ("random greedy --epsilon nan", "epsilon must be from 0 to 1"),
        ("random greedy --start B:W30:B", "white has won"),
        ("random greedy --payoffs x.csv", "takes no agents"),
        ("--payoffs x.csv", "x.csv: No such file"),
        ("random portfolio:against=nobody", "against must be"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(cli, arguments, cause):
    refused = cli("tournament", *arguments.split())
    assert (refused.returncode, refused.stderr.count("\n")) == (2, 1)
    assert cause in refused.stderr
    assert not Path("logs").exists()


def test_a_portfolio_keeps_one_member_for_a_game_and_varies_between_games(cycle):
    portfolio, chosen = whymove.agent(cycle, method="nash"), set()
    Path("cycle.csv").unlink()
    portfolio = pickle.loads(pickle.dumps(portfolio))
    for seed in range(12):
        game = play_game(Position.start(), portfolio, whymove.agent("random"), seed)
        turns = list(zip(game.positions[::2], game.turns[::2], strict=False))
        assert all(portfolio.decide(position, turn.seed) == turn.decision for position, turn in turns)
        [member] = [
            member
            for member in portfolio.members
            if all(member.decide(position, turn.seed) == turn.decision for position, turn in turns)
        ]
        chosen.add(member.name)
    assert chosen == {"random", "greedy", "alphabeta"}


def test_a_portfolio_answers_the_opponent_that_it_is_told_of(cycle):
    portfolio, start = whymove.agent(cycle, method="frequentist", against="greedy"), Position.start()
    assert all(portfolio.decide(start, seed) == portfolio.members[2].decide(start, seed) for seed in range(9))


def test_in_a_tournament_a_portfolio_learns_between_starts(cycle, undrawn):
    portfolio = f"{cycle},method=reply-last"
    whymove.run_tournament([portfolio, "random", "greedy"], games=8, workers=0)
    games = pd.read_csv("logs/tournament/games.csv").query("round > 1 and red == @portfolio")
    picks = set(zip(games["white"], games["red_picked"], strict=True))
    assert picks == {("random", "greedy"), ("greedy", "alphabeta:depth=1")}


def test_a_matrix_cannot_make_a_portfolio_run_code_unasked():
    Path("mine.py").write_text("open('ran', 'w')")
    Path("theirs.csv").write_text(",random,mine.py:Mine\nrandom,-,50\nmine.py:Mine,50,-\n")
    with pytest.raises(ValueError, match="own_code=true"):
        whymove.agent("portfolio:file=theirs.csv")
    assert not Path("ran").exists()


def test_the_shipped_portfolio_plays():
    start = Position.start()
    assert whymove.agent("portfolio").decide(start).move in start.legal_moves()


def test_a_game_of_ones_own_has_a_tournament_under_its_own_sides(undrawn):
    found = whymove.run_tournament(["alphabeta", "random"], rules=Stones(), games=4, workers=0)
    games = found.games
    scores = games["north_score"].where(games["north"] == "alphabeta", 1 - games["north_score"])
    assert found.payoff(0, 1).value == scores.mean() >= 0.5


def test_a_portfolio_plays_any_game_from_that_games_matrix(undrawn):
    options = {"rules": "mancala", "games": 2, "workers": 0}
    pool = whymove.run_tournament(["uct:iterations=20", "random"], **options)
    assert "under mancala rules: 2 for each pair, from 1 start" in str(pool)
    portfolio = f"portfolio:file={pool.folders.logs / 'payoffs.csv'},method=single-choice"
    games = whymove.run_tournament([portfolio, "greedy"], **options).games
    assert set(games.filter(like="_picked").stack()) & set(pool.names) == {pool.names[pool.ranking[0]]}
    with pytest.raises(ValueError, match="own matrix is for checkers"):
        whymove.agent("portfolio", rules="mancala")


def test_the_report_opens_with_the_winner_its_losses_and_a_board_of_a_game_that_it_won(played):
    findings, fen, _ = opening(played.folders.report)
    assert findings["The winner"].startswith(AGENTS[1])
    games = whymove.read_pdn(played.folders.logs / "games.pdn").games
    ends = [{"1-0": ("Black", "White"), "0-1": ("White", "Black")}.get(game.result) for game in games]
    won, lost = (
        [game for game, end in zip(games, ends, strict=True) if end and game.tags[end[role]] == AGENTS[1]]
        for role in (0, 1)
    )
    said = findings["Where it fails"]
    assert f"Of its 16 games, {AGENTS[1]} drew {16 - len(won) - len(lost)} and lost" in said
    assert said.endswith("none.") == (not lost)
    assert fen in {position.fen() for game in won for position in game.positions()}


def test_the_board_shows_the_move_that_lost_if_the_referee_can_prove_it():
    record = '[FEN "B:W17,19:B6,11"]\n1. 11-15 19x10x1 0-1'
    games = pd.DataFrame([{"game": 1, "red": "rash", "white": "calm", "result": "0-1", "plies": 2}])
    board = showcase(game_named(), games, [record], ["calm", "rash"])
    assert (board.title, board.position.fen()) == ("Game 1: calm beats rash", "B:W17,19:B6,11")
    assert [arrow[:2] for arrow in board.arrows] == [("6-10", "move"), ("11-15", "doubted")]
