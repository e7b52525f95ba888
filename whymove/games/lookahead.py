"""What a short, exhaustive search proves in any game. It has no evaluation, so it never estimates."""

from itertools import count, cycle, islice
from random import Random
from typing import Literal, NamedTuple

from whymove.common.seeds import child_seed
from whymove_base.state import Move, State

MAX_DEPTH = 40

_WIN = 1000  # less the plies that it takes
_OPENING_PLIES = 8
_OPENING_NODES = 500
_MOST_MISSES = 200


class SolvedMove(NamedTuple):
    """The result of a move for its player, with best play."""

    result: Literal["win", "draw", "loss"]
    line: tuple[str, ...]  # from the move to the end of the game; for a draw, the move alone


class _OutOfNodesError(Exception):
    pass


class _Search:
    """Alpha-beta for one side, on wins and losses alone. A position at the horizon scores 0."""

    def __init__(self, side: str, nodes: int) -> None:
        self.side, self.nodes = side, nodes
        self.hit_horizon = False

    def score(
        self, position: State, depth: int, ply: int, alpha: int, beta: int
    ) -> tuple[int, tuple[Move, ...]]:
        """The score for `side`, and the best play."""
        if outcome := position.outcome():
            return (
                0 if outcome.winner is None else _WIN - ply if outcome.winner == self.side else ply - _WIN,
                (),
            )
        if depth == 0:
            self.hit_horizon = True
            return 0, ()
        maximising = position.side == self.side
        best, line = -_WIN if maximising else _WIN, tuple[Move, ...]()
        for move in position.legal_moves():
            self.nodes -= 1
            if self.nodes < 0:
                raise _OutOfNodesError
            score, rest = self.score(position.play(move), depth - 1, ply + 1, alpha, beta)
            if score > best if maximising else score < best:
                best, line = score, (move, *rest)
            alpha, beta = (max(alpha, best), beta) if maximising else (alpha, min(beta, best))
            if alpha >= beta:
                break
        return best, line


def prove_moves(position: State, nodes: int, depth: int = MAX_DEPTH) -> tuple[dict[Move, SolvedMove], int]:
    """Search all legal moves equally deep, one ply more at a time.

    Parameters
    ----------
    position : State
        A position whose game goes on.
    nodes : int
        How many moves the search may play below the first ply. A depth that this cuts short is discarded.
    depth : int
        The most plies to search, the move itself included.

    Returns
    -------
    proofs : dict
        The moves whose result is proven. A win is the fastest, and a loss the slowest.
    depth : int
        The plies within which no other move wins or loses by force.
    """
    search, proofs = _Search(position.side, nodes), dict[Move, SolvedMove]()
    unproven = {move: position.play(move) for move in position.legal_moves()}
    for plies in count(1):
        found = {}
        try:
            for move, after in unproven.items():
                search.hit_horizon = False
                score, line = search.score(after, plies - 1, 1, -_WIN, _WIN)
                if score:
                    found[move] = SolvedMove("win" if score > 0 else "loss", tuple(map(str, (move, *line))))
                elif not search.hit_horizon:
                    found[move] = SolvedMove("draw", (str(move),))
        except _OutOfNodesError:
            return proofs, plies - 1
        proofs |= found
        unproven = {move: after for move, after in unproven.items() if move not in found}
        if not unproven or plies == depth:
            break
    return proofs, plies


def varied_starts(start: State, count: int, seed: int) -> list[State]:
    """Different positions a few random moves from `start`, in which no move is soon proven to win or lose.

    Asking for more gives the same ones first. If `start` leads to too few, they repeat.
    """
    rng, found, misses = Random(child_seed(seed, "starts")), dict[str, State](), 0
    while len(found) < count and misses < _MOST_MISSES:
        position, misses = start, misses + 1
        for _ in range(min(_OPENING_PLIES, 2 + misses // 10 * 2)):
            if not position.outcome():
                position = position.play(rng.choice(position.legal_moves()))
        board = f"{position.side} {position}"
        if board in found or position.outcome():
            continue
        if all(proof.result == "draw" for proof in prove_moves(position, _OPENING_NODES, 3)[0].values()):
            found[board], misses = position, 0
    return list(islice(cycle(found.values() or [start]), count))
