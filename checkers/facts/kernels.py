"""Computing the facts of moves."""

import numpy as np

from checkers.bitboard import count
from checkers.facts.catalogue import Facts, Intent
from checkers.facts.geometry import steps_between
from checkers.facts.lookahead import PIECE, PLIES, WON, balance, best_balance, biggest_capture
from checkers.jit import inlined, kernel
from checkers.movegen import add_moves, apply_move, captured, crowns, origin, pass_turn, target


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


@kernel
def _facts(
    boards: np.ndarray, clocks: np.ndarray, row: int, must_capture: bool, move: int, stack: np.ndarray
) -> Facts:
    own, enemy, kings = boards[row, 0], boards[row, 1], boards[row, 2]
    ours, theirs, crowned = apply_move(own, enemy, kings, move)
    replier, waiter, turned_kings = pass_turn(ours, theirs, crowned)
    start, finish = 1 << origin(move), 1 << target(move)

    score = -best_balance(replier, waiter, turned_kings, must_capture, PLIES - 1, -2 * WON, 2 * WON, stack, 0)
    ending = (score + WON // 2) // WON
    change = score - ending * WON - balance(own, enemy, kings)
    gain = (change + PIECE // 2) // PIECE

    attacker, defender, attack_kings = pass_turn(own, enemy, kings)
    in_danger = biggest_capture(attacker, defender, attack_kings, stack, 0)
    offers = biggest_capture(replier, waiter, turned_kings, stack, 0)
    threatens = biggest_capture(ours, theirs, crowned, stack, 0)
    captures, crowning = count(captured(move)), int(crowns(kings, move))
    escapes = int(in_danger > 0 and offers == 0)
    trades = int(offers > 0 and gain == 0)
    distance = steps_between(ours, theirs)
    distance_change = distance - steps_between(own, enemy) if theirs else 0
    approach = steps_between(start, theirs) - steps_between(finish, theirs)

    repeats = 0
    for earlier in range(row - 1, row - 1 - clocks[row], -2):
        repeats += (boards[earlier, 0], boards[earlier, 1], boards[earlier, 2]) == (
            replier,
            waiter,
            turned_kings,
        )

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
        king_gain=change - gain * PIECE,
        wins=int(ending > 0),
        loses=int(ending < 0),
        distance=distance,
        distance_change=distance_change,
        approach=approach,
        repeats=repeats,
        pieces=count(own),
        lead=count(own) - count(enemy),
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
        for column, fact in enumerate(_facts(boards, clocks, rows[index], must_capture, moves[index], stack)):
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
