"""The terms of the tree policy, by name. A search descends to the child with the highest

    mean + minimax + noise + exploration * focus

where the first three are what the child seems worth, and the product is the bonus for having few visits.
"""

from itertools import combinations

from search.agent import InvalidAgentError
from search.nodes import Search

# The field of a search that switches each term off when it is 0.
_FIELDS = {
    "mean": "mean_weight",
    "minimax": "minimax_weight",
    "noise": "noise",
    "exploration": "exploration",
    "focus": "focus",
}
GUIDED_TERMS = tuple(_FIELDS)
PLAIN_TERMS = ("mean", "exploration")


def spelt_out(without: str, terms: tuple[str, ...]) -> str:
    """The one way to write these terms of a policy: in its order, and joined by +."""
    named = without.lower().replace("whim", "noise").replace("+", " ").split()  # stored specs may say `whim`
    if unknown := [name for name in named if name not in terms]:
        raise InvalidAgentError(f"this tree policy has no term {unknown[0]!r}; it has {', '.join(terms)}")
    return "+".join(term for term in terms if term in named)


def prune_policy(search: Search, without: str) -> None:
    for term in filter(None, without.split("+")):
        search[_FIELDS[term]] = 0


def prunings(terms: tuple[str, ...]) -> list[tuple[str, ...]]:
    """The terms that each different policy keeps, the whole one first. Focus is nothing without exploration."""
    subsets = (kept for size in range(len(terms), 0, -1) for kept in combinations(terms, size))
    return [kept for kept in subsets if "exploration" in kept or "focus" not in kept]
