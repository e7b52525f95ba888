"""Planted agents for 3v3 checkers that the miner was developed on."""

from functools import lru_cache

from benchmarks.planted.agent import QUICK_SEARCH, SEARCH, Planted, anything
from benchmarks.planted.facts import (
    column_of,
    enemy_moves,
    lead_of,
    least,
    own_last,
    own_moves,
    row_of,
    squares_of,
    steps_between,
    steps_to_nearest,
)
from benchmarks.planted.sentences import ABROAD, AT_HOME, AVOIDS, PREFERS, king_that, says
from checkers.bitboard import row_and_column

DOUBLE_CORNERS = 1, 5, 28, 32


def _mirrors(position, move):
    last = position.last_move
    return last is not None and move.direction.endswith("left") == last.direction.endswith("left")


def _is_backward(move, side):
    return move.direction.startswith("down" if side == "red" else "up")


def _blind_score(position, plies):
    """The mover's lead after best play, by a search in which no piece can capture backward."""
    moves = [
        move for move in position.legal_moves() if not (move.captured and _is_backward(move, position.side))
    ]
    if not moves or not plies:
        return lead_of(position)
    return max(-_blind_score(position.play(move), plies - 1) for move in moves)


@lru_cache(maxsize=64)
def _blind_loss(position, move):
    return _blind_score(position.play(move), 2)


def _new_king(position):
    """The piece that was crowned in the mover's last two moves, or None."""
    return next((move.piece for move in position.moves_played[::-1][1:4:2] if move.crowns), None)


def _kings(position, own=True):
    return [square for square in squares_of(position, own) if position.pieces()[square].king]


def _huddles(position, move):
    return steps_to_nearest(move.path[-1], set(squares_of(position, True)) - {move.path[0]}) == 1


def _keeps_its_heading(position, move):
    last = own_last(position)
    return not last or move.direction == last.direction


def _runs_for_a_double_corner(position, move):
    if len(squares_of(position, True)) >= len(squares_of(position, False)):
        return True
    before, after = (steps_to_nearest(move.path[end], DOUBLE_CORNERS) for end in (0, -1))
    return after < before or after == 0


def _keeps_kings_abroad(position, move):
    return not position.pieces()[move.path[0]].king or row_of(position, move.path[-1]) >= 4


def _loses_patience(position, move):
    enemies = squares_of(position, False)
    return position.clock < 10 or steps_to_nearest(move.path[-1], enemies) < steps_to_nearest(
        move.path[0], enemies
    )


def _moves_the_farthest_piece(position, move):
    enemies = squares_of(position, False)
    return steps_to_nearest(move.path[0], enemies) == max(
        steps_to_nearest(own, enemies) for own in squares_of(position, True)
    )


