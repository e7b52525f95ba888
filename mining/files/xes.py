"""Reading XES, a trace at a time."""

import sys
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from lxml import etree

from mining.files.source import InvalidLogError, chunks
from mining.log import ACTIVITY

MAX_BYTES = 10_000_000_000
MAX_TRACE_BYTES = 50_000_000


def read_xes(
    path: Path, case: str = ACTIVITY, activity: str = ACTIVITY, timestamp: str | None = None
) -> tuple[list[str], list[list[str]], list[str]]:
    """The name of each trace, its activities in file order, and every event's time if a key is given."""
    case = case.removeprefix("case:")
    names: list[str] = []
    times: list[str] = []
    traces = []
    for trace in _traces(path):
        own_value, count_events, event_values = _queries(trace.tag)
        name = own_value(trace, key=case)
        if not name and case != ACTIVITY:
            raise InvalidLogError(f"trace {len(names) + 1} has no attribute {case!r}; {_keys(trace)}")
        names.append(name or str(len(names) + 1))
        events = count_events(trace)
        activities = event_values(trace, key=activity)
        stamps = event_values(trace, key=timestamp) if timestamp else activities
        for key, values in (activity, activities), (timestamp, stamps):
            if len(values) != events or not all(values):
                known = _keys(trace.find("{*}event"))
                raise InvalidLogError(f"not every event of trace {names[-1]!r} has one {key!r}; {known}")
        traces.append(list(map(sys.intern, activities)))
        times += stamps if timestamp else []
    return _distinct(names), traces, times


@lru_cache(maxsize=8)
def _queries(trace_tag: str) -> list[Any]:
    event = trace_tag.removesuffix("trace") + "event"  # in the same namespace, if any
    paths = "string(*[@key=$key]/@value)", f"count({event})", f"{event}/*[@key=$key]/@value"
    return [etree.ETXPath(path, smart_strings=False, regexp=False) for path in paths]


def _keys(element: Any) -> str:
    return f"it has the keys {', '.join(map(repr, element.xpath('*/@key')[:20])) or 'none'}"


def _distinct(names: list[str]) -> list[str]:
    """XES lets traces share a name, and they are still different cases."""
    seen: Counter[str] = Counter()
    taken, distinct = set(names), []
    for name in names:
        seen[name] += 1
        while seen[name] > 1 and f"{name} ({seen[name]})" in taken:
            seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return distinct


def _traces(path: Path) -> Iterator[Any]:
    parser = etree.XMLPullParser(
        ("start", "end"), tag=("{*}log", "{*}trace"), resolve_entities=False, remove_blank_text=True
    )
    pending = 0
    try:
        for chunk in chunks(path, MAX_BYTES):
            parser.feed(chunk)
            pending += len(chunk)
            for moment, element in parser.read_events():
                if (log := element.getparent()) is None:
                    _refuse_entities(element)
                elif moment == "end" and element.tag.endswith("trace"):
                    yield element
                    pending = 0
                    element.clear()
                    del log[: log.index(element)]
            if pending > MAX_TRACE_BYTES:
                raise InvalidLogError(f"one trace takes more than {MAX_TRACE_BYTES // 10**6} MB")
        root = etree.QName(parser.close()).localname
    except etree.XMLSyntaxError as error:
        raise InvalidLogError(f"it is not well-formed XML: {error.msg}") from None
    if root != "log":
        raise InvalidLogError(f"it is not XES: its root element is <{root}>, not <log>")


def _refuse_entities(root: Any) -> None:
    declarations = root.getroottree().docinfo.internalDTD
    if declarations is not None and declarations.entities():
        raise InvalidLogError("it declares XML entities, which XES has no use for")
