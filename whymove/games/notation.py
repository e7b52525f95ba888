"""Reading and writing the moves of a game that has no notation of its own."""

import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from html import escape

from whymove_base.state import IllegalMoveError, Move, State

MAX_MOVES = 100_000
RESULTS = ("1-0", "0-1", "1/2-1/2", "*")

_MOST_WORDS = 6  # in the name of one move, such as `x(0,2)` or `pile:1, take:2;`
_WORD = re.compile(r"[^\s,]+")
_LETTER_WIDTH, _LINE_HEIGHT, _CAPTION_COLUMNS = 8.5, 18, 56


def read_moves(position: State, moves: str | Iterable[Move]) -> list[State]:
    """`position`, and the position after each move. Spaces or commas part the moves, and may also stand in one."""
    text = moves if isinstance(moves, str) else " ".join(map(str, moves))
    words = list(_WORD.finditer(text))
    positions, first = [position], 0
    while first < len(words):
        if first == len(words) - 1 and words[first][0] in RESULTS and positions[-1].outcome():
            break
        if len(positions) > MAX_MOVES:
            raise ValueError(f"a move list may have {MAX_MOVES:,} moves, and this one has more")
        move, length = _longest_move(positions[-1], _spans(text, words, first), len(positions))
        positions.append(positions[-1].play(move))
        first += length
    return positions


def opens_with_legal_move(position: State, text: str) -> bool:
    """Whether a list of moves has a first one, and that is legal."""
    with suppress(IllegalMoveError):
        if words := list(_WORD.finditer(text)):
            return bool(_longest_move(position, _spans(text, words, 0), 1))
    return False


def _spans(text: str, words: Sequence[re.Match[str]], first: int) -> list[str]:
    """The stretches of the text that begin at a word, and could name one move."""
    return [text[words[first].start() : word.end()] for word in words[first : first + _MOST_WORDS]]


def _longest_move(position: State, spans: Sequence[str], place: int) -> tuple[Move, int]:
    """The move that the longest span names, and the number of its words. Our own spelling comes first."""
    named = {str(move): move for move in position.legal_moves()}
    for length in range(len(spans), 0, -1):
        if spans[length - 1] in named:
            return named[spans[length - 1]], length
    for length in range(len(spans), 1, -1):
        with suppress(ValueError):
            return position.parse_move(spans[length - 1]), length
    try:
        return position.parse_move(spans[0]), 1
    except IllegalMoveError as error:
        raise IllegalMoveError(error.move, f"{error.reason} (move {place} of the list)") from None


def format_game(tags: Mapping[str, str], moves: Sequence[str], result: str) -> str:
    """The tags that have a value, as PGN writes them, and then the moves and the result on one line."""
    lines = [f'[{name} "{_quoted(value)}"]' for name, value in {**tags, "Result": result}.items() if value]
    return "\n".join([*lines, "", " ".join([*moves, result]), ""])


def _quoted(value: str) -> str:
    return " ".join(value.splitlines()).replace("\\", "\\\\").replace('"', '\\"')


def status(position: State) -> str:
    """Who is to move, or how the game has ended."""
    if not (outcome := position.outcome()):
        return f"{position.side.capitalize()} to move"
    return f"{outcome.winner.capitalize()} has won" if outcome.winner else f"Drawn by {outcome.reason}"


def text_svg(board: str, caption: Iterable[str]) -> str:
    """A board that is drawn in letters, over the paragraphs of a caption."""
    wrapped = (
        line for text in caption for line in textwrap.wrap(text, _CAPTION_COLUMNS, break_on_hyphens=False)
    )
    lines = [*board.splitlines(), "", *wrapped]
    width, height = round(_LETTER_WIDTH * max(map(len, lines))) + 16, _LINE_HEIGHT * len(lines) + 8
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
            f'height="{height}" role="img" font-family="monospace" font-size="14">',
            f'<rect width="{width}" height="{height}" fill="#ffffff"/>',
            *(
                f'<text x="8" y="{_LINE_HEIGHT * number}">{escape(line).replace(" ", chr(0xA0))}</text>'
                for number, line in enumerate(lines, start=1)
            ),
            "</svg>\n",
        ]
    )
