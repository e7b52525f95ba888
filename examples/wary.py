"""A checkers agent that tries not to leave pieces hanging. It has a bug, which find-a-bug.ipynb finds and fixes.

whymove study --agent examples/wary.py:Wary --opponent greedy
"""

import random

from checkers.bitboard import row_and_column


class Wary:
    def decide(self, position, seed):
        values = {move: self.value(position.play(move), position.side) for move in position.legal_moves()}
        best = [move for move, value in values.items() if value == max(values.values())]
        return random.Random(seed).choice(best), values

    def value(self, position, side):
        """Its lead in pieces, less those that the enemy can jump."""
        board = {row_and_column(square): piece for square, piece in position.pieces().items()}
        lead = sum(1 if piece.side == side else -1 for piece in board.values())
        return lead - sum(self.hangs(board, *place) for place in board if board[place].side == side)

    def hangs(self, board, row, column):
        for up, across in (1, 1), (1, -1), (-1, 1), (-1, -1):
            enemy, landing = board.get((row - up, column - across)), (row + up, column + across)
            is_free = landing not in board and min(landing) >= 0 and max(landing) <= 7
            if is_free and enemy and enemy.side != board[row, column].side and self.can_jump(enemy, up):
                return True
        return False

    def can_jump(self, piece, up):
        return up == (1 if piece.side == "red" else -1)
