"""What a checkers move does on the board."""

from typing import Any

from checkers.facts import facts_of
from checkers.move import Move
from checkers.position import Position
from whymove.common.wording import listed
from whymove.games.checkers.lines import forcing_line, kinds_taken, pieces, winning_threat
from whymove.games.remarks import Remark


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
    deeds = _deeds(replies, **details)
    return [Remark("effect", listed(deeds), details, replies)] if deeds else []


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
