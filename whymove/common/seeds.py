"""Seeds that follow from other seeds, so that any part of a run can be made again alone."""

from hashlib import blake2b

LOTS = 2**16  # for an agent that draws a lot, `seed % LOTS` stays the same through a game


def child_seed(seed: int, *keys: int | str) -> int:
    """A seed that depends on these arguments alone, and is short enough for a spreadsheet to keep."""
    text = " ".join(map(str, (seed, *keys)))
    return int.from_bytes(blake2b(text.encode(), digest_size=6).digest())
