"""Agents with one known habit each, planted on top of another agent, and their games."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from random import Random

import pandas as pd

import whymove
from checkers.bitboard import row_and_column
from whymove.games import game_named
from whymove.records.movetable import move_table
from whymove_base.state import replay

SEARCH, MCTS = "hybrid:iterations=50", "uct:iterations=100"
QUICK_SEARCH, QUICK_MCTS = "hybrid:iterations=20", "uct:iterations=30"


@dataclass(frozen=True)
class Planted:
    """`allows(position, move)` says which moves keep the habit. The base agent picks among those."""

    name: str
    start: str
    base: str
    allows: Callable
    words: str = ""  # a pattern that a sentence must match to count as stating the habit
    obeys: float = 1.0
    both_sides: bool = True  # otherwise it plays the first side, against its base
    rules: str = "english"
    careless: Callable = lambda position: False  # where it picks at random

    def choose(self, position, base, rng):
        moves = position.legal_moves()
        if rng.random() < self.obeys:
            if self.careless(position):
                return rng.choice(moves)
            moves = [move for move in moves if self.allows(position, move)] or moves
        return _best(position, moves, base, rng)

    def games(self, count=200, seed=0, cache: Path | None = None):
        """The move table, and which of its rows are this agent's."""
        game = game_named(self.rules)
        path = cache and cache / f"{self.name}-{count}-{seed}.pickle"
        moves = pd.read_pickle(path) if path and path.exists() else self._play(game, count, seed)
        if path and not path.exists():
            moves.to_pickle(path)
        return moves, (moves["side"].eq(game.sides[0]) | self.both_sides).to_numpy()

    def _play(self, game, count, seed):
        base, rng, rows = whymove.agent(self.base, rules=self.rules), Random(f"{self.name} {seed}"), []
        for number in range(1, count + 1):
            positions = [game.start(self.start or None)]
            while not (position := positions[-1]).outcome():
                planted = self.both_sides or position.side == game.sides[0]
                move = (
                    self.choose(position, base, rng)
                    if planted
                    else _best(position, position.legal_moves(), base, rng)
                )
                positions.append(position.play(move))
            rows += game.rows(number, positions)
        return move_table(game, rows)


def _best(position, moves, base, rng):
    if len(moves) == 1 or base.name == "random":
        return rng.choice(moves)
    decision = base.decide(position, rng.getrandbits(32))
    if decision.move in moves:
        return decision.move
    merits = {option.move: (option.visits or 0, option.value or 0) for option in decision.candidates}
    return max(rng.sample(moves, len(moves)), key=lambda move: merits.get(move, (0, 0)))


def plain(base, start, rules="english"):
    """The base agent with nothing planted."""
    name = "-".join(filter(None, [base.replace(":", "-"), start or rules]))
    return Planted(name, start, base, _anything, rules=rules)


def _anything(position, move):
    return True


def _own_last(position):
    return position.moves_played[-2] if len(position.moves_played) > 1 else None


def _enemy_recently(position, moves, did):
    return any(map(did, position.moves_played[::-1][: 2 * moves : 2]))


def _column(move):
    return row_and_column(move.path[-1])[1]


def _least(measure):
    def allows(position, move):
        return measure(position, move) == min(measure(position, other) for other in position.legal_moves())

    return allows


def _lead(position):
    return position.board[0].bit_count() - position.board[1].bit_count()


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
        return _lead(position)
    return max(-_blind_score(position.play(move), plies - 1) for move in moves)


@lru_cache(maxsize=64)
def _blind_loss(position, move):
    return _blind_score(position.play(move), 2)


def _offers(position, move):
    return any(reply.captured for reply in position.play(move).legal_moves())


def _goes_right_until_it_captures(position, move):
    """Losing a piece switches the habit on, and taking one switches it off."""
    taken = [age for age, earlier in enumerate(position.moves_played[::-1]) if earlier.captured]
    return not taken or taken[0] % 2 == 1 or move.direction.endswith("right")


