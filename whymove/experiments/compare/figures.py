"""The tables of a comparison, summed up from the measures of each position."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from whymove.common.intervals import Share, clustered, wilson
from whymove.experiments.compare.plan import Plan
from whymove.experiments.compare.record import Row


def agents_table(plan: Plan, games: list[Row], measures: pd.DataFrame) -> pd.DataFrame:
    """Each agent's results as the main agent, and its decisions as a shadow, which are on the same positions."""
    rows = []
    for (place, shadow), name in zip(measures.groupby("shadow"), plan.names, strict=True):
        outcomes = Counter(game["outcome"] for game in games[place * plan.games : (place + 1) * plan.games])
        rows.append(
            {"agent": name, "wins": outcomes["win"], "draws": outcomes["draw"], "losses": outcomes["loss"]}
            | _with_interval("win_rate", wilson(outcomes["win"], plan.games))
            | {"held_to_budget": bool((shadow["budget_used"] <= 1).all())}
            | dict(shadow[["budget_used", "convergence", "unevenness"]].mean())
            | {
                "with_probabilities": shadow["unevenness"].notna().mean(),
                "with_values": shadow["has_values"].mean(),
            }
            | _with_interval("thrown_away", _share(shadow, "thrown_away"))
        )
    return pd.DataFrame(rows)


def pairs_table(plan: Plan, measures: pd.DataFrame) -> pd.DataFrame:
    """A row for each main agent and shadow. An agent shadows itself too, with other seeds."""
    groups, rows = measures.groupby(["main", "shadow"]).indices, []
    for main, shadow in np.ndindex(len(plan.names), len(plan.names)):
        pair = measures.iloc[groups.get((main, shadow), [])]
        rows.append(
            {"main": plan.names[main], "shadow": plan.names[shadow], "decisions": len(pair)}
            | _with_interval("agreement", _share(pair, "agreed"))
            | dict(pair[["chance", "divergence"]].mean())
            | {"values_alike": values_alike(pair)}
        )
    return pd.DataFrame(rows)


def values_alike(measures: pd.DataFrame) -> float:
    """Of the pairs of moves that both agents rank, the share that they rank alike."""
    ranked = measures["ranked"].sum()
    return measures["ranked_alike"].sum() / ranked if ranked else np.nan


def convergence_table(plan: Plan, measures: pd.DataFrame) -> pd.DataFrame:
    """Average each shadow's effort over the main agents' first moves, their second moves, and so on."""
    moves = measures.groupby(["shadow", "move"])
    table = moves.agg(
        decisions=("ply", "size"), convergence=("convergence", "mean"), budget_used=("budget_used", "mean")
    ).reset_index()
    table.insert(0, "agent", np.array(plan.names)[table.pop("shadow")])
    return table


def terms_table(plan: Plan, agents: pd.DataFrame, pairs: pd.DataFrame) -> pd.DataFrame:
    """What adding each term does, as the mean over all the prunings to which it can be added."""
    places = {frozenset(entrant.terms): place for place, entrant in enumerate(plan.entrants) if entrant.terms}
    figures = agents[["win_rate", "thrown_away", "convergence"]].to_numpy()
    divergences = matrix(pairs, "divergence")
    rows = []
    for term in plan.terms:
        steps = [
            (place, places[kept - {term}])
            for kept, place in places.items()
            if term in kept and kept - {term} in places
        ]
        having, lacking = np.transpose(steps)
        moved = (divergences[having, lacking] + divergences[lacking, having]).mean() / 2
        rows.append((term, len(steps), *(figures[having] - figures[lacking]).mean(axis=0), moved))
    columns = "term", "prunings", "win_rate_change", "thrown_away_change", "convergence_change", "divergence"
    return pd.DataFrame(rows, columns=columns)


def matrix(pairs: pd.DataFrame, column: str) -> np.ndarray:
    """Return a column as a matrix, with a row for each main agent and a column for each shadow."""
    return pairs[column].to_numpy().reshape(pairs["main"].nunique(), -1)


def _share(measures: pd.DataFrame, column: str) -> Share:
    by_game = measures.groupby("game")[column]  # games with one number share a seed, whoever plays them
    return clustered(by_game.sum().to_numpy(), by_game.count().to_numpy())


def _with_interval(name: str, share: Share) -> dict[str, Any]:
    return {name: share.value, f"{name}_low": share.low, f"{name}_high": share.high}
