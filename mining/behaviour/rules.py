"""Reading decision rules, which users write by hand, as strict habits.

Rules are tried in order. Each keeps the options that it likes best among those still standing, so it never
removes them all, and a later rule only breaks the ties of the earlier ones.
"""

from dataclasses import replace
from typing import Any

from mining.behaviour.habit import Habit, Term

FORMAT = 1
MAX_VALUE = 10**9

_WEIGHTS = {"prefer": 1.0, "avoid": -1.0}
_IGNORED_KEYS = ("text", "support", "confidence", "chance", "win_rate")


def habits_of_rules(saved: dict[str, Any]) -> tuple[Habit, ...]:
    """Convert a file's JSON. A faulty one raises KeyError, TypeError or ValueError."""
    if saved["format"] != FORMAT:
        raise ValueError(f"it has format {saved['format']!r:.40}, and this release reads {FORMAT}")
    return tuple(map(_habit, _objects(saved["rules"])))


def _objects(saved: Any) -> list[dict[str, Any]]:
    if not isinstance(saved, list) or not all(isinstance(entry, dict) for entry in saved):
        raise ValueError(f"rules and terms are lists of objects, unlike {saved!r:.40}")
    return saved


def _habit(rule: dict[str, Any]) -> Habit:
    # Passing over a misspelt `when` would make the rule hold always.
    if unknown := rule.keys() - {"action", "move", "when", *_IGNORED_KEYS}:
        raise ValueError(f"a rule has no key {min(unknown)!r:.40}")
    move, when = (
        [_term(**term) for term in _objects(terms)] for terms in (rule["move"], rule.get("when", []))
    )
    if (action := str(rule["action"]).strip().lower()) not in _WEIGHTS:
        raise ValueError(f"an action is prefer or avoid, not {action!r}")
    if any(term.graded for term in when):
        raise ValueError("most and least cannot stand under `when`")
    situation = tuple(replace(term, words=f"when {term.words}", of="position") for term in when)
    return Habit(tuple(move), situation, _WEIGHTS[action], strict=True)


def _term(words: str, fact: str, test: str, value: int = 0) -> Term:
    if test not in (">=", "<=", "most", "least"):
        raise ValueError(f"a test is >=, <=, most or least, not {test!r}")
    if not isinstance(value, int | float) or not abs(value) <= MAX_VALUE:
        raise ValueError(f"a term's value is a number up to {MAX_VALUE:,}, not {value!r:.40}")
    return Term(words, fact, test, value)
