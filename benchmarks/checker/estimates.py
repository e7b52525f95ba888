"""Checking the claims that rest on the referee's estimates: their figures fit, and their lines show what they say."""

from benchmarks.checker.agent import Claim, require
from benchmarks.checker.board import HEADINGS, SQUARE, Board, Prover, captures, moves, place


def check_estimate(claim: Claim, start: Board) -> None:
    loss = claim["best_chances"] - claim["chances"]
    require(claim["best"] in moves(start), "the best move is illegal")
    require(0 <= claim["chances"] <= claim["best_chances"] <= 1, "the chances are out of order")
    require(loss > 0.059 if "fault" in claim else loss < 0.126, "the fault does not fit the figures")
    require("result" not in claim and "material" not in claim, "an estimate proves nothing")


def check_setback(claim: Claim, boards: list[Board], prover: Prover) -> None:
    start, end, squares = boards[0], boards[-1], claim.get("squares", [])
    own, enemy = start.mover, start.enemy
    lost = start.lead - end.lead * (1 if end.mover == own else -1)
    require(not captures(end), "an exchange is under way")
    match claim["motif"]:
        case "material":
            require(lost == claim["amount"] > 0, f"{lost} pieces are lost")
        case "king":
            require(
                enemy.upper() not in start.cells and own.upper() not in end.cells, "there are other kings"
            )
            require(
                squares and all(end.cells[one] == enemy.upper() for one in squares), "there is no such king"
            )
            require(lost >= 0, "the king was paid for")
        case "runaway":
            require(end.cells[squares[0]] == enemy, "there is no such man")
            require(not _ahead(squares[0], enemy) & set(end.squares(own)), "a piece stands in its way")
        case "bind":
            safe = [move for move in moves(end) if prover.gains(end, move, 1, 0)]
            require(end.mover == own and len(safe) == claim["amount"] < 2, f"{safe} give nothing up")
        case "back-row":
            before, after = (
                [one for one in board.squares(own) if place(one)[0] == (0 if own == "r" else 7)]
                for board in (start, end)
            )
            require(len(before) > 1 >= len(after) and after == squares, f"{after} guard the back row")
        case motif:
            require(False, f"{motif} is unknown")


def _ahead(square: int, man: str) -> set[int]:
    """The squares that a man could reach on an empty board."""
    row, column = place(square)
    steps = {SQUARE[at] for up, right in HEADINGS[man] if (at := (row + up, column + right)) in SQUARE}
    return steps.union(*(_ahead(step, man) for step in steps))
