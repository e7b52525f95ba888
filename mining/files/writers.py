"""Writing a table of events as CSV or XES. The same table always gives the same bytes."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeAlias
from xml.sax.saxutils import escape

import numpy as np
import pandas as pd

from mining.log import CASE

Frames: TypeAlias = pd.DataFrame | Iterable[pd.DataFrame]

# Text that a spreadsheet would run. One more apostrophe in front makes it text, and `read_log` takes it off.
FORMULA = re.compile(r"'*(?:[=@\t\r]|[+-](?![0-9.]*$))")

_ROWS_AT_ONCE = 20_000
_NEEDS_QUOTES = re.compile('[",;\t\r\n]')
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_IN_ATTRIBUTE = {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}
_XES_TYPES = {"b": "boolean", "i": "int", "u": "int", "f": "float", "M": "date"}
_LARGEST_INT = 2**63 - 1
_XES_HEAD = """\
<?xml version="1.0" encoding="UTF-8"?>
<log xes.version="1849-2016" xes.features="" xmlns="http://www.xes-standard.org/">
<extension name="Concept" prefix="concept" uri="http://www.xes-standard.org/concept.xesext"/>
<extension name="Time" prefix="time" uri="http://www.xes-standard.org/time.xesext"/>
<global scope="trace">
<string key="concept:name" value="unnamed"/>
</global>
<global scope="event">
<string key="concept:name" value="unnamed"/>
</global>
<classifier name="Activity" keys="concept:name"/>
"""


def write_csv(frames: Frames, path: Path) -> None:
    """Write one table, which may come in parts with the same columns."""
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(_csv_lines(frames))


def csv_text(frame: pd.DataFrame) -> str:
    return "".join(_csv_lines(frame))


def write_xes(frames: Frames, path: Path) -> None:
    """Write a trace per case, with its events in row order. A table in parts keeps each case in one part.

    Columns named `case:...` describe the trace, and the others the event. Missing values are left out, so
    a row that has nothing but its case stands for a trace without events.
    """
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(_XES_HEAD)
        for frame in _parts(frames):
            file.writelines(_traces(frame))
        file.write("</log>\n")


def _parts(frames: Frames) -> Iterable[pd.DataFrame]:
    return [frames] if isinstance(frames, pd.DataFrame) else frames


def _rendered(column: pd.Series, render: Callable[[Any], str]) -> list[str]:
    """Render each distinct value once, since logs repeat their values. Missing ones become empty."""
    codes, values = pd.factorize(column)
    return np.array([*map(render, values.tolist()), ""], object)[codes].tolist()


def _csv_lines(frames: Frames) -> Iterator[str]:
    for part, frame in enumerate(_parts(frames)):
        if part == 0:
            yield ",".join(map(_csv_cell, frame.columns)) + "\n"
        for start in range(0, len(frame), _ROWS_AT_ONCE):
            rows = frame.iloc[start : start + _ROWS_AT_ONCE]
            columns = [_rendered(column, _csv_cell) for _, column in rows.items()]
            yield "\n".join(map(",".join, zip(*columns, strict=True))) + "\n"


def _csv_cell(value: Any) -> str:
    if not isinstance(value, str):
        value = str(value)
    elif FORMULA.match(value):
        value = f"'{value}"
    return '"' + value.replace('"', '""') + '"' if _NEEDS_QUOTES.search(value) else value


def _traces(frame: pd.DataFrame) -> Iterator[str]:
    if frame[CASE].isna().any():
        raise ValueError(f"some events have no value for {CASE!r}")
    cases = pd.factorize(frame[CASE])[0]
    order = np.argsort(cases, kind="stable")
    opens_trace = np.diff(cases[order], prepend=-1) != 0
    closes_trace = np.roll(opens_trace, -1)
    of_trace = [name for name in frame.columns if name.startswith("case:")]
    for start in range(0, len(frame), _ROWS_AT_ONCE):
        span = slice(start, start + _ROWS_AT_ONCE)
        rows = frame.iloc[order[span]]
        events = _elements(rows.drop(columns=of_trace))
        lines = [f"<event>\n{event}</event>\n" if event else "" for event in events]
        firsts = np.flatnonzero(opens_trace[span])
        for row, trace in zip(firsts, _elements(rows.iloc[firsts][of_trace]), strict=True):
            lines[row] = f"<trace>\n{trace}{lines[row]}"
        for row in np.flatnonzero(closes_trace[span]):
            lines[row] += "</trace>\n"
        yield "".join(lines)


def _elements(rows: pd.DataFrame) -> Iterator[str]:
    """Write the attributes of each row as XML."""
    columns = [_attributes(str(name).removeprefix("case:"), column) for name, column in rows.items()]
    return map("".join, zip(*columns, strict=True))


def _attributes(key: str, column: pd.Series) -> list[str]:
    kind = "string" if key == "concept:name" else _XES_TYPES.get(column.dtype.kind, "string")
    if column.dtype.kind == "u" and (column > _LARGEST_INT).any():
        kind = "string"
    opening = f'<{kind} key="{_xml_text(key)}" value="'
    return _rendered(column, lambda value: f'{opening}{_xes_value(value, kind)}"/>\n')


def _xes_value(value: Any, kind: str) -> str:
    if kind == "date":
        return _xes_date(value if value.tzinfo else value.tz_localize("UTC"))
    if kind == "float":
        return str(value).replace("inf", "Infinity")  # the one spelling that both Java and Python read
    return str(value).lower() if kind == "boolean" else _xml_text(str(value))


def _xes_date(moment: pd.Timestamp) -> str:
    """Format a date for OpenXES on Java 8, which reads any fraction as milliseconds, and no seconds in a zone."""
    if int(moment.strftime("%z")[5:7] or 0):
        moment = moment.tz_convert("UTC")
    return moment.isoformat(timespec="milliseconds" if moment.microsecond >= 1000 else "seconds")


def _xml_text(text: str) -> str:
    if found := _NOT_IN_XML.search(text):
        raise ValueError(f"XES cannot hold the character {found[0]!r} in {text[:40]!r}")
    return escape(text, _IN_ATTRIBUTE)
