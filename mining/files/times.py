"""Timestamps as people write them. Mining needs only the order that they give to each case's events."""

import re
import warnings
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from functools import cache
from itertools import product

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from mining.files.source import InvalidLogError

MAX_LENGTH = 100  # characters
DATE_ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}

LOOKS_LIKE_DATE = re.compile(
    r"[0-9]{1,4}([-/.]) ?\w{1,9}\1 ?[0-9]{2,4}(?![-/.0-9])|.*[0-9]:[0-5][0-9]|.*[A-Za-z]{3}\b.* [12][0-9]{3}$"
)
NUMBER = re.compile(r"[-+]?[0-9]+([.,][0-9]*)?")
_GROUPED = re.compile(r"[0-9]{1,3}|[1-9][0-9]{0,2}[.,][0-9]{3}")
_DAY_OR_MONTH = "(0[1-9]|[12][0-9]|3[01])"
_PACKED_DATE = re.compile(
    rf"{_DAY_OR_MONTH * 2}((?:19|20)[0-9]{{2}})((?:[0-2][0-9](?:[0-5][0-9]){{1,2}})?|[ T].+)"
)
_PACKED_ISO_DATE = re.compile(r"(?:19|20)[0-9]{2}(?:0[1-9]|1[0-2])[0-3][0-9]")
_LEADING_DIGITS = re.compile(r"([0-9]*)(?:[.,]0+$)?(.*)", re.DOTALL)
_MIDNIGHT = re.compile(r"[ T]0?0:00(?::00(?:\.0+)?)?(?: ?(?:Z|UTC|[-+][0-9:]+))?$| 12:00(?::00)? ?AM$")
_SHORT_DATE = re.compile(r"(?<![-/.:0-9])([0-9]{1,2})[-/.] ?([0-9]{1,2})[-/.] ?([0-9]{4}|[0-9]{2})(?![0-9])")
_DOTTED_TIME = re.compile(r"(?<=[0-9]{4}-[0-9]{2}-[0-9]{2})[:, ]+([0-9]{1,2})[.:]([0-9]{2})[.:]?(?=([0-9])?)")
# Spreadsheets and databases put their day zero before a time that has no date.
_TIME_OF_DAY = re.compile(
    r"(?:(?:1899-12-3[01]|1900-01-0[01]|30[./]12[./]1899|12/30/1899)[ T])?"
    r"(?P<time>(?:[01]?[0-9]|2[0-3])(?:[:.h][0-5]?[0-9](?:[:.][0-5]?[0-9](?:[.,][0-9]+)?)?|(?=\s?[ap])))"
    r"(?P<rest>(?:\s?[ap]\.?m\.?)?(?: ?(?:Z|UTC|GMT))?(?: ?[-+][0-9:]{1,5})?)(?: Uhr)?",
    re.IGNORECASE,
)
_UNDATED = re.compile(r"[0-9]{1,2}:[0-9:.,]+[^0-9]*(?:[-+][0-9:]+)?")
_EXACT_DIGITS = 15  # in a float
_NO_TIMES = {"nan", "nat", "now", "today"}  # pandas takes these, and they would sort last
_NAMED_OFFSET = re.compile(r"(?:GMT|UTC) ?(?=[-+][0-9])")  # pandas would read GMT+2 as two hours behind


def event_order(columns: Sequence[pd.Series], cases: np.ndarray, date_order: str | None = None) -> np.ndarray:
    """Sort the rows by case number and then by each column in turn, times of day last. The sort is stable."""
    coded = [(codes, uniques.tolist()) for codes, uniques in map(pd.factorize, columns)]
    coded.sort(key=lambda column: are_times_of_day(column[1]) and not all(map(is_date_alone, column[1])))
    for _, texts in coded:
        if len(longest := max(texts, key=len, default="")) > MAX_LENGTH:
            raise _not_a_time(longest)
    (codes, texts), *others = coded
    readings = [[times[codes] for times in _readings(texts, date_order)]]
    readings += [[times[rows] for times in _finer_readings(finer)] for rows, finer in others]
    orders = [np.lexsort((*_keys(reading)[::-1], cases)) for reading in product(*readings)]
    for order in orders[1:]:
        if (differing := np.flatnonzero(order != orders[0])).size:
            text = texts[codes[order[differing[0]]]]
            doubt = "be a number, or a date with" if len(text) <= 6 and text.isdigit() else "have"
            raise InvalidLogError(
                f"{text!r} may {doubt} the day or the month first, and the order "
                f"of events depends on it; give --date-order {' or '.join(DATE_ORDERS)}"
            )
    return orders[0]


