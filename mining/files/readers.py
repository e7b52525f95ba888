"""Reading anyone's event log: XES, CSV, or a folder of the paper's episodes."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from mining.files import paper
from mining.files.labelling import (
    ALL,
    COMPLETE,
    LIFECYCLE,
    STANDARD_TRANSITIONS,
    arranged,
    joined,
    kept_events,
    split_keys,
    transition_named,
)
from mining.files.source import InvalidLogError, chunks, listed, with_one_spelling
from mining.files.table import cells, find_column, read_table
from mining.files.time_columns import time_columns
from mining.files.times import DATE_ORDERS, event_order
from mining.files.xes import Header, MissingKeyError, read_header, read_xes
from mining.log import ACTIVITY, CASE, TIMESTAMP, Log
from mining.safe_xml import other_kind_of_file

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
_SPREADSHEET_ERRORS = "#REF!", "#N/A", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"
_LIFECYCLE_NAMES = LIFECYCLE, "lifecycle", "lifecycle state", "lifecycle status"


@dataclass(frozen=True)
class Columns:
    """The CSV columns or XES keys to read. Those left out are found by their usual names."""

    case: str | None = None
    activity: str | None = None
    timestamp: str | None = None  # NO_TIMESTAMP keeps the order of the rows
    date_order: str | None = None
    lifecycle: str | None = None
    classifier: str | None = None

    def __post_init__(self) -> None:
        if self.date_order not in (None, *DATE_ORDERS):
            raise InvalidLogError(
                f"the date order is one of {', '.join(DATE_ORDERS)}, not {self.date_order!r}"
            )
        if self.activity and self.classifier:
            raise InvalidLogError("--activity and --classifier both say what an event is called; give one")

    def refuse(self, source: str) -> None:
        """Raise if any option was given, since this kind of source has no use for them."""
        for name, value in vars(self).items():
            if value is not None:
                raise InvalidLogError(
                    f"--{name.replace('_', '-')} is for a CSV or XES event log, and {source}"
                )

    def find(self, role: str, header: list[str]) -> str | None:
        given = getattr(self, role)
        return find_column(header, [given] if given else USUAL_NAMES[role])

    def require(self, role: str, header: list[str]) -> str:
        if column := self.find(role, header):
            return column
        given = getattr(self, role)
        fault = f"it has no column {given!r}" if given else f"no column has a usual name for the {role}"
        raise InvalidLogError(f"{fault}; give --{role} one of {listed(header)}")

    def times(self, header: list[str]) -> list[str]:
        """Split `timestamp` at its commas, unless a column has that very name."""
        given = self.timestamp or ""
        return [given] if given in header else [name.strip() for name in given.split(",")]

    def score(self, header: list[str]) -> float:
        """Rate how much a row looks like the header."""
        if all(find_column(header, [name]) for name in paper.EPISODE_COLUMNS):
            return 1
        roles = ("case",) if self.classifier else ("case", "activity")
        return sum(self.find(role, list(set(header))) is not None for role in roles) / len(roles)


class Reading(NamedTuple):
    log: Log
    how: str  # which columns or files it came from, for the user to check


def read_log(
    path: str | Path,
    case: str | None = None,
    activity: str | None = None,
    timestamp: str | None = None,
    date_order: str | None = None,
    lifecycle: str | None = None,
    classifier: str | None = None,
) -> Log:
    """Read an event log.

    Parameters
    ----------
    path
        An XES or CSV file, which may be gzipped, or a folder of the paper's episodes.
    case, activity
        A CSV column or XES key. By default, columns are found by their usual names, and XES events are named
        by the log's own classifier.
    timestamp
        The column or key that orders the events, several as "DATE,TIME", or "none" for the file's order.
    date_order
        "dmy", "mdy" or "ymd", for dates that do not show it.
    lifecycle
        The transitions whose events are kept, such as "start,complete", or "all". By default, "complete".
    classifier
        The name of a classifier that the XES declares, or several keys or columns that together name an event.

    Returns
    -------
    Log
        The cases, each with its activities in order.

    Raises
    ------
    InvalidLogError
        If the file is no event log or is ambiguous, or an option would have no effect on it.
    """
    return read_file(Path(path), Columns(case, activity, timestamp, date_order, lifecycle, classifier)).log


def read_file(path: Path, columns: Columns) -> Reading:
    if path.is_dir():
        columns.refuse(f"{path} is a folder")
        return read_episodes(path)
    with naming(path):
        start = opening(path)
        if fault := other_kind_of_file(start.encode()):
            raise InvalidLogError(fault)
        if start.strip() and (
            ".xes" in path.name.lower()[-7:] or start.lstrip().startswith(("<?xml", "<log"))
        ):
            return _from_xes(path, columns)
        rows = read_table(path, columns.score)
        if paper.is_episode(rows) and not (columns.activity or columns.classifier):
            columns.refuse("this is one of the paper's episodes")
            return Reading(
                Log.from_traces([paper.read_episode(rows)], [path.stem]), "one of the paper's episodes"
            )
        return from_rows(rows, columns)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    try:
        yield
    except InvalidLogError as error:
        raise InvalidLogError(f"{path}: {error}") from None


def opening(path: Path) -> str:
    """Return the ASCII among a file's first characters, which is enough to tell its format."""
    first = next(chunks(path, path.stat().st_size + 10**6), b"")
    return first.replace(b"\0", b"").decode("ascii", "ignore")


