"""The agents that sample: `hybrid`, `uct` and `flat`."""

import threading
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any, ClassVar, NamedTuple

import numpy as np

from checkers.bitboard import Board
from checkers.move import Move, line_of
from checkers.movegen import MAX_MOVES, play
from checkers.position import Position
from search import mcts
from search.agent import BudgetedAgent, extra, number, one_of
from search.decision import Candidate, Decision
from search.interrupts import stop_if_cancelled
from search.lookahead import Lookahead
from search.minimax import best_move
from search.network import CERTAIN
from search.nodes import DRAWN, MAX_TREE_DEPTH, NODE, SEARCH, Search
from search.plain_tree import Node, PlayOut
from search.policy import GUIDED_TERMS, PLAIN_TERMS, prune_policy, spelt_out
from search.rollout import FULL_POINTS, MAX_MINIMAX_DEPTH, MAX_SIMULATION_DEPTH, deserves_rollout, is_clear
from search.rollout_reasons import Replayer
from search.tree import SearchTree
from search.workspace import FITTED, MATERIAL, UNLIMITED, workspace

MAX_ITERATIONS = 2_000_000
_MOST_SPARE_NODES = 200_000
_OPENING_NOISE = 12  # times the usual, or nearly all games from the full board would open alike

_spare = threading.local()


