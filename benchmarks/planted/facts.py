"""What planted habits read from a position. They are written apart from the miner's own facts."""

from checkers.bitboard import row_and_column


def own_last(position):
    return position.moves_played[-2] if len(position.moves_played) > 1 else None


def enemy_recently(position, moves, did):
    return any(map(did, enemy_moves(position)[:moves]))


def least(measure):
    def allows(position, move):
        return measure(position, move) == min(measure(position, other) for other in position.legal_moves())

    return allows


def lead_of(position):
    return position.board[0].bit_count() - position.board[1].bit_count()


def offers(position, move):
    return any(reply.captured for reply in position.play(move).legal_moves())


def row_of(position, square):
    """Counted from the mover's own side, from 0."""
    row = row_and_column(square)[0]
    return row if position.side == "red" else 7 - row


def wins_at_once(position, move):
    return bool((outcome := position.play(move).outcome()) and outcome.winner)


def own_moves(position):
    """The mover's moves, the latest first."""
    return position.moves_played[-2::-2]


def enemy_moves(position):
    return position.moves_played[::-2]


def steps_between(here, there):
    return max(
        abs(one - other) for one, other in zip(row_and_column(here), row_and_column(there), strict=True)
    )


def squares_of(position, own=True):
    return [square for square, piece in position.pieces().items() if (piece.side == position.side) == own]


def steps_to_nearest(square, others):
    """How far the nearest of the others is."""
    return min((steps_between(square, other) for other in others), default=8)


def drops(position):
    """The columns that were played, from 0, in order."""
    return [move.number for move in position.moves_played]


def column_of(square):
    return row_and_column(square)[1]
