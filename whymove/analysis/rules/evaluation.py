"""Decision rules on trial: how they and three other players would have played an agent's held-out games."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from checkers.move import Move
from checkers.position import Position
from checkers.referee import judge_rows
from search.agent import Agent
from whymove.agents.registry import agent
from whymove.common.seeds import child_seed
from whymove.games.checkers.features import Choices
from whymove_base.state import replay

Agents = Mapping[str, str | Agent | None]  # who played each side, or None if that is not known


def trial(
    moves: pd.DataFrame,
    choices: Choices,
    left_by_rules: np.ndarray,
    held_out: np.ndarray,
    agents: Agents,
    replays: int,
) -> list[dict[str, Any]]:
    """A row for each player. One who likes several moves alike is given the mean over them."""
    decisions = choices.decisions
    tested = held_out & moves["side"].isin(list(agents)).to_numpy() & (decisions.counts > 1)
    positions = dict(_positions(moves, choices, tested))
    again = _second_choices(choices, positions, agents, replays)
    throws = _throws_result_away(choices, tested)
    critical = decisions.total(throws) > 0

    def row(player: str, merit: np.ndarray, among: np.ndarray) -> dict[str, Any]:
        chances = decisions.chances(merit)
        return {
            "player": player,
            "decisions": int(among.sum()),
            "agreement": _mean(chances[choices.played][among]),
            "critical": int((among & critical).sum()),
            "thrown_away": _mean(decisions.total(chances * throws)[among & critical]),
        }

    return [
        row("rules", left_by_rules, tested),
        row("random move", np.zeros(len(throws)), tested),
        row("paper's rule", _logged_rewards(choices, positions, moves[~held_out]), tested),
        row("agent, another seed", again, decisions.total(again) > 0),
    ]


def _positions(moves: pd.DataFrame, choices: Choices, wanted: np.ndarray) -> Iterator[tuple[int, Position]]:
    """The wanted rows' positions, with their piece ids and history."""
    fens, played = moves["fen"].to_numpy(), moves["move"].to_numpy()
    for rows in moves.groupby("game", sort=False).indices.values():
        if wanted[rows].any():
            start = Position.from_fen(fens[rows[0]], choices.boards.rules)
            for row, position in zip(rows, replay(start, played[rows[:-1]]), strict=True):
                if wanted[row]:
                    yield int(row), position


def _index(choices: Choices, row: int, move: Move) -> int:
    first, end = choices.decisions.offsets[row : row + 2]
    return first + choices.codes[first:end].tolist().index(move.code)


def _second_choices(
    choices: Choices, positions: dict[int, Position], agents: Agents, replays: int
) -> np.ndarray:
    """Which moves the agent picks under another seed, in a sample of the positions."""
    players = {side: agent(spec) for side, spec in agents.items() if spec}
    rows = [row for row, position in positions.items() if position.side in players and not position.outcome()]
    picked = np.zeros(len(choices.codes), bool)
    for row in sorted(np.random.default_rng(0).permutation(rows)[:replays].tolist()):
        decision = players[positions[row].side].decide(positions[row], child_seed(row, "again"))
        picked[_index(choices, row, decision.move)] = True
    return picked


def _logged_rewards(choices: Choices, positions: dict[int, Position], logged: pd.DataFrame) -> np.ndarray:
    """Each move's best reward as a logged reply to the enemy's last move. Frequency breaks ties."""
    replies = logged.groupby(["side", "enemy_piece", "enemy_direction", "piece", "direction"])["reward"]
    merits = (replies.max() * len(logged) + replies.size()).to_dict()
    merit = np.zeros(len(choices.codes), np.int64)
    for row, position in positions.items():
        last = position.last_move
        cue = (position.side, last.piece, last.direction) if last else (position.side, 0, "")
        for move in position.legal_moves():
            merit[_index(choices, row, move)] = merits.get((*cue, move.piece, move.direction), 0)
    return merit


def _throws_result_away(choices: Choices, wanted: np.ndarray) -> np.ndarray:
    """Whether each move of the wanted rows is a blunder. False where the tables say nothing."""
    found = judge_rows(choices.boards, np.flatnonzero(wanted))
    throws = np.zeros(len(choices.codes), bool)
    throws[wanted[choices.rows]] = found.blunders & found.covered
    return throws


def _mean(values: np.ndarray) -> float | None:
    return float(values.mean()) if len(values) else None