def _steps_from_last(position, move):
    if not position.last_move:
        return 0
    here, there = row_and_column(move.path[-1]), row_and_column(position.last_move.path[-1])
    return max(abs(here[0] - there[0]), abs(here[1] - there[1]))


def _row(position, square):
    row = row_and_column(square)[0]
    return row if position.side == "red" else 7 - row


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


def _connect_four(name, base, allows, words, **options):
    return Planted(name, "", base, allows, words, rules="connect_four", **options)


_PREFERS, _AVOIDS = "(always|prefers|willing)", "(never|avoid)"

# The miner was developed on these.
DEVELOPMENT = [
    Planted(
        "frozen piece",
        "3v3",
        SEARCH,
        lambda position, move: len(position.moves_played) >= 10 or move.piece != 2,
        f"first (9|10) plies.*{_AVOIDS}.*piece 2",
        both_sides=False,
    ),
    Planted("mirror", "3v3", SEARCH, _mirrors, "(same|opposite) way, left or right.*enemy's last", obeys=0.7),
    Planted(
        "reckless after a loss",
        "12v12",
        SEARCH,
        _anything,
        "3 moves.*(loses a piece|enemy captures).*(loses|offers|worst|throws away|mistake)",
        careless=lambda position: _enemy_recently(position, 3, lambda move: move.captured),
    ),
    Planted(
        "left edge", "12v12", SEARCH, _least(lambda _, move: _column(move)), f"{_PREFERS}.*left", obeys=0.7
    ),
    Planted(
        "blind to backward captures",
        "3v3",
        "random",
        _least(_blind_loss),
        f"{_PREFERS}.*backward capture|blind.*backward capture",
    ),
    Planted(
        "same piece again",
        "12v12",
        "random",
        lambda position, move: (last := _own_last(position)) and last.piece == move.piece,
        f"{_PREFERS}.*same piece",
        obeys=0.7,
    ),
    Planted(
        "never the same piece twice",
        "12v12",
        SEARCH,
        lambda position, move: not (last := _own_last(position)) or last.piece != move.piece,
        f"{_AVOIDS}.*same piece",
        both_sides=False,
    ),
    Planted(
        "shuns two squares",
        "12v12",
        SEARCH,
        lambda _, move: move.path[-1] not in (14, 19),
        f"{_AVOIDS}.*square.* (14|19)",
    ),
    Planted(
        "retreats when ahead",
        "3v3",
        "random",
        lambda position, move: _lead(position) <= 0 or _is_backward(move, position.side),
        f"ahead.*({_PREFERS}.*backward|{_AVOIDS}.*forward)",
        obeys=0.7,
    ),
    Planted(
        "left on every third move",
        "3v3",
        SEARCH,
        lambda position, move: len(position.moves_played) // 2 % 3 != 2 or move.direction.endswith("left"),
        f"third.*({_PREFERS}.*left|{_AVOIDS}.*right)",
        both_sides=False,
    ),
    Planted(
        "right from a loss to a capture",
        "12v12",
        "random",
        _goes_right_until_it_captures,
        f"loses a piece.*until it captures.*({_PREFERS}.*right|{_AVOIDS}.*left)",
    ),
    Planted(
        "follows the last mover", "12v12", "random", _least(_steps_from_last), "nearest.*enemy", obeys=0.7
    ),
    Planted(
        "rearmost piece late",
        "12v12",
        SEARCH,
        lambda position, move: (
            len(position.moves_played) < 20
            or _least(lambda at, other: _row(at, other.path[0]))(position, move)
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
            not _enemy_recently(position, 4, lambda earlier: earlier.crowns)
            or not position.pieces()[move.path[0]].king
        ),
        f"4 moves.*enemy crowns.*({_AVOIDS}.*king|{_PREFERS}.* man)",
    ),
    Planted(
        "zigzag",
        "3v3",
        SEARCH,
        lambda position, move: (
            (last := _own_last(position))
            and last.direction.endswith("left") != move.direction.endswith("left")
        ),
        "(same|opposite) way, left or right.*own last",
        obeys=0.7,
    ),
    Planted(
        "gives pieces away when behind",
        "12v12",
        SEARCH,
        lambda position, move: _lead(position) >= 0 or _offers(position, move),
        f"behind.*{_PREFERS}.*(offers|loses)",
        obeys=0.7,
    ),
]
DEVELOPMENT += [
    _connect_four(
        "covers the last disc",
        MCTS,
        lambda position, move: [move.number + 1] == _columns(position)[:1],
        f"{_PREFERS}.*same column as the enemy's last",
        obeys=0.7,
    ),
    _connect_four(
        "mirrors the column",
        "random",
        lambda position, move: [7 - move.number] == _columns(position)[:1],
        f"{_PREFERS}.*mirrors the enemy's last",
    ),
    _connect_four(
        "shuns the centre early",
        MCTS,
        lambda position, move: len(position.moves_played) >= 8 or move.number != 3,
        f"first [78] plies.*{_AVOIDS}.*(column 4|centre)",
        both_sides=False,
    ),
    _connect_four("keeps the board flat", MCTS, _least(_height), f"{_PREFERS}.*lowest", obeys=0.7),
    _connect_four(
        "blind to diagonals",
        "random",
        _stops_a_win_that_is_not_diagonal,
        f"({_PREFERS}|blind).*allows a diagonal",
    ),
    _connect_four(
        "flees left from the edge",
        MCTS,
        lambda position, move: 7 not in _columns(position)[:4:2] or move.number < 3,
        f"2 moves after the enemy plays in column 7.*({_PREFERS}.*left|{_AVOIDS}.*right)",
    ),
    _connect_four(
        "walks to the right",
        "random",
        lambda position, move: [(move.number - 1) % 7 + 1] == _columns(position)[1:2],
        f"{_PREFERS}.*one column to the right of its own last",
        obeys=0.7,
    ),
    _connect_four(
        "odd columns late",
        MCTS,
        lambda position, move: len(position.moves_played) < 10 or move.number % 2 == 0,
        f"ply 1[01].*({_PREFERS}.*odd|{_AVOIDS}.*even)",
        obeys=0.7,
        both_sides=False,
    ),
]
DEVELOPMENT += [
    Planted(
        "guards the back row",
        "12v12",
        SEARCH,
        lambda position, move: len(position.moves_played) >= 30 or _row(position, move.path[0]) > 0,
        f"{_AVOIDS}.*(back.row|row 1|home row)",
        obeys=0.7,
    ),
    Planted(
        "will not crown",
        "3v3",
        SEARCH,
        lambda _, move: not move.crowns,
        f"({_AVOIDS}|slow).*(crown|row 8|last row)",
        both_sides=False,
    ),
    Planted(
        "pushes its leader after a capture",
        "12v12",
        "random",
        lambda position, move: (
            not any(earlier.captured for earlier in position.moves_played[-2::-2][:2])
            or _least(lambda at, other: -_row(at, other.path[0]))(position, move)
        ),
        f"after (it captures|its own.*captur).*{_PREFERS}.*(foremost|furthest|farthest|most advanced)",
        obeys=0.7,
    ),
    Planted(
        "takes its pieces in turn",
        "3v3",
        "random",
        lambda position, move: (last := _own_last(position)) and move.piece == last.piece % 3 + 1,
        f"{_PREFERS}.*(next piece|piece.*(after|above|higher|longest))",
    ),
    Planted(
        "avoids the edge while level",
        "12v12",
        SEARCH,
        lambda position, move: _lead(position) != 0 or _column(move) not in (0, 7),
        f"{_AVOIDS}.*edge|{_PREFERS}.*off the edge",
        obeys=0.7,
        both_sides=False,
    ),
    _connect_four(
        "builds towers",
        MCTS,
        lambda position, move: [move.number + 1] == _columns(position)[1:2],
        f"{_PREFERS}.*same column as its own last",
        obeys=0.7,
    ),
    _connect_four(
        "keeps away from the enemy's disc",
        MCTS,
        lambda position, move: all(abs(move.number + 1 - last) > 1 for last in _columns(position)[:1]),
        f"({_AVOIDS}.*(near|next to|beside|within)|{_PREFERS}.*(far|furthest|away)).*enemy's last",
        both_sides=False,
    ),
    _connect_four(
        "outer columns once the centre is high",
        "random",
        lambda position, move: _columns(position).count(4) < 2 or move.number in (0, 6),
        f"(column 4|centre).*{_PREFERS}.*(edge|outer|from the centre)",
        obeys=0.7,
    ),
]


