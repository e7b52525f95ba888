"""A fast reader for XES as tools usually write it, which is several times quicker than building its tree.

Plain traces are UTF-8, and hold flat attributes and then events, spelt in the one usual way. This accepts only
what is well-formed. At anything else it gives up, and the XML parser reads the file or names its fault.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from html import unescape

from mining.files.labelling import LIFECYCLE

_LONGEST = 5_000_000  # bytes of a trace, or of what stands before the first
_OPEN, _CLOSE = b"<trace>", b"</trace>"
_SPACE = rb"[ \t\r\n]*+"
_ATTRIBUTE = rb'<(?:string|date|int|float|boolean|id) key="%s" value="%s" ?/>' + _SPACE
_ANY_VALUE = rb'[^"]*+'  # far quicker than a class of characters, so `_check_values` does the rest
_HARMLESS = bytes(set(range(32, 256)) - set(b'"<'))
_RARE_ENTITY = re.compile(rb"&(?!(?:lt|gt|amp|quot|apos);)")
_ANY_TRANSITION = LIFECYCLE.encode()
_COMPLETE = b'"%s" value="complete"' % _ANY_TRANSITION
_TRACE_TAG = re.compile(rb"<[^\s<>]*trace")


class NotPlainError(Exception):
    pass


def plain_traces(
    pieces: Iterable[bytes], case: str, keys: list[str], check_frame: Callable[[bytes], None]
) -> Iterator[tuple[str, list[list[str]]]]:
    """Yield each trace's name or "", and its events' values for each key. Only LIFECYCLE may be missing, as "".

    At the end, `check_frame` gets the document with one empty trace in place of them all.
    """
    if not all(re.fullmatch(r"[\w :.-]+", key) for key in (case, *keys)):
        raise NotPlainError
    opening = re.compile(_SPACE + _OPEN + _SPACE + _attributes(case, b"?"))
    # Anything that is no event matches to the end, with an empty group.
    events = [
        re.compile(b"<event>" + _SPACE + _attributes(key) + b"</event>" + _SPACE + b"|(?s:.+)")
        for key in keys
        if key != LIFECYCLE
    ]
    if not events:
        raise NotPlainError
    any_transition = re.compile(b"<event>" + _SPACE + _attributes(LIFECYCLE, b"?") + b"</event>")
    decoded = lru_cache(maxsize=1 << 14)(_decoded)
    for trace in _written_traces(pieces, check_frame):
        if not (head := opening.match(trace)):
            raise NotPlainError
        columns = [event.findall(trace, head.end()) for event in events]
        if not all(map(all, columns)):
            raise NotPlainError
        values = [list(map(decoded, column)) for column in columns]
        if LIFECYCLE in keys:
            count = len(columns[0])
            # Most logs have no transitions or only complete ones, and a second pass would slow them.
            if _ANY_TRANSITION not in trace:
                transitions = [""] * count
            elif trace.count(_COMPLETE, head.end()) == count:
                transitions = ["complete"] * count
            else:
                transitions = list(map(decoded, any_transition.findall(trace, head.end())))
            if len(transitions) != count:
                raise NotPlainError
            values.insert(keys.index(LIFECYCLE), transitions)
        yield _decoded(head[1] or b""), values


def _attributes(key: str, optional: bytes = b"") -> bytes:
    """A pattern for attributes of which one has this key. Its value is the group."""
    name = re.escape(key.encode())
    others = b"(?:%s)*+" % (_ATTRIBUTE % (b'(?!%s")' % name + _ANY_VALUE, _ANY_VALUE))
    return others + b"(?:%s)" % (_ATTRIBUTE % (name, b"(%s)" % _ANY_VALUE)) + optional + others


def _written_traces(pieces: Iterable[bytes], check_frame: Callable[[bytes], None]) -> Iterator[bytes]:
    """Yield each trace without its closing tag."""
    before, rest = None, b""
    for piece in pieces:
        if len(rest := rest + piece) > _LONGEST:
            raise NotPlainError
        if before is None and (start := rest.find(_OPEN)) >= 0:
            before, rest = rest[:start], rest[start:]
        if before is not None and (end := rest.rfind(_CLOSE)) >= 0:
            whole, rest = rest[:end], rest[end + len(_CLOSE) :]
            _check_values(whole)
            yield from whole.split(_CLOSE)
    if before is None or _TRACE_TAG.search(before) or _TRACE_TAG.search(rest):
        raise NotPlainError
    check_frame(before + b"<trace/>" + rest)


def _check_values(text: bytes) -> None:
    # With all else removed, quotes pair up unless a `<` or a control character stands between them.
    skeleton = text.translate(None, _HARMLESS)
    if skeleton.count(b'"') != 2 * skeleton.count(b'""') or (b"&" in text and _RARE_ENTITY.search(text)):
        raise NotPlainError
    if not text.isascii():
        letters = text.decode(errors="replace")
        if any(banned in letters for banned in "\ufffd\ufffe\uffff"):
            raise NotPlainError


def _decoded(value: bytes) -> str:
    return unescape(value.decode())
