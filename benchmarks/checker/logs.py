"""Checking the claims that are about a study, by recounting its moves.csv and replaying its nets."""

import csv
import json
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from benchmarks.checker.agent import Claim, require
from benchmarks.checker.behaviour import FactFinder, Replay, facts_needed, recount_habits
from benchmarks.checker.board import Board, TooDeepError, captures, distance, moves, place
from benchmarks.checker.play import walk

_MOST_MARKINGS = 20_000


def intent(board: Board, move: str) -> str:
    step = moves(board)[move]
    if step.taken or step.crowns:
        return "capture" if step.taken else "crown"
    if captures(board.passed()) and not captures(step.after):
        return "escape"
    if captures(step.after) and _best(step.after, 3) == (0, -board.lead):
        return "trade"
    if captures(step.after.passed()):
        return "threaten"
    start, end = (distance(square, board.squares(board.enemy)) for square in step.path)
    return "approach" if end < start else "wait"


def _best(board: Board, plies: int) -> tuple[int, int]:
    """Whether the mover wins or loses in so many plies, and its lead then."""
    if not moves(board) or not plies:
        return -(not moves(board)), board.lead
    return max(
        (-won, -lead) for won, lead in (_best(step.after, plies - 1) for step in moves(board).values())
    )


class Turn(NamedTuple):
    """A move, as each view logs it."""

    contexts: dict[str, str]
    activities: dict[str, str]
    reward: int
    milestones: list[str]  # for the side that moved


def turn(start: Board, line: list[str]) -> Turn:
    """The last move of a game."""
    return turns(start, line, len(line) - 1)[0]


def turns(start: Board, line: list[str], first: int = 0) -> list[Turn]:
    numbers = {
        square: count for side in "rw" for count, square in enumerate(start.squares(side)[::-1], start=1)
    }
    before, found = "start", []
    for ply, (board, move) in enumerate(zip(walk(start, line), line, strict=False)):
        step = moves(board)[move]
        (row, column), (next_row, next_column) = map(place, step.path[:2])
        numbers[step.path[-1]] = numbers[step.path[0]]
        heading = f"{'up' if next_row > row else 'down'}-{'right' if next_column > column else 'left'}"
        own = f"{numbers[step.path[0]]} {heading}"
        if ply >= first:
            scores = step.crowns if board.must_capture else place(step.path[-1])[0] in (0, 7)
            reward, aim = 7 * (len(step.taken) + scores), intent(board, move)
            stand = "ahead" if board.lead > 0 else "behind" if board.lead < 0 else "level"
            contexts = {"paper": before, "position": board.fen(), "material-intent": "", "intent": ""}
            activities = [f"{before} / {own} +{reward}", move, f"{stand}: {aim}", aim]
            milestones = [
                name for name, happens in (("capture", step.taken), ("crown", step.crowns)) if happens
            ]
            found.append(Turn(contexts, dict(zip(contexts, activities, strict=True)), reward, milestones))
        before = own
    return found


def forces(board: Board) -> str:
    return " v ".join(
        f"{board.cells.count(side)}+{board.cells.count(side.upper())}" for side in (board.mover, board.enemy)
    )


def milestones_from(game: list[Turn], ply: int, own_ply: int) -> list[str]:
    """As the side that moves at `own_ply` sees them."""
    theirs = {"capture": "lose a piece", "crown": "enemy crowns"}
    return [
        name if (later - own_ply) % 2 == 0 else theirs[name]
        for later in range(ply, len(game))
        for name in game[later].milestones
    ]


class Event(NamedTuple):
    game: str
    result: str  # for the side
    paid: bool


def _results(events: list[Event]) -> dict[str, int]:
    ends = Counter(result for _, result in {event[:2] for event in events})
    return {"wins": ends["win"], "draws": ends["draw"], "losses": ends["loss"]}


@cache
def _read_net(path: Path) -> tuple[list[tuple[str | None, frozenset, frozenset]], frozenset]:
    """The transitions and the first marking. These nets never hold two tokens on a place, so a marking is a set."""
    root = ElementTree.parse(path).getroot()
    arcs = [(arc.get("source"), arc.get("target")) for arc in root.iter("arc")]
    steps = [
        (
            None if node.find("toolspecific") is not None else node.findtext("name/text"),
            frozenset(source for source, target in arcs if target == node.get("id")),
            frozenset(target for source, target in arcs if source == node.get("id")),
        )
        for node in root.iter("transition")
    ]
    return steps, frozenset(
        node.get("id") for node in root.iter("place") if node.find("initialMarking") is not None
    )