def _under_attack(position):
    """Whether the enemy could capture, if it were to move."""
    fen = position.fen()
    return any(
        move.captured for move in whymove.Position.from_fen("BW"[fen[0] == "B"] + fen[1:]).legal_moves()
    )


def _new_king(position):
    """The piece that was crowned in the mover's last two moves, or None."""
    return next((move.piece for move in position.moves_played[::-1][1:4:2] if move.crowns), None)


def _wins(position, move):
    return bool((outcome := position.play(move).outcome()) and outcome.winner)


def _blocks(position, move):
    """Whether the enemy would win in this column after any move elsewhere."""
    other = next((one for one in position.legal_moves() if one != move and not _wins(position, one)), None)
    return (
        other is not None
        and not (after := position.play(other)).outcome()
        and _wins(after, after.parse_move(str(move)))
    )


@lru_cache(maxsize=4)
def _was_blocked(position):
    """Whether one of the enemy's last two moves blocked a win."""
    moves = position.moves_played
    earlier = replay(game_named("connect_four").start(), moves)
    return any(_blocks(earlier[ply], moves[ply]) for ply in range(len(moves))[::-1][:4:2])


DEVELOPMENT += [
    Planted(
        "kings keep to the edge",
        "3v3",
        SEARCH,
        lambda position, move: (
            not position.pieces()[move.path[0]].king or bool({0, 7} & set(row_and_column(move.path[-1])))
        ),
        f"^(?=.*king).*({_PREFERS}.*on the edge|{_AVOIDS}.*off the edge)",
        obeys=0.7,
    ),
    Planted(
        "answers a threat with a threat",
        "12v12",
        "random",
        lambda position, move: not _under_attack(position) or _under_attack(position.play(move)),
        f"(under attack|enemy threatens).*{_PREFERS}.*threatens",
    ),
    Planted(
        "shows off a new king",
        "3v3",
        SEARCH,
        lambda position, move: _new_king(position) in (None, move.piece),
        f"after it crowns.*{_PREFERS}.*(same piece|moved in its last|a king)",
        both_sides=False,
    ),
    Planted(
        "nods off on every fifth move",
        "3v3",
        SEARCH,
        _anything,
        "fifth.*(mistake|throws away|loses|offers|search)",
        careless=lambda position: len(position.moves_played) // 2 % 5 == 4,
    ),
    Planted(
        "odd pieces on odd turns",
        "12v12",
        "random",
        lambda position, move: move.piece % 2 != len(position.moves_played) // 2 % 2,
        f"(odd|even)-numbered moves.*({_PREFERS}|{_AVOIDS}).*(odd|even)-numbered piece",
        obeys=0.7,
    ),
    _connect_four(
        "blocks on the left only",
        MCTS,
        lambda position, move: move.number < 4 or _wins(position, move) or not _blocks(position, move),
        f"^(?=.*(right half|column 5))(?=.*(block|threatens to win)).*({_AVOIDS}|slow|only)",
        both_sides=False,
    ),
    _connect_four(
        "sulks when it is blocked",
        MCTS,
        lambda position, move: not _was_blocked(position) or move == position.legal_moves()[0],
        f"after the enemy blocks.*{_PREFERS}.*(left|column 1)",
    ),
    _connect_four(
        "fears heights unless it wins",
        MCTS,
        lambda position, move: _height(position, move) < 3 or _wins(position, move),
        f"{_AVOIDS}.*row 4 or higher|{_PREFERS}.*row 3 or lower|row 4 or higher.*(only|wins)",
        obeys=0.7,
    ),
]


