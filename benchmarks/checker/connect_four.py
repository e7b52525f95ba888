"""Checking the claims about Connect Four.

Lines are replayed by OpenSpiel's rules, and short wins are proven again with them. Longer results are BitBully's.
"""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import bitbully
import pyspiel

from benchmarks.checker.agent import AgentChecker, Claim, Decided, require

PROVEN_PLIES = 5

Cell = tuple[int, int]  # column and row, from 1

_RANK = {"loss": -1, "draw": 0, "win": 1}
_SIDES = ("red", "yellow")
_solver = cache(bitbully.BitBully)


def state_after(moves: list[str]) -> Any:
    state = pyspiel.load_game("connect_four").new_initial_state()
    for move in moves:
        require(move in legal(state), f"{move} is illegal there")
        state.apply_action(int(move) - 1)
    return state


def legal(state: Any) -> list[str]:
    return [str(action + 1) for action in state.legal_actions()]


def winner(state: Any) -> str | None:
    return _SIDES[state.returns().index(1)] if any(state.returns()) else None


def wins_within(state: Any, player: int, plies: int) -> bool:
    if state.is_terminal() or not plies:
        return state.player_return(player) > 0
    wins = (wins_within(state.child(action), player, plies - 1) for action in state.legal_actions())
    return any(wins) if state.current_player() == player else all(wins)


@lru_cache(maxsize=10_000)
def solved(*moves: str) -> dict[str, tuple[str, int | None]]:
    """The result of each legal move, and the plies to a win or loss."""
    board, truth = bitbully.Board([int(move) - 1 for move in moves]), {}
    for column, score in _solver().score_all_moves(board).items():
        plies = _solver().score_to_moves_left(score, board)
        truth[str(column + 1)] = ("draw", None) if not score else ("win" if score > 0 else "loss", plies)
    return truth


def threats(state: Any, player: int) -> set[Cell]:
    """The empty cells that would give a player four in a row."""
    marks = {
        (c, r): mark for r, row in enumerate(str(state).split()[::-1], 1) for c, mark in enumerate(row, 1)
    }
    return {
        (column, row)
        for (column, row), mark in marks.items()
        for right, up in [(1, 0), (0, 1), (1, 1), (1, -1)]
        for line in ["".join(marks.get((column + right * n, row + up * n), " ") for n in range(-3, 4))]
        if mark == "." and "xo"[player] * 4 in line[:3] + "xo"[player] + line[4:]
    }


def playable(state: Any) -> set[Cell]:
    return {(action + 1, state.history().count(action) + 1) for action in state.legal_actions()}