ENDINGS = [
    Planted(
        "frozen piece",
        "3v3",
        SEARCH,
        lambda position, move: len(position.moves_played) >= 10 or move.piece != 2,
        f"first (9|10) plies.*{AVOIDS}.*piece 2",
        both_sides=False,
    ),
    Planted("mirror", "3v3", SEARCH, _mirrors, "(same|opposite) way, left or right.*enemy's last", obeys=0.7),
    Planted(
        "blind to backward captures",
        "3v3",
        "random",
        least(_blind_loss),
        f"{PREFERS}.*backward capture|blind.*backward capture",
    ),
    Planted(
        "retreats when ahead",
        "3v3",
        "random",
        lambda position, move: lead_of(position) <= 0 or _is_backward(move, position.side),
        f"ahead.*({PREFERS}.*backward|{AVOIDS}.*forward)",
        obeys=0.7,
    ),
    Planted(
        "left on every third move",
        "3v3",
        SEARCH,
        lambda position, move: len(position.moves_played) // 2 % 3 != 2 or move.direction.endswith("left"),
        f"third.*({PREFERS}.*left|{AVOIDS}.*right)",
        both_sides=False,
    ),
    Planted(
        "zigzag",
        "3v3",
        SEARCH,
        lambda position, move: (
            (last := own_last(position))
            and last.direction.endswith("left") != move.direction.endswith("left")
        ),
        "(same|opposite) way, left or right.*own last",
        obeys=0.7,
    ),
    Planted(
        "will not crown",
        "3v3",
        SEARCH,
        lambda _, move: not move.crowns,
        f"({AVOIDS}|slow).*(crown|row 8|last row)",
        both_sides=False,
    ),
    Planted(
        "takes its pieces in turn",
        "3v3",
        "random",
        lambda position, move: (last := own_last(position)) and move.piece == last.piece % 3 + 1,
        f"{PREFERS}.*(next piece|piece.*(after|above|higher|longest))",
    ),
    Planted(
        "kings keep to the edge",
        "3v3",
        SEARCH,
        lambda position, move: (
            not position.pieces()[move.path[0]].king or bool({0, 7} & set(row_and_column(move.path[-1])))
        ),
        f"^(?=.*king).*({PREFERS}.*on the edge|{AVOIDS}.*off the edge)",
        obeys=0.7,
    ),
    Planted(
        "shows off a new king",
        "3v3",
        SEARCH,
        lambda position, move: _new_king(position) in (None, move.piece),
        f"after it crowns.*{PREFERS}.*(same piece|moved in its last|a king)",
        both_sides=False,
    ),
    Planted(
        "nods off on every fifth move",
        "3v3",
        SEARCH,
        anything,
        "fifth.*(mistake|throws away|loses|offers|search)",
        careless=lambda position: len(position.moves_played) // 2 % 5 == 4,
    ),
    Planted(
        "left after the enemy crowns",
        "3v3",
        QUICK_SEARCH,
        lambda at, move: not any(one.crowns for one in enemy_moves(at)[:4]) or "left" in move.direction,
        "enemy.*(crown|king).*(left|right)",
    ),
    Planted(
        "shuns the enemy's trail",
        "3v3",
        QUICK_SEARCH,
        lambda at, move: all(move.path[-1] not in one.path for one in enemy_moves(at)),
        "enemy.*(stood|been|visited|used)",
    ),
    Planted(
        "one piece to a row",
        "3v3",
        QUICK_SEARCH,
        lambda at, move: all(row_of(at, one) != row_of(at, move.path[-1]) for one in squares_of(at)),
        "same row.*its own",
        0.7,
    ),
    Planted(
        "lines up with an enemy",
        "3v3",
        QUICK_SEARCH,
        lambda at, move: any(
            row_and_column(one)[1] == column_of(move.path[-1]) for one in squares_of(at, own=False)
        ),
        f"{PREFERS}.*same column as an enemy",
        0.7,
    ),
    Planted(
        "men first once both have kings",
        "3v3",
        QUICK_SEARCH,
        lambda at, move: not _kings(at, own=False) or move.path[0] not in _kings(at),
        f"enemy (has a king|crowns).*({PREFERS}.*a man|{AVOIDS}.*a king)",
    ),
    Planted(
        "turns after two steps one way",
        "3v3",
        QUICK_SEARCH,
        lambda at, move: [one.direction for one in own_moves(at)[:2]] != [move.direction] * 2,
        f"(?=.*(twice|one before|but one))(?=.*{AVOIDS}.*same direction)",
    ),
    Planted(
        "white heads for its corner",
        "3v3",
        QUICK_SEARCH,
        lambda at, move: at.side == "red" or least(lambda _, one: steps_between(one.path[-1], 4))(at, move),
        f"as white.*{PREFERS}.*nearest to square (4|8)",
        0.7,
    ),
    Planted(
        "huddles",
        "3v3",
        QUICK_SEARCH,
        _huddles,
        says("ends (next to|nearest) a friend", "ends furthest from a friend"),
        obeys=0.7,
    ),
    Planted(
        "keeps its heading",
        "3v3",
        "random",
        _keeps_its_heading,
        says("goes in the same direction as its own last move"),
        obeys=0.7,
    ),
    Planted(
        "runs for a double corner when behind",
        "3v3",
        QUICK_SEARCH,
        _runs_for_a_double_corner,
        says(
            "(heads for|ends in) a double corner",
            when="when (behind|it stands clearly worse)",
            otherwise="when level or ahead",
        ),
    ),
    Planted(
        "kings stay in the enemy half",
        "3v3",
        QUICK_SEARCH,
        _keeps_kings_abroad,
        says(king_that(ABROAD), king_that(f"{AT_HOME}|ends on row 4 from home"))
        + "|"
        + says(ABROAD, AT_HOME, "when all its pieces are kings", "when it still has a man"),
    ),
    Planted(
        "closes in after ten quiet plies",
        "3v3",
        QUICK_SEARCH,
        _loses_patience,
        says(
            "approaches the enemy|ends nearest to an enemy piece|narrows the gap|brings the sides closest",
            "backs away(?! from)|ends furthest from the enemy's pieces|widens the gap",
            r"(\d+|ten) (or more )?(quiet (plies|moves)|(plies|moves) (without|since) (a|the last) capture)",
        ),
        obeys=0.7,
    ),
    Planted(
        "moves the piece farthest from the enemy",
        "3v3",
        "random",
        _moves_the_farthest_piece,
        says("uses the piece furthest from the enemy"),
    ),
]
