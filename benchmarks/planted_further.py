"""Further planted agents that the miner was developed on."""

from functools import partial

from benchmarks.planted import QUICK_MCTS, QUICK_SEARCH, Planted, _own_last
from checkers.bitboard import row_and_column

DOUBLE_CORNERS = 1, 5, 28, 32

FOR = "(nearly )?always plays|prefers|is unusually willing to play"
AGAINST = "(almost )?never plays|avoids|is unusually slow to play"
ONLY = "plays|is more willing than otherwise to play"
NOTHING = "(?!)"
EARLY, LATE = "in the first (9|1[0-6]) plies", "from ply 1[0-7] on"
INWARD, OUTWARD = (f"(heads for|ends nearest) the {place}" for place in ("centre", "edge"))
AT_HOME = "ends in its own half|ends within 4 rows of home"
ABROAD = "ends in the enemy's half|ends on row 5 from home or beyond"


def _row(position, square):
    """Counted from the mover's own side, from 0."""
    row = row_and_column(square)[0]
    return row if position.side == "red" else 7 - row


def _off_centre(square):
    return abs(row_and_column(square)[1] - 3.5)


def _steps(square, others):
    """How far the nearest of the others is."""
    row, column = row_and_column(square)
    return min((max(abs(row - r), abs(column - c)) for r, c in map(row_and_column, others)), default=8)


def _squares(position, own):
    return [square for square, piece in position.pieces().items() if (piece.side == position.side) == own]


def _huddles(position, move):
    return _steps(move.path[-1], set(_squares(position, True)) - {move.path[0]}) == 1


def _keeps_its_heading(position, move):
    last = _own_last(position)
    return not last or move.direction == last.direction


def _runs_for_a_double_corner(position, move):
    if len(_squares(position, True)) >= len(_squares(position, False)):
        return True
    before, after = (_steps(move.path[end], DOUBLE_CORNERS) for end in (0, -1))
    return after < before or after == 0


def _keeps_kings_abroad(position, move):
    return not position.pieces()[move.path[0]].king or _row(position, move.path[-1]) >= 4


def _loses_patience(position, move):
    enemies = _squares(position, False)
    return position.clock < 10 or _steps(move.path[-1], enemies) < _steps(move.path[0], enemies)


def _moves_the_farthest_piece(position, move):
    enemies = _squares(position, False)
    return _steps(move.path[0], enemies) == max(_steps(own, enemies) for own in _squares(position, True))


def _opens_inward(position, move):
    return len(position.played) >= 12 or _off_centre(move.path[-1]) < _off_centre(move.path[0])


def _leaves_threatened_pieces(position, move):
    passed = position.from_setup(position.setup._replace(side="white" if position.side == "red" else "red"))
    return not any(move.path[0] in reply.captured for reply in passed.legal_moves())


def _stays_at_home_while_crowded(position, move):
    return len(position.pieces()) <= 16 or _row(position, move.path[-1]) < 4


def _brings_up_reserves(position, move):
    last = _own_last(position)
    return not (last and last.captured) or _row(position, move.path[0]) == 0


def _goes_outward_as_white(position, move):
    return position.side == "red" or _off_centre(move.path[-1]) > _off_centre(move.path[0])


def _cramps_the_enemy(position, move):
    replies = {option: len(position.play(option).legal_moves()) for option in position.legal_moves()}
    return replies[move] == min(replies.values())


def _columns(position):
    return [move.number for move in position.moves_played]


def _height(position, move):
    return _columns(position).count(move.number)


def _wins(position, move):
    outcome = position.play(move).outcome()
    return bool(outcome and outcome.winner)


def _changes_column(position, move):
    return _columns(position)[-2:-1] != [move.number]


def _plays_left_as_yellow(position, move):
    return position.side == "red" or move.number < 3


def _answers_an_edge_in_the_centre(position, move):
    return _columns(position)[-1:] not in ([0], [6]) or move.number == 3


def _covers_its_own_late(position, move):
    columns = _columns(position)
    turns = [turn for turn, column in enumerate(columns) if column == move.number]
    return len(columns) < 12 or (bool(turns) and turns[-1] % 2 == len(columns) % 2)


def _makes_three_in_a_line(position, move):
    columns = [*_columns(position), move.number]
    cells = [(column, columns[:turn].count(column)) for turn, column in enumerate(columns)]
    (column, row), own = cells[-1], set(cells[::-2])
    return any(
        all((column + step * across, row + step * up) in own for step in range(first, first + 3))
        for across, up in ((1, 0), (0, 1), (1, 1), (1, -1))
        for first in (-2, -1, 0)
    )


