"""Cutting PDN text into games, without looking at a board."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TypeVar

from checkers.move import INVISIBLE, as_typed
from checkers.pdn.boundaries import begins_game, star_ends_game
from checkers.pdn.game import DERIVED_TAGS, FORCED
from checkers.pdn.tokens import RESULT_SPELLINGS, Token, follows_blank_line, tokens

Note = TypeVar("Note")

MAX_PLIES = 5_000

_RESULT_WORDS = {
    "1-0": "(red|black|r|b)(wins?|won|w)?",
    "0-1": "(white|w)(wins?|won|w)?",
    "1/2-1/2": "(agreed)?drawn?|d|tied?|=|\N{VULGAR FRACTION ONE HALF}|0?[.,]5(-0?[.,]5)?",
    "*": "[-?]*|unknown|unfinished|none|n/a|ongoing|inprogress",
}
_MOVES = "move", "algebraic"
_GLYPHS = {"$1": "!", "$2": "?", "$3": "!!", "$4": "??", "$5": "!?", "$6": "?!", "$7": FORCED}


def result_of(written: str) -> str | None:
    """The result in its standard spelling, or None if the text is not one."""
    text = "".join(as_typed(written).lower().split()).replace(":", "-").rstrip(".!")
    in_words = (result for result, words in _RESULT_WORDS.items() if re.fullmatch(words, text))
    return RESULT_SPELLINGS.get(text) or next(in_words, None)


@dataclass
class Record:
    """A game as it is written."""

    tags: dict[str, str] = field(default_factory=dict)
    derived: dict[str, str] = field(default_factory=dict)  # those of DERIVED_TAGS, by their lower-case names
    moves: list[str] = field(default_factory=list)
    comments: dict[int, list[str]] = field(default_factory=dict)
    marks: dict[int, str] = field(default_factory=dict)
    setups: dict[int, str] = field(default_factory=dict)  # the FEN that is set up after so many plies
    stars: list[int] = field(default_factory=list)  # plies whose star may be a mark or the game's end
    ending: str | None = None  # the result that closes the moves
    fault: str | None = None  # the first thing that makes no sense

    @property
    def has_begun(self) -> bool:
        return bool(self.tags or self.moves or self.setups)

    @property
    def fen(self) -> str:
        """The start, or "" for the usual one."""
        return self.setups.get(0) or self.tag("fen")

    @property
    def is_open(self) -> bool:
        """Whether the game has begun and not ended. What stands between games need not make sense."""
        return self.has_begun and not self.ending

    def tag(self, name: str) -> str:
        """The tag's value, whatever the letter case of its name, or ""."""
        return next((value.strip() for key, value in self.tags.items() if key.lower() == name), "")

    def add_tag(self, name: str, value: str) -> None:
        """Of a repeated tag the first counts, unless the game depends on which is right."""
        if name.lower() in DERIVED_TAGS and self.derived.setdefault(name.lower(), value) != value:
            self.fail(f"it has two different {name} tags")
        self.tags.setdefault(name, value)

    def remark(self, text: str) -> None:
        self.comments.setdefault(len(self.moves), []).extend(text.split())

    def mark(self, mark: str) -> None:
        """A later judgement of the last move replaces an earlier one. Either way the move may be forced."""
        before = self.marks.get(len(self.moves), "")
        judgement = mark.replace(FORCED, "") or before.replace(FORCED, "")
        if marks := judgement + (FORCED if FORCED in before + mark else ""):
            self.marks[len(self.moves)] = marks

    def split(self, star: int) -> tuple["Record", "Record"]:
        """The two games that this is, if the star after that ply ends the first."""

        def until(notes: dict[int, Note]) -> dict[int, Note]:
            return {ply: note for ply, note in notes.items() if ply <= star}

        def after(notes: dict[int, Note]) -> dict[int, Note]:
            return {ply - star: note for ply, note in notes.items() if ply > star}

        marks = until(self.marks)
        if judgement := marks.pop(star).replace(FORCED, ""):
            marks[star] = judgement
        first = replace(
            self,
            moves=self.moves[:star],
            comments=until(self.comments),
            marks=marks,
            setups=until(self.setups),
            stars=[ply for ply in self.stars if ply < star],
            ending="*",
        )
        second = Record(
            moves=self.moves[star:],
            comments=after(self.comments),
            marks=after(self.marks),
            setups=after(self.setups),
            stars=[ply - star for ply in self.stars if ply > star],
            ending=self.ending,
        )
        return first, second

    def fail(self, cause: str) -> None:
        self.fault = self.fault or (f"after {self.moves[-1][:40]}, {cause}" if self.moves else cause)


