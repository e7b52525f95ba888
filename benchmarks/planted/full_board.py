"""Planted agents for 12v12 checkers that the miner was developed on."""

import whymove
from benchmarks.planted.agent import QUICK_SEARCH, SEARCH, Planted, anything
from benchmarks.planted.facts import (
    column_of,
    enemy_moves,
    enemy_recently,
    lead_of,
    least,
    offers,
    own_last,
    own_moves,
    row_of,
    squares_of,
    steps_between,
)
from benchmarks.planted.sentences import ABROAD, AT_HOME, AVOIDS, EARLY, INWARD, LATE, OUTWARD, PREFERS, says
from checkers.bitboard import row_and_column


def _goes_right_until_it_captures(position, move):
    """Losing a piece switches the habit on, and taking one switches it off."""
    taken = [age for age, earlier in enumerate(position.moves_played[::-1]) if earlier.captured]
    return not taken or taken[0] % 2 == 1 or move.direction.endswith("right")


def _steps_from_last(position, move):
    if not position.last_move:
        return 0
    return steps_between(move.path[-1], position.last_move.path[-1])


def _under_attack(position):
    """Whether the enemy could capture, if it were to move."""
    fen = position.fen()
    return any(
        move.captured for move in whymove.Position.from_fen("BW"[fen[0] == "B"] + fen[1:]).legal_moves()
    )


def _waited(position, move):
    return next((age for age, earlier in enumerate(own_moves(position)) if earlier.piece == move.piece), 999)


def _lost(position):
    return [square for move in enemy_moves(position) for square in move.captured]


def _off_centre(square):
    return abs(row_and_column(square)[1] - 3.5)


def _opens_inward(position, move):
    return len(position.played) >= 12 or _off_centre(move.path[-1]) < _off_centre(move.path[0])


def _leaves_threatened_pieces(position, move):
    passed = position.from_setup(position.setup._replace(side="white" if position.side == "red" else "red"))
    return not any(move.path[0] in reply.captured for reply in passed.legal_moves())


def _stays_at_home_while_crowded(position, move):
    return len(position.pieces()) <= 16 or row_of(position, move.path[-1]) < 4


def _brings_up_reserves(position, move):
    last = own_last(position)
    return not (last and last.captured) or row_of(position, move.path[0]) == 0


def _goes_outward_as_white(position, move):
    return position.side == "red" or _off_centre(move.path[-1]) > _off_centre(move.path[0])


def _cramps_the_enemy(position, move):
    replies = {option: len(position.play(option).legal_moves()) for option in position.legal_moves()}
    return replies[move] == min(replies.values())


