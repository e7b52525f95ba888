"""Claims that rest on experiments: what the agent does under other seeds, and what its futures hold."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from whymove.analysis.claims.base import Claim, Source
from whymove.common.wording import counted, listed, number, percent, plural, sentence
from whymove.games.traits import Trait, Whose

Limit = Literal["time", "fault", "not loaded", "changed"]

CLOSE = 0.02  # on the scale from -1 to 1

_VERBS = {
    "value": ("valued {} higher", "valued {} lower"),
    "prior": ("gave {} the higher prior", "gave {} the lower prior"),
    "visits": ("searched {} more", "searched {} less"),
    "choice": ("chose {}", "passed over {}"),
}
_MORE = {"own": "with more", "enemy": "in which the enemy has fewer", "lead": "with the better lead in"}
_NAMED_MOVES = 2
_USUAL = 0.8  # the share of seeds with which another move is the usual one
_FEW = 20  # futures, below which a count says more than a percentage


class Vote(NamedTuple):
    move: str
    seeds: int


class Share(NamedTuple):
    """How many of some futures have an event."""

    held: int
    futures: int

    def words(self, noun: str = "") -> str:
        if not (self.held or noun):
            return "none"
        if self.futures < _FEW:
            return f"{self.held or 'none'} of {self.futures}{noun and ' '}{noun}"
        share = {0: "none", self.futures: "all"}.get(self.held) or percent(self.held / self.futures)
        return f"{share} of the {noun}" if noun else share


@dataclass(frozen=True, kw_only=True)
class Tried(Claim):
    part = "agent"

    source: Source = "search"

    def when(self, plies: int) -> str:
        """In words, since a figure would run into a square or a move."""
        count, noun = self.phrasing.length(plies).split()
        return "a reply later" if plies == 2 else f"{number(int(count))} {noun} on"


@dataclass(frozen=True, kw_only=True)
class Firmness(Tried):
    """What the agent plays under other seeds."""

    kind = "firmness"

    seeds: tuple[int, ...]
    votes: tuple[Vote, ...]  # the most played first

    def words(self) -> str:
        if len(self.votes) == 1 and self.seeds[1:]:
            return f"under all {len(self.seeds)} other seeds the agent plays {self.name(self.votes[0].move)}"
        first = {*(vote.move for vote in self.votes[:_NAMED_MOVES]), *self._always_named}
        named = (
            self.votes
            if len(self.votes) <= _NAMED_MOVES + 2
            else [one for one in self.votes if one.move in first]
        )
        parts = [f"{self.name(move)} {_times(seeds)}" for move, seeds in named]
        if rest := len(self.seeds) - sum(vote.seeds for vote in named):
            parts.append(f"other moves {_times(rest)}")
        never = [move for move in self._always_named if move not in dict(self.votes)]
        unplayed = f", but never {self.name(*never, joiner='or')}" if never else ""
        return f"under {counted(len(self.seeds), 'other seed')} the agent plays {listed(parts)}{unplayed}"

    @property
    def _always_named(self) -> tuple[str, ...]:
        return ()


def _leads(move: str, gap: float) -> str:
    return f"{move} leads by {max(gap, 0.01):.2f}"


def _times(count: int) -> str:
    """In words, since a figure would run into the move before it."""
    return {1: "once", 2: "twice", 10: "ten times", 11: "eleven times"}.get(count, f"{number(count)} times")


@dataclass(frozen=True, kw_only=True)
class TossUp(Firmness):
    kind = "toss-up"

    move: str  # that it plays under the seed of the question
    rival: str

    @property
    def _always_named(self) -> tuple[str, ...]:
        return self.move, self.rival

    def words(self) -> str:
        is_fluke = self.votes[0].move != self.move and self.votes[0].seeds >= _USUAL * len(self.seeds) > 1
        return f"{'it is a fluke of this seed' if is_fluke else 'it is a toss-up'}: {super().words()}"


class Demands(NamedTuple):
    """What a move asks of both players, by the referee."""

    move: str
    replies: int
    traps: int  # the replies that worsen the enemy's result
    only_moves: int  # the other replies after which just one of several moves keeps the result


@dataclass(frozen=True, kw_only=True)
class Practice(Claim):
    """Of two moves with one result, the first sets a larger share of traps, or else needs fewer only-moves."""

    kind = "practice"

    enemy: str
    first: Demands
    second: Demands
    by: Literal["traps", "only-moves"]

    def words(self) -> str:
        first, second = self.first, self.second
        if self.by == "traps":
            own = f"{first.traps} of {self.enemy}'s {counted(first.replies, 'reply')}"
            other = f"{second.traps or 'none'} of {second.replies} after {self.name(second.move)}"
            fail = "is a mistake" if first.traps == 1 else "are mistakes"
            return f"in practice {self.name(first.move)} sets more traps: {own} {fail}, against {other}"
        own, other = (f"{one.only_moves or 'none'} of {one.replies}" for one in (first, second))
        need = f"you need an only-move after {own} replies, against {other} after {self.name(second.move)}"
        return f"in practice {self.name(first.move)} is easier to play: {need}"


class Concern(NamedTuple):
    """A feature as JSON names it: a trait of the board, or a test of one of a move's facts."""

    words: str
    trait: str | None = None
    fact: str | None = None
    test: str | None = None
    value: float | tuple[float, ...] | None = None
    whose: Whose | None = (
        None  # count of the trait the agent heeds; for `enemy`, it wants the opposite of `wanted`
    )


