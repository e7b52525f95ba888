"""Checking the claims that rest on experiments, by asking the agent again and recounting its futures."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import permutations
from statistics import fmean
from typing import Any, NamedTuple

from benchmarks.checker.agent import Claim, Decided, require
from benchmarks.checker.board import TooDeepError

KINDS = (
    "firmness",
    "toss-up",
    "motive",
    "key-move",
    "head-start",
    "liking",
    "practice",
    "plan",
    "expectation",
    "unknown",
    "failure",
)

Line = tuple[str, ...]  # from the position that was asked about

_RANK = {"loss": -1, "draw": 0, "win": 1}


class Subject(NamedTuple):
    """The agent, and what the checker takes as given."""

    decide: Callable[[str, Line, int], Decided]  # for a spec, a line and a seed
    facts: Callable[[Line], dict[str, dict[str, int]]]  # of each legal move at the end of a line
    event: Callable[[Line], str | None]  # the words that a plan has for a line's last move
    evaluate: Callable[[str], float]  # a FEN, for its mover


@dataclass
class ExperimentChecker:
    """`check` passes a claim to the method that is named after its kind. The sides must alternate."""

    answer: dict[str, Any]  # as JSON with details
    sides: Sequence[str]  # the mover first
    traits: Callable[[Line, str], dict[str, int]]  # of a side
    results: Callable[[Line], dict[str, str] | None]  # of each legal move; None if they are not known
    subject: Subject | None

    def check(self, claim: Claim) -> None:
        getattr(self, claim["kind"].replace("-", "_"))(claim)

    @property
    def agent(self) -> Subject:
        if not self.subject:
            raise TooDeepError
        return self.subject

    def firmness(self, claim: Claim) -> None:
        seeds, chosen = claim["seeds"], self.answer["chosen"]
        require(len({*seeds, self.answer["seed"]}) == len(seeds) + 1, "the seeds are not all others")
        votes = Counter(self.agent.decide(self.answer["agent"], (), seed).move for seed in seeds)
        require(votes == {vote["move"]: vote["seeds"] for vote in claim["votes"]}, f"it plays {dict(votes)}")
        require(abs(self.answer["firmness"] - votes[chosen] / len(seeds)) < 1e-3, "the firmness is another")

    def toss_up(self, claim: Claim) -> None:
        require(self.answer["firmness"] < 0.75, "the choice is firm")
        require(claim["move"] == self.answer["chosen"], "the agent chose another move")
        self.firmness(claim)

    def unknown(self, claim: Claim) -> None:
        require(claim["move"] == self.answer["chosen"] != claim["rival"], "the agent chose another move")
        require(
            not claim["close"] or abs(self.gap(claim["move"], claim["rival"])) < 0.02, "the values differ"
        )

    def failure(self, claim: Claim) -> None:
        require(claim["message"].startswith(f"agent {self.answer['agent']} "), "it is another agent's fault")

    @property
    def _seeds(self) -> list[int]:
        if "seeds" not in self.answer:
            raise TooDeepError
        return self.answer["seeds"]

    def log(self, start: Line) -> list[Line]:
        """The futures after a line, once each is found to be the agent's."""
        if "futures" not in self.answer:
            raise TooDeepError
        counted = self.answer["futures"][" ".join(start)]
        log = [tuple(line.split()) for line, count in counted.items() for _ in range(count)]
        for line in set(log):
            require(line[: len(start)] == start, "a future begins otherwise")
            require(
                line == start or self._is_expected(line, len(start)), f"it does not expect {' '.join(line)}"
            )
        return log

    def _is_expected(self, line: Line, given: int) -> bool:
        """Whether under one of the seeds the line is in the agent's search, or is what the agent plays."""

        def decided(ply: int, seed: int) -> Decided:
            return self.agent.decide(self.answer["agent"], line[:ply], seed)

        seeds = self._seeds
        return any(line[root:] in decided(root, seed).values for root in (0, given) for seed in seeds) or any(
            all(decided(ply, seed).move == line[ply] for ply in range(given, len(line))) for seed in seeds
        )

    def _count(self, feature: Claim, side: str, line: Line) -> int:
        if "trait" in feature:
            return self.traits(line, side)[feature["trait"]]
        own = range(self.sides.index(side), len(line), 2)
        return sum(self._is_of_kind(feature, line[: ply + 1]) for ply in own)

    def _is_of_kind(self, feature: Claim, line: Line) -> bool:
        values = {move: facts[feature["fact"]] for move, facts in self.agent.facts(line[:-1]).items()}
        own, value = values[line[-1]], feature["value"]
        if feature["test"] == "in":
            return own in value
        highest, lowest = own == max(values.values()), own == min(values.values())
        tests = {
            ">=": own >= value,
            "<=": own <= value,
            "==": own == value,
            "highest": highest,
            "lowest": lowest,
        }
        return tests[feature["test"]]

    def _lead(self, feature: Claim, side: str, line: Line) -> int:
        return self._count(feature, side, line) - self._count(
            feature, self.sides[side == self.sides[0]], line
        )

    def _sound_replies(self, move: str) -> list[Line]:
        merits = {
            reply: (
                facts["wins"] - facts["loses"],
                0 if facts["wins"] or facts["loses"] else facts.get("gain", 0),
            )
            for reply, facts in self.agent.facts((move,)).items()
        }
        return [(move, reply) for reply, merit in merits.items() if merit == max(merits.values())]

    def motive(self, claim: Claim) -> None:
        require(claim["move"] == self.answer["chosen"], "the agent chose another move")
        require(
            claim["at_least"] == (claim["wanted"] != (claim["whose"] == "enemy")), "it wants the opposite"
        )
        side, shares = self.sides[claim["whose"] == "enemy"], []
        count = self._lead if claim["whose"] == "lead" else self._count
        for place, move in enumerate((claim["move"], claim["rival"])):
            if claim.get("at_worst"):
                counts = [count(claim["feature"], side, line) for line in self._sound_replies(move)]
                log = counts = [min(counts) if claim["at_least"] else max(counts)]
            else:
                log = [(move,)] if claim.get("plies") == 1 else self.log((move,))
                counts = [count(claim["feature"], side, line[: claim.get("plies")]) for line in log]
            held = sum(
                one >= claim["bound"] if claim["at_least"] else one <= claim["bound"] for one in counts
            )
            require(
                claim["shares"][place] == {"held": held, "futures": len(log)}, f"{held} of {len(log)} have it"
            )
            require("counts" not in claim or claim["counts"][place] == counts[0], f"the count is {counts[0]}")
            shares.append(held / len(log))
        require(shares[0] > shares[1], "the event does not speak for the move")

    def key_move(self, claim: Claim) -> None:
        line, moves = tuple(claim["line"]), (claim["move"], claim["rival"])
        require(line[0] == moves[len(line) % 2 == 0], "the other side plays it")
        require(claim.get("event") in (None, self.agent.event(line)), "it does something else")
        for move, share in zip(moves, claim["shares"], strict=True):
            log = self.log((move,))
            held = sum(line[-1] in future[1 + len(line) % 2 : len(line) : 2] for future in log)
            require(share == {"held": held, "futures": len(log)}, f"{held} of {len(log)} have it")
        decisions = [self.agent.decide(self.answer["agent"], (), seed) for seed in self._seeds]
        tried = defaultdict(list)
        for decision in decisions:
            for other, visits in decision.visits.items():
                if other[:-1] == line[:-1] and visits:
                    tried[other[-1]] += [decision.values[other]] * visits
        values = {move: fmean(some) for move, some in tried.items()}
        margin = values.pop(line[-1]) - max(values.values())
        require(abs(margin - claim["margin"]) < 1e-3, f"the margin is {margin}")
        require(
            abs(self.gap(*moves) - claim["gap"]) < 1e-3 and 2 * margin >= claim["gap"] > 0,
            "the gap is another",
        )

    def head_start(self, claim: Claim) -> None:
        moves = claim["move"], claim["rival"]
        require(moves[0] == self.answer["chosen"], "the agent chose another move")
        true = self._means("value", *moves)
        require(math.dist(true, claim["values"]) < 1e-3 and true[0] <= true[1], f"its values are {true}")
        own, other = self._means("visits", *moves)
        require(own > other, "the rival has as many visits")

    def gap(self, *moves: str) -> float:
        first, second = self._means("value", *moves)
        return first - second

    def _means(self, figure: str, *moves: str) -> list[float]:
        decisions = [
            self.agent.decide(self.answer["agent"], (), seed) for seed in (self.answer["seed"], *self._seeds)
        ]
        figures = ([getattr(one.candidates[move], figure) for one in decisions] for move in moves)
        return [fmean(one for one in some if one is not None) for some in figures]

    def liking(self, claim: Claim) -> None:
        if "comparisons" not in self.answer:
            raise TooDeepError
        feature, agreeing, pairs = claim["feature"], 0, 0
        for group in self.answer["comparisons"]:
            lines = {tuple(line.split()): score for line, score in group["scores"].items()}
            self._scores(group, lines, claim["basis"])
            rows = []
            for line, score in lines.items():
                own = (
                    self._heeded(feature, group, line)
                    if "trait" in feature
                    else self._is_of_kind(feature, line)
                )
                others = [self._heeded(other, group, line) for other in claim.get("alike_in", [])]
                rows.append((own if claim["wanted"] else -own, score, others))
            for (own, score, others), (less, other_score, alike) in permutations(rows, 2):
                if own > less and score != other_score and others == alike:
                    agreeing, pairs = agreeing + (score > other_score), pairs + 1
        require((agreeing, pairs) == (claim["agreeing"], claim["pairs"]), f"it is {agreeing} of {pairs}")
        require(2 * agreeing > pairs, "the agent does not like it")

    def _heeded(self, feature: Claim, group: Claim, line: Line) -> int:
        """A trait as the side that decided heeds it, with the sign that the line's score has."""
        root = len(group["root"].split())
        own, enemy = (self._count(feature, self.sides[ply % 2], line) for ply in (root, root + 1))
        count = {"own": own, "enemy": -enemy, "lead": own - enemy}[feature["whose"]]
        return count if (len(line) - root) % 2 else -count

    def _scores(self, group: Claim, lines: dict[Line, float], basis: str) -> None:
        root = tuple(group["root"].split())
        decisions = [self.agent.decide(group["agent"], root, seed) for seed in group["seeds"]]
        for line, score in lines.items():
            if line[len(root) + 1 :]:
                true = [one.values.get(line[len(root) :]) for one in decisions]
            else:
                visits, value, prior = decisions[0].candidates[line[-1]]
                by_basis = {
                    "value": value,
                    "visits": math.log(1 + visits),
                    "prior": math.log(max(prior or 0, 1e-4)),
                }
                true = [by_basis.get(basis, decisions[0].move == line[-1])]
            require(any(one is not None and abs(one - score) < 1e-6 for one in true), f"{line} scores {true}")

    def plan(self, claim: Claim) -> None:
        start = tuple(claim["line"])
        log, held = self.log(start), 0
        for line in log:
            plies = range(len(start), min(len(line), len(start) + claim["plies"]))
            trace = iter(
                [{"side": self.sides[ply % 2], "words": self.agent.event(line[: ply + 1])} for ply in plies]
            )
            held += all(step in trace for step in claim["steps"])
        require(claim["share"] == {"held": held, "futures": len(log)}, f"{held} of {len(log)} follow it")

    def expectation(self, claim: Claim) -> None:
        line = tuple(claim["line"])
        log = self.log(line[:1])
        for ply in range(1, len(line)):
            following = Counter(one[ply] for one in log if one[:ply] == line[:ply] and one[ply:])
            require(
                following[line[ply]] == max(following.values(), default=1),
                f"{line[ply]} is not the likeliest",
            )

    def share(self, claim: Claim) -> None:
        """That of a `branch`."""
        start = tuple(claim["line"][: -2 if "answer" in claim else -1])
        log = self.log(start)
        share = sum(line[len(start) :][:1] == (claim["reply"],) for line in log) / len(log)
        require(abs(share - claim["share"]) < 1e-3, f"its share is {share}")

    def practice(self, claim: Claim) -> None:
        def sound(line: Line) -> tuple[list[str], int]:
            if (results := self.results(line)) is None:
                raise TooDeepError
            best = max(results.values(), key=_RANK.get, default=None)
            return [move for move, result in results.items() if result == best], len(results)

        first, second = claim["first"], claim["second"]
        for stated in first, second:
            replies, legal = sound((stated["move"],))
            answers = [sound((stated["move"], reply)) for reply in replies]
            true = legal, legal - len(replies), sum(len(kept) == 1 < moves for kept, moves in answers)
            require(
                true == (stated["replies"], stated["traps"], stated["only_moves"]), f"the figures are {true}"
            )
        results = self.results(()) or {}
        require(results[first["move"]] == results[second["move"]], "the results differ")
        more = (
            first["traps"] > second["traps"]
            if claim["by"] == "traps"
            else first["only_moves"] < second["only_moves"]
        )
        require(more, "the other move does better")
