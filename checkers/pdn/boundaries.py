"""Where a game begins and ends, when no tag or result says so."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from checkers.pdn.tokens import Token, follows_blank_line, tokens

_OPENINGS = {(9, 13), (9, 14), (10, 14), (10, 15), (11, 15), (11, 16), (12, 16)}
_LOOK_AHEAD = 200  # tokens
_LONG_GAME = 500  # plies; more are most likely many games that only stars part
_MORE_OF_A_DATE = re.compile(r"[-/:][0-9]")
_FIRST_NUMBER = re.compile(r"0*1 ?\.")


def begins_game(move: Token, *, is_numbered: bool, is_after_words: bool) -> bool:
    """Whether a move outside any game is the first of one, and not a date, a score or a move in a sentence."""
    if is_after_words:
        return _is_credible(move) and _is_answered(move, on_its_line=not is_numbered)
    return is_numbered or _stands_alone(move) or _is_answered(move, on_its_line=True)


def star_ends_game(move: Token, plies: int) -> bool:
    """Whether the star of `23-19*` clearly closes the game. Books use it to mark the only good move."""
    is_apart = False
    for token in _after(move):
        is_apart |= follows_blank_line(token)
        match token.lastgroup:
            case "tag" | "broken_tag" | "setup" | "mail" | "end":
                return True
            case "result" | "open" if not is_apart:
                return False
            case "number" if token["number"][0].isdigit() and _is_credible(next(_after(token))):
                return bool(_FIRST_NUMBER.fullmatch(token["number"]))
            case "move" if (is_apart or plies > _LONG_GAME) and is_opening(token["squares"]):
                return True
            case "move" if not is_apart or ("\n" in token["gap"] and _stands_alone(token)):
                return False
    return is_apart


def is_opening(move: str) -> bool:
    """Whether a game without a FEN can begin with this move."""
    return _numbers(move) in _OPENINGS


def _is_answered(move: Token, *, on_its_line: bool) -> bool:
    for token in _after(move):
        if (on_its_line and "\n" in token["gap"]) or _FIRST_NUMBER.fullmatch(token["number"] or ""):
            break
        if token.lastgroup not in ("number", "comment", "glyph"):
            return _is_credible(token)
    return False


def _stands_alone(move: Token) -> bool:
    """Whether this needs no other move beside it to be taken for one. 10:15 is more likely a time."""
    return _is_credible(move) and ":" not in move[0]


def _after(token: Token) -> Iterator[Token]:
    return islice(tokens(token.string, token.end()), _LOOK_AHEAD)


def _numbers(move: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall("[0-9]+", move)))


def _is_credible(token: Token) -> bool:
    """Whether this may be a step or a jump, on a board of 32 or 50 squares."""
    if token.lastgroup != "move" or _MORE_OF_A_DATE.match(token.string, token.end()):
        return token.lastgroup == "algebraic"
    squares = _numbers(token["squares"])
    is_near = all(3 <= abs(origin - target) <= 11 for origin, target in pairwise(squares))
    return min(squares) > 0 and max(squares) <= 50 and (is_near or "x" in token["squares"])
