"""A worker's task: one game of a main agent, with every agent deciding again on its positions."""

import json
from collections.abc import Iterable, Sequence

from search.agent import Agent
from search.decision import Decision
from search.simple import RandomAgent
from whymove.common.seeds import child_seed
from whymove.experiments.compare.plan import Plan
from whymove.games import Game
from whymove.records.record import csv_bytes
from whymove.runs.play import play_game
from whymove_base.state import State

GAME_COLUMNS = ("main", "game", "side", "result", "outcome", "ending", "seed", "moves")


def decision_columns(game: Game) -> tuple[str, ...]:
    return (
        *("main", "game", "ply", game.position_column, "agent", "role", "seed", "move"),
        *("moves", "visits", "probabilities", "values", "calls", "budget_used", "convergence"),
    )


def shadowed_game(plan: Plan, cells: Sequence[str], number: int) -> tuple[bytes, bytes]:
    """The game's rows of the two logs, in which `cells` stand for the agents. Games are numbered agent by agent."""
    main, game = number // plan.games, number % plan.games + 1
    player, opponent = plan.entrants[main].agent, plan.opponent.agent
    side = plan.start.side if game % 2 else plan.game.other(plan.start.side)
    seed = child_seed(plan.seed, game)
    played = play_game(
        plan.start, *((player, opponent) if side == plan.game.sides[0] else (opponent, player)), seed
    )

    rows = []
    for ply, (position, turn) in enumerate(zip(played.positions, played.turns, strict=False), start=1):
        if position.side != side:
            continue
        place = cells[main], game, ply, plan.game.key(position)
        rows.append((*place, cells[main], "main", turn.seed, *logged(player, turn.decision, plan.budget)))
        for cell, (name, shadow, _) in zip(cells, plan.entrants, strict=True) if is_open(position) else ():
            # With the main agent's seed, two agents that break ties alike would seem to agree.
            own_seed = child_seed(turn.seed, name)
            decision = shadow.decide(position, own_seed)
            rows.append((*place, cell, "shadow", own_seed, *logged(shadow, decision, plan.budget)))

    winner, ending = played.outcome
    outcome = "draw" if winner is None else "win" if winner == side else "loss"
    moves = " ".join(str(turn.decision.move) for turn in played.turns)
    summary = cells[main], game, side, plan.game.result(played.outcome), outcome, ending, seed, moves
    return csv_bytes([summary]), csv_bytes(rows)


def is_open(position: State) -> bool:
    """Whether there is a choice to make."""
    return len(position.legal_moves()) > 1


def logged(player: Agent, decision: Decision, budget: int) -> tuple[object, ...]:
    """The columns from `move` on. What an agent does not tell stays empty."""
    visits = [candidate.visits for candidate in decision.candidates]
    weights = [1] * len(visits) if isinstance(player, RandomAgent) else [max(count, 0) for count in visits]
    total, calls = sum(weights), decision.calls
    used = convergence = None
    if calls is not None:
        used = round(calls / budget, 6)
        convergence = round(calls / budget * decision.settled / (decision.budget_used or 1), 6)
    return (
        decision.move,
        " ".join(str(candidate.move) for candidate in decision.candidates),
        _vector(visits),
        _vector(weight / total for weight in weights) if total else None,
        _vector(candidate.value for candidate in decision.candidates),
        calls,
        used,
        convergence,
    )


def _vector(figures: Iterable[float | None]) -> str:
    rounded = [None if figure is None else round(figure, 5) + 0 for figure in figures]  # adding mends -0.0
    return json.dumps(rounded, separators=(",", ":"))