def are_times_of_day(texts: list[str]) -> bool:
    return all(map(_TIME_OF_DAY.fullmatch, texts))


def is_date_alone(text: str) -> bool:
    """Whether the text is a date with no time of day, or with midnight."""
    day = _MIDNIGHT.sub("", text)
    if short := _SHORT_DATE.fullmatch(day):
        return any(_iso(short.groups(), order) for order in DATE_ORDERS)
    return ":" not in day and bool(LOOKS_LIKE_DATE.match(day))


def are_packed_dates(texts: list[str]) -> bool:
    """Whether all are dates such as 20110125 or 25012011."""
    return all(map(_PACKED_ISO_DATE.fullmatch, texts)) or bool(_unpacked(texts))


def _keys(reading: tuple[np.ndarray, ...]) -> tuple[np.ndarray, ...]:
    """Return the sort keys. A time of day is added to its date, since its zone may move it to another day."""
    kinds = "".join(times.dtype.kind for times in reading)
    return (reading[0] + reading[1],) if kinds == "Mm" else reading


def _finer_readings(texts: list[str]) -> list[np.ndarray]:
    """Return the ways to read a column that only breaks the ties of the columns before it."""
    if all(map(NUMBER.fullmatch, texts)):
        return [_numbers(texts)]
    return [_since_midnight(texts)] if are_times_of_day(texts) else _readings(texts, None)


def _since_midnight(texts: list[str]) -> np.ndarray:
    def dated(found: re.Match[str]) -> str:
        hour, minute, second, fraction = [*re.split("[:.,hH]", found["time"]), "0", "0", "0"][:4]
        seconds = f"{second:0>2}" + (f".{fraction}" if int(fraction) else "")
        return f"2000-01-01 {hour:0>2}:{minute:0>2}:{seconds}{' '.join(found['rest'].split())}"

    return _times([_TIME_OF_DAY.sub(dated, text, 1) for text in texts], "ymd") - np.datetime64("2000-01-01")


def _padded(text: str) -> str:
    """Restore the leading zero that a spreadsheet dropped from a packed date."""
    digits, rest = _LEADING_DIGITS.findall(text)[0]
    return ("0" if len(digits) % 2 else "") + digits + rest


def _unpacked(texts: list[str]) -> list[str]:
    """Rewrite 25012011 as 25.01.2011, with any time that follows, but only if every text is such a date."""
    dates = []
    for text in texts:
        if not (found := _PACKED_DATE.fullmatch(_padded(text))):
            return []
        time = ":".join(re.findall("..", found[4])) if found[4].isdigit() else found[4][1:]
        dates.append(f"{found[1]}.{found[2]}.{found[3]} {time}".strip())
    return dates


def _number_readings(texts: list[str], date_order: str | None) -> list[np.ndarray]:
    """Return the ways to read 250111: as a plain number, which sorts like a year-first date, or as another date."""
    readings = {"ymd": _numbers(texts)}
    if texts and all(len(text) <= 8 and re.fullmatch("[0-9]{6}", _padded(text)) for text in texts):
        fields = [tuple(re.findall("..", _padded(text))) for text in texts]
        for order in "dmy", "mdy":
            if all(days := [_iso(day, order) for day in fields]):
                readings[order] = np.array(days, "datetime64[D]")
    if date_order and date_order not in readings:
        raise _needless(date_order, texts[0])
    return [readings[date_order]] if date_order else list(readings.values())


