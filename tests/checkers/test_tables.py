import csv
import shutil
import signal
import subprocess
import time
import zlib
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from checkers.bitboard import SQUARES, bits_of
from checkers.position import Position
from checkers.tables.bulk import probe_board_moves, probe_boards
from checkers.tables.layout import BLOCK, layout
from checkers.tables.probe import (
    NotCoveredError,
    Verdict,
    best_line,
    covers,
    pieces_covered,
    probe,
    probe_moves,
)
from checkers.tables.solve import solve
from checkers.tables.store import tables_folder

FOUR_PIECES = "B:W17,19:B6,11"


@pytest.fixture(scope="module")
def clean():
    """The files for up to four pieces."""
    folder = solve(4).folder
    return {name: (folder / name).read_bytes() for name in ("values.bin", "checksums.bin")}


@pytest.fixture
def empty(tmp_path, monkeypatch, clean):
    monkeypatch.setenv("WHYMOVE_CACHE", str(tmp_path))
    return tables_folder()


@pytest.fixture
def built(empty, clean):
    empty.mkdir()
    for name, content in clean.items():
        (empty / name).write_bytes(content)
    return empty


def files(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.bin")}


def every_board(own_men, own_kings, enemy_men, enemy_kings):
    groups = (range(1, 29), own_men), (SQUARES, own_kings), (range(5, 33), enemy_men), (SQUARES, enemy_kings)
    sets = [[bits_of(chosen) for chosen in combinations(squares, size)] for squares, size in groups]
    a, b, c, d = (grid.ravel() for grid in np.meshgrid(*sets))
    apart = a + b + c + d == a | b | c | d
    return (a | b)[apart], (c | d)[apart], (b | d)[apart]


def fits(row):
    return sum(map(int, row[:4])) <= 4


def test_every_slice_has_the_independent_solvers_counts(data):
    rows = list(filter(fits, list(csv.reader((data / "endgame_slices.csv").open()))[1:]))
    assert len(rows) == 41
    for row in rows:
        results, plies, covered = probe_boards(*every_board(*map(int, row[:4])))
        counts = [covered.sum(), *((results == result).sum() for result in (1, 0, -1))]
        assert [*counts, plies[results == 1].max()] == list(map(int, row[4:])), row


def test_every_move_has_the_independent_solvers_value(data):
    checked = 0
    for row in csv.DictReader((data / "critical_positions.csv").open()):
        position = Position.from_fen(row["fen"])
        if len(position.pieces()) <= 4:
            found = {
                move: f"{result}{plies or ''}" for move, (result, plies) in probe_moves(position).items()
            }
            written = (entry.split("=") for entry in row["moves"].split())
            assert found == {position.parse_move(move): value for move, value in written}
            checked += 1
    assert checked > 100


@st.composite
def small_positions(draw):
    squares = draw(st.lists(st.sampled_from(SQUARES), min_size=2, max_size=4, unique=True))
    reds = draw(st.integers(1, len(squares) - 1))

    def listed(chosen, last_row):
        return ",".join("K" * (square in last_row or draw(st.booleans())) + str(square) for square in chosen)

    red, white = listed(squares[:reds], range(29, 33)), listed(squares[reds:], range(1, 5))
    return Position.from_fen(f"{draw(st.sampled_from('BW'))}:W{white}:B{red}")


@given(small_positions())
def test_a_position_is_worth_its_best_move_and_the_best_line_ends_the_game(position):
    verdict = probe(position)
    assert verdict == max(probe_moves(position).values(), key=lambda one: one.merit, default=("loss", 0))
    line = best_line(position)
    assert len(line) == (verdict.plies or 0)
    assert best_line(position, 2) == line[:2]
    for move in line:
        position = position.play(move)
    assert bool(position.legal_moves()) == (verdict.result == "draw")


@given(st.lists(small_positions(), max_size=4))
def test_moves_in_bulk_agree_with_single_probes(positions):
    positions = [Position.start("12v12"), *positions]
    found = probe_board_moves(*np.array([position.board for position in positions]).T)
    assert sorted(zip(*found, strict=True)) == sorted(
        (number, move.code, np.sign(verdict.merit), verdict.plies or 0)
        for number, position in enumerate(positions[1:], start=1)
        for move, verdict in probe_moves(position).items()
    )


def test_many_boards_get_all_their_moves():
    boards = every_board(0, 2, 1, 1)
    moves, expected = probe_board_moves(*boards), probe_boards(*boards).results
    best = np.full(len(expected), -1)
    np.maximum.at(best, moves.boards, moves.results)
    assert np.array_equal(best, expected)


def test_impossible_boards_are_not_covered():
    one, crown = bits_of([10]), bits_of([30])
    own, enemy = [one, crown, one, -1, 1 << 8], [one, one, bits_of([2]), 0, one]
    assert not probe_boards(own, enemy, [0] * 5).covered.any()
    assert len(probe_board_moves([], [], []).codes) == 0
    with pytest.raises(ValueError, match="one length"):
        probe_boards([one], [crown, crown], [0])


@pytest.mark.parametrize(
    ("fen", "verdict"),
    [
        ("W:W:B10", ("loss", 0)),
        ("B:W:B10", ("win", 1)),
        ("B:W32:B28", ("loss", 0)),
        ("W:W:B1-12", ("loss", 0)),
        ("B:W:B1-12", ("win", 1)),
        ("B:W29-32:B28", ("loss", 0)),
        ("B:WK18:BK10", ("draw", None)),
    ],
)
def test_ended_and_bare_positions_have_verdicts(fen, verdict):
    assert probe(fen) == verdict


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        (Position.from_fen(FOUR_PIECES, "paper"), "english rules only"),
        (Position.from_fen("B:W32:B1-4"), "4 against 1"),
        (Position.start("3v3"), "run `whymove solve`"),
    ],
)
def test_says_why_a_position_is_not_covered(built, position, cause):
    assert not covers(position)
    with pytest.raises(NotCoveredError, match=cause):
        probe(position)
    assert pieces_covered() == 4


