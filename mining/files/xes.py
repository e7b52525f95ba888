"""Reading XES, a trace at a time."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from lxml import etree

from mining.files.labelling import LIFECYCLE, split_keys
from mining.files.plain_xes import NotPlainError, plain_traces
from mining.files.source import InvalidLogError, chunks, listed
from mining.log import ACTIVITY
from mining.safe_xml import PARSER_OPTIONS, declares_entities, xml_fault

MAX_BYTES = 10_000_000_000
MAX_TRACE_BYTES = 50_000_000
MAX_TRACE_TAGS = 1_500_000


Traces = Iterable[tuple[str, list[list[str]]]]  # the name of each or "", and for each key its events' values


class MissingKeyError(InvalidLogError):
    """An event lacks an attribute that was asked for."""


class Header(NamedTuple):
    classifiers: dict[str, list[str]]  # the keys of each event classifier, by its name
    keys: list[str]  # of the global attributes and the first event


class Events(NamedTuple):
    cases: list[str]
    lengths: list[int]
    values: list[list[str]]  # for each key, those of all events in file order


def read_header(path: Path) -> Header:
    # Small pieces let the parser stop soon after the first trace.
    pieces = (chunk[at : at + 4096] for chunk in chunks(path, MAX_BYTES) for at in range(0, len(chunk), 4096))
    for trace in _trace_elements(pieces):
        log = trace.getparent()
        attributes = [*log.iterfind("{*}global/*"), *trace.iterfind("{*}event[1]/*")]
        keys = [attribute.get("key", "") for attribute in attributes]
        classifiers = {
            found.get("name", ""): split_keys(found.get("keys", ""), keys)
            for found in log.iterfind("{*}classifier")
            if found.get("scope", "event") == "event"
        }
        return Header(classifiers, keys)
    return Header({}, [])


def read_xes(path: Path, case: str, keys: list[str]) -> Events:
    """Read these distinct keys. Every event must have each, except LIFECYCLE, which is "" where it is missing."""
    case = case.removeprefix("case:")
    with suppress(NotPlainError):
        traces = list(plain_traces(chunks(path, MAX_BYTES), case, keys, _check_frame))
        if case == ACTIVITY or all(name for name, _ in traces):
            return _gathered(traces, keys)
    return _gathered(_parsed_traces(path, case, keys), keys)


def _gathered(traces: Traces, keys: list[str]) -> Events:
    names: list[str] = []
    lengths = []
    values: list[list[str]] = [[] for _ in keys]
    for name, columns in traces:
        names.append(name or str(len(names) + 1))
        lengths.append(len(columns[0]))
        for gathered, column in zip(values, columns, strict=True):
            gathered += column
    return Events(_distinct(names), lengths, values)


def _check_frame(frame: bytes) -> None:
    try:
        about = [trace.getroottree().docinfo for trace in _trace_elements([frame])]
    except InvalidLogError:
        raise NotPlainError from None
    if [(one.encoding.upper(), one.doctype) for one in about] != [("UTF-8", "")]:
        raise NotPlainError


def _parsed_traces(path: Path, case: str, keys: list[str]) -> Traces:
    for number, trace in enumerate(_trace_elements(chunks(path, MAX_BYTES)), start=1):
        own_value, count_events, event_values = _queries(trace.tag)
        name = own_value(trace, key=case)
        if not name and case != ACTIVITY:
            raise InvalidLogError(f"trace {number} has no attribute {case!r}; {_keys(trace)}")
        events, columns = count_events(trace), [event_values(trace, key=key) for key in keys]
        for index, (key, values) in enumerate(zip(keys, columns, strict=True)):
            if key == LIFECYCLE and not values:
                columns[index] = [""] * int(events)
            elif key == LIFECYCLE and len(values) != events:
                columns[index] = [own_value(event, key=key) for event in trace.iterfind("{*}event")]
            elif key != LIFECYCLE and (len(values) != events or not all(values)):
                raise _missing(trace, name[:40] or str(number), key)
        yield name, [list(map(sys.intern, values)) for values in columns]


def _missing(trace: Any, name: str, key: str) -> MissingKeyError:
    for number, event in enumerate(trace.iterfind("{*}event"), start=1):
        values = event.xpath("*[@key=$key]/@value", key=key)
        if len(values) != 1 or not values[0]:
            fault = "no" if not values else "more than one" if len(values) > 1 else "an empty"
            what = f"name ({key!r})" if key == ACTIVITY else repr(key)
            return MissingKeyError(
                f"event {number} of trace {name!r}, in line {event.sourceline}, has {fault} {what}; {_keys(event)}"
            )
    return MissingKeyError(f"not every event of trace {name!r} has one {key!r}")


@lru_cache(maxsize=8)
def _queries(trace_tag: str) -> list[Any]:
    event = trace_tag.removesuffix("trace") + "event"  # in the same namespace, if any
    only = "[@key=$key][1][not(following-sibling::*[@key=$key])]"  # a repeated key hides no missing one
    paths = "string(*[@key=$key]/@value)", f"count({event})", f"{event}/*{only}/@value"
    return [etree.ETXPath(path, smart_strings=False, regexp=False) for path in paths]


def _keys(element: Any) -> str:
    keys = element.xpath("*/@key")
    return f"it has the keys {listed(keys, 20)}" if keys else "it has no attributes"


def _distinct(names: list[str]) -> list[str]:
    """Make the names distinct, since traces that share a name in XES are still different cases."""
    seen: Counter[str] = Counter()
    taken, distinct = set(names), []
    for name in names:
        seen[name] += 1
        while seen[name] > 1 and f"{name} ({seen[name]})" in taken:
            seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return distinct


def _trace_elements(pieces: Iterable[bytes]) -> Iterator[Any]:
    parser = etree.XMLPullParser(
        ("start", "end"), tag=("{*}log", "{*}trace"), remove_blank_text=True, **PARSER_OPTIONS
    )
    size = tags = 0  # since the last trace
    try:
        for piece in pieces:
            parser.feed(piece)
            size, tags = size + len(piece), tags + piece.count(b"<")
            for moment, element in parser.read_events():
                if (log := element.getparent()) is None:
                    if declares_entities(element):
                        raise InvalidLogError("it declares XML entities, which XES has no use for")
                elif moment == "end" and element.tag.endswith("trace"):
                    if log.getparent() is not None:
                        raise InvalidLogError(
                            f"the trace in line {element.sourceline} is not directly in the log"
                        )
                    yield element
                    size = tags = 0
                    element.clear()
                    earlier = log.index(element)
                    _check_log(log, log[:earlier])
                    del log[:earlier]
            if size > MAX_TRACE_BYTES or tags > MAX_TRACE_TAGS:
                raise InvalidLogError(
                    f"one trace takes more than {MAX_TRACE_BYTES // 10**6} MB or {MAX_TRACE_TAGS:,} tags"
                )
        log = parser.close()
    except etree.XMLSyntaxError as error:
        raise InvalidLogError(xml_fault(error)) from None
    _check_log(log, log)


def _check_log(log: Any, children: Iterable[Any]) -> None:
    if (root := _local_name(log)) != "log":
        raise InvalidLogError(f"it is not XES: its root element is <{root[:40]}>, not <log>")
    for child in children:
        if _local_name(child) == "event":
            raise InvalidLogError(f"the event in line {child.sourceline} is in no trace, so it has no case")


def _local_name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]
