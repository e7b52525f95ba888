"""Reading a CSV file as text cells, under the header that has the wanted columns."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
from bs4.dammit import UnicodeDammit

from mining.files.source import InvalidLogError, chunks
from mining.files.writers import FORMULA

MAX_BYTES = 2_000_000_000
MAX_COLUMNS = 2_000
MAX_TITLE_ROWS = 50
SEPARATORS = ",;\t|"

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|$)")


def plain(name: str) -> str:
    """A column's name without what people vary: `Case ID` is `case_id`."""
    return re.sub(r"[\W_]", "", name.casefold())


def find_column(header: Iterable[str], names: Sequence[str]) -> str | None:
    """The column with the earliest of these names."""
    header = list(header)
    for name in names:
        exact = [column for column in header if column == name]
        if found := exact or [column for column in header if plain(name) and plain(column) == plain(name)]:
            if len(found) > 1:
                raise InvalidLogError(f"{len(found)} columns are named {name!r}; rename all but one")
            return found[0]
    return None


def read_table(path: Path, score: Callable[[list[str]], int]) -> pd.DataFrame:
    """The rows as text, indexed by their number in a spreadsheet, without empty rows and repeated headers.

    The header is the first line that, cut at one of the separators, has the highest `score`.
    """
    data = b"".join(chunks(path, MAX_BYTES))
    text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup if data else ""
    del data
    if not text or text.isspace():
        raise InvalidLogError("it is empty")
    if "\0" in text:
        raise InvalidLogError("it is not text; save it as CSV")
    titles, start, separator, header = _header(text, score)
    if len(header) > MAX_COLUMNS:
        raise InvalidLogError(f"it has more than {MAX_COLUMNS:,} columns")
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
    rows = rows[~(_rows_like(rows, [""] * len(rows.columns)) | _rows_like(rows, rows.iloc[0].tolist()))]
    if (spare := cells(rows.pop(len(header))) != "").any():
        raise InvalidLogError(_too_wide(rows.index[spare.argmax()], separator))
    return rows.set_axis(header, axis="columns")


def cells(column: pd.Series) -> pd.Series:
    """The column without surrounding blanks, and without the apostrophe that guards a formula."""
    codes, texts = pd.factorize(column)
    trimmed = [text.strip() for text in texts.tolist()]
    cleaned = [text[1:] if text[:1] == "'" and FORMULA.match(text) else text for text in trimmed]
    return pd.Series(np.array(cleaned, object)[codes], column.index, object, column.name)


def _header(text: str, score: Callable[[list[str]], int]) -> tuple[int, int, str, list[str]]:
    """The number of lines above the header, where it starts, its separator and its names."""
    options = []
    for titles, line in zip(range(MAX_TITLE_ROWS + 1), _LINE.finditer(text[:1_000_000]), strict=False):
        for separator in SEPARATORS:
            # A quoted name may run over several lines.
            lines = (line[0] for line in _LINE.finditer(line.string, line.start()))
            with suppress(csv.Error):
                names = next(csv.reader(lines, delimiter=separator, skipinitialspace=True))
                options.append((titles, line.start(), separator, [name.strip() for name in names]))
    if not options:
        raise InvalidLogError("it has no header row")
    best = max(score(names) for *_, names in options)
    fitting = [option for option in options if score(option[3]) == best]
    return fitting[0] if best else max(fitting, key=lambda option: len(set(option[3]) - {""}) > 1)


def _rows_like(rows: pd.DataFrame, wanted: list[str]) -> np.ndarray:
    left = np.flatnonzero(np.isin(rows[0].to_numpy(), [wanted[0], "\t"]))
    for column, cell in enumerate(wanted):
        left = left[cells(rows[column].iloc[left]).to_numpy() == cell.strip()]
    return np.isin(np.arange(len(rows)), left)


def _parser_fault(message: str, titles: int, separator: str) -> str:
    if found := re.search(r"fields in line (\d+)", message):
        return _too_wide(int(found[1]) + titles, separator)
    if found := re.search(r"string starting at row (\d+)", message):
        return f"a quote opens in row {int(found[1]) + titles + 1} and is never closed"
    return f"it is not CSV: {message}"


def _too_wide(row: int, separator: str) -> str:
    return f"row {row} has more cells than the header; put quotes around a cell that holds {separator!r}"
