"""What the readers of logs share: a file's bytes, packed or not and within limits, and the spelling of names."""

import gzip
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from unicodedata import normalize

MAX_INFLATION = 500  # real XES unpacks to between 20 and 150 times their size

_PLAIN = {0xA0: " "} | {wide: chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)}
_CHUNK = 1 << 16
_ANY_INFLATION_UP_TO = 10_000_000


class InvalidLogError(ValueError):
    """The file is not an event log, or it is not clear how to read it."""


def chunks(path: Path, limit: int, inflation: int = MAX_INFLATION) -> Iterator[bytes]:
    """Yield the file's content in pieces, unpacked if it is gzip. Raises InvalidLogError past `limit` bytes."""
    too_large = InvalidLogError(f"it holds more than {limit // 10**6:,} MB; split it")
    if path.stat().st_size > limit:
        raise too_large
    if not path.is_file():
        raise InvalidLogError("it is not a plain file, and a log is read twice; save it to one first")
    with path.open("rb") as raw:
        packed = raw.peek(2).startswith(b"\x1f\x8b")
        file, size = gzip.GzipFile(fileobj=raw) if packed else raw, 0
        try:
            while chunk := file.read(_CHUNK):
                size += len(chunk)
                if size > limit:
                    raise too_large
                if packed and size > max(_ANY_INFLATION_UP_TO, inflation * raw.tell()):
                    raise InvalidLogError(
                        f"it unpacks to over {inflation} times its size; if you trust it, unpack it first"
                    )
                yield chunk
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InvalidLogError(f"its gzip data is damaged or cut short ({error})") from None


def listed(names: Sequence[str], most: int = 30) -> str:
    """List names from a file, cut to a length that suits a message."""
    return ", ".join(repr(name[:40]) for name in names[:most]) + (", ..." if len(names) > most else "")


def with_one_spelling(names: list[str]) -> list[str]:
    """Names that differ only in no-break spaces, full-width letters or how accents are encoded get one spelling."""
    if all(map(str.isascii, names)):
        return names
    first: dict[str, str] = {}
    return [first.setdefault(normalize("NFC", name).translate(_PLAIN), name) for name in names]
