"""Claims that follow from one move alone. A new subclass of `Remark` joins the answers with no other change."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, Literal, Self

from checkers.bitboard import bits_of, row_and_column
from checkers.facts import Facts
from checkers.facts.geometry import CENTRE, steps_between
from checkers.move import Move
from checkers.position import Position
from whymove.analysis.explain.claims.base import Claim, Source
from whymove.analysis.explain.lines import forcing_line, kinds_taken, winning_threat
from whymove.common.wording import listed, pieces, some

_RUN_STEPS = 2  # a man this near to the last row is on its way to be crowned


@dataclass(frozen=True, kw_only=True)
class Remark(Claim):
    source: Source = "board"

    @classmethod
    @abstractmethod
    def about(cls, position: Position, move: Move, facts: Facts) -> Self | None:
        """The remark on this move, if there is one to make. Its `line` starts with the move."""

    @property
    def slight(self) -> bool:
        """Whether it is too little to lead an answer with."""
        return True


def remarks(position: Position, move: Move, facts: Facts) -> list[Remark]:
    made = (kind.about(position, move, facts) for kind in Remark.__subclasses__())
    return [remark for remark in made if remark]


Aim = Literal["crown", "approach", "retreat", "centre"]


@dataclass(frozen=True, kw_only=True)
class Effect(Remark):
    """What a move does on the board. With `trade`, `line` goes on through the exchange."""

    kind = "effect"

    takes: tuple[str, ...] = ()  # "man" or "king" for each piece
    crowns: bool = False
    parries: str | None = None  # the capture with which the enemy threatened to gain; now it has none
    trade: Literal["forces", "offers"] | None = None
    threat: str | None = None  # the capture with which the mover would gain, if the enemy did not move
    aim: Aim | None = None  # of a move that does none of the above
    steps: int | None = None  # to the crowning row, or to the nearest enemy piece

    @classmethod
    def about(cls, position: Position, move: Move, facts: Facts) -> Self | None:
        after = position.play(move)
        exchange = forcing_line(position, move, 1) if facts.trades else None
        if exchange and (exchange.gain or not exchange.gives or exchange.ends_game):
            exchange = None
        claim: dict[str, Any] = {
            "takes": kinds_taken(position, move),
            "crowns": move.crowns,
            "parries": winning_threat(position) if facts.escapes and after.legal_moves() else None,
            "trade": ("forces" if position.rules.must_capture else "offers") if exchange else None,
            "threat": winning_threat(after) if facts.threatens and not facts.offers else None,
        }
        if not any(claim.values()):
            claim = {} if facts.offers else _aim(position, move, facts)
        if not claim:
            return None
        return cls(line=exchange.moves if exchange else (str(move),), **claim)

    @property
    def slight(self) -> bool:
        return self.aim is not None

    def deeds(self) -> list[str]:
        steps = some(self.steps or 1, "step")
        aims = {
            "crown": f"brings the man within {steps} of crowning",
            "approach": f"closes in, to {steps} from the nearest enemy piece",
            "retreat": f"backs away, to {steps} from the nearest enemy piece",
            "centre": "moves into the centre",
        }
        deeds = [
            self.takes and f"takes {pieces(self.takes)}",
            self.crowns and "crowns a king",
            self.parries and f"meets the threat of {self.parries}",
            self.trade and f"{self.trade} an even trade ({' '.join(self.line[1:])})",
            self.threat and f"threatens {self.threat}",
            self.aim and aims[self.aim],
        ]
        return [deed for deed in deeds if isinstance(deed, str)]

    def words(self) -> str:
        return f"{self.subject} {listed(self.deeds())}"


def _aim(position: Position, move: Move, facts: Facts) -> dict[str, Aim | int]:
    start, finish = (bits_of([square]) for square in move.path)
    if facts.king_move and facts.approach:
        setup = position.setup
        enemy = setup.white if position.side == "red" else setup.red
        return {"aim": "approach" if facts.approach > 0 else "retreat", "steps": steps_between(finish, enemy)}
    row, _ = row_and_column(move.path[-1])
    if not facts.king_move and (rows_left := 7 - row if position.side == "red" else row) <= _RUN_STEPS:
        return {"aim": "crown", "steps": rows_left}
    return {"aim": "centre"} if finish & CENTRE and not start & CENTRE else {}
