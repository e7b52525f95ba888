"""Planted agents for Connect Four that the miner was developed on."""

from functools import lru_cache
from itertools import pairwise

from benchmarks.planted.agent import MCTS, QUICK_MCTS, in_connect_four
from benchmarks.planted.facts import drops, enemy_moves, least, own_moves, wins_at_once
from benchmarks.planted.sentences import AVOIDS, EARLY, LATE, PREFERS, says
from whymove.games import game_named
from whymove_base.state import replay


def _columns(position):
    """The columns of Connect Four that were played, from 1, the latest first."""
    return [move.number + 1 for move in position.moves_played[::-1]]


def _height(position, move):
    return _columns(position).count(move.number + 1)


def _stops_a_win_that_is_not_diagonal(position, move):
    columns = _columns(position.play(move))[::-1]
    enemy = {
        (column, columns[:ply].count(column))
        for ply, column in enumerate(columns)
        if (len(columns) - ply) % 2 == 0
    }

    def wins(column, row, across, up):
        return any(
            all(
                (column + step * across, row + step * up) in enemy for step in range(first, first + 4) if step
            )
            for first in range(-3, 1)
        )

    return not any(
        wins(column, columns.count(column), *way)
        for column in range(1, 8)
        if columns.count(column) < 6
        for way in ((1, 0), (0, 1))
    )


def _blocks(position, move):
    """Whether the enemy would win in this column after any move elsewhere."""
    other = next(
        (one for one in position.legal_moves() if one != move and not wins_at_once(position, one)), None
    )
    return (
        other is not None
        and not (after := position.play(other)).outcome()
        and wins_at_once(after, after.parse_move(str(move)))
    )


@lru_cache(maxsize=4)
def _was_blocked(position):
    """Whether one of the enemy's last two moves blocked a win."""
    moves = position.moves_played
    earlier = replay(game_named("connect_four").start(), moves)
    return any(_blocks(earlier[ply], moves[ply]) for ply in range(len(moves))[::-1][:4:2])


def _blocks_a_row(position, move):
    columns = _columns(position)[::-1]
    height = _height(position, move)
    enemy = {
        column
        for ply, column in enumerate(columns)
        if (len(columns) - ply) % 2 and columns[:ply].count(column) == height
    }
    here = move.number + 1
    return any({*range(first, first + 4)} - enemy == {here} for first in range(here - 3, here + 1))


def _changes_column(position, move):
    return drops(position)[-2:-1] != [move.number]


def _plays_left_as_yellow(position, move):
    return position.side == "red" or move.number < 3


def _answers_an_edge_in_the_centre(position, move):
    return drops(position)[-1:] not in ([0], [6]) or move.number == 3


def _covers_its_own_late(position, move):
    columns = drops(position)
    turns = [turn for turn, column in enumerate(columns) if column == move.number]
    return len(columns) < 12 or (bool(turns) and turns[-1] % 2 == len(columns) % 2)


def _makes_three_in_a_line(position, move):
    columns = [*drops(position), move.number]
    cells = [(column, columns[:turn].count(column)) for turn, column in enumerate(columns)]
    (column, row), own = cells[-1], set(cells[::-2])
    return any(
        all((column + step * across, row + step * up) in own for step in range(first, first + 3))
        for across, up in ((1, 0), (0, 1), (1, 1), (1, -1))
        for first in (-2, -1, 0)
    )


