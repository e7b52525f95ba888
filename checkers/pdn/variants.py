"""Telling the other kinds of draughts, which share the notation, from the one played here."""

import re

from checkers.pdn.syntax import Record

ENGLISH_GAME_TYPE = "21"

_GAME_TYPES = {
    "0": "chess",
    "20": "international draughts",
    "22": "Italian draughts",
    "23": "American pool checkers",
    "24": "Spanish draughts",
    "25": "Russian draughts",
    "26": "Brazilian draughts",
    "27": "Canadian draughts",
    "28": "Portuguese draughts",
    "29": "Czech draughts",
    "30": "Turkish draughts",
    "31": "Thai draughts",
    "40": "Frisian draughts",
    "41": "Spantsiretti draughts",
}
_ENGLISH_NAMES = re.compile("english|american(?! pool)|^checkers$|standard|from position", re.IGNORECASE)


def other_variant(record: Record) -> str | None:
    """The other game that this record is of, and how that shows."""
    game_type = record.tag("gametype").partition(",")[0].strip()
    if game_type and game_type != ENGLISH_GAME_TYPE and not _ENGLISH_NAMES.search(game_type):
        return f"{_GAME_TYPES.get(game_type, 'another game')} (GameType {game_type[:20]!r})"
    if (variant := record.tag("variant")) and not _ENGLISH_NAMES.search(variant):
        return f"the variant {variant[:40]!r}"
    if game_type or not record.moves:
        return None

    opening = record.moves[0]
    if opening[0].isalpha():
        return f"Russian or Brazilian draughts, or the like (squares are named as in {opening[:40]})"
    first_square = int(re.split("[^0-9]", opening)[0])
    if record.fen or first_square < 21:
        return None
    if first_square > 30:
        return f"international draughts, on 50 squares (it opens with {opening[:40]})"
    if record.tag("bianco") or record.tag("nero"):
        return "Italian draughts (its tags are Italian, and White moves first)"
    return f"Italian or Spanish draughts, or the like (White moves first, with {opening[:40]})"
