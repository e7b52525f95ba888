from dataclasses import replace
from functools import cache, reduce
from random import Random

import numpy as np
import pytest

from checkers.facts import Boards, facts_of
from checkers.position import Position
from checkers.referee import judge, judge_rows
from checkers.tables.probe import probe, probe_moves
from checkers.tables.store import tables_folder
from whymove_base.verdict import Verdict

VALUES = {"win": 1, "draw": 0, "loss": -1}


def at_clock(position, clock):
    """With a longer history, of boards that never recur."""
    filler = tuple((0, 0, number) for number in range(clock - position.clock))
    return replace(position, history=filler + position.history)


@cache
def minimax(position):
    """The mover's result by the rules themselves. A fresh clock takes the tables' word, if the win fits it."""
    if outcome := position.outcome():
        return -1 if outcome.winner else 0
    if not position.clock:
        assert (probe(position).plies or 0) <= 80
        return VALUES[probe(position).result]
    best = -1
    for move in position.legal_moves():
        if best < 1:
            best = max(best, -minimax(position.play(move)))
    return best


def short_wins(seed, plies):
    """Quiet positions of two kings against a king, or against a king and a man, that are decided soon."""
    random = Random(seed)
    while True:
        one, two, three, man = random.sample(range(5, 29), 4)
        white = random.choice([f"K{three}", f"K{three},{man}"])
        position = Position.from_fen(f"{random.choice('BW')}:W{white}:BK{one},K{two}")
        if (probe(position).plies or 0) in plies and not position.legal_moves()[0].captured:
            yield position


def agree(position):
    """Compare every move with minimax, and count those that a draw rule changes."""
    verdicts = judge(position)
    assert list(verdicts) == position.legal_moves()
    for move, verdict in verdicts.items():
        assert verdict.at_least == verdict.at_most == -minimax(position.play(move)), (position, move)
        assert verdict.by_rule == (verdict.result != probe_moves(position)[move].result)
    return sum(verdict.by_rule for verdict in verdicts.values())


def test_verdicts_near_the_clocks_end_are_those_of_minimax():
    positions = short_wins(1, range(2, 16))
    changed = [agree(at_clock(next(positions), 75 + number % 5)) for number in range(60)]
    assert 10 < np.count_nonzero(changed) < 60


def test_verdicts_near_a_repetition_are_those_of_minimax():
    positions, changed_by_repetition = short_wins(2, range(3, 6)), 0
    for _ in range(40):
        start = next(positions)
        best = max(probe_moves(start).items(), key=lambda entry: entry[1].merit)[0]
        reply = start.play(best).legal_moves()[0]
        there_and_back = [best, reply, *("{1}-{0}".format(*move.path) for move in (best, reply))]
        try:
            position = reduce(Position.play, (there_and_back * 2)[:7], start)
        except ValueError:
            continue
        if position.clock == 7:
            for one in position, reduce(Position.play, there_and_back + there_and_back[:2], start):
                changed_by_repetition += agree(at_clock(one, 75)) > 0
    assert changed_by_repetition > 5


def test_a_win_is_lost_if_its_only_way_is_a_third_occurrence():
    positions, seen = short_wins(3, range(5, 12)), 0
    for _ in range(60):
        position = next(positions)
        winners = [move for move, verdict in probe_moves(position).items() if verdict.result == "win"]
        if len(winners) != 1 or (after := position.play(winners[0])).clock == 0:
            continue
        # Every position after a reply has occurred twice, so the loser draws two plies from now.
        replies = [after.play(reply) for reply in after.legal_moves()]
        if barred := [reply.board for reply in replies if reply.clock]:
            history = (barred[0], (0, 0, 1), (0, 0, 2), (0, 0, 3), barred[0], (0, 0, 4))
            assert judge(replace(position, history=history))[winners[0]] == Verdict("draw", by_rule=True)
            # With the other side to move, those boards are other positions.
            assert judge(replace(position, history=(*history, (0, 0, 5))))[winners[0]].result == "win"
            seen += 1
    assert seen


def test_a_win_that_ends_on_the_last_ply_counts():
    position = next(short_wins(4, [3]))
    assert max(judge(at_clock(position, 77)).values(), key=lambda one: one.merit) == Verdict("win", 3)


def test_a_long_win_is_proven_through_the_restarts_of_the_clock():
    best = max(judge(Position.from_fen("B:W30,32:B1,23")).values(), key=lambda one: one.merit)
    assert best.proven
    assert best.plies > 80


def test_what_is_not_settled_makes_no_blunder():
    open_win, open_loss = Verdict("win", 41, proven=False), Verdict("loss", 40, proven=False)
    assert not Verdict("draw").is_blunder([open_win])
    assert not open_loss.is_blunder([open_win, Verdict("draw")])
    assert open_loss.is_blunder([Verdict("win", 3)])
    assert Verdict("loss", 2).is_blunder([open_win])


@pytest.mark.parametrize(("fen", "rules"), [("B:WK32:BK1,9", "paper"), ("B:WK32,29,30,31:BK1,9", "english")])
def test_beyond_the_tables_only_a_move_that_ends_the_game_has_a_verdict(fen, rules):
    position = Position.from_fen(fen, rules)
    assert judge(position) == {}
    ending = {str(move): verdict for move, verdict in judge(at_clock(position, 79)).items()}
    assert ending == dict.fromkeys(["1-5", "1-6"], Verdict("draw", by_rule=True))
    assert list(judge(Position.from_fen("B:W14:B9", rules)).values()) == [Verdict("win", 1)]


def test_many_positions_at_once_get_the_verdicts_of_each_alone():
    random, positions = Random(5), []
    for _ in range(12):
        position = Position.from_fen("B:WK28,K32:BK1,K5" if len(positions) % 2 else "B:WK32:BK1,K5")
        while not position.outcome():
            positions.append(position)
            safe = [move for move, facts in facts_of(position).items() if not facts.offers]
            position = position.play(random.choice(safe or position.legal_moves()))
    boards, clocks = np.array([one.board for one in positions]), np.array([one.clock for one in positions])
    games = Boards(boards, clocks, position.rules)
    found = judge_rows(games, np.arange(len(positions)))
    assert found.by_rule.any()
    assert found.blunders.any()
    for row, position in enumerate(positions):
        verdicts, here = judge(position), found.rows == row
        columns = found.codes, found.at_least, found.at_most, found.blunders
        assert set(zip(*(column[here].tolist() for column in columns), strict=True)) == {
            (move.code, one.at_least, one.at_most, one.is_blunder(verdicts.values()))
            for move, one in verdicts.items()
        }


def test_damage_that_only_the_search_meets_is_mended(tmp_path, monkeypatch):
    from checkers.tables.layout import Material, layout
    from checkers.tables.solve import solve

    position = Position.from_fen("B:W30,32:B1,23")
    truth = judge(position)
    monkeypatch.setenv("WHYMOVE_CACHE", str(tmp_path))
    solve(4)
    values = np.memmap(tables_folder() / "values.bin", np.uint8, "r+")
    for material in Material(1, 1, 2, 0), Material(2, 0, 1, 1):
        values[layout().slices[material]] = 128
    values.flush()
    assert judge(position) == truth