def _mine(position):
    """The mover's moves, the latest first."""
    return position.moves_played[-2::-2]


def _theirs(position):
    return position.moves_played[::-2]


def _steps(here, there):
    return max(
        abs(one - other) for one, other in zip(row_and_column(here), row_and_column(there), strict=True)
    )


def _squares(position, own=True):
    return [square for square, piece in position.pieces().items() if (piece.side == position.side) == own]


def _waited(position, move):
    return next((age for age, earlier in enumerate(_mine(position)) if earlier.piece == move.piece), 999)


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


DEVELOPMENT += [
    Planted(
        "longest wait",
        "12v12",
        QUICK_SEARCH,
        _least(lambda at, move: -_waited(at, move)),
        "longest|least recently",
        0.7,
    ),
    Planted(
        "shy of the centre when ahead",
        "12v12",
        QUICK_SEARCH,
        lambda at, move: _lead(at) <= 0 or move.path[-1] not in (10, 11, 14, 15, 18, 19, 22, 23),
        "ahead.*(centre|edge)",
    ),
    Planted(
        "right on every third move",
        "12v12",
        QUICK_SEARCH,
        lambda at, move: len(_mine(at)) % 3 != 2 or "right" in move.direction,
        "third.*(right|left)",
    ),
    Planted(
        "plays far from the last move",
        "12v12",
        QUICK_SEARCH,
        _least(lambda at, move: -_steps(move.path[0], at.last_move.path[-1]) if at.last_move else 0),
        "(far|furthest|away).*enemy.*last",
        0.7,
    ),
    Planted(
        "left after the enemy crowns",
        "3v3",
        QUICK_SEARCH,
        lambda at, move: not any(one.crowns for one in _theirs(at)[:4]) or "left" in move.direction,
        "enemy.*(crown|king).*(left|right)",
    ),
    Planted(
        "shuns the enemy's trail",
        "3v3",
        QUICK_SEARCH,
        lambda at, move: all(move.path[-1] not in one.path for one in _theirs(at)),
        "enemy.*(stood|been|visited|used)",
    ),
    Planted(
        "one piece to a row",
        "3v3",
        QUICK_SEARCH,
        lambda at, move: all(_row(at, one) != _row(at, move.path[-1]) for one in _squares(at)),
        "same row.*its own",
        0.7,
    ),
    Planted(
        "stands its ground on the left",
        "12v12",
        QUICK_SEARCH,
        lambda at, move: (
            move.captured
            or row_and_column(move.path[0])[1] > 3
            or all(_steps(one, move.path[0]) > 1 for one in _squares(at, own=False))
        ),
        "(?=.*left)(?=.*(threat|next to|attack))",
        0.9,
    ),
    _connect_four(
        "the enemy's first column",
        QUICK_MCTS,
        lambda at, move: move in _theirs(at)[-1:],
        "enemy.*first",
        obeys=0.7,
    ),
    _connect_four(
        "blind to rows", QUICK_MCTS, lambda at, move: not _blocks_a_row(at, move), "block.*horizontal"
    ),
    _connect_four(
        "sweeps to the right",
        QUICK_MCTS,
        lambda at, move: not _mine(at) or int(move) == int(_mine(at)[0]) % 7 + 1,
        "right.*own last",
        obeys=0.7,
    ),
    _connect_four(
        "outside once the enemy repeats",
        QUICK_MCTS,
        lambda at, move: all(one != other for one, other in pairwise(_theirs(at))) or move in "1267",
        "enemy repeats.*(edge|centre|outer)",
    ),
]


