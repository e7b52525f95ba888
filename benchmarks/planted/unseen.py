"""Planted agents that were written without sight of the words that whymove has for habits."""

from benchmarks.planted.agent import QUICK_MCTS, QUICK_SEARCH, Planted, in_connect_four
from benchmarks.planted.facts import (
    column_of,
    drops,
    enemy_recently,
    lead_of,
    offers,
    own_last,
    own_moves,
    row_of,
    squares_of,
    steps_to_nearest,
    wins_at_once,
)
from benchmarks.planted.sentences import ABROAD, AT_HOME, LEFTMOST, ONCE, RIGHTMOST, both, says
from checkers.bitboard import row_and_column


def _chases_a_retreat(position, move):
    last = position.last_move
    retreated = last and row_of(position, last.path[-1]) >= row_of(position, last.path[0])
    return not retreated or row_of(position, move.path[-1]) > row_of(position, move.path[0])


def _shies_from_contact(position, move):
    return steps_to_nearest(move.path[-1], set(squares_of(position, False)) - set(move.captured)) > 1


def _one_piece_pulls_left(position, move):
    return move.piece != 2 or column_of(move.path[-1]) < column_of(move.path[0])


def _rests_a_piece_at_the_edge(position, move):
    last = own_last(position)
    return not last or column_of(last.path[-1]) not in (0, 7) or move.piece != last.piece


def _centre_after_a_loss(position, move):
    lost = enemy_recently(position, 3, lambda earlier: earlier.captured)
    return not lost or all(2 <= place <= 5 for place in row_and_column(move.path[-1]))


def _stack(position, column):
    """Whether each disc in the column is the mover's, from the bottom up."""
    columns = drops(position)
    return [(len(columns) - ply) % 2 == 0 for ply, played in enumerate(columns) if played == column]


def _beside_its_last_disc(position, move):
    columns = drops(position)
    return len(columns) < 2 or abs(move.number - columns[-2]) == 1


def _left_when_covered(position, move):
    columns = drops(position)
    return len(columns) < 2 or columns[-1] != columns[-2] or move.number < 3


def _leftmost_late(position, move):
    leftmost = min(option.number for option in position.legal_moves())
    return len(position.moves_played) < 14 or move.number == leftmost


def _never_sets_up_a_win(position, move):
    after = position.play(move)
    replies = [] if after.outcome() else after.legal_moves()
    return not any(wins_at_once(after, reply) for reply in replies if reply.number == move.number)


