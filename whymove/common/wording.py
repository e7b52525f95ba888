"""Small pieces of English. The player to move is "you", and the enemy goes by the name of its side."""

from collections.abc import Iterable

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_PLURALS = {"man": "men", "reply": "replies", "ply": "plies", "activity": "activities"}


def number(count: int) -> str:
    return _NUMBERS[count] if count < len(_NUMBERS) else f"{count:,}"


def plural(noun: str) -> str:
    return _PLURALS.get(noun, f"{noun}s")


def counted(count: int, noun: str) -> str:
    """Return a number with its noun, such as `1 game` or `2,000 games`."""
    return f"{count:,} {noun if count == 1 else plural(noun)}"


def some(count: int, noun: str) -> str:
    """Count in words, as in `a man` and `two men`."""
    return f"a {noun}" if count == 1 else f"{number(count)} {plural(noun)}"


def listed(words: Iterable[object], joiner: str = "and") -> str:
    *first, last = map(str, words)
    return f"{', '.join(first)} {joiner} {last}" if first else last


def sentence(text: str, capital: bool = True) -> str:
    return (text[0].upper() + text[1:] if capital else text) + (
        "" if text.endswith((".", "?", '."')) else "."
    )


def percent(share: float) -> str:
    return "under 1%" if share < 0.01 else "over 99%" if 0.99 < share < 1 else f"{share:.0%}"


def estimated_percent(chance: float) -> str:
    """As `percent`, for a chance that is never certain."""
    return percent(min(chance, 0.999))


def estimate(value: float, error: float | None) -> str:
    figure = f"{round(value, 2) + 0.0:+.2f}"  # adding turns -0.0 into 0.0
    return figure if error is None else f"{figure} \N{PLUS-MINUS SIGN} {max(error, 0.01):.2f}"