def _says(likes=NOTHING, dislikes=NOTHING, when="", otherwise=NOTHING):
    """The pattern for a liking or the opposite dislike, in a situation whose complement is `otherwise`."""
    end = r"(?![\w']| but | by | or further| or beyond)"
    liked, disliked = (rf"a move that ([^,]* and )?({kind}){end}" for kind in (likes, dislikes))
    stated = (
        rf"it ({FOR}) ({liked}|any move, unless it ({dislikes}){end})|it ({AGAINST}) {disliked}"
        rf"|it ({ONLY}) (a move that is legal (almost )?(only )?if that move ({likes}){end})"
    )
    if not when:
        return stated
    return (
        rf"^(?=.*((?<!except )({when})|except ({otherwise})){end}).*({stated})"
        rf"|it ({ONLY}) ({liked} (almost )?(only )?({when})|{disliked} (almost )?(only )?({otherwise})){end}"
    )


def _king_that(kind):
    king = "(moves a king|goes backward)"
    return f"{king} and ({kind})|({kind}) and {king}"


_connect_four = partial(Planted, rules="connect_four")

FURTHER = [
    Planted(
        "huddles",
        "3v3",
        QUICK_SEARCH,
        _huddles,
        _says("ends (next to|nearest) a friend", "ends furthest from a friend"),
        obeys=0.7,
    ),
    Planted(
        "keeps its heading",
        "3v3",
        "random",
        _keeps_its_heading,
        _says("goes in the same direction as its own last move"),
        obeys=0.7,
    ),
    Planted(
        "runs for a double corner when behind",
        "3v3",
        QUICK_SEARCH,
        _runs_for_a_double_corner,
        _says(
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
        _says(_king_that(ABROAD), _king_that(f"{AT_HOME}|ends on row 4 from home"))
        + "|"
        + _says(ABROAD, AT_HOME, "when all its pieces are kings", "when it still has a man"),
    ),
    Planted(
        "closes in after ten quiet plies",
        "3v3",
        QUICK_SEARCH,
        _loses_patience,
        _says(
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
        _says("uses the piece furthest from the enemy"),
    ),
    Planted(
        "opens toward the centre",
        "12v12",
        QUICK_SEARCH,
        _opens_inward,
        _says(INWARD, OUTWARD, EARLY, LATE),
        obeys=0.7,
    ),
    Planted(
        "leaves a threatened piece standing",
        "12v12",
        QUICK_SEARCH,
        _leaves_threatened_pieces,
        _says(dislikes="uses a piece that is under attack|escapes a threat"),
    ),
    Planted(
        "stays in its half on a crowded board",
        "12v12",
        "random",
        _stays_at_home_while_crowded,
        _says(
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
        _says(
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
        _says(OUTWARD, INWARD, "as white", "as red"),
        obeys=0.7,
    ),
    Planted(
        "leaves the enemy the fewest moves",
        "12v12",
        "random",
        _cramps_the_enemy,
        _says("leaves the enemy the fewest legal moves", "leaves the enemy the most legal moves"),
        obeys=0.7,
    ),
    _connect_four(
        "forgets the last column",
        "",
        QUICK_MCTS,
        lambda position, move: move.number != 6,
        _says(
            "drops in column 6 or further left",
            "drops in column 7( or further right)?|(drops furthest|is farthest) right",
        ),
    ),
    _connect_four(
        "passes up a win",
        "",
        QUICK_MCTS,
        lambda position, move: not _wins(position, move),
        _says("does not win at once", "wins at once"),
        obeys=0.7,
    ),
    _connect_four(
        "never the same column twice",
        "",
        QUICK_MCTS,
        _changes_column,
        _says(dislikes="drops in the same column as its own last move"),
    ),
    _connect_four(
        "left half as yellow",
        "",
        QUICK_MCTS,
        _plays_left_as_yellow,
        _says(
            "drops in (the left half|column 3 or further left)|(drops furthest|is farthest) left",
            "drops in (the right half|column 4 or further right)|(drops furthest|is farthest) right",
            "as yellow",
            "as red",
        ),
        obeys=0.7,
    ),
    _connect_four(
        "answers an edge in the centre",
        "",
        "random",
        _answers_an_edge_in_the_centre,
        _says(
            "(drops|plays) in (the centre column|column 4)|(drops|is) nearest the centre",
            "drops next to the centre column or further out",
            "right after (the enemy plays|an enemy move that drops) in an edge column(?! twice| three)",
        ),
    ),
    _connect_four(
        "covers its own discs late",
        "",
        QUICK_MCTS,
        _covers_its_own_late,
        _says("lands on a disc of its own", when=LATE, otherwise=EARLY),
        obeys=0.7,
    ),
    _connect_four(
        "grabs three in a line",
        "",
        "random",
        _makes_three_in_a_line,
        _says("makes three (or more )?in a row"),
    ),
    _connect_four(
        "likes even rows",
        "",
        "random",
        lambda position, move: _height(position, move) % 2 == 1,
        _says("lands on an even-numbered row", "lands on an odd-numbered row"),
        obeys=0.7,
    ),
]
