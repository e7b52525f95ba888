"""A payoff matrix, and reading one from anybody's table of win percentages."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, zip_longest
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from mining.files.source import chunks
from mining.files.table import MAX_TITLE_ROWS, SEPARATORS, plain
from mining.files.writers import FORMULA
from whymove.agents.portfolio.metagame import Equilibrium, nash
from whymove_base.text import decode

MAX_STRATEGIES = 200
MAX_BYTES = 2_000_000
MAX_NAME = 500

_ROUNDING = 0.0101  # by which two whole percentages can miss 100
_WIDEST = _LONGEST = 3 * MAX_STRATEGIES
_BLANK = re.compile(r"[-\u2010-\u2015\u2212x\u00d7*./\\]*|#?n/?a|nan|null|none", re.IGNORECASE)
_NUMBER = re.compile(r"(%?)\s*(\+?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?)\s*(%?)")
_ASIDES = {"average", "avg", "mean", "total", "sum", "overall", "rank", "place", "id", "no"}


class InvalidPayoffsError(ValueError):
    """The file is not a matrix of win percentages, or it is not clear how to read it."""


@dataclass(frozen=True, eq=False)
class Payoffs:
    names: tuple[str, ...]
    scores: np.ndarray  # of the row against the column, from 0 to 1; `scores + scores.T` is 1
    notes: tuple[str, ...] = ()  # how a file was read, where its owner might have meant something else

    @property
    def means(self) -> np.ndarray:
        """Each strategy's mean score against the others."""
        return (self.scores.sum(axis=1) - 0.5) / (len(self.names) - 1)

    @cached_property
    def equilibrium(self) -> Equilibrium:
        return nash(self.scores)


class _Row(NamedTuple):
    number: int  # as in a spreadsheet
    cells: list[str]


def read_payoffs(file: str | Path) -> Payoffs:
    """A CSV file with the same names along the top and down the side, and the rows' win percentages."""
    path = Path(file).expanduser()
    try:
        return _payoffs(*_matrix(*_table(_text(path))))
    except ValueError as error:
        raise InvalidPayoffsError(f"cannot read the payoffs in {path}: {error}") from None


def _text(path: Path) -> str:
    if path.stat().st_size > MAX_BYTES or not path.is_file():
        raise ValueError(f"it is not a plain file of at most {MAX_BYTES // 10**6} MB")
    data = b"".join(chunks(path, MAX_BYTES))
    text = decode(data)
    if not text or text.isspace():
        raise ValueError("it is empty")
    if "\0" in text:
        raise ValueError("it is not text; save it as CSV")
    return text


def _key(name: str) -> str:
    """A name without what may differ between the header and the side."""
    return "".join(normalize("NFKC", name).casefold().replace("_", " ").split())


def _rows(text: str, separator: str) -> list[_Row]:
    rows = []
    try:
        lines = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        for number, line in enumerate(lines, start=1):
            cells = [cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell.strip() for cell in line]
            if any(cells):
                rows.append(_Row(number, cells))
            if len(rows) > _LONGEST:
                raise ValueError(f"it has more than {_LONGEST} rows")
    except csv.Error:  # a cell without end: this is not the separator
        return []
    return rows


def _table(text: str) -> tuple[list[str], list[_Row]]:
    """The header and the rows, each with its name in front. The header is the row that names most rows below it."""
    most, best = 1, None
    for separator in SEPARATORS:
        rows = _rows(text, separator)
        headers = [set(map(_key, row.cells[:_WIDEST])) - {""} for row in rows[: MAX_TITLE_ROWS + 1]]
        for column, cells in enumerate(
            islice(zip_longest(*(row.cells for row in rows), fillvalue=""), _WIDEST)
        ):
            # Only in the first column may names be numbers.
            last_rows = {_key(cell): at for at, cell in enumerate(cells) if column == 0 or _is_text(cell)}
            for at, names in enumerate(headers):
                if (named := sum(last_rows[name] > at for name in last_rows.keys() & names)) > most:
                    most, best = named, (rows[at].cells, rows[at + 1 :], column)
    if best is None:
        raise ValueError("it needs the same names, at least two, in its header and down its first column")
    header, rows, column = best
    body = [
        _Row(number, ["".join(cells[column : column + 1]), *cells[:column], *cells[column + 1 :]])
        for number, cells in rows
        if cells != header
    ]
    # R writes no corner cell, so its header starts with the first row's name.
    keys = list(map(_key, header))
    if column == 0 and keys[0] and keys[0] in map(_label, body) and keys.count(keys[0]) == 1:
        return header, body
    return [name or "#" for name in header[:column]] + header[column + 1 :], body


