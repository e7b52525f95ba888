"""Reading anyone's event log: XES, CSV, or a folder of the paper's episodes."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from mining.files import paper
from mining.files.source import InvalidLogError, chunks, with_one_spelling
from mining.files.table import cells, find_column, matching, read_table, whole_numbers
from mining.files.times import LOOKS_LIKE_DATE, event_order
from mining.files.xes import read_xes
from mining.log import ACTIVITY, CASE, TIMESTAMP, Log

USUAL_NAMES = {
    "case": (CASE, "case id", "case", "case name", "case number", "trace id", "trace", "task id",
             "process instance", "instance id", "game", "game id", "episode"),
    "activity": (ACTIVITY, "activity", "activity name", "transition", "event name", "event", "event type",
                 "task", "task name", "action", "activity id"),
    "timestamp": (TIMESTAMP, "timestamp", "complete timestamp", "end timestamp", "datetime", "event time",
                  "complete time", "end time", "start timestamp", "start time", "date", "time", "end date",
                  "start date"),
}  # fmt: skip
NO_TIMESTAMP = "none"


@dataclass(frozen=True)
class Columns:
    """The CSV columns or XES keys to read. Those left out are found by their usual names."""

    case: str | None = None
    activity: str | None = None
    timestamp: str | None = None  # NO_TIMESTAMP keeps the order of the rows
    date_order: str | None = None

    def find(self, role: str, header: list[str]) -> str | None:
        given = getattr(self, role)
        return find_column(header, [given] if given else USUAL_NAMES[role])

    def require(self, role: str, header: list[str]) -> str:
        if column := self.find(role, header):
            return column
        given = getattr(self, role)
        fault = f"it has no column {given!r}" if given else f"no column has a usual name for the {role}"
        listed = ", ".join(repr(name[:40]) for name in header[:30])
        raise InvalidLogError(f"{fault}; give --{role} one of {listed}")

    def score(self, header: list[str]) -> float:
        """How much a row looks like the header."""
        if all(find_column(header, [name]) for name in paper.EPISODE_COLUMNS):
            return 1
        return sum(self.find(role, list(set(header))) is not None for role in ("case", "activity")) / 2


class Reading(NamedTuple):
    log: Log
    how: str  # which columns or files it came from, for the user to check


def read_log(
    path: str | Path,
    case: str | None = None,
    activity: str | None = None,
    timestamp: str | None = None,
    date_order: str | None = None,
) -> Log:
    """The log in an XES or CSV file, which may be gzipped, or in a folder of the paper's episodes."""
    return read_file(Path(path), Columns(case, activity, timestamp, date_order)).log


def read_file(path: Path, columns: Columns) -> Reading:
    if path.is_dir():
        return read_episodes(path)
    with naming(path):
        if is_xml(path):
            return _from_xes(path, columns)
        rows = read_table(path, columns.score)
        if _is_episode(rows) and not columns.activity:
            return Reading(Log.from_traces([_episode(rows)], [path.stem]), "one of the paper's episodes")
        return from_rows(rows, columns)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    try:
        yield
    except InvalidLogError as error:
        raise InvalidLogError(f"{path}: {error}") from None


def is_xml(path: Path) -> bool:
    return ".xes" in path.name.lower()[-7:] or opening(path).lstrip().startswith(("<?xml", "<log"))


def opening(path: Path) -> str:
    """The ASCII among a file's first characters, which is enough to tell its format."""
    first = next(chunks(path, path.stat().st_size + 10**6), b"")
    return first.replace(b"\0", b"").decode("ascii", "ignore")


def _from_xes(path: Path, columns: Columns) -> Reading:
    activity = columns.activity or ACTIVITY
    timestamp = None if columns.timestamp == NO_TIMESTAMP else columns.timestamp
    names, traces, times = read_xes(path, columns.case or ACTIVITY, activity, timestamp)
    log = Log.from_traces(traces, names)
    if (spelt := tuple(with_one_spelling(list(log.activities)))) != log.activities:
        respelt = dict(zip(log.activities, spelt, strict=True))
        log = Log.from_traces(([respelt[label] for label in trace] for trace in traces), names)
    if times:
        log = replace(
            log, events=log.events[event_order(pd.Series(times), log.case_of_event, columns.date_order)]
        )
    return Reading(
        log, f"activity {activity!r}, in the order of {repr(timestamp) if timestamp else 'the file'}"
    )


