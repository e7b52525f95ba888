"""Claims about a study's games and the models mined from them. Each figure can be recounted from moves.csv."""

from dataclasses import dataclass, field
from typing import ClassVar, Literal, NamedTuple

from whymove.analysis.claims.base import Claim, Part, Source
from whymove.common.intervals import wilson
from whymove.common.wording import counted, listed, number, some
from whymove.records.counts import SOON

_LISTED = 4
_RATED_GAMES = 10  # Of fewer games, a rate says nothing that the counts do not.


class Option(NamedTuple):
    """A legal move, the activity that it would be logged as, and that activity's record."""

    move: str
    activity: str
    reward: int
    times: int
    paid: int  # the times after which the side earned points in its next `SOON` moves

    @property
    def promise(self) -> tuple[int, float, int]:
        """The sort key: the reward, then a lower bound on how often points soon followed, which discounts luck."""
        return self.reward, round(wilson(self.paid, self.times).low, 9), self.times

    def record(self) -> str:
        return f"{self.paid:,} of {counted(self.times, 'case')}"


class Results(NamedTuple):
    wins: int
    draws: int
    losses: int

    def words(self, side: str) -> str:
        results = f"{side} won {self.wins:,}, drew {self.draws:,} and lost {self.losses:,}"
        if sum(self) < _RATED_GAMES:
            return results
        share, low, high = wilson(self.wins, sum(self))
        return f"{results}, a win rate of {share:.0%} (95% interval {low:.0%} to {high:.0%})"


@dataclass(frozen=True, kw_only=True)
class Mined(Claim):
    part: ClassVar[Part] = "study"

    source: Source = "model"
    side: str  # whose log


@dataclass(frozen=True, kw_only=True)
class Scope(Mined):
    """Whose games the other claims of the model are about."""

    kind = "scope"

    study: str
    games: int
    played: int  # the games of the study, of which the first `games` are counted
    played_by: str
    asked: str | None = None  # the agent that is being explained, which is the one that played

    def words(self) -> str:
        games = (
            counted(self.played, "game") if self.games == self.played else f"the first {self.games:,} games"
        )
        if self.asked:
            return f"study {self.study} has {games} of this agent as {self.side}"
        return f"the evidence is study {self.study}: {games} with {self.played_by.partition(':')[0]} as {self.side}"


@dataclass(frozen=True, kw_only=True)
class NoEvidence(Mined):
    kind = "no-evidence"

    study: str
    cause: Literal["rules", "pieces", "activities", "history"]
    rules: str | None = None  # of the study

    def words(self) -> str:
        return {
            "rules": f"study {self.study} has no evidence on this: it was played under {self.rules} rules",
            "pieces": f"study {self.study} has no evidence on this: its games never have so many pieces",
            "activities": f"the model has no evidence here: {self.side} never made such a move in study {self.study}",
            "history": "the game is not known from the study's start, so the model replays it from the FEN",
        }[self.cause]


@dataclass(frozen=True, kw_only=True)
class Backoff(Mined):
    kind = "backoff"

    view: str
    cause: Literal["no history", "unseen"]

    def words(self) -> str:
        cause = {
            "no history": "they need a game from the study's start, for the piece numbers and the last move",
            "unseen": f"no reply that {self.side} was seen to make to this move is legal here",
        }[self.cause]
        used = (
            "the games that reached this very position"
            if self.view == "position"
            else f"the coarser view {self.view}"
        )
        return f"the paper's labels have no evidence here ({cause}), so this backs off to {used}"


@dataclass(frozen=True, kw_only=True)
class TrackRecord(Mined):
    """How often the side made such a move in this context, and how those games ended."""

    kind = "record"

    enemy: str = field(repr=False)
    view: str  # `paper`, a coarser view, or `position`, whose activities are the moves in one position
    context: str
    activity: str
    times: int
    among: int  # all of the side's moves in this context
    results: Results | None = None

    def words(self) -> str:
        move, among = self.name(self.line[0]), counted(self.among, "case")
        did = f"in {f'{self.times:,}' if self.times else 'none'} of {among}"
        if self.view == "position":
            text = f"from this position, {self.side} played {move} {did}"
        elif self.view == "paper":
            reply = _reply(self.activity, self.context)
            text = f'{_after(self.enemy, self.context)}, {self.side} replied "{reply}", as {move} does, {did}'
        else:
            text = f'{self.side} made a move of the kind of {move} ("{self.activity}") {did}'
        if not self.results:
            return text
        return f"{text}. In {counted(sum(self.results), 'such game')} {self.results.words(self.side)}"


def _reply(activity: str, context: str) -> str:
    """An activity without the enemy's move, with which the paper's labels begin."""
    return activity.removeprefix(context).split(maxsplit=1)[1] if context else activity


def _after(enemy: str, context: str) -> str:
    return "at the start" if context == "start" else f'after {enemy}\'s "{context}"'


@dataclass(frozen=True, kw_only=True)
class Menu(Mined):
    """The legal moves for which a view has evidence in this context."""

    enemy: str = field(repr=False)
    view: str
    context: str
    options: tuple[Option, ...]  # the most promising first
    net: bool = False  # the mined net enables each of them at this point of the game
    ruled: bool = False  # only the moves that the decision rules leave

    @property
    def offered(self) -> str:
        """The clause that says where the options come from, as in `that the net allows after white's "2 down-left"`."""
        if self.ruled:
            return "that the mined rules leave"
        if self.view == "paper":
            return f"that the {'net allows' if self.net else 'log shows'} {_after(self.enemy, self.context)}"
        return (
            "logged in this position" if self.view == "position" else f"of a kind that {self.side} has played"
        )


