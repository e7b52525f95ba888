"""Finding the columns that order a table's events. A date and a time of day may stand apart, under any names."""

import re
from typing import Literal

import pandas as pd

from mining.files.source import InvalidLogError, listed
from mining.files.table import plain
from mining.files.times import LOOKS_LIKE_DATE, NUMBER, are_packed_dates, are_times_of_day, is_date_alone

Kind = Literal["timestamp", "date", "time of day", "perhaps a date"]

# Only its name can tell that a column of plain numbers holds days or hours.
_DATE_WORD = re.compile("(?<!candi)(?<!man)(?<!vali)date|datum|fecha|day$|^(?:tag|dag|jour|dia|día|data)$")
_TIME_WORD = re.compile("time(?!stamp)|zeit|tijd|hora|heure|hour$")
_DURATION_WORD = re.compile("duration|elapsed|spent|taken|wait|length|dauer|duur|durée|duración")
_DAY_WITHOUT_YEAR = re.compile(r"(?i)[0-9]{1,2}[-/. ](?:[0-9]{1,2}\.?|[a-z]{3})|[a-z]{3}[- ][0-9]{1,2}")
_LAST_TIME_OF_DAY = 240000  # as HHMMSS


def time_columns(rows: pd.DataFrame, header: list[str], first: str | None, is_given: bool) -> list[str]:
    """Find the columns to sort by, among those of `header`: none, one, or a date and a time of day.

    `first` is the column that the user gave, or that has a timestamp's usual name.
    """
    if first and _kind(first, rows[first]) in ("timestamp", "perhaps a date", None):
        return [first]
    columns = {
        str(name): column
        for name, column in rows.items()
        if (name in header or name == first) and _first_cell(column)
    }
    kinds = {name: kind for name, column in columns.items() if (kind := _kind(name, column))}
    stamps, dates, times, doubtful = (
        [name for name in kinds if kinds[name] == kind]
        for kind in ("timestamp", "date", "time of day", "perhaps a date")
    )
    if not first:
        # A number that is merely called a time or a day may be anything, so alone it orders nothing.
        evident = [name for name in kinds if _is_evident(name, columns[name])]
        if not evident:
            return []
        if len(evident) > 1 and (stamps or len(dates) != 1):
            raise _several(evident)
        first = evident[0]
    partners = {"date": times, "time of day": dates}.get(kinds[first], [])
    partners = [name for name in partners if _stem(name) == _stem(first)] or partners
    if not partners and kinds[first] == "date":  # the other column may hold whole timestamps, or a bad cell
        twins = [name for name in columns if name != first and _stem(name) == _stem(first)]
        partners = [name for name in twins if _TIME_WORD.search(plain(name)) and not _is_duration(name)]
    if len(partners) > 1:
        raise _several([first, *partners])
    chosen = [first, *partners] if kinds[first] == "date" else [*partners, first]
    if twice := [name for name in chosen if list(rows.columns).count(name) > 1]:
        raise InvalidLogError(
            f"its times are under {twice[0][:40]!r}, as are other columns; give them a name"
        )
    if months := [name for name in header if plain(name) == "month" and plain(chosen[0]) == "day"]:
        raise _several([*months, *chosen])
    is_undated = chosen[0] in times and not NUMBER.fullmatch(_first_cell(rows[first]))
    if is_undated and not is_given and (stamps or doubtful):
        raise InvalidLogError(
            f"{first!r} holds times of day, and the date may be under {listed(stamps + doubtful)}; "
            "give --timestamp a column, or two as DATE,TIME"
        )
    return chosen


def _kind(name: str, column: pd.Series) -> Kind | None:
    kind = _kind_of_content(plain(name), column)
    return None if kind == "time of day" and _is_duration(name) else kind


def _is_duration(name: str) -> bool:
    return bool(_DURATION_WORD.search(plain(name)))


def _kind_of_content(words: str, column: pd.Series) -> Kind | None:
    cell = _first_cell(column)
    if not cell:
        return None
    if NUMBER.fullmatch(cell):
        return _kind_of_numbers(words, cell, column)
    sample = _texts(column.iloc[:100])  # it rules out whole timestamps without a pass over the column
    if are_times_of_day(sample) or all(map(is_date_alone, sample)):
        texts = _texts(column)
        is_date = all(map(is_date_alone, texts))  # 10.11.12 may be either
        if are_times_of_day(texts) and (_TIME_WORD.search(words) or not is_date):
            return "time of day"
        if is_date:
            return "date"
    if LOOKS_LIKE_DATE.match(cell):
        return "timestamp"
    if _DAY_WITHOUT_YEAR.fullmatch(cell) and _DATE_WORD.search(words):
        return "date"
    return "perhaps a date" if _DAY_WITHOUT_YEAR.fullmatch(cell) or _DATE_WORD.search(words) else None


def _kind_of_numbers(words: str, cell: str, column: pd.Series) -> Kind | None:
    if are_packed_dates([cell]) and are_packed_dates(_texts(column)):
        return "date"
    if _TIME_WORD.search(words):
        is_small = float(cell.replace(",", ".")) <= _LAST_TIME_OF_DAY
        return "time of day" if is_small and not _DATE_WORD.search(words) else None
    if _DATE_WORD.search(words):
        return "date"
    return (
        "perhaps a date" if len(cell) in (5, 6) and cell.isdigit() else None
    )  # as a spreadsheet counts days


def _is_evident(name: str, column: pd.Series) -> bool:
    cell = _first_cell(column)
    if NUMBER.fullmatch(cell):
        return are_packed_dates([cell]) and bool(_DATE_WORD.search(plain(name)))
    return bool(LOOKS_LIKE_DATE.match(cell))


def _first_cell(column: pd.Series) -> str:
    return next(filter(None, map(str.strip, column.to_numpy())), "")[:60]


def _texts(column: pd.Series) -> list[str]:
    return [text.strip()[:60] for text in column.unique() if text.strip()]


def _stem(name: str) -> str:
    """Return the part of a name that `End Date` and `End Time` share."""
    return _TIME_WORD.sub("", _DATE_WORD.sub("", plain(name)))


def _several(names: list[str]) -> InvalidLogError:
    return InvalidLogError(
        f"several columns hold times; give --timestamp one of {listed(names)}, several as DATE,TIME, or none"
    )