def test_four_pieces_are_built_on_need(empty, clean, caplog):
    assert covers(Position.from_fen(FOUR_PIECES))
    assert not empty.exists()
    assert probe(FOUR_PIECES) == Verdict("draw", None)
    assert files(empty) == clean
    assert not caplog.text


def flip_a_bit_in_each_late_block(content):
    damaged = np.frombuffer(content, np.uint8).copy()
    damaged[len(content) // 2 :: min(BLOCK, 4 * len(content) // BLOCK + 4)] ^= 1
    return damaged.tobytes()


@pytest.mark.parametrize("name", ["values.bin", "checksums.bin"])
@pytest.mark.parametrize(
    "damage",
    [flip_a_bit_in_each_late_block, lambda content: content[:999], lambda content: bytes(len(content))],
)
def test_a_damaged_file_is_rebuilt_by_the_next_probe(built, clean, name, damage):
    (built / name).write_bytes(damage(clean[name]))
    assert probe_moves(FOUR_PIECES)[Position.from_fen(FOUR_PIECES).parse_move("6-9")] == ("loss", 48)
    assert files(built) == clean


def test_solve_rebuilds_only_the_damaged_slice(built, clean):
    with (built / "values.bin").open("r+b") as file:
        file.seek(layout().slices[2, 0, 2, 0].start)
        file.write(b"\x07")
    assert solve(4).built == 125_664
    assert files(built) == clean


def test_an_interrupted_solve_resumes(empty, clean):
    def interrupt(stage, done, total):
        if done > total // 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        solve(4, interrupt)
    solved = solve(4)
    assert 0 < solved.built < 0.8 * solved.positions
    assert files(empty) == clean


def test_two_processes_share_one_cache(empty, clean, command):
    runs = [subprocess.Popen([*command, "solve", "--pieces", "4"], stdout=subprocess.DEVNULL) for _ in "ab"]
    assert [run.wait() for run in runs] == [0, 0]
    assert files(empty) == clean


def test_ctrl_c_stops_quietly_and_keeps_what_is_finished(built, clean, command):
    run = subprocess.Popen([*command, "solve", "--pieces", "5"], stderr=subprocess.PIPE, text=True)
    while (built / "values.bin").stat().st_size < 2 * len(clean["values.bin"]) and run.poll() is None:
        time.sleep(0.01)
    run.send_signal(signal.SIGINT)
    assert "Traceback" not in run.communicate()[1]
    assert run.returncode == 130
    assert (pieces_covered(), solve(4).built) == (4, 0)


def test_a_full_disk_is_refused_before_any_work(empty, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=500_000_000))
    with pytest.raises(OSError, match="500 MB free"):
        solve()
    assert not files(empty)


def test_the_format_is_unchanged(clean):
    """Users keep their tables. If this fails, raise `FORMAT` or undo the change."""
    assert zlib.crc32(clean["checksums.bin"]) == 1583919441
    assert layout().size(6) == 966_344_704
