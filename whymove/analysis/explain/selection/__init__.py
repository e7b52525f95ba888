"""The second step of a question: choosing its claims from the evidence, and putting them in order."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from whymove.analysis.claims.base import Claim
from whymove.analysis.explanation import Appraisal, ReasonKind
from whymove.analysis.futures import Futures
from whymove_base.arrow import Arrow
from whymove_base.state import Move


class Selection(NamedTuple):
    """The content of an answer."""

    move: Move | None  # that it is about
    claims: list[Claim]
    verdict: Appraisal = "unknown"
    chosen: Move | None = None  # by the agent or the model
    arrows: tuple[Arrow, ...] = ()
    reason: ReasonKind | None = None
    because: Sequence[Claim] = ()  # the claims that state the reason, unless the first claim does
    rival: Move | None = None
    firmness: float | None = None
    futures: Futures | None = None


def as_details(claims: Iterable[Claim]) -> list[Claim]:
    return [replace(claim, detail=True) for claim in claims]
