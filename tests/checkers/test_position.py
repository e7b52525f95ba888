import csv
from collections import Counter
from functools import reduce
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import whymove
from benchmarks.checker import board as naive
from checkers.errors import AmbiguousMoveError, IllegalMoveError, InvalidFenError, InvalidMoveError
from checkers.position import Position

PUBLISHED_PERFT = [1, 7, 49, 302, 1469, 7361, 36768, 179740, 845931, 3963680, 18391564, 85242128]


def after(fen, moves, rules="english"):
    return reduce(Position.play, moves.split(), Position.start(fen, rules))


@st.composite
def fens(draw):
    squares = draw(st.permutations(range(1, 33)))
    reds, whites = draw(st.integers(1, 12)), draw(st.integers(1, 12))

    def listed(army, last_row):
        return ",".join(
            "K" * (square in last_row or draw(st.booleans())) + str(square) for square in sorted(army)
        )

    white, red = listed(squares[:whites], range(1, 5)), listed(squares[-reds:], range(29, 33))
    return f"{draw(st.sampled_from('BW'))}:W{white}:B{red}"


def test_perft_from_the_full_board_is_as_published():
    assert [whymove.perft(Position.start("12v12"), depth) for depth in range(12)] == PUBLISHED_PERFT


def test_perft_with_kings_and_multi_jumps_agrees_with_another_engine(data):
    rows = list(csv.reader((data / "perft.csv").read_text().splitlines()))[1:]
    assert len(rows) == 12
    for fen, *leaves in rows:
        assert [whymove.perft(Position.from_fen(fen), depth) for depth in range(1, 8)] == list(
            map(int, leaves)
        )


@pytest.mark.parametrize("depth", [-1, 31, 2.0])
def test_perft_refuses_an_impossible_depth(depth):
    with pytest.raises(ValueError, match="depth must be"):
        whymove.perft(Position.start(), depth)


@given(fens(), st.sampled_from(["english", "paper"]), st.integers(0, 1000))
def test_random_games_agree_with_a_naive_move_generator(fen, rules, seed):
    random, position = Random(seed), Position.from_fen(fen, rules)
    assert position.fen() == fen
    for _ in range(30):
        expected = naive.moves(naive.Board.read(position.fen(), rules))
        moves = position.legal_moves()
        assert sorted(map(str, moves)) == sorted(expected)
        for move in moves:
            step = expected[str(move)]
            assert (position.play(str(move)).fen(), move.captured, move.crowns) == (
                step.after.fen(),
                step.taken,
                step.crowns,
            )
        if not moves:
            break
        move, pieces = random.choice(moves), position.pieces()
        position = position.play(move)
        assert position.pieces()[move.path[-1]].id == move.piece == pieces[move.path[0]].id
        assert move.captured_pieces == tuple(pieces[square].id for square in move.captured)
        assert all(pieces[at] == piece for at, piece in position.pieces().items() if at != move.path[-1])


def test_pieces_are_numbered_from_the_highest_square_down():
    ids = {square: piece.id for square, piece in Position.start("3v3").pieces().items()}
    assert ids == {12: 1, 11: 2, 10: 3, 32: 1, 31: 2, 30: 3}


@pytest.mark.parametrize(
    ("fen", "move", "direction"),
    [
        ("3v3", "11-16", "up-left"),
        ("3v3", "11-15", "up-right"),
        ("W:W32:B1", "32-28", "down-left"),
        ("W:W32:B1", "32-27", "down-right"),
        ("B:W14,22:B10", "10x17x26", "up-right"),
    ],
)
def test_directions_are_those_of_the_drawn_board(fen, move, direction):
    assert after(fen, move).last_move.direction == direction


@pytest.mark.parametrize(
    ("fen", "move", "english", "paper"),
    [
        ("B:W14,22:B10", "10x26", 14, 14),
        ("B:W27,5:B23", "23x32", 14, 14),
        ("B:W5:B27", "27-32", 7, 7),
        ("B:W5:BK27", "27-32", 0, 7),
        ("B:W32:BK6", "6-1", 0, 7),
        ("B:W5:BK32", "32-27", 0, 0),
    ],
)
def test_rewards(fen, move, english, paper):
    assert after(fen, move).last_move.reward == english
    assert after(fen, move, "paper").last_move.reward == paper


def test_crowning_ends_a_jump():
    assert list(map(str, Position.from_fen("B:W26,27:B22").legal_moves())) == ["22x31"]


def test_the_third_occurrence_draws():
    shuffle = "1-5 32-28 5-1 28-32 "
    assert after("B:WK32:BK1", shuffle + "1-5 32-28 5-1").outcome() is None
    assert after("B:WK32:BK1", shuffle * 2).outcome() == (None, "repetition")


