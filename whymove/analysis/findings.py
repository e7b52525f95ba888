"""What is really so about each move of a position, whatever an agent thinks of it.

Findings are proofs: the referee's, or else those of the game's exhaustive search. Where the referee has no proof, the
verdict on a move is its estimate. Nothing here takes a seed, so no verdict changes from run to run.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

from search.decision import Candidate
from whymove.analysis.claims.proofs import Fate
from whymove.games import game_of
from whymove.games.estimates import Estimate, Fault
from whymove.games.tactics import MoveFinding, Proof
from whymove_base.state import Move
from whymove_base.verdict import Result, Verdict


class Analysis:
    """The findings on every legal move of a position whose game goes on."""

    def __init__(
        self, position: Any, refereed: bool = True, nodes: int | None = None, referee_nodes: int | None = None
    ) -> None:
        self.position, self.game = position, game_of(position)
        self.tactics, referee = self.game.tactics(), self.game.referee
        self.nodes, self._referee_nodes = nodes or self.tactics.nodes, referee_nodes
        self.verdicts: dict[Move, Verdict] = {}
        self.source = "search"
        if refereed and referee and referee.covers(position):
            self.source, self.verdicts = referee.source, referee.judge(position)

    @cached_property
    def _found(self) -> tuple[dict[Move, MoveFinding], int | None]:
        if not self.exact:
            return self.tactics.search(self.position, self.nodes)
        proofs = {move: Proof(one.result, one.plies, self.source) for move, one in self.verdicts.items()}
        return {move: MoveFinding(move, proof) for move, proof in proofs.items()}, None

    @property
    def findings(self) -> dict[Move, MoveFinding]:
        return self._found[0]

    @property
    def depth(self) -> int | None:
        """The plies to which every move was searched. None if the referee has judged them."""
        return self._found[1]

    @property
    def exact(self) -> bool:
        """Whether the referee has judged every move."""
        return bool(self.verdicts)

    @property
    def is_solved(self) -> bool:
        """Whether every move has a proof, from the referee or from the search."""
        return all(finding.proof for finding in self.findings.values())

    @cached_property
    def after(self) -> dict[Move, Any]:
        return {move: self.position.play(move) for move in self.findings}

    @property
    def best(self) -> list[Move]:
        """The moves that no other is proven to beat, in result or material. A faster win or slower loss leads."""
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

    def estimate(self, move: Move) -> Estimate | None:
        """None where the referee has proofs, and in a game whose referee makes no estimates."""
        referee = self.game.referee
        return (
            referee.estimate(self.position, move, self._referee_nodes) if referee and not self.exact else None
        )

    def fault(self, move: Move) -> Fault | None:
        """`mistake` if the move changes the result, or probably does. `doubtful` if another merely does better."""
        if estimate := self.estimate(move):
            return estimate.fault
        if move in self.best:
            return None
        if self.exact:
            return "mistake" if self.is_blunder(move) else "doubtful"
        is_sure = not (self.draw_may_come_first(move) or self.draw_may_come_first(self.best[0]))
        return "mistake" if is_sure and self.findings[move].proof else "doubtful"

    def better(self, move: Move) -> Move:
        """What to play in place of a move that has a fault."""
        estimate = self.estimate(move)
        return self.position.parse_move(estimate.best.move) if estimate else self.best[0]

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
