"""A behaviour model that is mined from four fifths of some games, and tested on the others."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from mining.behaviour import Behaviour, Record, Sample
from mining.behaviour.miner import Split, mine_habits
from mining.log import held_out_mask
from mining.views import RESULTS, Labeller, View, events_of, view_named
from whymove.agents.rules import Rulebook
from whymove.analysis.habits.games import PlayerGames
from whymove.analysis.rules.evaluation import Agents, trial
from whymove.games import game_named
from whymove.games.facts import require_columns

MAX_GAMES = 1000
ENDING = f"({'|'.join(RESULTS)})( by |$)"  # such an activity is no move, so no habit explains it
_NOTED_RULES = 2  # for each activity
_NOTED_SHARE = 0.2  # of its moves
_NOTED_TIMES = 5


def reasons_of(net: Behaviour, record: Record, rows: np.ndarray) -> pd.Series:
    """For the move played in each of these rows, the habit that made it the likeliest, if one did."""
    sample = Sample(record, rows)
    if not len(rows):
        return pd.Series([], dtype="str")
    contrast = net.contrast(sample)
    best, index = contrast.likeliest[sample.played], contrast.deciding[sample.played]
    texts = {place: f"Rule {place + 1}. {line}" for place, line in enumerate(str(net).splitlines())}
    reasons = pd.Series(index, rows).map(texts).astype("str").where(best)
    return reasons.mask(sample.decisions.counts == 1, "The move is forced.")


def activity_notes(labels: pd.Series, reasons: pd.Series) -> dict[str, list[str]]:
    """For each activity, the commonest reasons for its moves. Both series are indexed by row."""
    labels = labels[labels.index.isin(reasons.index) & ~labels.astype(str).str.match(ENDING)]
    pairs = pd.DataFrame(
        {"activity": labels.astype(str).to_numpy(), "why": reasons.loc[labels.index].to_numpy()}
    )
    sizes, notes = pairs["activity"].value_counts(), dict[str, list[str]]()
    for activity, why, times in pairs.value_counts().reset_index().itertuples(index=False):
        if times >= max(_NOTED_SHARE * sizes[activity], _NOTED_TIMES):
            notes.setdefault(activity, []).append(why)
    return {activity: usual[:_NOTED_RULES] for activity, usual in notes.items()}


@dataclass(frozen=True, eq=False, repr=False)
class RuleReport:
    """What `study_rules` found. Print it for the habits."""

    rulebook: Rulebook  # mined from the games that are not held out
    games: PlayerGames
    agents: Agents
    held_out: np.ndarray  # for each row of the move table
    replays: int

    def __repr__(self) -> str:
        return str(self.rulebook)

    @cached_property
    def comparison(self) -> list[dict[str, Any]]:
        """How often each player picks the agent's move in the held-out games, and throws the result away."""
        return trial(self.games, self.rulebook.net, self.held_out, self.agents, self.replays)

    def notes(self, view: str | View | Labeller, side: str | None = None) -> dict[str, list[str]]:
        """For each activity of a view, the habits that most often single out its moves."""
        games, game = self.games, self.games.game
        view = view_named(view, game.views())
        moves = game.add_facts(games.moves, games.start) if view.needs_facts else games.moves
        labels = events_of(moves, view, side or game.sides[0], game.sides)
        if not isinstance(labels, pd.Series):
            raise ValueError("rules can be attached only to a view that gives an activity for each row")
        return activity_notes(labels, reasons_of(self.rulebook.net, games.record, np.flatnonzero(games.own)))


def study_rules(
    moves: pd.DataFrame,
    rules: Any = "english",
    agents: Agents | None = None,
    replays: int = 300,
    start: str | None = None,
) -> RuleReport:
    """Mine a behaviour model from four fifths of a move table's games, so that the others can test it.

    Parameters
    ----------
    moves : DataFrame
        Whole games, in order. The first 1,000 are used.
    rules : str or Game
        The game that was played.
    agents : mapping, optional
        The sides to learn from, each with the agent that played it or None. By default both sides, with None.
    replays : int
        The most held-out decisions that the agent makes again, under another seed.
    start : str, optional
        The moves that every game began with. Checkers needs none, since its rows hold a FEN.

    Returns
    -------
    RuleReport
        It has `rulebook`, `comparison` and `notes(view, side)`.

    Raises
    ------
    ValueError
        If a side is unknown or has no moves, a column is missing, or a move is illegal.
    """
    game = game_named(rules)
    agents = dict.fromkeys(game.sides) if agents is None else agents
    if not agents or set(agents) - set(game.sides):
        raise ValueError(f"the sides are {' and '.join(game.sides)}, not {list(agents)}")
    require_columns(moves, game.columns)
    moves = moves[pd.factorize(moves["game"])[0] < MAX_GAMES].reset_index(drop=True)
    games = PlayerGames(game, moves, moves["side"].isin(list(agents)).to_numpy(), start=game.start(start))
    numbers, names = pd.factorize(moves["game"])
    held_out = held_out_mask([str(name) for name in names])[numbers]
    # The terms come from the values that occur, so even they must not see the held-out games.
    learnt = games.watcher.table(moves[~held_out], games.start)
    habits = mine_habits(Split.of(learnt, games.own[~held_out]), games.watcher.language(learnt))
    return RuleReport(Rulebook.of(game, habits, games.start), games, agents, held_out, replays)