def _readings(texts: list[str], date_order: str | None) -> list[np.ndarray]:
    """Return the times, once for each way of reading that suits every text."""
    texts = _unpacked(texts) or texts
    if all(map(NUMBER.fullmatch, texts)):
        return _number_readings(texts, date_order if texts else None)
    if blank := next((text for text in texts if text.lower() in _NO_TIMES), None):
        raise _not_a_time(blank)
    if date_order in ("dmy", "mdy") and not any(map(_SHORT_DATE.search, texts)):
        raise _needless(date_order, texts[0])
    if are_times_of_day(texts) and not all(map(is_date_alone, texts)):
        return [_since_midnight(texts)]
    try:
        return [pd.to_datetime(texts, format="ISO8601", utc=True).tz_localize(None).to_numpy()]
    except ValueError:
        pass
    if undated := [text for text in texts if _UNDATED.fullmatch(text)]:
        raise InvalidLogError(
            f"{undated[0]!r} has no date, and cannot be set beside the other times; write it as 2011-01-25 15:12"
        )
    dates = list(dict.fromkeys(found for text in texts for found in _SHORT_DATE.findall(text)))
    orders = [date_order] if date_order else list(DATE_ORDERS) if dates else ["dmy"]
    misfits = {order: next((day for day in dates if not _iso(day, order)), None) for order in orders}
    if all(misfits.values()):
        reasons = [f"{'-'.join(day)} cannot be {DATE_ORDERS[order]}" for order, day in misfits.items() if day]
        raise InvalidLogError(f"its dates cannot be read: {' and '.join(reasons[:2])}")
    return [_times(texts, order) for order in orders if not misfits[order]]


def _numbers(texts: list[str]) -> np.ndarray:
    plain = [text.replace(",", ".") for text in texts]
    numbers = pd.to_numeric(pd.Series(plain)).to_numpy()
    if numbers.dtype.kind not in "iu" and max(map(len, plain), default=0) > _EXACT_DIGITS:
        numbers = np.unique(np.array(list(map(Decimal, plain))), return_inverse=True)[1]
    if all(map(_GROUPED.fullmatch, texts)):
        whole = np.array([int(re.sub("[.,]", "", text)) for text in texts])
        if (np.diff(whole[np.argsort(numbers)]) < 0).any():
            raise InvalidLogError(
                f"{max(texts, key=len)!r} may count thousands or thousandths, and the order of events "
                "depends on it; write the times without thousands separators, or all with decimals"
            )
    return numbers


@cache
def _iso(fields: tuple[str, ...], order: str) -> str:
    year, month, day = (int(fields[order.index(letter)]) for letter in "ymd")
    try:
        return date(year if year > 99 else year + (2000 if year < 69 else 1900), month, day).isoformat()
    except ValueError:
        return ""


def _times(texts: list[str], order: str) -> np.ndarray:
    dated = (_SHORT_DATE.sub(lambda found: _iso(found.groups(), order), text) for text in texts)
    dated = (_NAMED_OFFSET.sub("", text) for text in dated)
    plain = pd.Series(
        [_DOTTED_TIME.sub(lambda t: f" {t[1]}:{t[2]}{':' if t[3] else ''}", day) for day in dated]
    )
    times = pd.Series(pd.NaT, plain.index, "datetime64[us, UTC]")
    with warnings.catch_warnings(action="ignore"):
        # Reading each text on its own terms copes with anything, but is slow, so it comes last.
        for layout in "ISO8601", guess_datetime_format(plain[0]) or "ISO8601", "mixed":
            unread = plain[times.isna()]
            times[unread.index] = pd.to_datetime(unread, format=layout, utc=True, errors="coerce").dt.as_unit(
                "us"
            )
    if times.hasnans:
        raise _not_a_time(texts[times.isna().argmax()])
    return times.dt.tz_localize(None).to_numpy()


def _needless(date_order: str, text: str) -> InvalidLogError:
    return InvalidLogError(f"--date-order {date_order} would have no effect on times such as {text[:40]!r}")


def _not_a_time(text: str) -> InvalidLogError:
    return InvalidLogError(
        f"{text[:40]!r} is not a time; write one as 2011-01-25 15:12, "
        "or give --timestamp none to keep the order of the rows"
    )
