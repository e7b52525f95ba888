"""Two small logs as one directly-follows net, coloured by how they differ."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise

from mining.pictures.canvas import INK, Canvas

ACTIVITIES, PATHS = 5, 9  # the most that are shown, besides the endings and the paths that connect them all

Trace = Sequence[str]


def draw_contrast(logs: tuple[Sequence[Trace], Sequence[Trace]], names: tuple[str, str], title: str) -> str:
    """Draw the activities that differ most between two logs, each at its first occurrence in a trace.

    The last activity of each trace is its ending, and is always shown.
    """
    endings = list(dict.fromkeys(trace[-1] for log in logs for trace in log))
    shares = _shares([[trace[:-1] for trace in log] for log in logs])
    # Frequent activities that hardly differ still show where the differences lie.
    kept = sorted(shares, key=lambda name: -_interest(shares[name]))[:ACTIVITIES]
    traces = [
        [["", *dict.fromkeys(name for name in trace[:-1] if name in kept), trace[-1]] for trace in log]
        for log in logs
    ]
    activities, paths = _shares(traces), _shares([[pairwise(trace) for trace in log] for log in traces])
    ranked = sorted(paths, key=lambda path: -sum(paths[path]))
    shown = set(ranked[:PATHS])
    for end in 0, 1:  # Every box keeps its busiest way in and its busiest way out.
        shown |= set({path[end]: path for path in reversed(ranked)}.values())

    canvas, node = Canvas(title, None, 100), {name: f"a{index}" for index, name in enumerate(activities)}
    canvas.symbol(node[""], "now", "now", shape="circle", width="0.6", fillcolor=INK, fontcolor="white")
    for name in (*kept, *endings):
        canvas.contrasted(node[name], name, activities[name], is_ending=name in endings)
    for path in (path for path in ranked if path in shown):
        first, second = paths[path]
        about = f"{first:.0%} after {names[0]}, {second:.0%} after {names[1]}"
        canvas.arrow(node[path[0]], node[path[1]], 100 * max(first, second), about, lean=first - second)
    key = (
        f"A box has the share of the futures with its event after {names[0]} (left) and after {names[1]} (right)."
        f" Blue is commoner after {names[0]}, and orange after {names[1]}."
    )
    return canvas.svg(key + (" Rare arrows are left out." if len(shown) < len(paths) else ""))


def _shares(logs: Sequence[Sequence[Iterable[Hashable]]]) -> dict:
    """For each item, the share of each log's traces that have it."""
    counts = [Counter(item for trace in log for item in dict.fromkeys(trace)) for log in logs]
    return {
        item: tuple(count[item] / len(log) for count, log in zip(counts, logs, strict=True))
        for item in counts[0] + counts[1]
    }


def _interest(shares: tuple[float, float]) -> float:
    return abs(shares[0] - shares[1]) + 0.2 * max(shares)
