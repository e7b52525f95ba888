"""Claims that the endgame tables or an exhaustive search have established."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from checkers.movegen import DRAW_PLIES
from checkers.rules import Side
from whymove.analysis.explain.claims.base import Claim
from whymove.common.wording import counted, listed, number, percent, pieces, plural, some, winners_moves
from whymove_base.verdict import Result

SHOWN_PLIES = 4  # of a line whose point lies far off
_NAMED_MOVES = 3


class Motif(NamedTuple):
    """How a piece is won: what the loser faces once `plies` moves of the line are played."""

    name: Literal["trap", "fork", "squeeze"]
    plies: int
    squares: tuple[int, ...] = ()
    piece: str | None = None  # "man" or "king", of a trap


class Fate(NamedTuple):
    """What a move comes to: its `outcome` on the board if that is proven, and else its forced gain in pieces."""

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
        if self.gain and self.gain > 0 and "x" in after:
            return f"takes {some(self.gain, 'piece')} back"
        if self.gain:
            return f"{'wins' if self.gain > 0 else 'loses'} {some(abs(self.gain), 'piece')}"
        return "gains nothing that the search can see" if outdone else "loses no material"


@dataclass(frozen=True, kw_only=True)
class Established(Claim):
    # Repetition or the 40-move rule could cut the play short, so `result` is withheld and the text says so.
    barring_draw: bool = False

    @property
    def longest(self) -> int:
        """The plies of the longest win or loss whose length the text gives."""
        return 0

    @property
    def text(self) -> str:
        if self.barring_draw:
            return super().text[:-1] + ", unless a draw rule ends the game first."
        if self.longest > DRAW_PLIES:
            return f"{super().text} Captures or men's moves restart the count of the 40-move rule in time."
        return super().text


@dataclass(frozen=True, kw_only=True)
class Shown(Established):
    """A claim that `line` bears out."""

    enemy: Side
    takes: tuple[str, ...] = ()  # "man" or "king" for each piece that the mover takes in `line`
    gives: tuple[str, ...] = ()
    ending: Literal["no pieces", "no moves"] | None = None  # of the loser, at the end of `line`
    motif: Motif | None = None
    depth: int | None = None  # `material` is forced within so many plies and the captures that follow

    @property
    def taken_at_once(self) -> bool:
        return len(self.line) == 2 and bool(self.gives) and not self.takes

    def stake(self) -> str:
        """`loses a man`. Over several moves the loser may get to choose the piece, so no king is promised."""
        assert self.material
        if self.taken_at_once:
            return f"loses {pieces(self.gives)} to {self.line[1]}"
        noun = "piece" if "king" in self.takes + self.gives else "man"
        return f"{'wins' if self.material > 0 else 'loses'} {some(abs(self.material), noun)}"

    def story(self, winning: bool) -> str:
        """The line after its first move, up to its point."""
        rest = self.line[1:]
        after = f"after {' '.join(rest)}, " if rest else ""
        loser, has = (self.enemy, "has") if winning else ("you", "have")
        if self.taken_at_once and self.ending == "no pieces":
            return f"{rest[0]} takes {_all_of(self.gives)}"
        if self.ending:
            return f"{after}{loser} {has} {'no piece' if self.ending == 'no pieces' else 'no move'} left"
        if self.motif:
            return self._motif_story(self.motif, winning)
        won, lost = (self.takes, self.gives) if winning else (self.gives, self.takes)
        price = (
            f"for {number(len(lost)) if len(set(won + lost)) == 1 else pieces(lost)}"
            if lost
            else "for nothing"
        )
        return f"{after}{'you have' if winning else f'{self.enemy} has'} taken {pieces(won)} {price}"

    def _motif_story(self, motif: Motif, winning: bool) -> str:
        before, end = self.line[1 : motif.plies], self.line[motif.plies :]
        whose = f"{self.enemy}'s" if winning else "your"
        if motif.name == "trap":
            plight = f"{whose} {motif.piece} on {motif.squares[0]} is trapped"
        elif motif.name == "fork":
            plight = f"{whose} pieces on {listed(motif.squares)} are attacked at once"
        else:
            plight = f"{f'{self.enemy} has' if winning else 'you have'} no safe move left"
        return f"{f'''after {' '.join(before)}, ''' if before else ''}{plight} ({' '.join(end)})"


def _all_of(kinds: tuple[str, ...]) -> str:
    noun = kinds[0] if len(set(kinds)) == 1 else "piece"
    if len(kinds) == 1:
        return f"your last {noun}"
    return f"{'both' if len(kinds) == 2 else f'all {number(len(kinds))} of'} your {plural(noun)}"


@dataclass(frozen=True, kw_only=True)
class Material(Shown):
    """A move wins or loses pieces, whatever the loser does."""

    kind = "material"

    def words(self) -> str:
        if len(self.line) == 1:
            return f"{self.subject} takes {pieces(self.takes)}, and gives nothing back"
        if self.taken_at_once:
            return f"{self.subject} {self.stake()}, with nothing in return"
        return f"{self.subject} {self.stake()}: {self.story((self.material or 0) > 0)}"


@dataclass(frozen=True, kw_only=True)
class Decisive(Shown):
    """A move wins or loses the game."""

    kind = "decisive"

    outcome: Literal["win", "loss"]  # on the board; `result` repeats it where no draw rule can interfere
    plies: int  # with best play if the tables say so, and else at most
    only_reply: bool = False  # no other reply than `line[1]` wins for the enemy

    @property
    def longest(self) -> int:
        return self.plies

    def words(self) -> str:
        winning = self.outcome == "win"
        verb = "wins" if winning else "loses"
        pace = f"{'in' if self.source == 'tables' else 'within'} {winners_moves(self.plies)}"
        if self.ending:
            return f"{self.subject} {verb} {'at once' if self.plies <= 2 else pace}: {self.story(winning)}"
        finish = f"{'you win' if winning else f'{self.enemy} wins'} {pace}"
        finish += " with best play" if self.source == "tables" else " by force"
        if self.material and len(self.line) == 1:
            return f"{self.subject} takes {pieces(self.takes)}, and {finish}"
        if self.material:
            how = finish if self.taken_at_once else f"{self.story(winning)}. {finish.capitalize()}"
            return f"{self.subject} {self.stake()}, and then the game: {how}"
        if self.only_reply:
            return f"{self.subject} {verb} the game, though only to the reply {self.line[1]}: {finish}"
        start = f", starting with {self.line[1]}" if len(self.line) > 1 and not winning else ""
        return f"{self.subject} {verb} the game: {finish}{start}"


@dataclass(frozen=True, kw_only=True)
class MainLine(Claim):
    """The tables' best play, up to the capture that puts the winner ahead for good or ends the game."""

    kind = "main-line"

    winner: Side
    crowns_first: Side | None = None  # where no king is on the board yet

    def words(self) -> str:
        crowning = f"{self.crowns_first} crowns first, but " if self.crowns_first else ""
        course = (
            f"{self.winner} crowns first and" if self.crowns_first == self.winner else crowning + self.winner
        )
        wait = counted(len(self.line) // 2, "move")
        start = " ".join(self.line[: SHOWN_PLIES + 2])
        return f"this takes time to show: in the main line ({start} ...) {course} breaks through after {wait}"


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
    def longest(self) -> int:
        return 0 if self.follows else (self.best_plies if self.outcome == "loss" else self.plies) or 0

    def words(self) -> str:
        peers, exact = [move for move in self.best if move != self.line[0]], self.source == "tables"
        own, top = (winners_moves(plies or 0) for plies in (self.plies, self.best_plies))
        unbeaten = self.plies == self.best_plies
        if self.outcome == "loss" and not peers:
            return f"{self.subject} is the only legal move, and it loses {'in' if exact else 'within'} {own}"
        if self.outcome == "loss":
            holds = f"{self.subject} holds out longest, for" if unbeaten else "the best defence holds out for"
            return (
                f"the game is lost whatever you play; {holds if exact else 'no move lasts more than'} {top}"
            )
        if self.outcome == "win":
            own = f"{'in' if exact else 'within'} {own}"
            if not peers and not self.worse:
                return f"{self.subject} is the only legal move" + (
                    "" if self.follows else f", and it wins {own}"
                )
            if not peers and self.follows:
                return "no other move wins"
            if not peers:
                return f"{self.subject} is the only move that wins, {own}"
            pace = ", and none is faster" if unbeaten else f", and the fastest takes {top}"
            also = f"{listed(peers)} also {'wins' if len(peers) == 1 else 'win'}"
            if len(peers) > _NAMED_MOVES:
                also = f"{number(len(peers))} other moves also win"
            return ("" if self.follows else f"{self.subject} wins {own}; ") + also + pace * exact
        draws = self._draws(peers)
        if self.by_rule:
            return (
                f"{draws}. After {self.line[0]}, repetition or the 40-move rule comes before any forced win"
            )
        return draws

    def _draws(self, peers: list[str]) -> str:
        if not self.worse and not peers:
            return f"{self.subject} is the only legal move, and it holds the draw"
        if not self.worse:
            every = "both" if len(peers) == 1 else f"all {number(len(self.best))}"
            return f"the moves are equally good: {every} hold the draw"
        if not peers:
            return f"{self.subject} is the only move that holds the draw"
        return f"{self.subject} holds the draw, as {_so(peers, 'does', 'do')}; {_the_rest(self.worse, 'loses', 'lose')}"


@dataclass(frozen=True, kw_only=True)
class Safe(Established):
    """Which moves do best in pieces, as far as the search looked. `line[0]` is one, and none gains any."""

    kind = "safe"

    gain: int
    best: tuple[str, ...]
    worse: tuple[str, ...]
    depth: int

    def words(self) -> str:
        peers, horizon = [move for move in self.best if move != self.line[0]], _horizon(self.depth)
        if not peers and not self.worse:
            return (
                f"{self.subject} is the only legal move, and it {Fate(self.line[0], gain=self.gain).words()}"
            )
        if self.gain < 0:
            return f"every move loses material; {self.subject} keeps the loss to {some(-self.gain, 'piece')}"
        if not peers:
            return f"{self.subject} is the only move that does not lose material"
        if not self.worse:
            return f"no tactic decides here: {horizon}, nothing you play wins or loses material by force"
        safe = (
            f"{self.subject} is safe for the next {winners_moves(self.depth)}, as {_so(peers, 'is', 'are')}"
        )
        return f"{safe}; {_the_rest(self.worse, 'loses', 'lose')} material"


def _horizon(depth: int | None) -> str:
    return f"in the next {winners_moves(depth or 0)}"


def _so(moves: list[str], singular: str, several: str) -> str:
    named = listed(moves) if len(moves) <= _NAMED_MOVES else f"{number(len(moves))} other moves"
    return f"{singular if len(moves) == 1 else several} {named}"


def _the_rest(moves: tuple[str, ...], singular: str, several: str) -> str:
    if len(moves) > _NAMED_MOVES:
        return f"the other {number(len(moves))} {several}"
    return f"only {moves[0]} {singular}" if len(moves) == 1 else f"{listed(moves)} {several}"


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
        both = f"{self.subject} {this}, while {self.other.move} {other}"
        # A piece may be given up for good reasons that lie beyond the horizon.
        proven = self.this.outcome and self.other.outcome and not self.barring_draw
        if self.stance == "agent is wrong":
            return f"the agent {'is' if proven else 'seems to be'} wrong here: {both}"
        if self.stance == "better":
            return f"{'you are right, and the agent is wrong' if proven else 'you seem to be right'}: {both}"
        if self.stance == "misses":
            miss = "lets the win slip" if proven else "misses a chance"
            return f"{self.subject} {miss}: it {this}, while {self.other.move} {other}"
        if self.this.plies and self.other.plies:
            by = "in" if self.source == "tables" else "within"
            own, others = (f"{by} {winners_moves(fate.plies or 0)}" for fate in (self.this, self.other))
            opening = (
                "nothing is wrong with" if self.this.outcome == "win" else "the game is lost with or without"
            )
            return f"{opening} {self.subject}: it {self.this.words()} {own}, and {self.other.move} {others}"
        if self.this.outcome and self.other.outcome:
            return f"nothing is wrong with {self.subject}: it holds the draw, just as {self.other.move} does"
        if self.this.outcome or self.other.outcome:
            return f"no tactic speaks against {self.subject}: it {this}, and {self.other.move} {other}"
        if (self.this.gain or 0) < 0:
            return f"{self.subject} is no worse than {self.other.move}: each {this}, and no move does better"
        like = f"like {self.other.move}, it {self.this.words()} {_horizon(self.depth)}"
        return f"no tactic speaks against {self.subject}: {like}"


@dataclass(frozen=True, kw_only=True)
class Prospect(Established):
    """The choice that the enemy faces at the end of `line`."""

    kind = "prospect"

    enemy: Side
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
            return f"{enemy}'s reply is forced: {self.best[0]}{ends[fate.outcome]}"
        if fate.outcome == "loss":
            return f"you win against every reply, within {counted((fate.plies or 0) // 2, 'more move')}"
        if (fate.gain or 0) < 0:
            return f"you win {some(-(fate.gain or 0), 'piece')} or more against every reply"
        if fate.outcome == "win" or fate.gain:
            means = listed(self.best, "or") if few else f"any of {number(len(self.best))} replies"
            return f"{enemy} {fate.words(after=self.line[-1])} with {means}"
        aim = "hold the draw" if fate.outcome else "avoid losing material"
        if not self.worse:
            quiet = f"nothing that {enemy} plays wins or loses material by force {_horizon(self.depth)}"
            return f"every reply lets {enemy} {aim}" if fate.outcome else quiet
        if few and len(self.best) <= len(self.worse):
            return f"{enemy} must find {listed(self.best, 'or')} to {aim}"
        return f"{enemy} has {number(len(self.best))} ways to {aim}; {_the_rest(self.worse, 'fails', 'fail')}"


@dataclass(frozen=True, kw_only=True)
class Branch(Established):
    """An enemy reply and the agent's answer. `line` ends with these, or with a reply that ends the game."""

    kind = "branch"
    part = "branch"

    reply: str
    share: float | None = None  # of the simulations, when the agent searches for the enemy
    answer: Fate | None = None
    only: bool = False  # there are other answers, and all are worse
    better: Fate | None = None  # an answer that beats the agent's
    depth: int | None = None
    winner: Side | None = None  # if the reply ends the game

    @property
    def longest(self) -> int:
        return (self.answer.plies or 0) if self.answer and not self.better else 0

    def words(self) -> str:
        likely = "" if self.share is None else f" ({percent(self.share)} of the search)"
        return f"if {self.reply}{likely}, {self._advice()}"

    def _advice(self) -> str:
        answer = self.answer
        if answer is None:
            return f"{self.winner} has won" if self.winner else "the game is drawn"
        does = answer.words(self.better, after=self.reply)
        if self.better:
            mended = f"{self.better.move} {self.better.words(answer)}"
            return f"the agent would answer {answer.move}, which {does}; but {mended}"
        if answer.plies:
            by = "in" if self.source == "tables" else "within"
            does += " at once" if answer.plies <= 2 else f" {by} {winners_moves(answer.plies)}"
        if answer.outcome == "loss" or (answer.gain or 0) < 0:
            return f"nothing is better than {answer.move}, which {does}"
        if self.only and not answer.gain:
            return f"answer {answer.move}, the only move that {does}"
        return f"answer {answer.move}" + (f", which {does}" if answer.plies or answer.gain else "")
