"""What is really so about each move of a position, whatever an agent thinks of it.

The referee says so where it can. Elsewhere alpha-beta on the piece count deepens until its nodes run out.
Neither takes a seed, so the reason that an answer opens with does not change from run to run.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from checkers import movegen
from checkers.move import Move
from checkers.position import Position
from checkers.referee import judge
from checkers.tables.probe import covers
from search.decision import Candidate
from search.lookahead import Lookahead, OutOfNodesError, plies_to_end
from search.tactics import holds_despite_history
from search.workspace import PIECES
from whymove.analysis.explain.claims.base import Source
from whymove.analysis.explain.claims.proofs import Fate
from whymove_base.verdict import Result

NODES = 400_000
MAX_DEPTH = 20

Fault = Literal["mistake", "doubtful"]

_WON = 100  # more than any gain in pieces
_WORTH = {"win": _WON, "draw": 0, "loss": -_WON}


class Proof(NamedTuple):
    outcome: Result  # for the mover, unless `Analysis.draw_may_come_first`
    plies: int | None  # the move itself included
    source: Source
    line: tuple[str, ...] = ()  # if an agent's search found it


@dataclass(frozen=True)
class Finding:
    move: Move
    proof: Proof | None = None
    # The mover's score at depth 1, 2, ...: a gain in pieces, or one of `search.minimax`'s wins and losses.
    scores: tuple[int, ...] = ()

    @property
    def worth(self) -> int:
        """What moves are ranked by: the result if it is proven, and else the gain in pieces."""
        return _WORTH[self.proof.outcome] if self.proof else self.scores[-1]

    @property
    def fate(self) -> Fate:
        if self.proof:
            return Fate(str(self.move), self.proof.outcome, plies=self.proof.plies)
        return Fate(str(self.move), gain=self.worth)

    @property
    def plies(self) -> int:
        """How long the win or loss takes to come, of the game or of pieces. 0 if there is none."""
        if self.proof:
            return self.proof.plies or 0
        return self.turning_depth(1 if self.worth > 0 else -1) or 0

    def turning_depth(self, sign: int, beyond: int = 0) -> int | None:
        """The least depth from which the score stays above (1) or below (-1) `beyond`."""
        depth = len(self.scores)
        while depth and sign * (self.scores[depth - 1] - beyond) > 0:
            depth -= 1
        return depth + 1 if depth < len(self.scores) else None


class Analysis:
    """The findings on every legal move of a position whose game goes on."""

    def __init__(self, position: Position, tables: bool = True, nodes: int | None = None) -> None:
        self.position, self.nodes = position, nodes or NODES
        self.exact = tables and covers(position)
        self.verdicts = judge(position, self.exact)
        self.findings = (
            {} if self.exact else dict(deepen(position, tuple(position.legal_moves()), self.nodes))
        )
        self.depth = max((len(finding.scores) for finding in self.findings.values()), default=None)
        for move, verdict in self.verdicts.items():
            if self.exact or verdict.by_rule:
                source: Source = "board" if verdict.by_rule and position.play(move).outcome() else "tables"
                self.findings[move] = Finding(move, Proof(verdict.result, verdict.plies, source))

    @classmethod
    def brief(cls, position: Position, tables: bool, parts: int) -> "Analysis":
        """For one of several positions that share the nodes of one answer."""
        return cls(position, tables, NODES // parts)

    @cached_property
    def after(self) -> dict[Move, Position]:
        return {move: self.position.play(move) for move in self.findings}

    @property
    def source(self) -> Source:
        return "tables" if self.exact else "search"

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
        best = self.best
        return [move for move in self.findings if move not in best]

    def adopt(self, candidates: Iterable[Candidate]) -> None:
        """Take over the results that an agent proved beyond this search's horizon."""
        for candidate in candidates:
            finding = self.findings[candidate.move]
            if candidate.proof in ("win", "loss") and candidate.plies and not finding.proof:
                proof = Proof(candidate.proof, candidate.plies, "search", candidate.line)
                self.findings[candidate.move] = replace(finding, proof=proof)

    def searched(self, move: Move) -> Finding:
        """The finding with its scores, which the tables alone do not give."""
        if self.exact and not self.findings[move].scores:
            scores = deepen(self.position, (move,), self.nodes // 3)[move].scores
            self.findings[move] = replace(self.findings[move], scores=scores)
        return self.findings[move]

    def fault(self, move: Move) -> Fault | None:
        """`mistake` if the move changes who is winning, or `doubtful` if another is merely known to do better."""
        finding, best = self.findings[move], self.findings[self.best[0]]
        if finding.worth == best.worth:
            return None
        if self.exact:
            return "mistake" if self.is_blunder(move) else "doubtful"
        if self.draw_may_come_first(move) or self.draw_may_come_first(best.move):
            return "doubtful"
        lead = lead_of(self.position)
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
        """Whether the game so far lets repetition or the 40-move rule forestall what was found on the move."""
        if self.exact:
            return not self.verdicts[move].proven
        # The search looks too few plies ahead for a draw rule to matter once the history is gone.
        finding, after = self.findings[move], self.after[move]
        if not self.position.clock or not after.clock or not finding.worth:
            return False
        # A capture or a man's move wipes the history out, and the next move may have to be one.
        resets = [
            reply for reply in after.legal_moves() if not movegen.is_reversible(after.board[2], reply.code)
        ]
        if resets == after.legal_moves():
            return False
        return not holds_despite_history(after, finding.plies - 1)

    def result(self, move: Move) -> Result | None:
        proof = self.findings[move].proof
        return proof.outcome if proof and not self.draw_may_come_first(move) else None


def lead_of(position: Position) -> int:
    own, enemy, _ = position.board
    return own.bit_count() - enemy.bit_count()


@lru_cache(maxsize=64)  # one question about a position is usually followed by others
def deepen(position: Position, moves: tuple[Move, ...], nodes: int) -> Mapping[Move, Finding]:
    """Search the moves equally deep, one ply more at a time. A move drops out once its result is proven."""
    search = Lookahead(position.rules, PIECES, nodes)
    lead = lead_of(position)
    boards = {move: movegen.play(*position.board, move.code) for move in moves}
    findings = {move: Finding(move) for move in moves}

    def deeper(finding: Finding, depth: int) -> Finding:
        # The score seldom changes from one depth to the next, and a narrow window confirms that cheaply.
        guess = -(lead + (finding.scores or (0,))[-1])
        score = search.score(boards[finding.move], depth - 1, guess - 1, guess + 1)
        if score != guess:
            score = search.score(boards[finding.move], depth - 1)
        if plies := plies_to_end(score, depth):
            proof = Proof("loss" if score > 0 else "win", plies, "search")
            return Finding(finding.move, proof, (*finding.scores, -score))
        return Finding(finding.move, None, (*finding.scores, -score - lead))

    try:
        for depth in range(1, MAX_DEPTH + 1):
            findings |= {
                move: deeper(finding, depth) for move, finding in findings.items() if not finding.proof
            }
    except OutOfNodesError:
        pass
    return findings