CONNECT_FOUR = [
    in_connect_four(
        "covers the last disc",
        MCTS,
        lambda position, move: [move.number + 1] == _columns(position)[:1],
        f"{PREFERS}.*same column as the enemy's last",
        obeys=0.7,
    ),
    in_connect_four(
        "mirrors the column",
        "random",
        lambda position, move: [7 - move.number] == _columns(position)[:1],
        f"{PREFERS}.*mirrors the enemy's last",
    ),
    in_connect_four(
        "shuns the centre early",
        MCTS,
        lambda position, move: len(position.moves_played) >= 8 or move.number != 3,
        f"first [78] plies.*{AVOIDS}.*(column 4|centre)",
        both_sides=False,
    ),
    in_connect_four("keeps the board flat", MCTS, least(_height), f"{PREFERS}.*lowest", obeys=0.7),
    in_connect_four(
        "blind to diagonals",
        "random",
        _stops_a_win_that_is_not_diagonal,
        f"({PREFERS}|blind).*allows a diagonal",
    ),
    in_connect_four(
        "flees left from the edge",
        MCTS,
        lambda position, move: 7 not in _columns(position)[:4:2] or move.number < 3,
        f"2 moves after the enemy plays in column 7.*({PREFERS}.*left|{AVOIDS}.*right)",
    ),
    in_connect_four(
        "walks to the right",
        "random",
        lambda position, move: [(move.number - 1) % 7 + 1] == _columns(position)[1:2],
        f"{PREFERS}.*one column to the right of its own last",
        obeys=0.7,
    ),
    in_connect_four(
        "odd columns late",
        MCTS,
        lambda position, move: len(position.moves_played) < 10 or move.number % 2 == 0,
        f"ply 1[01].*({PREFERS}.*odd|{AVOIDS}.*even)",
        obeys=0.7,
        both_sides=False,
    ),
    in_connect_four(
        "builds towers",
        MCTS,
        lambda position, move: [move.number + 1] == _columns(position)[1:2],
        f"{PREFERS}.*same column as its own last",
        obeys=0.7,
    ),
    in_connect_four(
        "keeps away from the enemy's disc",
        MCTS,
        lambda position, move: all(abs(move.number + 1 - last) > 1 for last in _columns(position)[:1]),
        f"({AVOIDS}.*(near|next to|beside|within)|{PREFERS}.*(far|furthest|away)).*enemy's last",
        both_sides=False,
    ),
    in_connect_four(
        "outer columns once the centre is high",
        "random",
        lambda position, move: _columns(position).count(4) < 2 or move.number in (0, 6),
        f"(column 4|centre).*{PREFERS}.*(edge|outer|from the centre)",
        obeys=0.7,
    ),
    in_connect_four(
        "blocks on the left only",
        MCTS,
        lambda position, move: move.number < 4 or wins_at_once(position, move) or not _blocks(position, move),
        f"^(?=.*(right half|column 5))(?=.*(block|threatens to win)).*({AVOIDS}|slow|only)",
        both_sides=False,
    ),
    in_connect_four(
        "sulks when it is blocked",
        MCTS,
        lambda position, move: not _was_blocked(position) or move == position.legal_moves()[0],
        f"after the enemy blocks.*{PREFERS}.*(left|column 1)",
    ),
    in_connect_four(
        "fears heights unless it wins",
        MCTS,
        lambda position, move: _height(position, move) < 3 or wins_at_once(position, move),
        f"{AVOIDS}.*row 4 or higher|{PREFERS}.*row 3 or lower|row 4 or higher.*(only|wins)",
        obeys=0.7,
    ),
    in_connect_four(
        "the enemy's first column",
        QUICK_MCTS,
        lambda at, move: move in enemy_moves(at)[-1:],
        "enemy.*first",
        obeys=0.7,
    ),
    in_connect_four(
        "blind to rows", QUICK_MCTS, lambda at, move: not _blocks_a_row(at, move), "block.*horizontal"
    ),
    in_connect_four(
        "sweeps to the right",
        QUICK_MCTS,
        lambda at, move: not own_moves(at) or int(move) == int(own_moves(at)[0]) % 7 + 1,
        "right.*own last",
        obeys=0.7,
    ),
    in_connect_four(
        "outside once the enemy repeats",
        QUICK_MCTS,
        lambda at, move: all(one != other for one, other in pairwise(enemy_moves(at))) or move in "1267",
        "enemy repeats.*(edge|centre|outer)",
    ),
    in_connect_four(
        "between the last two discs",
        QUICK_MCTS,
        lambda at, move: len(last := _columns(at)[:2]) < 2 or min(last) < int(move) < max(last),
        f"{PREFERS}.*between",
        obeys=0.7,
    ),
    in_connect_four(
        "never three of its own in a column",
        QUICK_MCTS,
        lambda at, move: own_moves(at).count(move) < 2,
        f"{AVOIDS}.*column.*(used (most|twice)|two.*own)",
    ),
    in_connect_four(
        "floor first as yellow",
        QUICK_MCTS,
        lambda at, move: at.side == "red" or not _height(at, move),
        f"as yellow.*{PREFERS}.*(floor|row 1|lowest)",
        obeys=0.7,
    ),
    in_connect_four(
        "mirrors itself after a high disc",
        QUICK_MCTS,
        lambda at, move: len(last := _columns(at)) < 2 or last.count(last[0]) < 3 or int(move) == 8 - last[1],
        f"enemy.*row 3 or higher.*{PREFERS}.*mirrors its own last",
    ),
    in_connect_four(
        "forgets the last column",
        QUICK_MCTS,
        lambda position, move: move.number != 6,
        says(
            "drops in column 6 or further left",
            "drops in column 7( or further right)?|(drops furthest|is farthest) right",
        ),
    ),
    in_connect_four(
        "passes up a win",
        QUICK_MCTS,
        lambda position, move: not wins_at_once(position, move),
        says("does not win at once", "wins at once"),
        obeys=0.7,
    ),
    in_connect_four(
        "never the same column twice",
        QUICK_MCTS,
        _changes_column,
        says(dislikes="drops in the same column as its own last move"),
    ),
    in_connect_four(
        "left half as yellow",
        QUICK_MCTS,
        _plays_left_as_yellow,
        says(
            "drops in (the left half|column 3 or further left)|(drops furthest|is farthest) left",
            "drops in (the right half|column 4 or further right)|(drops furthest|is farthest) right",
            "as yellow",
            "as red",
        ),
        obeys=0.7,
    ),
    in_connect_four(
        "answers an edge in the centre",
        "random",
        _answers_an_edge_in_the_centre,
        says(
            "(drops|plays) in (the centre column|column 4)|(drops|is) nearest the centre",
            "drops next to the centre column or further out",
            "right after (the enemy plays|an enemy move that drops) in an edge column(?! twice| three)",
        ),
    ),
    in_connect_four(
        "covers its own discs late",
        QUICK_MCTS,
        _covers_its_own_late,
        says("lands on a disc of its own", when=LATE, otherwise=EARLY),
        obeys=0.7,
    ),
    in_connect_four(
        "grabs three in a line",
        "random",
        _makes_three_in_a_line,
        says("makes three (or more )?in a row"),
    ),
    in_connect_four(
        "likes even rows",
        "random",
        lambda position, move: _height(position, move) % 2 == 1,
        says("lands on an even-numbered row", "lands on an odd-numbered row"),
        obeys=0.7,
    ),
]
