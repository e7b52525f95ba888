import pytest

from checkers.position import Position
from whymove.games.checkers.starts import varied_starts


def men(position, side):
    return sum(piece.side == side for piece in position.pieces().values())


@pytest.mark.parametrize("name", ["3v3", "12v12"])
def test_starts_differ_and_are_level_and_quiet(name):
    starts = varied_starts(Position.start(name, "paper"), 100)
    assert len({start.fen() for start in starts}) == 100
    for start in starts:
        assert (start.side, start.rules.name, start.history) == ("red", "paper", ())
        assert men(start, "red") == men(start, "white")
        assert not any(move.captured for move in start.legal_moves())


def test_more_starts_begin_with_the_same_ones_and_the_seed_changes_them():
    start = Position.start()
    assert varied_starts(start, 30)[:10] == varied_starts(start, 10) != varied_starts(start, 10, seed=1)


def test_a_start_that_leads_nowhere_is_repeated():
    start = Position.from_fen("B:W18:B14")
    assert varied_starts(start, 3) == [start] * 3