def _from_xes(path: Path, columns: Columns) -> Reading:
    if columns.activity:
        return _classified(path, columns, "", [columns.activity])
    header = read_header(path)
    if columns.classifier:
        return _classified(path, columns, *_classifier(columns.classifier, header))
    for name, keys in header.classifiers.items():
        if keys == [ACTIVITY]:
            break
        # Logs also declare classifiers for who did the work, and for keys that their events lack.
        if not all(key.startswith(("org:", "lifecycle:", "time:")) for key in keys):
            with suppress(MissingKeyError):
                return _classified(path, columns, name, keys)
            break
    return _classified(path, columns, "", [ACTIVITY])


def _classifier(wanted: str, header: Header) -> tuple[str, list[str]]:
    if name := find_column(header.classifiers, [wanted]):
        if header.classifiers[name]:
            return name, header.classifiers[name]
        raise InvalidLogError(f"its classifier {name!r} has no keys")
    keys = split_keys(wanted, header.keys)
    if not keys or not {*keys} <= {*header.keys, LIFECYCLE}:
        declared = f"one of {listed([*header.classifiers])}, or " if header.classifiers else ""
        raise InvalidLogError(
            f"it has no classifier {wanted!r}; give --classifier {declared}any of the keys "
            f"{listed([*dict.fromkeys(header.keys)])}"
        )
    return "", keys


def _classified(path: Path, columns: Columns, classifier: str, keys: list[str]) -> Reading:
    clock = [] if (columns.timestamp or NO_TIMESTAMP).lower() == NO_TIMESTAMP else columns.times([])
    wanted = list(dict.fromkeys([*keys, *clock, LIFECYCLE]))
    cases, lengths, found = read_xes(path, columns.case or ACTIVITY, wanted)
    values = dict(zip(wanted, found, strict=True))
    is_asked = LIFECYCLE in keys and bool(columns.classifier or columns.activity)
    if is_asked and not any(values[LIFECYCLE]):
        raise InvalidLogError(f"no event has a {LIFECYCLE!r}")
    kept, remark = kept_events(values[LIFECYCLE], columns.lifecycle or (ALL if is_asked else None))
    if LIFECYCLE in keys:
        values[LIFECYCLE] = [transition or COMPLETE for transition in values[LIFECYCLE]]
        if not is_asked and len(set(map(transition_named, set(compress(values[LIFECYCLE], kept))))) < 2:
            keys = [key for key in keys if key != LIFECYCLE]  # it would add the same to every name
    labels = values[keys[0]] if len(keys) == 1 else joined([values[key] for key in keys])
    log = Log.from_events(labels, lengths, cases)
    if (spelt := tuple(with_one_spelling(list(log.activities)))) != log.activities:
        log = Log.from_events([spelt[code] for code in log.events], lengths, cases)
    order = np.flatnonzero(kept)
    times = [pd.Series(values[key], name=key)[kept] for key in clock]
    log, lost = arranged(log, order[_order(times, log.case_of_event[order], columns)])
    whose = f" (its classifier {classifier!r})" if classifier else ""
    how = f"activity {_named(keys, ' + ')}{whose}, in the order of {_named(clock) or 'the file'}"
    return Reading(log, "; ".join(filter(None, [how, remark, lost])))


def from_rows(rows: pd.DataFrame, columns: Columns) -> Reading:
    """Read the log in a table of text with a row per event."""
    header = list(rows.columns)
    case = columns.require("case", header)
    keys = _activity_columns(rows, columns)
    cases, parts = _filled(rows[case]).cat, [_filled(rows[key]) for key in keys]
    labels = (parts[0] if len(parts) == 1 else cells(pd.Series(joined(list(map(list, parts)))))).cat
    owners, activities = cases.codes.to_numpy(), sorted(labels.categories)

    lifecycle = _lifecycle_column(rows, case, keys)
    if lifecycle:
        kept, remark = kept_events(
            rows[lifecycle].tolist(), columns.lifecycle or (ALL if lifecycle in keys else None)
        )
    else:
        kept, remark = np.ones(len(rows), bool), kept_events([], columns.lifecycle)[1]
    rows, order = rows if kept.all() else rows[kept], np.flatnonzero(kept)
    clock = _time_columns(rows, columns, [case, *keys])
    order = order[_order([_filled(rows[name]) for name in clock], owners[order], columns)]

    events = labels.reorder_categories(activities).cat.codes.to_numpy(np.int32)
    # The events that are left out are sorted last in their case, and then dropped.
    order = np.concatenate([order, np.flatnonzero(~kept)])
    order = order if kept.all() else order[np.argsort(owners[order], kind="stable")]
    offsets = np.searchsorted(owners[order], np.arange(len(cases.categories) + 1))
    whole = Log(tuple(cases.categories), tuple(activities), events[order], offsets)
    log, lost = arranged(whole, np.flatnonzero(kept[order]))
    how = f"case {case!r}, activity {_named(keys, ' + ')}, in the order of {_named(clock) or 'the rows'}"
    return Reading(log, "; ".join(filter(None, [how, remark and f"by {lifecycle!r}, {remark}", lost])))


