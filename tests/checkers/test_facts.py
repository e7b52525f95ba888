from dataclasses import replace
from functools import cache
from random import Random

import pytest

from checkers.bitboard import row_and_column
from checkers.facts import INTENTS, Facts, facts_of
from checkers.movegen import pass_turn
from checkers.position import Position
from checkers.rules import other
from whymove.games.checkers import words

SQUARES = {row_and_column(square): square for square in range(1, 33)}
EDGE = {place for place in SQUARES if 0 in place or 7 in place}
DOUBLE_CORNERS = {row_and_column(square) for square in (1, 5, 28, 32)}


def fact(fen, move, rules="english"):
    position = Position.from_fen(fen, rules)
    return facts_of(position)[position.parse_move(move)]


def passed(position):
    return replace(position, board=pass_turn(*position.board), side=other(position.side))


def army(position, side):
    """Whether each of a side's pieces, by row and column, is a king."""
    return {
        row_and_column(square): piece.king
        for square, piece in position.pieces().items()
        if piece.side == side
    }


def biggest_capture(position):
    return max((len(move.captured) for move in position.legal_moves()), default=0)


def worth(position, side, plies):
    """Plain minimax on (result, lead in pieces, lead in kings)."""
    moves = position.legal_moves()
    if plies and moves:
        best = max if position.side == side else min
        return best(worth(position.play(move), side, plies - 1) for move in moves)
    own, enemy = army(position, side), army(position, other(side))
    result = 0 if moves else -1 if position.side == side else 1
    return result, len(own) - len(enemy), sum(own.values()) - sum(enemy.values())


def gap(these, those):
    return min((max(abs(a[0] - b[0]), abs(a[1] - b[1])) for a in these for b in those), default=0)


@cache
def steps(place, side, king):
    rows = (1, -1) if king else (1,) if side == "red" else (-1,)
    return {(place[0] + up, place[1] + across) for up in rows for across in (1, -1)} & set(SQUARES)


@cache
def arrival_times(place, side, king):
    times, reached = {}, {place}
    for time in range(8):
        times = dict.fromkeys(reached, time) | times
        reached = {there for here in reached for there in steps(here, side, king)}
    return times


def soonest(pieces, side, place):
    return min(
        (arrival_times(start, side, king).get(place, 99) for start, king in pieces.items()), default=99
    )


def safe_steps(own, enemy, side):
    """For each piece, how many of its steps end where it cannot be jumped."""

    def can_be_jumped(start, end):
        for attacker, king in enemy.items():
            landing = (2 * end[0] - attacker[0], 2 * end[1] - attacker[1])
            if end in steps(attacker, other(side), king) and landing in set(SQUARES) - set(own | enemy) | {
                start
            }:
                return True
        return False

    return [
        sum(not can_be_jumped(start, end) for end in steps(start, side, king) - set(own | enemy))
        for start, king in own.items()
    ]


def runaways(own, enemy, side):
    def runs(place, time):
        ahead = steps(place, side, False)
        return not ahead or any(
            soonest(enemy, other(side), end) > time and runs(end, time + 1) for end in ahead
        )

    return sum(runs(place, 1) for place, king in own.items() if not king)


