"""How controllers and utility agents choose a move. One decision and a batch of games call the same kernels."""

from collections.abc import Sequence
from math import exp, inf
from typing import NamedTuple

import numpy as np

from checkers.bitboard import Board, count
from checkers.facts import INTENTS, Facts, Intent
from checkers.facts.bait import is_bait, lured_share
from checkers.facts.geometry import EDGE, safe_steps
from checkers.facts.kernels import intent_of, move_facts, occurrences
from checkers.facts.lookahead import PLIES, biggest_capture
from checkers.fen import MAX_PIECES
from checkers.movegen import (
    DRAW_PLIES,
    MAX_MOVES,
    add_moves,
    apply_move,
    captured,
    is_reversible,
    jumpers,
    origin,
    pass_turn,
    play,
    target,
)
from checkers.rules import Rules
from search.hashing import hash_of
from whymove.games.checkers import words
from whymove_base.jit import inlined, kernel

# A controller's aims are the usual intents and two more, which take precedence where they apply.
AIMS = (*INTENTS, "lure", "bait")
LURE, BAIT = AIMS.index("lure"), AIMS.index("bait")
GOALS = ("attack", "retreat")
ATTACK, RETREAT = range(2)
# The enemy's goal that each of its intents is evidence for.
EVIDENCE_FOR = tuple(RETREAT if intent in ("crown", "escape", "wait") else ATTACK for intent in INTENTS)
MAX_STATES = 6
NO_MOVE_YET = Intent.WAIT.value

_PHRASES = {phrase.words: phrase for phrase in words.OF_MOVES}
TERMS = {
    "wins_piece": _PHRASES["wins a piece"],
    "loses_piece": _PHRASES["loses a piece"],
    "gains_king": _PHRASES["gains on the enemy in kings"],
    "threatens": _PHRASES["threatens a capture"],
    "trades": _PHRASES["offers an even trade"],
    "sets_trap": _PHRASES["sets a trap"],
    "approaches": _PHRASES["approaches the enemy"],
    "moves_king": _PHRASES["moves a king"],
    "on_edge": _PHRASES["ends on the edge"],
    "gathers": _PHRASES["moves towards a friend"],
    "leaves_back_row": _PHRASES["gives up a back-row square"],
    "repeats": _PHRASES["repeats a position"],
}
_TESTS = np.array(
    [(Facts._fields.index(term.fact), 1 if term.test == ">=" else -1, term.value) for term in TERMS.values()]
)

RANDOM, CONTROLLER, UTILITY = range(3)


class Policy(NamedTuple):
    """An agent in the form that kernels take. The default policy moves at random."""

    kind: int = RANDOM
    # table[state, enemy's intent, belief] holds the aim and the next state.
    table: np.ndarray = np.zeros((0, 0, 0, 2), np.int64)
    ranks: np.ndarray = np.zeros(0, np.int64)  # each aim's rank in the fallback order
    belief: int = ATTACK  # the initial belief
    infers: bool = False  # whether the enemy's moves can change the belief
    keeps_open: bool = True  # whether ties go to the move that keeps the game open, before chance decides
    weights: np.ndarray = np.zeros(0)  # each term's weight, divided by the temperature


class ControllerState(NamedTuple):
    """What a controller carries from one of its turns to the next."""

    state: int
    belief: int
    contradicted: bool  # the enemy's last move spoke against the belief


class Workspace(NamedTuple):
    """The arrays that the kernels reuse. The last three have an entry for each legal move."""

    boards: np.ndarray  # those since the last capture or man's move, indexed by the draw clock
    stack: np.ndarray
    moves: np.ndarray  # the legal moves' codes
    aims: np.ndarray
    scores: np.ndarray  # pieces taken, less those offered, plus the share of replies that allow bait
    odds: np.ndarray