def from_rows(rows: pd.DataFrame, columns: Columns) -> Reading:
    """The log in a table of text with a row per event."""
    header = list(rows.columns)
    case, activity = columns.require("case", header), columns.require("activity", header)
    cases, labels = _filled(rows[case]).cat, _filled(rows[activity]).cat
    owners, activities = cases.codes.to_numpy(), sorted(labels.categories)
    if clock := _time_columns(rows, columns, (case, activity)):
        first, *others = (_filled(rows[name]) for name in clock)
        times = first.astype("str") + " " + others[0].astype("str") if others else first
        order = event_order(times, owners, columns.date_order)
    else:
        order = np.argsort(owners, kind="stable")
    events = labels.reorder_categories(activities).cat.codes.to_numpy(np.int32)[order]
    offsets = np.searchsorted(owners[order], np.arange(len(cases.categories) + 1))
    log = Log(tuple(cases.categories), tuple(activities), events, offsets)
    sorted_by = " and ".join(map(repr, clock)) or "the rows"
    return Reading(log, f"case {case!r}, activity {activity!r}, in the order of {sorted_by}")


def _filled(column: pd.Series) -> pd.Series:
    texts = cells(column)
    if (empty := texts == "").any():
        raise InvalidLogError(f"row {empty.idxmax()} has nothing under {column.name!r}")
    return texts


def _time_columns(rows: pd.DataFrame, columns: Columns, taken: tuple[str, str]) -> list[str]:
    """None, one, or a date and a time of day."""
    if columns.timestamp:
        ignored = columns.timestamp.lower() == NO_TIMESTAMP
        return [] if ignored else [columns.require("timestamp", list(rows.columns))]
    header = [str(name) for name, column in rows.items() if name not in taken and any(column.to_numpy())]
    if not header:
        return []
    found = columns.find("timestamp", header)
    if found and found == find_column(header, ["date"]) and (time := find_column(header, ["time"])):
        return [found, time]
    if found:
        return [found]
    dated = [
        str(name)
        for name, cell in rows.iloc[0].items()
        if name in header and LOOKS_LIKE_DATE.match(cell[:60])
    ]
    if len(dated) > 1:
        listed = ", ".join(map(repr, dated))
        raise InvalidLogError(f"several columns hold times; give --timestamp one of {listed}, or none")
    if dated and list(rows.columns).count(dated[0]) > 1:
        raise InvalidLogError(
            f"its times are under {dated[0][:40]!r}, as are other columns; give them a name"
        )
    return dated


def read_episodes(folder: Path, side: str = "both") -> Reading:
    """A case per episode file, in the folder or one level down. A file's side is the one in its name."""
    files = [path for path in [*folder.glob("*"), *folder.glob("*/*")] if path.suffix.lower() == ".csv"]
    named = {path.relative_to(folder).with_suffix("").as_posix(): path for path in files}
    episodes, others = {}, 0
    for name in sorted(named, key=lambda name: re.sub("[0-9]+", lambda digits: digits[0].zfill(12), name)):
        sides = re.findall("(?<![a-z])(red|white)", f"{folder.resolve().name}/{name}".lower())
        if named[name].name.startswith(".") or (side != "both" and sides[-1:] != [side]):
            continue
        with naming(named[name]):
            rows = read_table(named[name], Columns().score)
            if _is_episode(rows):
                episodes[name] = _episode(rows)
            else:
                others += 1
    if not episodes:
        whose = "" if side == "both" else f" with {side!r} in its name"
        raise InvalidLogError(
            f"{folder} holds no CSV{whose} that has the columns {', '.join(paper.EPISODE_COLUMNS)}"
        )
    passed_over = f"; other CSV files, passed over: {others}" if others else ""
    return Reading(Log.from_traces(episodes.values(), episodes), f"a case per episode file{passed_over}")


def _is_episode(rows: pd.DataFrame) -> bool:
    return all(find_column(rows.columns, [name]) for name in paper.EPISODE_COLUMNS)


def _episode(rows: pd.DataFrame) -> list[str]:
    episode = {name: rows[find_column(rows.columns, [name])] for name in paper.EPISODE_COLUMNS}
    for name in "last_turn_id", "piece_id", "reward":
        episode[name] = whole_numbers(episode[name])
    for name in "last_turn_movement", "move":
        movements = matching(episode[name], r"\((left|right|up|down|[^\w()])*\)")
        episode[name] = movements.map(lambda text: repr(tuple(re.findall("[a-z]+", text))))
    return paper.transitions(pd.DataFrame(episode))
