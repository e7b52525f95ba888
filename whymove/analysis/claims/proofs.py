"""Claims that a referee or an exhaustive search has established."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from whymove.analysis.claims.base import Claim
from whymove.common.wording import counted, number, percent, some
from whymove_base.verdict import Result

SHOWN_PLIES = 4  # of a line whose point lies far off
_NAMED_MOVES = 3


class Fate(NamedTuple):
    """What a move comes to: its `outcome` if that is proven, and else its forced `gain`, in a game with material."""

    move: str
    outcome: Result | None = None
    gain: int | None = None
    plies: int | None = None

    def words(self, beside: "Fate | None" = None, after: str = "") -> str:
        """`beside` is a move that it is compared with, and `after` the move before it."""
        outdone = beside is not None and (beside.outcome == "win" or (beside.gain or 0) > 0)
        if self.outcome == "draw":
            return "only draws" if outdone else "holds the draw"
        if self.outcome:
            verb = "wins" if self.outcome == "win" else "loses"
            return f"{verb} the game" if beside and not beside.outcome else verb
        if self.gain is None:
            return "has no win that the search can see" if outdone else "is not seen to lose"
        if self.gain > 0 and "x" in after:
            return f"takes {some(self.gain, 'piece')} back"
        if self.gain:
            return f"{'wins' if self.gain > 0 else 'loses'} {some(abs(self.gain), 'piece')}"
        return "gains nothing that the search can see" if outdone else "loses no material"


@dataclass(frozen=True, kw_only=True)
class Established(Claim):
    # A draw rule could cut the play short, so `result` is withheld and the text says so.
    barring_draw: bool = False

    @property
    def exact(self) -> bool:
        """Whether lengths are a referee's, with best play. A search gives only the most that they can be."""
        return self.source not in ("search", "board")

    def pace(self, plies: int | None) -> str:
        """Say how soon the result comes, as in `in 3 moves`."""
        return f"{'in' if self.exact else 'within'} {self.phrasing.length(plies or 0)}"

    def horizon(self, depth: int | None) -> str:
        if depth == 1 and not self.phrasing.alternates:
            return "at once"
        return f"in the next {self.phrasing.length(depth or 0)}"

    def _so(self, moves: list[str], singular: str, several: str) -> str:
        named = self.name(*moves) if len(moves) <= _NAMED_MOVES else f"{number(len(moves))} other moves"
        return f"{singular if len(moves) == 1 else several} {named}"

    def _the_rest(self, moves: tuple[str, ...], singular: str, several: str) -> str:
        if len(moves) > _NAMED_MOVES:
            return f"the other {number(len(moves))} {several}"
        return f"only {self.name(*moves)} {singular}" if len(moves) == 1 else f"{self.name(*moves)} {several}"

    @property
    def longest(self) -> int:
        """The plies of the longest win or loss whose length the text gives."""
        return 0

    @property
    def text(self) -> str:
        if self.barring_draw:
            return super().text[:-1] + ", unless a draw rule ends the game first."
        if self.phrasing.draw_plies and self.longest > self.phrasing.draw_plies:
            return f"{super().text} {self.phrasing.draw_note}"
        return super().text


@dataclass(frozen=True, kw_only=True)
class Shown(Established):
    """A claim that `line` bears out. `Line.evidence` gives its fields."""

    enemy: str
    takes: tuple[str, ...] = ()  # the kind of each piece that the mover takes in `line`
    gives: tuple[str, ...] = ()
    ending: str | None = None  # the reason why the game is over at the end of `line`
    motif: Any = None  # why the loser cannot avoid the loss
    depth: int | None = None  # `material` is forced within so many plies and the captures that follow
    stake: str = field(default="", repr=False)  # `material`, in words: `loses a man`
    story: str = field(default="", repr=False)  # `line` after its first move, in words, if that adds anything


@dataclass(frozen=True, kw_only=True)
class Material(Shown):
    """A move wins or loses pieces, whatever the loser does."""

    kind = "material"

    def words(self) -> str:
        if self.story:
            return f"{self.subject} {self.stake}: {self.story}"
        price = "with nothing in return" if self.line[1:] else "and gives nothing back"
        return f"{self.subject} {self.stake}, {price}"


