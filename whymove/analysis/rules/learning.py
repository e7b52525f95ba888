"""Mining an agent's decision rules from its games, and testing them on games that were held out."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from mining.log import held_out_mask
from mining.rules import Rulebook
from mining.rules.learning import mine_rules
from mining.views import RESULTS, Labeller, View, events_of, outcomes_of, view_named
from whymove.analysis.rules.evaluation import Agents, trial
from whymove.games import Game, game_named
from whymove.games.facts import Choices, require_columns
from whymove_base.state import State

MAX_GAMES = 1000
ENDING = f"({'|'.join(RESULTS)})( by |$)"  # such an activity is no move, so no rule explains it
_NOTED_RULES = 2  # for each activity
_NOTED_SHARE = 0.2  # of its moves
_NOTED_TIMES = 5


def reasons_of(rulebook: Rulebook, choices: Choices, ruling: tuple[np.ndarray, np.ndarray]) -> pd.Series:
    """For each move played, the rule that singled it out, if any. `ruling` is from `Rulebook.deciding`."""
    left, deciding = (values[choices.played] for values in ruling)
    texts = {index: f"Rule {index + 1}. {rule}" for index, rule in enumerate(rulebook.rules)}
    reasons = pd.Series(deciding).map(texts).astype("str").where(left)
    return reasons.mask(choices.decisions.counts == 1, "The move is forced.")


@dataclass(frozen=True, eq=False, repr=False)
class RuleReport:
    rulebook: Rulebook  # mined from the games that are not held out
    game: Game
    start: State
    moves: pd.DataFrame
    choices: Choices
    agents: Agents
    held_out: np.ndarray  # for each row of `moves`
    replays: int

    def __repr__(self) -> str:
        return str(self.rulebook)

    @cached_property
    def _ruling(self) -> tuple[np.ndarray, np.ndarray]:
        return self.rulebook.deciding(self.choices.decisions)

    @cached_property
    def comparison(self) -> list[dict[str, Any]]:
        """How often each player picks the agent's move in the held-out games, and throws the result away."""
        return trial(
            self.game,
            self.start,
            self.moves,
            self.choices,
            self._ruling[0],
            self.held_out,
            self.agents,
            self.replays,
        )

    @cached_property
    def _features(self) -> pd.DataFrame:
        return self.game.add_facts(self.moves, self.start)

    def notes(self, view: str | View | Labeller, side: str | None = None) -> dict[str, list[str]]:
        """For each activity of a view, the rules that most often single out its moves."""
        game, side = self.game, side or self.game.sides[0]
        view = view_named(view, game.views())
        labels = events_of(self._features if view.needs_facts else self.moves, view, side, game.sides)
        if not isinstance(labels, pd.Series):
            raise ValueError("rules can be attached only to a view that gives an activity for each row")
        reasons = reasons_of(self.rulebook, self.choices, self._ruling)
        studied = self.moves["side"].isin(list(self.agents)).to_numpy()
        labels = labels[studied[labels.index] & ~labels.astype(str).str.match(ENDING)]
        notes = {}
        for activity, why in reasons.loc[labels.index].groupby(labels.to_numpy()):
            times = why.value_counts()
            if len(usual := times[times >= max(_NOTED_SHARE * len(why), _NOTED_TIMES)]):
                notes[str(activity)] = usual.index.tolist()[:_NOTED_RULES]
        return notes


def study_rules(
    moves: pd.DataFrame,
    rules: Any = "english",
    agents: Agents | None = None,
    replays: int = 300,
    start: str | None = None,
) -> RuleReport:
    """Mine decision rules from four fifths of a move table's games, of which the first 1,000 are used.

    `agents` names the sides to learn from and who played them, or None if that is not known. By default both
    sides are learnt from. To find the ceiling, the agent makes up to `replays` held-out decisions again.
    """
    played = game_named(rules)
    sides, first = played.sides, played.start(start)
    agents = dict.fromkeys(sides) if agents is None else agents
    if not agents or set(agents) - set(sides):
        raise ValueError(f"the sides are {' and '.join(sides)}, not {list(agents)}")
    require_columns(moves, played.columns)
    moves = moves[pd.factorize(moves["game"])[0] < MAX_GAMES].reset_index(drop=True)
    choices = played.choices(moves, first)
    game, names = pd.factorize(moves["game"])
    held_out = held_out_mask([str(name) for name in names])[game]
    is_second = moves["side"].eq(sides[1]).to_numpy()
    outcomes = np.where(is_second, *(outcomes_of(moves, side, sides) for side in sides[::-1]))
    learnt = ~held_out & moves["side"].isin(list(agents)).to_numpy()
    decisions, options = choices.decisions.select(learnt)
    rulebook = mine_rules(
        decisions,
        np.isin(np.flatnonzero(options), choices.played),
        played.vocabulary(),
        (2 * game + is_second)[learnt],
        outcomes[learnt],
    )
    return RuleReport(rulebook, played, first, moves, choices, agents, held_out, replays)