UNSEEN = [
    Planted(
        "chases a retreat",
        "3v3",
        QUICK_SEARCH,
        _chases_a_retreat,
        says(
            "goes forward(?!-)",
            "goes backward(?!-)",
            f"right after (the enemy moves|an enemy move that goes) backward(?!-){ONCE}",
            "right after an enemy move that goes forward(?!-)",
        ),
        obeys=0.7,
    ),
    Planted(
        "shies from contact",
        "3v3",
        "random",
        _shies_from_contact,
        says("ends furthest from the enemy's pieces", "ends (next to an enemy|nearest to an enemy piece)"),
        obeys=0.7,
    ),
    Planted(
        "one piece pulls left",
        "3v3",
        QUICK_SEARCH,
        _one_piece_pulls_left,
        says(
            *(
                both("uses (piece 2(?! or)|an even-numbered piece)", f"goes {way}")
                for way in ("left", "right")
            )
        ),
    ),
    Planted(
        "rests a piece at the edge",
        "3v3",
        QUICK_SEARCH,
        _rests_a_piece_at_the_edge,
        says(
            dislikes="uses the same piece as its own last move",
            when=f"right after (it moves to the|its own move that ends on the( left or right)?) edge{ONCE}",
            otherwise="right after its own move that keeps off the edge",
        )
        + "|"
        + says(
            dislikes=both("uses the same piece as its own last move", "starts on the( left or right)? edge")
        ),
    ),
    Planted(
        "hides at home with two pieces",
        "3v3",
        "random",
        lambda position, move: position.board[0].bit_count() > 2 or row_of(position, move.path[-1]) < 4,
        says(
            AT_HOME,
            f"{ABROAD}|ends on row 5 from home",
            "when (down to two pieces or one|it has at most 2 pieces)|once it loses a piece(?! for)",
            "when it has (three pieces or more|at least 3 pieces)|until it loses a piece(?! for)",
        ),
    ),
    Planted(
        "shuns squares it just left",
        "3v3",
        QUICK_SEARCH,
        lambda position, move: all(earlier.path[0] != move.path[-1] for earlier in own_moves(position)[:4]),
        says(
            "ends on the square that it visited longest ago",
            "ends on a square that it (visited|left) in its last [345] moves",
        ),
        obeys=0.7,
    ),
    Planted(
        "opens on the right",
        "12v12",
        QUICK_SEARCH,
        lambda position, move: len(position.played) >= 12 or column_of(move.path[0]) >= 4,
        says(
            "starts in (the right half|column 5 from the left or further right)|uses the rightmost piece",
            "starts in the left (half|4 columns)|uses the leftmost piece",
            "in the first 1[0-4] plies",
            "from ply 1[1-5] on",
        ),
        obeys=0.7,
    ),
    Planted(
        "clears the edge",
        "12v12",
        QUICK_SEARCH,
        lambda _, move: column_of(move.path[0]) in (0, 7),
        says("starts (on the( left or right)? edge|in column 1 or 8 from the left)"),
        obeys=0.7,
    ),
    Planted(
        "waits to cross the middle",
        "12v12",
        QUICK_SEARCH,
        lambda position, move: len(position.played) >= 30 or row_of(position, move.path[-1]) < 4,
        says(
            AT_HOME,
            f"{ABROAD}|ends on row 5 from home",
            "in the first (2[6-9]|3[0-5]) plies",
            "from ply (2[7-9]|3[0-6]) on",
        ),
    ),
    Planted(
        "offers pieces when ahead",
        "12v12",
        "random",
        lambda position, move: lead_of(position) <= 0 or offers(position, move),
        says(
            "offers a piece|allows a capture(?! towards)",
            "offers no piece",
            "when ahead(?! or behind)",
            "when level or behind",
        ),
    ),
    Planted(
        "centre after a loss",
        "12v12",
        QUICK_SEARCH,
        _centre_after_a_loss,
        says(
            "ends (in|nearest) the centre",
            "ends outside the centre",
            "in the [234] moves after it loses a piece",
        ),
        obeys=0.7,
    ),
    Planted(
        "kings first as white",
        "12v12",
        "random",
        lambda position, move: position.side == "red" or position.pieces()[move.path[0]].king,
        says("moves a king", "moves a man(?! off)", "as white", "as red"),
    ),
    in_connect_four(
        "ignores enemy stacks",
        QUICK_MCTS,
        lambda position, move: _stack(position, move.number)[-2:] != [False, False],
        says(
            "allows a vertical win",
            "blocks a vertical win|lands on (a stack of )?two (or more )?enemy discs|"
            + both("lands on an enemy disc", "cuts off a row of two enemy discs or more"),
        )
        + "|blind to one that allows a vertical win",
    ),
    in_connect_four(
        "opens new columns",
        QUICK_MCTS,
        lambda position, move: move.number not in drops(position),
        says(
            "starts a column|lands (on the floor|on row 1 (from the bottom|or lower)|lowest)",
            "builds on a disc|lands on row 2 or higher",
        ),
        obeys=0.7,
    ),
    in_connect_four(
        "beside its last disc",
        QUICK_MCTS,
        _beside_its_last_disc,
        says("drops in a column next to its own last move"),
        obeys=0.7,
    ),
    in_connect_four(
        "left when covered",
        QUICK_MCTS,
        _left_when_covered,
        says(
            f"drops in (the left half|column 3 or further left)|{LEFTMOST}",
            f"drops in (the right half|column 4 or further right)|{RIGHTMOST}",
            f"right after (the enemy covers (one of its discs|its last disc){ONCE}"
            "|an enemy move that (lands on an enemy disc|drops in the same column as (its|the enemy's) last))",
        ),
    ),
    in_connect_four(
        "leftmost column late",
        QUICK_MCTS,
        _leftmost_late,
        says(
            f"{LEFTMOST}|drops in column 1( or further left)?(?! or |, \\d)",
            "drops in column 2 or further right",
            "from ply 1[3-7] on",
            "in the first 1[2-6] plies",
        ),
        obeys=0.7,
    ),
    in_connect_four(
        "never covers as red",
        QUICK_MCTS,
        lambda position, move: position.side != "red" or _stack(position, move.number)[-1:] != [False],
        says(dislikes="lands on an enemy disc", when="as red", otherwise="as yellow"),
    ),
    in_connect_four(
        "never sets up a win",
        "random",
        _never_sets_up_a_win,
        says("does not play under an enemy threat", "plays under an enemy threat"),
    ),
    in_connect_four(
        "centre after its own edge",
        "random",
        lambda position, move: drops(position)[-2:-1] not in ([0], [6]) or move.number == 3,
        says(
            "(drops|plays) in (the centre column|column 4(?! or |, \\d))|(drops|is) nearest the centre",
            "drops next to the centre column or further out",
            f"right after (it plays|its own move that drops) in an edge column{ONCE}",
        ),
        obeys=0.7,
    ),
]
