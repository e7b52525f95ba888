from itertools import pairwise

import pytest

import whymove
from checkers.position import Position
from whymove.games.checkers.movetable import move_rows, move_table
from whymove.runs.play import play_game
from whymove_base.state import replay

PAPER_OPENING = ["11-16", "32-28", "10-14", "31-27", "14-18", "28-24", "18-23", "30-25", "23x32"]


def test_a_row_holds_the_move_and_the_enemys_move_before_it():
    table = move_table(move_rows(4, replay(Position.start("3v3", "paper"), PAPER_OPENING)))
    assert table.iloc[0].tolist()[-3:] == [0, "", "*"]
    assert table.iloc[-1].to_dict() == {
        "game": 4,
        "ply": 9,
        "side": "red",
        "fen": "B:W24,25,27:B12,16,23",
        "move": "23x32",
        "piece": 3,
        "direction": "up-left",
        "captured": "2",
        "crowned": 1,
        "reward": 14,
        "enemy_piece": 3,
        "enemy_direction": "down-right",
        "result": "*",
    }


def test_the_result_comes_from_the_board_unless_it_is_given():
    positions = replay(Position.from_fen("W:W18:B14"), ["18x9"])
    assert next(move_rows(1, positions))[-1] == "0-1"
    assert next(move_rows(1, positions, "1/2-1/2"))[-1] == "1/2-1/2"


@pytest.mark.parametrize("rules", ["english", "paper"])
@pytest.mark.parametrize("start", ["3v3", "12v12", "W:WK18,K19,30:BK3,K4,10"])
def test_rows_say_what_the_positions_say(start, rules):
    player = whymove.agent("random")
    for seed in range(10):
        positions = play_game(Position.start(start, rules), player, player, seed).positions[1:]
        for row, (position, after) in zip(move_rows(1, positions), pairwise(positions), strict=True):
            move, enemy = after.last_move, position.last_move
            assert row[2:7] == (position.side, position.fen(), str(move), move.piece, move.direction)
            assert row[7].split() == list(map(str, move.captured_pieces))
            assert row[8:12] == (move.crowns, move.reward, enemy.piece, enemy.direction)
