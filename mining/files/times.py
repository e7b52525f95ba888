"""Timestamps as people write them. Mining needs only the order that they give to each case's events."""

import re
import warnings
from datetime import date
from decimal import Decimal
from functools import cache

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from mining.files.source import InvalidLogError

MAX_LENGTH = 100  # characters
DATE_ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}

LOOKS_LIKE_DATE = re.compile(
    r"[0-9]{1,4}([-/.]) ?\w{1,9}\1 ?[0-9]{2,4}(?![-/.0-9])|.*[0-9]:[0-5][0-9]|.*[A-Za-z]{3}\b.* [12][0-9]{3}$"
)
_NUMBER = re.compile(r"[-+]?[0-9]+([.,][0-9]*)?")
_GROUPED = re.compile(r"[0-9]{1,3}|[1-9][0-9]{0,2}[.,][0-9]{3}")
_PACKED_DATE = re.compile(r"(?:[0-2][0-9]|3[01]){2}(?:19|20)[0-9]{2}")
_PACKED_ISO_DATE = re.compile(r"(?:19|20)[0-9]{2}(?:0[1-9]|1[0-2])[0-3][0-9]")
_SHORT_DATE = re.compile(r"(?<![-/.:0-9])([0-9]{1,2})[-/.] ?([0-9]{1,2})[-/.] ?([0-9]{4}|[0-9]{2})(?![0-9])")
_DOTTED_TIME = re.compile(r"(?<=[0-9]{4}-[0-9]{2}-[0-9]{2})[:, ]+([0-9]{1,2})[.:]([0-9]{2})[.:]?(?=([0-9])?)")
_TIME_OF_DAY = re.compile(r"[0-9]{1,2}:[0-9:.,]+ ?([ap]\.?m\.?)?", re.IGNORECASE)
_EXACT_DIGITS = 15  # in a float
_NO_TIMES = {"nan", "nat", "now", "today"}  # pandas takes these, and they would sort last
_NAMED_OFFSET = re.compile(r"(?:GMT|UTC) ?(?=[-+][0-9])")  # pandas would read GMT+2 as two hours behind


def event_order(written: pd.Series, cases: np.ndarray, date_order: str | None = None) -> np.ndarray:
    """The rows sorted by case number and then by time. Rows with the same time stay as they are."""
    if date_order not in (None, *DATE_ORDERS):
        raise InvalidLogError(f"the date order is one of {', '.join(DATE_ORDERS)}, not {date_order!r}")
    codes, uniques = pd.factorize(written)
    texts = uniques.tolist()
    if len(longest := max(texts, key=len, default="")) > MAX_LENGTH:
        raise _not_a_time(longest)
    orders = [np.lexsort((times[codes], cases)) for times in _readings(texts, date_order)]
    for order in orders[1:]:
        if (differing := np.flatnonzero(order != orders[0])).size:
            raise InvalidLogError(
                f"{texts[codes[order[differing[0]]]]!r} may have the day or the month first, and the order "
                f"of events depends on it; give --date-order {' or '.join(DATE_ORDERS)}"
            )
    return orders[0]


def _readings(texts: list[str], date_order: str | None) -> list[np.ndarray]:
    """The times, once for each way of reading that suits every text."""
    if all(map(_PACKED_DATE.fullmatch, texts)) and not all(map(_PACKED_ISO_DATE.fullmatch, texts)):
        texts = [f"{text[:2]}.{text[2:4]}.{text[4:]}" for text in texts]
    if all(map(_NUMBER.fullmatch, texts)):
        return [_numbers(texts)]
    if blank := next((text for text in texts if text.lower() in _NO_TIMES), None):
        raise _not_a_time(blank)
    try:
        return [pd.to_datetime(texts, format="ISO8601", utc=True).tz_localize(None).to_numpy()]
    except ValueError:
        pass
    if 0 < len(undated := list(filter(_TIME_OF_DAY.fullmatch, texts))) < len(texts):
        raise InvalidLogError(f"{undated[0]!r} has no date, unlike other times; write it as 2011-01-25 15:12")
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
    plain = pd.Series([_DOTTED_TIME.sub(lambda t: f" {t[1]}:{t[2]}{':' * bool(t[3])}", day) for day in dated])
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


def _not_a_time(text: str) -> InvalidLogError:
    return InvalidLogError(
        f"{text[:40]!r} is not a time; write one as 2011-01-25 15:12, "
        "or give --timestamp none to keep the order of the rows"
    )