def test_forty_moves_each_without_progress_draw():
    position, seen = Position.from_fen("B:WK29,K31,K32:BK1,K2,K4"), Counter()
    for _ in range(80):
        assert position.outcome() is None
        own_side = range(1, 13) if position.side == "red" else range(21, 33)
        reached = [position.play(move) for move in position.legal_moves() if move.path[-1] in own_side]
        position = min(reached, key=lambda one: seen[one.fen()])
        seen[position.fen()] += 1
    assert position.outcome() == (None, "40 moves")


def test_a_mans_move_restarts_the_clock():
    assert after("B:WK32:B4,K1", "1-5 32-28").clock == 2
    assert after("B:WK32:B4,K1", "1-5 32-28 4-8").clock == 0


def test_having_no_move_loses():
    assert after("B:W14:B10", "10x17").outcome().result == "1-0"
    assert Position.from_fen("B:W32:B28").outcome() == ("white", "no moves")


@pytest.mark.parametrize(
    ("fen", "moves", "reason"),
    [
        ("3v3", "11-15 11-15", "there is no piece on 11"),
        ("3v3", "32-28", "the piece on 32 is white's, and red is to move"),
        ("3v3", "11-7", "a man cannot move backward"),
        ("3v3", "12-20", "the piece on 12 can only play 12-16"),
        ("12v12", "1-5", "square 5 is occupied"),
        ("B:W14:B1,10", "1-5", "a capture is forced: 10x17"),
        ("B:W14,22:B10", "10x17", "a jump must be finished: 10x17x26"),
        ("B:W14:B10", "10x17 17-22", "the game is over, and red has won"),
    ],
)
def test_an_illegal_move_is_told_why(fen, moves, reason):
    with pytest.raises(IllegalMoveError) as refusal:
        after(fen, moves)
    assert refusal.value.reason == reason


def test_an_ambiguous_jump_names_both_paths():
    with pytest.raises(AmbiguousMoveError, match="10x17x26 or 10x19x26"):
        after("B:W14,15,22,23:B10", "10x26")


@pytest.mark.parametrize("written", ["10x17x26", "10x26", "10-26", " 10 X 17 X 26 ", "10x26!", "10:26"])
def test_a_move_may_be_written_as_people_write_it(written):
    assert str(Position.from_fen("B:W14,22:B10").parse_move(written)) == "10x17x26"


@pytest.mark.parametrize("written", ["", "11", "e2-e4", "11-33", "0-4", "11-15-", "1" * 10_000, None])
def test_text_that_is_no_move_is_refused(written):
    with pytest.raises(InvalidMoveError):
        Position.start().play(written)


@pytest.mark.parametrize(
    "written",
    [
        "b:w30,31,k32:b10,11,12",
        "B:B12,11,10:WK32,30,31.",
        " B: W 30, 31, K32 : B10-12 ",
        '[FEN "B:W30,31,K32:B10,11,12"]',
        "R:W30,31,K32:R10,11,12,",
    ],
)
def test_a_fen_may_be_written_as_people_write_it(written):
    assert Position.from_fen(written).fen() == "B:W30,31,K32:B10,11,12"


@pytest.mark.parametrize(
    ("fen", "cause"),
    [
        ("", "expected the side to move"),
        ("B:W30:W31", "expected the side to move"),
        ("B:W33:B1", "33 is not on the board"),
        ("B:W10:B10", "square 10 is used twice"),
        ("B:W1:B10", "a white man on 1 would have been crowned"),
        ("B:W32:B1-13", "red has 13 pieces"),
        ("B:W3x:B1", "'3X' is not a square"),
        ("B:W:B", "the board is empty"),
        ("B:W32:B" + "1," * 1000, "longer than 500"),
    ],
)
def test_a_bad_fen_names_the_cause(fen, cause):
    with pytest.raises(InvalidFenError, match=cause):
        Position.from_fen(fen)


@given(st.text("BWK:,-. 0123456789", max_size=20))
def test_any_text_is_refused_or_is_a_position_that_reads_back(text):
    try:
        position = Position.from_fen(f"B:W{text}:B7")
    except InvalidFenError:
        return
    assert Position.from_fen(position.fen()) == position


def test_a_position_remembers_its_game_without_that_telling_it_apart():
    start = Position.start("12v12")
    one = start.play("11-15").play("21-17").play("9-13")
    other = start.play("9-13").play("21-17").play("11-15")
    assert one.first_board == start.board and len(one.played) == 3
    assert one.played[-1] == one.last_move.code
    assert one.play("24-20") == other.play("24-20") and one.played != other.played