def _named(keys: list[str], separator: str = " and ") -> str:
    return separator.join(map(repr, keys))


def _order(times: list[pd.Series], cases: np.ndarray, columns: Columns) -> np.ndarray:
    if times:
        return event_order(times, cases, columns.date_order)
    if columns.date_order:
        raise InvalidLogError("--date-order would have no effect, since no time is read; give --timestamp")
    return np.argsort(cases, kind="stable")


def _filled(column: pd.Series) -> pd.Series:
    texts = cells(column)
    if (empty := texts == "").any():
        raise InvalidLogError(f"row {empty.idxmax()} has nothing under {column.name!r}")
    for error in _SPREADSHEET_ERRORS:
        if error in texts.cat.categories:
            row = (texts == error).idxmax()
            raise InvalidLogError(f"row {row} has the spreadsheet error {error} under {column.name!r}")
    return texts


def _activity_columns(rows: pd.DataFrame, columns: Columns) -> list[str]:
    header = list(rows.columns)
    if columns.classifier:
        keys = split_keys(columns.classifier, header) or [columns.classifier]
        return [_column(header, key, "classifier") for key in keys]
    found = columns.require("activity", header)
    if _holds_transitions(rows[found]):  # as a column named `event type` or `transition` may
        return [columns.find("activity", [name for name in header if name != found]) or found]
    return [found]


def _holds_transitions(column: pd.Series) -> bool:
    if column.empty or transition_named(column.iloc[0]) not in STANDARD_TRANSITIONS:
        return False
    return {"start", COMPLETE} <= set(map(transition_named, column.unique())) <= {*STANDARD_TRANSITIONS, ""}


def _lifecycle_column(rows: pd.DataFrame, case: str, keys: list[str]) -> str | None:
    """Find the column with a usual name, or else one by which some activity of a case both starts and completes."""
    if named := find_column(rows.columns, _LIFECYCLE_NAMES):
        return named
    for name, column in rows.loc[:, ~rows.columns.duplicated(keep=False)].items():
        if name != case and [name] != keys and _holds_transitions(column):
            activity = list(dict.fromkeys(key for key in [case, *keys] if key != name))
            if rows.drop_duplicates([*activity, name]).duplicated(activity).any():
                return str(name)
    return None


def _time_columns(rows: pd.DataFrame, columns: Columns, taken: list[str]) -> list[str]:
    everything = list(rows.columns)
    header = [str(name) for name, column in rows.items() if name not in taken and any(column.to_numpy())]
    if not columns.timestamp:
        return time_columns(rows, header, columns.find("timestamp", header), is_given=False)
    given = columns.times(everything)
    names = [_column(everything, name, "timestamp") for name in given if name.lower() != NO_TIMESTAMP]
    return time_columns(rows, header, names[0], is_given=True) if len(given) == len(names) == 1 else names


def _column(header: list[str], name: str, option: str) -> str:
    if found := find_column(header, [name]):
        return found
    raise InvalidLogError(f"it has no column {name!r}; give --{option} one of {listed(header)}")


def read_episodes(folder: Path, side: str = "both") -> Reading:
    """Read a case per episode file, in the folder or one level down. A file's side is the one in its name."""
    files = [path for path in [*folder.glob("*"), *folder.glob("*/*")] if path.suffix.lower() == ".csv"]
    named = {path.relative_to(folder).with_suffix("").as_posix(): path for path in files}
    episodes, others = {}, 0
    for name in sorted(named, key=lambda name: re.sub("[0-9]+", lambda digits: digits[0].zfill(12), name)):
        whose = paper.side_of(f"{folder.resolve().name}/{name}")
        if named[name].name.startswith(".") or side not in ("both", whose):
            continue
        with naming(named[name]):
            rows = read_table(named[name], Columns().score)
            if paper.is_episode(rows):
                episodes[name] = paper.read_episode(rows)
            else:
                others += 1
    if not episodes:
        whose = "" if side == "both" else f" with {side!r} in its name"
        raise InvalidLogError(
            f"{folder} holds no CSV{whose} that has the columns {', '.join(paper.EPISODE_COLUMNS)}"
        )
    passed_over = f"; other CSV files, passed over: {others}" if others else ""
    return Reading(Log.from_traces(episodes.values(), episodes), f"a case per episode file{passed_over}")