@dataclass(frozen=True, kw_only=True)
class Concerned(Tried):
    feature: Concern
    wanted: bool  # the agent wants more of it, not less
    basis: str  # what shows its liking: `value`, `prior`, `visits`, `choice`, or `tie` for its choice among equals
    trait: Trait | None = field(default=None, repr=False)


@dataclass(frozen=True, kw_only=True)
class Motive(Concerned):
    """What makes the agent prefer `move` to `rival`, and the event that parts their futures.

    The event is that the count of the feature is at least `bound`, or at most that, once any exchange is over.
    """

    kind = "motive"

    move: str
    rival: str
    whose: Whose  # count; the lead is the mover's less its enemy's
    enemy: str
    plies: int | None  # to which the futures are cut; None takes them to their ends
    bound: int
    at_least: bool
    shares: tuple[Share, Share]
    at_worst: bool | None = None  # the one future of each move is the sound reply that is worst for the count
    counts: tuple[int, ...] = ()  # after each of the two moves, if `at_worst` or `plies` is 1
    after_exchange: bool = False  # one of those is taken after captures
    played_on: bool = False  # the futures are games that the agent played, not those of its search

    def words(self) -> str:
        prefers = f"the agent prefers {self.name(self.move)} to {self.name(self.rival)}"
        return f"{prefers} because {self._because()}. {self._at_once() if self.counts else self._later()}"

    def _because(self) -> str:
        aim = self.trait and (self.trait.more if self.wanted else self.trait.less)
        kind = f"a move that {self.feature.words}"
        if self.basis == "prior":
            return f"its prior {'favours' if aim or self.wanted else 'is against'} {aim or kind}"
        if self.whose == "enemy":
            if aim:
                return f"it wants to stop {self.enemy} {aim}"
            return f"it wants to {f'deny {self.enemy}' if self.wanted else f'drive {self.enemy} to'} {kind}"
        likes = f"it values {aim}" if aim else f"it {'likes' if self.wanted else 'dislikes'} {kind}"
        return f"{likes}, where its values are level" if self.basis == "tie" else likes

    @property
    def _who(self) -> str:
        if self.trait and self.trait.is_shared:
            return "the board"
        return self.enemy if self.whose == "enemy" else "it"

    def _at_once(self) -> str:
        move, rival = self.name(self.move), self.name(self.rival)
        if not self.trait:
            return f"Of the two, only {move if self.wanted else rival} is such a move"
        first, second = self.counts
        exchange = "Once the captures are over, " if self.after_exchange else ""
        exchange = f"If {self.enemy} replies to thwart that, " if self.at_worst else exchange
        if self.whose == "lead":
            lead = f"its lead over {self.enemy} in {self._things(None)}"
            text = f"{exchange}{lead} is {first:+} after {move}, and {second:+} after {rival}"
        else:
            text = f"{exchange}{self._who} has {self._things(first)} after {move}, and {second or 'none'} after {rival}"
        return sentence(text)

    def _later(self) -> str:
        first, second = self.shares
        noun = "trial games" if self.played_on else "futures"
        move, rival = self.name(self.move), self.name(self.rival)
        where = f"in {first.words(noun)} after {move}, and in {second.words()} after {rival}"
        if not self.plies:
            return f"{self._who.capitalize()} ends up with {self._amount()} {where}"
        if self.trait:
            return sentence(f"{self.when(self.plies)}, {self._who} has {self._amount()} {where}")
        return sentence(
            f"within {self.phrasing.length(self.plies)}, {self._who} makes {self._amount()} {where}"
        )

    def event(self, side: str) -> str:
        """The event as a net names it, for the mover `side`."""
        who = side if self._who == "it" else self._who
        if self.at_worst:
            return f"{who} has {self._amount()} after any sound reply"
        if not self.plies:
            return f"{who} ends up with {self._amount()}"
        span = self.phrasing.length(self.plies)
        if self.trait:
            return f"{who} has {self._amount()} after {span}"
        return f"within {span}, {who} makes {self._amount()} (one that {self.feature.words})"

    def _amount(self) -> str:
        if not self.trait and self.at_least and self.bound == 1:
            return "such a move"
        if self.whose != "lead":
            limit = "at least " if self.at_least else "at most " if self.bound else ""
            return limit + self._things(self.bound)
        more, fewer = ("more", "fewer") if self.at_least else ("fewer", "more")
        margin = self.bound if self.at_least else -self.bound
        by = {1: more, 0: f"no {fewer}"}.get(margin)
        by = by or (f"at least {margin} {more}" if margin > 0 else f"at most {-margin} {fewer}")
        return f"{by} {self._things(None)} than {self.enemy}"

    def _things(self, count: int | None) -> str:
        noun, where = (self.trait.noun, self.trait.where) if self.trait else ("such move", "")
        things = plural(noun) if count is None else counted(count, noun) if count else f"no {plural(noun)}"
        return f"{things} {where}".rstrip()