def _is_text(cell: str) -> bool:
    return not (_NUMBER.fullmatch(cell) or _BLANK.fullmatch(cell))


def _matrix(header: list[str], rows: list[_Row]) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The names in the order of the rows, the numbers (NaN where blank), and which have a percent sign."""
    if len(header) > _WIDEST:
        raise ValueError(f"it has more than {_WIDEST} columns")
    keys = list(map(_key, header))
    shared = set(keys) & set(map(_label, rows)) - {""}
    # Footnotes, remarks and averages are not part of the matrix. Any other numbers may be a strategy's.
    rows = [
        row
        for row in rows
        if _label(row) in shared or (_has_numbers(row.cells[1:]) and not _is_aside(row.cells[0]))
    ]
    for place, name in enumerate(header, start=1):
        under = (cell for row in rows for cell in row.cells[place : place + 1])
        if name and _key(name) not in shared and not _is_aside(name) and _has_numbers(under):
            raise ValueError(f"the column {name[:40]!r} has no row of that name")
    for row in rows:
        if _label(row) not in shared:
            raise ValueError(f"row {row.number}, {row.cells[0][:40]!r}, has no column of that name")
        if len(row.cells[0]) > MAX_NAME:
            raise ValueError(f"the name in row {row.number} is longer than {MAX_NAME} characters")
    for kind, listed in ("columns", keys), ("rows", list(map(_label, rows))):
        if twice := [name for name, times in Counter(listed).items() if times > 1 and name in shared]:
            raise ValueError(f"two {kind} are named {twice[0][:40]!r}")
    if not 2 <= len(rows) <= MAX_STRATEGIES:
        raise ValueError(f"it must have from 2 to {MAX_STRATEGIES} strategies")

    places = [keys.index(_label(row)) for row in rows]
    numbers, signed = np.full((len(rows), len(rows)), np.nan), np.zeros((len(rows), len(rows)), bool)
    for at, (number, (_, *cells)) in enumerate(rows):
        if any(cell and not (place < len(header) and header[place]) for place, cell in enumerate(cells)):
            raise ValueError(f"row {number} has a cell under no name; put quotes around a decimal comma")
        for other, place in enumerate(places):
            cell = cells[place] if place < len(cells) else ""
            if found := _NUMBER.fullmatch(cell):
                numbers[at, other] = float(found[2].replace(",", "."))
                signed[at, other] = bool(found[1] or found[3])
            if not (numbers[at, other] <= 100 or _BLANK.fullmatch(cell)):
                raise ValueError(
                    f"row {number} has {cell[:40]!r} under {header[place][:40]!r}, not a percentage from 0 to 100"
                )
    return [row.cells[0] for row in rows], numbers, signed


def _label(row: _Row) -> str:
    return _key(row.cells[0])


def _has_numbers(cells: Iterable[str]) -> bool:
    return any(map(_NUMBER.fullmatch, cells))


def _is_aside(name: str) -> bool:
    return name == "#" or plain(name) in _ASIDES


def _payoffs(names: list[str], numbers: np.ndarray, signed: np.ndarray) -> Payoffs:
    notes = []
    diagonal = numbers.diagonal().copy()
    np.fill_diagonal(numbers, np.nan)
    unknown = np.isnan(numbers)

    def pair(where: np.ndarray) -> str:
        first, second = np.argwhere(where)[0]
        return f"{names[first][:40]!r} and {names[second][:40]!r}"

    if (unplayed := unknown & unknown.T & ~np.eye(len(names), dtype=bool)).any():
        raise ValueError(f"it has no result between {pair(unplayed)}")
    bare = ~unknown & ~signed
    wins = numbers / 100
    if numbers[bare].any() and numbers[bare].max() <= 1 and not (diagonal == 50).any():
        wins[bare] = numbers[bare]
        if signed.any() or not ((diagonal == 0.5).any() or not (abs(wins + wins.T - 1) > _ROUNDING).any()):
            raise ValueError("its numbers may be percentages or shares of 1; write each with a % sign")
        notes.append("No number is above 1, so they are read as shares of 1.")
    if (too_many := wins + wins.T > 1 + _ROUNDING).any():
        raise ValueError(f"{pair(too_many)} together win more than 100% of their games")
    if (drawn := wins + wins.T < 1 - _ROUNDING).any():
        notes.append(
            f"Some pairs, such as {pair(drawn)}, add up to less than 100%. The rest counts as draws."
        )
    if (unknown & ~unknown.T).any():
        notes.append("A blank cell is read as 100% less the cell opposite.")
    wins = np.where(unknown, 1 - wins.T, wins)
    scores = (1 + wins - wins.T) / 2
    np.fill_diagonal(scores, 0.5)
    return Payoffs(tuple(names), scores.round(12), tuple(notes))
