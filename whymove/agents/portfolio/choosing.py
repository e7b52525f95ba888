"""Six ways of choosing a strategy before each match (Tavares and others, 2016), and their contest."""

from itertools import permutations

import numpy as np
from scipy.sparse import csr_array

from whymove.agents.portfolio.payoffs import Payoffs

METHODS = ("epsilon-nash", "frequentist", "reply-last", "single-choice", "nash", "alpha-greedy")
EPSILON, ALPHA = 0.4, 0.2
MATCHES, REPETITIONS = 1000, 30
UNKNOWN = -1  # an opponent that is not in the matrix


class Memory:
    """What each of several players recalls of its matches against one opponent. Rows are players."""

    def __init__(self, players: int, strategies: int) -> None:
        self.last = np.full(players, UNKNOWN)  # the opponent's latest strategy
        self.seen = np.zeros((players, strategies))  # how often the opponent chose each
        self.tries = np.zeros((players, strategies))  # how often the player chose each
        self.points = np.zeros((players, strategies))  # what the player scored with each

    def record(self, own: np.ndarray, theirs: np.ndarray, scores: np.ndarray) -> None:
        players = np.arange(len(self.last))
        self.tries[players, own] += 1
        self.points[players, own] += scores
        self.observe(theirs)

    def observe(self, theirs: np.ndarray) -> None:
        self.last = theirs
        self.seen[np.arange(len(theirs)), theirs] += theirs != UNKNOWN


class Chooser:
    """Chooses strategies from one payoff matrix by any of the six methods."""

    def __init__(
        self, payoffs: Payoffs, epsilon: float = EPSILON, alpha: float = ALPHA, by_rate: bool = False
    ) -> None:
        """With `by_rate`, alpha-greedy's most victorious strategy is that with the best win rate, not most wins."""
        self.payoffs, self.epsilon, self.alpha, self.by_rate = payoffs, epsilon, alpha, by_rate
        self._replies = _highest(payoffs.scores.T)  # a row for each strategy of the opponent
        self._sparse_replies = csr_array(self._replies)
        self._means, self._nash = payoffs.means, payoffs.equilibrium.mixture

    def chances(self, method: str, memory: Memory) -> np.ndarray:
        """Return each player's chance of each strategy. With nothing to reply to, a reply is the Nash mixture."""
        is_known = memory.last[:, None] != UNKNOWN
        match method:
            case "frequentist":
                return np.where(is_known, _highest(memory.seen) @ self._sparse_replies, self._nash)
            case "reply-last":
                return np.where(is_known, self._replies[memory.last], self._nash)
            case "single-choice":
                return np.broadcast_to(np.arange(len(self._means)) == self._means.argmax(), memory.seen.shape)
            case "nash":
                return np.broadcast_to(self._nash, memory.seen.shape)
            case "epsilon-nash":
                return self.epsilon * self.chances("frequentist", memory) + (1 - self.epsilon) * self._nash
            case "alpha-greedy":
                records = memory.points
                if self.by_rate:  # an untried strategy is taken to score its mean in the matrix
                    records = np.where(memory.tries > 0, records / memory.tries.clip(1), self._means)
                return self.alpha / len(self._means) + (1 - self.alpha) * _highest(records)
        raise ValueError(f"unknown method {method!r}; choose from {', '.join(METHODS)}")

    def choose(self, method: str, memory: Memory, uniforms: np.ndarray) -> np.ndarray:
        """Sample each player's strategy, given a uniform random number from 0 to 1 for each."""
        totals = self.chances(method, memory).cumsum(axis=1)
        return (totals > uniforms[:, None] * totals[:, -1:]).argmax(axis=1)

    def contest(self, seed: int, matches: int = MATCHES, repetitions: int = REPETITIONS) -> np.ndarray:
        """Simulate matches between the methods, with the matrix giving each win's chance.

        Parameters
        ----------
        seed : int
        matches : int
            The matches between two methods in one repetition.
        repetitions : int

        Returns
        -------
        ndarray of shape (repetitions, methods, methods)
            The share of matches that the row's method won against the column's.
        """
        rng = np.random.default_rng(seed)
        # Every pairing and repetition is played at once. A seat is one method facing one rival.
        seats = list(permutations(range(len(METHODS)), 2))
        facing = [seats.index((rival, method)) for method, rival in seats]
        is_host = np.array([method < rival for method, rival in seats])[:, None]
        memories = [Memory((len(METHODS) - 1) * repetitions, len(self._means)) for _ in METHODS]
        total = np.zeros((len(seats), repetitions))
        for _ in range(matches):
            uniforms = rng.random((len(METHODS), len(memories[0].last)))
            own = np.reshape(list(map(self.choose, METHODS, memories, uniforms)), total.shape)
            won = rng.random(total.shape) < self.payoffs.scores[own, own[facing]]
            won = np.where(is_host, won, ~won[facing])
            total += won
            by_method = (column.reshape(uniforms.shape) for column in (own, own[facing], won))
            for memory, *match in zip(memories, *by_method, strict=True):
                memory.record(*match)
        shares = np.full((repetitions, len(METHODS), len(METHODS)), 0.5)
        shares[:, *np.transpose(seats)] = total.T / matches
        return shares


def _highest(values: np.ndarray) -> np.ndarray:
    """Give equal chances to the highest values of each row."""
    is_best = values >= values.max(axis=1, keepdims=True) - 1e-9
    return is_best / is_best.sum(axis=1, keepdims=True)