@dataclass(frozen=True, kw_only=True)
class Liking(Concerned):
    """The test of a motive: fresh pairs of lines that differ both in the feature and in the agent's score."""

    kind = "liking"

    alike_in: tuple[Concern, ...]  # the weightier traits, in which the lines of a pair do not differ
    agreeing: int  # the pairs in which the line that it is said to like scores higher
    pairs: int
    weight: float  # what a unit of the feature adds to the agent's score, beside its other concerns
    share: float  # of the gap between the two moves, which that weight accounts for

    def words(self) -> str:
        line = "such a move"
        if self.trait:
            more = _MORE["own" if self.trait.is_shared else self.trait.whose]
            line = f"the position {more} {plural(self.trait.noun)} {self.trait.where}".rstrip()
        liked, disliked = _VERBS.get(self.basis, _VERBS["choice"])
        did = (liked if self.wanted else disliked).format(line)
        return f"in a fresh test it {did} in {self.agreeing} of {counted(self.pairs, 'pair')}"


@dataclass(frozen=True, kw_only=True)
class KeyMove(Tried):
    """The preference hangs on the last move of `line`: the enemy's answer to `rival`, or the follow-up to `move`."""

    kind = "key-move"

    move: str
    rival: str
    enemy: str
    event: str | None = None  # what that move does
    shares: tuple[
        Share, Share
    ]  # of the futures after `move` and after `rival`, those that have it by the same ply
    margin: float  # by which the next best move that the agent tried there is worse for its player
    gap: float  # between the values of `move` and `rival`

    def words(self) -> str:
        *before, key = self.line
        is_reply, (first, second) = before[0] == self.rival, self.shares
        move, rival = self.name(self.move), self.name(self.rival)
        key, between = self.name(key) + (f", which {self.event}" if self.event else ""), before[1:]
        if is_reply:
            after = (
                f"after {' '.join(before)}, {self.enemy} has"
                if between
                else f"{rival} lets {self.enemy} play"
            )
        elif len(between) == 1:
            after = f"it can then meet {self.name(*between)} with"
        else:
            after = f"after {' '.join(before)} it has"
        this, other = (second, first) if is_reply else (first, second)
        where = f"{this.words('futures')} after {rival if is_reply else move}"
        counts = f"That move comes in {where}, and in {other.words()} after {move if is_reply else rival}"
        worth = f"It beats any other there by {self.margin:.2f}; {_leads(move, self.gap)}"
        return f"the agent prefers {move} to {rival} because {after} {key}. {counts}. {worth}"


