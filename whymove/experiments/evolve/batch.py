"""Playing whole games in compiled code, since evolution needs millions. They match those of `play_game`."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from checkers.bitboard import Board
from checkers.facts import Intent
from checkers.facts.kernels import intent_of, occurrences
from checkers.fen import MAX_PIECES
from checkers.move import line_of
from checkers.movegen import DRAW_PLIES, can_move
from checkers.position import Position
from checkers.rules import Side, other
from whymove.agents.evolved.policy import (
    AIMS,
    ATTACK,
    BAIT,
    CONTROLLER,
    MAX_STATES,
    NO_MOVE_YET,
    ControllerState,
    Policy,
    Workspace,
    advance,
    board_at,
    follow_aim,
    next_state,
    sample_move,
    set_odds,
    update_belief,
    workspace,
)
from whymove_base.jit import inlined, kernel

# A tally describes one game from the agent's side. Only a controller has the last four fields. Plies count from 1.
TALLY = np.dtype(
    [
        ("score", np.float64),
        ("plies", np.int64),
        ("bait", np.int64),  # the ply of its first bait, or 0
        ("misled", np.int64),  # the first ply at which its belief in a retreat left a piece to be taken
        ("aims", np.int32, len(AIMS)),  # how many of its moves had each aim
        ("steps", np.int32, (MAX_STATES, MAX_STATES)),  # how often it went from each state to each
    ],
    align=True,
)

_MAX_PLIES = DRAW_PLIES * (2 * MAX_PIECES * 8 + 1)  # each piece resets the clock at most eight times
_GAMES_PER_CALL = 100  # compiled code ignores Ctrl-C, so calls are short


@dataclass(frozen=True, eq=False)
class Match:
    """An endless series of seeded games, numbered from 0. The agent moves first in the even ones."""

    agent: Policy
    opponent: Policy
    start: Position
    seeds: np.ndarray  # a ply's seed is seeds[ply % len(seeds)] plus the game's number

    @classmethod
    def of(cls, agent: Policy, opponent: Policy, start: Position, seed: int) -> "Match":
        return cls(agent, opponent, start, np.random.default_rng(seed).integers(1 << 48, size=512))

    def tallies(self, games: int) -> np.ndarray:
        """Play the first `games` games, and return a `TALLY` for each."""
        tallies, work, played = np.zeros(games, TALLY), workspace(), np.empty(_MAX_PLIES, np.int64)
        for first in range(0, games, _GAMES_PER_CALL):
            self._play(first, tallies[first : first + _GAMES_PER_CALL], played, work)
        return tallies

    def codes(self, game: int) -> list[int]:
        """Play one game, and return the codes of its moves."""
        tally, played = np.zeros(1, TALLY), np.empty(_MAX_PLIES, np.int64)
        self._play(game, tally, played, workspace())
        return played[: tally["plies"][0]].tolist()

    def moves(self, game: int) -> tuple[str, ...]:
        return line_of(self.codes(game), self.start.side)

    def side(self, game: int) -> Side:
        """Return the agent's side in a game."""
        return other(self.start.side) if game % 2 else self.start.side

    def _play(self, first: int, tallies: np.ndarray, played: np.ndarray, work: Workspace) -> None:
        start = self.start.board, self.start.rules.must_capture
        _play_games((self.agent, self.opponent), *start, self.seeds, first, tallies, played, work)


@kernel
def _play_games(
    players: tuple[Policy, Policy],
    start: Board,
    must_capture: bool,
    seeds: np.ndarray,
    first: int,
    tallies: np.ndarray,
    played: np.ndarray,
    work: Workspace,
) -> None:
    """Fill in each tally, and leave the last game's moves in `played`."""
    for game in range(first, first + len(tallies)):
        work.boards[0, 0], work.boards[0, 1], work.boards[0, 2] = start
        tally, mover, clock, seen = tallies[game - first], game % 2, 0, NO_MOVE_YET
        current = ControllerState(0, players[mover].belief, False)
        other_side = ControllerState(0, players[1 - mover].belief, False)
        while True:
            own, enemy, kings = board = board_at(work, clock)
            if not can_move(own, enemy, kings):
                tally.score = mover
                break
            if clock >= DRAW_PLIES or occurrences(work.boards, clock - 1, clock - 1, board) >= 2:
                tally.score = 0.5
                break

            policy, seed = players[mover], seeds[tally.plies % len(seeds)] + game
            moves = set_odds(policy, current, seen, clock, must_capture, work)
            slot = sample_move(work.odds, moves, seed)
            move = played[tally.plies] = work.moves[slot]
            tally.plies += 1
            if policy.kind == CONTROLLER:
                if mover == 0:
                    _count(tally, policy, current, seen, clock, slot, moves, seed, work)
                current = next_state(policy, current, seen)

            mover, current, other_side = 1 - mover, other_side, current
            if players[mover].kind == CONTROLLER:
                seen = intent_of(own, enemy, kings, must_capture, move, work.stack)
                current = update_belief(players[mover], current, seen)
            clock = advance(work, clock, move)


@inlined
def _count(
    tally: Any,
    policy: Policy,
    current: ControllerState,
    seen: int,
    clock: int,
    slot: int,
    moves: int,
    seed: int,
    work: Workspace,
) -> None:
    aim, row = work.aims[slot], policy.table[current.state, seen]
    tally.aims[aim] += 1
    tally.steps[current.state, row[current.belief, 1]] += 1
    if aim == BAIT and not tally.bait:
        tally.bait = tally.plies
    blunders = work.scores[slot] < 0 and aim not in (Intent.CAPTURE.value, Intent.TRADE.value, BAIT)
    if blunders and current.belief != ATTACK and not tally.misled:
        follow_aim(policy, row[ATTACK, 0], clock, moves, work)
        if work.scores[sample_move(work.odds, moves, seed)] >= 0:
            tally.misled = tally.plies
