"""Searching near a start for others that give red a wanted score."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from statistics import fmean

from checkers.bitboard import SQUARES, bits_of, squares_of
from checkers.errors import InvalidFenError
from checkers.fen import Setup, format_fen
from checkers.position import Position
from checkers.rules import other
from whymove.experiments.playtest.games import Balance
from whymove.games.checkers.starts import is_quiet
from whymove.runs.matches import Played

TOLERANCE = 0.05
GENERATIONS = 3
FINALISTS = 2

# Each round of successive halving gives how many starts stay in, and their further games as a share of `games`.
_ROUNDS = ((48, 0.04), (24, 0.08), (12, 0.2), (5, 0.5))
_ATTEMPTS = 2000

Play = Callable[[str, Sequence[Position], int], list[Played]]  # the part, the starts, and the part's total


@dataclass(frozen=True)
class Finalist:
    start: Position
    search_score: float  # it was chosen for this, so only `fresh` is a fair measure
    fresh: Balance
    is_confirmed: bool


@dataclass(frozen=True)
class Tuning:
    target: float
    agent: str
    starts_tried: int
    finalists: tuple[Finalist, ...]  # every start that got fresh games, the best first


def tune(
    start: Position,
    target: float,
    agent: str,
    games: int,
    seed: int,
    play: Play,
    is_playable: Callable[[Position], bool] = lambda _: True,
) -> Tuning:
    """Narrow down edits of the start, then test the best on fresh games. If none passes, edit those in turn.

    Parameters
    ----------
    start : Position
    target : float
        Red's wanted score, from 0 to 1.
    agent : str
        The name of the agent that plays, for the result.
    games : int
        Each finalist plays twice as many fresh games.
    seed : int
        Decides the edits.
    play : callable
        Plays a game from each start that it is given.
    is_playable : callable
        Says whether the agent can play from an edited start.

    Returns
    -------
    Tuning
    """
    rng, parents = Random(seed), [start]
    scores: dict[Position, list[float]] = {}
    finalists: list[Finalist] = []
    rounds = [(size, max(1, round(share * games))) for size, share in _ROUNDS]
    for generation in range(1, GENERATIONS + 1):
        candidates = [start] if generation == 1 else []
        for _ in range(_ATTEMPTS):
            if len(candidates) == rounds[0][0]:
                break
            child = _edited(rng.choice(parents), rng)
            if child and child not in scores and child not in candidates and is_playable(child):
                candidates.append(child)
        total = sum(min(size, len(candidates)) * each for size, each in rounds)
        for size, each in rounds:
            candidates = candidates[:size]
            played = iter(
                play(f"search {generation}", [one for one in candidates for _ in range(each)], total)
            )
            for one in candidates:
                scores.setdefault(one, []).extend(next(played).red_score for _ in range(each))
            candidates.sort(key=lambda one: abs(fmean(scores[one]) - target))
        for one in candidates[:FINALISTS]:
            total = 2 * games * len(candidates[:FINALISTS])
            fresh = Balance.of(play(f"confirmation {generation}", [one] * 2 * games, total))
            score, low, high = fresh.red_score
            is_confirmed = round(abs(score - target), 9) <= TOLERANCE and low <= target <= high
            finalists.append(Finalist(one, fmean(scores[one]), fresh, is_confirmed))
        finalists.sort(key=lambda one: (not one.is_confirmed, abs(one.fresh.red_score.value - target)))
        if finalists[0].is_confirmed:
            break
        parents = [one.start for one in finalists[:FINALISTS]]
    return Tuning(target, agent, len(scores), tuple(finalists))


def _edited(parent: Position, rng: Random) -> Position | None:
    """Make one to three random edits. Return None unless the position is then legal and quiet."""
    setup = parent.setup
    for _ in range(rng.randint(1, 3)):
        setup = _edit(setup, rng)
    try:
        child = Position.from_fen(format_fen(setup), parent.rules)
    except InvalidFenError:
        return None
    return child if setup.red and setup.white and is_quiet(child) else None


def _edit(setup: Setup, rng: Random) -> Setup:
    side, red, white, kings = setup
    if not red | white:
        return setup
    piece = bits_of([rng.choice(squares_of(red | white))])
    is_red = bool(piece & red)
    half = SQUARES[:16] if is_red else SQUARES[16:]
    vacant = bits_of([rng.choice(half)]) & ~(red | white)
    kind = rng.choices(["move", "add", "remove", "crown", "pass"], [6, 1, 1, 1, 1])[0]
    if kind == "crown":
        return setup._replace(kings=kings ^ piece)
    if kind == "pass":
        return setup._replace(side=other(side))
    changed = {"move": vacant and piece | vacant, "add": vacant, "remove": piece}[kind]
    if piece & kings and kind != "add":
        kings ^= changed
    if is_red:
        return Setup(side, red ^ changed, white, kings)
    return Setup(side, red, white ^ changed, kings)