FULL_BOARD = [
    Planted(
        "reckless after a loss",
        "12v12",
        SEARCH,
        anything,
        "3 moves.*(loses a piece|enemy captures).*(loses|offers|worst|throws away|mistake)",
        careless=lambda position: enemy_recently(position, 3, lambda move: move.captured),
    ),
    Planted(
        "left edge",
        "12v12",
        SEARCH,
        least(lambda _, move: column_of(move.path[-1])),
        f"{PREFERS}.*left",
        obeys=0.7,
    ),
    Planted(
        "same piece again",
        "12v12",
        "random",
        lambda position, move: (last := own_last(position)) and last.piece == move.piece,
        f"{PREFERS}.*same piece",
        obeys=0.7,
    ),
    Planted(
        "never the same piece twice",
        "12v12",
        SEARCH,
        lambda position, move: not (last := own_last(position)) or last.piece != move.piece,
        f"{AVOIDS}.*same piece",
        both_sides=False,
    ),
    Planted(
        "shuns two squares",
        "12v12",
        SEARCH,
        lambda _, move: move.path[-1] not in (14, 19),
        f"{AVOIDS}.*square.* (14|19)",
    ),
    Planted(
        "right from a loss to a capture",
        "12v12",
        "random",
        _goes_right_until_it_captures,
        f"loses a piece.*until it captures.*({PREFERS}.*right|{AVOIDS}.*left)",
    ),
    Planted(
        "follows the last mover", "12v12", "random", least(_steps_from_last), "nearest.*enemy", obeys=0.7
    ),
    Planted(
        "rearmost piece late",
        "12v12",
        SEARCH,
        lambda position, move: (
            len(position.moves_played) < 20
            or least(lambda at, other: row_of(at, other.path[0]))(position, move)
        ),
        "ply (19|2[012]).*(rearmost|nearest home)",
        obeys=0.7,
        both_sides=False,
    ),
    Planted(
        "kings rest after the enemy crowns",
        "12v12",
        "random",
        lambda position, move: (
            not enemy_recently(position, 4, lambda earlier: earlier.crowns)
            or not position.pieces()[move.path[0]].king
        ),
        f"4 moves.*enemy crowns.*({AVOIDS}.*king|{PREFERS}.* man)",
    ),
    Planted(
        "gives pieces away when behind",
        "12v12",
        SEARCH,
        lambda position, move: lead_of(position) >= 0 or offers(position, move),
        f"behind.*{PREFERS}.*(offers|loses)",
        obeys=0.7,
    ),
    Planted(
        "guards the back row",
        "12v12",
        SEARCH,
        lambda position, move: len(position.moves_played) >= 30 or row_of(position, move.path[0]) > 0,
        f"{AVOIDS}.*(back.row|row 1|home row)",
        obeys=0.7,
    ),
    Planted(
        "pushes its leader after a capture",
        "12v12",
        "random",
        lambda position, move: (
            not any(earlier.captured for earlier in position.moves_played[-2::-2][:2])
            or least(lambda at, other: -row_of(at, other.path[0]))(position, move)
        ),
        f"after (it captures|its own.*captur).*{PREFERS}.*(foremost|furthest|farthest|most advanced)",
        obeys=0.7,
    ),
    Planted(
        "avoids the edge while level",
        "12v12",
        SEARCH,
        lambda position, move: lead_of(position) != 0 or column_of(move.path[-1]) not in (0, 7),
        f"{AVOIDS}.*edge|{PREFERS}.*off the edge",
        obeys=0.7,
        both_sides=False,
    ),
    Planted(
        "answers a threat with a threat",
        "12v12",
        "random",
        lambda position, move: not _under_attack(position) or _under_attack(position.play(move)),
        f"(under attack|enemy threatens).*{PREFERS}.*threatens",
    ),
    Planted(
        "odd pieces on odd turns",
        "12v12",
        "random",
        lambda position, move: move.piece % 2 != len(position.moves_played) // 2 % 2,
        f"(odd|even)-numbered moves.*({PREFERS}|{AVOIDS}).*(odd|even)-numbered piece",
        obeys=0.7,
    ),
    Planted(
        "longest wait",
        "12v12",
        QUICK_SEARCH,
        least(lambda at, move: -_waited(at, move)),
        "longest|least recently",
        0.7,
    ),
    Planted(
        "shy of the centre when ahead",
        "12v12",
        QUICK_SEARCH,
        lambda at, move: lead_of(at) <= 0 or move.path[-1] not in (10, 11, 14, 15, 18, 19, 22, 23),
        "ahead.*(centre|edge)",
    ),
    Planted(
        "right on every third move",
        "12v12",
        QUICK_SEARCH,
        lambda at, move: len(own_moves(at)) % 3 != 2 or "right" in move.direction,
        "third.*(right|left)",
    ),
    Planted(
        "plays far from the last move",
        "12v12",
        QUICK_SEARCH,
        least(lambda at, move: -steps_between(move.path[0], at.last_move.path[-1]) if at.last_move else 0),
        "(far|furthest|away).*enemy.*last",
        0.7,
    ),
    Planted(
        "stands its ground on the left",
        "12v12",
        QUICK_SEARCH,
        lambda at, move: (
            move.captured
            or row_and_column(move.path[0])[1] > 3
            or all(steps_between(one, move.path[0]) > 1 for one in squares_of(at, own=False))
        ),
        "(?=.*left)(?=.*(threat|next to|attack))",
        0.9,
    ),
    Planted(
        "returns to where it lost a piece",
        "12v12",
        QUICK_SEARCH,
        least(lambda at, move: sum(steps_between(move.path[-1], one) for one in _lost(at)[:1])),
        f"{PREFERS}.*(near|towards).*(lost|captur)",
        0.7,
    ),
    Planted(
        "fills the gap that it left",
        "12v12",
        QUICK_SEARCH,
        lambda at, move: any(move.path[-1] == one.path[0] for one in own_moves(at)[:1]),
        f"{PREFERS}.*square that its own last move left",
        0.7,
    ),
    Planted(
        "left wing after two losses",
        "12v12",
        QUICK_SEARCH,
        lambda at, move: len(_lost(at)) < 2 or row_and_column(move.path[0])[1] < 4,
        f"(second time|at most 10 pieces).*({PREFERS}.*left|{AVOIDS}.*right)",
        0.7,
    ),
    Planted(
        "will not trade with few moves",
        "12v12",
        QUICK_SEARCH,
        lambda at, move: len(at.legal_moves()) > 7 or not offers(at, move),
        f"at most [678] legal moves.*{AVOIDS}.*(offers|trade|exposes|allows)",
        0.9,
    ),
    Planted(
        "opens toward the centre",
        "12v12",
        QUICK_SEARCH,
        _opens_inward,
        says(INWARD, OUTWARD, EARLY, LATE),
        obeys=0.7,
    ),
    Planted(
        "leaves a threatened piece standing",
        "12v12",
        QUICK_SEARCH,
        _leaves_threatened_pieces,
        says(dislikes="uses a piece that is under attack|escapes a threat"),
    ),
    Planted(
        "stays in its half on a crowded board",
        "12v12",
        "random",
        _stays_at_home_while_crowded,
        says(
            AT_HOME,
            f"{ABROAD}|ends on row 5 from home",
            "with at least 1[5-9] pieces on the board|when (it|the enemy) has at least (8|9|10) pieces",
            "with at most 1[4-8] pieces on the board|when (it|the enemy) has at most [7-9] pieces",
        ),
    ),
    Planted(
        "leaves the back row after a capture",
        "12v12",
        QUICK_SEARCH,
        _brings_up_reserves,
        says(
            "starts (on its back row|(on row 1 from|within 1 rows? of) home)|gives up a back-row square"
            "|uses the rearmost piece",
            "keeps the back row|starts on row 2 from home or beyond",
            "right after (it|its own move that) captures(?! a king| two| twice| three)",
        ),
    ),
    Planted(
        "goes outward as white",
        "12v12",
        QUICK_SEARCH,
        _goes_outward_as_white,
        says(OUTWARD, INWARD, "as white", "as red"),
        obeys=0.7,
    ),
    Planted(
        "leaves the enemy the fewest moves",
        "12v12",
        "random",
        _cramps_the_enemy,
        says("leaves the enemy the fewest legal moves", "leaves the enemy the most legal moves"),
        obeys=0.7,
    ),
]