@dataclass(frozen=True, kw_only=True)
class Square(Tried):
    """The preference hangs on one piece, which is on `square` after `move` and on `instead` after `rival`.

    If a later move brings it to one of those, `line` is the likeliest future as far as that move.
    """

    kind = "square"

    move: str
    rival: str
    side: str  # of the piece
    is_own: bool
    piece: str
    square: int
    instead: int
    plies: int  # to which the futures are cut; any exchange is then played out
    shares: tuple[Share, Share]  # of the futures after each move, those with such a piece on `square`
    worth: (
        float  # the mean rise in the evaluation of those futures when the piece is on `square`, not `instead`
    )
    gap: float  # between the values of `move` and `rival`
    feature: Concern | None = (
        None  # a count that the square changes in the agent's favour, on most of those boards
    )
    wanted: bool | None = None  # the side that has the count wants more of it

    def words(self) -> str:
        move, rival, (first, second) = self.name(self.move), self.name(self.rival), self.shares
        piece = f"a {self.piece}" if self.is_own else f"{self.side}'s {self.piece}"
        wants = f"it wants {piece} on {self.square} rather than {self.instead}"
        wants += f", {self.feature.words}" if self.feature else ""
        worth = f"That square alone is worth {self.worth:.2f} to its evaluation; {_leads(move, self.gap)}"
        prefers = f"the agent prefers {move} to {rival} because {wants}"
        expects = f"it expects {' '.join(self.line)}" if self.line else ""
        if self.plies == 1 or (first.held, second.held) == (first.futures, 0):
            return ". ".join(filter(None, (prefers, expects and sentence(expects)[:-1], worth)))
        shares = f"in {first.words('futures')} after {move}, and in {second.words()} after {rival}"
        later = f"{self.when(self.plies).capitalize()}, {'it' if self.is_own else self.side} has one there {shares}"
        return f"{prefers}. {later}{expects and '; '}{expects}. {worth}"


@dataclass(frozen=True, kw_only=True)
class Steps(Concerned):
    """The test of a square's feature: each step forward of a piece, on some boards, that changes the lead in it."""

    kind = "steps"

    boards: tuple[str, ...]  # the lines that lead to them
    besides: tuple[int, int]  # the squares between which no step is counted
    agreeing: int  # the steps that change the evaluation as the feature would have it
    pairs: int

    def words(self) -> str:
        assert self.trait
        aim, steps = self.trait.more if self.wanted else self.trait.less, counted(self.pairs, "step")
        return f"in a fresh test its evaluation favoured {aim} in {self.agreeing} of {steps} by other pieces"


