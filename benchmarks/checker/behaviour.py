"""Replaying a behaviour model's JSON, and recounting its habits. The facts that it tests are taken as given."""

from collections.abc import Callable, Iterator
from math import exp
from typing import NamedTuple

from benchmarks.checker.agent import Claim

Facts = dict[str, dict[str, int]]  # of each legal move

# For a FEN, a rule set, moves from there and some facts' names: those facts in each position that has a legal move.
FactFinder = Callable[[str, str, list[str], set[str]], list[Facts]]


class Weighing(NamedTuple):
    """One habit in one position."""

    habit: Claim
    mode: str | None
    values: dict[str, float]  # by move, what the habit's weight is multiplied by


def habits_of(model: Claim) -> Iterator[tuple[Claim, int | None]]:
    """Each habit, with the index of its place."""
    yield from ((habit, None) for habit in model["habits"])
    yield from ((habit, index) for index, place in enumerate(model["places"]) for habit in place["habits"])


def facts_needed(model: Claim) -> set[str]:
    terms = [term for habit, _ in habits_of(model) for term in (*habit["move"], *habit["when"])]
    terms += [step["event"] for step in model["transitions"] if step["event"]]
    return {term["fact"] for term in terms if not (term["of"] == "position" and _is_counted(term["fact"]))}


def _is_counted(fact: str) -> bool:
    return fact in ("ply", "side", "choices") or fact.startswith("turn%")


def _passes(term: Claim, fact: int) -> bool:
    test, value = term["test"], term["value"]
    passes = (
        fact in value
        if test == "in"
        else {">=": fact >= value, "<=": fact <= value, "==": fact == value}[test]
    )
    return passes != term["negated"]


class Replay(NamedTuple):
    """A game of checkers as the model sees it. Plies count from 0."""

    model: Claim
    facts: list[Facts]
    line: list[str]
    first_side: int  # 0 if red starts

    def marked(self, ply: int) -> set[int]:
        """The places that hold a token when the side of this ply is to move."""
        tokens = [(index, 0) for index, place in enumerate(self.model["places"]) if place["initial"]]
        for earlier in range(ply):
            tokens = [self._fired(*token, earlier, (ply - earlier) % 2 == 0) for token in tokens]
        return {place for place, _ in tokens}

    def _fired(self, place: int, moves: int, ply: int, own: bool) -> tuple[int, int]:
        for step in self.model["transitions"]:
            if event := step["event"]:
                fires = own == (event["of"] == "own") and _passes(event, self._played(ply)[event["fact"]])
            else:
                fires = moves + own >= step["after"]
            if fires and step["source"] == place:
                return step["target"], 0
        return place, moves + own

    def _played(self, ply: int) -> dict[str, int]:
        return self.facts[ply][self.line[ply]]

    def _holds(self, term: Claim, ply: int) -> bool:
        name, options = term["fact"], self.facts[ply]
        if term["of"] != "position":
            last = ply - (2 if term["of"] == "own" else 1)
            return _passes(term, self._played(last)[name]) if last >= 0 else term["negated"]
        if name.startswith("turn%"):
            return _passes(term, (ply // 2 + 1) % int(name[5:]))
        counted = {"ply": ply + 1, "side": (self.first_side + ply) % 2, "choices": len(options)}
        return _passes(term, (next(iter(options.values())) | counted)[name])

    def _value(self, term: Claim, ply: int, move: str) -> float:
        fact = self.facts[ply][move][term["fact"]]
        if term["test"] not in ("most", "least", "highest", "lowest"):
            return _passes(term, fact)
        low, high = (pick(facts[term["fact"]] for facts in self.facts[ply].values()) for pick in (min, max))
        if term["test"] in ("most", "least"):
            return fact - low if term["test"] == "most" else high - fact
        return (fact == (high if term["test"] == "highest" else low)) != term["negated"]

    def weighings(self, ply: int) -> list[Weighing]:
        marked, found = self.marked(ply), []
        for habit, place in habits_of(self.model):
            holds = place in (None, *marked) and all(self._holds(term, ply) for term in habit["when"])
            values = {
                move: min(self._value(term, ply, move) for term in habit["move"]) if holds else 0
                for move in self.facts[ply]
            }
            found.append(
                Weighing(habit, None if place is None else self.model["places"][place]["name"], values)
            )
        return found

    def chances(self, ply: int) -> dict[str, float]:
        weighings = self.weighings(ply)
        odds = {
            move: exp(sum(habit["weight"] * values[move] for habit, _, values in weighings))
            for move in self.facts[ply]
        }
        return {move: odd / sum(odds.values()) for move, odd in odds.items()}


def recount_habits(games: list[Replay], sides: set[int]) -> dict[tuple[str, str | None], list[float]]:
    """By a habit's text and mode: its occasions, the times that it was followed, and a random player's times."""
    counts: dict[tuple[str, str | None], list[float]] = {}
    for game in games:
        for ply, played in enumerate(game.line):
            for habit, mode, values in game.weighings(ply) if (game.first_side + ply) % 2 in sides else ():
                tally = counts.setdefault((habit["text"], mode), [0, 0, 0])
                kind = [move for move, value in values.items() if value == max(values.values())]
                if len(kind) < len(values):
                    tally[:] = tally[0] + 1, tally[1] + (played in kind), tally[2] + len(kind) / len(values)
    return counts
