"""Checking the claims about nearby positions, by making the change again and repeating the experiment."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from benchmarks.checker.agent import Claim, require
from benchmarks.checker.board import Board, TooDeepError, captures, moves, place
from benchmarks.checker.play import Oracle, walk

KINDS = ("counterfactual", "saliency", "turning-point")

Ask = Callable[[str, int], str]  # the agent's move, for a position as `fen` writes it and a seed

_RANK = {"loss": -1, "draw": 0, "win": 1}


class Rules(Protocol):
    """What the checks need of a game. Positions are written as in `fen`."""

    def check_change(self, fen: str, change: Claim) -> None: ...

    def check_tactic(self, edited: str, line: list[str], ends_game: bool) -> None: ...

    def check_idea(self, fen: str, idea: Claim) -> None: ...

    def legal(self, fen: str) -> list[str]: ...

    def results(self, fen: str) -> dict[str, str]: ...


@dataclass
class ChangeChecker:
    """`check` passes a claim to the method that is named after its kind. Without `ask`, no experiment is repeated."""

    fen: str
    rules: Rules
    ask: Ask | None = None

    @classmethod
    def of(cls, answer: dict[str, Any], oracle: Oracle, ask: Ask | None = None) -> "ChangeChecker":
        name = answer["rules"]
        return cls(answer["fen"], ConnectFour() if name == "connect_four" else Checkers(name, oracle), ask)

    def check(self, claim: Claim) -> None:
        getattr(self, claim["kind"].replace("-", "_"))(claim)

    def counterfactual(self, claim: Claim) -> None:
        move, rival, edited = claim["move"], claim["rival"], self._edited(claim, claim["change"])
        require(rival != move and rival in self.rules.legal(edited), "the rival is no other legal move there")
        if tactic := claim.get("tactic"):
            require(
                tactic == [rival] or (len(tactic) == 2 and tactic[0] == move),
                "the tactic is about neither move",
            )
            self.rules.check_tactic(edited, tactic, claim["ends_game"])
        require(self._played(claim, self.fen) <= {move}, "the agent does not play the move here")
        require(self._played(claim, edited) <= {rival}, "the agent does not play the rival there")

    def saliency(self, claim: Claim) -> None:
        require(self._played(claim, self.fen) <= {claim["move"]}, "the agent does not play the move here")
        for piece, change in zip(claim["pieces"], claim["changes"], strict=True):
            require(
                piece in claim["text"] and change["words"].startswith(f"{piece} "), "another piece is changed"
            )
            require(not change["words"].startswith(f"{piece} were a "), "the piece is still there")
            edited = self._edited(claim, change, is_quoted=False)
            require(claim["move"] not in self._played(claim, edited), f"the agent does not need {piece}")

    def turning_point(self, claim: Claim) -> None:
        move, fens = claim["move"], {"here": self.fen, "there": self._edited(claim, claim["change"])}
        results = {where: self.rules.results(fen) for where, fen in fens.items()}
        for where in fens:
            require(results[where][move] == claim[where], f"{move} is a {results[where][move]} {where}")
        worse, better = sorted(fens, key=lambda where: _RANK[claim[where]])
        best = {where: max(results[where].values(), key=_RANK.__getitem__) for where in fens}
        require(claim["here"] != claim["there"], "the result is the same")
        require(claim[worse] != best[worse] and claim[better] == best[better], "the verdict does not turn")
        if idea := claim.get("idea"):
            require(f"{idea['side']} {idea['words']}" in claim["text"], "the text names another idea")
            where, sign = idea["where"], 1 if idea["side"] == _mover(self.fen) else -1
            with_idea, without = results[where][idea["line"][0]], (claim["here"], claim["there"])
            require(
                any(sign * (_RANK[with_idea] - _RANK[one]) > 0 for one in without), "the idea gains nothing"
            )
            self.rules.check_idea(fens[where], idea)

    def _edited(self, claim: Claim, change: Claim, is_quoted: bool = True) -> str:
        require(not is_quoted or change["words"] in claim["text"], "the text tells of another change")
        self.rules.check_change(self.fen, change)
        require(claim["move"] in self.rules.legal(change["fen"]), "the move is illegal there")
        return change["fen"]

    def _played(self, claim: Claim, fen: str) -> set[str]:
        require(len(set(claim["seeds"])) >= 3, "too few seeds were tried")
        return {self.ask(fen, seed) for seed in claim["seeds"]} if self.ask else set()


def _mover(fen: str) -> str:
    return Board.read(fen).side if ":" in fen else ("red", "yellow")[len(fen.split()) % 2]


@dataclass
class Checkers:
    name: str
    oracle: Oracle

    def legal(self, fen: str) -> list[str]:
        return list(moves(Board.read(fen, self.name)))

    def results(self, fen: str) -> dict[str, str]:
        if (truth := self.oracle(fen)) is None:
            raise TooDeepError
        return {move: result for move, (result, _) in truth.items()}

    def check_change(self, fen: str, change: Claim) -> None:
        board = Board.read(fen, self.name)
        cells, words = list(board.cells), change["words"]
        squares = [int(square) for square in re.findall(r"\d+", words)]
        if added := re.fullmatch(r"(red|white) also had a man on \d+", words):
            require(cells[squares[0]] == ".", "the square is taken")
            cells[squares[0]] = added[1][0]
        else:
            match = re.fullmatch(
                r"(red|white)'s (man|king) on \d+ (stood on \d+|were gone|were a (?!\2)\w+)", words
            )
            require(match, "the words name no change")
            assert match
            piece = match[1][0].upper() if match[2] == "king" else match[1][0]
            require(cells[squares[0]] == piece, "that piece is not there")
            cells[squares[0]] = piece.swapcase() if match[3].startswith("were a") else "."
            for square in squares[1:]:
                require(cells[square] == ".", "the square is taken")
                cells[square] = piece
        require(
            board._replace(cells="".join(cells)).fen() == change["fen"], "the words make another position"
        )
        require(squares == change["places"], "other squares are marked")

    def check_tactic(self, edited: str, line: list[str], ends_game: bool) -> None:
        *_, before, end = walk(Board.read(edited, self.name), line)
        step = moves(before)[line[-1]]
        # Under the paper's rules, a king scores whenever it lands on a back row.
        scores = step.crowns or (self.name == "paper" and place(step.path[-1])[0] in (0, 7))
        require(step.taken or scores, "the tactic gains nothing")
        require(ends_game == (not moves(end)), "the tactic ends otherwise")

    def check_idea(self, fen: str, idea: Claim) -> None:
        side, line = idea["side"][0], idea["line"]
        boards = walk(Board.read(fen), line)
        end = boards[-1]
        if idea["name"] == "double-corner":
            replies, steps = self.results(boards[-2].fen()), moves(boards[-2])
            holding = [reply for reply in replies if replies[reply] != "loss"]
            require(set(replies.values()) == {"draw", "loss"}, "there is no draw to hold")
            require(sorted(holding) == sorted(re.findall(r"\d[-x\d]+", idea["words"])), f"{holding} hold")
            for step in map(steps.__getitem__, holding):
                is_king = boards[-2].cells[step.path[0]] == side.upper()
                require(is_king and step.path[-1] in (1, 5, 28, 32), "no king goes to the double corner")
            return
        require(" ".join(line) in idea["words"], "the words have another line")
        for board, played in zip(boards, line, strict=False):
            wanted = "win" if board.mover == side else "loss"
            require(self.results(board.fen())[played] == wanted, f"{played} is no {wanted}")
        if idea["name"] == "two-for-one":
            taken = [len(moves(board)[played].taken) for board, played in zip(boards, line, strict=False)]
            require(taken[-2:] == [1, 2] and sum(taken) == 3 and end.mover != side, "it is no two-for-one")
            return
        require(idea["name"] == "opposition" and end.mover != side and not end.lead, "it is no opposition")
        # The mover lacks the opposition if the rows between the pieces, taken in pairs, are even in all.
        require(
            sum(place(square)[0] for square in end.squares("r") + end.squares("w")) % 2 == 0,
            "the mover has it",
        )
        require(not captures(end) and not captures(end.passed()), "a capture is pending")
        require("win" not in self.results(end.passed().fen()).values(), "the turn makes no difference")


class ConnectFour:
    def __init__(self) -> None:
        from benchmarks.checker import connect_four  # which needs OpenSpiel and BitBully

        self.game = connect_four

    def legal(self, fen: str) -> list[str]:
        return self.game.legal(self.game.state_after(fen.split()))

    def results(self, fen: str) -> dict[str, str]:
        return {move: result for move, (result, _) in self.game.solved(*fen.split()).items()}

    def check_change(self, fen: str, change: Claim) -> None:
        discs, words = _discs(fen.split()), change["words"]
        found = re.findall(r"(red|yellow)'s disc in column (\d) \(row (\d)\)", words)
        named = {(int(column), int(row)): side for side, column, row in found}
        require(named and named.items() <= discs.items(), "those discs are not there")
        places = list(named)
        if target := re.search(r"\) lay in column (\d)$", words):
            places.append((int(target[1]), fen.split().count(target[1]) + 1))
        else:
            require(words.endswith(" changed places"), "the words name no change")
        swap = dict(zip(places, reversed(places), strict=True))
        changed = {swap.get(cell, cell): side for cell, side in discs.items()}
        require(changed == _discs(change["fen"].split()) != discs, "the words make another position")
        require(places == list(map(tuple, change["places"])), "other cells are marked")

    def check_tactic(self, edited: str, line: list[str], ends_game: bool) -> None:
        require(
            ends_game and self.game.winner(self.game.state_after(edited.split() + line)),
            "nobody wins at once",
        )

    def check_idea(self, fen: str, idea: Claim) -> None:
        past, line, cell = fen.split(), idea["line"], tuple(idea["place"])
        parity, player = ("odd", 0) if cell[1] % 2 else ("even", 1)
        require(
            (idea["name"], idea["side"]) == (f"{parity}-threat", ("red", "yellow")[player]), "another parity"
        )
        require(
            f"{parity}-row threat in column {cell[0]} (row {cell[1]})" in idea["words"],
            "another cell is named",
        )
        after = self.game.state_after([*past, line[0]])
        require(
            cell in self.game.threats(after, player) - self.game.playable(after), "it is no threat for later"
        )
        require(list(_discs(past + line))[-1] == cell, "the line ends elsewhere")
        require(self.game.winner(self.game.state_after(past + line)) == idea["side"], "the line does not win")
        # The slowest loss and the fastest win make the line as long as the solver says.
        require(self.game.solved(*past)[line[0]][1] == len(line), "the line is not the best play")


def _discs(columns: list[str]) -> dict[tuple[int, int], str]:
    return {
        (int(column), columns[: ply + 1].count(column)): ("red", "yellow")[ply % 2]
        for ply, column in enumerate(columns)
    }