def workspace(plies: int = 0) -> Workspace:
    """Allocate a workspace for a game of `plies` plies, which may run on past a draw that nobody claimed."""
    boards, stack = (
        np.empty((DRAW_PLIES + 1 + plies, 3), np.int64),
        np.empty(MAX_MOVES * (PLIES + 2), np.int64),
    )
    moves, aims = np.empty((2, MAX_MOVES), np.int64)
    return Workspace(boards, stack, moves, aims, *np.empty((2, MAX_MOVES)))


@inlined
def board_at(work: Workspace, clock: int) -> Board:
    return work.boards[clock, 0], work.boards[clock, 1], work.boards[clock, 2]


@inlined
def advance(work: Workspace, clock: int, move: int) -> int:
    """Play a move, and return the new clock."""
    own, enemy, kings = board_at(work, clock)
    clock = clock + 1 if is_reversible(kings, move) else 0
    work.boards[clock, 0], work.boards[clock, 1], work.boards[clock, 2] = play(own, enemy, kings, move)
    return clock


@inlined
def update_belief(policy: Policy, current: ControllerState, seen: int) -> ControllerState:
    """Take note of an enemy's move. Two in a row that are evidence for the other goal change the belief."""
    contrary = policy.infers and EVIDENCE_FOR[seen] != current.belief
    if contrary and current.contradicted:
        return ControllerState(current.state, EVIDENCE_FOR[seen], False)
    return ControllerState(current.state, current.belief, contrary)


@inlined
def next_state(policy: Policy, current: ControllerState, seen: int) -> ControllerState:
    return ControllerState(
        policy.table[current.state, seen, current.belief, 1], current.belief, current.contradicted
    )


@kernel
def list_aims(board: Board, must_capture: bool, work: Workspace) -> int:
    """List the legal moves with their aims and scores, and return how many there are."""
    own, enemy, kings = board
    moves = add_moves(own, enemy, kings, must_capture, work.moves, 0)
    for slot in range(moves):
        move = work.moves[slot]
        replier, waiter, crowned = play(own, enemy, kings, move)
        aim, offers, lured = intent_of(own, enemy, kings, must_capture, move, work.stack), 0, 0.0
        if jumpers(replier, waiter, crowned):
            offers = biggest_capture(replier, waiter, crowned, work.stack)
            aim = BAIT if is_bait(own, enemy, kings, must_capture, move, work.stack, 0) else aim
        elif aim not in (Intent.CAPTURE.value, Intent.CROWN.value):
            lured = lured_share(replier, waiter, crowned, must_capture, work.stack)
        work.aims[slot] = LURE if lured else aim
        work.scores[slot] = count(captured(move)) - offers + lured
    return moves


@kernel
def follow_aim(policy: Policy, aim: int, clock: int, moves: int, work: Workspace) -> None:
    """Give even odds to the best moves of this aim, or else of the first fallback that some move has."""
    for slot in range(moves):
        rank = -1 if work.aims[slot] == aim else policy.ranks[work.aims[slot]]
        work.odds[slot] = work.scores[slot] - 4 * MAX_PIECES * rank
    if _keep_best(work.odds, moves) > 1 and policy.keeps_open:
        for slot in range(moves):
            work.odds[slot] = _openness(work.moves[slot], clock, work) if work.odds[slot] else -inf
        _keep_best(work.odds, moves)


@inlined
def _keep_best(odds: np.ndarray, moves: int) -> int:
    """Set the highest to 1 and the others to 0, and return how many are kept."""
    best, kept = _highest(odds, moves), 0
    for slot in range(moves):
        kept += odds[slot] == best
        odds[slot] = odds[slot] == best
    return kept


@inlined
def _openness(move: int, clock: int, work: Workspace) -> int:
    """Score how well a move keeps the game going, since bait takes time and room to prepare."""
    own, enemy, kings = board_at(work, clock)
    ours, theirs, crowned = apply_move(own, enemy, kings, move)
    replier, waiter, reply_kings = after = pass_turn(ours, theirs, crowned)
    start, finish = 1 << origin(move), 1 << target(move)
    develops = count(start & ~kings) + count(start & EDGE) - count(finish & EDGE)
    room = safe_steps(ours, theirs, crowned)[0] + 2 * safe_steps(replier, waiter, reply_kings)[0]
    return room + 2 * develops - 30 * occurrences(work.boards, clock, clock, after)


