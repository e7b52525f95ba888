"""Writing PDN."""

import re
from collections.abc import Iterable, Iterator, Sequence

from checkers.pdn.game import DERIVED_TAGS, FORCED, Game, move_number
from checkers.pdn.variants import ENGLISH_GAME_TYPE
from checkers.position import Position
from checkers.rules import ENGLISH

Line = tuple[str, ...]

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
    yield from _line(game, game.moves, 1, list(filter(None, game.variations)), is_main=True)
    yield game.result


def _line(
    game: Game, moves: Line, first: int, others: Sequence[Line], is_main: bool = False
) -> Iterator[str]:
    """The moves from ply `first` on, each followed by the `others` that leave the line there.

    A line that goes on beyond the last move repeats that move, since a variation must replace one.
    """
    interrupted = True
    for ply, move in enumerate(moves[first - 1 :], start=first):
        number, is_red = move_number(game.start, ply), (ply + (game.start.side == "white")) % 2
        prefix = f"{number}. " if is_red else f"{number}... " if interrupted else ""
        yield prefix + move + (game.marks.get(ply, "").replace(FORCED, " $7") if is_main else "")
        if is_main and ply in game.comments:
            yield from _comment(game, ply)
        leaving: dict[str, list[Line]] = {}
        for other in others:
            if other[ply - 1] != move or ply == len(moves) < len(other):
                leaving.setdefault(other[ply - 1], []).append(other)
        others = [other for other in others if other[ply - 1] == move and other[ply:]]
        for head, *rest in leaving.values():
            words = list(_line(game, head, ply, rest))
            words[0] = f"({words[0]}"
            yield from (*words[:-1], f"{words[-1]})")
        interrupted = bool(leaving)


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