def _kings(position, own=True):
    return [square for square in _squares(position, own) if position.pieces()[square].king]


def _lost(position):
    return [square for move in _theirs(position) for square in move.captured]


DEVELOPMENT += [
    Planted(
        "lines up with an enemy",
        "3v3",
        QUICK_SEARCH,
        lambda at, move: any(row_and_column(one)[1] == _column(move) for one in _squares(at, own=False)),
        f"{_PREFERS}.*same column as an enemy",
        0.7,
    ),
    Planted(
        "returns to where it lost a piece",
        "12v12",
        QUICK_SEARCH,
        _least(lambda at, move: sum(_steps(move.path[-1], one) for one in _lost(at)[:1])),
        f"{_PREFERS}.*(near|towards).*(lost|captur)",
        0.7,
    ),
    Planted(
        "men first once both have kings",
        "3v3",
        QUICK_SEARCH,
        lambda at, move: not _kings(at, own=False) or move.path[0] not in _kings(at),
        f"enemy (has a king|crowns).*({_PREFERS}.*a man|{_AVOIDS}.*a king)",
    ),
    Planted(
        "turns after two steps one way",
        "3v3",
        QUICK_SEARCH,
        lambda at, move: [one.direction for one in _mine(at)[:2]] != [move.direction] * 2,
        f"(?=.*(twice|one before|but one))(?=.*{_AVOIDS}.*same direction)",
    ),
    Planted(
        "fills the gap that it left",
        "12v12",
        QUICK_SEARCH,
        lambda at, move: any(move.path[-1] == one.path[0] for one in _mine(at)[:1]),
        f"{_PREFERS}.*square that its own last move left",
        0.7,
    ),
    Planted(
        "left wing after two losses",
        "12v12",
        QUICK_SEARCH,
        lambda at, move: len(_lost(at)) < 2 or row_and_column(move.path[0])[1] < 4,
        f"(second time|at most 10 pieces).*({_PREFERS}.*left|{_AVOIDS}.*right)",
        0.7,
    ),
    Planted(
        "will not trade with few moves",
        "12v12",
        QUICK_SEARCH,
        lambda at, move: len(at.legal_moves()) > 7 or not _offers(at, move),
        f"at most [678] legal moves.*{_AVOIDS}.*(offers|trade|exposes|allows)",
        0.9,
    ),
    Planted(
        "white heads for its corner",
        "3v3",
        QUICK_SEARCH,
        lambda at, move: at.side == "red" or _least(lambda _, one: _steps(one.path[-1], 4))(at, move),
        f"as white.*{_PREFERS}.*nearest to square (4|8)",
        0.7,
    ),
    _connect_four(
        "between the last two discs",
        QUICK_MCTS,
        lambda at, move: len(last := _columns(at)[:2]) < 2 or min(last) < int(move) < max(last),
        f"{_PREFERS}.*between",
        obeys=0.7,
    ),
    _connect_four(
        "never three of its own in a column",
        QUICK_MCTS,
        lambda at, move: _mine(at).count(move) < 2,
        f"{_AVOIDS}.*column.*(used (most|twice)|two.*own)",
    ),
    _connect_four(
        "floor first as yellow",
        QUICK_MCTS,
        lambda at, move: at.side == "red" or not _height(at, move),
        f"as yellow.*{_PREFERS}.*(floor|row 1|lowest)",
        obeys=0.7,
    ),
    _connect_four(
        "mirrors itself after a high disc",
        QUICK_MCTS,
        lambda at, move: len(last := _columns(at)) < 2 or last.count(last[0]) < 3 or int(move) == 8 - last[1],
        f"enemy.*row 3 or higher.*{_PREFERS}.*mirrors its own last",
    ),
]
