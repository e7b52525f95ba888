"""The claims of `what-next`: the agent's plan, the enemy's likely replies, and the agent's answer to each."""

from collections.abc import Callable
from string import ascii_lowercase
from typing import Any

from whymove.analysis.claims.agent import StandIn
from whymove.analysis.claims.base import Claim
from whymove.analysis.claims.proofs import Branch, Prospect
from whymove.analysis.explain.evidence import Evidence
from whymove.analysis.explain.futures import next_moves
from whymove.analysis.explain.selection import Selection, agent, as_details, citations, experiments
from whymove.analysis.explanation import arrows_of
from whymove.analysis.features import Moves
from whymove.analysis.futures import Futures
from whymove.analysis.reasons import ending
from whymove.games import game_of
from whymove.games.tactics import Line
from whymove_base.arrow import Arrow
from whymove_base.state import IllegalMoveError, Move

BRANCHES = 3

# A player is a function that gives its move in a position, or None if it has no advice.
Player = Callable[[Any], Move | None]


def about_future(evidence: Evidence, future: str) -> Selection:
    """The line up to the enemy's next choice, and what follows it."""
    line = follow(evidence.position, future, lambda: evidence.decision.move, evidence.move_in)
    claims = list[Claim]()
    if awaits_answer(line):
        claims.append(answered := _branch(evidence, line, len(line.moves) - 1))
        line = line.then(answered.line[-1])
    line = finish_turn(line, evidence.position.side, evidence.move_in)
    inquiry, plan, log = evidence.inquiry, list[Claim](), list[Moves]()
    if not (following := ending(line)):
        log = inquiry.log_after(line.moves)
        plan, following = experiments.plan(inquiry, line.moves, log), _replies(evidence, line, log)
    # A forced result, or a reply that must be found, says more than a plan does.
    if plan and (claims or plan[0].detail or _is_decided(following[0])):
        plan, following = [], [*following, *as_details(plan)]
    chosen = selection(line, [*plan, *claims, *following, *as_details(citations.of_future(evidence))])
    futures = Futures(evidence.vocabulary, {" ".join(line.moves): log}, inquiry.seeds) if log else None
    return chosen._replace(reason="futures" if plan else None, firmness=inquiry.firmness, futures=futures)


def _is_decided(claim: Claim) -> bool:
    if not isinstance(claim, Prospect):
        return False
    must_find = len(claim.best) == 1 and claim.worse
    return bool(must_find or claim.fate.gain or claim.fate.outcome in ("win", "loss"))


def follow(position: Any, future: str, advised: Callable[[], Move | None], player: Player) -> Line:
    """The future as a line. One that is empty, or opens with the enemy's reply, starts with the advised turn."""
    game = game_of(position)
    if not takes_advice(position, future):
        return Line(game.read_moves(position, future))
    if (first := advised()) is None:
        return Line([position])
    line = finish_turn(Line([position]).then(first), position.side, player)
    try:
        return Line([*line.positions[:-1], *game.read_moves(line.end, future)])
    except IllegalMoveError as error:
        reason = f"after the recommended {' '.join(line.moves)}, {error.reason}"
        raise IllegalMoveError(error.move, reason) from None


def takes_advice(position: Any, future: str) -> bool:
    """Whether the future leaves the first move to the agent or the model."""
    return not game_of(position).tactics().opens_with_own_move(position, future)


def finish_turn(line: Line, side: str, player: Player) -> Line:
    """The line with the player's moves, for as long as `side` is to move."""
    while line.end.side == side and not line.end.outcome() and (move := player(line.end)) is not None:
        line = line.then(move)
    return line


def awaits_answer(line: Line) -> bool:
    """Whether the line ends with a move of the enemy that hands the turn back."""
    side = line.positions[0].side
    return bool(line.moves) and line.positions[-2].side != side == line.end.side and not line.end.outcome()


def selection(line: Line, claims: list[Claim]) -> Selection:
    """The answer, with arrows for the line, and then for each reply and its answer under one letter."""
    arrows = list(arrows_of(line.positions[0], line.moves))
    twigs = [claim.line[len(line.moves) :] for claim in claims if claim.part == "branch"]
    for letter, twig in zip(ascii_lowercase, filter(None, twigs), strict=False):
        # The enemy is to move at the end of the line, so the styles are the other way round.
        arrows += [
            Arrow(arrow.move, "move" if arrow.style == "reply" else "reply", letter)
            for arrow in arrows_of(line.end, twig)
        ]
    return Selection(line.moves[0] if line.moves else None, claims, arrows=tuple(arrows))


def _replies(evidence: Evidence, line: Line, log: list[Moves]) -> list[Claim]:
    after = line.end
    replies = evidence.analysis_of(after, 2)
    best = replies.best
    claims: list[Claim] = [
        Prospect(
            source=replies.source,
            line=line.moves,
            enemy=after.side,
            worse=tuple(map(str, replies.worse)),
            best=tuple(map(str, best)),
            fate=replies.fate(best[0]),
            depth=replies.depth,
            barring_draw=any(map(replies.draw_may_come_first, replies.findings)),
        )
    ]
    # The futures say what is likely, and then the agent's search for the enemy. A sound reply is always shown.
    counts = next_moves(log, line.moves)
    liked = [after.parse_move(reply) for reply, _ in counts.most_common()]
    if len(liked) < min(BRANCHES, len(after.legal_moves())):
        guess = evidence.agent.decide(after, evidence.seed)
        liked += [reply for reply in agent.favourites(guess, after.legal_moves()) if reply not in liked]
    shown = liked[:BRANCHES]
    if not set(shown) & set(best):
        shown[-1] = best[0]
    has_shares = len(replies.findings) > 1 and any(one.tree for one in evidence.inquiry.repeats.values())
    for reply in shown:
        share = round(counts[str(reply)] / len(log), 4) if has_shares and counts else None
        turn = finish_turn(line.then(reply), after.side, evidence.move_in)
        claims.append(_branch(evidence, turn, len(line.moves), share))
    if evidence.is_stand_in:
        claims.append(StandIn(agent=evidence.agent.name, changed=evidence.agent.spec == evidence.spec))
    return claims


def _branch(evidence: Evidence, line: Line, ply: int, share: float | None = None) -> Branch:
    """The agent's answer to the enemy's turn, which is the line from the move with index `ply` on."""
    position = line.end
    turn: dict[str, Any] = {"reply": line.moves[ply], "continues": line.moves[ply + 1 :], "share": share}
    if outcome := position.outcome():
        return Branch(source="board", line=line.moves, winner=outcome.winner, **turn)
    answer = evidence.move_in(position)
    analysis = evidence.analysis_of(position, 2 * BRANCHES)
    better = answer if answer in analysis.best else analysis.best[0]
    return Branch(
        source=analysis.source,
        line=(*line.moves, str(answer)),
        answer=analysis.fate(answer),
        better=None if better == answer else analysis.fate(better),
        # Other moves may win too, beyond the search's horizon.
        only=len(analysis.findings) > 1
        and analysis.best == [answer]
        and (analysis.exact or analysis.findings[answer].worth <= 0),
        depth=analysis.depth,
        barring_draw=any(map(analysis.draw_may_come_first, (answer, better))),
        **turn,
    )
