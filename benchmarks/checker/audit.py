"""Checking whole answers, and keeping the score."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from benchmarks.checker import changes, evaluation, experiments, traits
from benchmarks.checker.agent import Claim, Decided, FalseClaimError, require
from benchmarks.checker.board import Board, Prover, TooDeepError
from benchmarks.checker.changes import Ask
from benchmarks.checker.experiments import ExperimentChecker, Line, Subject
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
        subject: Subject | None = None,
        ask: Ask | None = None,
    ) -> None:
        """In checkers, `past` are the moves that led to the answer's position from `start`.

        Experiments are repeated if the answer has its details, with `subject` along its lines, and with `ask` in
        changed positions.
        """
        if answer["rules"] == "connect_four":
            from benchmarks.checker.connect_four import ConnectFourChecker, solved, state_after

            game: Any = answer["fen"].split()
            check = ConnectFourChecker(game, decided).check
            sides = ("yellow", "red") if len(game) % 2 else ("red", "yellow")

            def count(line: Line, side: str) -> dict[str, int]:
                return traits.of_connect_four([*game, *line], side)

            def truth(line: Line) -> Any:
                return {} if state_after([*game, *line]).is_terminal() else solved(*game, *line)
        else:
            game = walk(Board.read(start or answer["fen"], answer["rules"]), list(past))
            require(game[-1].fen() == answer["fen"], "the game leads to another position")
            sides = game[-1].side, game[-1].passed().side

            def check(claim: Claim) -> None:
                PlayChecker(game, self.oracle, Prover(self.nodes), decided).check(claim)
                if claim["source"] == "model":
                    assert self.recount
                    LogChecker(self.recount, game[0], list(past)).check(claim)

            def count(line: Line, side: str) -> dict[str, int]:
                return traits.of_checkers(walk(game[-1], list(line))[-1], side)

            def truth(line: Line) -> Any:
                return PlayChecker(game, self.oracle, Prover(self.nodes)).truth_after(list(line))

        def results(line: Line) -> dict[str, str] | None:
            return None if (known := truth(line)) is None else {move: one[0] for move, one in known.items()}

        tried = ExperimentChecker(answer, sides, cache(count), results, subject)

        def check_any(claim: Claim) -> None:
            if claim["kind"] in changes.KINDS:
                return changes.ChangeChecker.of(answer, self.oracle, ask).check(claim)
            if claim["kind"] in evaluation.KINDS:
                return evaluation.EvaluationChecker(tried, game[-1]).check(claim)
            if claim["kind"] in experiments.KINDS:
                return tried.check(claim)
            check(claim)
            return tried.share(claim) if claim["kind"] == "branch" and "share" in claim else None

        self._count(answer, game, check_any)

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
