"""A logged decision to show each decision rule by."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mining.rules import Rulebook
from whymove.analysis.rules.learning import MAX_GAMES
from whymove.records.study import Setting
from whymove_base.state import Move, State

_GAMES_AT_A_TIME = 50


class Example(NamedTuple):
    game: int
    ply: int
    position: State
    played: Move
    set_aside: list[Move]


def rule_examples(setting: Setting, rulebook: Rulebook) -> dict[int, Example]:
    """For the index of each rule, a decision in which it removed some moves and kept the one played."""
    found: dict[int, Example] = {}
    for first in range(1, min(setting.study.plan.games, MAX_GAMES) + 1, _GAMES_AT_A_TIME):
        if len(found) < len(rulebook.rules):
            found = dict(_clearest(setting, rulebook, first)) | found
    return found


def _clearest(setting: Setting, rulebook: Rulebook, first: int) -> Iterator[tuple[int, Example]]:
    """Best is a decision that the rule settles alone, among few moves."""
    plan = setting.study.plan
    moves = setting.move_table(first, first + _GAMES_AT_A_TIME - 1)
    choices = setting.study.game.choices(moves, setting.study.start)
    decisions, standing = choices.decisions, rulebook.standing(choices.decisions)
    is_studied = moves["side"].isin(plan.sides).to_numpy()
    for index in range(len(rulebook.rules)):
        removed = decisions.total(standing == index)
        rows = np.flatnonzero(is_studied & (removed > 0) & (standing[choices.played] > index))
        if len(rows):
            kept, unexplained = decisions.total(standing > index), decisions.total(standing < index)
            row = rows[np.lexsort((removed[rows] + 2 * unexplained[rows], kept[rows]))[0]]
            logged = moves.iloc[row]
            position = setting.ply(logged["game"], logged["ply"]).position
            set_aside = [
                move for move in position.legal_moves() if standing[choices.index(row, move)] == index
            ]
            played = position.parse_move(logged["move"])
            yield index, Example(int(logged["game"]), int(logged["ply"]), position, played, set_aside)