@dataclass
class Recount:
    folder: Path  # logs/STUDY/SETTING
    facts: FactFinder

    @cached_property
    def games(self) -> dict[str, list[dict[str, str]]]:
        games = defaultdict(list)
        for row in csv.DictReader((self.folder / "moves.csv").read_text().splitlines()):
            games[row["game"]].append(row)
        return games

    @cached_property
    def model(self) -> Claim:
        path = self.folder / "behaviour.json"
        return json.loads((path if path.exists() else self.folder / "rules.json").read_text())

    def watched(self, fen: str, line: list[str]) -> Replay:
        facts = self.facts(fen, self.plan["rules"], line, facts_needed(self.model))
        return Replay(self.model, facts, line, int(fen.startswith("W")))

    @cached_property
    def habit_figures(self) -> dict[tuple[str, str | None], list[float]]:
        games = [
            self.watched(self.plan["start"], [row["move"] for row in rows]) for rows in self.games.values()
        ]
        return recount_habits(games, {("red", "white").index(side) for side in self.plan["sides"]})

    @cached_property
    def plan(self) -> dict:
        return json.loads((self.folder.parent / "study.json").read_text())

    @cached_property
    def events(self) -> dict[tuple[str, str, str], dict[str, list[Event]]]:
        """By side, view and context, and then by activity."""
        events = defaultdict(lambda: defaultdict(list))
        start = Board.read(self.plan["start"], self.plan["rules"])
        for name, rows in self.games.items():
            line = [row["move"] for row in rows]
            game, seen = turns(start, line), set()
            for ply, board in enumerate(walk(start, line)[:-1]):
                won = {"1-0": "red", "0-1": "white"}.get(rows[0]["result"])
                result = "draw" if won is None else "win" if won == board.side else "loss"
                event = Event(name, result, any(later.reward for later in game[ply + 2 : ply + 7 : 2]))
                for view, context in game[ply].contexts.items():
                    events[board.side, view, context][game[ply].activities[view]].append(event)
                if (board.side, forces(board)) not in seen:
                    seen.add((board.side, forces(board)))
                    following = [*milestones_from(game, ply, ply), result][0]
                    events[board.side, "milestones", forces(board)][following].append(event)
        return events

    def replay(self, side: str, net: str, trace: list[str]) -> tuple[int, set[str]]:
        """How much of the trace fits the net, and what is enabled after all of it."""
        path = (
            self.folder.parents[2]
            / "figures"
            / self.folder.parent.name
            / self.folder.name
            / f"{side}-{net}.pnml"
        )
        steps, initial = _read_net(path)

        def fired(markings: set[frozenset], label: str | None) -> set[frozenset]:
            wanted = [(ins, outs) for name, ins, outs in steps if name == label]
            return {marking - ins | outs for marking in markings for ins, outs in wanted if ins <= marking}

        def closed(markings: set[frozenset]) -> set[frozenset]:
            fresh = markings
            while fresh := fired(fresh, None) - markings:
                markings = markings | fresh
                if len(markings) > _MOST_MARKINGS:
                    raise TooDeepError
            return markings

        markings = closed({initial})
        for fitted, activity in enumerate(trace):
            if not (markings := closed(fired(markings, activity))):
                return fitted, set()
        return len(trace), {
            name for name, ins, _ in steps if name and any(ins <= marking for marking in markings)
        }