@dataclass(frozen=True, kw_only=True)
class Foresight(Tried):
    """The evaluation comes to prefer `move` to `rival` only `plies` on. `line` is one's likeliest future."""

    kind = "foresight"

    move: str
    rival: str
    plies: int
    first: tuple[float, float]  # the evaluation after `move` and after `rival`, once any exchange is over
    later: tuple[float, float]  # its mean over the futures after each, cut to `plies`

    def words(self) -> str:
        move, rival, line = self.name(self.move), self.name(self.rival), " ".join(self.line)
        first, later = (own - other for own, other in (self.first, self.later))
        looks, at_once = (
            ("better", f"{-first:.2f} behind") if first < 0 else ("nearly as good", f"{first:.2f} ahead")
        )
        looks, at_once = ("as good", "level") if abs(first) < CLOSE else (looks, at_once)
        turn = "it leads to less" if self.line[0] == self.rival else f"{move} leads to more"
        return (
            f"{rival} looks {looks} at first, but the agent sees that {turn}, as in {line}. "
            f"Its evaluation has {move} {at_once} at once, and {later:.2f} ahead {self.when(self.plies)}"
        )

    @property
    def opening_moves(self) -> tuple[str, ...]:
        return (self.rival,)


@dataclass(frozen=True, kw_only=True)
class HeadStart(Tried):
    """A search without priors gives `move` more visits than `rival`, and ends with no higher value for it."""

    kind = "head-start"

    move: str
    rival: str
    values: tuple[float, float]  # of the two, over all seeds

    def words(self) -> str:
        move, rival, (own, other) = self.name(self.move), self.name(self.rival), self.values
        level = f"higher, {other:+.2f} to {own:+.2f}" if other - own >= CLOSE else "as highly"
        return (
            f"the agent plays {move} only because that looked better early in its search. "
            f"By the end it rates {rival} {level}, but it plays the move that it has searched most"
        )


@dataclass(frozen=True, kw_only=True)
class Unexplained(Tried):
    """No experiment found what makes the agent prefer `move` to `rival`."""

    kind = "unknown"

    move: str
    rival: str
    close: bool = False  # over all seeds, their values differ by less than `CLOSE`
    limit: Limit | None = None  # what cut the experiments short

    def words(self) -> str:
        if self.close and not self.limit:
            alike = f"the agent values {self.name(self.move, self.rival)} almost alike"
            return f"{alike}, and no experiment shows what tips it to {self.name(self.move)}"
        question = f"why the agent prefers {self.name(self.move)} to {self.name(self.rival)}"
        return {
            None: f"no experiment shows {question}",
            "time": f"the time for experiments (--budget) was too short to show {question}",
            "fault": f"a fault of the agent ended the experiments before they could show {question}",
            "changed": f"it takes experiments to show {question}, and the agent has changed since this game",
            "not loaded": f"it takes experiments to show {question}, and its code runs only if you name it (--agent)",
        }[self.limit]


@dataclass(frozen=True, kw_only=True)
class Failure(Tried):
    """The agent's fault in an experiment."""

    kind = "failure"

    message: str

    def words(self) -> str:
        return f"the experiments ended when {self.message}"


class Step(NamedTuple):
    """An event of a plan."""

    side: str
    words: str


@dataclass(frozen=True, kw_only=True)
class Plan(Tried):
    """Events that come in this order, with any others between, in many of the futures after `line`."""

    kind = "plan"

    side: str
    steps: tuple[Step, ...]
    plies: int  # after `line`, within which they come
    share: Share
    played_on: bool = False

    def words(self) -> str:
        sides = ["the agent" if side == self.side else side for side, _ in self.steps]
        told = [
            step.words if side == before else f"{side} {step.words}"
            for before, side, step in zip([None, *sides], sides, self.steps, strict=False)
        ]
        where = self.share.words("games played on" if self.played_on else "futures")
        after = " ".join(self.line) if self.line[1:] else self.name(*self.line)
        return f"in {where} after {after}, {', then '.join(told)}"
