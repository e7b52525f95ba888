"""Computing the facts of moves."""

import numpy as np

from checkers.bitboard import HOME_ROW, Board, count
from checkers.facts.catalogue import Facts, Intent
from checkers.facts.geometry import (
    DOUBLE_CORNERS,
    EDGE,
    has_opposition,
    runaways,
    safe_steps,
    space,
    steps_between,
)
from checkers.facts.lookahead import PIECE, WON, balance, biggest_capture, replies
from checkers.movegen import add_moves, apply_move, captured, crowns, jumpers, origin, pass_turn, target
from whymove_base.jit import inlined, kernel


@inlined
def _intent(captures: int, crowning: int, escapes: int, trades: int, threatens: int, approach: int) -> int:
    if captures:
        return Intent.CAPTURE.value
    if crowning:
        return Intent.CROWN.value
    if escapes:
        return Intent.ESCAPE.value
    if trades:
        return Intent.TRADE.value
    if threatens:
        return Intent.THREATEN.value
    return Intent.APPROACH.value if approach > 0 else Intent.WAIT.value


@inlined
def _nearer(start: int, finish: int, goal: int) -> int:
    return steps_between(start, goal) - steps_between(finish, goal)


@inlined
def _prospects(score: int, before: int) -> tuple[int, int, int]:
    """A score as the ending (1 is a win, -1 a loss), and the gains in pieces and in kings."""
    ending = (score + WON // 2) // WON
    change = score - ending * WON - before
    gain = (change + PIECE // 2) // PIECE
    return ending, gain, change - gain * PIECE


@kernel
def intent_of(own: int, enemy: int, kings: int, must_capture: bool, move: int, stack: np.ndarray) -> int:
    """A move's `intent` alone, which is far quicker than all its facts: only an offer needs a search."""
    attacker, defender, attack_kings = pass_turn(own, enemy, kings)
    ours, theirs, crowned = apply_move(own, enemy, kings, move)
    replier, waiter, reply_kings = pass_turn(ours, theirs, crowned)
    escapes = trades = False
    if not jumpers(replier, waiter, reply_kings):
        escapes = jumpers(attacker, defender, attack_kings) != 0
    elif not captured(move):
        score = replies(replier, waiter, reply_kings, must_capture, stack).score
        trades = _prospects(score, balance(own, enemy, kings))[:2] == (0, 0)
    approach = _nearer(1 << origin(move), 1 << target(move), theirs)
    threatens = jumpers(ours, theirs, crowned)
    return _intent(captured(move), crowns(kings, move), escapes, trades, threatens, approach)


@inlined
def occurrences(boards: np.ndarray, row: int, clock: int, board: Board) -> int:
    """How often a board, with the other side to move, stands in the history of this row."""
    total = 0
    for earlier in range(row - 1, row - 1 - clock, -2):
        total += (boards[earlier, 0], boards[earlier, 1], boards[earlier, 2]) == board
    return total


@kernel
def move_facts(
    boards: np.ndarray, row: int, clock: int, must_capture: bool, move: int, stack: np.ndarray
) -> Facts:
    own, enemy, kings = boards[row, 0], boards[row, 1], boards[row, 2]
    attacker, defender, attack_kings = pass_turn(own, enemy, kings)
    ours, theirs, crowned = apply_move(own, enemy, kings, move)
    replier, waiter, reply_kings = pass_turn(ours, theirs, crowned)
    start, finish = 1 << origin(move), 1 << target(move)

    answers = replies(replier, waiter, reply_kings, must_capture, stack)
    ending, gain, king_gain = _prospects(answers.score, balance(own, enemy, kings))

    in_danger = biggest_capture(attacker, defender, attack_kings, stack)
    offers = biggest_capture(replier, waiter, reply_kings, stack)
    threatens = biggest_capture(ours, theirs, crowned, stack)
    captures, crowning = count(captured(move)), int(crowns(kings, move))
    escapes = int(in_danger > 0 and offers == 0)
    trades = int(offers > 0 and gain == 0 and ending == 0)

    safe_moves, trapped = safe_steps(ours, theirs, crowned)
    enemy_safe_moves, enemy_trapped = safe_steps(replier, waiter, reply_kings)
    friends, distance = ours & ~finish, steps_between(ours, theirs)
    distance_change = distance - steps_between(own, enemy) if theirs else 0
    approach = _nearer(start, finish, theirs)
    return Facts(
        intent=_intent(captures, crowning, escapes, trades, threatens, approach),
        captures=captures,
        crowns=crowning,
        king_move=count(start & kings),
        offers=offers,
        threatens=threatens,
        escapes=escapes,
        trades=trades,
        gain=gain,
        king_gain=king_gain,
        wins=int(ending > 0),
        loses=int(ending < 0),
        sound_replies=answers.sound,
        traps=answers.losing,
        allows_crown=answers.can_crown,
        allows_threat=answers.can_threaten,
        repeats=occurrences(boards, row, clock, (replier, waiter, reply_kings)),
        row=steps_between(finish, HOME_ROW) + 1,
        centre=steps_between(finish, EDGE),
        centring=-_nearer(start, finish, EDGE),
        approach=approach,
        chase=_nearer(start, finish, theirs & ~crowned),
        support=steps_between(finish, friends),
        gathering=_nearer(start, finish, friends),
        cornering=_nearer(start, finish, DOUBLE_CORNERS),
        leaves_back_row=count(start & HOME_ROW & ~kings),
        distance=distance,
        distance_change=distance_change,
        safe_moves=safe_moves,
        enemy_safe_moves=enemy_safe_moves,
        trapped=trapped,
        enemy_trapped=enemy_trapped,
        runaways=runaways(ours, theirs, crowned),
        enemy_runaways=runaways(replier, waiter, reply_kings),
        space=space(ours, theirs, crowned),
        opposition=has_opposition(ours, theirs),
        pieces=count(own),
        lead=count(own) - count(enemy),
        kings=count(own & kings),
        enemy_kings=count(enemy & kings),
        men=count(own & ~kings),
        in_danger=in_danger,
    )


@kernel
def write_facts(
    boards: np.ndarray,
    clocks: np.ndarray,
    rows: np.ndarray,
    moves: np.ndarray,
    must_capture: bool,
    stack: np.ndarray,
    table: np.ndarray,
) -> None:
    for index in range(len(moves)):
        row = rows[index]
        for column, fact in enumerate(
            move_facts(boards, row, clocks[row], must_capture, moves[index], stack)
        ):
            table[index, column] = fact


@kernel
def count_moves(boards: np.ndarray, must_capture: bool, stack: np.ndarray, counts: np.ndarray) -> None:
    for row in range(len(boards)):
        counts[row] = add_moves(boards[row, 0], boards[row, 1], boards[row, 2], must_capture, stack, 0)


@kernel
def write_moves(boards: np.ndarray, must_capture: bool, moves: np.ndarray) -> None:
    end = 0
    for row in range(len(boards)):
        end = add_moves(boards[row, 0], boards[row, 1], boards[row, 2], must_capture, moves, end)
