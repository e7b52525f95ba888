"""Claims about what a study's behaviour model expects of its agent."""

from dataclasses import dataclass
from typing import NamedTuple

from whymove.analysis.claims.model import Mined
from whymove.common.wording import counted, listed, number, percent

_LISTED = 4


class Chance(NamedTuple):
    """The model's probability of a legal move."""

    move: str
    chance: float


@dataclass(frozen=True, kw_only=True)
class Weighed(Mined):
    chances: tuple[Chance, ...]  # of every legal move, the likeliest first

    def _listed(self, chances: list[Chance]) -> str:
        parts = [f"{percent(chance)} for {self.name(move)}" for move, chance in chances[:_LISTED]]
        if rest := chances[_LISTED:]:
            others = "the other move" if len(rest) == 1 else f"the other {number(len(rest))} together"
            parts.append(f"{percent(sum(one.chance for one in rest))} for {others}")
        return listed(parts)


@dataclass(frozen=True, kw_only=True)
class Chances(Weighed):
    """How likely the move `line[0]` is, beside the others."""

    kind = "chances"

    def words(self) -> str:
        own = dict(self.chances)[self.line[0]]
        others = [one for one in self.chances if one.move != self.line[0]]
        level = [one.move for one in others if one.chance == own]
        if own < others[0].chance:
            standing = f"{self.subject} a chance of {percent(own)} of being played"
        elif len(level) == len(others):
            return f"the model has no preference here: it gives each legal move a chance of {percent(own)}"
        elif level:
            peers = self.name(*level) if len(level) < _LISTED else f"{number(len(level))} other moves"
            standing = (
                f"{self.subject} the highest chance of being played, {percent(own)}, level with {peers}"
            )
            others = others[len(level) :]
        else:
            standing = f"{self.subject} the highest chance of being played, {percent(own)}"
        return f"the model gives {standing}, against {self._listed(others)}"


@dataclass(frozen=True, kw_only=True)
class CurrentMode(Mined):
    """The places with habits that hold a token, after replaying the game so far."""

    kind = "mode"

    modes: tuple[str, ...] = ()

    def words(self) -> str:
        if not self.modes:
            return "the agent is in none of the modes in which it has further habits"
        return f"the agent is in {listed(f'the mode that holds {mode}' for mode in self.modes)}"


@dataclass(frozen=True, kw_only=True)
class HabitAtWork(Mined):
    """A habit that makes one move likelier than another. `line[0]` is the one that the habit speaks of."""

    kind = "habit"

    habit: str
    mode: str | None = None  # in which alone it holds
    favoured: str
    rival: str
    log_odds: float | None = None  # that it adds to `favoured` over `rival`; None if it rules `rival` out
    occasions: int | None = (
        None  # the mined decisions in which only some legal moves were of the habit's kind
    )
    played: int | None = None  # those in which the agent played one
    by_chance: float | None = None  # what a random player's count would be

    def words(self) -> str:
        side = "for" if self.line[0] == self.favoured else "against"
        mode = f" that holds {self.mode}" if self.mode else ""
        text = f'a habit{mode} counts {side} {self.subject}: "{self.habit}"'
        if not self.occasions or self.played is None or self.by_chance is None:
            return text
        record = f"{self.played:,} of {counted(self.occasions, 'occasion')}"
        return f"{text} The studied agent played such a move on {record}; a random one would on {self.by_chance:,.0f}"


@dataclass(frozen=True, kw_only=True)
class LikelyReplies(Weighed):
    """What the agent would play for the enemy at the end of `line`. `side` is the enemy."""

    kind = "likely-replies"
    part = "answer"

    def words(self) -> str:
        after = f"after {' '.join(self.line)}"
        if len(self.chances) == 1:
            return f"{after}, {self.side}'s reply is forced: {self.name(self.chances[0].move)}"
        return f"{after}, if {self.side} plays as the agent does, the chances are {self._listed(list(self.chances))}"


@dataclass(frozen=True, kw_only=True)
class LikelyAnswer(Mined):
    """An enemy reply, and the likeliest answer. `line` ends with these, or with a reply that ends the game."""

    kind = "likely-answer"
    part = "branch"

    reply: str
    continues: tuple[str, ...] = ()  # the enemy's further moves, where the reply keeps the turn
    answer: Chance | None = None

    def words(self) -> str:
        more = f" and then {' '.join(self.continues)}" if self.continues else ""
        if self.answer is None:
            return f"if {self.name(self.reply)}{more}, the game is over"
        move, chance = self.answer
        return (
            f"if {self.name(self.reply)}{more}, the likeliest answer is {self.name(move)} ({percent(chance)})"
        )
