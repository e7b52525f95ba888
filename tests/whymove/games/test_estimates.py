import csv
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from benchmarks.checker.agent import FalseClaimError
from benchmarks.checker.board import Board, Prover
from benchmarks.checker.estimates import check_setback
from benchmarks.checker.play import walk
from benchmarks.planted import DEVELOPMENT
from checkers.position import Position
from mining.behaviour.miner import Split
from mining.behaviour.spots import mine_spots
from whymove.analysis.habits.games import PlayerGames
from whymove.games import game_named
from whymove.games.checkers import estimates
from whymove.games.checkers.setbacks import setbacks
from whymove.games.estimates import Estimate, Rating
from whymove_base.state import replay

TRUTH = Path(__file__).parents[2] / "data" / "full_board_positions.csv"


def test_the_verdicts_agree_with_another_engines():
    with TRUTH.open() as file:
        rows = list(csv.DictReader(file))[::150]
    losing, sound = [], []
    for row in rows:
        position = Position.from_fen(row["fen"])
        for move, value in (entry.split("=") for entry in row["moves"].split()):
            if not -100 < int(value) < -25:
                fault = estimates.estimate(position, position.parse_move(move), 10_000).fault
                (losing if int(value) <= -100 else sound).append(fault == "mistake")
    assert sum(losing) > 0.8 * len(losing)
    assert sum(sound) < 0.1 * len(sound)


def test_a_verdict_does_not_depend_on_what_was_asked_before():
    position = Position.start("12v12").play("11-15").play("23-19")
    first = [estimates.estimate(position, move, 2000) for move in position.legal_moves()]
    estimates._outlook.cache_clear()
    assert [estimates.estimate(position, move, 2000) for move in position.legal_moves()[::-1]] == first[::-1]


def test_a_repetition_saves_a_lost_game_and_spoils_a_won_one():
    start = Position.from_fen("B:WK32:BK1,K2,K3,K4,K5")
    *_, winner, loser = replay(start, (["1-6", "32-28", "6-1", "28-32"] * 2)[:7])
    assert estimates.estimate(winner, winner.parse_move("6-1"), 2000).fault == "mistake"
    assert estimates.estimate(loser, loser.parse_move("28-32"), 2000).played == (0.5, ("28-32",))


@pytest.mark.parametrize(
    ("motif", "fen", "line", "best", "words"),
    [
        ("material", "B:W19,31,32:B1,2,11", "11-15 19x10", "1-5", "lost a piece"),
        ("king", "B:W7,31,32:B1,4,12", "12-16 7-2", "1-5 31-26", "white has a king for nothing"),
        ("runaway", "B:W12,31,32:B1,3,21", "3-7", "1-5", "a runaway man on 12"),
        ("back-row", "W:W20,30,32:B1,2,3", "30-26", "20-16", "only the piece on 32 guards it"),
        ("bind", "B:W21,22,23,28,29,31:B10,20", "10-14 29-25", "10-15", "in a bind"),
    ],
)
def test_a_line_shows_its_setback_and_the_better_line_does_not(motif, fen, line, best, words):
    position, played = Position.from_fen(fen), Rating(0.2, tuple(line.split()))
    estimate = Estimate(played, Rating(0.5, tuple(best.split())), 0, 1)
    (found,) = (one for one in setbacks(position, estimate) if one.name == motif)
    assert words in found.words
    claim = {"motif": motif, "squares": list(found.squares), "amount": found.amount}
    check_setback(claim, walk(Board.read(fen), list(found.line)), Prover(1000))
    with pytest.raises(FalseClaimError):
        check_setback(claim, walk(Board.read(fen), best.split()), Prover(1000))
    assert not list(setbacks(position, estimate._replace(best=played)))


def test_a_weak_spot_is_found_beyond_the_tables_and_each_of_its_blunders_is_the_referees(monkeypatch):
    monkeypatch.setattr("whymove.games.sampling.MOST_SUSPECTS", 60)
    monkeypatch.setattr(estimates, "NODES", 1000)
    reckless = next(agent for agent in DEVELOPMENT if agent.name == "reckless after a loss")
    games = PlayerGames(game_named(), *replace(reckless, start="6v6").games(60))
    split = Split.of(games.record, games.own)
    (spot,) = mine_spots(split, games.watcher.language(games.record), games.judged.marks)
    assert "after it loses a piece" in spot.text
    for example in games.examples(np.flatnonzero(games.judged.marks == 1)):
        position = example.position
        assert games.game.referee.estimate(position, position.parse_move(example.move)).fault == "mistake"