def naive_facts(position, move, earlier):
    side, foe, after = position.side, other(position.side), position.play(move)
    old_own, old_enemy, own, enemy = (
        army(position, side),
        army(position, foe),
        army(after, side),
        army(after, foe),
    )
    start, end = row_and_column(move.path[0]), row_and_column(move.path[-1])
    friends, home = set(own) - {end}, 0 if side == "red" else 7
    _, lead, king_lead = worth(position, side, 0)
    result, later_lead, later_king_lead = worth(after, side, 3)
    sound = [
        reply
        for reply in after.legal_moves()
        if worth(after.play(reply), side, 2)[:2] <= (0, len(own) - len(enemy))
    ]
    our_steps, their_steps = safe_steps(own, enemy, side), safe_steps(enemy, own, foe)

    def nearer(goal):
        return gap([start], goal) - gap([end], goal)

    found = {
        "captures": len(move.captured),
        "crowns": move.crowns,
        "king_move": old_own[start],
        "offers": biggest_capture(after),
        "threatens": biggest_capture(passed(after)),
        "escapes": biggest_capture(passed(position)) > 0 and biggest_capture(after) == 0,
        "trades": biggest_capture(after) > 0 and (result, later_lead) == (0, lead),
        "gain": later_lead - lead,
        "king_gain": later_king_lead - king_lead,
        "wins": result == 1,
        "loses": result == -1,
        "sound_replies": len(sound),
        "traps": len(after.legal_moves()) - len(sound),
        "allows_crown": any(reply.crowns for reply in sound),
        "allows_threat": any(biggest_capture(passed(after.play(reply))) for reply in sound),
        "repeats": earlier.count(after.fen()),
        "row": abs(end[0] - home) + 1,
        "centre": gap([end], EDGE),
        "centring": -nearer(EDGE),
        "approach": nearer(enemy),
        "chase": nearer([place for place, king in enemy.items() if not king]),
        "support": gap([end], friends),
        "gathering": nearer(friends),
        "cornering": nearer(DOUBLE_CORNERS),
        "leaves_back_row": start[0] == home and not old_own[start],
        "distance": gap(own, enemy),
        "distance_change": gap(own, enemy) - gap(old_own, old_enemy) if enemy else 0,
        "safe_moves": sum(our_steps),
        "enemy_safe_moves": sum(their_steps),
        "trapped": our_steps.count(0),
        "enemy_trapped": their_steps.count(0),
        "runaways": runaways(own, enemy, side),
        "enemy_runaways": runaways(enemy, own, foe),
        "space": sum(
            (ours < theirs) - (theirs < ours)
            for ours, theirs in ((soonest(own, side, place), soonest(enemy, foe, place)) for place in SQUARES)
        ),
        "opposition": len(own) == len(enemy) and sum(row for row, _ in own | enemy) % 2 == 0,
        "pieces": len(old_own),
        "lead": lead,
        "kings": sum(old_own.values()),
        "enemy_kings": sum(old_enemy.values()),
        "men": len(old_own) - sum(old_own.values()),
        "in_danger": biggest_capture(passed(position)),
    }
    signs = [found[name] > 0 for name in ("captures", "crowns", "escapes", "trades", "threatens", "approach")]
    return Facts(intent=[*signs, True].index(True), **found)


@pytest.mark.parametrize("rules", ["english", "paper"])
def test_facts_match_a_naive_twin_and_each_of_them_varies(rules):
    random, seen = Random(1), []

    def is_news(facts):
        return any(
            all(value != other[column] for other in seen)
            for column, value in enumerate(facts)
            if value in (0, 1, 2)
        )

    for start, games, share in ("3v3", 3, 0.04), ("12v12", 1, 0.03), ("W:WK14,K19:BK1,6", 3, 0.08):
        for _ in range(games):
            position, earlier = Position.start(start, rules), []
            while not position.outcome():
                facts = facts_of(position)
                move = random.choice(list(facts))
                if random.random() < share or is_news(facts[move]):
                    assert facts[move] == naive_facts(position, move, earlier), (position, str(move))
                    seen.append(facts[move])
                earlier.append(position.fen())
                position = position.play(move)
    assert [name for name, *values in zip(Facts._fields, *seen, strict=True) if len(set(values)) < 2] == []


@pytest.mark.parametrize(
    ("fen", "move", "intent"),
    [
        ("B:W14:B10", "10x17", "capture"),
        ("B:W12:B27", "27-31", "crown"),
        ("B:W19,24:B15", "15-18", "escape"),
        ("B:W19,32:B4,8,11", "11-16", "threaten"),
        ("B:W19,32:B3,7,11", "11-15", "trade"),
        ("B:W30,31,32:B10,11,12", "11-15", "approach"),
        ("B:WK32:BK14", "14-9", "wait"),
    ],
)
def test_intents(fen, move, intent):
    assert INTENTS[fact(fen, move).intent] == intent


def test_walking_into_a_double_jump_loses():
    facts = fact("B:W17,19:B6,11", "11-15")
    assert (facts.offers, facts.gain, facts.loses, facts.trades) == (2, -2, 1, 0)


def test_a_two_for_one_shot_needs_forced_captures():
    fen = "B:W18,20:B4,8,11"
    assert fact(fen, "11-16").gain == 1
    assert fact(fen, "11-16", "paper").gain < 1


def test_a_finished_game_has_no_facts():
    assert facts_of(Position.from_fen("B:W10:B")) == {}


def test_every_fact_has_words_and_no_words_are_used_twice():
    phrases = (*words.OF_MOVES, *words.MEASURES, *words.OF_POSITIONS)
    assert {phrase.fact for phrase in phrases} == set(Facts._fields) - {"intent"}
    wordings = [wording for phrase in phrases for wording in phrase[-2:]]
    assert len(set(wordings)) == len(wordings)