@dataclass(frozen=True, kw_only=True)
class Decisive(Shown):
    """A move wins or loses the game."""

    kind = "decisive"

    outcome: Literal["win", "loss"]  # on the board; `result` repeats it where no draw rule can interfere
    plies: int  # with best play if a referee says so, and else at most
    only_reply: bool = False  # no other reply than `line[1]` wins for the enemy

    @property
    def longest(self) -> int:
        return self.plies

    def words(self) -> str:
        winning = self.outcome == "win"
        verb, pace = "wins" if winning else "loses", self.pace(self.plies)
        if self.ending:
            ends = f"{self.subject} {verb} {'at once' if _is_at_once(self.outcome, self.plies) else pace}"
            return f"{ends}: {self.story}" if self.story else ends
        finish = f"{'you win' if winning else f'{self.enemy} wins'} {pace}"
        finish += " with best play" if self.exact else " by force"
        if self.material and len(self.line) == 1:
            return f"{self.subject} {self.stake}, and {finish}"
        if self.material:
            how = f"{self.story}. {finish.capitalize()}" if self.story else finish
            return f"{self.subject} {self.stake}, and then the game: {how}"
        if self.only_reply:
            return f"{self.subject} {verb} the game, though only to the reply {self.line[1]}: {finish}"
        start = f", starting with {self.name(self.line[1])}" if len(self.line) > 1 and not winning else ""
        return f"{self.subject} {verb} the game: {finish}{start}"


def _is_at_once(outcome: Result | None, plies: int) -> bool:
    return plies <= (1 if outcome == "win" else 2)


@dataclass(frozen=True, kw_only=True)
class MainLine(Claim):
    """The referee's best play, up to where a long win or loss shows."""

    kind = "main-line"

    winner: str
    crowns_first: str | None = None  # in checkers, where no king is on the board yet
    story: str = field(repr=False)

    def words(self) -> str:
        return f"this takes time to show: {self.story}"


@dataclass(frozen=True, kw_only=True)
class Keeps(Established):
    """Which moves keep the best result that there is. `line[0]` is one of them."""

    kind = "keeps"

    outcome: Result
    best: tuple[str, ...]
    worse: tuple[str, ...]
    plies: int | None = None  # of `line[0]`
    best_plies: int | None = None  # the fastest win or the slowest loss
    follows: bool = False  # the claim before this one has told how the move wins
    by_rule: bool = False  # `line[0]` draws only because a draw rule comes before a win or loss

    @property
    def opening_moves(self) -> tuple[str, ...]:
        return self.best if self.follows else super().opening_moves

    @property
    def longest(self) -> int:
        return 0 if self.follows else (self.best_plies if self.outcome == "loss" else self.plies) or 0

    def words(self) -> str:
        peers, exact = [move for move in self.best if move != self.line[0]], self.exact
        own, top = self.pace(self.plies), self.phrasing.length(self.best_plies or 0)
        unbeaten = self.plies == self.best_plies
        if self.outcome == "loss" and not peers:
            return f"{self.subject} is the only legal move, and it loses {own}"
        if self.outcome == "loss":
            holds = f"{self.subject} holds out longest, for" if unbeaten else "the best defence holds out for"
            return (
                f"the game is lost whatever you play; {holds if exact else 'no move lasts more than'} {top}"
            )
        if self.outcome == "win":
            if not peers and not self.worse:
                return f"{self.subject} is the only legal move" + (
                    "" if self.follows else f", and it wins {own}"
                )
            if not peers and self.follows:
                return "no other move wins"
            if not peers:
                return f"{self.subject} is the only move that wins, {own}"
            pace = ", and none is faster" if unbeaten else f", and the fastest takes {top}"
            also = f"{self.name(*peers)} also {'wins' if len(peers) == 1 else 'win'}"
            if len(peers) > _NAMED_MOVES:
                also = f"{number(len(peers))} other moves also win"
            opening = "" if self.follows else f"{self.subject} wins {own}; "
            return f"{opening}{also}{pace if exact else ''}"
        draws = self._draws(peers)
        if self.by_rule:
            return f"{draws}. After {self.name(self.line[0])}, {self.phrasing.draw_rules} comes before any forced win"
        return draws

    def _draws(self, peers: list[str]) -> str:
        if not self.worse and not peers:
            return f"{self.subject} is the only legal move, and it holds the draw"
        if not self.worse:
            every = "both" if len(peers) == 1 else f"all {number(len(self.best))}"
            return f"the moves are equally good: {every} hold the draw"
        if not peers:
            return f"{self.subject} is the only move that holds the draw"
        losers = self._the_rest(self.worse, "loses", "lose")
        return f"{self.subject} holds the draw, as {self._so(peers, 'does', 'do')}; {losers}"


