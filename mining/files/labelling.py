"""Which of a log's events count, and what each is called: lifecycle transitions and classifiers."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from unicodedata import normalize

import numpy as np

from mining.files.source import InvalidLogError, listed
from mining.log import Log

LIFECYCLE = "lifecycle:transition"
ALL, COMPLETE = "all", "complete"
# The standard lifecycle model of XES.
STANDARD_TRANSITIONS = frozenset({
    "schedule", "assign", "reassign", "start", "suspend", "resume", COMPLETE, "withdraw", "autoskip",
    "manualskip", "ate_abort", "pi_abort", "unknown",
})  # fmt: skip

_SYNONYMS = {"scheduled": "schedule", "started": "start", "begin": "start"}
_SYNONYMS |= dict.fromkeys(["completed", "end", "ended", "finish", "finished"], COMPLETE)


def transition_named(text: str) -> str:
    word = normalize("NFKC", text).strip().lower().rstrip(".")
    return _SYNONYMS.get(word, word)


def kept_events(transitions: Sequence[str], wanted: str | None) -> tuple[np.ndarray, str]:
    """Return a mask of the events to keep, and a remark, which is empty if there was nothing to choose.

    `wanted` is ALL or a list with commas. An event without a transition counts as complete.
    """
    written = sorted(set(transitions))
    names = [transition_named(text) for text in written]
    found, everything = sorted(set(names) - {""}), np.ones(len(transitions), bool)
    if wanted is not None and not found:
        raise InvalidLogError("--lifecycle would have no effect, since no event has a lifecycle transition")
    if wanted is None and COMPLETE not in found:
        return everything, "all events kept, since none is marked complete" if len(found) > 1 else ""
    chosen = list(dict.fromkeys(map(transition_named, (wanted or COMPLETE).split(","))))
    if chosen == [ALL]:
        return everything, "events of every lifecycle transition kept"
    names = [name or COMPLETE for name in names]
    if absent := [name for name in chosen if name not in names]:
        raise InvalidLogError(
            f"no event has the lifecycle transition {absent[0]!r}; give --lifecycle {ALL} or any of {listed(found)}"
        )
    if set(names) == set(chosen):
        return everything, ""
    is_kept = {text: name in chosen for text, name in zip(written, names, strict=True)}
    kept = np.fromiter(map(is_kept.__getitem__, transitions), bool)
    others = listed([name for name in dict.fromkeys(names) if name not in chosen], 10)
    return kept, (
        f"kept the {kept.sum():,} {' and '.join(chosen)} events of {len(kept):,} "
        f"(--lifecycle {ALL} keeps {others} too)"
    )


def arranged(log: Log, order: np.ndarray) -> tuple[Log, str]:
    """Return the log with these of its events, in this order, and a remark on the activities that are gone."""
    if len(order) == len(log.events):
        return replace(log, events=log.events[order]), ""
    left = log.take_events(order)
    lost = sorted(set(log.activities) - set(left.activities))
    return left, f"no event is left of {listed(lost)}" if lost else ""


def split_keys(text: str, known: Collection[str]) -> list[str]:
    """Split a classifier's keys at blanks or commas, except within quotes or within a known key."""
    names = [re.escape(key) for key in sorted(filter(None, known), key=len, reverse=True)]
    whole = "|".join([*names, r"[^\s,]+"])
    pattern = rf"""'([^']+)'|"([^"]+)"|((?:{whole})(?![^\s,]))"""
    return ["".join(groups) for groups in re.findall(pattern, text)]


def joined(columns: Sequence[Sequence[str]]) -> list[str]:
    """Join each event's values under a classifier's keys into one name, spelt as ProM spells it."""
    return list(map("+".join, zip(*columns, strict=True)))