@dataclass(frozen=True, kw_only=True)
class Advice(Menu):
    """How the move `line[0]` stands among the options, by what earns the most now or soonest."""

    kind = "advice"
    part = "answer"

    played: bool = False  # the question is why the agent played the move

    def words(self) -> str:
        if self.played and self.options[0].move != self.line[0]:
            return f"the model does not account for it: {self._standing()}"
        return self._standing()

    def _standing(self) -> str:
        best, *rest = self.options
        own = next((option for option in self.options if option.move == self.line[0]), None)
        if own is None:
            return f"{self.subject} is not among the moves {self.offered}; the model recommends {self.name(best.move)}"
        if own is not best:
            return self._beaten(own, best)
        if not rest:
            earns = f", and it earns {counted(best.reward, 'point')} now" if best.reward else ""
            return f"{self.subject} is the only legal move {self.offered}{earns}"
        among = f"of the {number(len(self.options))} moves {self.offered}"
        rival = next((option for option in rest if option.promise != best.promise), None)
        if rival is None:
            return f"{self.subject} is one {among}, which the model cannot tell apart"
        if best.reward > rival.reward:
            return f"{self.subject} earns {counted(best.reward, 'point')} now, the most {among}"
        if not best.paid:
            return f"{self.subject} is the most played {among}, none of which has led to points within {SOON} moves"
        return f"{self.subject} is the surest to earn soon {among}: {_followed(best)}"

    def _beaten(self, own: Option, best: Option) -> str:
        rival = self.name(best.move)
        if own.reward < best.reward:
            points = counted(own.reward, "point") if own.reward else "no points"
            return f"{self.subject} earns {points} now, while {rival} earns {best.reward}"
        if own.promise == best.promise:
            return f"the model cannot tell {self.subject} from {rival}: their records are the same"
        if not best.paid:
            plays = f"{counted(own.times, 'time')}, against {best.times:,}"
            return (
                f"{self.subject} was played less often than {rival} ({plays}), and neither led to points soon"
            )
        return f"{self.subject} is less sure to earn soon than {rival}: {_followed(own)}, against {best.record()}"


def _followed(option: Option) -> str:
    return f"points followed within {SOON} moves in {option.record()}"


@dataclass(frozen=True, kw_only=True)
class Allowed(Menu):
    kind = "allowed"
    part = "answer"

    def words(self) -> str:
        def entry(option: Option) -> str:
            label = "" if self.view == "position" else f'"{_reply(option.activity, self.context)}", '
            return f"{option.move} ({label}{counted(option.times, 'time')})"

        if len(self.options) == 1:
            return f"the one move {self.offered} is {entry(self.options[0])}"
        more = [f"{number(len(self.options) - _LISTED)} more"] if self.options[_LISTED:] else []
        return f"the moves {self.offered} are {listed([*map(entry, self.options[:_LISTED]), *more])}"


@dataclass(frozen=True, kw_only=True)
class Forecast(Menu):
    """The enemy's replies at the end of `line`, the most often logged first. `side` is the enemy."""

    kind = "forecast"
    part = "answer"

    def words(self) -> str:
        opening, reply = (
            f"after {' '.join(self.line)}, expect {self.name(self.options[0].move)}",
            self.options[0],
        )
        if len(self.options) == 1:
            return f"{opening}: it is {self.side}'s only reply {self.offered}"
        among = f"{self.side}'s {some(len(self.options), 'reply')} {self.offered}"
        most = "the most played" if reply.times > self.options[1].times else "played as often as any"
        return f"{opening}: it is {most} of {among}"


@dataclass(frozen=True, kw_only=True)
class Sequel(Mined):
    """An enemy reply, and the model's answer to it. `line` ends with these, or with the reply alone."""

    kind = "sequel"
    part = "branch"

    reply: str
    continues: tuple[str, ...] = ()  # the enemy's further moves, where the reply keeps the turn
    times: int | None = None  # that the enemy was seen to make such a reply
    answer: Option | None = None
    view: str | None = None  # that the answer comes from
    context: str | None = None
    over: bool = False

    def words(self) -> str:
        opening = f"if {self.name(self.reply)}" + (
            f" (its kind was logged {counted(self.times, 'time')})" if self.times else ""
        )
        if self.continues:
            opening += f" and then {' '.join(self.continues)}"
        if self.answer is None:
            return (
                f"{opening}, {'the game is over' if self.over else 'the model has no evidence on an answer'}"
            )
        why = (
            f"it earns {counted(self.answer.reward, 'point')} now"
            if self.answer.reward
            else _followed(self.answer)
        )
        by = {"paper": "", "position": " (backing off to this very position)"}.get(
            str(self.view), f" (backing off to the coarser view {self.view})"
        )
        return f"{opening}, answer {self.name(self.answer.move)}: {why}{by}"


@dataclass(frozen=True, kw_only=True)
class Outlook(Mined):
    """Where the games went in which the side was to move with the same men and kings."""

    kind = "outlook"

    forces: str
    milestones: tuple[tuple[str, int], ...]  # the next one, and in how many games
    results: Results

    def words(self) -> str:
        following = listed(f'"{name}" in {games:,}' for name, games in self.milestones)
        reached = f"{self.side} was to move with this material in {counted(sum(self.results), 'game')}"
        return f"{reached}. The next milestone was {following}; {self.results.words(self.side)}"