@dataclass(frozen=True, kw_only=True)
class Safe(Established):
    """Which moves do best, as far as the search looked. `line[0]` is one, and none wins anything."""

    kind = "safe"

    gain: int | None  # None in a game without material
    best: tuple[str, ...]
    worse: tuple[str, ...]
    depth: int

    def words(self) -> str:
        peers, move = [move for move in self.best if move != self.line[0]], self.subject
        if not peers and not self.worse:
            return f"{move} is the only legal move, and it {Fate(self.line[0], gain=self.gain).words()}"
        if self.gain is None and not peers:
            return f"{move} does not lose by force {self.horizon(self.depth)}, and every other move loses"
        if self.gain is None and not self.worse:
            return f"no tactic decides here: {_no_result(self.depth)}"
        if (self.gain or 0) < 0:
            return f"every move loses material; {move} keeps the loss to {some(-(self.gain or 0), 'piece')}"
        if not peers:
            return f"{move} is the only move that does not lose material"
        if not self.worse:
            quiet = "nothing you play wins or loses material by force"
            return f"no tactic decides here: {self.horizon(self.depth)}, {quiet}"
        does = "does not lose by force" if self.gain is None else "loses no material"
        safe = f"{move} {does} {self.horizon(self.depth)}, nor {self._so(peers, 'does', 'do')}"
        losers = self._the_rest(self.worse, "loses", "lose")
        return f"{safe}; {losers} {'by force' if self.gain is None else 'material'}"


def _no_result(depth: int | None) -> str:
    return f"a search {counted(depth or 0, 'ply')} deep finds no forced win or loss"


@dataclass(frozen=True, kw_only=True)
class Contrast(Established):
    """The move that was asked about, beside another."""

    kind = "contrast"

    stance: Literal["agent is wrong", "better", "misses", "as good"]
    this: Fate
    other: Fate
    depth: int | None = None  # to which the gains were searched

    @property
    def longest(self) -> int:
        return max(self.this.plies or 0, self.other.plies or 0) if self.stance == "as good" else 0

    def words(self) -> str:
        this, other = self.this.words(self.other), self.other.words(self.this)
        both = f"{self.subject} {this}, while {self.name(self.other.move)} {other}"
        # A piece may be given up for good reasons that lie beyond the horizon.
        proven = self.this.outcome and self.other.outcome and not self.barring_draw
        if self.stance == "agent is wrong":
            return f"the agent {'is' if proven else 'seems to be'} wrong here: {both}"
        if self.stance == "better":
            return f"{'you are right, and the agent is wrong' if proven else 'you seem to be right'}: {both}"
        if self.stance == "misses":
            miss = "lets the win slip" if proven else "misses a chance"
            return f"{self.subject} {miss}: it {this}, while {self.name(self.other.move)} {other}"
        if self.this.plies and self.other.plies:
            own, others = self.pace(self.this.plies), self.pace(self.other.plies)
            opening = (
                "nothing is wrong with" if self.this.outcome == "win" else "the game is lost with or without"
            )
            other = self.name(self.other.move)
            beside = f"as {other} does" if own == others else f"and {other} {others}"
            return f"{opening} {self.subject}: it {self.this.words()} {own}, {beside}"
        if self.this.outcome and self.other.outcome:
            return f"nothing is wrong with {self.subject}: it holds the draw, just as {self.name(self.other.move)} does"
        if self.this.outcome or self.other.outcome:
            return f"no tactic speaks against {self.subject}: it {this}, and {self.name(self.other.move)} {other}"
        like = f"like {self.name(self.other.move)}, it neither wins nor loses by force {self.horizon(self.depth)}"
        return f"no tactic speaks against {self.subject}: {like}"