def records(text: str) -> Iterator[Record]:
    """Each game in the text. Titles and other prose between games are passed over."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    for idle in "\x1a" + INVISIBLE:  # also the byte-order marks of files that were joined
        text = text.replace(idle, "")
    return (record for record in _records(text) if record.has_begun)


def _records(text: str) -> Iterator[Record]:
    record, depth, variation_start = Record(), 0, 0
    is_open = is_after_words = False
    previous = None
    for token in tokens(text):
        kind, is_numbered, previous = token.lastgroup, previous == "number", token.lastgroup
        if depth:
            # A bracket in the prose between games need not be closed.
            if kind not in ("tag", "end") and (is_open or not follows_blank_line(token)):
                depth += (kind == "open") - (kind == "close")
                if not depth:
                    record.remark(text[variation_start : token.end()])
                continue
            depth = 0
            if is_open:
                record.fail("a variation is never closed")
        if not is_open:
            is_after_words = kind in ("prose", "junk") or (is_after_words and "\n" not in token["gap"])
            if kind == "broken_tag" and is_after_words:
                continue
            if kind in _MOVES and not begins_game(
                token, is_numbered=is_numbered, is_after_words=is_after_words
            ):
                is_after_words = True
                continue
        if kind == "number":
            continue
        if is_open and kind == "move":  # most tokens are, so they skip the tests below
            _add_move(record, token)
            is_open = record.ending is None
            continue
        if _starts_another_game(record, token):
            yield record
            record = Record()
        if kind in _MOVES:
            _add_move(record, token)
        elif kind == "open":
            depth, variation_start = 1, token.start()
        else:
            _note(record, token)
        if is_open := record.is_open:
            is_after_words = False
    yield record


def _starts_another_game(record: Record, token: Token) -> bool:
    if token.lastgroup in ("move", "algebraic", "setup", "broken_tag"):
        return record.ending is not None
    if token.lastgroup != "tag":
        return False
    # Problems have tags alone, and some files leave out their closing result.
    repeats_after_gap = token["name"] in record.tags and follows_blank_line(token)
    return bool(record.moves or record.ending or repeats_after_gap)


def _add_move(record: Record, token: Token) -> None:
    if len(record.moves) == MAX_PLIES:
        record.fault = record.fault or f"it is longer than {MAX_PLIES:,} plies"
        return
    record.moves.append(token["squares"] or token["algebraic"])
    if not (mark := token["mark"]):
        return
    if mark.endswith(FORCED) and star_ends_game(token, len(record.moves)):
        mark, record.ending = mark[:-1], "*"
    elif mark.endswith(FORCED):
        record.stars.append(len(record.moves))
    record.mark(mark)


def _note(record: Record, token: Token) -> None:
    """Take in anything but a move or a variation."""
    written = token[0].strip(", \t\n")
    match token.lastgroup:
        case "tag":
            value = (
                " ".join(map(str.strip, token["value"].split("\n")))
                if "\n" in token["value"]
                else token["value"]
            )
            record.add_tag(token["name"], re.sub(r'\\(["\\])', r"\1", value))
        case "setup":
            record.setups[len(record.moves)] = token["fen"].strip()
            if not token["ended"] or not token["fen"].strip():
                record.fail('a setup is incomplete; write one as /FEN "B:W30:B10"/')
        case "result":
            record.ending = record.ending or result_of(token["result"])
        case "comment" if token["closed"]:
            record.remark(token["text"])
        case "comment":
            record.fail("a comment is never closed")
        case "glyph" if record.moves:
            record.mark(_GLYPHS.get(written, "") if written.startswith("$") else written.strip("()"))
        case "prose" if record.is_open:
            record.remark(written)
        case "broken_tag":
            record.fail(f'{written[:40]!r} is not a tag; write one as [Event "Final"]')
        case "junk" | "close" if record.is_open:
            record.fail(f"{written[:40]!r} is not a move")
