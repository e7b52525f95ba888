"""Looking a position up in a study: its counts, its nets and its decision rules."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from checkers.facts import INTENTS, facts_of
from checkers.move import Move
from checkers.position import Position
from checkers.rules import Side
from mining.rules import Rulebook
from whymove.agents.rules import Verdict, judge
from whymove.analysis.explain.claims.base import Claim
from whymove.analysis.explain.claims.model import (
    Backoff,
    NoEvidence,
    Option,
    Outlook,
    Record,
    Results,
    Ruling,
    Scope,
    Standing,
    ViewName,
)
from whymove.games.checkers.labels import material_intent_label, paper_label
from whymove.records.counts import Counts, Tally, counted_games, read_counts
from whymove.records.study import Setting

if TYPE_CHECKING:
    from mining.replay import Replayer

RULES = "rules.json"


class Reading(NamedTuple):
    """A position as one view sees it."""

    view: ViewName
    context: str
    activities: dict[Move, str]  # of every legal move
    tallies: dict[str, Tally]  # of every activity logged in this context
    net: bool = False  # the tallies are only of activities that the mined net enables now
    left: tuple[Move, ...] = ()  # if the decision rules have narrowed the choice, the moves that they leave

    @property
    def options(self) -> tuple[Option, ...]:
        """The legal moves for which there is evidence, the most promising first."""
        known = [
            Option(str(move), activity, move.reward, *self.tallies[activity][:2])
            for move, activity in self.activities.items()
            if activity in self.tallies and (not self.left or move in self.left)
        ]
        return tuple(sorted(known, key=lambda option: option.promise, reverse=True))

    @property
    def menu(self) -> dict[str, Any]:
        return {
            "view": self.view,
            "context": self.context,
            "options": self.options,
            "net": self.net,
            "ruled": bool(self.left),
        }


@dataclass(frozen=True)
class Evidence:
    setting: Setting
    counts: Counts
    position: Position
    game: tuple[Position, ...]  # from the first position to this one; empty if that is not known

    @classmethod
    def of(cls, setting: Setting, position: Position, game: tuple[Position, ...]) -> "Evidence | NoEvidence":
        start, name = setting.study.start, f"{setting.study.name}/{setting.name}"
        if start.rules != position.rules:
            return NoEvidence(side=position.side, study=name, cause="rules", rules=start.rules.name)
        if len(position.pieces()) > len(start.pieces()):
            return NoEvidence(side=position.side, study=name, cause="pieces")
        return cls(setting, read_counts(setting), position, game)

    def after(self, move: Move | str) -> "Evidence":
        position = self.position.play(move)
        return Evidence(self.setting, self.counts, position, (*self.game, position) if self.game else ())

    @property
    def side(self) -> Side:
        return self.position.side

    @property
    def study(self) -> str:
        return f"{self.setting.study.name}/{self.setting.name}"

    @cached_property
    def from_start(self) -> bool:
        """Whether the game is known from the study's start on."""
        return bool(self.game) and self.game[0].setup == self.setting.study.start.setup

    @property
    def numbered(self) -> bool:
        """Whether the pieces have the study's numbers. Of a position that was played into, that is taken on trust."""
        return self.from_start or not self.game

    def readings(self, by_net: bool = False) -> Iterator[Reading]:
        """The position in each view, from the paper's to the coarsest."""
        position, moves = self.position, self.position.legal_moves()
        if self.numbered:
            labels = {move: _paper_activity(position, move) for move in moves}
            reading = self._reading(
                "paper", self.setting.study.game.labels(None).cue(position), labels.__getitem__
            )
            if by_net and (enabled := self._enabled()):
                allowed = {name: tally for name, tally in reading.tallies.items() if name in enabled}
                yield reading._replace(tallies=allowed, net=True)
            yield reading
        yield self.here
        facts = facts_of(position)
        intents = {move: INTENTS[facts[move].intent] for move in moves}
        stances = {move: material_intent_label(facts[move].lead, intents[move]) for move in moves}
        # These views know little of the board, so the rules narrow the choice first.
        left = self.verdict.best if self.verdict and len(self.verdict.best) < len(moves) else ()
        yield self._reading("material-intent", "", stances.__getitem__)._replace(left=left)
        yield self._reading("intent", "", intents.__getitem__)._replace(left=left)

    @cached_property
    def verdict(self) -> Verdict | None:
        """What the decision rules make of the moves, if the study has any for this side."""
        path = self.setting.folder / RULES
        if self.side not in self.setting.study.plan.sides or not path.is_file():
            return None
        return judge(self._rulebook, self.position)

    @property
    def _rulebook(self) -> Rulebook:
        path = (self.setting.folder / RULES).resolve()
        return _load_rules(path, path.stat().st_mtime_ns)

    def ruling(self, move: Move) -> list[Claim]:
        if not self.verdict or not (rule := self.verdict.rule_for(move)):
            return []
        figures: dict[str, Any] = {
            "support": rule.support,
            "confidence": rule.confidence,
            "chance": rule.chance,
        }
        number, favours = self._rulebook.rules.index(rule) + 1, move in self.verdict.best
        return [
            Ruling(
                side=self.side, line=(str(move),), number=number, rule=rule.text, favours=favours, **figures
            )
        ]

    @cached_property
    def here(self) -> Reading:
        return self._reading("position", self.position.fen(), str)

    @cached_property
    def finest(self) -> Reading | None:
        """The first reading that has evidence on a legal move."""
        return next((reading for reading in self.readings(by_net=True) if reading.options), None)

    def _reading(self, view: ViewName, context: str, activity: Callable[[Move], str]) -> Reading:
        activities = {move: activity(move) for move in self.position.legal_moves()}
        return Reading(view, context, activities, self.counts.after(self.side, view, context))

    def _enabled(self) -> frozenset[str]:
        """What the paper's net allows next. A game that is unknown, or has left the net, may be anywhere in it."""
        replayer = self._replayer("paper", "inductive")
        if replayer is None:
            return frozenset()
        steps = [
            (before, after.last_move) for before, after in pairwise(self.game) if before.side == self.side
        ]
        standing = replayer.after([_paper_activity(before, move) for before, move in steps if move])
        return frozenset(standing.enabled if self.game and standing.fits else replayer.net.activities)

    def _replayer(self, view: str, miner: str) -> "Replayer | None":
        path = self.setting.net_path(self.side, view, miner).resolve()
        return _load_net(path, path.stat().st_mtime_ns) if path.is_file() else None

    def scope(self, asked: str | None) -> Scope:
        games: dict[str, Any] = {
            "games": counted_games(self.setting),
            "played": self.setting.study.plan.games,
        }
        return Scope(
            side=self.side, study=self.study, played_by=self.setting.agents[self.side], asked=asked, **games
        )

    def nothing(self, cause: Any) -> NoEvidence:
        return NoEvidence(side=self.side, study=self.study, cause=cause)

    def backoff(self, reading: Reading, line: tuple[str, ...] = ()) -> list[Claim]:
        if reading.view == "paper":
            return []
        return [
            Backoff(
                side=self.side,
                line=line,
                view=reading.view,
                cause="unseen" if self.numbered else "no history",
            )
        ]

    def record(self, reading: Reading, move: Move) -> Record:
        tallies = (
            self.counts.after(self.side, reading.view, reading.context) if reading.net else reading.tallies
        )
        tally = tallies.get(reading.activities[move], Tally())
        return Record(
            side=self.side,
            line=(str(move),),
            view=reading.view,
            context=reading.context,
            activity=reading.activities[move],
            times=tally.times,
            among=sum(other.times for other in tallies.values()),
            results=Results(tally.wins, tally.draws, tally.losses) if tally.times else None,
        )

    def precedent(self, move: Move) -> list[Claim]:
        """The move's record in this very position, or else after the same move of the enemy."""
        if self.here.tallies:
            return [self.record(self.here, move)]
        paper = next(self.readings())
        return [self.nothing("position"), *([self.record(paper, move)] if paper.tallies else [])]

    def standing(self) -> list[Claim]:
        replayer = (
            self._replayer("milestones", "directly-follows") if self.from_start and self.game[1:] else None
        )
        if replayer is None:
            return []
        trace = milestones(self.game, self.side)
        standing = replayer.after(trace)
        if not standing.exact:
            return []
        own, enemy, kings = self.position.board
        men = {"crown": own & ~kings, "enemy crowns": enemy & ~kings}
        impossible = tuple(name for name in men if name in standing.enabled and not men[name])
        net: dict[str, Any] = {"fitted": standing.fitted, "enabled": standing.enabled}
        return [Standing(side=self.side, trace=trace, impossible=impossible, **net)]

    def outlook(self) -> Claim:
        balance = str(self.setting.study.game.labels(None).forces(self.position.fen(), self.side))
        tallies = self.counts.after(self.side, "milestones", balance)
        if not tallies:
            return self.nothing("forces")
        following = sorted(
            ((name, tally.times) for name, tally in tallies.items()), key=lambda pair: -pair[1]
        )
        total = Tally(*map(sum, zip(*tallies.values(), strict=True)))
        results = Results(total.wins, total.draws, total.losses)
        return Outlook(side=self.side, forces=balance, milestones=tuple(following), results=results)


def milestones(game: tuple[Position, ...], side: Side) -> tuple[str, ...]:
    """An unfinished game in the view of that name."""
    trace = []
    for after in game[1:]:
        move, own = after.last_move, after.side != side
        assert move
        trace += ["capture" if own else "lose a piece"] * bool(move.captured)
        trace += ["crown" if own else "enemy crowns"] * move.crowns
    return tuple(trace)


def _last_move(position: Position) -> tuple[int, str]:
    return (last.piece, last.direction) if (last := position.last_move) else (0, "")


def _paper_activity(position: Position, move: Move) -> str:
    return paper_label(*_last_move(position), move.piece, move.direction, move.reward)


@lru_cache(maxsize=16)
def _load_rules(path: Path, changed: int) -> Rulebook:
    return Rulebook.read(path)


@lru_cache(maxsize=16)
def _load_net(path: Path, changed: int) -> "Replayer":
    # Only an answer that knows the game's history waits for these imports.
    from mining.pnml import read_pnml
    from mining.replay import Replayer

    return Replayer(read_pnml(path))