@dataclass(frozen=True, kw_only=True)
class Prospect(Established):
    """The choice that the enemy faces at the end of `line`."""

    kind = "prospect"

    enemy: str
    best: tuple[str, ...]  # the replies that do best
    worse: tuple[str, ...]
    fate: Fate  # of the first of the best, for the enemy
    depth: int | None = None

    @property
    def longest(self) -> int:
        return (self.fate.plies or 0) if self.fate.outcome == "loss" else 0

    def words(self) -> str:
        return f"after {' '.join(self.line)}, {self._plight()}"

    def _plight(self) -> str:
        enemy, fate, few = self.enemy, self.fate, len(self.best) <= _NAMED_MOVES
        if len(self.best) == 1 and not self.worse:
            ends = {
                "win": ", and it wins",
                "loss": ", and you win",
                "draw": ", and it holds the draw",
                None: "",
            }
            return f"{enemy}'s reply is forced: {self.name(self.best[0])}{ends[fate.outcome]}"
        if fate.outcome == "loss":
            return f"you win against every reply, within {self.phrasing.length(fate.plies or 0, more=True)}"
        if (fate.gain or 0) < 0:
            return f"you win {some(-(fate.gain or 0), 'piece')} or more against every reply"
        if fate.outcome == "win" or fate.gain:
            means = self.name(*self.best, joiner="or") if few else f"any of {number(len(self.best))} replies"
            return f"{enemy} {fate.words(after=self.line[-1])} with {means}"
        loss = "a forced loss" if fate.gain is None else "losing material"
        aim = "hold the draw" if fate.outcome else f"avoid {loss}"
        if not self.worse and not fate.outcome and fate.gain is None:
            return f"no reply stands out: {_no_result(self.depth)}"
        if not self.worse:
            quiet = f"nothing that {enemy} plays wins or loses material by force {self.horizon(self.depth)}"
            return f"every reply lets {enemy} {aim}" if fate.outcome else quiet
        if few and len(self.best) <= len(self.worse):
            return f"{enemy} must find {self.name(*self.best, joiner='or')} to {aim}"
        return f"{enemy} has {number(len(self.best))} ways to {aim}; {self._the_rest(self.worse, 'fails', 'fail')}"


@dataclass(frozen=True, kw_only=True)
class Branch(Established):
    """An enemy reply and the agent's answer. `line` ends with these, or with a reply that ends the game."""

    kind = "branch"
    part = "branch"

    reply: str
    continues: tuple[str, ...] = ()  # the enemy's further moves, where the reply keeps the turn
    share: float | None = None  # of the agent's futures
    answer: Fate | None = None
    only: bool = False  # there are other answers, and all are worse
    better: Fate | None = None  # an answer that beats the agent's
    depth: int | None = None
    winner: str | None = None  # if the reply ends the game

    @property
    def longest(self) -> int:
        return (self.answer.plies or 0) if self.answer and not self.better else 0

    def words(self) -> str:
        likely = "" if self.share is None else f" ({percent(self.share)} of the futures)"
        more = f" and then {' '.join(self.continues)}" if self.continues else ""
        return f"if {self.name(self.reply)}{likely}{more}, {self._advice()}"

    def _advice(self) -> str:
        answer = self.answer
        if answer is None:
            return f"{self.winner} has won" if self.winner else "the game is drawn"
        does = answer.words(self.better, after=self.reply)
        if self.better:
            mended = f"{self.name(self.better.move)} {self.better.words(answer)}"
            return f"the agent would answer {self.name(answer.move)}, which {does}; but {mended}"
        if answer.plies:
            # Other moves do not merely take longer.
            does += "," if self.only and answer.outcome == "win" else ""
            does += " at once" if _is_at_once(answer.outcome, answer.plies) else f" {self.pace(answer.plies)}"
        if answer.outcome == "loss":
            return f"nothing is better than {self.name(answer.move)}, which {does}"
        if (answer.gain or 0) < 0:
            return f"answer {self.name(answer.move)}, which {does}; no move loses less"
        if self.only and not answer.gain:
            return f"answer {self.name(answer.move)}, the only move that {does}"
        return f"answer {self.name(answer.move)}" + (f", which {does}" if answer.plies or answer.gain else "")
