"""The second step of a question: choosing its claims from the evidence, and putting them in order."""

from typing import NamedTuple

from whymove.analysis.claims.base import Claim
from whymove.analysis.explanation import Appraisal
from whymove_base.arrow import Arrow
from whymove_base.state import Move


class Selection(NamedTuple):
    """The content of an answer."""

    move: Move | None  # that it is about
    claims: list[Claim]
    verdict: Appraisal = "unknown"
    chosen: Move | None = None  # by the agent or the model
    arrows: tuple[Arrow, ...] = ()
