"""Reading a CSV file as text cells, under the header that has the wanted columns."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from mining.files.source import InvalidLogError, chunks, with_one_spelling
from mining.files.writers import FORMULA
from whymove_base.text import decode

MAX_BYTES = 2_000_000_000
MAX_INFLATION = 100  # less than for XES, since a table repeats less and is held whole
MAX_COLUMNS = 2_000
MAX_TITLE_ROWS = 50
SEPARATORS = ",;\t|"

_HEADER_WITHIN = 1_000_000
_NARROW = 4  # cells for each character
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|$)")


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """Drop a name's case and punctuation, so that `Case ID` matches `case_id`."""
    return re.sub(r"[\W_]", "", name.casefold())


def find_column(header: Iterable[str], names: Sequence[str]) -> str | None:
    """Return the column with the earliest of these names."""
    header = list(header)
    for name in names:
        exact = [column for column in header if column == name]
        if found := exact or [column for column in header if plain(name) and plain(column) == plain(name)]:
            if len(found) > 1:
                raise InvalidLogError(f"{len(found)} columns are named {name!r}; rename all but one")
            return found[0]
    return None


def read_table(path: Path, score: Callable[[list[str]], float]) -> pd.DataFrame:
    """Read the rows as text, indexed as in a spreadsheet, without empty rows and repeated headers.

    The header is the first line that, cut at one of the separators, has the highest `score`, from 0 to 1.
    """
    text = decode(b"".join(chunks(path, MAX_BYTES, MAX_INFLATION)))
    if not text or text.isspace():
        raise InvalidLogError("it is empty")
    if "\0" in text:
        raise InvalidLogError("it is not text; save it as CSV")
    titles, start, separator, header = _header(text, score)
    if len(header) > MAX_COLUMNS:
        raise InvalidLogError(f"it has more than {MAX_COLUMNS:,} columns")
    # Short rows are filled up, so a wide header over many of them would take far more memory than the file.
    if len(header) > _NARROW and len(header) * max(map(text.count, "\r\n")) > _NARROW * len(text) + 10**6:
        raise InvalidLogError(f"its header has {len(header):,} columns, and most of its rows have far fewer")
    try:
        rows = pd.read_csv(
            io.BytesIO(text[start:].encode()),
            sep=separator,
            names=range(len(header) + 1),  # one spare, for rows that end in a separator
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        raise InvalidLogError(_parser_fault(str(error), titles, separator)) from None
    rows.index += titles + 1
    written_header, rows = rows.iloc[0].tolist(), rows.iloc[1:]
    if (idle := _rows_like(rows, [""] * len(rows.columns)) | _rows_like(rows, written_header)).any():
        rows = rows[~idle]
    spare = rows.pop(len(header))
    if any(spare.tolist()) and (filled := cells(spare) != "").any():
        raise InvalidLogError(_too_wide(rows.index[int(filled.argmax())], separator))
    return rows.set_axis(header, axis="columns")


def cells(column: pd.Series) -> pd.Series:
    """Strip the cells of surrounding blanks, and of the apostrophe that guards a formula.

    It is categorical, with the categories in order of first appearance.
    """
    codes, texts = pd.factorize(column)
    trimmed = [text.strip() for text in texts.tolist()]
    cleaned = [text[1:] if text[:1] == "'" and FORMULA.match(text) else text for text in trimmed]
    merged, distinct = pd.factorize(np.array(with_one_spelling(cleaned), object))
    values = pd.Categorical.from_codes(merged[codes], pd.Index(distinct, dtype=object), validate=False)
    return pd.Series(values, column.index, name=column.name)


def matching(column: pd.Series, pattern: str) -> pd.Series:
    """Return the cells in lower case. Each must match the pattern."""
    texts = cells(column)
    lowered = [text.lower() for text in texts.cat.categories]
    for written, text in zip(texts.cat.categories, lowered, strict=True):
        if not re.fullmatch(pattern, text):
            found = repr(written[:40]) if written else "nothing"
            raise InvalidLogError(f"row {(texts == written).idxmax()} has {found} under {column.name!r}")
    return pd.Series(pd.array(lowered, "str").take(texts.cat.codes.to_numpy()), column.index)


def whole_numbers(column: pd.Series) -> pd.Series:
    """Read the cells as integers. A spreadsheet may have saved 7 as 7.0 or 7,00."""
    codes, texts = pd.factorize(matching(column, "[-+]?[0-9]{1,18}([.,]0*)?"))
    return pd.Series(
        np.array([int(re.split("[.,]", text)[0]) for text in texts], np.int64)[codes], column.index
    )


class _Header(NamedTuple):
    titles: int  # the lines above it
    start: int
    separator: str
    names: list[str]


def _header(text: str, score: Callable[[list[str]], float]) -> _Header:
    best, best_rank = None, (-1.0, False)
    for header in _possible_headers(text[:_HEADER_WITHIN]):
        rank = score(header.names), len(set(header.names) - {""}) > 1
        if rank > best_rank:
            best, best_rank = header, rank
        if rank[0] == 1:
            break
    if best is None:
        raise InvalidLogError("it has no header row")
    return best


def _possible_headers(text: str) -> Iterator[_Header]:
    for titles, first in enumerate(islice(_LINE.finditer(text), MAX_TITLE_ROWS + 1)):
        for separator in SEPARATORS:
            # A quoted name may run over several lines.
            lines = (line[0] for line in _LINE.finditer(text, first.start()))
            with suppress(csv.Error):
                names = next(csv.reader(lines, delimiter=separator, skipinitialspace=True))
                yield _Header(titles, first.start(), separator, [name.strip() for name in names])


def _rows_like(rows: pd.DataFrame, wanted: list[str]) -> np.ndarray:
    left = np.flatnonzero(rows[0].isin([wanted[0], "\t"]))
    for column, cell in enumerate(wanted):
        if len(left):
            left = left[cells(rows[column].iloc[left]).to_numpy() == cell.strip()]
    return np.bincount(left, minlength=len(rows)) > 0


def _parser_fault(message: str, titles: int, separator: str) -> str:
    if found := re.search(r"fields in line (\d+)", message):
        return _too_wide(int(found[1]) + titles, separator)
    if found := re.search(r"string starting at row (\d+)", message):
        return f"a quote opens in row {int(found[1]) + titles + 1} and is never closed"
    return f"it is not CSV: {message}"


def _too_wide(row: int, separator: str) -> str:
    return f"row {row} has more cells than the header; put quotes around a cell that holds {separator!r}"
