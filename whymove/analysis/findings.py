"""What is really so about each move of a position, whatever an agent thinks of it.

The referee says so where it can, and elsewhere the game's own search does. Neither takes a seed, so the reason that
an answer opens with does not change from run to run.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal

from search.decision import Candidate
from whymove.analysis.claims.proofs import Fate
from whymove.games import game_of
from whymove.games.tactics import MoveFinding, Proof
from whymove_base.state import Move
from whymove_base.verdict import Result, Verdict

Fault = Literal["mistake", "doubtful"]


class Analysis:
    """The findings on every legal move of a position whose game goes on."""

    def __init__(self, position: Any, refereed: bool = True, nodes: int | None = None) -> None:
        self.position, self.game = position, game_of(position)
        self.tactics, referee = self.game.tactics(), self.game.referee
        self.nodes = nodes or self.tactics.nodes
        self.verdicts: dict[Move, Verdict] = {}
        self.depth: int | None = None
        if refereed and referee and referee.covers(position):
            self.source, self.verdicts = referee.source, referee.judge(position)
            self.findings = {
                move: MoveFinding(move, Proof(verdict.result, verdict.plies, self.source))
                for move, verdict in self.verdicts.items()
            }
        else:
            self.source = "search"
            self.findings, self.depth = self.tactics.search(position, self.nodes)

    @property
    def exact(self) -> bool:
        """Whether the referee has judged every move."""
        return bool(self.verdicts)

    @cached_property
    def after(self) -> dict[Move, Any]:
        return {move: self.position.play(move) for move in self.findings}

    @property
    def best(self) -> list[Move]:
        """The moves that nothing is known to beat, the fastest win or the slowest loss first."""
        top = max(finding.worth for finding in self.findings.values())
        level = [finding for finding in self.findings.values() if finding.worth == top]
        # A move that draws on the spot goes last, since its result is not that of the moves beside it.
        level.sort(key=lambda finding: (finding.plies * (-1 if top < 0 else 1), finding.proof is not None))
        if self.exact:  # a sure win comes before a faster one that may be drawn
            level.sort(key=lambda finding: -self.verdicts[finding.move].merit[0])
        return [finding.move for finding in level]

    @property
    def worse(self) -> list[Move]:
        best = set(self.best)
        return [move for move in self.findings if move not in best]

    def adopt(self, candidates: Iterable[Candidate]) -> None:
        """Take over the results that an agent proved beyond this search's horizon."""
        for candidate in candidates:
            finding = self.findings[candidate.move]
            if candidate.proof in ("win", "loss") and candidate.plies and not finding.proof:
                proof = Proof(candidate.proof, candidate.plies, "search", candidate.line)
                self.findings[candidate.move] = replace(finding, proof=proof)

    def fate(self, move: Move) -> Fate:
        finding = self.findings[move]
        if finding.proof:
            return Fate(str(move), finding.proof.outcome, plies=finding.proof.plies)
        return Fate(str(move), gain=finding.gain)

    def fault(self, move: Move) -> Fault | None:
        """`mistake` if the move changes who is winning, or `doubtful` if another is merely known to do better."""
        finding, best = self.findings[move], self.findings[self.best[0]]
        if finding.worth == best.worth:
            return None
        if self.exact:
            return "mistake" if self.is_blunder(move) else "doubtful"
        if self.draw_may_come_first(move) or self.draw_may_come_first(best.move):
            return "doubtful"
        if (lead := self.tactics.lead(self.position)) is None:
            return "mistake" if finding.proof else "doubtful"
        # A move that wins less may well win all the same, and one that loses more may have had nothing to save.
        return (
            "mistake" if finding.worth < 0 and lead + finding.worth <= 0 <= lead + best.worth else "doubtful"
        )

    def is_blunder(self, move: Move) -> bool:
        """Whether another move is proven to have a better result."""
        if self.exact:
            return self.verdicts[move].is_blunder(self.verdicts.values())
        own, best = self.result(move), self.result(self.best[0])
        return bool(own and best and own != best)

    def draw_may_come_first(self, move: Move) -> bool:
        """Whether the game so far lets a draw rule forestall what was found on the move."""
        if self.exact:
            return not self.verdicts[move].proven
        return self.tactics.draw_may_come_first(self.position, self.findings[move])

    def result(self, move: Move) -> Result | None:
        proof = self.findings[move].proof
        return proof.outcome if proof and not self.draw_may_come_first(move) else None
