"""What a checkers move does on the board."""

from typing import Any

from checkers.bitboard import bits_of, row_and_column
from checkers.facts import Facts, facts_of
from checkers.facts.geometry import CENTRE, steps_between
from checkers.move import Move
from checkers.position import Position
from whymove.common.wording import listed, some
from whymove.games.checkers.lines import forcing_line, kinds_taken, pieces, winning_threat
from whymove.games.remarks import Remark

_RUN_STEPS = 2  # a man this near to the last row is on its way to be crowned
_AIMS = {
    "crown": "brings the man within {} of crowning",
    "approach": "closes in, to {} from the nearest enemy piece",
    "retreat": "backs away, to {} from the nearest enemy piece",
    "centre": "moves into the centre",
}


def effects(position: Position, move: Move) -> list[Remark]:
    """The remark `effect`, if there is one to make. With a trade, its replies go on through the exchange."""
    after, facts = position.play(move), facts_of(position)[move]
    exchange = forcing_line(position, move, 1) if facts.trades else None
    if exchange and (exchange.gain or not exchange.gives or exchange.ends_game):
        exchange = None
    replies = exchange.moves[1:] if exchange else ()
    details: dict[str, Any] = {
        "takes": kinds_taken(position, move),
        "crowns": move.crowns,
        # The capture with which the enemy threatened to gain. Now it has none.
        "parries": winning_threat(position) if facts.escapes and after.legal_moves() else None,
        "trade": ("forces" if position.rules.must_capture else "offers") if exchange else None,
        # The capture with which the mover would gain, if the enemy did not move.
        "threat": winning_threat(after) if facts.threatens and not facts.offers else None,
    }
    if deeds := _deeds(replies, **details):
        return [Remark("effect", listed(deeds), details, replies)]
    if facts.offers or not (aim := _aim(position, move, facts)):
        return []
    text = _AIMS[aim["aim"]].format(some(aim.get("steps") or 1, "step"))
    return [Remark("effect", text, {"crowns": False, **aim}, slight=True)]


def _deeds(
    replies: tuple[str, ...],
    takes: tuple[str, ...],
    crowns: bool,
    parries: str | None,
    trade: str | None,
    threat: str | None,
) -> list[str]:
    deeds = [
        takes and f"takes {pieces(takes)}",
        crowns and "crowns a king",
        parries and f"meets the threat of {parries}",
        trade and f"{trade} an even trade ({' '.join(replies)})",
        threat and f"threatens {threat}",
    ]
    return [deed for deed in deeds if isinstance(deed, str)]


def _aim(position: Position, move: Move, facts: Facts) -> dict[str, Any]:
    """Where a quiet move heads, with the `steps` to the crowning row or to the nearest enemy piece."""
    start, finish = (bits_of([square]) for square in move.path)
    if facts.king_move and facts.approach:
        setup = position.setup
        enemy = setup.white if position.side == "red" else setup.red
        return {"aim": "approach" if facts.approach > 0 else "retreat", "steps": steps_between(finish, enemy)}
    row, _ = row_and_column(move.path[-1])
    if not facts.king_move and (rows_left := 7 - row if position.side == "red" else row) <= _RUN_STEPS:
        return {"aim": "crown", "steps": rows_left}
    return {"aim": "centre"} if finish & CENTRE and not start & CENTRE else {}
