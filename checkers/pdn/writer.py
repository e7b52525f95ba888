"""Writing PDN."""

import re
from collections.abc import Iterable, Iterator

from checkers.pdn.game import DERIVED_TAGS, FORCED, Game, move_number
from checkers.pdn.variants import ENGLISH_GAME_TYPE
from checkers.position import Position
from checkers.rules import ENGLISH

LINE_LENGTH = 100

# A comment ends at the first closing brace, and PDN has no way to escape one.
_WITHOUT_BRACES = str.maketrans("{}", "()")


def format_game(game: Game) -> str:
    """The game, ending in a newline. A file is such texts with a blank line between them."""
    tags = "".join(_tag(name, value) for name, value in _tags(game).items())
    return f"{tags}\n{_wrapped(_words(game))}"


def _tags(game: Game) -> dict[str, str]:
    tags = {name: value for name, value in game.tags.items() if name.lower() not in DERIVED_TAGS}
    tags["GameType"] = ENGLISH_GAME_TYPE
    if game.start.rules != ENGLISH:
        tags["Rules"] = game.start.rules.name
    if game.start.setup != Position.start("12v12").setup:
        tags["FEN"] = game.start.fen()
    return tags | {"Result": game.result}


def _tag(name: str, value: object) -> str:
    if not re.fullmatch(r"\w+", name):
        raise ValueError(f"the name of a PDN tag is one word, not {name!r}")
    escaped = " ".join(str(value).splitlines()).replace("\\", "\\\\").replace('"', '\\"')
    return f'[{name} "{escaped}"]\n'


def _words(game: Game) -> Iterator[str]:
    yield from _comment(game, 0)
    white_starts = game.start.side == "white"
    for ply, move in enumerate(game.moves, start=1):
        is_red = (ply + white_starts) % 2
        prefix = f"{move_number(game.start, ply)}. " if is_red else "1... " if ply == 1 else ""
        yield prefix + move + game.marks.get(ply, "").replace(FORCED, " $7")
        if ply in game.comments:
            yield from _comment(game, ply)
    yield game.result


def _comment(game: Game, ply: int) -> list[str]:
    text = game.comments.get(ply, "").strip().translate(_WITHOUT_BRACES)
    return f"{{{text}}}".split() if text else []


def _wrapped(words: Iterable[str]) -> str:
    lines = [""]
    for word in words:
        # A line that began with a bracket would be taken for a tag.
        if lines[-1] and len(lines[-1]) + len(word) > LINE_LENGTH and word[0] != "[":
            lines.append("")
        lines[-1] += f"{word} "
    return "".join(f"{line[:-1]}\n" for line in lines)