@dataclass(frozen=True)
class TreeAgent(BudgetedAgent):
    state_type = Position

    iterations: int = number(3000, 1, MAX_ITERATIONS)

    @property
    def evaluation(self) -> int:
        return MATERIAL

    @abstractmethod
    def _configure(self, search: Search) -> None:
        """Set the fields of the search that make this agent what it is."""

    def _begin(self, position: Position) -> Search:
        search = _configured(self).copy().view(SEARCH)[0]
        path = [(*board, clock, 0) for clock, board in enumerate((*position.history, position.board))]
        search["path"][: len(path)], search["root"] = path, position.clock
        if position.board in _first_boards():
            search["noise"] *= _OPENING_NOISE
        return search

    def _decide(self, position: Position, seed: int) -> Decision:
        tree = self.grow(position, seed)
        decision = tree.decision()
        _give_back(tree.nodes)
        return decision

    def decide_with_tree(self, position: Any, seed: int = 0) -> Decision:
        tree = self.grow(position, seed)
        return replace(tree.decision(), tree=_tried_moves(tree))

    def search_again(
        self, position: Any, move: Move | str, seed: int = 0, iterations: int | None = None
    ) -> tuple[Candidate, int]:
        agent = replace(self, iterations=iterations or self.iterations, budget=0)
        return agent.grow(position, seed, only=move).decision().chosen, agent.iterations

    def grow(self, position: Position, seed: int = 0, only: Move | str | None = None) -> SearchTree:
        """The tree behind `decide`. With `only`, that move gets the whole budget."""
        work = workspace(position.rules, self.evaluation, self._checked(position, seed))
        search, limit = self._begin(position), self.budget or UNLIMITED
        work["metered"], work["node_limit"] = self.budget > 0, limit
        nodes_per_iteration = 8 if search["guided"] else 4  # a first guess; the array grows when it must
        nodes = _blank(2 * MAX_MOVES + nodes_per_iteration * min(self.iterations, limit // 50, 10_000))
        search["only"] = 0 if only is None else position.parse_move(only).code

        while search["iterations"] < self.iterations and not nodes[0]["proof"] and work["nodes"] <= limit:
            stop_if_cancelled()
            if search["size"] + MAX_MOVES > len(nodes):
                nodes = _doubled(nodes)
            mcts.run(work, search, nodes, self.iterations)
        return SearchTree(
            position,
            nodes[: search["size"]],
            budget=self.budget or self.iterations,
            iterations=int(search["iterations"]),
            leader=int(search["leader"]),
            calls=min(int(work["nodes"]), limit) if self.budget else None,
            settled=int(search["settled_calls" if self.budget else "settled"]),
            minimax_share=float(search["minimax_share"]),
            unit=FULL_POINTS if search["for_points"] else 1.0,
        )


@cache
def _first_boards() -> frozenset[Board]:
    """The boards of a full game's first three plies, which tournament players leave to a ballot."""
    plies = [[Position.start("12v12")]]
    for _ in range(2):
        plies.append([one.play(move) for one in plies[-1] for move in one.legal_moves()])
    return frozenset(one.board for positions in plies for one in positions)


def _tried_moves(tree: SearchTree) -> Node:
    """Every move that the search tried. None is left out, because the rollouts are replayed from them."""
    root = Node(visits=tree.iterations)
    drawn, has_children = (tree.nodes["ending"] == DRAWN).tobytes(), (tree.nodes["children"] > 0).tobytes()
    pending = [(root, tree.root)]
    while pending:
        node, source = pending.pop()
        tried = [child for child in source.children if child.visits]
        node.children = [
            Node(
                child.move,
                child.visits,
                child.value,
                error=child.error,
                proof="draw" if drawn[child.index] else child.proof,
                plies=child.plies,
                side=child.side,
            )
            for child in tried
        ]
        pending += [pair for pair in zip(node.children, tried, strict=True) if has_children[pair[1].index]]
    return root


def _blank(size: int) -> np.ndarray:
    """Return at least `size` zeroed nodes. Arrays are reused, because page faults can take a fifth of a search."""
    spare = vars(_spare).pop("nodes", None)
    return spare if spare is not None and len(spare) >= size else np.zeros(size, NODE)


def _give_back(used: np.ndarray) -> None:
    """Keep the array of a tree that nobody will read again."""
    if isinstance(whole := used.base, np.ndarray) and len(whole) <= _MOST_SPARE_NODES:
        whole[: len(used) + MAX_MOVES].view(np.uint8).fill(0)  # an iteration that was cut off wrote beyond it
        _spare.nodes = whole


def _doubled(nodes: np.ndarray) -> np.ndarray:
    larger = np.zeros(2 * len(nodes), NODE)  # takes no memory until it is written to
    larger[: len(nodes)] = nodes
    return larger


@lru_cache(maxsize=64)
def _configured(agent: TreeAgent) -> np.ndarray:
    """Return a search that lacks only its position. Setting its fields each time would be slow."""
    memory = np.zeros(SEARCH.itemsize, np.uint8)
    search = memory.view(SEARCH)[0]
    search["size"], search["tree_depth"], search["discount"] = 1, MAX_TREE_DEPTH, 1
    search["mean_weight"] = search["minimax_weight"] = 1
    agent._configure(search)
    return memory


@dataclass(frozen=True)
class PolicyAgent(TreeAgent):
    """A search whose tree policy has terms that can be switched off, as in `without=focus+noise`."""

    without: str = extra("")

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "without", spelt_out(self.without, self.terms))

    @property
    def terms(self) -> tuple[str, ...]:
        return PLAIN_TERMS


@dataclass(frozen=True)
class UctAgent(PolicyAgent):
    """UCT with random rollouts to the end of the game."""

    name = "uct"

    exploration: float = number(1.4, 0, 100)

    def _configure(self, search: Search) -> None:
        search["exploration"] = self.exploration
        prune_policy(search, self.without)


@dataclass(frozen=True)
class FlatAgent(TreeAgent):
    """Monte-Carlo search: the same number of random rollouts after each move, and no tree."""

    name = "flat"

    def _configure(self, search: Search) -> None:
        search["exploration"], search["tree_depth"] = 1e9, 1


class Guidance(NamedTuple):
    """How the default hybrid departs from the textbook. `benchmarks/strength.py` measures what each part is worth."""

    evaluates_children: bool = True
    proves: bool = True
    exploration: float = 0.4
    minimax_share: float = 0.6
    focus: float = 1.5
    discount: float = 0.994
    noise: float = 0.02
    winning: float = 1 / 3  # above this value, it avoids any repetition


@dataclass(frozen=True)
class HybridAgent(PolicyAgent):
    """UCT whose rollouts are played by shallow alpha-beta."""

    name = "hybrid"

    simulation_depth: int = number(30, 0, MAX_SIMULATION_DEPTH)
    minimax_depth: int = number(3, 1, MAX_MINIMAX_DEPTH)
    objective: str = one_of("result", "points")
    textbook: bool = False  # plain UCT over full rollouts that judge by material alone
    prune: bool = False  # expand only the best-rewarded moves
    exploration: float = number(1.0, 0, 100)  # as a multiple of what suits the kind of search

    guidance: ClassVar[Guidance] = Guidance()

    @property
    def evaluation(self) -> int:
        return MATERIAL if self.textbook or self.objective == "points" else FITTED

    @property
    def terms(self) -> tuple[str, ...]:
        return GUIDED_TERMS if self.evaluation == FITTED else PLAIN_TERMS

    def _configure(self, search: Search) -> None:
        search["simulation_depth"], search["minimax_depth"] = self.simulation_depth, self.minimax_depth
        search["exploration"], search["prune"] = self.exploration, self.prune
        search["for_points"] = self.objective == "points"
        if self.evaluation == FITTED:
            guidance = self.guidance
            search["guided"] = guidance.evaluates_children
            search["solver"] = guidance.proves and not self.prune  # a tree that lacks moves proves nothing
            search["exploration"] *= guidance.exploration
            for name in "minimax_share", "focus", "discount", "noise", "winning":
                search[name] = getattr(guidance, name)
        prune_policy(search, self.without)

    def replay_rollouts(self, position: Position, seed: int) -> PlayOut:
        return Replayer(self).play_out

    def rollout(self, position: Position, level: int = 0) -> tuple[str, ...]:
        """The moves of the rollout from this position, as a leaf that lies `level` plies below the root."""
        work = workspace(position.rules, self.evaluation)
        board, codes = position.board, list[int]()
        goes_on = deserves_rollout(work, *board, level)
        while (
            goes_on
            and len(codes) < self.simulation_depth
            and (code := best_move(work, *board, self.minimax_depth))
        ):
            codes.append(code)
            board = play(*board, code)
            goes_on = not is_clear(work, *board)
        return line_of(codes, position.side)

    def evaluate(self, positions: Sequence[Position]) -> list[float]:
        """What its evaluation makes of each position for the mover, with no search beyond the captures."""
        search = Lookahead(positions[0].rules, self.evaluation)
        return [max(-1, min(search.score(one.board, 0) / CERTAIN, 1)) for one in positions]

    def rollout_scores(self, position: Position) -> dict[str, float]:
        """What a rollout's minimax makes of each move, for the mover. Beyond 1 or -1, it sees the game end."""
        search = Lookahead(position.rules, self.evaluation)
        return {
            str(move): -search.score(play(*position.board, move.code), self.minimax_depth - 1) / CERTAIN
            for move in position.legal_moves()
        }