@dataclass
class ConnectFourChecker(AgentChecker):
    """`check` passes a claim to the method that is named after its kind."""

    past: list[str]
    decided: Decided | None = None

    def check(self, claim: Claim) -> None:
        line = claim.get("line", [])
        state_after(self.past + line)
        if "result" in claim:
            require(self._results()[line[0]] == claim["result"], f"{line[0]} is no {claim['result']}")
        if "cells" in claim:
            return self._remark(claim)
        return getattr(self, claim["kind"].replace("-", "_"))(claim)

    def _truth(self, line: list[str]) -> dict[str, tuple[str, int | None]]:
        return solved(*self.past, *line)

    def _results(self) -> dict[str, str | None]:
        return {move: result for move, (result, _) in self._truth([]).items()}

    def _remark(self, claim: Claim) -> None:
        before, after = state_after(self.past), state_after(self.past + claim["line"][:1])
        player, cells = before.current_player(), {tuple(cell) for cell in claim["cells"]}
        named = {(int(c), int(r)) for c, r in re.findall(r"column (\d) \(row (\d)\)", claim["text"])}
        require(named == cells or claim["kind"] == "centre", "the text names other cells")
        ((column, row),) = landed = {cell for cell in playable(before) if str(cell[0]) == claim["line"][0]}
        had, has, enemys = threats(before, player), threats(after, player), threats(before, 1 - player)
        is_safe, is_won = not wins_within(after, 1 - player, 1), wins_within(after, player, 2)
        must_block = has & playable(after) if is_safe and not is_won else set()
        later = has - had - playable(after)
        true_of = {
            "connects": landed if winner(after) else set(),
            "misses-win": had & playable(before) if not winner(after) else set(),
            "blocks": landed & enemys,
            "leaves-threat": enemys & playable(before) & playable(after),
            "under-threat": {(column, row + 1)} & enemys & playable(after),
            "double-threat": cells & has if is_won and len(cells) > 1 else set(),
            "wastes-threat": {(column, row + 1)} & had & must_block,
            "forces-block": must_block,
            "odd-threat": {cell for cell in later if cell[1] % 2},
            "even-threat": {cell for cell in later if not cell[1] % 2},
            "centre": landed if column == 4 else set(),
        }
        require(
            cells and cells == true_of[claim["kind"]], f"it is so of {true_of[claim['kind']] or 'no cell'}"
        )

    def _fate(self, line: list[str], fate: Claim, claim: Claim) -> None:
        move, stated = fate["move"], fate.get("plies")
        result, plies = self._truth(line)[move]
        if "outcome" not in fate:
            require(not plies or plies > claim["depth"], f"{move} is a {result} in {plies} plies")
            return
        require(result == fate["outcome"], f"{move} is a {result}")
        if stated:
            require(
                stated == plies if claim["source"] == "solver" else stated >= plies, f"it takes {plies} plies"
            )
        if stated and stated <= PROVEN_PLIES:
            after, mover = state_after([*self.past, *line, move]), len(self.past + line) % 2
            require(wins_within(after, mover if result == "win" else 1 - mover, stated - 1), "no forced win")

    def _partition(
        self, line: list[str], best: list[str], worse: list[str], fate: Claim, claim: Claim
    ) -> None:
        """The best moves all have this fate, and the others a worse one."""
        truth, outcome = self._truth(line), fate.get("outcome")
        require(sorted(best + worse) == sorted(truth), "the moves are not the legal ones")
        # A search cannot tell a proven draw from a move that it has no proof for.
        for move in best if claim["source"] == "solver" or outcome != "draw" else ():
            self._fate(line, {"move": move, "outcome": outcome} if outcome else {"move": move}, claim)
        # A search may have found one win and not another.
        for move in worse if claim["source"] == "solver" or outcome != "win" else ():
            require(_RANK[truth[move][0]] < _RANK[outcome or "draw"], f"{move} is as good")

    def illegal(self, claim: Claim) -> None:
        require(claim["move"] not in self._results(), "the move is legal")
        require(("is full" in claim["reason"]) == (self.past.count(claim["move"]) == 6), "another reason")

    def forced(self, claim: Claim) -> None:
        require(list(self._results()) == claim["line"], "there are other moves")

    def ending(self, claim: Claim) -> None:
        end = state_after(self.past + claim["line"])
        require(end.is_terminal() and winner(end) == claim.get("winner"), "the game has not ended so")

    def decisive(self, claim: Claim) -> None:
        line, winning = claim["line"], claim["outcome"] == "win"
        self._fate([], {"move": line[0], "outcome": claim["outcome"], "plies": claim["plies"]}, claim)
        if "ending" in claim:
            side = _SIDES[(len(self.past) + (not winning)) % 2]
            require(winner(state_after(self.past + line)) == side, f"{side} has not won")
        if len(line) > 1 and not winning:
            wins = [move for move, (result, _) in self._truth(line[:1]).items() if result == "win"]
            require(wins == line[1:2] if claim["only_reply"] else line[1] in wins, f"the wins are {wins}")

    def keeps(self, claim: Claim) -> None:
        fate = {"move": claim["line"][0], "outcome": claim["outcome"], "plies": claim.get("plies")}
        self._fate([], fate, claim)
        self._partition([], claim["best"], claim.get("worse", []), fate, claim)
        if claim["source"] == "solver" and claim["outcome"] != "draw":
            lengths = [self._truth([])[move][1] or 0 for move in claim["best"]]
            require(
                claim["best_plies"] == (min if claim["outcome"] == "win" else max)(lengths), "another is best"
            )

    def safe(self, claim: Claim) -> None:
        require(claim["line"][0] in claim["best"], "the move is not among the best")
        self._partition([], claim["best"], claim.get("worse", []), {}, claim)

    def contrast(self, claim: Claim) -> None:
        this, other = (_RANK[fate.get("outcome", "draw")] for fate in (claim["this"], claim["other"]))
        order = {"agent is wrong": this < other, "misses": this < other, "better": this > other}
        require(order.get(claim["stance"], this == other), "the moves stand in another order")
        for fate in claim["this"], claim["other"]:
            self._fate([], fate, claim)

    def prospect(self, claim: Claim) -> None:
        self._fate(claim["line"], claim["fate"], claim)
        self._partition(claim["line"], claim["best"], claim.get("worse", []), claim["fate"], claim)

    def branch(self, claim: Claim) -> None:
        if "answer" not in claim:
            require(claim["line"][-1] == claim["reply"], "the line ends elsewhere")
            return self.ending(claim)
        line, answer = claim["line"][:-1], claim["answer"]
        require(claim["line"][-2:] == [claim["reply"], answer["move"]], "the line ends elsewhere")
        for fate in filter(None, (answer, claim.get("better"))):
            self._fate(line, fate, claim)
        if claim["only"]:
            others = [move for move in self._truth(line) if move != answer["move"]]
            self._partition(line, [answer["move"]], others, answer, claim)
        return None