@dataclass
class LogChecker:
    """`check` passes a claim to the method that is named after its kind."""

    recount: Recount
    start: Board
    past: list[str]  # the moves from `start` to the position that was asked about

    def check(self, claim: Claim) -> None:
        getattr(self, claim["kind"].replace("-", "_"))(claim)

    def _logged(self, claim: Claim, line: list[str]) -> tuple[Turn, dict[str, list[Event]]]:
        """The last move of the line, and all that was logged in its context."""
        last, view = turn(self.start, self.past + line), claim["view"]
        require(last.contexts[view] == claim.get("context", ""), "the context is another")
        require(walk(self.start, self.past + line)[-2].side == claim["side"], "it is the other side's move")
        return last, self.recount.events[claim["side"], view, last.contexts[view]]

    def _option(self, claim: Claim, line: list[str], option: Claim) -> None:
        last, logged = self._logged(claim, [*line, option["move"]])
        events = logged.get(last.activities[claim["view"]], [])
        recounted = (
            last.activities[claim["view"]],
            last.reward,
            len(events),
            sum(event.paid for event in events),
        )
        require(
            recounted == tuple(option[name] for name in ("activity", "reward", "times", "paid")),
            f"it is {recounted}",
        )

    def _menu(self, claim: Claim, line: list[str]) -> None:
        for option in claim["options"]:
            self._option(claim, line, option)
        allowed = {}
        for move in moves(walk(self.start, self.past + line)[-1]):
            last, logged = self._logged(claim, [*line, move])
            if logged.get(last.activities[claim["view"]]):
                allowed[move] = last.activities[claim["view"]]
        if claim["net"]:
            game = turns(self.start, self.past + line)
            trace = [earlier.activities["paper"] for earlier in game[len(game) % 2 :: 2]]
            fitted, enabled = self.recount.replay(claim["side"], "paper-inductive", trace)
            allowed = {move: name for move, name in allowed.items() if fitted < len(trace) or name in enabled}
        require(set(allowed) == {option["move"] for option in claim["options"]}, f"the options are {allowed}")

    def _watched(self, line: list[str]) -> tuple[Replay, int]:
        """The game up to the end of the line, and the ply that comes next."""
        return self.recount.watched(self.start.fen(), self.past + line), len(self.past + line)

    def _chances(self, line: list[str], stated: list[Claim]) -> dict[str, float]:
        """The true chances, once the stated ones are found to be the highest of them, in order."""
        game, ply = self._watched(line)
        true = game.chances(ply)
        for entry, chance in zip(stated, sorted(true.values(), reverse=True), strict=False):
            close = max(abs(entry["chance"] - figure) for figure in (chance, true[entry["move"]])) < 1e-4
            require(close, f"the chances are {true}")
        return true

    def chances(self, claim: Claim, line: list[str] | None = None) -> None:
        true = self._chances(line or [], claim["chances"])
        require(sorted(true) == sorted(entry["move"] for entry in claim["chances"]), "a move is missing")

    def likely_replies(self, claim: Claim) -> None:
        require(
            walk(self.start, self.past + claim["line"])[-1].side == claim["side"], "the other side replies"
        )
        self.chances(claim, claim["line"])

    def likely_answer(self, claim: Claim) -> None:
        if "answer" in claim:
            require(claim["line"][-2:] == [claim["reply"], claim["answer"]["move"]], "the line is another")
            self._chances(claim["line"][:-1], [claim["answer"]])

    def mode(self, claim: Claim) -> None:
        game, ply = self._watched([])
        places = [game.model["places"][index] for index in sorted(game.marked(ply))]
        modes = [place["name"] for place in places if place["habits"]]
        require(claim.get("modes", []) == modes, f"the modes are {modes}")

    def habit(self, claim: Claim) -> None:
        (game, ply), name = self._watched([]), (claim["habit"], claim.get("mode"))
        found = [one for one in game.weighings(ply) if (one.habit["text"], one.mode) == name]
        require(bool(found), "the model has no such habit")
        (habit, _, values), chances, pair = found[0], game.chances(ply), (claim["favoured"], claim["rival"])
        gap = habit["weight"] * (values[pair[0]] - values[pair[1]])
        require(gap > 0 and abs(gap - claim["log_odds"]) < 1e-3, f"it adds {gap} to the log-odds")
        require(chances[pair[0]] > chances[pair[1]], "the rival is as likely")
        require(claim["line"] == [max(pair, key=values.__getitem__)], "the habit speaks of the other move")
        counts = self.recount.habit_figures[name]
        stated = claim["occasions"], claim["played"], claim["by_chance"]
        require(
            all(abs(a - b) < 0.06 for a, b in zip(stated, counts, strict=True)), f"its counts are {counts}"
        )

    def advice(self, claim: Claim) -> None:
        require(
            claim["options"][0]["reward"] == max(option["reward"] for option in claim["options"]),
            "one earns more",
        )
        self._menu(claim, [])

    def allowed(self, claim: Claim) -> None:
        self._menu(claim, [])

    def forecast(self, claim: Claim) -> None:
        require(
            claim["options"][0]["times"] == max(option["times"] for option in claim["options"]),
            "one is commoner",
        )
        self._menu(claim, claim["line"])

    def sequel(self, claim: Claim) -> None:
        if "answer" in claim:
            self._option(claim, claim["line"][:-1], claim["answer"])
        if "times" in claim:
            line = claim["line"][:-1] if "answer" in claim else claim["line"]
            reply, enemy = turn(self.start, self.past + line), "white" if claim["side"] == "red" else "red"
            logged = [
                self.recount.events[enemy, view, reply.contexts[view]].get(name, [])
                for view, name in reply.activities.items()
            ]
            require(claim["times"] in map(len, logged), "the reply was logged another number of times")

    def record(self, claim: Claim) -> None:
        last, logged = self._logged(claim, claim["line"])
        events = logged.get(last.activities[claim["view"]], [])
        require(claim["activity"] == last.activities[claim["view"]], "the activity is another")
        require(
            (claim["times"], claim["among"]) == (len(events), sum(map(len, logged.values()))), "miscounted"
        )
        self._outcomes(claim, events)

    def _outcomes(self, claim: Claim, events: list[Event]) -> None:
        results = _results(events)
        require(claim.get("results") == (results if events else None), f"the results are {results}")
        games = sum(results.values())
        require(("interval" in claim["text"]) == (games >= 10), "a rate is given for ten games or more")
        if games >= 10:
            rate, low, high = (
                int(figure) / 100
                for figure in re.search(r"of (\d+)% .* (\d+)% to (\d+)%", claim["text"]).groups()
            )
            # Wilson's interval holds the rates from which the observed one is within 1.96 standard errors.
            near = [
                p / 1000
                for p in range(1001)
                if (results["wins"] / games - p / 1000) ** 2 <= 1.96**2 * p * (1000 - p) / 1e6 / games
            ]
            require(
                max(abs(rate - results["wins"] / games), abs(low - near[0]), abs(high - near[-1])) < 0.0065,
                "a rate is off",
            )

    def outlook(self, claim: Claim) -> None:
        logged = self.recount.events[claim["side"], "milestones", forces(walk(self.start, self.past)[-1])]
        require(
            dict(claim["milestones"]) == {name: len(events) for name, events in logged.items()}, "miscounted"
        )
        self._outcomes(claim, [event for events in logged.values() for event in events])

    def scope(self, claim: Claim) -> None:
        setting = next(
            entry for entry in self.recount.plan["settings"] if entry["name"] == self.recount.folder.name
        )
        require(claim["played"] == self.recount.plan["games"], "the study has another number of games")
        require(claim["played_by"] == setting["agents"][claim["side"]], "another agent played")
        require(self.start.must_capture == (self.recount.plan["rules"] == "english"), "it had other rules")

    def backoff(self, claim: Claim) -> None:
        line = claim.get("line", [])
        if claim["cause"] == "no history":
            return require(self.start.fen() != self.recount.plan["start"], "the game is known")
        for move in moves(walk(self.start, self.past + line)[-1]):
            last = turn(self.start, [*self.past, *line, move])
            require(
                not self.recount.events[claim["side"], "paper", last.contexts["paper"]].get(
                    last.activities["paper"]
                ),
                "seen",
            )
        return None

    def no_evidence(self, claim: Claim) -> None:
        board, plan = walk(self.start, self.past)[-1], self.recount.plan
        absent = {
            "rules": board.must_capture != (plan["rules"] == "english"),
            "pieces": board.cells.count(".") < Board.read(plan["start"]).cells.count("."),
            "history": self.start.fen() != plan["start"],
            "activities": claim["side"] != board.side
            or not any(
                self.recount.events[board.side, "intent", ""].get(intent(board, move))
                for move in moves(board)
            ),
        }
        require(absent[claim["cause"]], "there is evidence")
