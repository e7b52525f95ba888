"""Whether answers find the agent's reason, truly and quickly: `python -m benchmarks.reasons`.

It needs the endgame tables (`whymove solve`), and ../shared/public for the 12v12 games. `--seed` draws other positions.
Times are the processor's.
"""

import argparse
import statistics
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import count, islice
from random import Random
from time import process_time
from typing import Any

import whymove
from benchmarks.checker.audit import Audit
from benchmarks.connect_four import game_positions
from benchmarks.explanations import REAL_GAMES, Score, from_tables
from benchmarks.measure import report
from benchmarks.subjects import decided, repeating
from checkers.pdn import read_pdn
from checkers.position import Position
from search.agent import Agent
from search.decision import Candidate, Decision
from whymove import what_next, why, why_not
from whymove.agents.registry import agent_for
from whymove.analysis.explain.causes import Contest
from whymove.analysis.explain.evidence import gather
from whymove.analysis.explain.inquiry import Inquiry
from whymove.analysis.explain.key_moves import key_move_of
from whymove.analysis.explain.placement import Trial, placement_of
from whymove.analysis.explain.preferences import Regression
from whymove.analysis.explain.selection.experiments import foresight, head_start
from whymove.analysis.explanation import SENTENCES, Explanation
from whymove.analysis.features import is_material
from whymove.games import game_of
from whymove.runs.play import play_game
from whymove_base.state import replay

FRESH = 10**9  # Seeds from here on are none of an answer's.
CHECKED_EVERY = 4  # positions, since the checker copies every tree

# By kind of claim, the fields that name its cause.
CAUSES = {
    "motive": ("feature", "wanted"),
    "key-move": ("line",),
    "square": ("side", "square", "instead"),
    "foresight": (),
    "head-start": (),
}
TARGETS = {
    "firm choices with a reason": "at least 90%",
    "loose choices called toss-ups": "at least 85%",
    "same kind of reason under fresh seeds": "at least 90%",
    "the cause holds under fresh seeds": "at least 90%",
    "why and what-next expect the same reply": "100%",
    "at most five sentences": "100%",
    "control: random values get a cause": "0%",
    "control: random is called a toss-up": "100%",
}


@dataclass(frozen=True)
class Whimsical(Agent):
    """Its values are a hash of the position, so its choices are firm and have no reason."""

    name = "whimsical"

    def _decide(self, position: Any, seed: int) -> Decision:
        key = game_of(position).key(position)
        candidates = [
            Candidate(move, value=Random(f"{key} {move}").random()) for move in position.legal_moves()
        ]
        return Decision(max(candidates, key=lambda one: one.value).move, tuple(candidates))


@cache
def whimsical() -> Agent:
    """It is loaded once, as any own agent runs in a process of its own."""
    return whymove.agent("benchmarks.reasons:Whimsical")


def checkers_positions(start: str, seed: int) -> Iterator[Position]:
    """One position from each game: of masters at 12v12, and of the agent against itself at 3v3."""
    random, player = Random(seed), agent_for(game_of(Position.start()), "hybrid:iterations=300")
    if start == "12v12":
        games = read_pdn(REAL_GAMES)[0]
        lines = (replay(game.start, game.moves) for game in random.sample(games, len(games)))
    else:
        lines = (
            play_game(Position.start(), player, player, random.getrandbits(31)).positions for _ in count()
        )
    return (Position.from_fen(random.choice(line[:-1]).fen()) for line in lines if line[1:])


BOARDS: dict[str, Callable[[int], Iterator[Any]]] = {
    "3v3": partial(checkers_positions, "3v3"),
    "12v12": partial(checkers_positions, "12v12"),
    "connect_four": game_positions,
}


def cause_of(answer: Explanation) -> Any:
    """What tells the cause that an answer names from any other. None if it names none."""
    lead = answer.claims[0]
    fields = CAUSES.get(lead.kind)
    return None if fields is None else (lead.kind, *(getattr(lead, name) for name in fields))


def holds(claim: Any, inquiry: Inquiry) -> bool:
    """Whether a cause passes its own test in another inquiry."""
    moves = claim.move, claim.rival
    if claim.kind == "motive":
        return motive_holds(claim, inquiry)
    if claim.kind == "key-move":
        return (key := key_move_of(inquiry, *moves)) is not None and key.line == claim.line
    if claim.kind == "square":
        trial = Trial(inquiry, inquiry.features.traits.pieces, moves, inquiry.gap(*moves, "value"))
        stated = (claim.side, claim.piece, claim.square), claim.instead
        return any(one[:2] == stated and trial.is_borne_out(one) for one in trial.suspects(claim.plies))
    return bool((foresight if claim.kind == "foresight" else head_start)(inquiry, *moves))


