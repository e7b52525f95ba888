"""Shares the bytecode of libraries and of whymove among the processes of one test run.

Where Python may not write bytecode, each of the tests' many processes would spend seconds compiling pandas and numba.
PYTHONPYCACHEPREFIX would also cache the files that tests write and edit, which must load as a user's do.
"""

import marshal
import os
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from pathlib import Path
from threading import get_native_id
from zlib import crc32

FOLDER, *SOURCES = os.environ["WHYMOVE_TEST_BYTECODE"].split(os.pathsep)
compiled = SourceFileLoader.source_to_code


def source_to_code(loader, source, path, **options):
    if not str(path).startswith(tuple(SOURCES)):
        return compiled(loader, source, path, **options)
    cached = Path(FOLDER, f"{crc32(os.fsencode(path))}-{crc32(source)}")
    if cached.exists():
        return marshal.loads(cached.read_bytes())
    code, draft = compiled(loader, source, path, **options), cached.with_suffix(f".{get_native_id()}")
    with suppress(OSError):  # some tests imitate a full disk
        draft.write_bytes(marshal.dumps(code))
        draft.replace(cached)
    return code


SourceFileLoader.source_to_code = source_to_code
