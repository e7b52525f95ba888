"""Checking whole answers, and keeping the score."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from benchmarks.checker.agent import Claim, Decided, FalseClaimError, require
from benchmarks.checker.board import Board, Prover, TooDeepError
from benchmarks.checker.logs import LogChecker, Recount
from benchmarks.checker.play import Oracle, PlayChecker, walk


@dataclass
class Audit:
    oracle: Oracle = lambda fen: None  # of checkers
    nodes: int = 0  # for the searches that one claim needs
    recount: Recount | None = None
    true: Counter[str] = field(default_factory=Counter)  # by kind
    too_deep: Counter[str] = field(
        default_factory=Counter
    )  # nothing false was found before the nodes ran out
    false: list[str] = field(default_factory=list)
    _seen: set[int] = field(default_factory=set)

    def check(
        self,
        answer: dict[str, Any],
        start: str | None = None,
        past: Sequence[str] = (),
        decided: Decided | None = None,
    ) -> None:
        """In checkers, `past` are the moves that led to the answer's position from `start`."""
        if answer["rules"] == "connect_four":
            from benchmarks.checker.connect_four import ConnectFourChecker

            self._count(answer, answer["fen"], ConnectFourChecker(answer["fen"].split(), decided).check)
            return
        game = walk(Board.read(start or answer["fen"], answer["rules"]), list(past))
        require(game[-1].fen() == answer["fen"], "the game leads to another position")

        def check(claim: Claim) -> None:
            PlayChecker(game, self.oracle, Prover(self.nodes), decided).check(claim)
            if claim["source"] == "model":
                assert self.recount
                LogChecker(self.recount, game[0], list(past)).check(claim)

        self._count(answer, game, check)

    def _count(self, answer: dict[str, Any], game: object, check: Callable[[Claim], None]) -> None:
        for claim in answer["claims"]:
            # Answers about one position share claims, and each is checked once.
            if (key := hash(str((game, claim)))) in self._seen:
                continue
            self._seen.add(key)
            try:
                check(claim)
                self.true[claim["kind"]] += 1
            except TooDeepError:
                self.too_deep[claim["kind"]] += 1
            except FalseClaimError as error:
                self.false.append(
                    f"{answer['fen']} {answer['question']} {answer['move']}: {claim['text']} But: {error}"
                )
