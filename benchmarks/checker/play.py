"""Checking the claims that are about a game of checkers."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from benchmarks.checker import estimates
from benchmarks.checker.agent import AgentChecker, Claim, Decided, require
from benchmarks.checker.board import Board, Prover, Step, TooDeepError, captures, moves

# For a FEN, each move's true result and plies, or None if they are not known.
Oracle = Callable[[str], dict[str, tuple[str, int | None]] | None]

_RANK = {"loss": -1, "draw": 0, "win": 1}
_ORACLE_NODES = 50  # of the prover's, for each position that is looked up


def walk(board: Board, line: list[str]) -> list[Board]:
    boards = [board]
    for move in line:
        require(move in moves(boards[-1]), f"{move} is illegal there")
        boards.append(moves(boards[-1])[move].after)
    return boards


def kinds(board: Board, step: Step) -> list[str]:
    return ["king" if board.cells[square].isupper() else "man" for square in step.taken]


def _clock(game: list[Board]) -> int:
    """The plies since a capture or a man's move, up to 80."""
    men = [(re.sub("[RW]", ".", board.cells), board.cells.count(".")) for board in game[-81:]]
    return men.count(men[-1]) - 1


@dataclass
class PlayChecker(AgentChecker):
    """`check` passes a claim to the method that is named after its kind."""

    game: list[Board]  # up to the position that was asked about
    oracle: Oracle
    prover: Prover
    decided: Decided | None = None
    boards: list[Board] = field(default_factory=list)  # along the line of the claim

    def check(self, claim: Claim) -> None:
        line = claim.get("line", [])
        self.boards = walk(self.game[-1], line)
        named = set(re.findall(r"\b\d+(?:[-x]\d+)+\b", claim["text"]))
        stated = set(re.findall(r"\b\d+(?:[-x]\d+)+\b", str(claim | {"text": ""})))
        require(named <= stated, f"the text names {named - stated}, which no field does")
        if "material" in claim:
            lead = self.boards[-1].lead * (-1) ** len(line)
            require(claim["material"] == lead - self.board.lead, "material is miscounted")
        if "result" in claim:
            plies = claim.get("plies") or claim.get("this", {}).get("plies")
            self._outcome(self.boards[:1], line[0], claim["result"], plies, claim["source"])
        if claim["source"] != "model":
            getattr(self, claim["kind"].replace("-", "_"))(claim)

    @property
    def board(self) -> Board:
        return self.game[-1]

    def _drawn(self, boards: list[Board]) -> bool:
        """Whether the game ends in a draw at the last of these boards, which follow on from the game."""
        game = [*self.game[:-1], *boards]
        return bool(moves(game[-1])) and (game.count(game[-1]) >= 3 or _clock(game) >= 80)

    def truth_after(self, line: list[str]) -> dict[str, tuple[str, int | None]] | None:
        boards = walk(self.board, line)
        return {} if not moves(boards[-1]) or self._drawn(boards) else self._truth(boards)

    def _truth(self, boards: list[Board]) -> dict[str, tuple[str, int | None]] | None:
        """The oracle's results, with a draw wherever a draw rule comes first.

        Without a history they stand as they are: to follow a win of over 80 plies is beyond this search.
        """
        truth = self.oracle(boards[-1].fen()) if boards[-1].must_capture else None
        if not truth or not _clock([*self.game[:-1], *boards]):
            return truth
        return {
            move: truth[move] if self._is_forced([*boards, step.after], truth[move][1]) else ("draw", None)
            for move, step in moves(boards[-1]).items()
        }

    def _is_forced(self, boards: list[Board], plies: int | None) -> bool:
        """Whether the win or loss in so many plies, of the move that led to the last board, beats the draw rules."""
        if plies is None or self._drawn(boards):
            return False
        game = [*self.game[:-1], *boards]
        recent = game[-1 - _clock(game) :]
        if plies == 1 or (len(recent) + plies <= 82 and len(set(recent)) == len(recent)):
            return True
        self.prover.nodes -= _ORACLE_NODES
        if self.prover.nodes < 0 or len(boards) > 200:
            raise TooDeepError
        winning, truth = plies % 2 == 0, self.oracle(boards[-1].fen()) or {}
        kept = [move for move in truth if truth[move][0] == ("win" if winning else "loss")]
        return (any if winning else all)(
            self._is_forced([*boards, moves(boards[-1])[move].after], truth[move][1])
            for move in sorted(kept, key=lambda move: truth[move][1] or 0)
        )

    def _outcome(self, boards: list[Board], move: str, outcome: str, plies: int | None, source: str) -> None:
        if truth := self._truth(boards):
            result, true_plies = truth[move]
            require(result == outcome, f"{move} is a {result}, not a {outcome}")
            if plies and true_plies:
                require(
                    plies == true_plies if source == "tables" else plies >= true_plies,
                    f"it takes {true_plies} plies",
                )
        elif outcome == "draw":
            require(self._drawn([*boards, moves(boards[-1])[move].after]), f"{move} is no proven draw")
        else:
            require(
                plies and self.prover.decides(boards[-1], move, plies, outcome == "win"),
                f"{move} is no {outcome}",
            )

    def _fate(self, boards: list[Board], fate: Claim, claim: Claim) -> None:
        if "outcome" in fate:
            self._outcome(boards, fate["move"], fate["outcome"], fate.get("plies"), claim["source"])
        else:
            self._exactly(boards[-1], fate["move"], claim["depth"], fate["gain"])

    def _exactly(self, board: Board, move: str, depth: int, gain: int) -> None:
        require(self.prover.gains(board, move, depth, gain), f"{move} does worse than {gain}")
        require(not self.prover.gains(board, move, depth, gain + 1), f"{move} does better than {gain}")

    def _partition(
        self, boards: list[Board], best: list[str], worse: list[str], fate: Claim, claim: Claim
    ) -> None:
        """The best moves all have this fate, and the others a worse one."""
        board, truth = boards[-1], self._truth(boards)
        require(sorted(best + worse) == sorted(moves(board)), "the moves are not the legal ones")
        if "outcome" in fate and truth:
            require(all(truth[move][0] == fate["outcome"] for move in best), "a best move has another result")
            if claim["source"] == "tables" or fate["outcome"] != "win":
                require(
                    all(_RANK[truth[move][0]] < _RANK[fate["outcome"]] for move in worse),
                    "a worse move is as good",
                )
        elif "outcome" in fate:
            self._fate(boards, fate, claim)
        else:
            for move in best:
                if not self._drawn([*boards, moves(board)[move].after]):
                    self._exactly(board, move, claim["depth"], fate["gain"])
            for move in worse:
                # An agent may have proven a move lost beyond the depth at which pieces were counted.
                lost = (truth and truth[move][0] == "loss") or self._drawn(
                    [*boards, moves(board)[move].after]
                )
                require(
                    lost or not self.prover.gains(board, move, claim["depth"], fate["gain"]),
                    f"{move} is as good",
                )

    def illegal(self, claim: Claim) -> None:
        require(claim["move"] not in moves(self.board), "the move is legal")
        if "capture is forced" in claim["reason"]:
            require(
                set(re.findall(r"\d+(?:x\d+)+", claim["reason"])) == set(moves(self.board)), "other captures"
            )

    def forced(self, claim: Claim) -> None:
        require(list(moves(self.board)) == claim["line"], "there are other moves")
        require(
            claim["capture"] == bool(captures(self.board) and self.board.must_capture), "no forced capture"
        )

    def ending(self, claim: Claim) -> None:
        last = self.boards[-1]
        if "winner" in claim:
            require(not moves(last) and last.side != claim["winner"], "that side has not won")
        else:
            require(self._drawn(self.boards), "the game is not drawn")

    def effect(self, claim: Claim) -> None:
        board, after, step = *self.boards[:2], moves(self.board)[claim["line"][0]]
        require(
            claim.get("takes", []) == kinds(board, step) and claim["crowns"] == step.crowns, "other deeds"
        )
        if "parries" in claim:
            require(claim["parries"] in captures(board.passed()) and not captures(after), "no threat is met")
            require(self.prover.gains(board.passed(), claim["parries"], 1, 1), "it would have gained nothing")
        if "threat" in claim:
            require(claim["threat"] in captures(after.passed()), "there is no such threat")
            require(self.prover.gains(after.passed(), claim["threat"], 1, 1), "it would gain nothing")
        if "trade" in claim:
            self._exactly(board, claim["line"][0], 1, 0)
            require(self.boards[-1].lead * (-1) ** len(claim["line"]) == board.lead, "the trade is not even")
            require(
                captures(after) and (claim["trade"] == "forces") == board.must_capture, "no trade is forced"
            )

    def _shown(self, claim: Claim) -> None:
        line, last = claim["line"], self.boards[-1]
        taken = [kinds(board, moves(board)[move]) for board, move in zip(self.boards, line, strict=False)]
        if "material" in claim or "ending" in claim:
            require(
                claim.get("takes", []) == [kind for some in taken[::2] for kind in some],
                "other pieces are taken",
            )
            require(
                claim.get("gives", []) == [kind for some in taken[1::2] for kind in some],
                "other pieces are lost",
            )
        if "ending" in claim:
            require(
                not moves(last) and bool(last.squares(last.mover)) == (claim["ending"] == "no moves"),
                "no end",
            )
            require(
                (last.mover == self.board.mover) == (claim["outcome"] == "loss"), "the other side has lost"
            )
        if "motif" in claim:
            self._motif(claim["motif"])
        if material := claim.get("material"):
            self._exactly(self.board, line[0], claim["depth"], material)

    def _motif(self, motif: Claim) -> None:
        board = self.boards[motif["plies"]]
        for step in moves(board).values():
            exposed = {square for reply in captures(step.after).values() for square in reply.taken}
            require(exposed, "there is a safe move")
            if motif["name"] == "trap":
                (square,) = motif["squares"]
                require(
                    (step.path[-1] if step.path[0] == square else square) in exposed, "the piece can be saved"
                )
                require(board.cells[square].isupper() == (motif["piece"] == "king"), "it is another piece")
        if motif["name"] == "fork":
            attacked = {step.taken[0] for step in captures(board.passed()).values()}
            require(len(attacked) > 1 and attacked == set(motif["squares"]), "there is no such fork")

    def material(self, claim: Claim) -> None:
        require(claim["material"], "nothing is won or lost")
        self._shown(claim)

    def decisive(self, claim: Claim) -> None:
        self._outcome(self.boards[:1], claim["line"][0], claim["outcome"], claim["plies"], claim["source"])
        if claim["only_reply"]:
            winning = [
                move for move, (result, _) in (self._truth(self.boards[:2]) or {}).items() if result == "win"
            ]
            require(winning == claim["line"][1:2], "other replies win")
        self._shown(claim)

    def main_line(self, claim: Claim) -> None:
        crowners = []
        for ply, move in enumerate(claim["line"]):
            board, truth = self.boards[ply], self.oracle(self.boards[ply].fen()) or {}
            result, plies = truth[move]
            require(
                result == ("win" if board.side == claim["winner"] else "loss"), "the line lets the win go"
            )
            lengths = [length or 0 for other, length in truth.values() if other == result]
            require(
                ply == 0 or plies == (min if result == "win" else max)(lengths),
                "the line is not the best play",
            )
            if moves(board)[move].crowns:
                crowners.append(board.side)
        gain = self.boards[-1].lead * (-1) ** len(claim["line"]) - self.board.lead
        require(
            not moves(self.boards[-1]) or gain * (1 if claim["winner"] == self.board.side else -1) > 0,
            "no gain",
        )
        require(
            "crowns_first" not in claim or crowners[:1] == [claim["crowns_first"]],
            "the other side crowns first",
        )

    def keeps(self, claim: Claim) -> None:
        fate = {"move": claim["line"][0], "outcome": claim["outcome"], "plies": claim.get("plies")}
        self._fate(self.boards[:1], fate, claim)
        self._partition(self.boards[:1], claim["best"], claim.get("worse", []), fate, claim)
        if claim["source"] == "tables" and claim["outcome"] != "draw":
            truth = self._truth(self.boards[:1]) or {}
            lengths = [truth[move][1] or 0 for move in claim["best"]]
            require(
                claim["best_plies"] == (min if claim["outcome"] == "win" else max)(lengths),
                "another is the best",
            )

    def safe(self, claim: Claim) -> None:
        require(claim["line"][0] in claim["best"], "the move is not among the best")
        self._partition(
            self.boards[:1], claim["best"], claim.get("worse", []), {"gain": claim["gain"]}, claim
        )

    def estimate(self, claim: Claim) -> None:
        estimates.check_estimate(claim, self.board)

    def setback(self, claim: Claim) -> None:
        estimates.check_setback(claim, self.boards, self.prover)

    def contrast(self, claim: Claim) -> None:
        this, other = (
            100 * _RANK[fate["outcome"]] if "outcome" in fate else fate["gain"]
            for fate in (claim["this"], claim["other"])
        )
        order = {
            "agent is wrong": this < other,
            "misses": this < other,
            "better": this > other,
            "as good": this == other,
        }
        require(order[claim["stance"]], "the moves stand in another order")
        for fate in claim["this"], claim["other"]:
            self._fate(self.boards[:1], fate, claim)

    def prospect(self, claim: Claim) -> None:
        self._fate(self.boards, claim["fate"], claim)
        self._partition(self.boards, claim["best"], claim.get("worse", []), claim["fate"], claim)

    def branch(self, claim: Claim) -> None:
        if "answer" not in claim:
            require(claim["line"][-1] == claim["reply"], "the line ends elsewhere")
            return self.ending(claim)
        boards, answer = self.boards[:-1], claim["answer"]
        require(claim["line"][-2:] == [claim["reply"], answer["move"]], "the line ends elsewhere")
        for fate in filter(None, (answer, claim.get("better"))):
            self._fate(boards, fate, claim)
        if claim["only"]:
            others = [move for move in moves(boards[-1]) if move != answer["move"]]
            self._partition(boards, [answer["move"]], others, answer, claim)
        return None

    def _results(self) -> dict[str, str | None]:
        truth = self._truth(self.boards[:1])
        return {move: truth[move][0] if truth else None for move in moves(self.board)}
