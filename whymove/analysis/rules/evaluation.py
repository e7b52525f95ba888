"""A model on trial: how it and three other players would have played an agent's held-out games."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from mining.behaviour import Behaviour, Sample
from search.agent import Agent
from whymove.agents.registry import agent_for
from whymove.analysis.habits.games import PlayerGames
from whymove.common.seeds import child_seed
from whymove.games import Game
from whymove.games.facts import Choices
from whymove_base.state import State, replay

Agents = Mapping[str, str | Agent | None]  # who played each side, or None if that is not known


def trial(
    games: PlayerGames, net: Behaviour, held_out: np.ndarray, agents: Agents, replays: int
) -> list[dict[str, Any]]:
    """Score each player on the held-out games. The model picks its likeliest move, and tied moves are averaged."""
    game, moves, choices = games.game, games.moves, games.game.choices(games.moves, games.start)
    decisions = choices.decisions
    tested = held_out & games.own & (decisions.counts > 1)
    positions = dict(_positions(games, tested))
    again = _second_choices(game, choices, positions, agents, replays)
    throws = _throws_result_away(game, choices, positions)
    critical = decisions.total(throws) > 0
    likeliest, sample = np.zeros(len(throws), bool), Sample(games.record, np.flatnonzero(tested))
    if len(sample):
        likeliest[sample.options] = net.contrast(sample).likeliest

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
        row("rules", likeliest, tested),
        row("random move", np.zeros(len(throws)), tested),
        row("paper's rule", _logged_rewards(game, choices, positions, moves, held_out), tested),
        row("agent, another seed", again, decisions.total(again) > 0),
    ]


def _positions(games: PlayerGames, wanted: np.ndarray) -> Iterator[tuple[int, State]]:
    """The wanted rows, each with its position and that position's history."""
    for _, moves in games.moves.groupby("game", sort=False):
        if wanted[moves.index].any():
            start = games.watcher.observer.first_position(moves, games.start)
            positions = zip(moves.index, replay(start, moves["move"].iloc[:-1]), strict=True)
            yield from ((row, position) for row, position in positions if wanted[row])


def _second_choices(
    game: Game, choices: Choices, positions: dict[int, State], agents: Agents, replays: int
) -> np.ndarray:
    """Which moves the agent picks under another seed, in a sample of the positions."""
    players = {side: agent_for(game, spec) for side, spec in agents.items() if spec}
    rows = [row for row, position in positions.items() if position.side in players and not position.outcome()]
    picked = np.zeros(choices.decisions.offsets[-1], bool)
    for row in sorted(np.random.default_rng(0).permutation(rows)[:replays].tolist()):
        decision = players[positions[row].side].decide(positions[row], child_seed(row, "again"))
        picked[choices.index(row, decision.move)] = True
    return picked


def _logged_rewards(
    game: Game, choices: Choices, positions: dict[int, State], moves: pd.DataFrame, held_out: np.ndarray
) -> np.ndarray:
    """Each move's best reward as a logged reply to the enemy's last move. Frequency breaks ties."""
    # The paper describes a move by the same columns as the enemy's last one.
    cue = [name for name in game.log_columns if name.startswith("enemy_")]
    reply = [name.removeprefix("enemy_") for name in cue]
    places = [list(game.columns).index(name) for name in reply]
    logged = moves[~held_out]
    rewards = logged.groupby(["side", *cue, *reply])["reward"]
    merits = (rewards.max() * len(logged) + rewards.size()).to_dict()
    cues = moves[["side", *cue]].to_numpy()
    merit = np.zeros(choices.decisions.offsets[-1], np.int64)
    for row, position in positions.items():
        for move in position.legal_moves():
            [cells] = game.rows(1, [position, position.play(move)], "*")
            merit[choices.index(row, move)] = merits.get((*cues[row], *(cells[at] for at in places)), 0)
    return merit


def _throws_result_away(game: Game, choices: Choices, positions: dict[int, State]) -> np.ndarray:
    """Whether each move of these rows is a blunder. False where the referee says nothing."""
    throws = np.zeros(choices.decisions.offsets[-1], bool)
    if referee := game.referee:
        for row, position in positions.items():
            verdicts = referee.judge(position) if referee.covers(position) else {}
            for move, verdict in verdicts.items():
                throws[choices.index(row, move)] = verdict.is_blunder(verdicts.values())
    return throws


def _mean(values: np.ndarray) -> float | None:
    return float(values.mean()) if len(values) else None
