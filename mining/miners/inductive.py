"""The inductive miner. It finds the tree, and so the net, that pm4py would.

pm4py's own search for cuts and its splitting of logs take time in proportion to the activities for each
trace. Here a trace is a string with a character per event, so that splitting runs in C.
"""

import re
from collections import Counter, defaultdict
from itertools import groupby, pairwise

import numpy as np

from mining.errors import LimitError
from mining.follows import END, START, Pair, distinct
from mining.log import Log
from mining.miners import cuts
from mining.miners.bitsets import members
from mining.miners.coding import codes
from mining.miners.tree import Operator, Tree
from mining.net import Net

MOST_DEPTH = 120  # the tree is walked by recursion, with several frames for each level
MOST_CANDIDATES = 64  # in a block with more activities, none is tried as concurrent to the rest
CONCURRENT = "activity-concurrent fall-through"
_FIRST_LETTER = 0x100  # from here on, no character means anything in a regular expression
_EDGE = " "  # before and after each trace

Traces = set[str]
Split = tuple[Operator, list[Traces]]


def inductive(log: Log) -> tuple[Net, tuple[str, ...]]:
    """Return the net, and the steps of the miner that its limits left out."""
    leaves, left_out = list(map(Tree.leaf, log.activities, codes(log))), set()

    def mine(traces: Traces, depth: int) -> Tree:
        if depth > MOST_DEPTH:
            raise LimitError(f"the inductive miner passed its limit of {MOST_DEPTH} nested blocks")
        if len(traces) == 1 and len(only := min(traces)) <= 1:
            return leaves[ord(only) - _FIRST_LETTER] if only else Tree(None)
        if "" in traces:
            split: Split = "choice", [{""}, traces - {""}]
        else:
            block = _Block(traces)
            found = block.cut() or block.activity_once()
            if not found and len(block.letters) > MOST_CANDIDATES:
                left_out.add(CONCURRENT)
            elif not found:
                found = block.concurrent_activity()
            split = found or block.silent_loop()
        return Tree.block(split[0], [mine(part, depth + 1) for part in split[1]])

    text = (log.events + _FIRST_LETTER).astype("<u4").tobytes().decode("utf-32-le")
    tree = mine({text[start:stop] for start, stop in pairwise(log.offsets.tolist())}, 1)
    return tree.to_net(), tuple(left_out)


class _Block:
    """Traces, none of them empty, and the ways to split them."""

    def __init__(self, traces: Traces) -> None:
        self.traces = traces
        self._text = _EDGE + _EDGE.join(traces) + _EDGE
        points = np.frombuffer(self._text.encode("utf-32-le"), "<u4").astype(np.int64)
        firsts, seconds = np.divmod(distinct(points[:-1] << 32 | points[1:]), 1 << 32)
        letters = distinct(firsts)[1:]  # the edge sorts first
        self.letters = list(map(chr, letters.tolist()))
        self._node = {letter: node for node, letter in enumerate(self.letters)}
        befores = np.where(firsts == ord(_EDGE), START, letters.searchsorted(firsts))
        afters = np.where(seconds == ord(_EDGE), END, letters.searchsorted(seconds))
        self.graph = cuts.Graph.of(len(letters), zip(befores.tolist(), afters.tolist(), strict=True))

    def cut(self) -> Split | None:
        if len(groups := cuts.choice_cut(self.graph)) > 1:
            index_of = {letter: index for index, group in enumerate(groups) for letter in self._spelt(group)}
            parts: list[Traces] = [set() for _ in groups]
            for trace in self.traces:
                parts[index_of[trace[0]]].add(trace)
            return "choice", parts
        if len(groups := cuts.sequence_cut(self.graph)) > 1:
            return "sequence", [self._projected(group) for group in groups]
        if len(groups := cuts.parallel_cut(self.graph)) > 1:
            return "parallel", [self._projected(group) for group in groups]
        if groups := cuts.loop_cut(self.graph):
            return "loop", [set(re.findall(f"[{self._spelt(group)}]+", self._text)) for group in groups]
        return None

    def activity_once(self) -> Split | None:
        """Set aside the first activity that occurs exactly once in every trace."""
        counts = Counter(self._text)
        for node, letter in enumerate(self.letters):
            if counts[letter] == len(self.traces) and all(letter in trace for trace in self.traces):
                return self._set_aside(node)
        return None

    def concurrent_activity(self) -> Split | None:
        """Set aside the first activity without which the others have a cut."""
        runs = "".join(letter for letter, _ in groupby(self._text))
        bypasses: dict[str, list[Pair]] = defaultdict(list)
        for before, letter, after in set(zip(runs, runs[1:], runs[2:], strict=False)):
            bypasses[letter].append(self._pair(before, after))
        for node, letter in enumerate(self.letters):
            rest = self.graph.without(node, bypasses[letter])
            if rest.nodes and any(len(cut(rest)) > 1 for cut in cuts.CUTS):
                return self._set_aside(node)
        return None

    def silent_loop(self) -> Split:
        """Fall through to the strict tau loop, or else the tau loop, or else the flower model."""
        starts, ends = self._spelt(self.graph.starts), self._spelt(self.graph.ends)
        for seam in (f"(?<=[{ends}])(?=[{starts}])", f"(?<!{_EDGE})(?=[{starts}])"):
            rounds, seams = re.subn(seam, _EDGE, self._text)
            if seams:
                return "loop", [set(rounds[1:-1].split(_EDGE)), {""}]
        return "loop", [{""}, set(self.letters)]

    def _set_aside(self, node: int) -> Split:
        return "parallel", [self._projected(1 << node), self._projected(self.graph.nodes ^ 1 << node)]

    def _projected(self, group: int) -> Traces:
        return set(re.sub(f"[^{_EDGE}{self._spelt(group)}]+", "", self._text)[1:-1].split(_EDGE))

    def _spelt(self, group: int) -> str:
        return "".join(self.letters[node] for node in members(group))

    def _pair(self, before: str, after: str) -> Pair:
        return self._node.get(before, START), self._node.get(after, END)