def motive_holds(motive: Any, inquiry: Inquiry) -> bool:
    """Whether the feature parts the two logs as stated, and most pairs agree with the liking."""
    contest, features = Contest(inquiry, motive.move, motive.rival, thorough=False), inquiry.features
    stated = motive.feature.fact, motive.feature.test, motive.feature.value
    feature = motive.trait or next(
        term for term in features.kinds if (term.fact, term.test, term.value) == stated
    )
    index, sign = features.all.index(feature), 1 if motive.wanted else -1
    if motive.plies:
        groups = [
            group
            for number in range(7, 11)
            for group in inquiry.nearby_groups(number, contest._origins, motive.basis, deep=False)
        ]
    else:
        groups = [group for half in (1, 0) for group in inquiry.future_groups(contest.moves, half)]
    material = [
        place
        for place, one in enumerate(features.all)
        if is_material(one) and one.whose == "lead" and place != index
    ]
    higher, lower, _ = Regression(features, groups, motive.basis).tally(index, material)
    return bool(contest._parting_at(feature, sign, motive.plies)) and sign * (higher - lower) > 0


def line_of(answer: Explanation, kind: str) -> tuple[str, ...] | None:
    return next((claim.line[:2] for claim in answer.claims if claim.kind == kind), None)


def score_board(name: str, sample: int, seed: int, controls: int) -> None:
    score, audit, kinds = Score(), Audit(from_tables, 500), Counter[str]()
    times: dict[str, list[float]] = {"why": [], "why-not": [], "what-next": []}

    def timed(question: Callable[..., Explanation], *arguments: Any, **options: Any) -> Explanation:
        started = process_time()
        answer = question(*arguments, study=None, **options)
        times[answer.question].append(1000 * (process_time() - started))
        shown = sum(claim.sentences for claim in answer.claims if not claim.detail)
        score.count("at most five sentences", shown <= SENTENCES)
        return answer

    positions = (position for position in BOARDS[name](seed) if position.legal_moves()[1:])
    for number, position in enumerate(islice(positions, sample)):
        player = agent_for(game_of(position), "uct" if name == "connect_four" else "hybrid")
        decision, answer, ahead = player.decide(position), timed(why, position), timed(what_next, position)
        same = sum(player.decide(position, FRESH + other).move == decision.move for other in range(12))
        kind = answer.reason.kind
        if same == 12:
            kinds[answer.claims[0].kind if cause_of(answer) else kind] += 1
            score.count("firm choices with a reason", kind not in ("unknown", "toss-up"))
        elif same <= 6:
            score.count("loose choices called toss-ups", kind == "toss-up")
        if kind != "unknown":
            again = timed(why_not, position, answer.rival, seed=FRESH, decision=decision)
            score.count("same kind of reason under fresh seeds", again.reason.kind == kind)
            if cause_of(answer):
                is_same = cause_of(again) == cause_of(answer)
                score.count("the very same cause is named again", is_same)
                inquiry = gather(position, seed=FRESH, study=None, decision=decision).inquiry
                score.count("the cause holds under fresh seeds", is_same or holds(answer.claims[0], inquiry))
                if (gap := inquiry.gap(answer.move, answer.rival, "value")) > 0 and name != "connect_four":
                    sham = placement_of(inquiry, answer.rival, answer.move, gap)
                    score.count("control: the rival gets a square, if given the move's lead", sham)
        if expected := line_of(answer, "expectation"):
            score.count("why and what-next expect the same reply", expected == line_of(ahead, "branch"))
        if number % CHECKED_EVERY == 0:
            repeats = repeating(position, player)
            for question in why, what_next:
                told = question(position, study=None, details=True).to_dict()
                audit.check(told, decided=decided(decision), **repeats)
        if number < controls:
            score.count(
                "control: random values get a cause", cause_of(why(position, agent=whimsical(), study=None))
            )
            at_random = why(position, agent="random", study=None)
            score.count("control: random is called a toss-up", at_random.reason.kind == "toss-up")

    print(f"{name}: firm choices by their reason: {dict(kinds.most_common())}")
    for measure, tried in score.close(audit).tried.items():
        held = score.held[measure]
        report(f"{name}: {measure}", f"{held} of {tried}, {held / tried:.0%}", TARGETS.get(measure, ""))
    report(f"{name}: false claims", str(len(score.false)), "0")
    print(*score.false[:10], sep="\n", end="\n" if score.false else "")
    for question, taken in times.items():
        later = sorted(taken[1:])  # The first loads the kernels.
        measured = f"median {statistics.median(later):.0f}, 95% {later[int(0.95 * len(later))]:.0f} ms"
        report(f"{name}: {question} from Python", measured, "at most 300 ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("boards", nargs="*", default=list(BOARDS))
    parser.add_argument("--sample", type=int, default=100)
    parser.add_argument("--controls", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for name in options.boards:
        score_board(name, options.sample, options.seed, options.controls)


if __name__ == "__main__":
    main()
