"""The words of single activities. Importing this needs no pandas.

Parameters are named after the columns that a view takes them from.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from checkers.facts import INTENTS, facts_of
from checkers.move import Move
from checkers.position import Position
from whymove.games.labels import Labels

if TYPE_CHECKING:
    import pandas as pd


class CheckersLabels(Labels):
    coarse_views = ("material-intent", "intent")

    def can_reach(self, position: Position) -> bool:
        return len(position.pieces()) <= len(self.start.pieces())

    def fit(self, history: Sequence[Position]) -> bool:
        """Whether the pieces have the study's numbers. A position without a known history is assumed to have them."""
        return not history or history[0].setup == self.start.setup

    def cue(self, position: Position) -> str:
        return _cue(*_last_move(position))

    def cues(self, moves: pd.DataFrame) -> list[str]:
        return list(map(_cue, moves["enemy_piece"], moves["enemy_direction"]))

    def paper(self, position: Position) -> dict[Move, str]:
        return {
            move: paper_label(*_last_move(position), move.piece, move.direction, move.reward)
            for move in position.legal_moves()
        }

    def coarse(self, position: Position) -> dict[str, dict[Move, str]]:
        facts = facts_of(position)
        intents = {move: INTENTS[facts[move].intent] for move in position.legal_moves()}
        stances = {move: material_intent_label(facts[move].lead, intent) for move, intent in intents.items()}
        return {"material-intent": stances, "intent": intents}

    def forces(self, key: str, side: str) -> str:
        """The men and kings of `side`, and then of its enemy: `2+1 v 3+0`."""
        white, red = (listed[1:].split(",") for listed in key.split(":")[1:])
        armies = []
        for squares in (red, white) if side == "red" else (white, red):
            kings = sum(square.startswith("K") for square in squares)
            armies.append(f"{len(squares) - kings}+{kings}")
        return " v ".join(armies)


def _last_move(position: Position) -> tuple[int, str]:
    return (last.piece, last.direction) if (last := position.last_move) else (0, "")


def _cue(enemy_piece: int, enemy_direction: str) -> str:
    return direction_label(enemy_piece, enemy_direction) if enemy_piece else "start"


def direction_label(piece: int, direction: str) -> str:
    return f"{piece} {direction}"


def paper_label(enemy_piece: int, enemy_direction: str, piece: int, direction: str, reward: int) -> str:
    return f"{_cue(enemy_piece, enemy_direction)} / {direction_label(piece, direction)} +{reward}"


def distance_label(distance: int, distance_change: int) -> str:
    if distance == 0:
        return "last piece taken"
    if distance_change == 0:
        return "same distance"
    return f"{'closer' if distance_change < 0 else 'farther'} by {abs(distance_change)}"


def _standing(lead: int) -> str:
    return "ahead" if lead > 0 else "behind" if lead < 0 else "level"


def material_intent_label(lead: int, intent: str) -> str:
    return f"{_standing(lead)}: {intent}"


def capture_label(lead: int, gain: int) -> str:
    return f"capture: {_standing(lead + gain)}"


def opening_label(ply: int, intent: str, centring: int) -> str:
    """Label an early move. Nearly all of them approach, so quiet ones are told apart by where they head."""
    heading = "towards the centre" if centring > 0 else "towards the edge" if centring < 0 else "straight on"
    return f"{ply}. {heading if intent in ('approach', 'wait') else intent}"


def exchange_label(swing: int, own: int, enemy: int) -> str:
    return f"{'gain' if swing > 0 else 'fall' if swing < 0 else 'trade'} to {own} v {enemy}"


def phase_label(pieces: int, lead: int, kings: int, enemy_kings: int) -> str:
    if lead:
        return _standing(lead)
    if kings and enemy_kings:
        stage = "kings only" if kings + enemy_kings == 2 * pieces else "both have kings"
    else:
        stage = "one side has kings" if kings or enemy_kings else "men only"
    return f"{pieces} v {pieces}: {stage}"