@inlined
def _highest(values: np.ndarray, end: int) -> float:
    best = values[0]
    for slot in range(1, end):
        best = max(best, values[slot])
    return best


@kernel
def _weigh(weights: np.ndarray, clock: int, must_capture: bool, moves: int, work: Workspace) -> None:
    """Give each move the odds of a softmax over its utility."""
    for slot in range(moves):
        facts = move_facts(work.boards, clock, clock, must_capture, work.moves[slot], work.stack)
        work.odds[slot] = 0
        for term in range(len(weights)):
            if (facts[_TESTS[term, 0]] - _TESTS[term, 2]) * _TESTS[term, 1] >= 0:
                work.odds[slot] += weights[term]
    best = _highest(work.odds, moves)
    for slot in range(moves):
        work.odds[slot] = exp(work.odds[slot] - best)


@kernel
def set_odds(
    policy: Policy, current: ControllerState, seen: int, clock: int, must_capture: bool, work: Workspace
) -> int:
    """List the legal moves with their odds, and return how many there are."""
    own, enemy, kings = board = board_at(work, clock)
    if policy.kind == CONTROLLER:
        moves = list_aims(board, must_capture, work)
        follow_aim(policy, policy.table[current.state, seen, current.belief, 0], clock, moves, work)
        return moves
    moves = add_moves(own, enemy, kings, must_capture, work.moves, 0)
    if policy.kind == UTILITY and moves > 1:
        _weigh(policy.weights, clock, must_capture, moves, work)
    else:
        for slot in range(moves):
            work.odds[slot] = 1
    return moves


@kernel
def sample_move(odds: np.ndarray, moves: int, seed: int) -> int:
    """Pick a move's slot at random, in proportion to the odds."""
    total = 0.0
    for slot in range(moves):
        total += odds[slot]
    left = total * hash_of(hash_of(seed, 0, 1), seed, 0) / 2**32
    for slot in range(moves - 1):
        left -= odds[slot]
        if left < 0:
            return slot
    return moves - 1


@kernel
def _choose(
    policy: Policy, played: np.ndarray, must_capture: bool, seed: int, work: Workspace, chosen: np.ndarray
) -> None:
    """Follow a game from `work.boards[0]`, with a controller state for each side, and choose at its last turns."""
    current = other_side = ControllerState(0, policy.belief, False)
    seen, clock, first = NO_MOVE_YET, 0, len(played) + 1 - len(chosen)
    for ply in range(len(played) + 1):
        if ply >= first:
            slot = sample_move(work.odds, set_odds(policy, current, seen, clock, must_capture, work), seed)
            chosen[ply - first, 0], chosen[ply - first, 1] = work.moves[slot], work.aims[slot]
        if ply == len(played):
            return
        if policy.kind == CONTROLLER:
            own, enemy, kings = board_at(work, clock)
            waiting = next_state(policy, current, seen)
            seen = intent_of(own, enemy, kings, must_capture, played[ply], work.stack)
            current, other_side = update_belief(policy, other_side, seen), waiting
        clock = advance(work, clock, played[ply])


def choices(
    policy: Policy, start: Board, played: Sequence[int], rules: Rules, seed: int, turns: int = 0
) -> np.ndarray:
    """Return the chosen move's code and a controller's aim at each of a game's last `turns` positions, or at all."""
    work, chosen = workspace(len(played)), np.empty((turns or len(played) + 1, 2), np.int64)
    work.boards[0] = start
    _choose(policy, np.array(played, np.int64), rules.must_capture, seed, work, chosen)
    return chosen
