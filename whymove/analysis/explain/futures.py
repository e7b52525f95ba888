"""The claims of `what-next`: the enemy's likely replies, and the agent's answer to each."""

from string import ascii_lowercase

from checkers.errors import IllegalMoveError
from checkers.move import Move, parse_squares
from checkers.position import Position
from whymove.analysis.explain import opinion
from whymove.analysis.explain.analysis import Analysis
from whymove.analysis.explain.claims.agent import StandIn
from whymove.analysis.explain.claims.base import Claim
from whymove.analysis.explain.claims.board import Ending
from whymove.analysis.explain.claims.proofs import Branch, Prospect
from whymove.analysis.explain.explanation import arrows_of
from whymove.analysis.explain.inquiry import Inquiry
from whymove.analysis.explain.lines import Line
from whymove.games.checkers.notation import play_through
from whymove_base.arrow import Arrow

BRANCHES = 3


def opens_with_reply(position: Position, future: list[str]) -> bool:
    """Whether the future starts with an enemy piece, and so takes the recommended move for granted."""
    piece = position.pieces().get(parse_squares(future[0])[0]) if future else None
    return piece is not None and piece.side != position.side


def follow(position: Position, future: list[str], first: Move | None) -> Line:
    """The future as a line. `first` is the recommended move."""
    if not first or not opens_with_reply(position, future):
        return Line(play_through(position, future))
    try:
        return Line([position, *play_through(position.play(first), future)])
    except IllegalMoveError as error:
        raise IllegalMoveError(error.move, f"after the recommended {first}, {error.reason}") from None


def ending(line: Line) -> list[Claim]:
    outcome = line.positions[-1].outcome()
    return [Ending(line=line.moves, winner=outcome.winner, reason=outcome.reason)] if outcome else []


def outlook(inquiry: Inquiry, future: list[str]) -> tuple[Line, list[Claim]]:
    """The line up to the enemy's next choice, and the claims about what follows."""
    position, claims = inquiry.position, list[Claim]()
    decided = not future or opens_with_reply(position, future)
    line = follow(position, future, inquiry.decision.move if decided else None)
    if not future:
        line = line.then(inquiry.decision.move)
    elif len(line.moves) % 2 == 0 and not ending(line):
        answered = _branch(inquiry, line)
        assert answered.answer
        line = line.then(answered.answer.move)
        claims.append(answered)
    if over := ending(line):
        return line, claims + over

    after = line.positions[-1]
    replies = Analysis.brief(after, "tables" in inquiry.sources, 2)
    best = replies.best
    claims.append(
        Prospect(
            source=replies.source,
            line=line.moves,
            enemy=after.side,
            worse=tuple(map(str, replies.worse)),
            best=tuple(map(str, best)),
            fate=replies.findings[best[0]].fate,
            depth=replies.depth,
            barring_draw=any(map(replies.draw_may_come_first, replies.findings)),
        )
    )
    # The agent, playing the enemy's side, says what is likely. A sound reply is shown even if it overlooks that.
    guess = inquiry.agent.decide(after, inquiry.seed)
    liked = opinion.favourites(guess, after.legal_moves())
    shown = liked[:BRANCHES]
    if not set(shown) & set(best):
        shown[-1] = best[0]
    total = opinion.simulations(guess) if len(liked) > 1 and not guess.chosen.proof else None
    for reply in shown:
        share = round(guess.candidate(reply).visits / total, 4) if total else None
        claims.append(_branch(inquiry, line.then(reply), share))
    if inquiry.agent.spec != inquiry.spec:
        claims.append(StandIn(agent=inquiry.agent.name))
    return line, claims


def _branch(inquiry: Inquiry, line: Line, share: float | None = None) -> Branch:
    """The agent's answer to the enemy's move at the end of the line."""
    position, reply = line.positions[-1], line.moves[-1]
    if outcome := position.outcome():
        return Branch(source="board", line=line.moves, reply=reply, share=share, winner=outcome.winner)
    moves = position.legal_moves()
    answer = moves[0] if len(moves) == 1 else inquiry.agent.decide(position, inquiry.seed).move
    analysis = Analysis.brief(position, "tables" in inquiry.sources, 2 * BRANCHES)
    better = analysis.best[0] if analysis.fault(answer) else None
    return Branch(
        source=analysis.source,
        line=(*line.moves, str(answer)),
        reply=reply,
        share=share,
        answer=analysis.findings[answer].fate,
        better=analysis.findings[better].fate if better else None,
        # Other moves may win too, beyond the search's horizon.
        only=len(moves) > 1
        and analysis.best == [answer]
        and (analysis.exact or analysis.findings[answer].worth <= 0),
        depth=analysis.depth,
        barring_draw=any(analysis.draw_may_come_first(move) for move in (answer, better or answer)),
    )


def arrows(line: Line, claims: list[Claim]) -> tuple[Arrow, ...]:
    """The line, and then each reply and its answer under one letter."""
    twigs = [claim.line[len(line.moves) :] for claim in claims if claim.part == "branch"]
    return arrows_of(line.moves) + tuple(
        Arrow(move, "move" if ply else "reply", letter)
        for letter, twig in zip(ascii_lowercase, filter(None, twigs), strict=False)
        for ply, move in enumerate(twig)
    )
