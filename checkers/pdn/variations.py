"""Taking variations out of a game's comments, where the reader keeps them unchecked."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from checkers.pdn.game import Game
from checkers.pdn.tokens import Token, tokens
from checkers.position import Position

Line = tuple[Position, ...]  # from the start

_MOST_NESTED = 100


def with_variations(game: Game) -> Game:
    """The game with each variation of nothing but legal moves in `variations`. Any other stays a comment."""
    positions, comments, lines = tuple(game.positions()), dict(game.comments), list[Line]()
    for ply in filter(None, game.comments):
        for text in _bracketed(game.comments[ply]):
            with suppress(ValueError):
                lines += _lines(tokens(text, 1), positions[:ply])
                comments[ply] = " ".join(comments[ply].replace(text, "", 1).split())
    variations = (tuple(str(position.last_move) for position in line[1:]) for line in lines)
    return replace(
        game,
        comments={ply: text for ply, text in comments.items() if text},
        variations=(*game.variations, *variations),
    )


def _bracketed(text: str) -> Iterator[str]:
    """The outermost parts in round brackets."""
    depth = start = 0
    for at, letter in enumerate(text):
        if letter == "(":
            depth, start = depth + 1, start if depth else at
        elif letter == ")" and depth:
            depth -= 1
            if not depth:
                yield text[start : at + 1]


def _lines(words: Iterator[Token], before: Line, depth: int = 0) -> list[Line]:
    """Read on to the closing bracket. Returns the variation's own line, and then those that leave it."""
    line, nested = before, list[Line]()
    for word in words:
        has_moves = len(line) > len(before)
        if word.lastgroup == "move" and not word["mark"]:
            line = (*line, line[-1].play(word["squares"]))
        elif word.lastgroup == "open" and has_moves and depth < _MOST_NESTED:
            nested += _lines(words, line[:-1], depth + 1)
        elif word.lastgroup == "close" and has_moves:
            return [line, *nested]
        elif word.lastgroup != "number":
            break
    raise ValueError("it holds more than moves")
